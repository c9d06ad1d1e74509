#include "frontends/littlejil/analyse/static_checks.h"

#include "frontends/littlejil/analyse/data_sorts.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::jil {

using namespace ir;

namespace {

std::string missingIn(const Step& step, const std::string& name) {
  std::vector<std::string> known = mapToVector(step.declarations, &Declaration::name);
  std::erase(known, "");
  return "in " + inQuotes(step.name) + ", " + unknownNameMessage("parameter", name, known);
}

/// The step in which the exception that leaves `site` arises.
const Site& originOf(const Site& site, Id exception, const Throws& exceptions) {
  for (const Site* child : site.children) {
    if (child == nullptr || child->recursesTo != nullptr || !child->thrown.most.contains(exception)) {
      continue;
    }
    const std::vector<const Connector*> handlers = exceptions.handlersOf(*site.step, exception);
    const auto rethrows = [](const Connector* handler) { return handler->continuation == Continuation::Rethrow; };
    if (child->connector->role != Connector::Role::Substep || handlers.empty() || llvm::any_of(handlers, rethrows)) {
      return originOf(*child, exception, exceptions);
    }
  }
  return site; // NOLINT(bugprone-return-const-ref-from-parameter): every site is owned by the tree.
}

} // namespace

void StaticChecks::add(Severity severity, const char* code, const Place& place, std::string message) {
  if (seen_.insert(place.str() + message).second) {
    findings_.push_back({severity, code, place, std::move(message)});
  }
}

void StaticChecks::check(const Tree& tree, const Throws& exceptions) {
  for (const Site& site : tree) {
    if (checked_.insert(site.step).second) {
      checkDeclarations(*site.step);
    }
    if (site.parent != nullptr) {
      checkBindings(site);
    }
    checkExceptions(site, exceptions);
  }
}

void StaticChecks::checkDeclarations(const Step& step) {
  for (const Declaration& each : step.declarations) {
    if (const Declaration* first = step.find(each.name); first != nullptr && first != &each && !each.name.empty()) {
      add(Severity::Error, code::duplicateName, each.place,
          inQuotes(step.name) + " declares " + inQuotes(each.name) + " twice; the first counts");
    }
  }
  if (const Declaration* deadline = step.find("deadline"); deadline != nullptr && !step.isLeaf()) {
    add(Severity::Warning, code::badBinding, deadline->place,
        "only a leaf can expire, so this 'deadline' is an ordinary parameter");
  }
  for (const Connector& connector : step.connectors) {
    if (connector.role == Connector::Role::Handler) {
      handlers_.emplace_back(&step, &connector);
    }
    for (const std::string& name : {connector.control, connector.parameter}) {
      if (!name.empty() && step.find(withoutIndex(name)) == nullptr) {
        add(Severity::Error, code::badBinding, connector.place, missingIn(step, name));
      }
    }
  }
  if (step.aborter) {
    add(Severity::Warning, code::approximation, step.aborter,
        "an aborter is taken to end any leaf within " + inQuotes(step.name) + " at any time, with StepAborted");
  }
  if (step.jump) {
    add(Severity::Warning, code::approximation, step.jump,
        "'transitionTo' is no part of Little-JIL and is not followed; nothing is proved about what comes after " +
            inQuotes(step.name));
  }
}

void StaticChecks::checkBindings(const Site& site) {
  std::set<std::string> filled;
  for (const Binding& binding : site.connector->bindings) {
    checkBinding(site, binding);
    const bool fills = binding.copiesIn() || binding.receives() || binding.kind == Binding::Kind::Constant;
    if (fills && !filled.insert(binding.inChild).second) {
      add(Severity::Error, code::badBinding, binding.place,
          inQuotes(binding.inChild) + " is given a value twice; the last counts");
    }
  }
  for (const Declaration& each : site.step->declarations) {
    if (each.kind == Declaration::Kind::In && !filled.contains(each.name) && !each.object.scalar &&
        each.object.fields.empty()) {
      add(Severity::Warning, code::badBinding, site.written->place,
          "nothing is bound to the in-parameter " + inQuotes(each.name) + " of " + inQuotes(site.step->name));
    }
  }
}

