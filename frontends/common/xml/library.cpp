#include "frontends/common/xml/library.h"

#include "frontends/common/xml/locations.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <filesystem>

namespace lowerc::xml {

namespace fs = std::filesystem;
using ir::inQuotes;

namespace {

std::string kindOfDefinition(const Node& definition) {
  return definition.name.local.ends_with("Type") ? "type" : definition.name.local;
}

/// Many files of a project may name the one that is missing.
void warnOnce(ir::Warnings& warnings, const std::string& code, const ir::Place& place, const std::string& message) {
  const auto isSame = [&](const ir::Diagnostic& each) { return each.message == message; };
  if (code != ir::code::missingImport || llvm::none_of(warnings.all(), isSame)) {
    warnings.add(code, place, message);
  }
}

} // namespace

bool isSchemaNamespace(const std::string& space) {
  const llvm::StringRef bare = llvm::StringRef(space).rtrim('/');
  return bare == "http://www.w3.org/2001/XMLSchema" || bare == "http://www.w3.org/2000/10/XMLSchema" ||
         bare == "http://www.w3.org/1999/XMLSchema";
}

bool startsWsdl2(const Node& root) {
  const llvm::StringRef space = root.name.space;
  return root.name.local == "description" && space.startswith("http://www.w3.org/") && space.endswith("/wsdl");
}

void Library::warn(const std::string& code, const ir::Place& place, const std::string& message) {
  if (searchedFolder_) {
    heldBack_.push_back({ir::Severity::Warning, code, place, message});
  } else {
    warnOnce(warnings_, code, place, message);
  }
}

void Library::release(const std::function<bool(const ir::Place&)>& matters) {
  for (const ir::Diagnostic& each : heldBack_) {
    if (matters(each.place)) {
      warnOnce(warnings_, each.code, each.place, each.message);
    }
  }
}

std::vector<fs::path> Library::locate(const std::string& location, const ir::Place& place) const {
  const fs::path written = pathOfLocation(location);
  const fs::path beside = fs::path(place.file->name()).parent_path();
  // The name of a file may have a percent sign of its own.
  std::vector<fs::path> files = filesMeantBy({beside / written, beside / location});
  std::vector<fs::path> byPath;
  std::vector<fs::path> byName;
  for (const std::string& folder : searchFolders_) {
    byPath.push_back(folder / written.relative_path());
    byName.push_back(folder / written.filename());
  }
  if (files.empty()) {
    files = filesMeantBy(byPath);
  }
  if (files.empty() && locator_) {
    files = locator_(location);
  }
  return files.empty() ? filesMeantBy(byName) : files;
}

const Node* Library::addImport(const Node& importer, const std::string& attribute, const std::string& includedInto) {
  const std::string location = importer[attribute];
  if (location.empty()) {
    noteUnfollowed(importer);
    return nullptr;
  }
  const std::vector<fs::path> files = locate(location, importer.place);
  if (files.size() == 1) {
    return load(files.front(), includedInto);
  }
  if (const std::string name = pathOfLocation(location).filename(); supplied_.contains(name)) {
    return loadSupplied(name);
  }
  noteUnfollowed(importer);
  reportMissing(importer, attribute, files);
  return nullptr;
}

void Library::reportMissing(const Node& importer, const std::string& attribute,
                            const std::vector<fs::path>& candidates) {
  const std::string location = importer[attribute];
  if (!searchedFolder_) {
    missingFiles_.emplace_back(location, importer["namespace"]);
  }
  const bool isRemote =
      location.find("://") != std::string::npos && !location.starts_with("file:") && !location.starts_with("oramds:");
  std::string problem = isRemote ? " is not fetched" : " is not there";
  std::string remedy = "give a copy of the file on the command line, or its folder with -I";
  if (!candidates.empty()) {
    problem = " could be " + inQuotes(candidates[0]) + " or " + inQuotes(candidates[1]);
    if (foldedCase(candidates[0]) == foldedCase(candidates[1])) {
      problem += ", which differ only in case";
    }
    remedy = "give the right file on the command line";
  }
  warn(ir::code::missingImport, importer.find(attribute)->place,
       inQuotes(location) + problem + ", so what only that file defines is unknown; " + remedy);
}

std::vector<std::string> Library::missingFilesFor(const std::string& space) const {
  if (standInFor_.contains(space)) {
    return {standInFor_.at(space)};
  }
  std::vector<std::string> named;
  std::vector<std::string> all;
  for (const auto& [location, own] : missingFiles_) {
    ir::addOnce(all, location);
    if (own == space && !space.empty()) {
      ir::addOnce(named, location);
    }
  }
  // A missing file may import others, but probably none of a namespace that is known.
  const bool isKnown = !space.empty() && llvm::is_contained(llvm::make_second_range(targetNamespaces_), space);
  return !named.empty() || isKnown ? named : all;
}

ir::Approximation missingDefinition() {
  return {"a definition is missing", "give the missing file on the command line, or its folder with -I"};
}

ir::Approximation Library::whyUndefined(const std::string& space) const {
  std::vector<std::string> files = missingFilesFor(space);
  if (files.empty()) {
    files = missingFilesFor("");
  }
  if (files.empty()) {
    return missingDefinition();
  }
  return missingDefinition() + (files.size() == 1 ? ", with the file " : ", perhaps with the file ") +
         inQuotes(files.front());
}

const Node* Library::loadSupplied(const std::string& fileName) {
  const auto [entry, isNew] = loaded_.try_emplace({fileName, ""});
  if (isNew) {
    const Node& root = *documents_.emplace_back(parseDocument(fileName, supplied_.at(fileName).text));
    entry->second = &root;
    if (supplied_.at(fileName).isPartial) {
      standInFor_[root["targetNamespace"]] = fileName;
    }
    addDocument(root, "");
  }
  return entry->second;
}

bool Library::isNamedAfterDocument(const fs::path& path) const {
  return foldedCase(path.stem()) == foldedCase(document_.stem());
}

void Library::noteUnfollowed(const Node& importer) {
  if (!searchedFolder_) {
    unfollowed_.insert(importer["namespace"]);
  }
}

const Node* Library::load(const std::string& path, const std::string& includedInto) {
  std::error_code problem;
  const auto [entry, isNew] = loaded_.try_emplace({fs::weakly_canonical(path, problem).string(), includedInto});
  if (!isNew) {
    return entry->second;
  }
  const Node& root = *documents_.emplace_back(parseFile(path));
  entry->second = &root;
  if (!searchedFolder_) {
    importedRoots_.push_back(&root);
  }
  addDocument(root, includedInto);
  return &root;
}

void Library::addDocument(const Node& root, const std::string& includedInto) {
  if (root.name == QName{wsdlNamespace, "definitions"} || (admitsWsdl2_ && startsWsdl2(root))) {
    addDefinitions(root);
  } else if (isSchemaNamespace(root.name.space) && root.name.local == "schema") {
    addSchema(root, includedInto);
  } else {
    warn(ir::code::missingImport, root.place,
         inQuotes(root.name.str()) + " starts neither a WSDL 1.1 document nor a schema; the file is not used");
  }
}

void Library::loadFolders() {
  if (std::exchange(searchedFolder_, true)) {
    return;
  }
  std::vector<fs::path> paths;
  std::error_code problem;
  std::vector<std::string> folders = searchFolders_;
  folders.insert(folders.begin(), document_.parent_path().string());
  for (const Node* root : importedRoots_) {
    ir::addOnce(folders, fs::path(root->place.file->name()).parent_path().string());
  }
  const auto isEarlier = [&](const fs::path& left, const fs::path& right) {
    return std::pair(!isNamedAfterDocument(left), left) < std::pair(!isNamedAfterDocument(right), right);
  };
  for (const std::string& folder : folders) {
    const auto earlier = static_cast<std::ptrdiff_t>(paths.size());
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, problem)) {
      const std::string extension = llvm::StringRef(entry.path().extension().string()).lower();
      if ((extension == ".wsdl" || extension == ".xsd") && entry.is_regular_file(problem)) {
        paths.push_back(entry.path().lexically_normal());
      }
    }
    std::sort(paths.begin() + earlier, paths.end(), isEarlier);
  }
  const auto attempt = [&](const std::function<void()>& read) {
    try {
      read();
    } catch (const ir::Error& error) {
      warn(error.diagnostic().code, error.diagnostic().place, error.diagnostic().message + "; the file is not used");
    }
  };
  for (const auto& fallback : fallbacks_) {
    attempt([&] { addImport(*fallback.first, fallback.second); });
  }
  for (const fs::path& path : paths) {
    attempt([&] { load(path.string(), ""); });
  }
  for (const std::string& name : llvm::make_first_range(supplied_)) {
    loadSupplied(name);
  }
}

