// A monitor follows every edge that matches, so mentions that overlap are first cut into letters that do not.
#include "frontends/props/deterministic.h"

#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace lowerc::props {

using namespace ir;

namespace {

constexpr std::size_t mostAutomatonStates = 1000;
constexpr std::size_t mostOpenMentions = 8;

struct Spelling {
  EventPattern pattern;
  Expr guard;
};

class Alphabet {
public:
  Alphabet(const std::vector<std::vector<EventPattern>>& mentions, const Model& model)
      : mentions_(mentions), model_(model) {}

  std::map<Letter, std::vector<Spelling>> run(const Events& events) {
    for (const Events::Shape& shape : events.shapes()) {
      forEachCombination(valuesToTell(shape.event), [&](const std::vector<std::optional<Expr>>& arguments) {
        add({shape.event.name, arguments});
        return true;
      });
    }
    refuseLongerEvents();
    // What a property means must not depend on which of its events the model happens to have.
    for (int mention = 0; mention < countOf(mentions_); ++mention) {
      letters_.try_emplace({mention});
    }
    return std::move(letters_);
  }

private:
  /// How a mention matches an event: under a guard, and with parameters where the event's arguments vary.
  struct Match {
    int mention;
    Expr guard;
    std::map<std::size_t, Expr> bound;
  };

  [[noreturn]] static void refuse(const std::string& event, const std::string& why) {
    throw Error(code::unsupported, {},
                "the mentions of " + inQuotes(event) + " overlap, and " + why + "; or write an automaton");
  }

  bool isTested(const Event& event, std::size_t position) const {
    const auto tests = [&](const EventPattern& each) {
      return position < each.arguments.size() && each.arguments[position].value_or(Expr::predicate(0)).isConstant() &&
             Monitor::Edge{0, 0, each.name, each.arguments}.mayMatch(event);
    };
    return llvm::any_of(mentions_, [&](const auto& patterns) { return llvm::any_of(patterns, tests); });
  }

  /// For each argument, its values if they matter, and else only "any".
  std::vector<std::vector<std::optional<Expr>>> valuesToTell(const Event& event) const {
    std::vector<std::vector<std::optional<Expr>>> values;
    for (const Expr& argument : event.arguments) {
      if (argument.isConstant() || !isTested(event, values.size())) {
        values.push_back({argument.isConstant() ? std::optional(argument) : std::nullopt});
      } else if (argument.is(Op::IfThenElse)) {
        values.push_back({argument[1], argument[2]});
      } else if (argument.sort().isUnbounded()) {
        throw Error(code::unsupported, {},
                    "an argument of " + inQuotes(event.name) + " has no finite sort; write an automaton");
      } else {
        values.emplace_back();
        for (const Value& value : model_.valuesOf(argument.sort())) {
          values.back().emplace_back(Expr::constant(value, argument.sort()));
        }
      }
    }
    return values;
  }

  static std::optional<Match> matchOf(int mention, const EventPattern& pattern, const EventPattern& event) {
    Match match{mention,
                Expr::boolean(pattern.name == event.name && pattern.arguments.size() <= event.arguments.size())};
    for (std::size_t position = 0; !match.guard.isFalse() && position < pattern.arguments.size(); ++position) {
      const std::optional<Expr>& wanted = pattern.arguments[position];
      const std::optional<Expr>& actual = event.arguments[position];
      if (wanted && actual) {
        match.guard = wanted->sort().comparableWith(actual->sort()) ? match.guard && equal(*wanted, *actual)
                                                                    : Expr::boolean(false);
      } else if (wanted) {
        match.guard = wanted->isConstant() ? Expr::boolean(false) : match.guard;
        match.bound.emplace(position, *wanted);
      }
    }
    return match.guard.isFalse() ? std::nullopt : std::optional(match);
  }

  void add(const EventPattern& event) {
    if (llvm::any_of(seen_, [&](const auto& entry) { return entry.first == event; })) {
      return;
    }
    std::vector<Match> matches;
    for (int mention = 0; mention < countOf(mentions_); ++mention) {
      for (const EventPattern& pattern : mentions_[mention]) {
        if (const std::optional<Match> match = matchOf(mention, pattern, event)) {
          matches.push_back(*match);
        }
      }
    }
    if (matches.empty()) {
      return;
    }
    Letter possible;
    for (const Match& match : matches) {
      possible.insert(match.mention);
      addSpellings(event, match, matches);
    }
    seen_.emplace_back(event, possible);
  }

