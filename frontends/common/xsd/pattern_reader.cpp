#include "frontends/common/xsd/patterns.h"
#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <optional>

namespace lowerc::xml {

using namespace ir;

namespace {

constexpr char32_t lastCharacter = 0x10FFFF;

Characters complementOf(const Characters& set) {
  Characters rest;
  char32_t next = 1;
  for (const auto& [first, last] : set) {
    if (first > next) {
      rest.emplace_back(next, first - 1);
    }
    next = last + 1;
  }
  return next <= lastCharacter ? united(rest, {{next, lastCharacter}}) : rest;
}

Pattern classOf(const Characters& members) {
  return {Pattern::Kind::Class, members, members};
}

Pattern negated(const Pattern& set) {
  return {Pattern::Kind::Class, complementOf(set.possible), complementOf(set.sure)};
}

Pattern either(const Pattern& left, const Pattern& right) {
  return {Pattern::Kind::Class, united(left.sure, right.sure), united(left.possible, right.possible)};
}

/// Each string lists the first and last characters of its ranges.
Characters rangesIn(const std::u32string& ends) {
  Characters members;
  for (std::size_t index = 0; index < ends.size(); index += 2) {
    members.emplace_back(ends[index], ends[index + 1]);
  }
  return united(members, {});
}

/// The members of a category, or of all that start with its letter. The digits are those of Unicode 3.1, which XML
/// Schema 1.0 asks for. Of the other categories, any character that is not listed here may be a member.
std::optional<Pattern> category(const std::string& name) {
  static const std::map<std::string, std::u32string> listed = {
      {"Lu", U"AZ\xC0\xD6\xD8\xDE\x391\x3A1\x3A3\x3A9\x400\x42F"},
      {"Ll", U"az\xB5\xB5\xDF\xF6\xF8\xFF\x3B1\x3C9\x430\x45F"},
      {"Lo", U"\x4E00\x9FA5"},
      {"Nd", U"09\x660\x669\x6F0\x6F9\x966\x96F\x9E6\x9EF\xA66\xA6F\xAE6\xAEF\xB66\xB6F\xBE7\xBEF\xC66\xC6F"
             U"\xCE6\xCEF\xD66\xD6F\xE50\xE59\xED0\xED9\xF20\xF29\x1040\x1049\x1369\x1371\x17E0\x17E9"
             U"\x1810\x1819\xFF10\xFF19\x1D7CE\x1D7FF"},
      {"Pc", U"__"},
      {"Pd", U"--"},
      {"Ps", U"(([[{{"},
      {"Pe", U"))]]}}"},
      {"Po", U"!#%'**,,./:;?@\\\\"},
      {"Sm", U"++<>||~~\xD7\xD7\xF7\xF7"},
      {"Sc", U"$$\xA2\xA5"},
      {"Sk", U"^^``"},
      {"Zs", U"  \xA0\xA0"},
      {"Cc", U"\x01\x1F\x7F\x9F"}};
  if (name.empty() || name.size() > 2 || std::string("LMNPZSC").find(name[0]) == std::string::npos) {
    return std::nullopt;
  }
  Characters members;
  Characters others;
  for (const auto& [each, ends] : listed) {
    Characters& side = each.starts_with(name) ? members : others;
    side = united(side, rangesIn(ends));
  }
  return name == "Nd" || name == "Cc" ? classOf(members) : Pattern{Pattern::Kind::Class, members, complementOf(others)};
}

Pattern block(const std::string& name) {
  static const std::map<std::string, std::pair<char32_t, char32_t>> blocks = {
      {"IsBasicLatin", {1, 0x7F}},           {"IsLatin-1Supplement", {0x80, 0xFF}},
      {"IsLatinExtended-A", {0x100, 0x17F}}, {"IsLatinExtended-B", {0x180, 0x24F}},
      {"IsGreek", {0x370, 0x3FF}},           {"IsCyrillic", {0x400, 0x4FF}}};
  return blocks.contains(name) ? classOf({blocks.at(name)})
                               : Pattern{Pattern::Kind::Class, {}, {{0x250, lastCharacter}}};
}

class PatternReader {
public:
  PatternReader(const std::string& text, Place place) : place_(std::move(place)) {
    const auto* next = reinterpret_cast<const llvm::UTF8*>(text.data());
    const llvm::UTF8* end = next + text.size();
    for (llvm::UTF32 character = 0; next != end; text_ += static_cast<char32_t>(character)) {
      require(llvm::convertUTF8Sequence(&next, end, &character, llvm::strictConversion) == llvm::conversionOK);
    }
  }

  Pattern run() {
    Pattern whole = alternatives(0);
    require(peek() == 0);
    return whole;
  }

private:
  void require(bool isFine) const {
    if (!isFine) {
      throw Error(code::syntax, place_,
                  "this is no regular expression of XML Schema; see its character " + std::to_string(at_));
    }
  }

  char32_t peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : 0; }

  bool accept(char32_t wanted) {
    const bool isThere = peek() == wanted;
    at_ += isThere ? 1 : 0;
    return isThere;
  }

  char32_t take() {
    require(peek() != 0);
    return text_[at_++];
  }

  Pattern alternatives(int depth) {
    require(depth < limits::nesting);
    Pattern choice{Pattern::Kind::Choice};
    do {
      Pattern branch;
      while (peek() != 0 && peek() != '|' && peek() != ')') {
        branch.parts.push_back(repeated(atom(depth)));
      }
      choice.parts.push_back(branch.parts.size() == 1 ? branch.parts.front() : branch);
    } while (accept('|'));
    return choice.parts.size() == 1 ? choice.parts.front() : choice;
  }

