// Enumeration gives the shortest traces and every site, and is at once on most models, so `auto` starts with it. Where
// the states are many, it takes turns with dataflow analysis and with decision diagrams, each with a larger share. The
// shares are counted in work, not time, so that the results do not depend on the machine.
#include "tools/lowerc/check/engines.h"

#include "backends/engines/bpa/engine.h"
#include "backends/engines/explicit/engine.h"
#include "backends/engines/flavers/engine.h"
#include "backends/engines/symbolic/engine.h"
#include "backends/flat/flat_model.h"
#include "backends/flat/reachability.h"
#include "ir/logic/observation.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace lowerc::driver {

using namespace ir;
using backends::Answer;
using backends::Verdict;

namespace {

constexpr const char* tooManyStates = "the states are too many to enumerate";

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

/// To be called before a turn that may use up what is left.
void answerEarly(const Model& model, const Options& options, const EngineReport& report) {
  if (options.onEarlyAnswer == nullptr) {
    return;
  }
  for (const auto& [query, found] : llvm::zip(model.queries, report.answers)) {
    if (found.answer.verdict != Verdict::Unknown) {
      (*options.onEarlyAnswer)(query.name, found.answer, found.engine);
    }
  }
}

void tryDataflow(const Model& model, const Options& options, std::uint64_t states, EngineReport& report) {
  constexpr std::uint64_t workPerState = 15;
  const std::uint64_t mostWork = states * workPerState;
  const std::vector<Id> open =
      queriesWhere(report, [](const Answer& each) { return each.verdict == Verdict::Unknown; });
  std::vector<Answer> answers = backends::checkByFlavers(asking(model, open), {options.resources, true, mostWork});
  for (std::size_t index = 0; index < open.size(); ++index) {
    const Query& query = model.queries[open[index]];
    const Monitor* monitor = query.monitor() != none ? &model.monitors[query.monitor()] : nullptr;
    const bool isProof = answers[index].verdict == Verdict::Holds &&
                         (!backends::seeksGoals(model, query) && !backends::isAboutEnds(model, query));
    // Enumeration may still do better: it lists every site, and can show that no approximate rule ever fires.
    answers[index].mayHaveMore =
        !isProof && (answers[index].approximateRule != none || (monitor != nullptr && monitor->listsViolations()));
    if (answers[index].verdict != Verdict::Unknown) {
      report.answers[open[index]] = {std::move(answers[index]), "flavers", tooManyStates};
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

EngineReport decideBySets(const Model& model, const Options& options, const std::string& why,
                          std::function<bool(std::uint64_t)> goesOn, Warnings& warnings) {
  backends::SymbolicReport found =
      backends::checkSymbolically(model, {options.resources, options.showsStrategies, std::move(goesOn)}, warnings);
  EngineReport report{{}, found.statistics};
  for (Answer& answer : found.answers) {
    report.answers.push_back({std::move(answer), nameOf(Engine::Symbolic), why});
  }
  return report;
}

/// Why only the symbolic engine will do for the query; empty if enumeration would too.
std::string whyOnlySets(const Model& model, const Query& query, const Options& options) {
  if (const std::string feature = backends::obstacleToEnumeration(model, query); !feature.empty()) {
    return "only it takes " + feature;
  }
  const bool asksStrategy = Observation(model, query).has(Aspect::Strategies);
  return options.showsStrategies && asksStrategy ? "only it shows strategies" : "";
}

/// Gives the symbolic engine the queries that are open, and those that are for it alone. With `mostNodes`, it gives up
/// after making that many, and leaves the second kind aside.
void trySets(const Model& model, const Options& options, std::optional<std::uint64_t> mostNodes, EngineReport& report,
             Warnings& warnings) {
  std::vector<Id> open;
  for (Id id = 0; id < countOf(model.queries); ++id) {
    const Answer& answer = report.answers[id].answer;
    if (whyOnlySets(model, model.queries[id], options).empty()
            ? answer.verdict == Verdict::Unknown || (mostNodes && answer.mayHaveMore)
            : !mostNodes) {
      open.push_back(id);
    }
  }
  if (open.empty()) {
    return;
  }
  if (!mostNodes) {
    answerEarly(model, options, report);
  }
  const auto goesOn = [&](std::uint64_t nodes) { return nodes <= mostNodes.value_or(nodes); };
  EngineReport found = decideBySets(asking(model, open), options, tooManyStates, goesOn, warnings);
  report.statistics = report.statistics && report.statistics->transitions > 0U ? report.statistics : found.statistics;
  for (std::size_t index = 0; index < open.size(); ++index) {
    const std::string why = whyOnlySets(model, model.queries[open[index]], options);
    if (found.answers[index].answer.verdict != Verdict::Unknown || !why.empty()) {
      report.answers[open[index]] = std::move(found.answers[index]);
      report.answers[open[index]].why = why.empty() ? report.answers[open[index]].why : why;
    }
  }
}

/// A rough measure of how many initial states there may be, in bits.
double openBitsAtStart(const Model& model) {
  double bits = 0;
  for (const Field& field : llvm::make_filter_range(model.fields, std::mem_fn(&Field::arbitrary))) {
    const double values = field.sort.is(Sort::Kind::Enum) ? countOf(model.enumerations[field.sort.id].members)
                                                          : static_cast<double>(field.sort.high - field.sort.low) + 1;
    bits += std::log2(std::max(values, 2.0)) * countOf(model.objectsOf(field.owner));
  }
  return bits;
}

/// Where agents act at once, states multiply too fast for enumeration to get more than short turns: one at first, and
/// a longer one whenever the diagrams have taken several times as much work again.
EngineReport decideJointly(const Model& model, const Options& options, bool countStates, Warnings& warnings) {
  constexpr double mostOpenBits = 16;
  constexpr std::uint64_t firstStates = 30'000;
  constexpr std::uint64_t nodesPerState = 100;
  constexpr std::uint64_t growth = 8;
  std::string why = openBitsAtStart(model) > mostOpenBits ? "the model leaves much of its start open" : "";
  for (const Query& query : model.queries) {
    why = why.empty() ? whyOnlySets(model, query, options) : why;
  }
  backends::ExplicitOptions limits{options.resources, countStates, firstStates};
  std::optional<EngineReport> enumerated;
  const auto tryEnumerating = [&] {
    bool hasGivenUp = false;
    Warnings own;
    EngineReport report = enumerate(model, limits, hasGivenUp, own);
    limits.mostStates *= growth;
    const auto isOpen = [](const EngineAnswer& each) { return each.answer.verdict == Verdict::Unknown; };
    if (llvm::none_of(report.answers, isOpen) &&
        (!countStates || report.statistics.value_or(backends::Statistics()).complete)) {
      for (const Diagnostic& each : own.all()) {
        warnings.add(each.code, each.place, each.message);
      }
      enumerated = std::move(report);
    }
    return enumerated.has_value();
  };
  const auto goesOn = [&](std::uint64_t nodes) {
    return !enumerated && (!why.empty() || nodes < limits.mostStates * nodesPerState || !tryEnumerating());
  };
  if (why.empty() && tryEnumerating()) {
    return std::move(enumerated).value_or(EngineReport());
  }
  EngineReport report = decideBySets(model, options, why.empty() ? tooManyStates : why, goesOn, warnings);
  return std::move(enumerated).value_or(std::move(report));
}

EngineReport decideInterleaved(const Model& model, const Options& options, bool countStates, Warnings& warnings) {
  constexpr std::uint64_t growth = 10;
  constexpr std::uint64_t nodesPerState = 10;
  backends::ExplicitOptions limits = explicitOptions(options, countStates);
  const std::uint64_t unlimited = std::exchange(limits.mostStates, countStates ? limits.mostStates : quickStates);
  bool hasGivenUp = false;
  EngineReport report{std::vector<EngineAnswer>(model.queries.size(), {{}, nameOf(Engine::Explicit)})};
  if (backends::hasWideInput(model) && !model.queries.empty()) {
    trySets(model, options, quickStates * growth * nodesPerState, report, warnings);
    hasGivenUp = enumerateRest(model, limits, report, warnings);
  } else {
    report = enumerate(model, limits, hasGivenUp, warnings);
  }
  for (const std::uint64_t mostStates : {quickStates * growth, unlimited}) {
    if (hasGivenUp) {
      const std::uint64_t share = std::exchange(limits.mostStates, mostStates);
      answerEarly(model, options, report);
      tryDataflow(model, options, share, report);
      trySets(model, options, share * nodesPerState, report, warnings);
      answerEarly(model, options, report);
      hasGivenUp = enumerateRest(model, limits, report, warnings);
    }
  }
  trySets(model, options, std::nullopt, report, warnings);
  return report;
}

} // namespace

Model asking(Model model, const std::vector<Id>& queries) {
  const std::vector<Query> all = std::exchange(model.queries, {});
  for (const Id query : queries) {
    model.queries.push_back(all[query]);
  }
  return model;
}

Result EngineAnswer::sign(Result result) const {
  result.engine = engine;
  result.whyEngine = why;
  result.dataflow = answer.dataflow;
  result.method = answer.method;
  return result;
}

backends::ExplicitOptions explicitOptions(const Options& options, bool countStates) {
  return {.resources = options.resources,
          .countStates = countStates,
          .reduces = options.level != 0,
          .onEarlyAnswer = options.onEarlyAnswer};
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
  if (options.engine == Engine::Symbolic) {
    return decideBySets(model, options, "", nullptr, warnings);
  }
  if (options.engine != Engine::Auto) {
    bool hasGivenUp = false;
    return enumerate(model, explicitOptions(options, countStates), hasGivenUp, warnings);
  }
  return backends::hasJointRules(model) ? decideJointly(model, options, countStates, warnings)
                                        : decideInterleaved(model, options, countStates, warnings);
}

} // namespace lowerc::driver
