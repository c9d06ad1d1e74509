#include "tests/fuzz/pieces.h"

#include <array>
#include <cctype>
#include <random>
#include <string_view>
#include <vector>

namespace lowerc::fuzz {
namespace {

using Pieces = std::vector<std::string_view>;

Pieces wordsIn(std::string_view text) {
  const auto isLetter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte > 0x7F; };
  Pieces words;
  for (std::size_t start = 0, end = 0; end <= text.size(); ++end) {
    if (end == text.size() || !isLetter(text[end])) {
      if (end > start) {
        words.push_back(text.substr(start, end - start));
      }
      start = end + 1;
    }
  }
  return words;
}

Pieces linesIn(std::string_view text) {
  Pieces lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

Pieces quotationsIn(std::string_view text) {
  Pieces quotations;
  for (std::size_t open = text.find('"'); open != std::string_view::npos; open = text.find('"')) {
    const std::size_t close = text.find('"', open + 1);
    if (close == std::string_view::npos) {
      break;
    }
    quotations.push_back(text.substr(open + 1, close - open - 1));
    text.remove_prefix(close + 1);
  }
  return quotations;
}

Pieces attributesIn(std::string_view text) {
  Pieces attributes;
  for (const std::string_view value : quotationsIn(text)) {
    const std::size_t at = value.data() - text.data();
    if (const std::size_t space = text.rfind(' ', at - 1); space != std::string_view::npos) {
      attributes.push_back(text.substr(space, at + value.size() + 1 - space));
    }
  }
  return attributes;
}

Pieces bracketsIn(std::string_view text) {
  Pieces enclosed;
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (std::string_view("([{").find(text[at]) != std::string_view::npos) {
      open.push_back(at + 1);
    } else if (std::string_view(")]}").find(text[at]) != std::string_view::npos && !open.empty()) {
      enclosed.push_back(text.substr(open.back(), at - open.back()));
      open.pop_back();
    }
  }
  return enclosed;
}

Pieces elementsIn(std::string_view text) {
  Pieces elements;
  std::vector<std::size_t> open;
  for (std::size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<', at + 1)) {
    const std::string_view tag = text.substr(at, text.find('>', at) + 1 - at);
    if (!tag.starts_with("</") && !tag.starts_with("<!") && !tag.starts_with("<?")) {
      open.push_back(at);
    }
    if ((tag.starts_with("</") || tag.ends_with("/>")) && !open.empty()) {
      elements.push_back(text.substr(open.back(), at + tag.size() - open.back()));
      open.pop_back();
    }
  }
  return elements;
}

/// The text between an element's tags, which is where expressions stand.
Pieces contentsIn(std::string_view text) {
  Pieces contents;
  for (const std::string_view element : elementsIn(text)) {
    const std::size_t start = element.find('>') + 1;
    if (const std::size_t end = element.rfind('<'); end == element.find('<', start)) {
      contents.push_back(element.substr(start, end - start));
    }
  }
  return contents;
}

} // namespace

std::string withPieceChanged(const std::string& text, const std::string& donor, unsigned seed,
                             const std::function<std::string(std::string)>& garble) {
  constexpr std::array ofXml = {elementsIn, elementsIn, elementsIn, attributesIn, quotationsIn, contentsIn, wordsIn};
  constexpr std::array ofText = {wordsIn, wordsIn, wordsIn, linesIn, linesIn, bracketsIn, quotationsIn};
  constexpr std::array extremes = {"0", "-1", "2147483647", "4294967296", "9223372036854775808", "100000", "0.5", "é"};
  std::mt19937 random(seed);
  const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
  const auto piecesIn = pick(text.starts_with('<') ? ofXml : ofText);
  const Pieces own = piecesIn(text);
  const Pieces given = piecesIn(donor);
  if (own.empty() || given.empty()) {
    return garble(text);
  }
  const std::string_view piece = pick(own);
  const std::string old(piece);
  const std::string other(pick(given));
  const std::array<std::string, 7> changes = {"", other, other, old + other, other + old, garble(old), pick(extremes)};
  return std::string(text).replace(piece.data() - text.data(), piece.size(), pick(changes));
}

} // namespace lowerc::fuzz
