#include "frontends/props/policy.h"

#include "frontends/props/events.h"
#include "grammars/parse.h"

#include <PolicyLexer.h>
#include <PolicyParser.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::props {

using namespace ir;
using PolicyGrammar = grammars::PolicyParser;
using PolicyParse = grammars::Parse<grammars::PolicyLexer, PolicyGrammar>;

namespace {

class PolicyReader {
public:
  PolicyReader(const PolicyParse& parse, const Events& events, Warnings& warnings)
      : parse_(parse), events_(events), warnings_(warnings) {}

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
    monitor_.keepOffences();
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
    std::string name;
    for (std::size_t at = 1; at + 1 < text.size(); ++at) {
      const bool isEscape = text[at] == '\\' && (text[at + 1] == '"' || text[at + 1] == '\\');
      name += text[isEscape ? ++at : at];
    }
    return {Constant, name, parse_.place(context)};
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
  const Events& events_;
  Warnings& warnings_;
  Monitor monitor_;
};

} // namespace

void addPolicies(const Source& source, Model& model, Warnings& warnings) {
  PolicyParse parse(source);
  const std::vector<PolicyGrammar::PolicyContext*> policies = parse.parser().file()->policy();
  if (policies.empty()) {
    warnings.add(code::emptyFile, wholeFile(source->name()), "the file declares nothing");
  }
  const Events events(model);
  for (PolicyGrammar::PolicyContext* policy : policies) {
    Monitor monitor = locatedAt(parse.place(policy), [&] { return PolicyReader(parse, events, warnings).run(policy); });
    if (findNamed(model.queries, monitor.name) != none || findNamed(model.monitors, monitor.name) != none) {
      throw Error(code::duplicateName, monitor.origin.place,
                  "the policy " + inQuotes(monitor.name) + " needs a name that is not taken");
    }
    model.queries.push_back({monitor.name, Query::Kind::Monitor, countOf(model.monitors), {}, monitor.origin});
    model.monitors.push_back(std::move(monitor));
  }
}

} // namespace lowerc::props
