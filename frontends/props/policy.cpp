#include "frontends/props/policy.h"

#include "frontends/props/events.h"
#include "grammars/parse.h"
#include "ir/builder.h"

#include <PolicyLexer.h>
#include <PolicyParser.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::props {

using namespace ir;
using PolicyGrammar = grammars::PolicyParser;
using PolicyParse = grammars::Parse<grammars::PolicyLexer, PolicyGrammar>;

namespace {

/// Its objects are nothing but names, so there may as well be more of them than the model mentions.
bool isResource(const Model& model, const Sort& sort) {
  return sort.is(Sort::Kind::Ref) && !model.outline.empty() && model.classes[sort.id].fields.empty() &&
         model.classes[sort.id].locations.empty();
}

/// Where no rule makes any, the resources that a run never mentions have to be there from the start.
void addOtherResources(const Monitor& monitor, Model& model) {
  for (const Parameter& parameter : monitor.parameters) {
    const auto makesOne = [&](const Rule& rule) {
      return llvm::any_of(rule.effects,
                          [&](const Effect& effect) { return effect.creates() && effect.owner == parameter.sort.id; });
    };
    if (isResource(model, parameter.sort) && llvm::none_of(model.rules, makesOne)) {
      Builder(model).addObject("(another resource)", parameter.sort.id, monitor.origin);
    }
  }
}

/// By policy, that one of its framings is open.
std::map<std::string, Expr> framingsOf(const Model& model) {
  std::map<std::string, std::vector<Expr>> each;
  for (Id owner = 0; owner < countOf(model.classes); ++owner) {
    if (const Id element = model.classes[owner].origin.element;
        element != none && model.outline[element].kind == framingKind) {
      each[model.outline[element].name].push_back(Expr::quantifier(Op::Exists, "framing", owner, Expr()));
    }
  }
  std::map<std::string, Expr> framings;
  llvm::for_each(each, [&](const auto& entry) { framings[entry.first] = anyOf(entry.second); });
  return framings;
}

class PolicyReader {
public:
  PolicyReader(const PolicyParse& parse, Model& model, const Events& events, Warnings& warnings)
      : parse_(parse), model_(model), events_(events), warnings_(warnings) {}

  Monitor run(PolicyGrammar::PolicyContext* policy) {
    monitor_ = {.name = policy->own->getText(), .origin = {parse_.place(policy->own)}};
    readStates(policy);
    std::vector<Events::Selection> selections;
    for (PolicyGrammar::EdgeContext* edge : policy->edge()) {
      WrittenEvent written{edge->event->getText(), parse_.place(edge->event)};
      llvm::for_each(edge->argument(), [&](auto* each) { written.arguments.push_back(argument(each)); });
      selections.push_back(events_.selectLiterally(std::move(written), warnings_));
    }
    for (const Events::Selection& selection : selections) {
      for (const WrittenEvent::Argument& each : selection.written.arguments) {
        if (each.kind == WrittenEvent::Argument::Kind::Variable && findNamed(monitor_.parameters, each.text) == none) {
          if (const std::optional<Sort> sort = events_.sortOf(each.text, selections)) {
            monitor_.parameters.push_back({each.text, *sort});
          }
        }
      }
    }
    for (const auto& [edge, selection] : llvm::zip(policy->edge(), selections)) {
      const Id from = state(edge->from);
      const Id to = state(edge->to);
      const Expr condition = edge->guard() != nullptr ? guard(edge->guard()) : Expr();
      for (EventPattern& pattern : events_.patternsOf(selection, monitor_.parameters)) {
        monitor_.edges.push_back({from, to, pattern.name, std::move(pattern.arguments), condition});
      }
    }
    return std::move(monitor_);
  }

private:
  void readStates(PolicyGrammar::PolicyContext* policy) {
    for (PolicyGrammar::NameContext* name : policy->states->name()) {
      if (llvm::is_contained(monitor_.states, name->getText())) {
        throw Error(code::duplicateName, parse_.place(name),
                    "the state " + inQuotes(name->getText()) + " is listed twice");
      }
      monitor_.states.push_back(name->getText());
    }
    std::swap(monitor_.states[state(policy->first)], monitor_.states.front());
    for (PolicyGrammar::NameContext* name : policy->offending->name()) {
      if (monitor_.marked.emplace_back(state(name)) == 0) {
        throw Error(code::invalidModel, parse_.place(name),
                    "the start state cannot be final: 'final' lists the offending states, so every run would offend");
      }
    }
  }

  Id state(PolicyGrammar::NameContext* name) const {
    const auto found = llvm::find(monitor_.states, name->getText());
    if (found == monitor_.states.end()) {
      throw Error(code::unknownName, parse_.place(name), unknownNameMessage("state", name->getText(), monitor_.states));
    }
    return static_cast<Id>(found - monitor_.states.begin());
  }

  WrittenEvent::Argument argument(PolicyGrammar::ArgumentContext* context) const {
    using enum WrittenEvent::Argument::Kind;
    const std::string text = context->getText();
    if (context->STRING() == nullptr) {
      return {text == "_" ? Anything : Variable, text, parse_.place(context)};
    }
    return {Constant, grammars::withoutQuotes(text), parse_.place(context)};
  }

