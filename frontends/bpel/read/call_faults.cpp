#include "frontends/bpel/read/element_readers.h"
#include "frontends/bpel/read/expression_reader.h"
#include "frontends/bpel/read/extensions.h"
#include "frontends/bpel/read/fault_policies.h"
#include "frontends/bpel/read/project/project.h"
#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/vocabulary.h"
#include "frontends/bpel/read/xpath_building.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using xml::Node;

namespace {

bool takes(const Branch& handler, const CallFault& fault) {
  if (handler.kind == "catchAll" || handler.faultName == fault.name) {
    return true;
  }
  const Variable* variable = handler.faultVariable;
  return handler.faultName.empty() && variable != nullptr && fault.message != nullptr &&
         variable->canHold(*fault.message);
}

/// ODE's setting is that of the nearest activity that has one.
bool faultsOnFailure(const Node& activity) {
  const Node* handling = childIn(activity, odeRecoveryNamespace, "failureHandling");
  if (handling == nullptr) {
    return activity.parent != nullptr && faultsOnFailure(*activity.parent);
  }
  const Node* setting = handling->first("faultOnFailure");
  return setting != nullptr && isYes(xml::trimmed(setting->text.value));
}

/// IBM's setting of the element or, where that is `inherit`, of the one around it.
std::string ibmSetting(const Node& node, const std::string& name) {
  const xml::Attribute* own = node.attributeCalled({ibmNamespace, name});
  if (own != nullptr && own->value != "inherit") {
    return own->value;
  }
  return node.parent != nullptr ? ibmSetting(*node.parent, name) : "";
}

class CallFaults {
public:
  explicit CallFaults(Reading& reading)
      : reading_(reading), process_(reading.process), policies_(reading.file, reading.library) {}

  void addTo(Activity& invoke, const Node& node) {
    const std::vector<const Branch*> handlers = faultHandlersAround(invoke);
    std::vector<CallFault> faults = ir::mapToVector(invoke.exchange.operation->faults, [](const auto& declared) {
      return CallFault{declared.name, declared.message};
    });
    const auto isNew = [&](const xml::QName& name) {
      return llvm::none_of(faults, [&](const CallFault& each) { return each.name == name; });
    };
    if (node.name.space == peopleNamespace) {
      faults.push_back({{peopleNamespace, "nonRecoverableError"}, nullptr, true});
    } else if (!process_.engine.needsFaultOnFailure || faultsOnFailure(node)) {
      for (const xml::QName& name : process_.engine.runtimeFaults) {
        if (isNew(name)) {
          faults.push_back({name, messageOf(name, handlers), true});
        }
      }
    }
    for (const xml::QName& name : runtimeFaultsOfService(invoke.exchange.partnerLink->type)) {
      if (isNew(name)) {
        faults.push_back({name, expectedBy(handlers, name), true});
      }
    }
    faults.push_back({undeclaredFault});
    bool hasNameless = false;
    for (CallFault& fault : faults) {
      fault.isCaught = llvm::any_of(handlers, [&](const Branch* handler) { return takes(*handler, fault); });
      addPolicies(invoke, fault);
      if (stopsForOperator(invoke, node, fault)) {
        fault.cases.push_back({.recoveries = {{Recovery::Kind::Operator}}});
      }
      // Faults that the process treats alike would only repeat each finding.
      const auto namesIt = [&](const Branch* handler) { return handler->faultName == fault.name; };
      if (fault.isOfEngine && fault.isCaught && fault.cases.empty() && llvm::none_of(handlers, namesIt) &&
          std::exchange(hasNameless, true)) {
        fault.isCaught = false;
      }
      noteRecoveries(invoke, fault);
      if (fault.isOfEngine || !fault.cases.empty()) {
        invoke.exchange.faults.push_back(std::move(fault));
      }
    }
  }

private:
  /// The engine's message if the process uses it, and else what a handler for the fault expects.
  const xml::Message* messageOf(const xml::QName& fault, const std::vector<const Branch*>& handlers) {
    const xml::QName& name = process_.engine.runtimeFaultMessage;
    if (!name.empty()) {
      const bool isUsed = policies_.hasAny() || llvm::any_of(process_.variables, [&](const Variable& each) {
                            return each.message != nullptr && each.message->name == name;
                          });
      return isUsed ? &reading_.wsdl.message(name, process_.root->place) : nullptr;
    }
    return expectedBy(handlers, fault);
  }

