// Enumeration gives the shortest traces and every site, and is at once on most models, so `auto` starts with it. Where
// the states are many, it takes turns with dataflow analysis, each with a larger share, and has the last word. The
// shares are counted in work, not time, so that the results do not depend on the machine.
#include "tools/lowerc/engines.h"

#include "backends/bpa/engine.h"
#include "backends/explicit/engine.h"
#include "backends/flavers/engine.h"

namespace lowerc::driver {

using namespace ir;
using backends::Answer;
using backends::Verdict;

namespace {

EngineReport enumerate(const Model& model, const backends::ExplicitOptions& options, bool& hasGivenUp,
                       Warnings& warnings) {
  backends::ExplicitReport found = backends::checkExplicitly(model, options, warnings);
  hasGivenUp = found.hasGivenUp;
  EngineReport report{{}, found.statistics};
  for (Answer& answer : found.answers) {
    report.answers.push_back({std::move(answer), "explicit"});
  }
  return report;
}

std::vector<Id> queriesWhere(const EngineReport& report, const std::function<bool(const Answer&)>& test) {
  std::vector<Id> queries;
  for (Id id = 0; id < countOf(report.answers); ++id) {
    if (test(report.answers[id].answer)) {
      queries.push_back(id);
    }
  }
  return queries;
}

/// The model with only these queries. Its monitors keep their positions, by which traces name them.
Model asking(Model model, const std::vector<Id>& queries) {
  const std::vector<Query> all = std::exchange(model.queries, {});
  for (const Id query : queries) {
    model.queries.push_back(all[query]);
  }
  return model;
}

void tryDataflow(const Model& model, const Options& options, std::uint64_t states, EngineReport& report) {
  constexpr std::uint64_t workPerState = 15;
  const std::uint64_t mostWork = states * workPerState;
  const std::vector<Id> open =
      queriesWhere(report, [](const Answer& each) { return each.verdict == Verdict::Unknown; });
  std::vector<Answer> answers = backends::checkByFlavers(asking(model, open), {options.resources, true, mostWork});
  for (std::size_t index = 0; index < open.size(); ++index) {
    const Query& query = model.queries[open[index]];
    const Monitor* monitor = query.monitor != none ? &model.monitors[query.monitor] : nullptr;
    const bool isProof =
        answers[index].verdict == Verdict::Holds &&
        (query.formula.isPlain(Op::AG) || (monitor != nullptr && monitor->kind == Monitor::Kind::Never));
    // Enumeration may still do better: it lists every site, and can show that no approximate rule ever fires.
    answers[index].mayHaveMore =
        !isProof && (answers[index].approximateRule != none || (monitor != nullptr && monitor->listsOffences()));
    if (answers[index].verdict != Verdict::Unknown) {
      report.answers[open[index]] = {std::move(answers[index]), "flavers",
                                     "the model has more than " + std::to_string(states) + " states"};
    }
  }
}

/// Returns whether it has given up on a query.
bool enumerateRest(const Model& model, const backends::ExplicitOptions& limits, EngineReport& report,
                   Warnings& warnings) {
  const std::vector<Id> open =
      queriesWhere(report, [](const Answer& each) { return each.verdict == Verdict::Unknown || each.mayHaveMore; });
  if (open.empty()) {
    return false;
  }
  bool hasGivenUp = false;
  EngineReport rest = enumerate(asking(model, open), limits, hasGivenUp, warnings);
  report.statistics = rest.statistics;
  for (std::size_t index = 0; index < open.size(); ++index) {
    if (rest.answers[index].answer.verdict != Verdict::Unknown ||
        report.answers[open[index]].answer.verdict == Verdict::Unknown) {
      report.answers[open[index]] = std::move(rest.answers[index]);
    }
  }
  return hasGivenUp;
}

} // namespace

Result EngineAnswer::sign(Result result) const {
  result.engine = engine;
  result.whyEngine = why;
  result.dataflow = answer.dataflow;
  result.method = answer.method;
  return result;
}

EngineReport runBpa(const Model& model, const Options& options, const std::string& why) {
  EngineReport report;
  for (Answer& answer : backends::checkByBpa(model, options.resources)) {
    report.answers.push_back({std::move(answer), nameOf(Engine::Bpa), why});
  }
  return report;
}

EngineReport runEngines(const Model& model, const Options& options, bool countStates, Warnings& warnings) {
  if (options.engine == Engine::Flavers) {
    EngineReport report;
    for (Answer& answer : backends::checkByFlavers(model, {options.resources, options.refines})) {
      report.answers.push_back({std::move(answer), "flavers"});
    }
    return report;
  }
  backends::ExplicitOptions limits{options.resources, countStates};
  const std::uint64_t unlimited = limits.mostStates;
  limits.mostStates = options.engine == Engine::Auto && !countStates ? quickStates : unlimited;
  bool hasGivenUp = false;
  EngineReport report = enumerate(model, limits, hasGivenUp, warnings);
  if (!hasGivenUp) {
    return report;
  }
  constexpr std::uint64_t growth = 10;
  for (const std::uint64_t mostStates : {quickStates * growth, unlimited}) {
    tryDataflow(model, options, std::exchange(limits.mostStates, mostStates), report);
    if (!enumerateRest(model, limits, report, warnings)) {
      break;
    }
  }
  return report;
}

} // namespace lowerc::driver
