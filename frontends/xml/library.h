#pragma once

#include "frontends/xml/document.h"

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace lowerc::xml {

inline constexpr const char* wsdlNamespace = "http://schemas.xmlsoap.org/wsdl/";

/// Also with the slash that the BPEL standard's own examples add, and as in the drafts of 1999 and 2000.
bool isSchemaNamespace(const std::string& space);

/// The WSDL 1.1 and XSD files that a document draws on, and their top-level definitions by name. Only local files
/// are read.
class Library {
public:
  /// What the imports lack is looked for in the WSDL and XSD files of `folder`.
  Library(std::string folder, ir::Warnings& warnings) : folder_(std::move(folder)), warnings_(warnings) {}

  void addFile(const std::string& path);
  /// Follows the location in `attribute` of `importer`. A file that is not there is a warning.
  void addImport(const Node& importer, const std::string& attribute, const std::string& includedInto = "");

  /// `kind` is the defining element's name, or `type` for simple and complex types alike.
  const Node* find(const std::string& kind, const QName& name);
  /// Throws an error, at the attribute, that suggests the nearest name.
  const Node& require(const std::string& kind, const Node& user, const std::string& attribute);

  /// The namespace that the definitions in and under `node` belong to.
  std::string targetNamespaceOf(const Node& node) const;
  /// Whether some type extends the type, or some element may stand in for the element, of this name.
  bool hasVariants(const QName& name) const { return varied_.contains(name); }
  ir::Warnings& warnings() { return warnings_; }

private:
  using Key = std::pair<std::string, QName>;

  void load(const std::string& path, const std::string& includedInto);
  void loadFolder();
  void addDefinitions(const Node& root);
  void addSchema(const Node& schema, const std::string& includedInto);
  void noteVariants(const Node& node);
  void define(const std::string& kind, const Node& node);

  std::string folder_;
  ir::Warnings& warnings_;
  bool searchedFolder_ = false;
  std::set<std::pair<std::string, std::string>> loaded_;
  std::vector<std::unique_ptr<Node>> documents_;
  std::map<Key, const Node*> definitions_;
  /// A second file of the folder that defines the same name.
  std::map<Key, const Node*> rivals_;
  std::set<Key> imported_;
  std::map<const Node*, std::string> targetNamespaces_;
  std::set<QName> varied_;
};

} // namespace lowerc::xml
