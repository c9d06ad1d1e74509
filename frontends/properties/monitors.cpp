#include "frontends/properties/monitors.h"

#include "frontends/properties/automata.h"
#include "frontends/properties/lookup.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::props {

using namespace ir;

namespace {

class MonitorReader {
public:
  MonitorReader(const MonitorScope& scope, std::string name, antlr4::ParserRuleContext* whole,
                Grammar::ParametersContext* parameters)
      : scope_(scope), monitor_{.name = std::move(name), .origin = {scope.parse.place(whole)}} {
    const std::vector<std::string> names = parameterNames(scope.parse, parameters);
    std::vector<Selection> all;
    forEachNode<Grammar::EventsContext>(whole, [&](Grammar::EventsContext* context) {
      for (Grammar::EventContext* each : context->event()) {
        const std::vector<Selection> meant =
            selectionsOf(readEvent(scope.parse, each->name(), each->arguments(), each->narrowing(), names), names);
        llvm::append_range(selections_[context], meant);
        llvm::append_range(all, meant);
        requireFewEvents(selections_[context].size(), scope.parse.place(each));
      }
    });
    refuseRepeatedWords(all);
    for (const std::string& each : names) {
      const Parameter& parameter = monitor_.parameters.emplace_back(Parameter{each, sortOf(each, all)});
      if (const std::set<std::string> agents = agentsFor(scope.events, each, all); !agents.empty()) {
        range_ = range_ && scope.events.isAmong(parameter, agents, monitor_.origin.place);
      }
      Term& term = parameters_.emplace_back(Term{parameter.expr(), {}, each});
      if (!scope.isContract) {
        term.meaningsOf = [&events = scope.events, parameter, all](const std::string& word) {
          Meanings found = lookUpValue(events, parameter, all, {WrittenEvent::Argument::Kind::Constant, word});
          if (found.mistake) {
            throw Error({*found.mistake});
          }
          return std::move(found.words);
        };
      }
    }
  }

  Monitor take() {
    restrictParameters(range_, monitor_);
    return std::move(monitor_);
  }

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
      for (Grammar::NameContext* from : edge->from) {
        refuseUnreachable(from);
      }
    }
    monitor_.kind = accepting.empty() ? Monitor::Kind::Never : Monitor::Kind::Accept;
    monitor_.marked = accepting.empty() ? std::exchange(monitor_.offending, {}) : accepting;
    monitor_.keepViolations();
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
    for (Grammar::LetterContext* letter : context->letter()) {
      mention(letter->events());
    }
    isAlphabetClosed_ = !mentions_.empty();
    locatedAt(monitor_.origin.place, [&] {
      build(regular_.automatonFor(alternatives(context->regular()), context->quantifier->getText() == "no"));
    });
  }

  void restrict(Grammar::ComparisonsContext* restriction) {
    restrictParameters(scope_.condition(restriction, parameters_), monitor_);
  }

