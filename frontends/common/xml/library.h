#pragma once

#include "frontends/common/xml/document.h"
#include "ir/core/marks.h"
#include "ir/core/ranges.h"

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace lowerc::xml {

inline constexpr const char* wsdlNamespace = "http://schemas.xmlsoap.org/wsdl/";
inline constexpr const char* schemaNamespace = "http://www.w3.org/2001/XMLSchema";
inline constexpr const char* instanceNamespace = "http://www.w3.org/2001/XMLSchema-instance";
inline constexpr const char* soapEncodingNamespace = "http://schemas.xmlsoap.org/soap/encoding/";

/// How each reason begins that a missing definition gives for an approximation.
ir::Approximation missingDefinition();

/// Also in the namespaces of its drafts.
bool startsWsdl2(const Node& root);

/// Also with the slash that the BPEL standard's own examples add, and as in the drafts of 1999 and 2000.
bool isSchemaNamespace(const std::string& space);

/// The WSDL 1.1 and XSD files that a document draws on, and their top-level definitions by name. Only local files
/// are read.
class Library {
public:
  /// What the imports lack is looked for in the WSDL and XSD files beside `document`, first in those that are named
  /// after it, then in `searchFolders`, and then beside the files that were imported.
  Library(const std::string& document, std::vector<std::string> searchFolders, ir::Warnings& warnings)
      : document_(document), searchFolders_(std::move(searchFolders)), warnings_(warnings) {}

  /// From now on WSDL 2.0 files are read too, which a BPEL process cannot use.
  void admitWsdl2() { admitsWsdl2_ = true; }
  /// Gives the files that a location can mean, if it is no path from the file that has it.
  using Locator = std::function<std::vector<std::filesystem::path>(const std::string& location)>;
  void setLocator(Locator locator) { locator_ = std::move(locator); }
  /// The files that a location in the file of `place` can mean. It is clear only if there is one.
  std::vector<std::filesystem::path> locate(const std::string& location, const ir::Place& place) const;
  /// As `addImport`, but followed only when the folders are read, and before them. `importer` outlives the library.
  void addFallback(const Node& importer, const std::string& attribute) {
    fallbacks_.emplace_back(&importer, attribute);
  }
  /// What stands in for a file that the engine has, in projects that lack it.
  struct StandIn {
    const char* text = nullptr;
    /// Whether the real file defines more.
    bool isPartial = false;
  };
  void supply(const std::string& fileName, const StandIn& standIn) { supplied_[fileName] = standIn; }
  bool isInStandIn(const Node& node) const {
    return supplied_.contains(node.place.file->name()) && loaded_.contains({node.place.file->name(), ""});
  }
  /// Returns its root element.
  const Node& addFile(const std::string& path) { return *load(path, ""); }
  /// Follows the location in `attribute` of `importer`. A file that is not there is a warning, and gives null.
  const Node* addImport(const Node& importer, const std::string& attribute, const std::string& includedInto = "");
  /// Reads the folders, if that has not happened yet.
  void loadFolders();

  /// `kind` is the defining element's name, or `type` for simple and complex types alike.
  const Node* find(const std::string& kind, const QName& name);
  /// The same among the files that have been read so far.
  const Node* findLoaded(const std::string& kind, const QName& name) const {
    return ir::lookupOr(definitions_, Key(kind, name), nullptr);
  }
  /// As `find`, for a name that `user` writes at `place`, with a warning if it is defined nowhere.
  const Node* lookUp(const std::string& kind, const QName& name, const ir::Place& place);
  const Node* lookUp(const std::string& kind, const Node& user, const std::string& attribute) {
    return lookUp(kind, user.qualified(attribute), user.placeOf(attribute));
  }

  /// The root elements of the files that imports, or the command line, lead to.
  const std::vector<const Node*>& imported() const { return importedRoots_; }
  /// Where a definition was first used whose file nothing imports, for each such file.
  const std::vector<std::pair<ir::Place, const Node*>>& unimportedUses() const { return unimportedUses_; }
  /// Pairs of imported definitions that have one name.
  const std::vector<std::pair<const Node*, const Node*>>& clashes() const { return clashes_; }
  const std::vector<const Node*>& propertyAliases() const { return propertyAliases_; }

  /// The namespace that the definitions in and under `node` belong to.
  std::string targetNamespaceOf(const Node& node) const;
  /// The types that name this one as their base or, for the kind `element`, that name it as their head.
  std::vector<const Node*> variantsOf(const std::string& kind, const QName& name) const;
  /// The definition that this one in a `redefine` takes the place of, or null.
  const Node* originalOf(const Node& definition) const { return ir::lookupOr(originals_, &definition, nullptr); }
  bool isImported(const std::string& kind, const QName& name) const { return imported_.contains({kind, name}); }
  /// Says that a definition is missing and, where that can be told, from which file. `space` may be empty.
  ir::Approximation whyUndefined(const std::string& space = "") const;
  /// The names of the parts, elements and `@attributes` that the files read so far declare, at any depth.
  std::set<std::string> declaredNames() const;
  /// It grows when the folders are read.
  std::size_t size() const { return definitions_.size(); }
  ir::Warnings& warnings() { return warnings_; }

private:
  using Key = std::pair<std::string, QName>;

  const Node* load(const std::string& path, const std::string& includedInto);
  const Node* loadSupplied(const std::string& fileName);
  void addDocument(const Node& root, const std::string& includedInto);
  void noteUnfollowed(const Node& importer);
  void reportMissing(const Node& importer, const std::string& attribute,
                     const std::vector<std::filesystem::path>& candidates);
  /// The locations of the missing files that may define names in the namespace.
  std::vector<std::string> missingFilesFor(const std::string& space) const;
  void addDefinitions(const Node& root);
  void addSchema(const Node& schema, const std::string& includedInto);
  void redefine(const Node& redefinition, const std::string& space);
  void noteVariants(const Node& node);
  void define(const std::string& kind, const Node& node);

  void warn(const std::string& code, const ir::Place& place, const std::string& message);
  /// Gives the warnings that were held back about the files for which `matters` holds.
  void release(const std::function<bool(const ir::Place&)>& matters);
  bool isNamedAfterDocument(const std::filesystem::path& path) const;

  std::filesystem::path document_;
  std::vector<std::string> searchFolders_;
  ir::Warnings& warnings_;
  Locator locator_;
  std::vector<std::pair<const Node*, std::string>> fallbacks_;
  std::map<std::string, StandIn> supplied_;
  /// By their namespace, the files that a partial stand-in has been read for.
  std::map<std::string, std::string> standInFor_;
  /// The location and namespace of each import that the document needs, and that leads to no file.
  std::vector<std::pair<std::string, std::string>> missingFiles_;
  bool searchedFolder_ = false;
  bool admitsWsdl2_ = false;
  /// About files that nothing imports, which may have nothing to do with the document.
  std::vector<ir::Diagnostic> heldBack_;
  std::map<std::pair<std::string, std::string>, const Node*> loaded_;
  std::vector<const Node*> importedRoots_;
  std::vector<std::pair<ir::Place, const Node*>> unimportedUses_;
  std::vector<std::pair<const Node*, const Node*>> clashes_;
  std::vector<const Node*> propertyAliases_;
  std::vector<std::unique_ptr<Node>> documents_;
  std::map<Key, const Node*> definitions_;
  /// A second file of the folder that defines the same name.
  std::map<Key, const Node*> rivals_;
  std::set<std::pair<ir::Source, ir::Source>> rivalFiles_;
  std::set<Key> imported_;
  /// The namespaces of the imports that led to no file.
  std::set<std::string> unfollowed_;
  std::map<const Node*, std::string> targetNamespaces_;
  std::multimap<Key, const Node*> variants_;
  std::map<const Node*, const Node*> originals_;
  /// The parts of schemas that have been warned of because nothing defines them.
  std::set<Key> missing_;
};

} // namespace lowerc::xml
