// For rewriting a process into the elements of WS-BPEL 2.0.
#pragma once

#include "frontends/common/xml/document.h"

#include <functional>

namespace lowerc::bpel {

using Owned = std::unique_ptr<xml::Node>;

Owned makeElement(const std::string& name, const ir::Place& place);
Owned copyOf(const xml::Node& node);
xml::Node& adopt(xml::Node& parent, Owned child);
/// Moves the children that pass the test to the end of `to`.
void moveChildren(xml::Node& from, xml::Node& to, const std::function<bool(const xml::Node&)>& test);
/// Puts a new element in the place of `child`, with `child` in it.
xml::Node& wrap(Owned& child, const std::string& name);
/// Whether it is the standard's element of this name.
bool is(const xml::Node& node, const std::string& name);
bool isOracle(const xml::Node& node, const std::string& name);
/// The first child of this name in the namespace, or null.
const xml::Node* childIn(const xml::Node& parent, const std::string& space, const std::string& name);

/// Null if there is none. A foreign attribute is one in any namespace.
xml::Attribute* attributeOf(xml::Node& node, const std::string& name, bool isForeign = false);
std::optional<xml::Attribute> takeAttribute(xml::Node& node, const std::string& name, bool isForeign = false);

} // namespace lowerc::bpel
