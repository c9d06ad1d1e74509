#include "frontends/props/monitors.h"

#include "frontends/props/patterns.h"
#include "frontends/props/regular.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::props {

using namespace ir;

namespace {

WrittenEvent::Argument argumentOf(const Parse& parse, Grammar::TermContext* term,
                                  const std::vector<std::string>& parameters) {
  using enum WrittenEvent::Argument::Kind;
  const std::string text = term->getText();
  if (term->name() == nullptr) {
    return {Constant, term->STRING() != nullptr ? unquoted(text) : text, parse.place(term)};
  }
  const std::string name = nameOf(term->name());
  return {text == "_" ? Anything : llvm::is_contained(parameters, name) ? Variable : Constant, name, parse.place(term)};
}

std::vector<WrittenEvent> instantiate(const NamedEvent& definition, const WrittenEvent& use) {
  if (use.arguments.size() > definition.parameters.size()) {
    throw Error(code::sortMismatch, use.place,
                inQuotes(use.name) + " has " + std::to_string(definition.parameters.size()) +
                    " parameters, and is given more");
  }
  std::vector<WrittenEvent> events = definition.events;
  for (WrittenEvent& event : events) {
    for (WrittenEvent::Argument& argument : event.arguments) {
      if (argument.kind == WrittenEvent::Argument::Kind::Variable) {
        const std::size_t index = llvm::find(definition.parameters, argument.text) - definition.parameters.begin();
        argument = index < use.arguments.size() ? use.arguments[index] : WrittenEvent::Argument();
      }
    }
    for (const auto member : {&WrittenEvent::agent, &WrittenEvent::exception}) {
      if ((use.*member).kind == WrittenEvent::Argument::Kind::Constant &&
          std::exchange(event.*member, use.*member).kind == WrittenEvent::Argument::Kind::Constant) {
        throw Error(code::syntax, (use.*member).place, inQuotes(use.name) + " is narrowed in that way already");
      }
    }
  }
  return events;
}

class MonitorReader {
public:
  MonitorReader(const MonitorScope& scope, std::string name, antlr4::ParserRuleContext* whole,
                Grammar::ParametersContext* parameters)
      : scope_(scope), monitor_{.name = std::move(name), .origin = {scope.parse.place(whole)}} {
    const std::vector<std::string> names = parameterNames(scope.parse, parameters);
    std::vector<Events::Selection> all;
    forEachNode<Grammar::EventsContext>(whole, [&](Grammar::EventsContext* context) {
      for (WrittenEvent& each : writtenEvents(scope.parse, context, names, scope.named)) {
        refuseUndeclared(each);
        all.push_back(selections_[context].emplace_back(scope.events.select(std::move(each))));
      }
    });
    for (const std::string& each : names) {
      monitor_.parameters.push_back({each, sortOf(each, all)});
    }
  }

  Monitor take() { return std::move(monitor_); }

  void read(Grammar::AutomatonContext* automaton) {
    monitor_.states = {nameOf(automaton->first)};
    std::vector<Id> accepting;
    for (Grammar::EdgeContext* edge : automaton->edge()) {
      readEdge(edge);
    }
    for (Grammar::MarkingContext* marking : automaton->marking()) {
      for (Grammar::NameContext* name : marking->name()) {
        if (!llvm::is_contained(monitor_.states, nameOf(name))) {
          throw Error(code::unknownName, scope_.parse.place(name),
                      unknownNameMessage("state", nameOf(name), monitor_.states));
        }
        (marking->kind->getText() == "accepting" ? accepting : monitor_.offending).push_back(state(name));
      }
    }
    for (Grammar::EdgeContext* edge : automaton->edge()) {
      llvm::for_each(edge->from, [&](Grammar::NameContext* from) { refuseUnreachable(from); });
    }
    monitor_.kind = accepting.empty() ? Monitor::Kind::Never : Monitor::Kind::Accept;
    monitor_.marked = accepting.empty() ? std::exchange(monitor_.offending, {}) : accepting;
    monitor_.keepOffences();
  }

  void read(Grammar::PatternContext* context) {
    using enum Pattern::Kind;
    static const std::map<std::string, Pattern::Kind> kinds = {
        {"never", Absence}, {"eventually", Existence}, {"precedes", Precedence}, {"responds", Response}};
    Pattern pattern{kinds.at(context->kind->getText()), mention(context->events(0)), mention(context->events(1))};
    if (Grammar::ScopeContext* scope = context->scope()) {
      pattern.opening = mention(scope->opening);
      pattern.closing = mention(scope->closing);
      pattern.isOpenEnded = scope->closing == nullptr || scope->isOpenEnded != nullptr;
    }
    build(automatonFor(pattern));
  }

