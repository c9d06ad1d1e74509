#pragma once

#include "frontends/bpel/read/names_in_scope.h"
#include "frontends/bpel/read/project/project.h"
#include "ir/build/builder.h"

namespace lowerc::bpel {

/// What the parts of the reader share.
struct Reading {
  const ProcessFile& file;
  xml::Library& library;
  xml::Schemas& schemas;
  xml::Wsdl& wsdl;
  Findings& findings;
  Process& process;
  NamesInScope names;
  /// Operations that no WSDL defines, by partner link, direction and name.
  std::map<std::tuple<const PartnerLink*, bool, std::string>, xml::Operation*> opaqueOperations;
  std::map<std::string, std::shared_ptr<const xslt::Stylesheet>> stylesheets;
  /// Null until there is a REST call.
  const PartnerLink* restPartner = nullptr;
  ir::UniqueNames restOperations{"#"};
  /// Each with its element.
  std::vector<std::pair<Activity*, const xml::Node*>> invokes;
  /// The local names in the paths of which a condition asks whether they select anything.
  std::set<std::string> testedNames;
  /// The calls so far that look a computed key up in a table.
  std::set<std::string> lookups;

  const Dialect& dialect() const { return process.dialect; }

  /// A fault's name, with the standard faults of every dialect in one namespace.
  xml::QName faultName(const xml::Node& user) const {
    xml::QName name = user.qualified("faultName");
    if (!name.space.empty() && name.space == dialect().space) {
      name.space = bpelNamespace;
    }
    return name;
  }

  /// Null, after a finding unless an abstract process may leave it out.
  const xml::Node* requiredChild(const xml::Node& parent, const std::string& name) const {
    const xml::Node* child = parent.first(name);
    if (child == nullptr && !dialect().isAbstract) {
      findings.fatal(ir::code::invalidDocument, parent.place, "<" + parent.name.local + "> needs a <" + name + ">");
    }
    return child;
  }

  /// Empty, after a finding unless an abstract process may leave it out.
  std::string required(const xml::Node& node, const std::string& attribute) const {
    if (node[attribute].empty() && !dialect().isAbstract) {
      findings.fatal(ir::code::invalidDocument, node.place,
                     "<" + node.name.local + "> needs the attribute " + ir::inQuotes(attribute));
    }
    return node[attribute];
  }
};

} // namespace lowerc::bpel
