// A monitor follows every edge that matches, so mentions that overlap are first cut into letters that do not.
#include "frontends/properties/automata.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace lowerc::props {

using namespace ir;

namespace {

constexpr std::size_t mostAutomatonStates = 1000;
constexpr std::ptrdiff_t mostOpenMentions = 8;
constexpr std::int64_t mostListedNumbers = 1000;

/// Whether one event could match both, as far as their constants tell.
bool areCompatible(const EventPattern& left, const EventPattern& right) {
  const auto differ = [](const auto& pair) {
    const auto& [one, other] = pair;
    return one && other && one->isConstant() && other->isConstant() && one->value() != other->value();
  };
  return left.name == right.name && llvm::none_of(llvm::zip(left.arguments, right.arguments), differ);
}

class Alphabet {
public:
  Alphabet(const std::vector<std::vector<EventPattern>>& mentions, const Events& events, History& history, Place place)
      : mentions_(mentions), events_(events), history_(history), place_(std::move(place)) {}

  /// The patterns of each letter. No event matches patterns of two letters.
  std::map<Letter, std::vector<EventPattern>> run() {
    for (const EventShape& shape : events_.shapes()) {
      forEachCombination(valuesToTell(shape.event), [&](const std::vector<std::optional<Expr>>& arguments) {
        add({shape.event.name, arguments});
        return true;
      });
    }
    excludeLongerEvents();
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

  /// The constants that mentions of such an event ask for at a position.
  std::vector<Expr> testedAt(const EventPattern& event, std::size_t position) const {
    std::vector<Expr> tested;
    for (const std::vector<EventPattern>& patterns : mentions_) {
      for (const EventPattern& each : patterns) {
        if (position >= each.arguments.size() || each.arguments.size() > event.arguments.size()) {
          continue;
        }
        const std::optional<Expr>& wanted = each.arguments[position];
        if (wanted && wanted->isConstant() && areCompatible(each, event)) {
          addOnce(tested, *wanted);
        }
      }
    }
    return tested;
  }

  /// All that an argument of a shape can be, or nothing if that cannot be listed.
  std::vector<Expr> listed(const Expr& argument) const {
    const Sort& sort = argument.sort();
    if (!argument.is(Op::Variable) || sort.isUnbounded() ||
        (sort.is(Sort::Kind::Range) && sort.high - mostListedNumbers > sort.low) ||
        (sort.is(Sort::Kind::Ref) && events_.lifetimes().isMade(sort.id))) {
      return outcomesOf(argument);
    }
    std::vector<Expr> values =
        mapToVector(events_.model().valuesOf(sort), [&](const Value& value) { return Expr::constant(value, sort); });
    if (sort.is(Sort::Kind::Ref)) {
      values.push_back(Expr::object(none, sort.id));
    }
    return values;
  }

  /// For each argument, the values that matter. An empty one stands for any other value.
  std::vector<std::vector<std::optional<Expr>>> valuesToTell(const Event& event) const {
    const EventPattern known{event.name, {event.arguments.begin(), event.arguments.end()}};
    std::vector<std::vector<std::optional<Expr>>> values(event.arguments.size());
    for (std::size_t position = 0; position < values.size(); ++position) {
      const Expr& argument = event.arguments[position];
      const std::vector<Expr> tested = argument.isConstant() ? std::vector{argument} : testedAt(known, position);
      if (!tested.empty()) {
        llvm::append_range(values[position], listed(argument));
      }
      if (values[position].empty()) {
        llvm::copy_if(tested, std::back_inserter(values[position]),
                      [&](const Expr& each) { return each.sort().comparableWith(argument.sort()); });
        values[position].emplace_back();
      }
    }
    return values;
  }

  /// That each argument which `event` leaves open is none of the constants that mentions ask for there.
  Expr isOtherValue(const EventPattern& event, const Match& lead) {
    Expr isOther;
    for (std::size_t position = 0; position < event.arguments.size(); ++position) {
      if (event.arguments[position]) {
        continue;
      }
      for (const Expr& constant : testedAt(event, position)) {
        const auto bound = lead.bound.find(position);
        if (bound == lead.bound.end()) {
          isOther = isOther && !hasArgument(event.name, position, constant);
        } else if (bound->second.sort().comparableWith(constant.sort())) {
          isOther = isOther && !equal(bound->second, constant);
        }
      }
    }
    return isOther;
  }

  Expr hasArgument(const std::string& name, std::size_t position, const Expr& constant) {
    const std::string what =
        "has " + ExprPrinter(events_.model())(constant) + " as argument " + std::to_string(position + 1);
    return history_.isLatest(name, what, place_, [&](const Rule& /*rule*/, const Event& event) {
      return position < event.arguments.size() ? events_.isArgument(event.arguments[position], constant)
                                               : Expr::boolean(false);
    });
  }

  static std::optional<Match> matchOf(int mention, const EventPattern& pattern, const EventPattern& event) {
    if (pattern.name != event.name || pattern.arguments.size() > event.arguments.size()) {
      return std::nullopt;
    }
    Match match{mention, pattern.guard};
    for (std::size_t position = 0; !match.guard.isFalse() && position < pattern.arguments.size(); ++position) {
      const std::optional<Expr>& wanted = pattern.arguments[position];
      const std::optional<Expr>& actual = event.arguments[position];
      if (wanted && actual) {
        match.guard = wanted->sort().comparableWith(actual->sort()) ? match.guard && equal(*wanted, *actual)
                                                                    : Expr::boolean(false);
      } else if (wanted) {
        if (wanted->isConstant()) {
          match.guard = Expr::boolean(false);
        }
        match.bound.emplace(position, *wanted);
      }
    }
    return match.guard.isFalse() ? std::nullopt : std::optional(match);
  }

  void add(const EventPattern& event) {
    if (llvm::is_contained(llvm::make_first_range(seen_), event)) {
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
    event.guard = isOtherValue(event, lead);
    for (const auto& [position, parameter] : lead.bound) {
      event.arguments[position] = parameter;
    }
    std::vector<std::vector<bool>> cases;
    for (const Expr& truth : llvm::make_second_range(truths)) {
      cases.push_back(truth.isTrue() ? std::vector{true} : std::vector{true, false});
    }
    if (llvm::count_if(cases, [](const auto& each) { return each.size() > 1; }) > mostOpenMentions) {
      refuse(event.name, "too many of them depend on parameters; use fewer");
    }
    forEachCombination(cases, [&](const std::vector<bool>& holds) {
      Letter letter;
      EventPattern spelling = event;
      std::size_t index = 0;
      for (const auto& [mention, truth] : truths) {
        spelling.guard = spelling.guard && (holds[index] ? truth : !truth);
        if (holds[index++]) {
          letter.insert(mention);
        }
      }
      if (!letter.empty() && !spelling.guard.isFalse()) {
        addOnce(letters_[letter], spelling);
      }
      return true;
    });
  }

  /// A pattern also matches an event with more arguments, which may be another letter.
  void excludeLongerEvents() {
    std::set<std::pair<std::string, std::size_t>> overlapping;
    for (const auto& [shorter, letter] : seen_) {
      for (const auto& [longer, other] : seen_) {
        if (shorter.arguments.size() < longer.arguments.size() && letter != other && areCompatible(shorter, longer)) {
          overlapping.emplace(shorter.name, shorter.arguments.size());
        }
      }
    }
    for (std::vector<EventPattern>& patterns : llvm::make_second_range(letters_)) {
      for (EventPattern& pattern : patterns) {
        const std::size_t count = pattern.arguments.size();
        const auto isLonger = [&](const Rule& /*rule*/, const Event& event) {
          return Expr::boolean(event.arguments.size() > count);
        };
        if (overlapping.contains({pattern.name, count})) {
          const std::string what = "has an argument " + std::to_string(count + 1);
          pattern.guard = pattern.guard && !history_.isLatest(pattern.name, what, place_, isLonger);
        }
      }
    }
  }

  const std::vector<std::vector<EventPattern>>& mentions_;
  const Events& events_;
  History& history_;
  Place place_;
  std::map<Letter, std::vector<EventPattern>> letters_;
  std::vector<std::pair<EventPattern, Letter>> seen_;
};

struct Table {
  /// By state and letter.
  std::vector<std::vector<Id>> next;
  std::vector<bool> accepts;
};

Table tabulate(const Automaton& automaton, const std::map<Letter, std::vector<EventPattern>>& letters) {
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
      for (const Id to : table.next[state]) {
        signature.push_back(classes[to]);
      }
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
                  const Events& events, History& history, Monitor& monitor) {
  const std::map<Letter, std::vector<EventPattern>> letters =
      Alphabet(mentions, events, history, monitor.origin.place).run();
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
    if (isHopeless) {
      monitor.offending.push_back(from);
    } else if (table.accepts[state]) {
      accepting.push_back(from);
    }
    for (const auto& [letter, to] : llvm::zip(letters, table.next[state])) {
      if (classes[to] == from) {
        continue;
      }
      for (const EventPattern& each : letter.second) {
        monitor.edges.push_back({from, classes[to], each.name, each.arguments, each.guard});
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
