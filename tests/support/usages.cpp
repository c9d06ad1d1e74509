#include "tests/support/usages.h"

#include "ir/semantics/interpreter.h"
#include "tests/support/program.h"

#include <algorithm>
#include <deque>
#include <random>
#include <set>

namespace lowerc::test {
namespace {

class UsageMaker {
public:
  explicit UsageMaker(unsigned seed) : random_(seed) {}

  /// Braces stand for a framing.
  std::string term(int depth) {
    switch (depth == 0 ? 0 : 1 + below(8)) {
    case 0:
      return atom();
    case 1:
      return pair(depth, " + ");
    case 2:
    case 3:
      return binder(depth, names_, "n");
    case 4:
      return binder(depth, loops_, "h");
    case 5:
      return "{" + term(depth - 1) + "}";
    default:
      return pair(depth, " . ");
    }
  }

private:
  std::size_t below(std::size_t count) { return random_() % count; }

  std::string pair(int depth, const std::string& sign) {
    const std::string left = term(depth - 1);
    return "(" + left + sign + term(depth - 1) + ")";
  }

  std::string binder(int depth, std::vector<std::string>& scope, const std::string& stem) {
    const std::string name = scope.emplace_back(stem + std::to_string(scope.size()));
    const std::string body = pair(depth, stem == "n" ? " . " : " + ");
    scope.pop_back();
    return stem == "n" ? "(nu " + name + ". new(" + name + ") . " + body + ")" : "(mu " + name + ". " + body + ")";
  }

  std::string resource() { return names_.empty() || below(4) == 0 ? "r" : names_[below(names_.size())]; }

  std::string atom() {
    const std::size_t kind = below(7);
    if (kind < 2 && !loops_.empty()) {
      return loops_[below(loops_.size())];
    }
    const std::string first = resource();
    if (kind == 2) {
      return "c(" + first + ", " + resource() + ")";
    }
    return kind == 3 ? "0" : (kind % 2 == 0 ? "a(" : "b(") + first + ")";
  }

  std::mt19937 random_;
  std::vector<std::string> names_;
  std::vector<std::string> loops_;
};

/// One choice of resources for `x` and `y`.
struct PolicyInstance {
  const RandomPolicy& policy;
  std::map<std::string, ir::Value> values;

  bool matches(const RandomPolicy::Edge& edge, const ir::Occurrence& event) const {
    if (edge.event != event.name || edge.arguments.size() > event.arguments.size() ||
        (edge.needsDifferent && values.at("x") == values.at("y"))) {
      return false;
    }
    return std::equal(
        edge.arguments.begin(), edge.arguments.end(), event.arguments.begin(),
        [&](const std::string& name, const ir::Value& value) { return name == "_" || values.at(name) == value; });
  }

  bool offendsAfter(const std::vector<ir::Occurrence>& history) const {
    std::set<int> states = {0};
    for (const ir::Occurrence& event : history) {
      std::set<int> next;
      for (const int state : states) {
        bool hasMoved = false;
        for (const RandomPolicy::Edge& edge : policy.edges) {
          if (edge.from == state && matches(edge, event)) {
            next.insert(edge.to);
            hasMoved = true;
          }
        }
        if (!hasMoved) {
          next.insert(state);
        }
      }
      states = next;
    }
    return states.contains(RandomPolicy::offending);
  }
};

bool someInstanceOffends(const RandomPolicy& policy, const std::vector<ir::Occurrence>& history,
                         const ir::Value& named) {
  std::set<ir::Value> resources = {named, ir::Value(std::string("unseen")), ir::Value(std::string("also unseen"))};
  for (const ir::Occurrence& event : history) {
    resources.insert(event.arguments.begin(), event.arguments.end());
  }
  return std::ranges::any_of(resources, [&](const ir::Value& x) {
    return std::ranges::any_of(resources, [&](const ir::Value& y) {
      return PolicyInstance{policy, {{"x", x}, {"y", y}, {"\"r\"", named}}}.offendsAfter(history);
    });
  });
}

struct UsageRun {
  ir::State state;
  std::vector<ir::Occurrence> history;
  int openFramings = 0;
  int steps = 0;