  const xml::Message* expectedBy(const std::vector<const Branch*>& handlers, const xml::QName& fault) {
    for (const Branch* handler : handlers) {
      const Variable* variable = handler->faultName == fault ? handler->faultVariable : nullptr;
      if (variable != nullptr && variable->message != nullptr) {
        return variable->message;
      }
      if (variable != nullptr) {
        return &process_.madeMessages.emplace_back(xml::Message{fault, {{"fault", variable->element, variable->type}}});
      }
    }
    return nullptr;
  }

  void addPolicies(const Activity& invoke, CallFault& fault) {
    if (const std::optional<xml::Unknown>& unknown = policies_.whyUnknown()) {
      fault.cases.push_back(
          {Expression{special(call::unsure, unknown->place, {unknown->why.advice, unknown->why.reason})},
           {{Recovery::Kind::Restart}, {Recovery::Kind::Rethrow}, {Recovery::Kind::Abort}}});
    }
    for (const FaultPolicies::Condition& condition :
         policies_.conditionsFor(*invoke.exchange.partnerLink, fault.name)) {
      fault.cases.push_back({condition.test != nullptr ? std::optional(readTest(*condition.test, fault)) : std::nullopt,
                             condition.recoveries});
    }
  }

  /// One test serves many faults, so it may well ask for what this one does not have.
  Expression readTest(const Node& test, CallFault& fault) {
    ir::Warnings ignored;
    Findings findings(ignored);
    Reading own{reading_.file,
                reading_.library,
                reading_.schemas,
                reading_.wsdl,
                findings,
                process_,
                {process_, reading_.schemas, findings}};
    own.names.open(process_.root.get());
    if (fault.message != nullptr) {
      if (fault.data == nullptr) {
        fault.data = &process_.variables.emplace_back(Variable{"fault", test.place, fault.message});
      }
      own.names.innermost().variables.push_back(
          &*llvm::find_if(process_.variables, [&](const Variable& each) { return &each == fault.data; }));
    }
    Expression read = readExpression(own, &test, test.place);
    if (findings.fatal().empty()) {
      return read;
    }
    return {special(call::unsure, test.place,
                    {"", "what this test makes of " + ir::inQuotes(fault.name.local) + " is not known"})};
  }

  static bool stopsForOperator(const Activity& invoke, const Node& node, const CallFault& fault) {
    if (ibmSetting(node, "continueOnError") != "no" || ibmSetting(node, "executionMode") == "microflow") {
      return false;
    }
    const auto handles = [&](const Branch& handler) {
      return handler.role == Role::FaultHandler && takes(handler, fault);
    };
    return llvm::none_of(invoke.branches, handles) && llvm::none_of(scopeAround(invoke).branches, handles);
  }

  void noteRecoveries(const Activity& invoke, const CallFault& fault) {
    for (const CallFault::Case& each : fault.cases) {
      for (const Recovery& recovery : each.recoveries) {
        if (recovery.kind == Recovery::Kind::Replay) {
          process_.replayedScopes.insert(&scopeAround(invoke));
        } else if (recovery.kind == Recovery::Kind::Operator) {
          process_.notes.emplace_back(
              "An operator retries a call that has failed, or passes its fault to a handler that takes it.");
        }
      }
    }
    if (fault.isOfEngine && (fault.isCaught || !fault.cases.empty())) {
      process_.notes.emplace_back(
          "A call may fail with a runtime fault wherever a handler or fault policy would take that.");
    }
  }

  Reading& reading_;
  Process& process_;
  FaultPolicies policies_;
};

} // namespace

void addCallFaults(Reading& reading) {
  CallFaults faults(reading);
  for (const auto& [invoke, node] : reading.invokes) {
    faults.addTo(*invoke, *node);
  }
}

} // namespace lowerc::bpel
