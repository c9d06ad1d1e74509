// Enumeration gives the shortest traces and every site, and is at once on most models, so `auto` starts with it. Where
// the states are many, it takes turns with dataflow analysis and with decision diagrams, each with a larger share. The
// shares are counted in work, not time, so that the results do not depend on the machine.
#include "tools/lowerc/check/portfolio.h"

#include "backends/flat/flat_model.h"
#include "backends/registry.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace lowerc::driver {

using namespace ir;
using backends::Answer;
using backends::Stop;
using backends::unlimited;

namespace {

constexpr const char* tooManyStates = "the states are too many to enumerate";

struct Turn {
  enum class When { Always, WideInput, AfterGivingUp };
  enum class Takes {
    Open,       ///< The queries without an answer.
    Improvable, ///< Also those whose answer may lack sites, or rest on an approximation that never fires.
    Rest,       ///< Those without an answer, and those that only the symbolic engine takes.
  };

  const char* engine;
  /// In the engine's own unit.
  Work mostWork;
  When when;
  Takes takes;
};

/// Where one agent moves at a time. The shares of a round take about equally long.
constexpr std::array interleavedTurns = {
    // clang-format off
    Turn{"symbolic", 20'000'000,  Turn::When::WideInput,     Turn::Takes::Improvable},
    Turn{"explicit", quickStates, Turn::When::Always,        Turn::Takes::Improvable},
    Turn{"flavers",  3'000'000,   Turn::When::AfterGivingUp, Turn::Takes::Open},
    Turn{"symbolic", 2'000'000,   Turn::When::AfterGivingUp, Turn::Takes::Improvable},
    Turn{"explicit", 2'000'000,   Turn::When::AfterGivingUp, Turn::Takes::Improvable},
    Turn{"flavers",  30'000'000,  Turn::When::AfterGivingUp, Turn::Takes::Open},
    Turn{"symbolic", 20'000'000,  Turn::When::AfterGivingUp, Turn::Takes::Improvable},
    Turn{"explicit", unlimited,   Turn::When::AfterGivingUp, Turn::Takes::Improvable},
    Turn{"symbolic", unlimited,   Turn::When::Always,        Turn::Takes::Rest},
    // clang-format on
};

/// Why only the symbolic engine will do for the query; empty if enumeration would too.
std::string whyOnlySymbolic(const EngineTask& task, Id query) {
  const Observation observation(task.model, task.model.queries[query]);
  if (const Aspects beyond = observation.aspects() - backends::engineNamed("explicit").accepts.aspects;
      !beyond.empty()) {
    return std::string("only it takes ") + describe(beyond.first());
  }
  return task.settings.showsStrategies && observation.has(Aspect::Strategies) ? "only it shows strategies" : "";
}

/// Keeps the answer that says more. If only the further engine takes the query, its stop says more than a refusal.
void takeOver(EngineAnswer& known, EngineAnswer further, bool isOnlyEngine) {
  std::vector<Result::Attempt> turns = std::move(known.turns);
  const bool isFirst = turns.empty();
  llvm::append_range(turns, further.turns);
  if (isFirst || (isOnlyEngine && known.answer.isStopped()) || !further.answer.isStopped() ||
      (known.answer.isStopped() && further.answer.stop.cause > known.answer.stop.cause)) {
    known = std::move(further);
  }
  known.turns = std::move(turns);
}

class InterleavedPortfolio {
public:
  explicit InterleavedPortfolio(const EngineTask& task)
      : task_(task), report_{std::vector<EngineAnswer>(task.model.queries.size())} {}

  EngineReport run() {
    for (const Turn& turn : interleavedTurns) {
      const bool isDue =
          turn.when == Turn::When::Always ||
          (turn.when == Turn::When::WideInput ? backends::hasWideInput(task_.model) : report_.hasGivenUp);
      if (isDue) {
        take(turn);
      }
    }
    return std::move(report_);
  }

private:
  bool takes(const Turn& turn, Id query) const {
    const Answer& answer = report_.answers[query].answer;
    if (turn.engine == std::string("symbolic") && !whyOnlySymbolic(task_, query).empty()) {
      return turn.takes == Turn::Takes::Rest;
    }
    return answer.isStopped() || (turn.takes == Turn::Takes::Improvable && answer.mayHaveMore);
  }

  void answerEarly() const {
    for (Id query = 0; task_.onEarlyAnswer && query < countOf(report_.answers); ++query) {
      if (!report_.answers[query].answer.isStopped()) {
        task_.onEarlyAnswer(query, report_.answers[query]);
      }
    }
  }