void StaticChecks::checkBinding(const Site& site, const Binding& binding) {
  const auto report = [&](Severity severity, const std::string& message) {
    add(severity, code::badBinding, binding.place, message);
  };
  const Declaration* own = site.step->find(binding.inChild);
  const Declaration* other = farEndOf(site, binding);
  if (own == nullptr && binding.inChild != "agent" && site.step->kind != Step::Kind::Reference) {
    report(Severity::Error, missingIn(*site.step, binding.inChild));
  }
  if (other == nullptr && binding.usesChannel()) {
    report(Severity::Error, "no step above " + inQuotes(site.step->name) + " declares the channel " +
                                inQuotes(binding.other) + ", so the binding does nothing");
  } else if (other == nullptr && binding.usesScope() && binding.other != "agent") {
    report(Severity::Error, missingIn(*site.parent->step, withoutIndex(binding.other)));
  }
  if (own == nullptr || !own->isParameter()) {
    return;
  }
  const std::string subject = inQuotes(own->name) + " of " + inQuotes(site.step->name);
  const bool leaves = binding.copiesOut() || binding.kind == Binding::Kind::Write;
  if (leaves && !own->goesOut()) {
    report(Severity::Warning, subject + " is no out-parameter, but is copied out");
  } else if ((binding.copiesIn() || binding.receives()) && own->kind == Declaration::Kind::Out) {
    report(Severity::Warning, subject + " is no in-parameter, but is copied in");
  }
  if (leaves && site.connector->isRequisite()) {
    report(Severity::Warning, "a requisite has no out-parameters, but " + subject + " is copied out");
  }
  if (other != nullptr && other->name == binding.other && !own->object.type.empty() && !other->object.type.empty() &&
      own->object.type != other->object.type) {
    report(Severity::Warning, subject + " is of type " + own->object.type + ", but " + inQuotes(other->name) +
                                  " is of type " + other->object.type);
  }
}

void StaticChecks::checkExceptions(const Site& site, const Throws& exceptions) {
  for (const Id exception : llvm::make_first_range(site.raised.most)) {
    const std::vector<const Connector*> handlers = exceptions.handlersOf(*site.step, exception);
    reached_.insert(handlers.begin(), handlers.end());
  }
  for (const Id exception : llvm::make_first_range(site.thrown.most)) {
    if (exceptions.declares(*site.step, exception)) {
      continue;
    }
    const Site& origin = originOf(site, exception, exceptions);
    const auto isApproximate = [&](const Failure& each) {
      return each.exception == exception && !each.approximate.empty();
    };
    if (llvm::any_of(exceptions.failuresOf(origin), isApproximate) || site.recursesTo != nullptr) {
      continue;
    }
    const std::string name = exceptions.all()[exception].simpleName();
    if (site.parent == nullptr) {
      add(Severity::Error, code::unhandledException, origin.written->place,
          "nothing handles " + name + " from " + inQuotes(origin.step->name) + ", and the root " +
              inQuotes(site.step->name) + " does not declare it");
    } else if (&origin != &site) {
      add(Severity::Warning, code::undeclaredException, site.step->place,
          name + " passes through " + inQuotes(site.step->name) + ", which does not declare it");
    }
  }
}

std::vector<Diagnostic> StaticChecks::findings() const {
  std::vector<Diagnostic> all = findings_;
  for (const auto& [step, handler] : handlers_) {
    if (!reached_.contains(handler)) {
      all.push_back({Severity::Warning, code::unreachableHandler, handler->place,
                     "no substep of " + inQuotes(step->name) + " throws " +
                         (handler->subject.type.empty() ? "anything" : handler->subject.simpleName()) +
                         " to this handler, so nothing can reach it"});
    }
  }
  return all;
}

} // namespace lowerc::jil
