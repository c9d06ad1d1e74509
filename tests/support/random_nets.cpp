#include "tests/support/random_nets.h"

#include "ir/core/diagnostics.h"

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <utility>

namespace lowerc::test {
namespace {

class NetDice {
public:
  explicit NetDice(std::uint32_t seed) : random_(seed) {}

  int below(int limit) { return static_cast<int>(random_() % limit); }
  bool oneIn(int odds) { return below(odds) == 0; }
  std::string anyOf(const std::vector<std::string>& options) { return options[random_() % options.size()]; }

private:
  std::mt19937 random_;
};

class NetMaker {
public:
  explicit NetMaker(std::uint32_t seed)
      : dice_(seed), counters_(3 + dice_.below(4)), hasTransfers_(!dice_.oneIn(3)), hasTests_(dice_.oneIn(3)) {}

  RandomNet run() {
    made_.text = "vars";
    for (int counter = 0; counter < counters_; ++counter) {
      made_.text += " " + nameOf(counter);
    }
    made_.text += "\nrules\n";
    for (int count = 2 + dice_.below(7); count > 0; --count) {
      addRule();
    }
    addStart();
    made_.text += "target\n";
    for (int count = dice_.oneIn(4) ? 2 : 1; count > 0; --count) {
      made_.text += "  " + written(targets_.emplace_back(constraints(2 + dice_.below(2), 3))) + "\n";
    }
    explore();
    return made_;
  }

private:
  static constexpr int unlimited = 1000;
  using Counts = std::vector<int>;
  /// From a counter to its least and greatest value.
  using Ranges = std::map<int, std::pair<int, int>>;
  struct NewValue {
    std::vector<int> sources;
    int constant = 0;
  };
  struct Command {
    Ranges guard;
    std::map<int, NewValue> updates;
  };

  static std::string nameOf(int counter) { return "c" + std::to_string(counter); }

  static std::string written(const Ranges& ranges) {
    std::vector<std::string> parts;
    for (const auto& [counter, range] : ranges) {
      const std::string low = std::to_string(range.first);
      if (range.second == unlimited || range.second == range.first) {
        parts.push_back(nameOf(counter) + (range.second == unlimited ? " >= " : " = ") + low);
      } else {
        parts.push_back(nameOf(counter) + " in [" + low + ", " + std::to_string(range.second) + "]");
      }
    }
    return parts.empty() ? "true" : ir::join(parts, ", ");
  }

  static std::string written(const NewValue& value) {
    std::vector<std::string> names(value.sources.size());
    std::transform(value.sources.begin(), value.sources.end(), names.begin(), nameOf);
    const std::string sign = value.constant < 0 ? " - " : " + ";
    return (names.empty() ? "" : ir::join(names, " + ") + sign) + std::to_string(std::abs(value.constant));
  }

  Ranges constraints(int count, int oddsOfMore) {
    Ranges ranges;
    for (; count > 0; --count) {
      std::pair<int, int>& range = ranges[dice_.below(counters_)];
      range = {dice_.oneIn(oddsOfMore) ? 2 + dice_.below(2) : 1, unlimited};
      if (hasTests_ && dice_.oneIn(3)) {
        range.first = dice_.oneIn(2) ? 0 : dice_.below(3);
        range.second = range.first + (dice_.oneIn(4) ? 1 : 0);
        made_.isMonotone = false;
      }
    }
    return ranges;
  }

  void addTransfer(Command& rule) {
    const int from = dice_.below(counters_);
    const int to = dice_.below(counters_);
    switch (dice_.below(5)) {
    case 0:
      rule.updates[to] = {{}, dice_.below(3)};
      break;
    case 1:
      rule.updates[to] = {{from}, dice_.below(3) - 1};
      break;
    case 2:
      rule.updates[to] = {{from, dice_.below(counters_)}, -dice_.below(3)};
      break;
    default:
      rule.updates[to] = {{to, from}, dice_.oneIn(3) ? -1 : 0};
      rule.updates[from] = {};
    }
  }

  void addRule() {
    Command& rule = rules_.emplace_back(constraints(dice_.oneIn(12) ? 0 : 1 + dice_.below(2), 8));
    for (const auto& [counter, range] : rule.guard) {
      if (!dice_.oneIn(4)) {
        rule.updates[counter] = {{counter}, -range.first};
      }
    }
    for (int count = 1 + dice_.below(2); count > 0; --count) {
      const int counter = dice_.below(counters_);
      rule.updates.try_emplace(counter, NewValue{{counter}}).first->second.constant += dice_.oneIn(10) ? -1 : 1;
    }
    while (hasTransfers_ && dice_.oneIn(3)) {
      addTransfer(rule);
    }
    std::vector<std::string> updates;
    updates.reserve(rule.updates.size());
    for (const auto& [counter, value] : rule.updates) {
      updates.push_back(nameOf(counter) + "' = " + written(value));
    }
    made_.text += "  " + written(rule.guard) + " -> " + ir::join(updates, ", ") + ";\n";
  }

