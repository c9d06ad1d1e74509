#include "frontends/common/xsd/patterns.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <array>

namespace lowerc::xml {

namespace {

constexpr char32_t lastAscii = 0x7F;
constexpr char32_t firstWide = 0x80;
constexpr char32_t lastWide = 0x10FFFF;
/// No string has a character before its start.
constexpr const char* matchesNothing = "(.^)";

std::string encoded(char32_t character) {
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char* end = bytes.data();
  llvm::ConvertCodePointToUTF8(character, end);
  return {bytes.data(), end};
}

bool isMember(const Characters& set, char32_t character) {
  return llvm::any_of(set, [&](const auto& range) { return range.first <= character && character <= range.second; });
}

/// A string of the IR may hold characters that XML forbids. Each class treats them as it treats U+007F or U+FFFD, so no
/// outcome of matching needs one of them.
Characters withForbidden(const Characters& set) {
  Characters members = intersection(set, {{'\t', '\n'}, {'\r', '\r'}, {' ', 0xFFFD}, {0x10000, lastWide}});
  if (isMember(set, lastAscii)) {
    members = united(members, {{1, '\b'}, {'\v', '\f'}, {'\r' + 1, ' ' - 1}});
  }
  return isMember(set, 0xFFFD) ? united(members, {{0xFFFE, 0xFFFF}}) : members;
}

/// A bracket with the ASCII members of the set or, if `isNegated`, with everything but its ASCII outsiders.
/// It also lists the range of `bytes`.
std::string asciiBracket(const Characters& set, bool isNegated, const std::string& bytes = "") {
  const auto isListed = [&](char32_t each) { return each < firstWide && isMember(set, each) != isNegated; };
  // POSIX has no escapes in brackets, so these four stand where they mean themselves.
  const auto isPlain = [&](char32_t each) {
    return isListed(each) && each != ']' && each != '[' && each != '^' && each != '-';
  };
  std::string list = isListed(']') ? "]" : "";
  for (char32_t first = 1; first < firstWide; ++first) {
    if (isPlain(first)) {
      char32_t last = first;
      while (isPlain(last + 1)) {
        ++last;
      }
      list += encoded(first) + (last > first + 1 ? "-" : "") + (last > first ? encoded(last) : "");
      first = last;
    }
  }
  list += bytes;
  for (const char special : {'[', '^', '-'}) {
    list += isListed(special) ? std::string(1, special) : "";
  }
  if (isNegated || list.empty()) {
    return !isNegated ? "" : list.empty() ? "." : "[^" + list + "]";
  }
  if (list.size() == 1) {
    return (std::string("^.[$()|*+?{\\").find(list) != std::string::npos ? "\\" : "") + list;
  }
  return "[" + (list == "^-" ? "-^" : list) + "]";
}

/// Splits the range until each byte of its encodings has a range of its own.
void addWideRange(char32_t first, char32_t last, std::vector<std::string>& alternatives) {
  const auto splitAfter = [&](char32_t middle) {
    addWideRange(first, middle, alternatives);
    addWideRange(middle + 1, last, alternatives);
  };
  for (const char32_t edge : {0x7FF, 0xD7FF, 0xDFFF, 0xFFFF}) {
    if (first <= edge && edge < last) {
      splitAfter(edge);
      return;
    }
  }
  const std::string low = encoded(first);
  const std::string high = encoded(last);
  for (std::size_t tail = 1; tail < low.size(); ++tail) {
    const char32_t mask = (1U << (6 * tail)) - 1;
    if ((first | mask) != (last | mask) && ((first & mask) != 0 || (last & mask) != mask)) {
      splitAfter((first & mask) != 0 ? first | mask : (last & ~mask) - 1);
      return;
    }
  }
  std::string bytes;
  for (const auto [from, to] : llvm::zip(low, high)) {
    bytes += from == to ? std::string(1, from) : std::string{'[', from, '-', to, ']'};
  }
  if (!bytes.empty()) { // Surrogates have no encoding.
    alternatives.push_back(bytes);
  }
}

bool hasAllWide(const Characters& set) {
  return !set.empty() && set.back().first <= lastAscii && set.back().second == lastWide;
}

std::string classToPosix(const Characters& set) {
  // Only a negated bracket can hold U+0000.
  const std::string ascii = isMember(set, lastAscii) ? asciiBracket(set, true, "\x80-\xFF") : asciiBracket(set, false);
  std::vector<std::string> alternatives;
  for (const auto& [first, last] : set) {
    if (last >= firstWide) {
      addWideRange(std::max(first, firstWide), last, alternatives);
    }
  }
  if (alternatives.empty()) {
    return ascii.empty() ? matchesNothing : ascii;
  }
  return "(" + ascii + (ascii.empty() ? "" : "|") + ir::join(alternatives, "|") + ")";
}

std::string repeatToPosix(const std::string& atom, int least, int most) {
  constexpr int largestCount = 255;
  if (least > largestCount || most > largestCount) {
    const int taken = std::min(least, largestCount);
    return repeatToPosix(atom, taken, largestCount) +
           repeatToPosix(atom, least - taken, most == Pattern::endless ? most : most - largestCount);
  }
  if (most == Pattern::endless) {
    return atom + (least == 0 ? "*" : least == 1 ? "+" : "{" + std::to_string(least) + ",}");
  }
  if (most <= 1) {
    return most == 0 ? "" : atom + (least == 0 ? "?" : "");
  }
  return atom + "{" + std::to_string(least) + (most > least ? "," + std::to_string(most) : "") + "}";
}

using Examples = std::map<int, std::string>;

Examples joinedExamples(const Examples& left, const Examples& right, int longest) {
  Examples joined;
  for (const auto& [leftLength, start] : left) {
    for (const auto& [rightLength, end] : right) {
      if (leftLength + rightLength <= longest && !joined.contains(leftLength + rightLength)) {
        joined.emplace(leftLength + rightLength, start + end);
      }
    }
  }
  return joined;
}

Examples exampleOfClass(const Characters& set, const std::string& favourite) {
  for (const char each : favourite) {
    if (isMember(set, each)) {
      return {{1, std::string(1, each)}};
    }
  }
  for (const char32_t lowest : {U'!', U' ', U'\t'}) {
    for (const auto& [first, last] : set) {
      if (last >= lowest) {
        return {{1, encoded(std::max(first, lowest))}};
      }
    }
  }
  return {};
}

Examples examplesOfRepeat(const Pattern& repeat, int longest, const std::string& favourite) {
  const Examples once = examplesOf(repeat.parts.front(), longest, favourite);
  Examples all;
  Examples power = {{0, ""}};
  // More rounds than characters can only add empty ones.
  for (int round = 0; round <= longest + 1 && (repeat.most == Pattern::endless || round <= repeat.most); ++round) {
    if (round >= std::min(repeat.least, longest + 1)) {
      all.insert(power.begin(), power.end());
    }
    power = joinedExamples(power, once, longest);
  }
  return all;
}

} // namespace

std::string toPosix(const Pattern& pattern, Characters Pattern::* members) {
  if (pattern.kind == Pattern::Kind::Class) {
    return classToPosix(withForbidden(pattern.*members));
  }
  std::vector<std::string> parts =
      ir::mapToVector(pattern.parts, [&](const Pattern& each) { return toPosix(each, members); });
  const bool hasEmptyPart = std::erase(parts, "") > 0;
  if (pattern.kind == Pattern::Kind::Sequence || parts.empty()) {
    return ir::join(parts, "");
  }
  if (pattern.kind == Pattern::Kind::Choice) {
    return "(" + ir::join(parts, "|") + (hasEmptyPart ? ")?" : ")");
  }
  const Pattern& part = pattern.parts.front();
  if (part.kind != Pattern::Kind::Class) {
    return repeatToPosix("(" + parts.front() + ")", pattern.least, pattern.most);
  }
  // Where nothing is counted, the bytes of a character can be taken one by one.
  const Characters set = withForbidden(part.*members);
  const bool goesByBytes = pattern.least <= 1 && pattern.most == Pattern::endless && hasAllWide(set);
  return repeatToPosix(goesByBytes ? asciiBracket(set, true) : parts.front(), pattern.least, pattern.most);
}

std::map<int, std::string> examplesOf(const Pattern& pattern, int longest, const std::string& favourite) {
  if (pattern.kind == Pattern::Kind::Class) {
    return exampleOfClass(pattern.sure, favourite);
  }
  if (pattern.kind == Pattern::Kind::Repeat) {
    return examplesOfRepeat(pattern, longest, favourite);
  }
  Examples found = pattern.kind == Pattern::Kind::Sequence ? Examples{{0, ""}} : Examples();
  for (const Pattern& part : pattern.parts) {
    Examples own = examplesOf(part, longest, favourite);
    if (pattern.kind == Pattern::Kind::Sequence) {
      found = joinedExamples(found, own, longest);
    } else {
      found.merge(own);
    }
  }
  return found;
}

} // namespace lowerc::xml
