#pragma once

#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lowerc::xml {

std::string trimmed(const std::string& text);
/// The items of a list with white space between them.
std::vector<std::string> words(const std::string& text);

struct QName {
  std::string space;
  std::string local;

  bool empty() const { return local.empty(); }
  /// `{space}local`, for messages in which the namespace may be the mistake.
  std::string str() const { return space.empty() ? local : "{" + space + "}" + local; }
  auto operator<=>(const QName& other) const = default;
};

/// Character data with its references replaced, which still knows where each character stood.
struct Text {
  std::string value;
  ir::Source file;
  /// Pairs of an offset in `value` and the offset in the file, wherever the distance between them changes.
  std::vector<std::pair<std::size_t, std::size_t>> anchors;

  ir::Place placeAt(std::size_t offset) const;
  bool isBlank() const { return value.find_first_not_of(" \t\r\n") == std::string::npos; }
};

struct Attribute {
  QName name;
  std::string value;
  ir::Place place;
  /// As in `Text`.
  std::vector<std::pair<std::size_t, std::size_t>> anchors;

  Text text() const { return {value, place.file, anchors}; }
};

/// An element, with namespaces resolved.
struct Node {
  QName name;
  ir::Place place;
  const Node* parent = nullptr;
  std::vector<Attribute> attributes;
  std::vector<std::unique_ptr<Node>> children;
  /// All the text that stands directly in it.
  Text text;
  std::vector<std::pair<std::string, std::string>> prefixes;
  /// A reader has put it in, where the file has nothing.
  bool isImplied = false;

  /// An attribute in no namespace.
  const Attribute* find(const std::string& attribute) const;
  /// Its value without white space around it, or empty.
  std::string operator[](const std::string& attribute) const;
  const Attribute& require(const std::string& attribute) const;
  /// The value of an attribute that must be there, without white space around it.
  std::string required(const std::string& attribute) const { return trimmed(require(attribute).value); }
  /// Where the attribute stands or, if it is not there, the element.
  const ir::Place& placeOf(const std::string& attribute) const;
  /// An attribute in any namespace, or null.
  const Attribute* attributeCalled(const QName& wanted) const;
  std::vector<const Node*> childrenCalled(const QName& wanted) const;
  /// The attribute's value as a qualified name; empty if it is not there.
  QName qualified(const std::string& attribute) const;
  /// A qualified name in a value. A prefix that is not declared stands for itself, so the name is defined nowhere.
  QName nameIn(const std::string& written) const;
  /// Resolves `prefix:local`. Without a prefix it is in the default namespace if `useDefault`, else in none.
  QName resolve(const std::string& written, const ir::Place& where, bool useDefault) const;
  /// The children of this name in its own namespace.
  std::vector<const Node*> all(const std::string& local) const { return childrenCalled({name.space, local}); }
  const Node* first(const std::string& local) const;
  /// The `item`s in the child `list`.
  std::vector<const Node*> listed(const std::string& list, const std::string& item) const;
  /// The attribute of this element or of the nearest one around it that has it, or empty.
  std::string inherited(const std::string& attribute) const;

private:
  std::optional<QName> lookUp(const std::string& written, bool useDefault) const;
};

/// Calls `see` on the element and on all that are in it.
template <class See>
void forEachElement(const Node& node, const See& see) {
  see(node);
  for (const std::unique_ptr<Node>& child : node.children) {
    forEachElement(*child, see);
  }
}

/// Whether the element, or one that is in it, passes the test.
template <class Test>
bool anyElement(const Node& node, const Test& test) {
  return test(node) || llvm::any_of(node.children, [&](const auto& child) { return anyElement(*child, test); });
}

/// Throws a located `ir::Error` unless the bytes are well-formed XML. Never loads anything else.
std::unique_ptr<Node> parseDocument(const std::string& name, const std::string& bytes);
std::unique_ptr<Node> parseFile(const std::string& path);

} // namespace lowerc::xml