  int count() {
    constexpr int largest = 1'000'000;
    require(peek() >= '0' && peek() <= '9');
    int number = 0;
    while (peek() >= '0' && peek() <= '9') {
      number = number * 10 + static_cast<int>(take() - '0');
      require(number <= largest);
    }
    return number;
  }

  Pattern repeated(const Pattern& part) {
    Pattern repeat{.kind = Pattern::Kind::Repeat, .parts = {part}};
    if (accept('{')) {
      repeat.least = count();
      repeat.most = !accept(',') ? repeat.least : peek() == '}' ? Pattern::endless : count();
      require(accept('}') && (repeat.most == Pattern::endless || repeat.most >= repeat.least));
    } else if (accept('?')) {
      repeat.most = 1;
    } else if (accept('+')) {
      repeat.least = 1;
    } else if (!accept('*')) {
      return part;
    }
    return repeat;
  }

  Pattern atom(int depth) {
    const char32_t first = take();
    if (first == '(') {
      Pattern group = alternatives(depth + 1);
      require(accept(')'));
      return group;
    }
    require(first != '?' && first != '*' && first != '+');
    if (first == '.') {
      return negated(classOf({{'\n', '\n'}, {'\r', '\r'}}));
    }
    return first == '[' ? bracket(depth + 1) : first == '\\' ? escape() : classOf({{first, first}});
  }

  Pattern member() {
    const char32_t first = take();
    return first == '\\' ? escape() : classOf({{first, first}});
  }

  Pattern bracket(int depth) {
    require(depth < limits::nesting);
    const bool isNegated = accept('^');
    Pattern set = classOf({});
    do {
      Pattern next = member();
      const bool isSingle = next.possible.size() == 1 && next.possible[0].first == next.possible[0].second;
      if (isSingle && peek(1) != '[' && peek(1) != ']' && accept('-')) {
        const Characters last = member().possible;
        require(last.size() == 1 && last[0].first == last[0].second && last[0].first >= next.possible[0].first);
        next = classOf({{next.possible[0].first, last[0].first}});
      }
      set = either(set, next);
    } while (peek() != ']' && (peek() != '-' || peek(1) != '['));
    if (isNegated) {
      set = negated(set);
    }
    if (accept('-') && accept('[')) {
      set = negated(either(negated(set), bracket(depth + 1)));
    }
    require(accept(']'));
    return set;
  }

  Pattern property(const std::string& name) const {
    const std::optional<Pattern> found = name.starts_with("Is") ? block(name) : category(name);
    require(found.has_value());
    return found.value_or(Pattern());
  }

  /// What a lower-case letter means after a backslash.
  Pattern namedClass(char32_t letter) {
    if (letter == 'p') {
      require(accept('{'));
      std::string name;
      while (!accept('}')) {
        name += static_cast<char>(take());
      }
      return property(name);
    }
    if (letter == 's') {
      return classOf({{'\t', '\n'}, {'\r', '\r'}, {' ', ' '}});
    }
    if (letter == 'w') {
      return negated(either(either(property("P"), property("Z")), property("C")));
    }
    if (letter == 'd') {
      return property("Nd");
    }
    require(letter == 'i' || letter == 'c');
    // As in the fifth edition of XML 1.0.
    const Pattern initial = classOf(rangesIn(U"::AZ__az\xC0\xD6\xD8\xF6\xF8\x2FF\x370\x37D\x37F\x1FFF\x200C\x200D"
                                             U"\x2070\x218F\x2C00\x2FEF\x3001\xD7FF\xF900\xFDCF\xFDF0\xFFFD"
                                             U"\x10000\xEFFFF"));
    return letter == 'i' ? initial : either(initial, classOf(rangesIn(U"-.09\xB7\xB7\x300\x36F\x203F\x2040")));
  }

  Pattern escape() {
    static const std::map<char32_t, char32_t> controls = {{'n', '\n'}, {'r', '\r'}, {'t', '\t'}};
    const char32_t letter = take();
    if (controls.contains(letter)) {
      return classOf({{controls.at(letter), controls.at(letter)}});
    }
    if (letter >= 'A' && letter <= 'Z') {
      return negated(namedClass(letter - 'A' + 'a'));
    }
    return letter >= 'a' && letter <= 'z' ? namedClass(letter) : classOf({{letter, letter}});
  }

  Place place_;
  std::u32string text_;
  std::size_t at_ = 0;
};

} // namespace

Pattern parsePattern(const std::string& text, const Place& place) {
  return PatternReader(text, place).run();
}

Characters united(Characters left, const Characters& right) {
  llvm::append_range(left, right);
  llvm::sort(left);
  Characters merged;
  for (const auto& [first, last] : left) {
    if (!merged.empty() && first <= merged.back().second + 1) {
      merged.back().second = std::max(merged.back().second, last);
    } else {
      merged.emplace_back(first, last);
    }
  }
  return merged;
}

Characters intersection(const Characters& left, const Characters& right) {
  return complementOf(united(complementOf(left), complementOf(right)));
}

Pattern withClasses(Pattern pattern, const std::function<Characters(const Characters&)>& change) {
  if (pattern.kind == Pattern::Kind::Class) {
    return {Pattern::Kind::Class, united(change(pattern.sure), {}), united(change(pattern.possible), {})};
  }
  for (Pattern& part : pattern.parts) {
    part = withClasses(std::move(part), change);
  }
  return pattern;
}

bool mayMatchAnyOf(const Pattern& pattern, const Characters& characters) {
  return !intersection(pattern.possible, characters).empty() ||
         llvm::any_of(pattern.parts, [&](const Pattern& part) { return mayMatchAnyOf(part, characters); });
}

} // namespace lowerc::xml