  /// A variable that no event binds can be anything, so it takes the sort of what it is compared with.
  Expr variable(const WrittenEvent::Argument& own, const WrittenEvent::Argument& other) {
    if (findNamed(monitor_.parameters, own.text) == none) {
      const Id partner =
          other.kind == WrittenEvent::Argument::Kind::Variable ? findNamed(monitor_.parameters, other.text) : none;
      monitor_.parameters.push_back({own.text, partner != none ? monitor_.parameters[partner].sort : Sort::string()});
    }
    return monitor_.parameters[findNamed(monitor_.parameters, own.text)].expr();
  }

  Expr equality(WrittenEvent::Argument left, WrittenEvent::Argument right) {
    using enum WrittenEvent::Argument::Kind;
    for (const WrittenEvent::Argument* side : {&left, &right}) {
      if (side->kind == Anything) {
        throw Error(code::syntax, side->place, "'_' cannot be compared; give the argument a name");
      }
    }
    if (left.kind == Constant) {
      std::swap(left, right);
    }
    if (left.kind == Constant) {
      return Expr::boolean(left.text == right.text);
    }
    const Expr first = variable(left, right);
    if (right.kind == Constant && isResource(model_, first.sort()) && findNamed(model_.objects, right.text) == none) {
      Builder(model_).addObject(right.text, first.sort().id, {right.place});
    }
    const std::optional<Expr> second =
        right.kind == Constant ? events_.constantOf(right.text, first.sort()) : variable(right, left);
    return second && second->sort().comparableWith(first.sort()) ? equal(first, *second) : Expr::boolean(false);
  }

  Expr test(PolicyGrammar::TestContext* context) {
    if (context->op == nullptr) {
      return context->negation != nullptr ? !test(context->test()) : guard(context->guard());
    }
    const Expr same = equality(argument(context->argument(0)), argument(context->argument(1)));
    return context->op->getText() == "!=" ? !same : same;
  }

  Expr guard(PolicyGrammar::GuardContext* context) {
    std::vector<Expr> alternatives;
    for (PolicyGrammar::ConjunctionContext* conjunction : context->conjunction()) {
      std::vector<Expr> parts;
      llvm::for_each(conjunction->test(), [&](auto* part) { parts.push_back(test(part)); });
      alternatives.push_back(allOf(parts));
    }
    return anyOf(alternatives);
  }

  const PolicyParse& parse_;
  Model& model_;
  const Events& events_;
  Warnings& warnings_;
  Monitor monitor_;
};

} // namespace

void Policies::add(const Source& source, Model& model, Warnings& warnings) {
  PolicyParse parse(source);
  const std::vector<PolicyGrammar::PolicyContext*> policies = parse.parser().file()->policy();
  if (policies.empty()) {
    warnings.add(code::emptyFile, wholeFile(source->name()), "the file declares nothing");
  }
  const Events events(model);
  const std::map<std::string, Expr> framings = ignoresFramings_ ? std::map<std::string, Expr>() : framingsOf(model);
  for (PolicyGrammar::PolicyContext* policy : policies) {
    const bool isFramed = framings.empty() || framings.contains(policy->own->getText());
    Warnings unheard;
    Monitor monitor = locatedAt(parse.place(policy), [&] {
      return PolicyReader(parse, model, events, isFramed ? warnings : unheard).run(policy);
    });
    if (findNamed(model.queries, monitor.name) != none || findNamed(model.monitors, monitor.name) != none ||
        llvm::is_contained(names_, monitor.name)) {
      throw Error(code::duplicateName, monitor.origin.place,
                  "the policy " + inQuotes(monitor.name) + " needs a name that is not taken");
    }
    names_.push_back(monitor.name);
    if (!isFramed) {
      model.notes.push_back("The policy " + inQuotes(monitor.name) + " is not framed, so it is not checked.");
      continue;
    }
    if (framings.empty()) {
      monitor.keepOffences();
    } else {
      monitor.condition = framings.at(monitor.name);
    }
    addOtherResources(monitor, model);
    model.queries.push_back({monitor.name, Query::Kind::Monitor, countOf(model.monitors), {}, monitor.origin});
    model.monitors.push_back(std::move(monitor));
  }
}

std::vector<std::pair<std::string, std::size_t>> eventUsesOfPolicies(const Source& source) {
  PolicyParse parse(source);
  std::vector<std::pair<std::string, std::size_t>> uses;
  for (PolicyGrammar::PolicyContext* policy : parse.parser().file()->policy()) {
    for (PolicyGrammar::EdgeContext* edge : policy->edge()) {
      uses.emplace_back(edge->event->getText(), edge->argument().size());
    }
  }
  return uses;
}

void Policies::requireFramed(const Model& model) const {
  for (const Element& element : ignoresFramings_ ? std::vector<Element>() : model.outline) {
    if (element.kind == framingKind && findNamed(model.monitors, element.name) == none) {
      throw Error(code::unknownName, element.place,
                  unknownNameMessage("policy", element.name, names_) +
                      (names_.empty() ? "; name its .policy file too" : ""));
    }
  }
}

} // namespace lowerc::props