  /// The letters of the events that `lead` matches.
  void addSpellings(EventPattern event, const Match& lead, const std::vector<Match>& matches) {
    std::map<int, Expr> truths;
    for (const Match& match : matches) {
      if (!llvm::equal(llvm::make_first_range(match.bound), llvm::make_first_range(lead.bound))) {
        refuse(event.name, "one has a parameter where another has none; give that one a parameter of its own");
      }
      Expr truth = match.guard;
      for (const auto& [position, parameter] : match.bound) {
        truth = truth && equal(parameter, lead.bound.at(position));
      }
      Expr& known = truths.try_emplace(match.mention, Expr::boolean(false)).first->second;
      known = known || truth;
    }
    for (const auto& [position, parameter] : lead.bound) {
      event.arguments[position] = parameter;
    }
    std::vector<std::vector<bool>> cases;
    for (const Expr& truth : llvm::make_second_range(truths)) {
      cases.push_back(truth.isTrue() ? std::vector{true} : std::vector{true, false});
    }
    if (static_cast<std::size_t>(llvm::count_if(cases, [](const auto& each) { return each.size() > 1; })) >
        mostOpenMentions) {
      refuse(event.name, "too many of them depend on parameters; use fewer");
    }
    forEachCombination(cases, [&](const std::vector<bool>& holds) {
      Letter letter;
      Spelling spelling{event};
      std::size_t index = 0;
      for (const auto& [mention, truth] : truths) {
        spelling.guard = spelling.guard && (holds[index] ? truth : !truth);
        if (holds[index++]) {
          letter.insert(mention);
        }
      }
      const auto isSame = [&](const Spelling& each) { return each.pattern == event && each.guard == spelling.guard; };
      if (!letter.empty() && !spelling.guard.isFalse() && llvm::none_of(letters_[letter], isSame)) {
        letters_[letter].push_back(spelling);
      }
      return true;
    });
  }

  /// A pattern also matches an event with more arguments, which must then be the same letter.
  void refuseLongerEvents() const {
    for (const auto& [shorter, letter] : seen_) {
      for (const auto& [longer, other] : seen_) {
        if (shorter.arguments.size() < longer.arguments.size() && letter != other && matchOf(0, shorter, longer)) {
          refuse(shorter.name, "one takes in all of the other; narrow both");
        }
      }
    }
  }

  const std::vector<std::vector<EventPattern>>& mentions_;
  const Model& model_;
  std::map<Letter, std::vector<Spelling>> letters_;
  std::vector<std::pair<EventPattern, Letter>> seen_;
};

struct Table {
  /// By state and letter.
  std::vector<std::vector<Id>> next;
  std::vector<bool> accepts;
};

Table tabulate(const Automaton& automaton, const std::map<Letter, std::vector<Spelling>>& letters) {
  Table table;
  std::vector<Automaton::State> states = {automaton.start};
  std::map<Automaton::State, Id> ids = {{automaton.start, 0}};
  for (std::size_t from = 0; from < states.size(); ++from) {
    table.accepts.push_back(automaton.accepts(states[from]));
    table.next.emplace_back();
    for (const Letter& letter : llvm::make_first_range(letters)) {
      const auto [entry, isNew] = ids.try_emplace(automaton.next(states[from], letter), countOf(states));
      if (isNew) {
        states.push_back(entry->first);
      }
      table.next.back().push_back(entry->second);
    }
    if (states.size() > mostAutomatonStates) {
      throw Error(code::limit, {}, "its automaton has more than " + std::to_string(mostAutomatonStates) + " states");
    }
  }
  return table;
}

/// Moore's partition refinement. The start is in class 0.
std::vector<Id> equivalentStates(const Table& table) {
  std::vector<Id> classes(table.accepts.begin(), table.accepts.end());
  for (std::size_t known = 0;;) {
    std::map<std::vector<Id>, Id> signatures;
    std::vector<Id> refined;
    for (std::size_t state = 0; state < classes.size(); ++state) {
      std::vector<Id> signature = {classes[state]};
      llvm::for_each(table.next[state], [&](Id to) { signature.push_back(classes[to]); });
      refined.push_back(signatures.try_emplace(signature, countOf(signatures)).first->second);
    }
    classes = std::move(refined);
    if (std::exchange(known, signatures.size()) == signatures.size()) {
      return classes;
    }
  }
}

} // namespace

void buildMonitor(const Automaton& automaton, const std::vector<std::vector<EventPattern>>& mentions,
                  const Events& events, const Model& model, Monitor& monitor) {
  const std::map<Letter, std::vector<Spelling>> letters = Alphabet(mentions, model).run(events);
  const Table table = tabulate(automaton, letters);
  const std::vector<Id> classes = equivalentStates(table);
  std::vector<Id> accepting;
  for (Id state = 0; state < countOf(classes); ++state) {
    const Id from = classes[state];
    if (from < countOf(monitor.states)) {
      continue;
    }
    // In a minimal automaton, the one state with no hope is the one that does not accept and is never left.
    const bool isHopeless =
        !table.accepts[state] && llvm::all_of(table.next[state], [&](Id to) { return classes[to] == from; });
    monitor.states.push_back(isHopeless ? "broken" : from == 0 ? "start" : "s" + std::to_string(from));
    if (isHopeless || table.accepts[state]) {
      (isHopeless ? monitor.offending : accepting).push_back(from);
    }
    for (const auto& [letter, to] : llvm::zip(letters, table.next[state])) {
      for (const Spelling& each : classes[to] == from ? std::vector<Spelling>() : letter.second) {
        monitor.edges.push_back({from, classes[to], each.pattern.name, each.pattern.arguments, each.guard});
      }
    }
  }
  if (accepting.size() + monitor.offending.size() < monitor.states.size()) {
    monitor.kind = Monitor::Kind::Accept;
    monitor.marked = accepting;
    return;
  }
  monitor.kind = Monitor::Kind::Never;
  monitor.marked = monitor.offending.empty() ? std::vector{append(monitor.states, std::string("broken"))}
                                             : std::exchange(monitor.offending, {});
}

} // namespace lowerc::props
