#include "frontends/bpel/read/project/project.h"

#include "ir/core/ranges.h"

namespace lowerc::bpel {

namespace fs = std::filesystem;
using ir::inQuotes;

namespace {

void addProcessesOf(const std::string& path, const std::vector<std::string>& searchFolders,
                    std::vector<ProcessFile>& files) {
  const auto composite = std::make_shared<const Composite>(path);
  const auto checkout = std::make_shared<Checkout>(composite->folder(), searchFolders);
  for (const Component& component : composite->components()) {
    const xml::Attribute& source = component.node->first("implementation.bpel")->require("src");
    if (component.file.empty()) {
      throw ir::Error(ir::code::unreadableFile, source.place,
                      inQuotes(source.value) + ", the process of the component " + inQuotes(component.name) +
                          ", is not there; name the other processes to check them without it");
    }
    files.push_back({component.file, checkout, composite, &component});
  }
  if (composite->components().empty()) {
    throw ir::Error(ir::code::unsupported, composite->root().place, "no component of this composite is a BPEL process");
  }
}

ProcessFile processAt(const std::string& path, const std::vector<std::string>& searchFolders, ir::Warnings& warnings,
                      const std::vector<ProcessFile>& earlier) {
  // The processes of one composite share it, so that its wires join them.
  for (const ProcessFile& other : earlier) {
    if (const Component* component = other.composite != nullptr ? other.composite->componentOf(path) : nullptr) {
      return {path, other.checkout, other.composite, component};
    }
  }
  const std::shared_ptr<const Composite> composite = compositeAround(path, warnings);
  const fs::path project = composite != nullptr ? composite->folder() : fs::path(path).parent_path();
  return {path, std::make_shared<Checkout>(project, searchFolders), composite,
          composite != nullptr ? composite->componentOf(path) : nullptr};
}

/// `component` may be null.
std::vector<const xml::Node*> portsWithWsdl(const Component* component) {
  std::vector<const xml::Node*> ports;
  if (component != nullptr && component->type != nullptr) {
    for (const std::unique_ptr<xml::Node>& port : component->type->children) {
      if (port->find("wsdlLocation") != nullptr) {
        ports.push_back(port.get());
      }
    }
  }
  return ports;
}

} // namespace

std::vector<ProcessFile> processFilesAt(const std::vector<std::string>& paths,
                                        const std::vector<std::string>& searchFolders, ir::Warnings& warnings) {
  std::vector<ProcessFile> files;
  for (const std::string& path : paths) {
    if (isComposite(path)) {
      addProcessesOf(path, searchFolders, files);
    } else {
      files.push_back(processAt(path, searchFolders, warnings, files));
    }
  }
  return files;
}

void addDefinitionsOfComposite(const ProcessFile& file, xml::Library& library) {
  if (file.composite == nullptr) {
    return;
  }
  for (const xml::Node* port : portsWithWsdl(file.component)) {
    library.addImport(*port, "wsdlLocation");
  }
  for (const Component& subprocess : file.composite->subprocesses()) {
    for (const xml::Node* port : portsWithWsdl(&subprocess)) {
      library.addFallback(*port, "wsdlLocation");
    }
  }
  // These serve all components, so one may define a name otherwise than this process means it.
  for (const xml::Node* import : file.composite->root().all("import")) {
    if ((*import)["importType"] == "wsdl" || (*import)["importType"] == "xsd") {
      library.addFallback(*import, "location");
    }
  }
}

std::vector<std::string> groupByComposite(const std::vector<std::string>& paths) {
  std::set<fs::path> omitted;
  for (const std::string& path : paths) {
    if (fs::path(path).filename() != "composite.xml") {
      continue;
    }
    try {
      const Composite composite(path);
      if (composite.components().empty()) {
        omitted.insert(fs::path(path).lexically_normal());
      }
      for (const Component& component : composite.components()) {
        omitted.insert(component.file);
      }
    } catch (const ir::Error&) {
      continue; // The check of that composite reports it.
    }
  }
  return ir::filterToVector(
      paths, [&](const std::string& path) { return !omitted.contains(fs::path(path).lexically_normal()); });
}

} // namespace lowerc::bpel