  void take(const Turn& turn) {
    const bool enumerates = turn.engine == std::string("explicit");
    const std::vector<Id> open = filterToVector(idsOf(report_.answers), [&](Id query) { return takes(turn, query); });
    // Without a query, the states are still counted.
    if (open.empty() && !(enumerates && report_.answers.empty())) {
      report_.hasGivenUp = report_.hasGivenUp && !enumerates;
      return;
    }
    answerEarly();
    const std::optional<Model> part =
        open.size() < report_.answers.size() ? std::optional(backends::withQueries(task_.model, open)) : std::nullopt;
    EngineTask own{part ? *part : task_.model, task_.settings, task_.warnings};
    own.settings.mostWork = enumerates && own.settings.countsStates ? unlimited : turn.mostWork;
    if (task_.onEarlyAnswer) {
      own.onEarlyAnswer = [&](Id index, EngineAnswer found) { task_.onEarlyAnswer(open[index], std::move(found)); };
    }
    EngineReport found = runAlone(backends::engineNamed(turn.engine), own);
    if (enumerates) {
      report_.hasGivenUp = found.hasGivenUp;
    }
    const bool hasEnumerated = report_.statistics && report_.statistics->transitions > 0U;
    if (found.statistics && (enumerates || !hasEnumerated)) {
      report_.statistics = found.statistics;
    }
    for (std::size_t index = 0; index < open.size(); ++index) {
      const std::string why = enumerates ? "" : whyOnlySymbolic(task_, open[index]);
      if (!enumerates) {
        found.answers[index].why = why.empty() ? tooManyStates : why;
      }
      takeOver(report_.answers[open[index]], std::move(found.answers[index]),
               !why.empty() && turn.takes == Turn::Takes::Rest);
    }
  }

  const EngineTask& task_;
  EngineReport report_;
};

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
EngineReport runJointPortfolio(const EngineTask& task) {
  constexpr double mostOpenBits = 16;
  constexpr Work firstStates = 30'000;
  constexpr Work nodesPerState = 100;
  constexpr Work growth = 8;
  std::string why = openBitsAtStart(task.model) > mostOpenBits ? "the model leaves much of its start open" : "";
  for (Id query = 0; why.empty() && query < countOf(task.model.queries); ++query) {
    why = whyOnlySymbolic(task, query);
  }
  EngineReport report{std::vector<EngineAnswer>(task.model.queries.size())};
  const auto note = [&](EngineReport found) {
    for (std::size_t query = 0; query < found.answers.size(); ++query) {
      found.answers[query].turns.insert(found.answers[query].turns.begin(), report.answers[query].turns.begin(),
                                        report.answers[query].turns.end());
    }
    report = std::move(found);
  };
  backends::Settings limited{task.settings.resources, firstStates, task.settings.countsStates};
  bool hasEnumerated = false;
  const auto tryEnumerating = [&] {
    Warnings own;
    note(runAlone(backends::engineNamed("explicit"), {task.model, limited, own}));
    limited.mostWork *= growth;
    hasEnumerated = llvm::none_of(report.answers, [](const EngineAnswer& each) { return each.answer.isStopped(); }) &&
                    (!limited.countsStates || report.statistics.value_or(backends::Statistics()).complete);
    if (hasEnumerated) {
      for (const Diagnostic& each : own.all()) {
        task.warnings.add(each.code, each.place, each.message);
      }
    }
    return hasEnumerated;
  };
  if (why.empty() && tryEnumerating()) {
    return report;
  }
  const std::function<bool(Work)> goesOn = [&](Work nodes) {
    return !hasEnumerated && (!why.empty() || nodes < limited.mostWork * nodesPerState || !tryEnumerating());
  };
  EngineTask symbolic{task.model, task.settings, task.warnings};
  symbolic.settings.goesOn = &goesOn;
  EngineReport found = runAlone(backends::engineNamed("symbolic"), symbolic);
  if (!hasEnumerated) {
    for (EngineAnswer& each : found.answers) {
      each.why = why.empty() ? tooManyStates : why;
    }
    note(std::move(found));
  }
  return report;
}

} // namespace

Result EngineAnswer::attribute(Result result) const {
  result.engine = engine;
  result.whyEngine = why;
  result.dataflow = answer.dataflow;
  result.method = answer.method;
  if (result.verdict == Verdict::Holds) {
    result.proof = answer.certificate;
  }
  return result;
}

EngineReport runAlone(const backends::Engine& engine, const EngineTask& task) {
  const std::function<void(const std::string&, const Answer&)> onEarlyAnswer = [&](const std::string& query,
                                                                                   const Answer& answer) {
    task.onEarlyAnswer(findNamed(task.model.queries, query), {answer, engine.name});
  };
  backends::Settings settings = task.settings;
  settings.onEarlyAnswer = task.onEarlyAnswer ? &onEarlyAnswer : nullptr;
  backends::Solution solution = backends::solve(engine, task.model, settings, task.warnings);
  EngineReport report{{}, std::move(solution.statistics), solution.hasGivenUp};
  for (Answer& answer : solution.answers) {
    const Result::Attempt turn{.engine = engine.name, .resolution = answer.resolution, .stop = answer.stop};
    report.answers.push_back({std::move(answer), engine.name, "", {turn}});
  }
  return report;
}

EngineReport runPortfolio(const EngineTask& task) {
  return backends::hasJointRules(task.model) ? runJointPortfolio(task) : InterleavedPortfolio(task).run();
}

} // namespace lowerc::driver
