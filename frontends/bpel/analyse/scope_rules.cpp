#include "frontends/bpel/analyse/static_rules.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using ir::inQuotes;
using Kind = Activity::Kind;

namespace {

bool isHandler(Role role) {
  return role != Role::Body && role != Role::EventHandler;
}

/// The root of the nearest fault, compensation or termination handler around the activity, or null.
const Activity* handlerAround(const Activity* activity) {
  return activity == nullptr || isHandler(activity->role) ? activity : handlerAround(activity->parent);
}

void checkCompensate(const Activity& compensate, Findings& findings) {
  const Activity* handler = handlerAround(&compensate);
  if (handler == nullptr) {
    findings.fatal(compensate.word == "compensate" ? "SA00008" : "SA00007", compensate.place,
                   "<" + compensate.word + "> can only stand in a fault, compensation or termination handler");
  }
  if (handler == nullptr || compensate.target.empty()) {
    return;
  }
  std::vector<std::string> known;
  for (const Activity* scope : enclosedScopes(*handler->parent)) {
    known.push_back(scope->name);
    if (scope->name == compensate.target && scope->handler(Role::FaultHandler) == nullptr &&
        scope->handler(Role::CompensationHandler) == nullptr) {
      findings.flaw("SA00078", compensate.place,
                    "the scope " + inQuotes(scope->name) + " has neither a fault handler nor a compensation handler");
    }
  }
  if (!llvm::is_contained(known, compensate.target)) {
    findings.fatal("SA00077", compensate.place,
                   ir::unknownNameMessage("directly enclosed scope", compensate.target, known));
  }
}

void checkCatches(const Activity& scope, Findings& findings) {
  std::set<std::tuple<xml::QName, const xml::Message*, xml::QName>> known;
  for (const Branch& handler : scope.branches) {
    if (handler.kind != "catch") {
      continue;
    }
    const Variable data = handler.faultVariable != nullptr ? *handler.faultVariable : Variable();
    if (!known.emplace(handler.faultName, data.message, data.element).second) {
      findings.flaw("SA00093", handler.place, "an earlier <catch> takes the same faults");
    }
    if (scope.exitsOnStandardFault && handler.faultName.space == bpelNamespace &&
        handler.faultName.local != "joinFailure") {
      findings.flaw("SA00003", handler.place, "under exitOnStandardFault, this handler can never run");
    }
  }
}

void checkScope(const Activity& scope, Findings& findings) {
  checkCatches(scope, findings);
  std::set<std::string> names;
  for (const Activity* inner : enclosedScopes(scope)) {
    if (inner->isNamed && !names.insert(inner->name).second) {
      findings.flaw("SA00092", inner->place, "there is another scope named " + inQuotes(inner->name) + " here");
    }
  }
  bool isRootOfHandler = isHandler(scope.role);
  bool seenScope = false;
  for (const Activity* outer = scope.parent; outer != nullptr; outer = outer->parent) {
    if (scope.isIsolated && outer->isIsolated) {
      findings.flaw("SA00091", scope.place, "an isolated scope cannot stand in another");
    }
    seenScope = seenScope || outer->isScope();
    isRootOfHandler = isRootOfHandler || (!seenScope && isHandler(outer->role));
  }
  if (const Branch* handler = scope.handler(Role::CompensationHandler); handler != nullptr && isRootOfHandler) {
    findings.flaw("SA00079", handler->place, "nothing can call the compensation handler of a handler's own scope");
  }
}

} // namespace

std::vector<const Activity*> enclosedScopes(const Activity& activity) {
  std::vector<const Activity*> scopes;
  forEachChild(activity, [&](const Activity& child) {
    if (!isHandler(child.role)) {
      llvm::append_range(scopes, child.isScope() ? std::vector{&child} : enclosedScopes(child));
    }
  });
  return scopes;
}

void checkScopes(const Process& process, Findings& findings) {
  forEachActivity(*process.root, [&](const Activity& activity) {
    if (activity.isScope()) {
      checkScope(activity, findings);
    } else if (activity.kind == Kind::Compensate) {
      checkCompensate(activity, findings);
    } else if (activity.kind == Kind::Rethrow) {
      if (const Activity* handler = handlerAround(&activity);
          handler == nullptr || handler->role != Role::FaultHandler) {
        findings.fatal("SA00006", activity.place, "<rethrow> can only stand in a fault handler");
      }
    }
  });
}

} // namespace lowerc::bpel
