#include "frontends/properties/policy.h"

#include "frontends/properties/lookup.h"
#include "frontends/properties/monitors.h"
#include "ir/core/ranges.h"

#include <PolicyLexer.h>
#include <PolicyParser.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::props {

using namespace ir;
using PolicyGrammar = grammars::PolicyParser;
using PolicyParse = grammars::Parse<grammars::PolicyLexer, PolicyGrammar>;

namespace {

/// By policy, that one of its framings is open.
std::map<std::string, Expr> framingsOf(const Model& model) {
  std::map<std::string, std::vector<Expr>> each;
  for (Id owner = 0; owner < countOf(model.classes); ++owner) {
    if (const std::string& policy = model.classes[owner].framing; !policy.empty()) {
      each[policy].push_back(Expr::quantifier(Op::Exists, "framing", owner, Expr()));
    }
  }
  std::map<std::string, Expr> framings;
  for (const auto& [policy, ways] : each) {
    framings[policy] = anyOf(ways);
  }
  return framings;
}

class PolicyReader {
public:
  PolicyReader(const PolicyParse& parse, Model& model, const Events& events, History& history, const NamedEvents& named,
               Warnings& warnings)
      : parse_(parse), model_(model), events_(events), history_(history), named_(named), warnings_(warnings) {}

