// Stubborn sets and symmetry against the search that leaves nothing out.
#include "backends/engines/explicit/engine.h"
#include "backends/engines/explicit/reduction/reducer.h"
#include "ir/semantics/replay.h"
#include "passes/registry.h"
#include "tests/support/program.h"
#include "tests/support/random_model.h"

#include <set>

namespace lowerc::test {
namespace {

/// What a reduction must keep of each answer, as text.
struct Essence {
  std::vector<std::string> answers;
  std::set<std::string> warnings;
  backends::Statistics statistics;
};

std::string lengthOfReplayed(const ir::Model& model, const std::optional<ir::Trace>& trace) {
  return !trace ? "-" : ir::replay(model, *trace) ? std::to_string(trace->steps.size()) : "no run";
}

std::string essenceOf(const ir::Model& model, const ir::Query& query, const backends::Answer& answer) {
  // Where a goal is lost, the whole graph shows the nearest such state and then a halt, and the reduced the nearest
  // halt.
  const auto* fair = std::get_if<ir::FairFormula>(&query.claim);
  const bool isShortest = fair == nullptr || !fair->formula.is(ir::AG) || fair->formula.isPlain(ir::AG);
  const std::string length = lengthOfReplayed(model, answer.trace);
  std::string text = query.name + ": " + std::to_string(static_cast<int>(answer.resolution)) + ", trace " +
                     (isShortest || length == "no run" ? length : "") + ", witness " +
                     lengthOfReplayed(model, answer.witness);
  std::set<std::string> findings;
  for (const backends::Finding& finding : answer.findings) {
    const bool isOnEvent = !model.monitors[query.monitor()].edges[finding.edge].event.empty();
    findings.insert(std::to_string(finding.edge) +
                    (isOnEvent ? model.rules[finding.trace.steps.back().rule].name : "") + " after " +
                    lengthOfReplayed(model, finding.trace));
  }
  text += ", findings " + ir::join({findings.begin(), findings.end()}, " ") + ", unreached";
  for (const std::size_t goal : answer.unreached) {
    text += " " + std::to_string(goal);
  }
  return text;
}

Essence essenceOf(ir::Model model, bool reduces) {
  constexpr std::uint64_t mostStates = 50'000;
  // So that the search does not stop early. The engine would refuse the query under fairness.
  model.fairness.clear();
  model.queries.push_back({.name = "always", .claim = ir::FairFormula{ir::Formula::apply(ir::AG, {ir::Expr()})}});
  ir::Warnings warnings;
  const backends::Solution report =
      backends::solve(backends::explicitEngine(), model, {.mostWork = mostStates, .reduces = reduces}, warnings);
  Essence essence{.statistics = report.statistics.value_or(backends::Statistics())};
  essence.statistics.complete = !report.hasGivenUp;
  for (std::size_t query = 0; query < model.queries.size(); ++query) {
    essence.answers.push_back(essenceOf(model, model.queries[query], report.answers[query]));
  }
  essence.answers.emplace_back(report.answers.back().boundRule == ir::none ? "within bounds" : "bounded");
  for (const ir::Diagnostic& warning : warnings.all()) {
    essence.warnings.insert(warning.code == ir::code::outOfRange ? warning.message : warning.code);
  }
  return essence;
}

/// Requires the same answers, and returns the states of the whole and of the reduced search.
std::pair<std::uint64_t, std::uint64_t> statesWithAndWithout(const ir::Model& model) {
  const Essence whole = essenceOf(model, false);
  const Essence reduced = essenceOf(model, true);
  if (whole.statistics.complete && reduced.statistics.complete) {
    CHECK(ir::join(reduced.answers, "\n") == ir::join(whole.answers, "\n"));
    CHECK(reduced.warnings == whole.warnings);
  }
  return {whole.statistics.states, reduced.statistics.states};
}

std::uint64_t reducedStatesOf(const std::string& declarations) {
  return statesWithAndWithout(parseLir("lir 1 model m " + declarations)).second;
}

std::string objectsOfClass(const std::string& owner, int count) {
  std::string text;
  for (int index = 0; index < count; ++index) {
    text += " object o" + std::to_string(index) + ": " + owner;
  }
  return text + " ";
}

TEST_CASE("a reduced search keeps verdicts, findings, warnings and the lengths of traces") {
  int smaller = 0;
  const int rounds = randomRounds(150);
  for (int seed = 0; seed < rounds; ++seed) {
    const std::string text = randomModel(Family::Threads, seed);
    INFO("seed ", seed, "\n", text);
    ir::Model model = parseLir(text);
    model = passes::runPasses(model, passes::pipelineFor(model, {ir::finiteFeatures}, false)).model;
    // The other queries would have the whole graph explored too.
    std::erase_if(model.queries, [&](const ir::Query& query) {
      const auto isOther = [](const ir::Formula& node) {
        return !node.isAtom() && !node.is(ir::AG) && !node.is(ir::EF) && !node.is(ir::Connective::And);
      };
      const auto* fair = std::get_if<ir::FairFormula>(&query.claim);
      return fair != nullptr && (!fair->conditions.empty() || fair->formula.contains(isOther));
    });
    const auto [whole, reduced] = statesWithAndWithout(model);
    smaller += reduced < whole ? 1 : 0;
  }
  CHECK(smaller >= rounds / 4);
}

TEST_CASE("threads that share nothing are explored one after another") {
  CHECK(reducedStatesOf("class T { location a location b location c final location d }" + objectsOfClass("T", 6) + R"(
    rule ab(t: T) { t: a -> b } rule bc(t: T) { t: b -> c } rule cd(t: T) { t: c -> d }
    query live = deadlock_free query each = EF o0 at c and EF o1 at c and EF o2 at c and EF o3 at b and EF o4 at b)") ==
        6 * 3 + 1);
}

TEST_CASE("a thread that loops on its own hides nothing of the others") {
  const std::string model =
      R"(object spinner { location a location b } object worker { location a location b location c }
    rule there { spinner: a -> b } rule back { spinner: b -> a } rule one { worker: a -> b } rule two { worker: b -> c }
    query safe = AG not worker at c query lasts = AG EF worker at b query spins = AG EF spinner at b)";
  CHECK(checkLir(model).failures() == "safe lasts");
  CHECK(checkLir(model).of("safe", "trace") == "2");
}

TEST_CASE("interchangeable objects are sorted, however they are named in data") {
  const std::string workers =
      "class W { final location out location inside field uses: 0..2 }" + objectsOfClass("W", 5) + R"(
    object lock { field owner: ref W }
    rule enter(w: W) { w: out -> inside when lock.owner = null do lock.owner := w do w.uses := (w.uses + 1) mod 3 }
    rule leave(w: W) { w: inside -> out when lock.owner = w do lock.owner := null }
    query alone = AG count(w: W | w at inside) <= 1 )";
  // The multisets of five counts with nobody in, and of four beside the count of the one who is.
  CHECK(reducedStatesOf(workers) == 21 + 3 * 15);
  // A query about one object leaves the other four to exchange, and its trace is about that one.
  const std::string singled = workers + "query never_twice = AG o3.uses < 2";
  CHECK(reducedStatesOf(singled) == 2 * 3 * 15 + 3 * 3 * 10);
  CHECK(checkLir(singled).of("never_twice", "trace") == "3");
  // Queries that are one another's images keep the whole symmetry.
  std::string each = workers;
  for (int index = 0; index < 5; ++index) {
    each += replaceAll("query q$ = AG o$.uses < 2 ", "$", std::to_string(index));
  }
  CHECK(reducedStatesOf(each) == 21 + 3 * 15);
  CHECK(checkLir(each).failures() == "q0 q1 q2 q3 q4");
}

