#include "frontends/common/xml/document.h"

#include "frontends/common/xml/doctype.h"
#include "ir/core/limits.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace lowerc::xml {

using ir::Error;
using ir::inQuotes;

namespace {

/// Leaves all text as it stands in the file, so that pointers into it give places.
constexpr unsigned verbatim = pugi::parse_cdata | pugi::parse_doctype | pugi::parse_ws_pcdata | pugi::parse_fragment;

/// A byte-order mark counts for more than the declaration, which editors leave as it is when they convert a file.
std::string encodingOf(const std::string& name, const std::string& bytes) {
  static const std::map<pugi::xml_encoding, std::string> wide = {{pugi::encoding_utf16_le, "UTF-16LE"},
                                                                 {pugi::encoding_utf16_be, "UTF-16BE"},
                                                                 {pugi::encoding_utf32_le, "UTF-32LE"},
                                                                 {pugi::encoding_utf32_be, "UTF-32BE"}};
  constexpr std::size_t prologBytes = 1024;
  pugi::xml_document prolog;
  const pugi::xml_encoding found =
      prolog.load_buffer(bytes.data(), std::min(bytes.size(), prologBytes), pugi::parse_declaration).encoding;
  if (wide.contains(found) || bytes.starts_with("\uFEFF")) {
    return ir::lookupOr(wide, found, "UTF-8");
  }
  const llvm::StringRef declared = prolog.child("xml").attribute("encoding").as_string();
  const auto isDeclared = [&](const char* start) { return declared.startswith_insensitive(start); };
  if (llvm::any_of(std::array{"UTF-16", "UTF16", "UTF-32", "UCS", "Unicode"}, isDeclared)) {
    throw Error(ir::code::badEncoding, {ir::wholeFile(name).file, 1, 1},
                "the file declares the encoding " + inQuotes(declared.str()) +
                    ", but is not saved in it; declare the one that it has, such as UTF-8");
  }
  return declared.empty() ? "UTF-8" : declared.str();
}

/// Where characters stand, which decides what some of them mean.
enum class Within { Cdata, Content, Attribute };

class Converter {
public:
  explicit Converter(ir::Source source) : source_(std::move(source)), buffer_(source_->text()) {}

  std::unique_ptr<Node> run() {
    if (const std::size_t zero = buffer_.find('\0'); zero != std::string::npos) {
      fail(zero, "a zero byte; is this a text file?");
    }
    // In place, pugixml takes the last byte for its terminator.
    buffer_ += '\n';
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer_inplace(buffer_.data(), buffer_.size(), verbatim, pugi::encoding_utf8);
    if (!result) {
      const std::size_t end = source_->text().find_last_not_of(" \t\r\n") + 1;
      const bool atEnd = static_cast<std::size_t>(result.offset) >= end;
      fail(atEnd ? end : result.offset,
           atEnd ? "the file ends before its elements do" : llvm::StringRef(result.description()).lower());
    }
    std::unique_ptr<Node> root;
    for (const pugi::xml_node child : document.children()) {
      if (child.type() == pugi::node_element && !root) {
        root = element(child, nullptr, 1);
      } else if (child.type() == pugi::node_element) {
        fail(offsetOf(child.name()) - 1, "a second root element");
      } else if (child.type() == pugi::node_doctype) {
        doctype_ = readDoctype(child.value());
      } else if (const std::size_t start = std::string_view(child.value()).find_first_not_of(" \t\r\n");
                 start != std::string::npos) {
        fail(offsetOf(child.value()) + start, "text outside the root element");
      }
    }
    if (!root) {
      fail(0, "the file holds no element");
    }
    return root;
  }

private:
  [[noreturn]] void fail(std::size_t offset, const std::string& problem) const {
    throw Error(ir::code::malformedXml, source_->placeAt(offset), "malformed XML: " + problem);
  }

  std::size_t offsetOf(const char* inBuffer) const { return inBuffer - buffer_.data(); }

  std::string character(llvm::StringRef name, std::size_t offset) const {
    const unsigned radix = name.consume_front("x") ? 16 : 10;
    unsigned codePoint = 0;
    std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
    char* end = bytes.data();
    if (name.getAsInteger(radix, codePoint) || codePoint == 0 || !llvm::ConvertCodePointToUTF8(codePoint, end)) {
      fail(offset, "this reference names no character");
    }
    return {bytes.data(), end};
  }

  /// Counts text that the DOCTYPE puts in.
  void noteExpansion(std::size_t bytes, std::size_t offset) {
    constexpr std::size_t mostMegabytes = 10;
    expanded_ += bytes;
    if (expanded_ > mostMegabytes << 20U) {
      throw Error(ir::code::limit, source_->placeAt(offset),
                  "entities and default attributes expand to more than " + std::to_string(mostMegabytes) + " MB");
    }
  }

