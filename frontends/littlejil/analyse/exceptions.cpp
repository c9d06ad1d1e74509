// A least fixed point over the tree, since a recursive step throws what its ancestor does.
#include "frontends/littlejil/analyse/exceptions.h"

#include "ir/core/model.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::jil {

using namespace ir;

namespace {

/// A file says nothing about subclasses, so only these are known.
const std::map<std::string, std::string>& superclasses() {
  static const std::map<std::string, std::string> known = {{"ResourceUnavailable", "ResourceException"},
                                                           {"ResourceUnknown", "ResourceException"},
                                                           {"ResourceException", "ProcessException"},
                                                           {"DeadlineExpired", "ProcessException"},
                                                           {"NoMoreAlternatives", "ProcessException"},
                                                           {"StepAborted", "ProcessException"},
                                                           {"ProcessException", ""}};
  return known;
}

/// Built-in types go by their simple names, and the type that all others extend by none.
std::string canonicalType(const Descriptor& object) {
  static const std::set<std::string> tops = {"java.lang.Object", "java.lang.Throwable", "java.lang.Exception",
                                             "Throwable", "Exception"};
  if (superclasses().contains(object.simpleName())) {
    return object.simpleName();
  }
  return tops.contains(object.type) ? "" : object.type;
}

/// How many classes up from `actual` one meets `wanted`; nothing if never.
std::optional<int> distance(const Descriptor& wanted, const Descriptor& actual) {
  const std::string goal = canonicalType(wanted);
  std::string type = canonicalType(actual);
  for (int steps = 0;; ++steps) {
    if (type == goal) {
      return steps;
    }
    if (type.empty()) {
      return std::nullopt;
    }
    type = lookupOr(superclasses(), type, "");
  }
}

std::vector<const Connector*> handlersAbove(const Site& site) {
  std::vector<const Connector*> handlers;
  for (const Site* above = site.parent; above != nullptr; above = above->parent) {
    for (const Connector& connector : above->step->connectors) {
      if (connector.role == Connector::Role::Handler) {
        handlers.push_back(&connector);
      }
    }
  }
  return handlers;
}

Thrown single(Id exception) {
  return {{{exception, 1}}};
}

Thrown thrownByReactions(const Site& site) {
  Thrown thrown;
  for (const Site* child : site.children) {
    if (child != nullptr && child->connector->role == Connector::Role::Reaction) {
      thrown.add(child->thrown, Thrown::many);
    }
  }
  return thrown;
}

} // namespace

bool covers(const Descriptor& wanted, const Descriptor& actual) {
  return distance(wanted, actual) &&
         std::includes(actual.fields.begin(), actual.fields.end(), wanted.fields.begin(), wanted.fields.end());
}

Throws::Throws(Tree& tree) {
  for (const Site& site : tree) {
    if (site.recursesTo == nullptr) {
      findFailures(site);
    }
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (Site& site : llvm::reverse(tree)) {
      changed = update(site) || changed;
    }
  }
  for (const Site& site : tree) {
    for (const auto& [exception, count] : site.raised.most) {
      if (llvm::any_of(handlersOf(*site.step, exception), std::mem_fn(&Connector::step))) {
        handledAtOnce_[exception].insert(count);
      }
    }
  }
}

int Throws::mostAtOnce(Id exception, int bound) const {
  int most = 1;
  if (const std::set<int>* counts = lookupOrNull(handledAtOnce_, exception)) {
    for (const int count : *counts) {
      most = std::max(most, count == Thrown::many ? bound + 1 : count);
    }
  }
  return most;
}

Id Throws::idOf(const Descriptor& exception) {
  const Descriptor canonical{canonicalType(exception).empty() ? "Exception" : canonicalType(exception),
                             exception.fields};
  const auto found = llvm::find(all_, canonical);
  return found != all_.end() ? static_cast<Id>(found - all_.begin()) : append(all_, canonical);
}

/// Where a handler asks for more than the declaration says, the exception may or may not be what it asks for.
void Throws::addWithVariants(const Descriptor& declared, const std::vector<const Connector*>& around,
                             const Failure& how, std::vector<Failure>& failures) {
  std::vector<Descriptor> variants = {declared};
  for (const Connector* handler : around) {
    Descriptor variant{distance(declared, handler->subject) ? handler->subject.type : declared.type, declared.fields};
    variant.fields.insert(handler->subject.fields.begin(), handler->subject.fields.end());
    if (covers(handler->subject, variant)) {
      variants.push_back(variant);
    }
  }
  for (const Descriptor& variant : variants) {
    const Id id = idOf(variant);
    const auto isIt = [&](const Failure& each) { return each.exception == id && each.moment == how.moment; };
    if (llvm::none_of(failures, isIt)) {
      failures.push_back({id, how.moment, how.approximate});
    }
  }
}

