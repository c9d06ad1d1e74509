#include "frontends/bpel/read/project/composite.h"

#include "frontends/common/xml/locations.h"
#include "ir/core/ranges.h"

namespace lowerc::bpel {

namespace fs = std::filesystem;
using xml::Node;

namespace {

bool startsComposite(const Node& root) {
  return root.name == xml::QName{"http://xmlns.oracle.com/sca/1.0", "composite"};
}

void unqualifyLocations(Node& node) {
  for (xml::Attribute& attribute : node.attributes) {
    if (attribute.name.local == "wsdlLocation") {
      attribute.name.space.clear();
    }
  }
  for (const std::unique_ptr<Node>& child : node.children) {
    unqualifyLocations(*child);
  }
}

std::unique_ptr<Node> readCompositeFile(const std::string& path) {
  std::unique_ptr<Node> root = xml::parseFile(path);
  unqualifyLocations(*root);
  return root;
}

/// Empty unless there is exactly one.
std::string onlyFileMeantBy(const fs::path& path) {
  const std::vector<fs::path> files = xml::filesMeantBy({path});
  return files.size() == 1 ? files.front().string() : "";
}

WireEnd wireEndIn(const Node& wire, const std::string& side) {
  const Node* end = wire.first(side);
  const std::string text = end != nullptr ? xml::trimmed(end->text.value) : "";
  if (text.empty()) {
    throw ir::Error(ir::code::invalidDocument, wire.place, "<wire> needs a <" + side + ">");
  }
  const std::size_t slash = text.find('/');
  return slash == std::string::npos ? WireEnd{"", text} : WireEnd{text.substr(0, slash), text.substr(slash + 1)};
}

} // namespace

Composite::Composite(const std::string& path) : root_(readCompositeFile(path)) {
  if (!startsComposite(*root_)) {
    throw ir::Error(ir::code::invalidDocument, root_->place,
                    "the root is " + ir::inQuotes(root_->name.str()) + ", not a <composite> of Oracle SOA Suite");
  }
  for (const Node* node : root_->all("component")) {
    for (const std::unique_ptr<Node>& child : node->children) {
      if (xml::trimmed((*child)["src"]).ends_with(".sbpel")) {
        subprocesses_.push_back(readComponent(*node, *child));
      } else if (child->name.local == "implementation.bpel") {
        components_.push_back(readComponent(*node, *child));
      }
    }
  }
  for (const Node* wire : root_->all("wire")) {
    wires_.push_back({wireEndIn(*wire, "source.uri"), wireEndIn(*wire, "target.uri"), wire->place});
  }
}

Component Composite::readComponent(const Node& node, const Node& implementation) {
  const fs::path source = folder() / xml::pathOfLocation(implementation.required("src"));
  Component component{node.required("name"), onlyFileMeantBy(source), &node, node.first("componentType")};
  // Before 12c, the type was a file of its own.
  for (const fs::path& path :
       {folder() / (component.name + ".componentType"), fs::path(source).replace_extension(".componentType")}) {
    if (const std::string file = component.type == nullptr ? onlyFileMeantBy(path) : ""; !file.empty()) {
      component.type = types_.emplace_back(readCompositeFile(file)).get();
    }
  }
  return component;
}

const Component* Composite::componentOf(const std::string& processFile) const {
  return ir::findOrNull(components_, [&](const Component& each) {
    std::error_code problem;
    return fs::equivalent(each.file, processFile, problem);
  });
}

std::string Composite::ownerOfLink(const ir::Place& place, const Component* component) const {
  const auto declaresIt = [&](const Component& each) { return each.file == place.file->name(); };
  if (const Component* subprocess = ir::findOrNull(subprocesses_, declaresIt)) {
    return subprocess->name;
  }
  return component != nullptr ? component->name : "";
}

const Node* Composite::property(const Component* component, const std::string& name) const {
  for (const Node* holder : {component != nullptr ? component->node : &root(), &root()}) {
    for (const Node* each : holder->all("property")) {
      if ((*each)["name"] == name) {
        return each;
      }
    }
  }
  return nullptr;
}

bool isComposite(const std::string& path) try {
  const std::string name = xml::foldedCase(fs::path(path).filename());
  std::error_code problem;
  return name == "composite.xml" ||
         (name.ends_with(".xml") && fs::is_regular_file(path, problem) && startsComposite(*xml::parseFile(path)));
} catch (const ir::Error&) {
  return false; // What is wrong with the file is for its reader to say.
}

std::shared_ptr<const Composite> compositeAround(const std::string& processFile, ir::Warnings& warnings) {
  constexpr int highest = 3;
  std::shared_ptr<const Composite> nearest;
  fs::path folder = fs::path(processFile).parent_path();
  for (int level = 0; level <= highest; ++level, folder /= "..") {
    const std::string path = (folder / "composite.xml").lexically_normal();
    if (std::error_code problem; !fs::is_regular_file(path, problem)) {
      continue;
    }
    try {
      const auto composite = std::make_shared<const Composite>(path);
      if (composite->componentOf(processFile) != nullptr) {
        return composite;
      }
      // The designer puts a process beside its composite, or one folder down.
      if (nearest == nullptr && level <= 1) {
        nearest = composite;
      }
    } catch (const ir::Error& error) {
      warnings.add(error.diagnostic().code, error.diagnostic().place,
                   error.diagnostic().message + "; the process is read without this composite");
    }
  }
  return nearest;
}

} // namespace lowerc::bpel