void Library::define(const std::string& kind, const Node& node) {
  const Key key(kind, {targetNamespaceOf(node), node["name"]});
  const auto [entry, isNew] = definitions_.emplace(key, &node);
  if (!searchedFolder_) {
    imported_.insert(key);
  }
  const ir::Place& first = entry->second->place;
  if (isNew || first.str() == node.place.str()) {
    return;
  }
  // A file that nothing imports may be a variant of the engine's for another purpose.
  if (isInStandIn(node) || isInStandIn(*entry->second)) {
    if (!isInStandIn(node) && !searchedFolder_) {
      entry->second = &node;
    }
    return;
  }
  if (!searchedFolder_) {
    clashes_.emplace_back(entry->second, &node);
  } else if (!imported_.contains(key) && !isNamedAfterDocument(first.file->name())) {
    rivals_.emplace(key, &node);
  }
}

void Library::addDefinitions(const Node& root) {
  targetNamespaces_[&root] = root["targetNamespace"];
  for (const std::unique_ptr<Node>& child : root.children) {
    const std::string& kind = child->name.local;
    if (kind == "import" || (kind == "include" && startsWsdl2(root))) {
      addImport(*child, "location");
    } else if (kind == "message" || kind == "portType" || kind == "partnerLinkType" || kind == "property" ||
               (kind == "interface" && startsWsdl2(root))) {
      define(kind, *child);
    } else if (kind == "propertyAlias") {
      propertyAliases_.push_back(child.get());
    } else if (kind == "types") {
      for (const std::unique_ptr<Node>& schema : child->children) {
        if (schema->name.local == "schema") {
          addSchema(*schema, "");
        } else if (schema->name.local == "import") {
          addImport(*schema, "schemaLocation");
        }
      }
    }
  }
}