  void addStart() {
    constexpr int extraTried = 3;
    Ranges start;
    starts_ = {{}};
    for (int counter = 0; counter < counters_; ++counter) {
      const int low = counter < 2 ? 1 : 0;
      const int high = dice_.oneIn(7) ? unlimited : low + (dice_.oneIn(8) ? 2 : 0);
      if (low > 0 || high != unlimited) {
        start[counter] = {low, high};
      }
      made_.isExhausted = made_.isExhausted && high != unlimited;
      for (const Counts& partial : std::exchange(starts_, {})) {
        for (int value = low; value <= std::min(high, low + extraTried); ++value) {
          starts_.emplace_back(partial).push_back(value);
        }
      }
    }
    made_.text += "init " + written(start) + "\n";
  }

  static bool meets(const Counts& counts, const Ranges& ranges) {
    return std::all_of(ranges.begin(), ranges.end(), [&](const auto& entry) {
      return entry.second.first <= counts[entry.first] && counts[entry.first] <= entry.second.second;
    });
  }

  static Counts fired(const Command& rule, const Counts& before) {
    Counts after = before;
    for (const auto& [counter, value] : rule.updates) {
      after[counter] = value.constant;
      for (const int source : value.sources) {
        after[counter] += before[source];
      }
    }
    return after;
  }

  void explore() {
    constexpr int largestCount = 12;
    constexpr std::size_t mostMarkings = 600;
    std::vector<Counts> queue = starts_;
    std::set<Counts> seen(queue.begin(), queue.end());
    for (std::size_t next = 0; next < queue.size() && !made_.reachesTarget; ++next) {
      const Counts before = queue[next];
      made_.reachesTarget =
          std::any_of(targets_.begin(), targets_.end(), [&](const Ranges& target) { return meets(before, target); });
      for (const Command& rule : rules_) {
        const Counts after = fired(rule, before);
        const auto [least, greatest] = std::minmax_element(after.begin(), after.end());
        if (!meets(before, rule.guard) || *least < 0) {
          continue;
        }
        if (*greatest > largestCount || seen.size() > mostMarkings) {
          made_.isExhausted = false;
        } else if (seen.insert(after).second) {
          queue.push_back(after);
        }
      }
    }
  }

  NetDice dice_;
  int counters_;
  bool hasTransfers_;
  bool hasTests_;
  std::vector<Command> rules_;
  std::vector<Counts> starts_;
  std::vector<Ranges> targets_;
  RandomNet made_;
};

class CounterModelMaker {
public:
  explicit CounterModelMaker(std::uint32_t seed) : dice_(seed), hasTests_(dice_.oneIn(3)) {}

  std::string run() {
    const bool isOpen = dice_.oneIn(2);
    std::string text = "lir 1\nmodel counters\nenum Mode { low, mid, high }\n"
                       "class Node { location idle location busy field flag: bool field peer: Node "
                       "field load: integer }\nobject a: Node(peer := b)\nobject b: Node(load := 1)\n";
    text += "object s { field x: integer = 2 field y: integer field level: 0..2 field limit: integer = 2 ";
    text += isOpen ? "field mode: Mode = any field z: integer = any }\n" : "field mode: Mode field z: integer }\n";
    if (isOpen) {
      text += "initially " +
              dice_.anyOf({"s.z >= 1", "s.z = 0 and s.mode != Mode::mid", "s.z >= 0 and s.z + s.x <= 3",
                           "(s.z = 1 and s.mode = Mode::low) or (s.z > 1 and s.mode = Mode::high)"}) +
              "\n";
    }
    text += "predicate loaded = " + condition({"a", "b"}, 1, false) + "\n";
    for (int count = 3 + dice_.below(4); count > 0; --count) {
      text += "rule r" + std::to_string(count) + rule();
    }
    std::vector<std::string> target(3);
    std::generate(target.begin(), target.end(), [&] { return condition({"a", "b"}, 1, true); });
    return text + "query safe = AG not (" + ir::join(target, " and ") + ")\n";
  }

private:
  using Nodes = std::vector<std::string>;

  std::string node(const Nodes& nodes) {
    const std::string named = dice_.anyOf(nodes);
    return named + (dice_.oneIn(5) ? ".peer" : "");
  }

  std::string counter() { return dice_.anyOf({"s.x", "s.y", "s.z"}); }