  void appendEntity(Text& text, llvm::StringRef name, std::size_t offset, Within within) {
    const auto refuse = [&](const char* code, const std::string& problem) {
      throw Error(code, source_->placeAt(offset), "the entity " + inQuotes(name.str()) + " " + problem);
    };
    const auto declared = doctype_.entities.find(name);
    if (declared == doctype_.entities.end() || !declared->second) {
      refuse(ir::code::malformedXml, "has no text in this file, and other files are never loaded for one");
    }
    const llvm::StringRef value = declared->second.value_or("");
    const auto isInValue = [&](const char* markup) { return value.contains_insensitive(markup); };
    if (llvm::any_of(std::array{"<", "&#60;", "&#x3C;", "&#38;", "&#x26;"}, isInValue)) {
      refuse(ir::code::unsupported, "holds markup; write it out here");
    }
    if (openEntities_ == ir::limits::nesting) {
      refuse(ir::code::limit, "depends on itself, or on too long a chain of others");
    }
    noteExpansion(value.size(), offset);
    ++openEntities_;
    append(text, value, within);
    --openEntities_;
  }

  /// Returns what follows the reference that `raw` starts with.
  llvm::StringRef appendReference(Text& text, llvm::StringRef raw, Within within) {
    static const std::map<llvm::StringRef, char> predefined = {
        {"lt", '<'}, {"gt", '>'}, {"amp", '&'}, {"quot", '"'}, {"apos", '\''}};
    const std::size_t offset = offsetOf(raw.begin());
    const std::size_t end = raw.find_first_of("; \t\r\n&", 1);
    if (end == llvm::StringRef::npos || raw[end] != ';') {
      fail(offset, "write &amp; for an ampersand");
    }
    if (llvm::StringRef name = raw.slice(1, end); name.consume_front("#")) {
      text.value += character(name, offset);
    } else if (predefined.contains(name)) {
      text.value += predefined.at(name);
    } else {
      appendEntity(text, name, offset, within);
    }
    return raw.drop_front(end + 1);
  }

  void append(Text& text, llvm::StringRef raw, Within within) {
    const char* special = within == Within::Cdata ? "\r" : within == Within::Content ? "\r&" : "\r&\n\t";
    while (!raw.empty()) {
      text.anchors.emplace_back(text.value.size(), offsetOf(raw.begin()));
      if (const llvm::StringRef plain = raw.take_front(raw.find_first_of(special)); !plain.empty()) {
        text.value += plain;
        raw = raw.drop_front(plain.size());
      } else if (raw.front() == '&') {
        raw = appendReference(text, raw, within);
      } else {
        text.value += within == Within::Attribute ? ' ' : '\n';
        raw = raw.drop_front(raw.startswith("\r\n") ? 2 : 1);
      }
    }
  }

  void countPart(std::size_t offset) {
    constexpr std::size_t mostParts = 5'000'000;
    if (++parts_ > mostParts) {
      throw Error(ir::code::limit, source_->placeAt(offset),
                  "the file has more than " + std::to_string(mostParts) + " elements and attributes");
    }
  }

  void addAttribute(llvm::StringRef name, llvm::StringRef raw, Node& node) {
    countPart(offsetOf(name.begin()));
    if (const std::size_t bracket = raw.find('<'); bracket != llvm::StringRef::npos) {
      fail(offsetOf(raw.begin()) + bracket, "write &lt; for < in an attribute");
    }
    Text value{"", source_, {{0, offsetOf(raw.begin())}}};
    append(value, raw, Within::Attribute);
    if (name == "xmlns" || name.startswith("xmlns:")) {
      node.prefixes.emplace_back(name.split(':').second, trimmed(value.value));
    } else {
      node.attributes.push_back(
          {{"", name.str()}, value.value, source_->placeAt(offsetOf(name.begin())), value.anchors});
    }
  }

  void attributes(pugi::xml_node source, Node& node) {
    std::set<llvm::StringRef> seen;
    for (const pugi::xml_attribute each : source.attributes()) {
      if (!seen.insert(each.name()).second) {
        fail(offsetOf(each.name()), "the attribute " + inQuotes(each.name()) + " is given twice");
      }
      addAttribute(each.name(), each.value(), node);
    }
    if (const auto declared = doctype_.defaults.find(source.name()); declared != doctype_.defaults.end()) {
      for (const auto& [attribute, value] : declared->second) {
        noteExpansion(attribute.size() + value.size(), offsetOf(source.name()) - 1);
        if (seen.insert(attribute).second) {
          addAttribute(attribute, value, node);
        }
      }
    }
    for (Attribute& attribute : node.attributes) {
      attribute.name = node.resolve(attribute.name.local, attribute.place, false);
    }
  }

