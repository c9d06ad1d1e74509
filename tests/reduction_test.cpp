// Stubborn sets and symmetry against the search that leaves nothing out.
#include "backends/explicit/engine.h"
#include "ir/replay.h"
#include "passes/pass.h"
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
  const bool isShortest = !query.formula.is(ir::Op::AG) || query.formula.isPlain(ir::Op::AG);
  const std::string length = lengthOfReplayed(model, answer.trace);
  std::string text = query.name + ": " + std::to_string(static_cast<int>(answer.verdict)) + ", trace " +
                     (isShortest || length == "no run" ? length : "") + ", witness " +
                     lengthOfReplayed(model, answer.witness);
  std::set<std::string> findings;
  for (const backends::Finding& finding : answer.findings) {
    const bool isOnEvent = !model.monitors[query.monitor].edges[finding.edge].event.empty();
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
  model.queries.push_back({.name = "always", .formula = ir::Expr::apply(ir::Op::AG, {ir::Expr()})});
  ir::Warnings warnings;
  const backends::ExplicitReport report =
      backends::checkExplicitly(model, {.mostStates = mostStates, .reduces = reduces}, warnings);
  Essence essence{.statistics = report.statistics};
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
    model = passes::runPasses(model, passes::defaultPipeline(model, false)).model;
    // The other queries would have the whole graph explored too.
    std::erase_if(model.queries, [&](const ir::Query& query) {
      const auto isOther = [](const ir::Expr& node) {
        return node.isModal() && !node.is(ir::Op::AG) && !node.is(ir::Op::EF) && !node.is(ir::Op::And);
      };
      return query.formula.contains(isOther);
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

TEST_CASE("a shop with eight clients is checked in few states") {
  const Checked checked({"check", projectPath("examples/shop/shop.bpel"), projectPath("examples/shop/client.bpel"),
                         "--bound", "instances=8", "--bound", "queue=8", "--engine=explicit"});
  CHECK(checked.status() == 0);
  CHECK(std::stoi(checked["stats.states"]) < 20'000);
}

} // namespace
} // namespace lowerc::test