  Monitor run(PolicyGrammar::PolicyContext* policy) {
    monitor_ = {.name = policy->own->getText(), .origin = {parse_.place(policy->own)}};
    readStates(policy);
    std::vector<std::vector<Selection>> selections;
    for (PolicyGrammar::EdgeContext* edge : policy->edge()) {
      llvm::append_range(uses_, selections.emplace_back(selectionsOf(edge)));
    }
    declareVariablesOfEvents();
    declareVariablesOfGuards(policy);
    for (const auto& [edge, meant] : llvm::zip(policy->edge(), selections)) {
      const Id from = state(edge->from);
      const Id to = state(edge->to);
      const Expr condition = edge->guard() != nullptr ? guard(edge->guard()) : Expr();
      for (const Selection& selection : meant) {
        for (EventPattern& pattern : events_.patternsOf(selection, monitor_.parameters, history_)) {
          monitor_.edges.push_back({from, to, pattern.name, std::move(pattern.arguments), pattern.guard && condition});
        }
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

  /// A bare `3` or `true` is a value where events carry such values. A usage has none, so there it is a variable.
  bool isValue(const std::string& word) const {
    if (!constantOf(model_, word, Sort::boolean()) && !constantOf(model_, word, Sort::decimal())) {
      return false;
    }
    const auto takesIt = [&](const Expr& each) {
      return word == "true" || word == "false" ? each.sort().is(Sort::Kind::Bool) : each.sort().isNumeric();
    };
    return llvm::any_of(events_.shapes(),
                        [&](const EventShape& shape) { return llvm::any_of(shape.event.arguments, takesIt); });
  }

  WrittenEvent::Argument argument(PolicyGrammar::ArgumentContext* context) const {
    using enum WrittenEvent::Argument::Kind;
    const std::string text = context->getText();
    if (context->STRING() != nullptr) {
      return {Constant, grammars::withoutQuotes(text), parse_.place(context)};
    }
    if (text == "_") {
      return {Anything, "", parse_.place(context)};
    }
    return {context->NEGATIVE() != nullptr || isValue(text) ? Constant : Variable, text, parse_.place(context)};
  }

  std::vector<Selection> selectionsOf(PolicyGrammar::EdgeContext* edge) {
    WrittenEvent written{edge->event->getText(), parse_.place(edge->event)};
    written.arguments = mapToVector(edge->argument(), [&](auto* each) { return argument(each); });
    for (PolicyGrammar::NarrowingContext* each : edge->narrowing()) {
      const WrittenEvent::Argument name = argument(each->argument());
      written.narrow(each->how->getText(), {WrittenEvent::Argument::Kind::Constant, name.text, name.place});
    }
    static const NamedEvents noNames;
    Lookup found = lookUp(events_, written, events_.has(written.name) ? noNames : named_);
    if (const std::optional<Diagnostic>& mistake = found.mistake) {
      const char* outcome =
          found.selections.empty() ? "this edge is never taken: " : "this edge takes only the first: ";
      warnings_.add(mistake->code, mistake->place, outcome + mistake->message);
    }
    return std::move(found.selections);
  }

  const Parameter* parameterFor(const WrittenEvent::Argument& written) const {
    return findOrNull(monitor_.parameters, [&](const Parameter& each) { return written.isVariable(each.name); });
  }

  bool isUndeclared(const WrittenEvent::Argument& written) const {
    return written.kind == WrittenEvent::Argument::Kind::Variable && parameterFor(written) == nullptr;
  }

  void declareVariablesOfEvents() {
    for (const Selection& use : uses_) {
      for (const WrittenEvent::Argument& each : use.written.argumentsAndAgent()) {
        const std::optional<Sort> sort = isUndeclared(each) ? events_.sortOf(each.text, uses_) : std::nullopt;
        if (sort) {
          agentsFor(events_, each.text, uses_); // For its check.
          monitor_.parameters.push_back({each.text, *sort});
        }
      }
    }
  }

  /// A variable that no event binds can be anything, so it takes the sort of what it is compared with, if only
  /// through others.
  void declareVariablesOfGuards(PolicyGrammar::PolicyContext* policy) {
    std::vector<std::pair<WrittenEvent::Argument, WrittenEvent::Argument>> compared;
    forEachNode<PolicyGrammar::TestContext>(policy, [&](PolicyGrammar::TestContext* each) {
      if (each->op != nullptr) {
        compared.emplace_back(argument(each->argument(0)), argument(each->argument(1)));
        compared.emplace_back(argument(each->argument(1)), argument(each->argument(0)));
      }
    });
    for (std::size_t next = 0; next < monitor_.parameters.size(); ++next) {
      const Parameter known = monitor_.parameters[next];
      for (const auto& [own, other] : compared) {
        if (other.isVariable(known.name) && isUndeclared(own)) {
          monitor_.parameters.push_back({own.text, known.sort});
        }
      }
    }
    for (const WrittenEvent::Argument& own : llvm::make_first_range(compared)) {
      if (isUndeclared(own)) {
        monitor_.parameters.push_back({own.text, Sort::string()});
      }
    }
  }

  /// That the variable is a value that the constant means.
  Expr isMeant(const Parameter& variable, const WrittenEvent::Argument& written) {
    const Meanings found = lookUpValue(events_, variable, uses_, written);
    if (!constantOf(model_, written.text, variable.sort)) {
      warnings_.add(code::unknownName, written.place,
                    "for " + inQuotes(variable.name) + ", " +
                        unknownNameMessage("value", written.text, wordsFor(model_, variable.sort)));
    } else if (const std::optional<Diagnostic>& mistake = found.mistake) {
      const char* outcome = mistake->code == code::duplicateName ? "this guard means only the first: " : "";
      warnings_.add(mistake->code, mistake->place, outcome + mistake->message);
    }
    std::vector<Expr> ways;
    for (const std::string& word : found.words) {
      const std::optional<Expr> value = valueFor(variable, word, written.place);
      if (value && value->sort().comparableWith(variable.sort)) {
        ways.push_back(equal(variable.expr(), *value));
      }
    }
    return anyOf(ways);
  }

  /// A resource need not be one that the model has.
  std::optional<Expr> valueFor(const Parameter& variable, const std::string& word, const Place& place) {
    std::optional<Expr> value = constantOf(model_, word, variable.sort);
    if (value || !isResource(model_, variable.sort)) {
      return value;
    }
    return getOrCreate(resources_, {variable.sort.id, word},
                       [&] { return addUnusedResource(word, variable.sort, {place}, model_); });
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
    const Parameter& variable = *parameterFor(left);
    if (right.kind == Constant) {
      return isMeant(variable, right);
    }
    const Parameter& other = *parameterFor(right);
    return other.sort.comparableWith(variable.sort) ? equal(variable.expr(), other.expr()) : Expr::boolean(false);
  }

  Expr test(PolicyGrammar::TestContext* context) {
    if (context->op == nullptr) {
      return context->negation != nullptr ? !test(context->test()) : guard(context->guard());
    }
    const Expr same = equality(argument(context->argument(0)), argument(context->argument(1)));
    return context->op->getText() == "!=" ? !same : same;
  }

  Expr guard(PolicyGrammar::GuardContext* context) {
    return anyOf(mapToVector(context->conjunction(), [&](PolicyGrammar::ConjunctionContext* conjunction) {
      return allOf(mapToVector(conjunction->test(), [&](auto* part) { return test(part); }));
    }));
  }

  const PolicyParse& parse_;
  Model& model_;
  const Events& events_;
  History& history_;
  const NamedEvents& named_;
  Warnings& warnings_;
  Monitor monitor_;
  std::vector<Selection> uses_;
  /// Those that only guards name, by class and name.
  std::map<std::pair<Id, std::string>, Expr> resources_;
};

} // namespace

void Policies::add(const Source& source, Model& model, Warnings& warnings, const NamedEvents& named) {
  PolicyParse parse(source);
  const std::vector<PolicyGrammar::PolicyContext*> policies = parse.parser().file()->policy();
  if (policies.empty()) {
    warnings.add(code::emptyFile, wholeFile(source->name()), "the file declares nothing");
  }
  const Events events(model);
  History history(model);
  const std::map<std::string, Expr> framings = ignoresFramings_ ? std::map<std::string, Expr>() : framingsOf(model);
  for (PolicyGrammar::PolicyContext* policy : policies) {
    const bool isFramed = framings.empty() || framings.contains(policy->own->getText());
    Warnings unheard;
    Monitor monitor = locatedAt(parse.place(policy), [&] {
      return PolicyReader(parse, model, events, history, named, isFramed ? warnings : unheard).run(policy);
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
      monitor.keepViolations();
    } else {
      monitor.condition = framings.at(monitor.name);
    }
    addMonitor(events, std::move(monitor), model);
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
  if (ignoresFramings_) {
    return;
  }
  for (const Class& owner : model.classes) {
    if (!owner.framing.empty() && findNamed(model.monitors, owner.framing) == none) {
      throw Error(code::unknownName, owner.origin.place,
                  unknownNameMessage("policy", owner.framing, names_) +
                      (names_.empty() ? "; name its .policy file too" : ""));
    }
  }
}

} // namespace lowerc::props
