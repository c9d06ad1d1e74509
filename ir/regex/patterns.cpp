#include "ir/core/strings.h"
#include "ir/regex/regular.h"

namespace lowerc::ir {

namespace {

std::string memberOf(const ByteSet& set) {
  for (const char* usual : {"1", "0", "a", "A", " "}) {
    if (set[static_cast<unsigned char>(*usual)]) {
      return usual;
    }
  }
  // Control characters come last.
  for (std::size_t offset = 0; offset < set.size(); ++offset) {
    if (const std::size_t byte = (' ' + offset) % set.size(); set[byte]) {
      return {static_cast<char>(byte)};
    }
  }
  return "";
}

std::string firstExample(const Regular& part, bool optionalParts) {
  std::string text;
  switch (part.kind) {
  case Regular::Kind::Bytes:
    return memberOf(part.bytes);
  case Regular::Kind::Choice:
    return firstExample(part.parts.front(), optionalParts);
  case Regular::Kind::Sequence:
    for (const Regular& each : part.parts) {
      text = concatenated(text, firstExample(each, optionalParts));
    }
    break;
  case Regular::Kind::Repeat:
    const std::string item = firstExample(part.parts.front(), optionalParts);
    for (int count = optionalParts && part.most == 1 ? 1 : part.least; count > 0; --count) {
      text = concatenated(text, item);
    }
  }
  return text;
}

} // namespace

std::string exampleOf(std::string_view pattern, bool optionalParts) {
  return firstExample(parseRegular(std::string(pattern)).value_or(Regular()), optionalParts);
}

} // namespace lowerc::ir
