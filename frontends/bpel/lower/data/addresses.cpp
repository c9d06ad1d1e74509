// The addresses that a process assigns to its partner links.
#include "frontends/bpel/lower/data/assignments.h"

#include <llvm/ADT/SetVector.h>

namespace lowerc::bpel {

std::optional<std::string> addressIn(const xml::Node& literal) {
  std::optional<std::string> address;
  xml::forEachElement(literal, [&](const xml::Node& node) {
    const std::string& name = node.name.local;
    if (name == "Address" || name == "address") {
      address = node.find("location") != nullptr ? node["location"] : xml::trimmed(node.text.value);
    } else if (!address && (name == "EndpointReference" || name == "service")) {
      address = "";
    }
  });
  return literal.children.empty() ? xml::trimmed(literal.text.value) : address;
}

std::optional<std::set<std::string>> possibleAddresses(const Process& process, const PartnerLink& link) {
  std::map<const PartnerLink*, std::vector<const Operand*>> sources;
  forEachActivity(*process.root, [&](const Activity& activity) {
    for (const Copy& copy : activity.copies) {
      sources[copy.to.partnerLink].push_back(&copy.from);
    }
  });
  std::set<std::string> addresses = {""};
  llvm::SetVector<const PartnerLink*> links;
  links.insert(&link);
  for (std::size_t next = 0; next < links.size(); ++next) {
    for (const Operand* source : sources[links[next]]) {
      if (source->literal != nullptr) {
        addresses.insert(addressIn(*source->literal).value_or(""));
      } else if (source->partnerLink != nullptr) {
        links.insert(source->partnerLink);
      } else {
        return std::nullopt;
      }
    }
  }
  return addresses;
}

} // namespace lowerc::bpel
