// Seeded comparisons on random Little-JIL: the lowering with a naive interpreter of the language, and the passes and
// the engines with the reference interpreter.
#include "ir/analysis/features.h"
#include "ir/core/walk.h"
#include "ir/semantics/monitor_run.h"
#include "ir/semantics/replay.h"
#include "tests/support/step_oracle.h"

#include <random>

namespace lowerc::test {
namespace {

/// A state of the lowered model, with its instances numbered in the order of their postings.
using LoweredState = std::pair<ir::State, std::map<ir::Id, int>>;

std::string wordsOf(const ir::Model& model, const ir::Outcome& outcome, std::map<ir::Id, int>& numbers) {
  std::string words;
  for (const ir::Occurrence& event : outcome.events) {
    const int number = numbers.try_emplace(event.arguments[1].object(), numbers.size() + 1).first->second;
    std::set<std::string> exceptions;
    for (std::size_t index = 3; index < event.arguments.size(); ++index) {
      exceptions.insert(model.enumerations[event.arguments[index].member().enumeration]
                            .members[event.arguments[index].member().index]);
    }
    words += event.name + "(" + event.arguments[0].string() + "#" + std::to_string(number);
    for (const std::string& each : exceptions) {
      words += each == "none" || each == "several" ? "" : "," + each;
    }
    words += ") ";
  }
  return words;
}

/// What can be seen next from any of the states: "end" and "bound" among it.
template <class State, class Steps>
std::map<std::string, std::set<State>> visibleSteps(std::set<State> states, const Steps& stepsOf) {
  std::map<std::string, std::set<State>> visible;
  for (std::vector<State> open(states.begin(), states.end()); !open.empty() && !visible.contains("bound");) {
    constexpr std::size_t mostStates = 300;
    const std::vector<std::pair<std::string, State>> steps = stepsOf(open.back());
    open.pop_back();
    if (steps.empty() || states.size() > mostStates) {
      visible[steps.empty() ? "end" : "bound"];
    }
    for (const auto& [words, next] : steps) {
      if ((words.empty() ? states : visible[words]).insert(next).second && words.empty()) {
        open.push_back(next);
      }
    }
  }
  return visible;
}

template <class Entry>
std::string keysOf(const std::map<std::string, Entry>& entries) {
  std::string keys;
  for (const auto& [key, entry] : entries) {
    keys += key + "| ";
  }
  return keys;
}

/// Walks at random through what both can do. Returns the number of steps.
int requireSameWalk(const JilProcess& process, const ir::Model& model, std::mt19937& random) {
  const ir::Interpreter interpreter(model);
  const auto loweredSteps = [&](const LoweredState& state) {
    std::vector<std::pair<std::string, LoweredState>> steps;
    for (const ir::Outcome& outcome : interpreter.successors(state.first)) {
      LoweredState next(outcome.state, state.second);
      const std::string words =
          !model.rules[outcome.step.rule].marksBound() ? wordsOf(model, outcome, next.second) : "bound";
      steps.emplace_back(words, std::move(next));
    }
    REQUIRE((!steps.empty() || interpreter.isFinal(state.first)));
    return steps;
  };
  std::set<OracleState> expected = {{}};
  std::set<LoweredState> actual = {{interpreter.initialStates().front(), {}}};
  std::string history;
  int length = 0;
  for (constexpr int longest = 70; length < longest && !expected.empty(); ++length) {
    const auto wanted = visibleSteps(expected, [&](const OracleState& state) { return oracleSteps(process, state); });
    const auto given = visibleSteps(actual, loweredSteps);
    if (given.contains("bound") || wanted.contains("bound")) {
      break;
    }
    INFO(history);
    REQUIRE(keysOf(given) == keysOf(wanted));
    const auto taken = std::next(wanted.begin(), static_cast<int>(random() % wanted.size()));
    history += taken->first + "\n";
    expected = taken->second;
    actual = given.at(taken->first);
  }
  return length;
}

/// Nothing if it is too large once it is unrolled.
std::optional<ir::Model> lowered(const std::vector<std::string>& files) {
  constexpr std::size_t longestText = 150'000;
  std::vector<std::string> arguments = {"--emit=ir"};
  arguments.insert(arguments.end(), files.begin(), files.end());
  const Output output = runLowerc(arguments);
  INFO(output.err);
  REQUIRE((output.status == 0 || contains(output.err, "limit-exceeded") || contains(output.err, "overlap")));
  return output.status == 0 && output.out.size() < longestText ? std::optional(parseLir(output.out)) : std::nullopt;
}

TEST_CASE("a lowered process can do just what a naive interpreter can") {
  const int rounds = randomRounds(40);
  int steps = 0;
  for (int seed = 0; seed < rounds; ++seed) {
    const Scratch scratch;
    const JilProcess process = randomProcess(seed);
    INFO("seed ", seed, "\n", ljxOf(process));
    const std::optional<ir::Model> model = lowered({scratch.write("m.ljx", ljxOf(process))});
    std::mt19937 random(seed);
    for (int walk = 0; model && walk < 4; ++walk) {
      steps += requireSameWalk(process, *model, random);
    }
  }
  CHECK(steps > rounds * 20);
}

ir::Run randomRun(const ir::Model& model, std::mt19937& random) {
  constexpr std::size_t longest = 80;
  const ir::Interpreter interpreter(model);
  ir::Run run{interpreter.initialStates().front()};
  while (run.steps.size() < longest) {
    std::vector<ir::Outcome> next = interpreter.successors(run.finalState());
    std::erase_if(next, [&](const ir::Outcome& each) { return model.rules[each.step.rule].marksBound(); });
    if (next.empty()) {
      break;
    }
    run.steps.push_back(next[random() % next.size()]);
  }
  return run;
}

/// Violations last, so a run that keeps to the assumptions need only be judged at its end.
bool refutesForSome(const ir::Model& model, ir::Run run, const ir::Query& query) {
  const ir::Monitor& monitor = model.monitors[query.monitor()];
  std::set<ir::Value> instances = {ir::unmentioned(ir::Sort::ref(0), INT32_MAX)};
  for (const ir::Outcome& step : run.steps) {
    for (const ir::Occurrence& event : step.events) {
      const auto isAboutIt = [&](const ir::Monitor::Edge& edge) {
        return edge.arguments[0] == ir::Expr::constant(event.arguments[0]);
      };
      if (std::any_of(monitor.edges.begin(), monitor.edges.end(), isAboutIt)) {
        instances.insert(event.arguments[1]);
      }
    }
  }
  bool refuted = false;
  ir::forEachCombination(std::vector(monitor.parameters.size(), std::vector(instances.begin(), instances.end())),
                         [&](const std::vector<ir::Value>& arguments) {
                           run.monitorArguments = arguments;
                           return !(refuted = ir::refutes(model, run, query));
                         });
  return refuted;
}

TEST_CASE("on random orderings the engines agree, and no run refutes what they prove") {
  std::map<std::string, int> seen;
  for (int seed = 0; seed < randomRounds(12); ++seed) {
    const Scratch scratch;
    const JilProcess process = randomProcess(seed);
    const std::string properties = randomOrderings(process, seed);
    INFO("seed ", seed, "\n", ljxOf(process), properties);
    const std::vector<std::string> files = {scratch.write("m.ljx", ljxOf(process)),
                                            scratch.write("m.props", properties)};
    const std::optional<ir::Model> model = lowered(files);
    if (!model || model->objects.size() > 7) {
      continue;
    }
    const Checked enumerated({"check", files[0], files[1], "--engine=explicit", "--memory-limit=30"});
    const Checked analysed({"check", files[0], files[1], "--engine=flavers", "--memory-limit=30"});
    INFO(enumerated.text(), analysed.text());
    REQUIRE_FALSE(contains(enumerated.text() + analysed.text(), "replayed"));
    std::mt19937 random(seed);
    const std::vector<ir::Run> runs = {randomRun(*model, random), randomRun(*model, random), randomRun(*model, random)};
    for (const ir::Query& query : model->queries) {
      INFO(query.name);
      const std::set<std::string> verdicts = {enumerated.verdict(query.name), analysed.verdict(query.name)};
      // A trace through a forgotten stack may replay for one engine, where the other has to cut the recursion.
      REQUIRE((verdicts.size() == 1 || verdicts.contains("unknown") ||
               verdicts == std::set<std::string>{"bounded", "violated"}));
      ++seen[verdicts.size() == 1 ? *verdicts.begin() : "differ"];
      for (std::size_t index = 0; query.monitor() != ir::none && verdicts.contains("holds") && index < runs.size();
           ++index) {
        REQUIRE_FALSE(refutesForSome(*model, runs[index], query));
      }
    }
  }
  INFO(seen["holds"], " hold, ", seen["violated"], " violated, ", seen["bounded"], " bounded, ", seen["unknown"],
       " unknown, ", seen["differ"], " differ");
  CHECK(seen["unknown"] + seen["differ"] <= (seen["holds"] + seen["violated"]) / 10);
  CHECK(seen["holds"] * seen["violated"] > 0);
}

TEST_CASE("on sequential processes, summaries agree with enumeration") {
  std::map<std::string, int> seen;
  for (int seed = 0; seed < randomRounds(12); ++seed) {
    const Scratch scratch;
    JilProcess process = randomProcess(seed);
    for (JilStep& each : process) {
      if (each.kind == "parallel") {
        each.kind = "sequential";
      }
    }
    const std::string properties = randomOrderings(process, seed);
    INFO("seed ", seed, "\n", ljxOf(process), properties);
    const std::vector<std::string> files = {scratch.write("m.ljx", ljxOf(process)),
                                            scratch.write("m.props", properties)};
    const std::optional<ir::Model> model = lowered(files);
    if (!model || !ir::isSingleThreaded(*model)) {
      continue;
    }
    const Checked enumerated({"check", files[0], files[1], "--engine=explicit", "--memory-limit=30"});
    const Checked summarised({"check", files[0], files[1], "--engine=bpa", "--memory-limit=200"});
    INFO(enumerated.text(), summarised.text());
    REQUIRE_FALSE(contains(summarised.text(), "replayed"));
    for (const ir::Query& query : model->queries) {
      INFO(query.name);
      const std::string expected = enumerated.verdict(query.name);
      const std::string verdict = summarised.verdict(query.name);
      REQUIRE((verdict == expected || verdict == "unknown" || expected == "unknown" || expected == "bounded"));
      ++seen[verdict];
    }
  }
  INFO(seen["holds"], " hold, ", seen["violated"], " violated, ", seen["unknown"], " unknown");
  CHECK(seen["unknown"] <= (seen["holds"] + seen["violated"]) / 10);
  CHECK(seen["holds"] * seen["violated"] > 0);
}

} // namespace
} // namespace lowerc::test
