#include "frontends/xml/library.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <filesystem>

namespace lowerc::xml {

namespace fs = std::filesystem;
using ir::inQuotes;

namespace {

/// A location as a relative path: editors write backslashes, and URIs escape spaces.
std::string pathOfLocation(llvm::StringRef location) {
  location.consume_front("file://") || location.consume_front("file:");
  std::string path;
  while (!location.empty()) {
    std::string byte;
    const bool escaped =
        location.size() >= 3 && location.front() == '%' && llvm::tryGetFromHex(location.substr(1, 2), byte);
    path += escaped ? byte.front() : location.front();
    location = location.drop_front(escaped ? 3 : 1);
  }
  std::replace(path.begin(), path.end(), '\\', '/');
  return path;
}

} // namespace

bool isSchemaNamespace(const std::string& space) {
  const llvm::StringRef bare = llvm::StringRef(space).rtrim('/');
  return bare == "http://www.w3.org/2001/XMLSchema" || bare == "http://www.w3.org/2000/10/XMLSchema" ||
         bare == "http://www.w3.org/1999/XMLSchema";
}

void Library::addFile(const std::string& path) {
  load(path, "");
}

void Library::addImport(const Node& importer, const std::string& attribute, const std::string& includedInto) {
  const std::string location = importer[attribute];
  if (location.empty()) {
    return;
  }
  const fs::path path =
      (fs::path(importer.place.file->name()).parent_path() / pathOfLocation(location)).lexically_normal();
  if (std::error_code problem; fs::is_regular_file(path, problem)) {
    load(path.string(), includedInto);
  } else {
    const bool remote = location.find("://") != std::string::npos && !location.starts_with("file:");
    warnings_.add(ir::code::missingImport, importer.find(attribute)->place,
                  inQuotes(location) + (remote ? " is not fetched" : " is not there") +
                      "; what it defines is looked for in the process's folder");
  }
}

void Library::load(const std::string& path, const std::string& includedInto) {
  std::error_code problem;
  if (!loaded_.emplace(fs::weakly_canonical(path, problem).string(), includedInto).second) {
    return;
  }
  const Node& root = *documents_.emplace_back(parseDocument(path, ir::readBytes(path)));
  if (root.name == QName{wsdlNamespace, "definitions"}) {
    addDefinitions(root);
  } else if (isSchemaNamespace(root.name.space) && root.name.local == "schema") {
    addSchema(root, includedInto);
  } else {
    throw ir::Error(ir::code::unsupported, root.place,
                    inQuotes(root.name.str()) + " starts neither a WSDL 1.1 document nor a schema");
  }
}

void Library::loadFolder() {
  searchedFolder_ = true;
  std::vector<fs::path> paths;
  std::error_code problem;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_.empty() ? "." : folder_, problem)) {
    const std::string extension = llvm::StringRef(entry.path().extension().string()).lower();
    if ((extension == ".wsdl" || extension == ".xsd") && entry.is_regular_file(problem)) {
      paths.push_back(entry.path().lexically_normal());
    }
  }
  std::sort(paths.begin(), paths.end());
  for (const fs::path& path : paths) {
    try {
      load(path.string(), "");
    } catch (const ir::Error& error) {
      // The file may have nothing to do with this process.
      warnings_.add(error.diagnostic().code, error.diagnostic().place,
                    error.diagnostic().message + "; the file is not used");
    }
  }
}

void Library::define(const std::string& kind, const Node& node) {
  const Key key(kind, {targetNamespaceOf(node), node["name"]});
  const auto [entry, isNew] = definitions_.emplace(key, &node);
  if (!searchedFolder_) {
    imported_.insert(key);
  }
  const bool equalStanding = searchedFolder_ != imported_.contains(key);
  if (!isNew && equalStanding && entry->second->place.str() != node.place.str()) {
    rivals_.emplace(key, &node);
  }
}

void Library::addDefinitions(const Node& root) {
  targetNamespaces_[&root] = root["targetNamespace"];
  for (const std::unique_ptr<Node>& child : root.children) {
    const std::string& kind = child->name.local;
    if (kind == "import") {
      addImport(*child, "location");
    } else if (kind == "message" || kind == "portType" || kind == "partnerLinkType") {
      define(kind, *child);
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
      warnings_.add(ir::code::unknownType, child->place, "<" + kind + "> is not read, so what it defines is opaque");
    } else if (child->find("name") != nullptr) {
      define(kind == "complexType" || kind == "simpleType" ? "type" : kind, *child);
    }
  }
}

void Library::noteVariants(const Node& node) {
  if (node.name.local == "extension" && node.parent->name.local == "complexContent") {
    varied_.insert(node.qualified("base"));
  } else if (node.find("substitutionGroup") != nullptr) {
    varied_.insert(node.qualified("substitutionGroup"));
  }
  for (const std::unique_ptr<Node>& child : node.children) {
    noteVariants(*child);
  }
}

std::string Library::targetNamespaceOf(const Node& node) const {
  const auto found = targetNamespaces_.find(&node);
  return found != targetNamespaces_.end() ? found->second : targetNamespaceOf(*node.parent);
}

const Node* Library::find(const std::string& kind, const QName& name) {
  const Key key(kind, name);
  if (!definitions_.contains(key) && !searchedFolder_) {
    loadFolder();
  }
  const auto found = definitions_.find(key);
  if (const auto rival = rivals_.find(key); rival != rivals_.end()) {
    warnings_.add(ir::code::duplicateName, rival->second->place,
                  "the " + kind + " " + inQuotes(name.local) + " is defined here and at " + found->second->place.str() +
                      ", which is used");
  }
  return found == definitions_.end() ? nullptr : found->second;
}

const Node& Library::require(const std::string& kind, const Node& user, const std::string& attribute) {
  const ir::Place& place = user.require(attribute).place;
  const QName name = user.qualified(attribute);
  if (const Node* found = find(kind, name)) {
    return *found;
  }
  std::vector<std::string> known;
  for (const auto& [key, node] : definitions_) {
    if (key.first == kind) {
      known.push_back(key.second.str());
    }
  }
  const std::string message = ir::unknownNameMessage(kind, name.str(), known);
  throw ir::Error(ir::code::unknownName, place,
                  known.empty() ? message + "; no WSDL that was found defines one" : message);
}

} // namespace lowerc::xml