/// An object `name` that takes a message of so many flags in one step, and then checks its first flag.
std::string receiverOfFlags(const std::string& name, int flags) {
  std::string fields;
  std::string effects;
  std::vector<std::string> parameters;
  for (int index = 0; index < flags; ++index) {
    fields += replaceAll(" field f$: bool", "$", std::to_string(index));
    effects += replaceAll(" do @.f$ := p$", "$", std::to_string(index));
    parameters.push_back("p" + std::to_string(index) + ": bool");
  }
  return replaceAll("object @ { location a location b final location c" + fields + " } rule @_takes(" +
                        ir::join(parameters, ", ") + ") { @: a -> b" + effects +
                        " } rule @_checks { @: b -> c when @.f0 } ",
                    "@", name);
}

/// The analyses behind stubborn sets, with any budget.
struct Analysed {
  Analysed(const ir::Model& model, ir::Work perTransition)
      : flat(backends::flatten(model, {})), stepper(flat, SIZE_MAX),
        system(flat, watches, backends::reduction::Domains(flat, budget), budget), circuit(system, budget),
        conflicts(system, perTransition, budget), isSticky(system.transitions()) {
    for (const ir::Id transition : cycleBreakers(system, budget)) {
      isSticky[transition] = true;
    }
  }

  struct Found {
    std::set<std::vector<backends::Word>> stuck;
    std::set<std::uint32_t> fired;
    std::size_t states = 0;
    bool isWhole = false;
  };

  Found search(ir::Work perState) const {
    constexpr std::uint64_t mostStates = 3000;
    backends::reduction::StubbornSets sets(system, circuit, conflicts, stepper.layout(), isSticky, perState, nullptr);
    Found found;
    const backends::Resources resources;
    backends::reduction::SideSearch search(stepper, resources,
                                           [&](const backends::Word* state, std::vector<std::uint32_t>& enabled) {
                                             if (enabled.empty()) {
                                               found.stuck.emplace(state, state + stepper.layout().words());
                                             } else if (perState > 0) {
                                               sets.select(state, enabled);
                                             }
                                             found.fired.insert(enabled.begin(), enabled.end());
                                           });
    found.isWhole = search.run(mostStates, [](std::uint32_t /*state*/) { return true; });
    found.states = search.size();
    return found;
  }

  ir::WorkBudget budget{UINT64_MAX};
  std::vector<backends::reduction::Watch> watches;
  backends::FlatModel flat;
  backends::Stepper stepper;
  backends::reduction::System system;
  backends::reduction::Circuit circuit;
  backends::reduction::Conflicts conflicts;
  std::vector<bool> isSticky;
};