  void read(Grammar::QuantifiedContext* context) {
    llvm::for_each(context->letter(), [&](Grammar::LetterContext* letter) { mention(letter->events()); });
    isAlphabetClosed_ = !mentions_.empty();
    locatedAt(monitor_.origin.place, [&] {
      build(regular_.automatonFor(alternatives(context->regular()), context->quantifier->getText() == "no"));
    });
  }

  void restrict(Grammar::ComparisonsContext* restriction) {
    const Expr condition = scope_.condition(restriction, monitor_.parameters);
    for (Monitor::Edge& edge : monitor_.edges) {
      edge.guard = condition && edge.guard;
    }
  }

private:
  /// A word that is meant as a parameter would otherwise be a constant that never matches.
  void refuseUndeclared(const WrittenEvent& event) const {
    for (std::size_t position = 1; position < event.arguments.size(); ++position) {
      const WrittenEvent::Argument& argument = event.arguments[position];
      const auto isThere = [&](const Events::Shape& shape) {
        if (shape.event.name != event.name || position >= shape.event.arguments.size()) {
          return false;
        }
        const Expr& actual = shape.event.arguments[position];
        const std::optional<Expr> wanted = scope_.events.constantOf(argument.text, actual.sort());
        return wanted && (!actual.isConstant() || actual.value() == wanted->value());
      };
      if (argument.kind == WrittenEvent::Argument::Kind::Constant && llvm::none_of(scope_.events.shapes(), isThere)) {
        throw Error(code::unknownName, argument.place,
                    "no " + inQuotes(event.name) + " has " + inQuotes(argument.text) +
                        " here; if it is a parameter, write " + monitor_.name + "(" + argument.text + ")");
      }
    }
  }

  /// Where the events that have the parameter never happen, any other events tell what it stands for.
  Sort sortOf(const std::string& parameter, const std::vector<Events::Selection>& uses) const {
    if (const std::optional<Sort> sort = scope_.events.sortOf(parameter, uses)) {
      return *sort;
    }
    for (const Events::Selection& use : uses) {
      for (const Events::Shape& shape : scope_.events.shapes()) {
        for (const auto& [wanted, actual] : llvm::zip(use.written.arguments, shape.event.arguments)) {
          if (wanted.kind == WrittenEvent::Argument::Kind::Variable && wanted.text == parameter) {
            return actual.sort();
          }
        }
      }
    }
    throw Error(code::unknownName, monitor_.origin.place, "no event has the parameter " + inQuotes(parameter));
  }

  std::vector<EventPattern> patternsOf(Grammar::EventsContext* context) const {
    std::vector<EventPattern> patterns;
    for (const Events::Selection& selection : selections_.at(context)) {
      llvm::append_range(patterns, scope_.events.patternsOf(selection, monitor_.parameters));
    }
    return patterns;
  }

  Id state(Grammar::NameContext* name) {
    const auto found = llvm::find(monitor_.states, nameOf(name));
    return found != monitor_.states.end() ? static_cast<Id>(found - monitor_.states.begin())
                                          : append(monitor_.states, nameOf(name));
  }

  void readEdge(Grammar::EdgeContext* edge) {
    const Expr guard = edge->formula() != nullptr ? scope_.condition(edge->formula(), monitor_.parameters) : Expr();
    const std::vector<EventPattern> patterns =
        edge->events() != nullptr ? patternsOf(edge->events()) : std::vector<EventPattern>(1);
    for (Grammar::NameContext* name : edge->from) {
      const Id from = state(name);
      const Id to = state(edge->to);
      entered_.insert(from == to ? 0 : to);
      for (const EventPattern& pattern : patterns) {
        monitor_.edges.push_back({from, to, pattern.name, pattern.arguments, guard});
      }
    }
  }

  /// States are not declared, so this is how a misspelt one shows.
  void refuseUnreachable(Grammar::NameContext* from) {
    if (!entered_.contains(state(from))) {
      std::vector<std::string> known;
      llvm::for_each(entered_, [&](Id id) { known.push_back(monitor_.states[id]); });
      throw Error(code::unknownName, scope_.parse.place(from),
                  "no edge leads here: " + unknownNameMessage("state", nameOf(from), known));
    }
  }

  int mention(Grammar::EventsContext* context) {
    if (context == nullptr) {
      return -1;
    }
    const std::vector<EventPattern> patterns = patternsOf(context);
    const auto sameText = llvm::find(texts_, context->getText());
    const auto samePatterns = llvm::find(mentions_, patterns);
    if (sameText != texts_.end() || (samePatterns != mentions_.end() && !patterns.empty())) {
      return static_cast<int>(sameText != texts_.end() ? sameText - texts_.begin() : samePatterns - mentions_.begin());
    }
    if (isAlphabetClosed_) {
      throw Error(code::unknownName, scope_.parse.place(context), "this is not among those that 'for events' lists");
    }
    texts_.push_back(context->getText());
    return append(mentions_, patterns);
  }