void Library::addSchema(const Node& schema, const std::string& includedInto) {
  const bool ownNamespace = schema.find("targetNamespace") != nullptr;
  targetNamespaces_[&schema] = ownNamespace ? schema["targetNamespace"] : includedInto;
  noteVariants(schema);
  for (const std::unique_ptr<Node>& child : schema.children) {
    const std::string& kind = child->name.local;
    if (kind == "import" || kind == "include") {
      addImport(*child, "schemaLocation", kind == "include" ? targetNamespaces_[&schema] : "");
    } else if (kind == "redefine" || kind == "override") {
      redefine(*child, targetNamespaces_[&schema]);
    } else if (child->find("name") != nullptr) {
      define(kindOfDefinition(*child), *child);
    }
  }
}

void Library::redefine(const Node& redefinition, const std::string& space) {
  addImport(redefinition, "schemaLocation", space);
  for (const std::unique_ptr<Node>& child : redefinition.children) {
    const Key key(kindOfDefinition(*child), {space, (*child)["name"]});
    // A file that nothing imports changes no definition that is imported.
    if (child->find("name") != nullptr && (!searchedFolder_ || !imported_.contains(key))) {
      originals_[child.get()] = ir::lookupOr(definitions_, key, nullptr);
      definitions_.erase(key);
      define(key.first, *child);
    }
  }
}

std::vector<const Node*> Library::variantsOf(const std::string& kind, const QName& name) const {
  std::vector<const Node*> found;
  for (const auto& [base, variant] : llvm::make_range(variants_.equal_range({kind, name}))) {
    const auto used = definitions_.find({kind, {targetNamespaceOf(*variant), (*variant)["name"]}});
    for (const Node* each = used != definitions_.end() ? used->second : nullptr; each != nullptr;
         each = originalOf(*each)) {
      if (each == variant && used->first != base) {
        found.push_back(used->second);
      }
    }
  }
  return found;
}