  std::unique_ptr<Node> element(pugi::xml_node source, const Node* parent, int depth) {
    countPart(offsetOf(source.name()) - 1);
    auto node = std::make_unique<Node>();
    node->parent = parent;
    node->place = source_->placeAt(offsetOf(source.name()) - 1);
    if (depth > ir::limits::nesting) {
      throw Error(ir::code::limit, node->place,
                  "elements are nested more than " + std::to_string(ir::limits::nesting) + " deep");
    }
    attributes(source, *node);
    node->name = node->resolve(source.name(), node->place, true);
    node->text = {"", source_, {{0, offsetOf(source.name()) - 1}}};
    for (const pugi::xml_node child : source.children()) {
      if (child.type() == pugi::node_element) {
        node->children.push_back(element(child, node.get(), depth + 1));
      } else {
        append(node->text, child.value(), child.type() == pugi::node_pcdata ? Within::Content : Within::Cdata);
      }
    }
    return node;
  }

  ir::Source source_;
  std::string buffer_;
  Doctype doctype_;
  int openEntities_ = 0;
  std::size_t expanded_ = 0;
  std::size_t parts_ = 0;
};

} // namespace

ir::Place Text::placeAt(std::size_t offset) const {
  const auto after = std::upper_bound(anchors.begin(), anchors.end(), offset,
                                      [](std::size_t wanted, const auto& anchor) { return wanted < anchor.first; });
  const auto& [inValue, inFile] = *(after - 1);
  return file->placeAt(inFile + offset - inValue);
}

std::string trimmed(const std::string& text) {
  return llvm::StringRef(text).trim(" \t\r\n").str();
}

std::vector<std::string> words(const std::string& text) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(text, parts);
  return {parts.begin(), parts.end()};
}

const Attribute* Node::find(const std::string& attribute) const {
  return ir::findOrNull(attributes,
                        [&](const Attribute& each) { return each.name.local == attribute && each.name.space.empty(); });
}

std::string Node::operator[](const std::string& attribute) const {
  const Attribute* found = find(attribute);
  return found != nullptr ? trimmed(found->value) : "";
}

const Attribute& Node::require(const std::string& attribute) const {
  if ((*this)[attribute].empty()) {
    throw Error(ir::code::invalidDocument, place, "<" + name.local + "> needs the attribute " + inQuotes(attribute));
  }
  return *find(attribute);
}

const ir::Place& Node::placeOf(const std::string& attribute) const {
  const Attribute* found = find(attribute);
  return found != nullptr ? found->place : place;
}

const Attribute* Node::attributeCalled(const QName& wanted) const {
  return ir::findOrNull(attributes, [&](const Attribute& each) { return each.name == wanted; });
}

QName Node::qualified(const std::string& attribute) const {
  const Attribute* found = find(attribute);
  return found != nullptr ? nameIn(trimmed(found->value)) : QName();
}

QName Node::nameIn(const std::string& written) const {
  const std::size_t afterColon = written.find(':') + 1;
  return lookUp(written, true).value_or(QName{written.substr(0, afterColon), written.substr(afterColon)});
}

QName Node::resolve(const std::string& written, const ir::Place& where, bool useDefault) const {
  if (std::optional<QName> found = lookUp(written, useDefault)) {
    return *found;
  }
  throw Error(ir::code::malformedXml, where,
              "the prefix " + inQuotes(written.substr(0, written.find(':'))) + " is not declared");
}

std::optional<QName> Node::lookUp(const std::string& written, bool useDefault) const {
  const std::size_t colon = written.find(':');
  const std::string prefix = colon == std::string::npos ? "" : written.substr(0, colon);
  const std::string local = written.substr(colon + 1);
  if (prefix == "xml") {
    return QName{"http://www.w3.org/XML/1998/namespace", local};
  }
  for (const Node* node = this; node != nullptr && (useDefault || !prefix.empty()); node = node->parent) {
    for (const auto& [declared, space] : node->prefixes) {
      if (declared == prefix) {
        return QName{space, local};
      }
    }
  }
  return prefix.empty() ? std::optional(QName{"", local}) : std::nullopt;
}

std::vector<const Node*> Node::childrenCalled(const QName& wanted) const {
  std::vector<const Node*> found;
  for (const std::unique_ptr<Node>& child : children) {
    if (child->name == wanted) {
      found.push_back(child.get());
    }
  }
  return found;
}

const Node* Node::first(const std::string& local) const {
  const std::vector<const Node*> found = all(local);
  return found.empty() ? nullptr : found.front();
}

std::vector<const Node*> Node::listed(const std::string& list, const std::string& item) const {
  std::vector<const Node*> items;
  for (const Node* holder : all(list)) {
    llvm::append_range(items, holder->all(item));
  }
  return items;
}

std::string Node::inherited(const std::string& attribute) const {
  return find(attribute) != nullptr || parent == nullptr ? (*this)[attribute] : parent->inherited(attribute);
}

std::unique_ptr<Node> parseDocument(const std::string& name, const std::string& bytes) {
  return Converter(ir::decodeSource(name, bytes, encodingOf(name, bytes))).run();
}

std::unique_ptr<Node> parseFile(const std::string& path) {
  return parseDocument(path, ir::readBytes(path));
}

} // namespace lowerc::xml