TEST_CASE("stubborn sets keep the stuck states and the steps that fire, wherever their budgets run out") {
  constexpr ir::Work plenty = 1'000'000'000;
  int between = 0;
  const int rounds = randomRounds(60);
  for (int seed = 0; seed < rounds; ++seed) {
    const std::string text = randomModel(Family::Threads, seed);
    INFO("seed ", seed, "\n", text);
    ir::Model model = parseLir(text);
    model.queries.clear();
    model.monitors.clear();
    model = passes::runPasses(model, passes::pipelineFor(model, {ir::finiteFeatures}, false)).model;
    const Analysed unhindered(model, plenty);
    const Analysed::Found whole = unhindered.search(0);
    if (!whole.isWhole) {
      continue;
    }
    const std::size_t fewest = unhindered.search(plenty).states;
    for (const auto& [perTransition, perState] : std::vector<std::pair<ir::Work, ir::Work>>{
             {0, plenty}, {1000, plenty}, {4000, plenty}, {plenty, 30}, {plenty, 100}, {2000, 200}}) {
      const Analysed::Found found = Analysed(model, perTransition).search(perState);
      CHECK(found.stuck == whole.stuck);
      CHECK(found.fired == whole.fired);
      between += fewest < found.states && found.states < whole.states ? 1 : 0;
    }
  }
  CHECK(between >= rounds / 4);
}

TEST_CASE("a transition with too many neighbours is given up on at no cost") {
  const ir::Model model = parseLir("lir 1 model m " + receiverOfFlags("r", 8));
  ir::WorkBudget payer(UINT64_MAX);
  CHECK_FALSE(Analysed(model, 10'000).conflicts.of(0, &payer).has_value());
  CHECK(payer.used() == 0);
  CHECK(Analysed(model, 10'000'000).conflicts.of(0, &payer).value_or(std::vector<ir::Id>()).size() == 255);
  CHECK(payer.used() > 10'000);
}

TEST_CASE("the analyses give way to a plain search that takes less work") {
  const ir::Model model = parseLir("lir 1 model m " + receiverOfFlags("r", 10) + "query live = deadlock_free");
  const backends::FlatModel flat = backends::flatten(model, {});
  backends::Stepper stepper(flat, SIZE_MAX);
  const backends::Resources resources;
  CHECK_THROWS_AS(backends::reduction::Reducer(stepper, {}, resources, UINT64_MAX), ir::OutOfWork);
  const auto [whole, reduced] = statesWithAndWithout(model);
  CHECK(whole == 1 + 1024 + 512);
  CHECK(reduced == whole);
}

TEST_CASE("the plain trial goes on where it has stopped, and ends only with enough work") {
  const ir::Model model = parseLir("lir 1 model m " + receiverOfFlags("r", 8));
  const backends::FlatModel flat = backends::flatten(model, {});
  const backends::Stepper stepper(flat, SIZE_MAX);
  const backends::Resources resources;
  backends::reduction::PlainTrial trial(stepper, resources);
  CHECK_FALSE(trial.endsWithin(1000));
  CHECK_FALSE(trial.endsWithin(50'000));
  CHECK(trial.endsWithin(200'000));
}

TEST_CASE("a rule whose conflicts are not known leaves the other threads reduced") {
  const Checked checked = checkLir(receiverOfFlags("r", 13) + "class T { location a final location b }" +
                                       objectsOfClass("T", 12) + R"(rule ab(t: T) { t: a -> b }
    query live = deadlock_free query safe = AG (r at c -> r.f0))",
                                   {"--engine=explicit", "--passes=narrow"});
  CHECK(checked.failures() == "live");
  CHECK(checked.of("live", "trace") == "13");
  CHECK(std::stoi(checked["stats.states"]) < 20'000);
}

TEST_CASE("a reduced search whose states cost more than it saves gives way to the plain search") {
  // The sets halve the states, but each has to weigh 17 steps against one another.
  const Checked checked = checkLir(R"(object o { field a: 0..200 field b: 0..200 } object s { location p location q }
    rule up(k: 0..16) { when o.a < 200 do o.a := o.a + 1 }
    rule carry { when o.a = 200 and o.b < 200 do o.a := 0 do o.b := o.b + 1 }
    rule there(k: 0..17) { s: p -> q } rule back { s: q -> p } query live = deadlock_free)",
                                   {"--engine=explicit", "--passes=prune"});
  CHECK(checked.verdict("live") == "holds");
  CHECK(checked["stats.states"] == std::to_string(2 * 201 * 201));
}

TEST_CASE("a shop with eight clients is checked in few states") {
  const Checked checked({"check", projectPath("examples/shop/shop.bpel"), projectPath("examples/shop/client.bpel"),
                         "--bound", "instances=8", "--bound", "queue=8", "--engine=explicit"});
  CHECK(checked.status() == 0);
  CHECK(std::stoi(checked["stats.states"]) < 20'000);
}

} // namespace
} // namespace lowerc::test