private:
  std::string howToDeclare(const std::string& word) const {
    return "if it is a parameter, write " + monitor_.name + "(" + word + ")";
  }

  std::vector<Selection> selectionsOf(const WrittenEvent& written, const std::vector<std::string>& names) const {
    try {
      return select(scope_, written, names);
    } catch (const Error& error) {
      const Diagnostic& mistake = error.diagnostic();
      for (const WrittenEvent::Argument& argument : written.arguments) {
        if (!argument.word.empty() && argument.place.str() == mistake.place.str() &&
            mistake.message.find('?') == std::string::npos && mistake.code != code::duplicateName) {
          throw Error(mistake.code, mistake.place, mistake.message + "; " + howToDeclare(argument.word));
        }
      }
      throw;
    }
  }

  /// A word that links two events is most likely a parameter, and as a text it would test only one value.
  void refuseRepeatedWords(const std::vector<Selection>& uses) const {
    std::map<std::string, std::string> places;
    for (const Selection& use : uses) {
      for (const WrittenEvent::Argument& argument : wordsForFreeText(scope_.events, use)) {
        if (places.try_emplace(argument.word, argument.place.str()).first->second != argument.place.str()) {
          throw Error(code::unknownName, argument.place,
                      "unknown name " + inQuotes(argument.word) + "; " + howToDeclare(argument.word) +
                          ", and if it is a text, put it in quotes");
        }
      }
    }
  }

  /// Where the events that have the parameter never happen, those that are like them tell what it stands for.
  Sort sortOf(const std::string& parameter, const std::vector<Selection>& uses) const {
    if (const std::optional<Sort> sort = scope_.events.sortOf(parameter, uses)) {
      return *sort;
    }
    const std::vector<Expr> arguments = scope_.events.argumentsAt(parameter, uses);
    if (arguments.empty()) {
      throw Error(code::unknownName, monitor_.origin.place, "no event has the parameter " + inQuotes(parameter));
    }
    return arguments.front().sort();
  }

  std::vector<EventPattern> patternsOf(Grammar::EventsContext* context) const {
    std::vector<EventPattern> patterns;
    for (const Selection& selection : selections_.at(context)) {
      llvm::append_range(patterns, scope_.events.patternsOf(selection, monitor_.parameters, scope_.history));
    }
    return patterns;
  }

  Id state(Grammar::NameContext* name) {
    const auto found = llvm::find(monitor_.states, nameOf(name));
    return found != monitor_.states.end() ? static_cast<Id>(found - monitor_.states.begin())
                                          : append(monitor_.states, nameOf(name));
  }

  void readEdge(Grammar::EdgeContext* edge) {
    const Expr guard = edge->formula() != nullptr ? scope_.condition(edge->formula(), parameters_) : Expr();
    const std::vector<EventPattern> patterns =
        edge->events() != nullptr ? patternsOf(edge->events()) : std::vector<EventPattern>(1);
    for (Grammar::NameContext* name : edge->from) {
      const Id from = state(name);
      const Id to = state(edge->to);
      entered_.insert(from == to ? 0 : to);
      for (const EventPattern& pattern : patterns) {
        monitor_.edges.push_back({from, to, pattern.name, pattern.arguments, pattern.guard && guard});
      }
    }
  }

  /// States are not declared, so this is how a misspelt one shows.
  void refuseUnreachable(Grammar::NameContext* from) {
    if (!entered_.contains(state(from))) {
      const std::vector<std::string> known = mapToVector(entered_, [&](const Id id) { return monitor_.states[id]; });
      throw Error(code::unknownName, scope_.parse.place(from),
                  "no edge leads here: " + unknownNameMessage("state", nameOf(from), known));
    }
  }

  int mention(Grammar::EventsContext* context) {
    if (context == nullptr) {
      return -1;
    }
    const std::vector<EventPattern> patterns = patternsOf(context);
    if (const auto same = llvm::find(texts_, context->getText()); same != texts_.end()) {
      return static_cast<int>(same - texts_.begin());
    }
    if (const auto same = llvm::find(mentions_, patterns); same != mentions_.end() && !patterns.empty()) {
      return static_cast<int>(same - mentions_.begin());
    }
    if (isAlphabetClosed_) {
      throw Error(code::unknownName, scope_.parse.place(context), "this is not among those that 'for events' lists");
    }
    texts_.push_back(context->getText());
    return append(mentions_, patterns);
  }

  void build(const Automaton& automaton) {
    locatedAt(monitor_.origin.place,
              [&] { buildMonitor(automaton, mentions_, scope_.events, scope_.history, monitor_); });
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
    for (Grammar::LetterContext* letter : context->letter()) {
      mentions.insert(mention(letter->events()));
    }
    return regular_.oneOf(std::move(mentions), context->anything != nullptr || context->complement != nullptr);
  }

  const MonitorScope& scope_;
  Monitor monitor_;
  std::vector<Term> parameters_;
  /// That each parameter which follows `by` is an agent that has such events.
  Expr range_;
  std::map<Grammar::EventsContext*, std::vector<Selection>> selections_;
  std::set<Id> entered_ = {0};
  std::vector<std::vector<EventPattern>> mentions_;
  std::vector<std::string> texts_;
  bool isAlphabetClosed_ = false;
  Regular regular_;
};

} // namespace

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