void Throws::findFailures(const Site& site) {
  using enum Failure::Moment;
  const Step& step = *site.step;
  std::vector<Failure>& failures = failures_[&site];
  const std::vector<const Connector*> around = handlersAbove(site);
  const bool hasDeadline = step.isLeaf() && step.find("deadline") != nullptr;
  for (const Declaration& each : step.declarations) {
    if (step.isLeaf() && each.kind == Declaration::Kind::Exception) {
      addWithVariants(each.object, around, {none, Started}, failures);
    }
  }
  if (hasDeadline) {
    const Id expired = idOf({"DeadlineExpired"});
    std::erase_if(failures, [&](const Failure& each) { return each.exception == expired; });
    failures.push_back({expired, Anytime});
  }
  if (site.isImported) {
    addWithVariants({}, around,
                    {none, Started, "what the imported step " + inQuotes(step.name) + " throws is not known"},
                    failures);
  }
  if (site.isAbortable && step.isLeaf()) {
    failures.push_back({idOf({"StepAborted"}), Anytime, "when an aborter takes effect is not known"});
  }
  for (const char* type : {"ResourceUnavailable", "ResourceUnknown"}) {
    const auto isMeant = [&](const Descriptor& each) { return distance(each, {type}).value_or(2) < 2; };
    const bool isExpected =
        llvm::any_of(around, [&](const Connector* each) { return isMeant(each->subject); }) ||
        llvm::any_of(step.declarations, [&](const Declaration& each) { return isMeant(each.object); });
    if (isExpected && step.has(Declaration::Kind::Resource)) {
      failures.push_back({idOf({type}), Starting});
    }
  }
  for (const Connector& connector : step.connectors) {
    if (connector.predicate && connector.role != Connector::Role::Substep) {
      ofRequisites_[&connector] = idOf(connector.subject);
    }
  }
  if (step.kind == Step::Kind::Choice || step.kind == Step::Kind::Try) {
    noMoreAlternatives_ = idOf({"NoMoreAlternatives"});
  }
}

std::vector<const Connector*> Throws::handlersOf(const Step& step, Id exception) const {
  std::map<std::pair<int, bool>, std::vector<const Connector*>> byCloseness;
  for (const Connector& each : step.connectors) {
    if (each.role == Connector::Role::Handler && covers(each.subject, all_[exception])) {
      byCloseness[{distance(each.subject, all_[exception]).value_or(0), each.subject.fields.empty()}].push_back(&each);
    }
  }
  return byCloseness.empty() ? std::vector<const Connector*>() : byCloseness.begin()->second;
}

bool Throws::declares(const Step& step, Id exception) const {
  return llvm::any_of(step.declarations, [&](const Declaration& each) {
    return each.kind == Declaration::Kind::Exception && distance(each.object, all_[exception]);
  });
}

bool Throws::mayContinueAfter(const Site& substep) const {
  const auto continues = [](const Connector* handler) { return handler->continuation == Continuation::Continue; };
  return llvm::any_of(substep.thrown.most, [&](const auto& entry) {
    return llvm::any_of(handlersOf(*substep.parent->step, entry.first), continues);
  });
}

bool Throws::mayBePassedOver(const Site& substep) const {
  return substep.connector->lower == 0 || substep.connector->predicate || mayContinueAfter(substep);
}

Id Throws::exhaustionOf(const Site& site) const {
  const bool triesSubsteps = site.step->kind == Step::Kind::Choice || site.step->kind == Step::Kind::Try;
  const auto mayFail = [&](const Site* child) { return mayBePassedOver(*child); };
  return triesSubsteps && llvm::all_of(site.body().substeps(), mayFail) ? noMoreAlternatives_ : none;
}

Thrown Throws::raisedIn(const Site& site) const {
  Thrown raised;
  for (const Site* child : site.substeps()) {
    if (site.step->kind == Step::Kind::Parallel) {
      raised.add(child->thrown, child->connector->upper);
    } else if (child->connector->upper > 0) {
      raised.include(child->thrown);
    }
    if (site.step->kind == Step::Kind::Try && !mayBePassedOver(*child)) {
      break;
    }
  }
  raised.include(thrownByReactions(site));
  return raised;
}

Thrown Throws::escaping(const Site& site) const {
  Thrown escaped;
  for (const auto& [exception, count] : site.raised.most) {
    const std::vector<const Connector*> handlers = handlersOf(*site.step, exception);
    Thrown once = handlers.empty() ? single(exception) : Thrown();
    for (const Connector* handler : handlers) {
      if (handler->continuation == Continuation::Rethrow) {
        once.include(single(exception));
      }
      if (handler->step != nullptr) {
        once.include(site.child(*handler)->thrown);
      }
    }
    if (site.raised.several) {
      escaped.add(once, count);
    } else {
      escaped.include(once);
    }
  }
  return escaped;
}

bool Throws::update(Site& site) const {
  const Thrown before = site.thrown;
  if (site.recursesTo != nullptr) {
    site.thrown = site.recursesTo->thrown;
    return site.thrown != before;
  }
  site.raised = raisedIn(site);
  Thrown thrown = escaping(site);
  for (const Failure& failure : failures_.at(&site)) {
    thrown.include(single(failure.exception));
  }
  if (const Id exhaustion = exhaustionOf(site); exhaustion != none) {
    thrown.include(single(exhaustion));
  }
  for (const Connector& connector : site.step->connectors) {
    if (connector.isRequisite() && connector.step != nullptr) {
      thrown.include(site.child(connector)->thrown);
    }
    if (connector.isRequisite() && connector.predicate) {
      thrown.include(single(thrownBy(connector)));
    }
  }
  // A step that is failing anyway passes its reactions' exceptions on with its own.
  if (!thrown.most.empty()) {
    thrown.add(thrownByReactions(site));
  }
  site.thrown.include(thrown);
  return site.thrown != before;
}

} // namespace lowerc::jil
