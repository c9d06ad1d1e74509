// The `composite.xml` of Oracle SOA Suite, with the types of its components.
#pragma once

#include "frontends/common/xml/document.h"

#include <filesystem>

namespace lowerc::bpel {

/// One that a BPEL process or subprocess implements.
struct Component {
  std::string name;
  /// Empty if the file is not there.
  std::string file;
  const xml::Node* node = nullptr;
  /// Null if it has none. Its services and references have `wsdlLocation` without the designer's namespace.
  const xml::Node* type = nullptr;
};

/// A partner link of a component or, without a component, a service or reference of the composite.
struct WireEnd {
  std::string component;
  std::string name;
};

struct Wire {
  WireEnd source;
  WireEnd target;
  ir::Place place;
};

class Composite {
public:
  /// Throws a located `ir::Error` if the file is no composite.
  explicit Composite(const std::string& path);

  const xml::Node& root() const { return *root_; }
  std::filesystem::path folder() const { return std::filesystem::path(root_->place.file->name()).parent_path(); }
  const std::vector<Component>& components() const { return components_; }
  const std::vector<Component>& subprocesses() const { return subprocesses_; }
  const std::vector<Wire>& wires() const { return wires_; }
  /// The first that the process in this file implements, or null.
  const Component* componentOf(const std::string& processFile) const;
  /// The component whose wires have a partner link that is declared at `place`, in the process of `component` or in a
  /// standalone subprocess.
  std::string ownerOfLink(const ir::Place& place, const Component* component) const;
  /// The `property` of the component or else of the composite; null if neither has it. `component` may be null.
  const xml::Node* property(const Component* component, const std::string& name) const;

private:
  Component readComponent(const xml::Node& node, const xml::Node& implementation);

  std::unique_ptr<xml::Node> root_;
  std::vector<std::unique_ptr<xml::Node>> types_;
  std::vector<Component> components_;
  std::vector<Component> subprocesses_;
  std::vector<Wire> wires_;
};

/// By its name or, for another `.xml` file, by its root element.
bool isComposite(const std::string& path);
/// The composite that names the process, or else the nearest around it. Null if there is none that can be read.
std::shared_ptr<const Composite> compositeAround(const std::string& processFile, ir::Warnings& warnings);

} // namespace lowerc::bpel
