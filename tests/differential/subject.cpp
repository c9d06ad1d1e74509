#include "tests/differential/subject.h"

#include "ir/analysis/features.h"
#include "ir/logic/formulas.h"
#include "ir/logic/problem.h"
#include "ir/text/lir.h"
#include "tests/support/random_model.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::test {

using namespace ir;

namespace {

std::string otherVerdict(const std::string& verdict) {
  return verdict == "holds" ? "violated" : "holds";
}

bool hasAssumption(const Model& model) {
  return llvm::any_of(model.monitors, [](const Monitor& monitor) { return monitor.kind == Monitor::Kind::Assume; });
}

bool takesUnboundedInput(const Model& model) {
  const auto isUnbounded = [](const Parameter& parameter) { return parameter.sort.isUnbounded(); };
  return llvm::any_of(model.rules, [&](const Rule& rule) { return llvm::any_of(rule.parameters, isUnbounded); });
}

/// The interpreter is slow, so it stops early, and the unoptimised engines then take its place.
Oracle interpret(const Model& model) {
  const bool doSamplesSuffice = !takesUnboundedInput(model) || llvm::is_contained(model.notes, samplesSuffice);
  // It follows each instance of a monitor through all steps by itself.
  const auto hasManyInstances = [](const Monitor& monitor) { return monitor.parameters.size() > 1; };
  const std::size_t mostSteps = llvm::any_of(model.monitors, hasManyInstances) ? 100 : doSamplesSuffice ? 2500 : 300;
  constexpr std::size_t mostObjects = 7;
  return consultOracle(model, {randomSamples(), doSamplesSuffice, mostSteps, mostObjects});
}

/// Another source that the model may stand for: no approximate rule is real, and each unknown value is the first.
Model sparestSource(Model model) {
  for (Rule& rule : model.rules) {
    rule.guard = rule.guard && Expr::boolean(rule.approximate.empty());
    for (const Parameter& parameter : rule.parameters) {
      if (!parameter.approximate.empty()) {
        rule.guard = rule.guard && equal(parameter.expr(), Expr::constant(Value::defaultOf(parameter.sort)));
      }
    }
  }
  return model;
}

/// The verdict that only all runs together can give; empty if the query is not about what can be reached.
std::string verdictOfAllRuns(const Model& model, const Query& query) {
  if (!std::holds_alternative<FairFormula>(query.claim)) {
    return query.monitor() != none && model.monitors[query.monitor()].kind == Monitor::Kind::Goal ? "violated"
                                                                                                  : "holds";
  }
  const auto [formula, fairness] = fairFormulaOf(model, query);
  // One of several initial states may lead neither to the goal nor to a bound.
  const bool isGoal = formula.isPlain(EF) && Features(model).use(Feature::ArbitraryStart) == nullptr;
  return !fairness.empty() ? "" : formula.isPlain(AG) ? "holds" : isGoal ? "violated" : "";
}

} // namespace

Subject::Subject(std::string text)
    : text_(std::move(text)), model_(parseLir(text_)), path_(scratch_.write("m.lir", text_)),
      isStatic_(Features(model_).firstOf({Feature::Calls, Feature::DynamicObjects}) == nullptr) {
  const Oracle oracle = interpret(model_);
  learnFrom(oracle, "the interpreter");
  if (llvm::any_of(model_.rules, [](const Rule& rule) { return rule.isApproximate(); })) {
    learnFrom(interpret(sparestSource(model_)), "the interpreter, without the approximate steps,");
  }
  learnAboutDoubts(oracle);
  hasStart_ = oracle.hasStart;
  if (llvm::is_contained(oracle.verdicts, "")) {
    learnFromUnoptimisedCheck();
  }
  if (isStatic_ && oracle.isComplete && Features(model_).use(Feature::UnboundedData) == nullptr &&
      !hasAssumption(model_)) {
    states_ = oracle.states;
  }
}

bool Subject::hasMarkedRules() const {
  return llvm::any_of(model_.rules, [](const Rule& rule) { return rule.isApproximate() || rule.marksBound(); });
}

void Subject::learnFrom(const Oracle& oracle, const std::string& who) {
  for (Id id = 0; id < countOf(model_.queries); ++id) {
    Expectation& expected = expectations_[model_.queries[id].name];
    if (const std::string& verdict = oracle.verdicts[id]; !verdict.empty()) {
      expected.wrong.emplace(otherVerdict(verdict), who + " says " + verdict);
      expected.isInterpreted = true;
    }
  }
}

void Subject::learnAboutDoubts(const Oracle& oracle) {
  for (Id id = 0; id < countOf(model_.queries); ++id) {
    const Query& query = model_.queries[id];
    Expectation& expected = expectations_[query.name];
    const std::string ofAllRuns = verdictOfAllRuns(model_, query);
    if (oracle.reachesBound && !ofAllRuns.empty()) {
      expected.wrong.emplace(ofAllRuns, "a bound is reached");
    }
    if (!oracle.isComplete || !isStatic_ || oracle.verdicts[id].empty() || oracle.takesApproximateStep) {
      continue;
    }
    expected.isDecidable = !oracle.reachesBound || (ofAllRuns == "holds" && oracle.verdicts[id] == "violated");
    expected.shortest = oracle.shortest[id];
    if (!oracle.offenders[id].empty() && !hasAssumption(model_)) {
      std::set<int>& lines = expected.offendingLines.emplace();
      for (const Id rule : oracle.offenders[id]) {
        lines.insert(model_.rules[rule].origin.place.line);
      }
    }
  }
}

void Subject::learnFromUnoptimisedCheck() {
  // `auto` would start with the solvers where objects come and go, and only the symbolic engine takes every formula.
  const std::string engine = isStatic_ ? "--engine=auto" : "--engine=symbolic";
  const Checked checked({"check", path_, "-O0", engine, "--threads=1", "--time-limit=0.3"});
  isLarge_ = isStatic_ && !takesUnboundedInput(model_) && contains(checked.text(), "time limit");
  for (auto& [query, expected] : expectations_) {
    const std::string verdict = checked.verdict(query);
    if (!expected.isInterpreted && (verdict == "holds" || verdict == "violated")) {
      expected.wrong.emplace(otherVerdict(verdict), "-O0 " + engine + " says " + verdict);
      expected.isDecidable = isStatic_ && !takesUnboundedInput(model_) && !hasMarkedRules();
    }
  }
}

std::string plainText(Model model) {
  const auto forgetIn = [](auto& list) {
    for (auto& each : list) {
      each.origin.place = {};
    }
  };
  const auto forget = [&](auto&... lists) { (forgetIn(lists), ...); };
  forget(model.classes, model.fields, model.objects, model.agents, model.predicates, model.rules, model.monitors,
         model.queries);
  for (Rule& rule : model.rules) {
    rule.excerpt.clear();
  }
  return print(model);
}

} // namespace lowerc::test