  void build(const Automaton& automaton) {
    locatedAt(monitor_.origin.place,
              [&] { buildMonitor(automaton, mentions_, scope_.events, scope_.model, monitor_); });
  }

  Regular::Part alternatives(Grammar::RegularContext* context) {
    Regular::Part all{false};
    for (Grammar::SequenceContext* sequence : context->sequence()) {
      Regular::Part part;
      for (Grammar::RepetitionContext* each : sequence->repetition()) {
        part = regular_.sequence(std::move(part), repeated(each, each->repeats.size()));
      }
      all = Regular::either(std::move(all), std::move(part));
    }
    return all;
  }

  /// The atom under the first `count` of its suffixes.
  Regular::Part repeated(Grammar::RepetitionContext* context, std::size_t count) {
    if (count == 0) {
      return atom(context->atom());
    }
    const antlr4::Token* suffix = context->repeats[count - 1];
    if (const std::string text = suffix->getText(); text == "*" || text == "+" || text == "?") {
      Regular::Part part = repeated(context, count - 1);
      part.mayBeEmpty = part.mayBeEmpty || text != "+";
      return text == "?" ? part : regular_.atLeastOnce(std::move(part));
    }
    unsigned times = 0;
    if (llvm::StringRef(suffix->getText()).getAsInteger(10, times) || times == 0) {
      throw Error(code::syntax, scope_.parse.place(suffix), "a power is a whole number from 1");
    }
    Regular::Part all;
    while (times-- > 0) {
      all = regular_.sequence(std::move(all), repeated(context, count - 1));
    }
    return all;
  }

  Regular::Part atom(Grammar::AtomContext* context) {
    if (context->regular() != nullptr) {
      return alternatives(context->regular());
    }
    std::set<int> mentions;
    llvm::for_each(context->letter(),
                   [&](Grammar::LetterContext* letter) { mentions.insert(mention(letter->events())); });
    return regular_.oneOf(std::move(mentions), context->anything != nullptr || context->complement != nullptr);
  }

  const MonitorScope& scope_;
  Monitor monitor_;
  std::map<Grammar::EventsContext*, std::vector<Events::Selection>> selections_;
  std::set<Id> entered_ = {0};
  std::vector<std::vector<EventPattern>> mentions_;
  std::vector<std::string> texts_;
  bool isAlphabetClosed_ = false;
  Regular regular_;
};

} // namespace

std::vector<std::string> parameterNames(const Parse& parse, Grammar::ParametersContext* context) {
  std::vector<std::string> names;
  for (Grammar::NameContext* name : context != nullptr ? context->name() : std::vector<Grammar::NameContext*>()) {
    if (llvm::is_contained(names, nameOf(name))) {
      throw Error(code::duplicateName, parse.place(name),
                  "the parameter " + inQuotes(nameOf(name)) + " is listed twice");
    }
    names.push_back(nameOf(name));
  }
  return names;
}

std::vector<WrittenEvent> writtenEvents(const Parse& parse, Grammar::EventsContext* context,
                                        const std::vector<std::string>& parameters, const NamedEvents& named) {
  constexpr std::size_t mostAlternatives = 10'000;
  std::vector<WrittenEvent> events;
  for (Grammar::EventContext* each : context->event()) {
    WrittenEvent event{nameOf(each->name()), parse.place(each)};
    llvm::for_each(each->term(), [&](auto* term) { event.arguments.push_back(argumentOf(parse, term, parameters)); });
    narrow(parse, each->narrowing(), event);
    const auto definition = named.find(event.name);
    llvm::append_range(events, definition == named.end() ? std::vector{event} : instantiate(definition->second, event));
    if (events.size() > mostAlternatives) {
      throw Error(code::limit, event.place,
                  "this stands for more than " + std::to_string(mostAlternatives) + " events");
    }
  }
  return events;
}

Monitor readMonitor(const MonitorScope& scope, Grammar::PropertyContext* context) {
  MonitorReader reader(scope, nameOf(context->name()), context, context->parameters());
  if (context->automaton() != nullptr) {
    reader.read(context->automaton());
  } else if (context->pattern() != nullptr) {
    reader.read(context->pattern());
  } else {
    reader.read(context->quantified());
  }
  if (context->restriction != nullptr) {
    reader.restrict(context->restriction);
  }
  return reader.take();
}

Monitor readMonitor(const MonitorScope& scope, Grammar::QuantifiedContext* context, const std::string& name) {
  MonitorReader reader(scope, name, context, nullptr);
  reader.read(context);
  return reader.take();
}

} // namespace lowerc::props
