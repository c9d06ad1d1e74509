#include "frontends/bpel/read/fault_policies.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::bpel {

using ir::inQuotes;
using xml::Node;

namespace {

/// The candidate whose `id` is what the attribute of `user` says.
const Node& referredTo(const Node& user, const std::string& attribute, const std::vector<const Node*>& candidates,
                       const std::string& kind) {
  std::vector<std::string> known;
  for (const Node* each : candidates) {
    if (known.emplace_back((*each)["id"]) == user[attribute]) {
      return *each;
    }
  }
  throw ir::Error(ir::code::unknownName, user.place, ir::unknownNameMessage(kind, user[attribute], known));
}

/// Follows the actions of one policy, which lead to each other.
class ActionReader {
public:
  explicit ActionReader(const Node& policy) : policy_(policy) {}

  /// `retries` is how many there have been before the action.
  void follow(const Node& user, const std::string& attribute, int retries) {
    const Node& action = referredTo(user, attribute, policy_.listed("Actions", "Action"), "action");
    if (!open_.insert(&action).second) {
      ir::addOnce(recoveries, {Recovery::Kind::Restart, retries});
      return;
    }
    if (action.children.empty()) {
      throw ir::Error(ir::code::invalidDocument, action.place, "<Action> needs an action, such as <retry>");
    }
    perform(*action.children.front(), retries);
    open_.erase(&action);
  }

  std::vector<Recovery> recoveries;

private:
  void perform(const Node& action, int retries) {
    static const std::map<std::string, Recovery::Kind> plain = {{"rethrowFault", Recovery::Kind::Rethrow},
                                                                {"abort", Recovery::Kind::Abort},
                                                                {"replayScope", Recovery::Kind::Replay},
                                                                {"humanIntervention", Recovery::Kind::Operator}};
    if (const auto kind = plain.find(action.name.local); kind != plain.end()) {
      ir::addOnce(recoveries, {kind->second, retries});
    } else if (llvm::StringRef(action.name.local).equals_insensitive("retry")) {
      retry(action, retries);
    } else if (action.name.local == "javaAction") {
      for (const Node* result : action.all("returnValue")) {
        follow(*result, "ref", retries);
      }
      follow(action, "defaultAction", retries);
    } else {
      throw ir::Error(ir::code::unsupported, action.place,
                      "<" + action.name.local + "> is no action that a fault of an invoke can have");
    }
  }

  void retry(const Node& action, int retries) {
    constexpr int most = 1'000'000;
    const Node* written = action.first("retryCount");
    int count = 0;
    if (written == nullptr || llvm::StringRef(written->text.value).trim().getAsInteger(10, count) || count < 0 ||
        count > most) {
      throw ir::Error(ir::code::invalidDocument, action.place,
                      "<retry> needs a <retryCount> from 0 to " + std::to_string(most));
    }
    ir::addOnce(recoveries, {Recovery::Kind::Retry, retries, retries + count});
    if (const Node* next = action.first("retryFailureAction")) {
      follow(*next, "ref", retries + count);
    } else {
      ir::addOnce(recoveries, {Recovery::Kind::Operator, retries + count});
    }
  }

  const Node& policy_;
  std::set<const Node*> open_;
};

bool namesOneOf(const Node& binding, const std::set<std::string>& names) {
  return llvm::any_of(binding.all("name"),
                      [&](const Node* name) { return names.contains(xml::trimmed(name->text.value)); });
}

} // namespace

FaultPolicies::FaultPolicies(const ProcessFile& file, xml::Library& library) : file_(file) {
  if (file.composite == nullptr) {
    return;
  }
  bindings_ = read("oracle.composite.faultBindingFile", "fault-bindings.xml", library);
  if (bindings_ != nullptr || whyUnknown_) {
    policies_ = read("oracle.composite.faultPolicyFile", "fault-policies.xml", library);
  }
}

std::unique_ptr<Node> FaultPolicies::read(const std::string& property, const std::string& name, xml::Library& library) {
  const Node* named = file_.composite->property(nullptr, property);
  const std::string location = named != nullptr ? xml::trimmed(named->text.value) : name;
  const ir::Place& place = named != nullptr ? named->place : file_.composite->root().place;
  if (const std::vector<std::filesystem::path> files = library.locate(location, place); files.size() == 1) {
    return xml::parseFile(files.front());
  }
  if (named != nullptr || bindings_ != nullptr) {
    library.warnings().add(ir::code::missingImport, place,
                           inQuotes(location) +
                               " is not there, so the fault policies are unknown; give its folder with -I");
    whyUnknown_ = {xml::missingDefinition() + ", with the file " + inQuotes(location) +
                       ", so what the fault policies do is not known",
                   place, true};
  }
  return nullptr;
}

std::vector<const Node*> FaultPolicies::bindingsOf(const PartnerLink& link) const {
  const std::string component = file_.component != nullptr ? file_.component->name : "";
  const std::string owner = file_.composite->ownerOfLink(link.place, file_.component);
  std::set<std::string> references = {link.name};
  for (const Wire& wire : file_.composite->wires()) {
    if (wire.source.component == owner && wire.source.name == link.name && wire.target.component.empty()) {
      references.insert(wire.target.name);
    }
  }
  const auto isOwnPortType = [&](const Node* portType) {
    const xml::QName name = portType->nameIn(xml::trimmed(portType->text.value));
    const Node* own = link.partnerPortType;
    return own != nullptr && name == xml::QName{(*own->parent)["targetNamespace"], (*own)["name"]};
  };
  std::vector<const Node*> found;
  llvm::copy_if(bindings_->all("reference"), std::back_inserter(found), [&](const Node* binding) {
    return namesOneOf(*binding, references) || llvm::any_of(binding->all("portType"), isOwnPortType);
  });
  llvm::copy_if(bindings_->all("component"), std::back_inserter(found),
                [&](const Node* binding) { return namesOneOf(*binding, {component}); });
  llvm::append_range(found, bindings_->all("composite"));
  return found;
}

const Node& FaultPolicies::policyOf(const Node& binding) const {
  const bool isOnly = policies_->name.local == "faultPolicy";
  return referredTo(binding, "faultPolicy",
                    isOnly ? std::vector<const Node*>{policies_.get()} : policies_->all("faultPolicy"), "fault policy");
}

std::vector<FaultPolicies::Condition> FaultPolicies::conditionsFor(const PartnerLink& link,
                                                                   const xml::QName& fault) const {
  std::vector<Condition> conditions;
  if (bindings_ == nullptr || policies_ == nullptr) {
    return conditions;
  }
  for (const Node* binding : bindingsOf(link)) {
    const Node& policy = policyOf(*binding);
    for (const Node* entry : policy.listed("Conditions", "faultName")) {
      if (!(*entry)["name"].empty() && entry->qualified("name") != fault) {
        continue;
      }
      for (const Node* condition : entry->all("condition")) {
        const Node* action = condition->first("action");
        if (action == nullptr) {
          throw ir::Error(ir::code::invalidDocument, condition->place, "<condition> needs an <action>");
        }
        ActionReader reader(policy);
        reader.follow(*action, "ref", 0);
        const Node* test = condition->first("test");
        conditions.push_back({test != nullptr && !test->text.isBlank() ? test : nullptr, reader.recoveries});
        if (conditions.back().test == nullptr) {
          return conditions;
        }
      }
    }
  }
  return conditions;
}

} // namespace lowerc::bpel