void Library::noteVariants(const Node& node) {
  const auto note = [&](const std::string& kind, const std::string& attribute, const Node* variant) {
    const QName name = node.qualified(attribute);
    variants_.emplace(Key(kind, {isSchemaNamespace(name.space) ? schemaNamespace : name.space, name.local}), variant);
    if (name.space.empty() && !targetNamespaceOf(node).empty()) {
      variants_.emplace(Key(kind, {targetNamespaceOf(node), name.local}), variant);
    }
  };
  if (node.find("base") != nullptr && node.parent != nullptr) {
    note("type", "base", node.parent->name.local.ends_with("Content") ? node.parent->parent : node.parent);
  } else if (node.find("substitutionGroup") != nullptr) {
    note("element", "substitutionGroup", &node);
  }
  for (const std::unique_ptr<Node>& child : node.children) {
    noteVariants(*child);
  }
}

std::set<std::string> Library::declaredNames() const {
  std::set<std::string> names;
  for (const std::unique_ptr<Node>& document : documents_) {
    forEachElement(*document, [&](const Node& each) {
      const std::string& kind = each.name.local;
      if ((kind == "element" || kind == "attribute" || kind == "part") && !each["name"].empty()) {
        names.insert((kind == "attribute" ? "@" : "") + each["name"]);
      }
    });
  }
  return names;
}

std::string Library::targetNamespaceOf(const Node& node) const {
  const auto found = targetNamespaces_.find(&node);
  return found != targetNamespaces_.end() ? found->second : targetNamespaceOf(*node.parent);
}

const Node* Library::find(const std::string& kind, const QName& name) {
  const Key key(kind, name);
  if (!definitions_.contains(key)) {
    loadFolders();
  }
  const auto found = definitions_.find(key);
  if (found == definitions_.end()) {
    return nullptr;
  }
  const ir::Place& place = found->second->place;
  release([&](const ir::Place& subject) { return subject.file == place.file; });
  if (const auto rival = rivals_.find(key);
      rival != rivals_.end() && rivalFiles_.emplace(place.file, rival->second->place.file).second) {
    warnings_.add(ir::code::duplicateName, rival->second->place,
                  "the " + kind + " " + inQuotes(name.local) + " is defined here and at " + place.str() +
                      "; where both files define a name, that one is used");
  }
  return found->second;
}

const Node* Library::lookUp(const std::string& kind, const QName& name, const ir::Place& place) {
  if (const Node* found = find(kind, name)) {
    const auto isSameFile = [&](const auto& use) { return use.second->place.file == found->place.file; };
    const bool mayBeImported =
        imported_.contains({kind, name}) || unfollowed_.contains(name.space) || unfollowed_.contains("");
    if (!mayBeImported && llvm::none_of(unimportedUses_, isSameFile)) {
      unimportedUses_.emplace_back(place, found);
    }
    return found;
  }
  static const std::set<std::string> ofSchemas = {"type", "element", "attribute", "group", "attributeGroup"};
  if (ofSchemas.contains(kind) && !missing_.emplace(kind, name).second) {
    return nullptr;
  }
  // The warning about the file says all that the user can act on.
  if (!missingFilesFor(name.space).empty()) {
    return nullptr;
  }
  // A file that could not be read may be the one that defines it.
  release([&](const ir::Place& subject) {
    const auto isIt = [&](const auto& root) { return root->place.file == subject.file; };
    return llvm::none_of(documents_, isIt);
  });
  std::string message = "nothing defines the " + kind + " " + inQuotes(name.str()) + ", so it is opaque";
  for (const auto& [key, node] : definitions_) {
    if (key.first == kind && llvm::StringRef(key.second.local).edit_distance(name.local, true, 1) <= 1) {
      message += "; did you mean " + inQuotes(key.second.str()) + "?";
      break;
    }
  }
  warnings_.add(ir::code::unknownType, place, message);
  return nullptr;
}

} // namespace lowerc::xml