  std::string comparison(const Nodes& nodes) {
    std::string text = counter();
    text += dice_.anyOf({"", "", " + s.y", " + 2 * s.z", " + " + node(nodes) + ".load"});
    text += hasTests_ ? dice_.anyOf({" >= ", " > ", " = ", " != ", " <= ", " < "}) : " >= ";
    return text + dice_.anyOf({"1", "2", "s.limit", "s.level"});
  }

  std::string finiteTest(const Nodes& nodes) {
    const std::string subject = node(nodes);
    return dice_.anyOf({subject + ".flag", "not " + subject + ".flag", subject + " at busy", subject + " at idle",
                        subject + ".peer = a", "s.mode = Mode::mid", "s.mode != Mode::low", "s.level >= 1",
                        "count(q: Node | q.flag) = s.level", "forall(q: Node | q at idle -> q.flag)"});
  }

  std::string condition(const Nodes& nodes, int depth, bool hasPredicate) {
    if (depth == 0 || dice_.oneIn(2)) {
      const std::string other = hasPredicate ? "loaded" : "exists(q: Node | q.load >= 2)";
      return dice_.oneIn(8) ? other : dice_.oneIn(2) ? comparison(nodes) : finiteTest(nodes);
    }
    const std::string left = condition(nodes, depth - 1, hasPredicate);
    const std::string right = condition(nodes, depth - 1, hasPredicate);
    const std::string test = finiteTest(nodes);
    return "(" +
           dice_.anyOf({left + " or " + right, left + " and " + right, test + " -> " + left,
                        "if " + test + " then " + left + " else " + right}) +
           ")";
  }

  std::string anyAssignment(const Nodes& nodes) {
    const std::string target = counter();
    const std::string source = counter();
    const std::string subject = node(nodes);
    const std::string test = hasTests_ && dice_.oneIn(2) ? comparison(nodes) : finiteTest(nodes);
    return dice_.anyOf({target + " := 0", target + " := " + source + " + s.level", subject + ".load := " + source,
                        target + " := if " + test + " then " + target + " + 1 else " + source,
                        subject + ".flag := " + test, subject + ".flag := not " + subject + ".flag",
                        subject + ".peer := " + dice_.anyOf(nodes), subject + ".peer := null", "s.level := s.level + 1",
                        "s.level := 2 - s.level", "s.mode := Mode::mid",
                        "s.mode := if s.mode = Mode::low then Mode::high else Mode::low"});
  }

  /// The verifier refuses a rule that plainly assigns a field twice.
  std::string assignment(const Nodes& nodes) {
    for (;;) {
      if (std::string text = anyAssignment(nodes); assigned_.insert(text.substr(0, text.find(' '))).second) {
        return text;
      }
    }
  }

  std::string effect(const Nodes& nodes) {
    std::string first = assignment(nodes);
    if (dice_.oneIn(8)) {
      const std::string test = finiteTest({"k"});
      return "forall k: Node where " + test + " { " + dice_.anyOf({"k.load := 0", "k.flag := true"}) + " }";
    }
    if (!dice_.oneIn(6)) {
      return first;
    }
    std::string text = "choose { when " + finiteTest(nodes);
    text += " { " + first + " } when " + finiteTest(nodes);
    return text + " { " + assignment(nodes) + " } }";
  }

  std::string rule() {
    const bool hasParameter = dice_.oneIn(2);
    const Nodes nodes = hasParameter ? Nodes{"n", "n", "a"} : Nodes{"a", "b"};
    std::string text = hasParameter ? "(n: Node) {\n" : " {\n";
    for (const std::string& mover : {nodes.front(), dice_.anyOf({"b", "a.peer"})}) {
      if (dice_.oneIn(4)) {
        text += "  " + mover + dice_.anyOf({": idle -> busy\n", ": busy -> idle\n", ": * -> busy\n"});
      }
    }
    text += "  when " + condition(nodes, 2, true) + "\n";
    const std::string from = counter();
    const std::string to = counter();
    assigned_.clear();
    if (from != to) {
      assigned_ = {from, to};
      text += "  when " + from + " >= 1\n  do " + from + " := " + from + " - 1\n  do " + to + " := " + to + " + 1\n";
    }
    for (int count = 1 + dice_.below(2); count > 0; --count) {
      text += "  do " + effect(nodes) + "\n";
    }
    return text + "}\n";
  }

  NetDice dice_;
  bool hasTests_;
  std::set<std::string> assigned_;
};

} // namespace

RandomNet randomNet(std::uint32_t seed) {
  return NetMaker(seed).run();
}

std::string randomCounterModel(std::uint32_t seed) {
  return CounterModelMaker(seed).run();
}

} // namespace lowerc::test
