#include "frontends/xml/document.h"

#include "ir/limits.h"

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
constexpr unsigned verbatim = pugi::parse_cdata | pugi::parse_ws_pcdata | pugi::parse_fragment;

std::string encodingOf(const std::string& bytes) {
  static const std::map<pugi::xml_encoding, std::string> wide = {{pugi::encoding_utf16_le, "UTF-16LE"},
                                                                 {pugi::encoding_utf16_be, "UTF-16BE"},
                                                                 {pugi::encoding_utf32_le, "UTF-32LE"},
                                                                 {pugi::encoding_utf32_be, "UTF-32BE"}};
  constexpr std::size_t prologBytes = 1024;
  pugi::xml_document prolog;
  const pugi::xml_encoding found =
      prolog.load_buffer(bytes.data(), std::min(bytes.size(), prologBytes), pugi::parse_declaration).encoding;
  return wide.contains(found) ? wide.at(found) : prolog.child("xml").attribute("encoding").as_string("UTF-8");
}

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

  std::string referenced(llvm::StringRef name, std::size_t offset) const {
    static const std::map<llvm::StringRef, std::string> predefined = {
        {"lt", "<"}, {"gt", ">"}, {"amp", "&"}, {"quot", "\""}, {"apos", "'"}};
    if (predefined.contains(name)) {
      return predefined.at(name);
    }
    if (!name.consume_front("#")) {
      throw Error(ir::code::malformedXml, source_->placeAt(offset),
                  "the entity " + inQuotes(name.str()) +
                      " is not one of XML's five, and declared entities are not read");
    }
    const unsigned radix = name.consume_front("x") ? 16 : 10;
    unsigned codePoint = 0;
    std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
    char* end = bytes.data();
    if (name.getAsInteger(radix, codePoint) || codePoint == 0 || !llvm::ConvertCodePointToUTF8(codePoint, end)) {
      fail(offset, "this reference names no character");
    }
    return {bytes.data(), end};
  }

  void append(Text& text, llvm::StringRef raw, bool hasReferences) const {
    while (!raw.empty()) {
      const std::size_t offset = offsetOf(raw.begin());
      text.anchors.emplace_back(text.value.size(), offset);
      const llvm::StringRef plain =
          raw.take_until([&](char byte) { return byte == '\r' || (byte == '&' && hasReferences); });
      raw = raw.drop_front(plain.size());
      if (!plain.empty()) {
        text.value += plain;
      } else if (raw.consume_front("\r\n") || raw.consume_front("\r")) {
        text.value += '\n';
      } else {
        const std::size_t end = raw.find_first_of("; \t\r\n&", 1);
        if (end == llvm::StringRef::npos || raw[end] != ';') {
          fail(offset, "write &amp; for an ampersand");
        }
        text.value += referenced(raw.slice(1, end), offset);
        raw = raw.drop_front(end + 1);
      }
    }
  }

  void attributes(pugi::xml_node source, Node& node) const {
    std::set<std::string> seen;
    for (const pugi::xml_attribute each : source.attributes()) {
      if (!seen.insert(each.name()).second) {
        fail(offsetOf(each.name()), "the attribute " + inQuotes(each.name()) + " is given twice");
      }
      if (const std::size_t bracket = std::string_view(each.value()).find('<'); bracket != std::string::npos) {
        fail(offsetOf(each.value()) + bracket, "write &lt; for < in an attribute");
      }
      Text value{"", source_, {{0, offsetOf(each.value())}}};
      append(value, each.value(), true);
      if (llvm::StringRef name = each.name(); name == "xmlns" || name.consume_front("xmlns:")) {
        node.prefixes.emplace_back(each.name() == std::string_view("xmlns") ? "" : name, trimmed(value.value));
      } else {
        node.attributes.push_back(
            {{"", name.str()}, value.value, source_->placeAt(offsetOf(each.name())), value.anchors});
      }
    }
    for (Attribute& attribute : node.attributes) {
      attribute.name = node.resolve(attribute.name.local, attribute.place, false);
    }
  }

  std::unique_ptr<Node> element(pugi::xml_node source, const Node* parent, int depth) const {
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
        append(node->text, child.value(), child.type() == pugi::node_pcdata);
      }
    }
    return node;
  }

  ir::Source source_;
  std::string buffer_;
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
  for (const Attribute& each : attributes) {
    if (each.name.local == attribute && each.name.space.empty()) {
      return &each;
    }
  }
  return nullptr;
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

std::vector<const Node*> Node::all(const std::string& local) const {
  std::vector<const Node*> found;
  for (const std::unique_ptr<Node>& child : children) {
    if (child->name.local == local && child->name.space == name.space) {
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
    const std::vector<const Node*> held = holder->all(item);
    items.insert(items.end(), held.begin(), held.end());
  }
  return items;
}

std::string Node::inherited(const std::string& attribute) const {
  return find(attribute) != nullptr || parent == nullptr ? (*this)[attribute] : parent->inherited(attribute);
}

std::unique_ptr<Node> parseDocument(const std::string& name, const std::string& bytes) {
  return Converter(ir::decodeSource(name, bytes, encodingOf(bytes))).run();
}

} // namespace lowerc::xml