  UsageRun after(const ir::Outcome& outcome) const {
    UsageRun next{outcome.state, history, openFramings, steps + 1};
    for (const ir::Occurrence& event : outcome.events) {
      if (event.name == "opened" || event.name == "closed") {
        next.openFramings += event.name == "opened" ? 1 : -1;
      } else {
        next.history.push_back(event);
      }
    }
    return next;
  }
};

} // namespace

RandomUsage randomUsage(unsigned seed) {
  UsageMaker maker(seed);
  const std::string before = maker.term(static_cast<int>(seed % 4));
  const std::string text = "start(r) . " + before + " . {" + maker.term(3 - static_cast<int>(seed % 4) / 2) + "}";
  return {replaceAll(replaceAll(text, "{", "p["), "}", "]"),
          replaceAll(replaceAll(text, "{", "(opened . "), "}", " . closed)")};
}

RandomPolicy randomPolicy(unsigned seed) {
  std::mt19937 random(seed + 1000003);
  const std::vector<std::string> events = {"a", "a", "b", "b", "c", "new"};
  const std::vector<std::string> arguments = {"x", "x", "x", "y", "y", "_", "\"r\""};
  RandomPolicy policy;
  policy.edges = {{0, 1}, {1, RandomPolicy::offending}};
  for (std::size_t extra = random() % 5; extra > 0; --extra) {
    policy.edges.push_back({static_cast<int>(random() % 4), static_cast<int>(random() % 4)});
  }
  std::set<std::string> used;
  for (RandomPolicy::Edge& edge : policy.edges) {
    edge.event = events[random() % events.size()];
    edge.arguments.resize(edge.event == "c" ? 1 + random() % 2 : 1);
    for (std::string& argument : edge.arguments) {
      argument = *used.insert(arguments[random() % arguments.size()]).first;
    }
  }
  for (RandomPolicy::Edge& edge : policy.edges) {
    edge.needsDifferent = used.contains("x") && used.contains("y") && random() % 3 == 0;
  }
  return policy;
}

std::string textOf(const RandomPolicy& policy) {
  std::string text = "name: p\nstates: q0 q1 q2 q3\nstart: q0\nfinal: q2\ntrans:\n";
  for (const RandomPolicy::Edge& edge : policy.edges) {
    text += "q" + std::to_string(edge.from) + " -- " + edge.event + "(" + edge.arguments.front() +
            (edge.arguments.size() == 2 ? ", " + edge.arguments.back() : "") + ") --> q" + std::to_string(edge.to) +
            (edge.needsDifferent ? " when x != y\n" : "\n");
  }
  return text;
}

EnumeratedRuns enumerateRuns(const RandomUsage& usage, const RandomPolicy& policy) {
  constexpr int mostSteps = 60;
  constexpr int mostRuns = 600;
  const Scratch scratch;
  const ir::Model model = parseLir(runLowerc({"--emit=ir", scratch.write("u.usage", usage.marked)}).out);
  const ir::Interpreter interpreter(model);
  const ir::Value named = ir::ObjectRef{ir::findNamed(model.objects, "r")};
  EnumeratedRuns result;
  std::deque<UsageRun> waiting = {{interpreter.initialStates().front()}};
  for (int runs = 0; !waiting.empty(); ++runs, waiting.pop_front()) {
    const UsageRun& run = waiting.front();
    if (run.openFramings > 0 && someInstanceOffends(policy, run.history, named)) {
      result.shortest = std::min(result.shortest.value_or(run.history.size()), run.history.size());
    } else if (run.steps == mostSteps || runs >= mostRuns) {
      result.isComplete = false;
    } else {
      for (const ir::Outcome& outcome : interpreter.successors(run.state)) {
        waiting.push_back(run.after(outcome));
      }
    }
  }
  return result;
}

} // namespace lowerc::test
