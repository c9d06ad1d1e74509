// The engine for counters and the checker of its certificates.
#include "backends/engines/cover/counters/checker.h"
#include "backends/engines/cover/counters/engine.h"
#include "frontends/registry.h"
#include "ir/semantics/replay.h"
#include "tests/support/program.h"
#include "tests/support/random_nets.h"

#include <set>

namespace lowerc::test {
namespace {

using backends::Answer;
using backends::CounterPlan;
using backends::Resolution;

constexpr std::uint64_t neverPairs = std::numeric_limits<std::uint64_t>::max();
constexpr CounterPlan backwardAlone{true, false, false, neverPairs};
constexpr CounterPlan noveltyAlone{false, true, false, neverPairs};
constexpr CounterPlan distanceAlone{false, false, true, neverPairs};
constexpr CounterPlan pairsAndBackward{true, false, false, 0};
constexpr CounterPlan pairsAndNovelty{false, true, false, 0};

ir::Model modelOfNet(const std::string& text) {
  ir::Warnings warnings;
  const Scratch scratch;
  return spec::frontend().lower({.files = {scratch.write("net.spec", text)}}, warnings).model;
}

ir::Expr forbiddenIn(const ir::Model& model) {
  return !model.expandPredicates(std::get<ir::FairFormula>(model.queries.front().claim).formula[0].condition());
}

Answer coverWithin(const ir::Model& model, const backends::Resources& resources, const CounterPlan& plan = {}) {
  ir::Warnings warnings;
  return backends::coverCounters({model, forbiddenIn(model), {.resources = resources, .wantsCertificate = true}},
                                 warnings, plan);
}

/// Empty if the certificate is accepted.
std::string rejectionOf(const ir::Model& model, const llvm::json::Object& certificate) {
  try {
    backends::checkCounterCertificate(model, forbiddenIn(model), certificate);
  } catch (const ir::Error& error) {
    CHECK(error.diagnostic().code == ir::code::badCertificate);
    return error.what();
  }
  return "";
}

/// Replays a violation and checks a proof. A search without end is stopped by memory, which is the same on every run.
Answer confirmedCoverage(const ir::Model& model, const CounterPlan& plan, std::size_t memoryBytes = 100'000) {
  Answer found = coverWithin(model, {.memoryBytes = memoryBytes}, plan);
  if (found.resolution == Resolution::Refuted) {
    const std::optional<ir::Run> run = ir::replay(model, found.trace.value_or(ir::Trace()));
    REQUIRE((run && ir::refutes(model, *run, model.queries.front())));
  } else if (found.resolution == Resolution::Proved) {
    REQUIRE(rejectionOf(model, *found.certificate) == "");
  }
  return found;
}

/// The verdict on which all plans that have one agree.
Resolution commonVerdict(const ir::Model& model) {
  std::set<Resolution> verdicts;
  for (const CounterPlan& plan : {backwardAlone, noveltyAlone, distanceAlone, pairsAndBackward, pairsAndNovelty}) {
    verdicts.insert(confirmedCoverage(model, plan).resolution);
  }
  verdicts.erase(Resolution::Stopped);
  REQUIRE(verdicts.size() <= 1);
  return verdicts.empty() ? Resolution::Stopped : *verdicts.begin();
}

/// Breadth first.
std::vector<ir::State> someStatesOf(const ir::Model& model) {
  constexpr std::size_t mostExpanded = 60;
  const ir::Interpreter interpreter(model, {ir::Number(0), ir::Number(1), ir::Number(2)});
  std::vector<ir::State> queue = interpreter.initialStates();
  std::set<ir::State> seen(queue.begin(), queue.end());
  for (std::size_t next = 0; next < std::min(queue.size(), mostExpanded); ++next) {
    for (ir::Outcome& outcome : interpreter.successors(queue[next])) {
      if (seen.insert(outcome.state).second) {
        queue.push_back(std::move(outcome.state));
      }
    }
  }
  return queue;
}

/// That the finite cells are as in the state, and the counters no smaller.
ir::Expr coversState(const ir::Model& model, const ir::State& state) {
  std::vector<ir::Expr> conditions;
  for (const auto& [id, object] : state.objects) {
    if (!model.classes[object.owner].locations.empty()) {
      conditions.push_back(ir::Expr::at(model.objectExpr(id), object.location));
    }
    for (const auto& [field, value] : object.fields) {
      const ir::Sort& sort = model.fields[field].sort;
      const ir::Op op = sort.isUnbounded() ? ir::Op::GreaterEqual : ir::Op::Equal;
      conditions.push_back(ir::Expr::apply(op, {model.read({id, field}), ir::Expr::constant(value, sort)}));
    }
  }
  return ir::allOf(conditions);
}

std::string whyNotCounters(const std::string& declarations) {
  try {
    coverWithin(parseLir(declarations + "\nquery q = AG false"), {});
  } catch (const ir::Error& error) {
    CHECK(error.diagnostic().code == ir::code::unsupported);
    return std::to_string(error.diagnostic().place.line) + ": " + error.what();
  }
  return "no error";
}

TEST_CASE("each search of random nets agrees with a naive one") {
  for (int seed = 0; seed < randomRounds(isSanitized() ? 15 : 300); ++seed) {
    const RandomNet net = randomNet(seed);
    INFO("seed ", seed, "\n", net.text);
    const ir::Model model = modelOfNet(net.text);
    const Resolution verdict = commonVerdict(model);
    if (net.reachesTarget || net.isExhausted) {
      REQUIRE(verdict == (net.reachesTarget ? Resolution::Refuted : Resolution::Proved));
    }
    if (net.isMonotone) {
      REQUIRE(confirmedCoverage(model, backwardAlone, 100'000'000).resolution != Resolution::Stopped);
    }
  }
}

TEST_CASE("each search of random counters beside finite cells agrees with the interpreter") {
  const int rounds = randomRounds(isSanitized() ? 3 : 80);
  int decided = 0;
  for (int seed = 0; seed < rounds; ++seed) {
    const std::string text = randomCounterModel(seed);
    INFO("seed ", seed, "\n", text);
    ir::Model model = parseLir(text);
    const std::vector<ir::State> states = someStatesOf(model);
    const auto isForbidden = [&](const ir::State& state) {
      return ir::evaluate(model, state, forbiddenIn(model)).truth();
    };
    const Resolution verdict = commonVerdict(model);
    REQUIRE((verdict != Resolution::Proved || std::none_of(states.begin(), states.end(), isForbidden)));
    decided += verdict == Resolution::Stopped ? 0 : 1;
    // A random target is seldom far from the start.
    model.queries.front().claim = ir::FairFormula{ir::Formula::apply(ir::AG, {!coversState(model, states.back())})};
    REQUIRE(commonVerdict(model) != Resolution::Proved);
  }
  CHECK(decided >= rounds * 3 / 4);
}

TEST_CASE("no proof for a net with a rule blocked is accepted for an unsafe net") {
  int rejected = 0;
  for (int seed = 0; seed < std::max(10, randomRounds(isSanitized() ? 10 : 150)); ++seed) {
    const RandomNet net = randomNet(seed);
    INFO("seed ", seed, "\n", net.text);
    const ir::Model model = modelOfNet(net.text);
    for (std::size_t rule = 0; net.reachesTarget && rule < model.rules.size(); ++rule) {
      ir::Model weaker = model;
      weaker.rules[rule].guard = ir::Expr::boolean(false);
      for (const CounterPlan& plan : {backwardAlone, noveltyAlone, pairsAndBackward}) {
        if (const Answer found = coverWithin(weaker, {.memoryBytes = 30'000}, plan); found.certificate != nullptr) {
          REQUIRE(rejectionOf(model, *found.certificate) != "");
          ++rejected;
        }
      }
    }
  }
  CHECK(rejected > 0);
}

TEST_CASE("a certificate is rejected for the part that is wrong") {
  const ir::Model model = modelOfNet("vars idle busy lock ghost rules\n"
                                     "idle >= 1, lock >= 1 -> idle' = idle - 1, lock' = lock - 1, busy' = busy + 1;\n"
                                     "busy >= 1 -> busy' = busy - 1, lock' = lock + 1, idle' = idle + 1;\n"
                                     "ghost >= 1 -> ghost' = 0, lock' = lock + 1;\n"
                                     "init busy = 0, lock = 1, ghost = 0 target busy >= 2");
  const auto rejection = [&](const std::string& key, const std::string& value, bool keepsInvariant = true) {
    const auto parsed = [](const std::string& text) { return llvm::cantFail(llvm::json::parse(text)); };
    llvm::json::Value whole = parsed(R"({"empty": ["ghost"], "exclusive": {}, "basis": [], "invariants": []})");
    llvm::json::Object& certificate = *whole.getAsObject();
    certificate["invariants"] = parsed(keepsInvariant ? R"([{"weights": ["busy", "lock"], "at_most": 1}])" : "[]");
    certificate[key] = parsed(value);
    return rejectionOf(model, certificate);
  };
  CHECK(rejection("basis", "[]") == "");
  CHECK(rejection("invariants", "[]") == "nothing rules out the target {busy: 2}");
  CHECK(rejection("empty", "[]") == "'rule_3' can increase the invariant {busy: 1, lock: 1}");
  CHECK(rejection("empty", R"(["ghost", "busy"])").starts_with("'rule_1' leads from {idle: 1, lock: 1} to a token"));
  CHECK(rejection("empty", R"(["lock"])").starts_with("a start marks"));
  CHECK(rejection("empty", R"(["spectre"])") == "the model has no place 'spectre'");
  CHECK(rejection("empty", "3") == "'empty' is missing, or no list");
  CHECK(rejection("invariants", R"([{"weights": ["busy", "lock"], "at_most": 0}])").starts_with("a start breaks"));
  CHECK(rejection("invariants", R"([{"weights": ["idle"], "at_most": 9}])").starts_with("a start breaks"));
  CHECK(rejection("invariants", R"([{"weights": [["busy", -1]], "at_most": 1}])").starts_with("a number of tokens"));

  CHECK(rejection("basis", R"([[["busy", 2]], ["busy", "lock"], [["lock", 2]]])", false) == "");
  CHECK(rejection("basis", R"([[["busy", 2]], ["busy", "lock"]])", false).starts_with("'rule_1' leads from"));
  CHECK(rejection("basis", R"([[["busy", 2, 2]]])", false) == "nothing rules out the target {busy: 2}");
  CHECK(rejection("basis", R"([["lock"]])").starts_with("a start covers"));

  CHECK(rejection("exclusive", R"({"busy": ["busy", "lock"], "lock": ["lock"]})", false) == "");
  CHECK(rejection("exclusive", R"({"busy": ["busy", "lock"]})", false).starts_with("'rule_1' leads from"));

  CHECK(rejection("reachable", R"([[["idle", "any"], "lock"], [["idle", "any"], "busy"]])") == "");
  CHECK(rejection("reachable", R"([[["idle", "any"], "lock"]])").ends_with("a marking that is not listed"));
  CHECK(rejection("reachable", R"([["lock"]])") == "the start {idle: any, lock: 1} is not listed");
}

TEST_CASE("a model outside the fragment is refused with the place and the reason") {
  const std::string counters = "object o { field x: integer field y: integer field small: 0..3 }\n";
  const auto whyNotRule = [&](const std::string& rule) {
    return whyNotCounters(counters + "rule grow { do o.x := o.x + 1 do o.y := o.y + 1 }\nrule r" + rule);
  };
  CHECK(whyNotRule("{ do o.x := o.x - 1 }") == "5: the guard does not keep 'o.x' from becoming negative");
  CHECK(whyNotRule("{ when o.x > 0 do o.x := o.x - 1 }") == "no error");
  CHECK(whyNotRule("{ when o.x > o.y }").starts_with("5: counters are compared with one another"));
  CHECK(whyNotRule("{ do o.x := o.x - o.y }").starts_with("5: a counter is subtracted"));
  CHECK(whyNotRule("{ do o.x := o.x * o.y }").starts_with("5: counters can only be added up"));
  CHECK(whyNotRule("{ do o.small := o.x }").starts_with("5: a counter is copied into"));
  CHECK(whyNotRule("(n: integer) { do o.x := n }").starts_with("5: the parameter 'n'"));
  CHECK(whyNotRule("{ do delete o }").starts_with("5: objects are made or deleted"));
  CHECK(whyNotCounters("object o { field x: integer = any }") == "3: nothing keeps 'o.x' from starting negative");
  CHECK(whyNotCounters("object o { field x: integer = any }\ninitially o.x != 0").starts_with("3: nothing keeps"));
  CHECK(whyNotCounters("object o { field s: string = any }") == "3: 'o.s' is neither finite nor an integer");
}

TEST_CASE("finite cells that a rule only overwrites, or that start with any value, do not multiply") {
  std::string fields;
  std::string effects;
  for (int index = 0; index < 30; ++index) {
    const std::string number = std::to_string(index);
    fields += " field open" + number + ": bool = any field bit" + number + ": bool";
    effects += " do o.bit" + number + " := not o.bit" + number;
  }
  const ir::Model model = parseLir("object o { field n: integer" + fields + " }\nrule flip { do o.n := o.n + 1" +
                                   effects + " }\nquery q = AG not (o.n >= 2 and o.bit7 and o.open9)");
  CHECK(confirmedCoverage(model, {}, 10'000'000).trace.value_or(ir::Trace()).steps.size() == 3);
}

/// Workers take a token each through `length` stages, which gives all searches something to do.
std::string pipelineNet(int length, int workers) {
  std::string names = "s0";
  std::string rules;
  std::string start = "s0 >= 1";
  for (int stage = 1; stage <= length; ++stage) {
    const std::string number = std::to_string(stage);
    names += " s" + number;
    start += ", s" + number + " = 0";
    rules +=
        replaceAll(replaceAll("sA >= 1 -> sA' = sA - 1, sB' = sB + 1;\n", "A", std::to_string(stage - 1)), "B", number);
  }
  return "vars " + names + " rules " + rules + " init " + start + " target s" + std::to_string(length) +
         " >= " + std::to_string(workers);
}

TEST_CASE("the number of threads changes neither the trace nor the method") {
  const ir::Model model = modelOfNet(pipelineNet(50, 8));
  const auto outcome = [&](unsigned threads) {
    const Answer found = coverWithin(model, {.threads = threads});
    std::string text = found.method;
    for (const ir::Step& step : found.trace.value_or(ir::Trace()).steps) {
      text += " " + std::to_string(step.rule);
    }
    REQUIRE(found.resolution == Resolution::Refuted);
    return text;
  };
  const std::string alone = outcome(1);
  CHECK(outcome(2) == alone);
  CHECK(outcome(5) == alone);
}

TEST_CASE("a search of counters that runs out of time or memory is unknown") {
  const ir::Model model = modelOfNet(pipelineNet(50, 8));
  const Answer late = coverWithin(model, {.deadline = std::chrono::steady_clock::time_point::min()});
  CHECK(late.resolution == Resolution::Stopped);
  CHECK(late.stop.reason == "the time limit was reached");
  const Answer cramped = coverWithin(model, {.memoryBytes = 1000});
  CHECK(cramped.resolution == Resolution::Stopped);
  CHECK(cramped.stop.reason == "the memory limit was reached");
}

} // namespace
} // namespace lowerc::test
