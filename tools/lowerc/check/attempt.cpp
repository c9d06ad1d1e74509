#include "tools/lowerc/check/attempt.h"

#include "backends/registry.h"
#include "tools/lowerc/check/judge.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;
using backends::Answer;
using backends::Stop;

namespace {

/// Describing many findings takes long, so the first goes into the ledger by itself.
Answer withFirstFinding(Answer answer) {
  answer.findings.resize(std::min<std::size_t>(answer.findings.size(), 1));
  answer.mayHaveMore = true;
  return answer;
}

} // namespace

backends::Engine firstEngineOf(const Attempt& attempt, const Options& options) {
  return attempt.engine ? *attempt.engine : backends::engineNamed(options.isAuto() ? "explicit" : options.engine);
}

Solved solve(Checking& checking, const Attempt& attempt, const Model& model, const Attempt::Queries& queries) {
  const Options& options = checking.options;
  const backends::Engine engine = firstEngineOf(attempt, options);
  const bool isPortfolio = !attempt.engine && options.isAuto();
  Solved solved{std::make_shared<Prepared>()};
  Attempt::Queries taken;
  for (const Id query : queries) {
    // The states of a finite model are counted even for a query that the engine does not take.
    if (const Stop refusal = attempt.engine ? refusalOf(engine, model, model.queries[query]) : Stop();
        !refusal.empty()) {
      solved.refused.emplace(query, refusal);
    } else {
      taken.push_back(query);
    }
  }
  if (taken.empty() && !queries.empty()) {
    return solved;
  }
  Preparation preparation = attempt.preparation;
  preparation.optimises = preparation.optimises && engine.takesOptimised;
  if (preparation.further.empty()) {
    preparation.fragment = engine.accepts;
  }
  if (const Stop stop = backends::stopOf(
          [&] { solved.prepared = std::make_shared<Prepared>(checking.pipeline.prepare(model, taken, preparation)); });
      !stop.empty()) {
    for (const Id query : taken) {
      solved.refused.emplace(query, stop);
    }
  }
  const Prepared& prepared = *solved.prepared;
  for (const auto& [query, refusal] : prepared.refused) {
    solved.refused.emplace(query, Stop::by(Stop::Cause::Unsupported, refusal));
  }
  if (!prepared.transformed || (prepared.queries.empty() && !queries.empty())) {
    return solved;
  }
  const bool isMain = attempt.rank != Ledger::Rank::Supplementary;
  const OnEarlyAnswer publishEarly = [&](Id index, EngineAnswer found) {
    if (!checking.ledger[prepared.queries[index]].isDecided() && !prepared.original.queries[index].isProbe) {
      found.answer = withFirstFinding(std::move(found.answer));
      checking.ledger.add(prepared.queries[index],
                          found.attribute(Judge(prepared.original, prepared.made()).judge(index, found.answer)),
                          attempt.rank);
    }
  };
  backends::Settings settings = options.settings();
  settings.mostWork = attempt.mostWork;
  settings.countsStates = isMain && (options.level == 0 || queries.empty());
  Warnings repeated;
  const EngineTask task{prepared.made().model, settings, isMain ? checking.warnings : repeated,
                        isMain ? publishEarly : nullptr};
  solved.report = isPortfolio ? runPortfolio(task) : runAlone(engine, task);
  return solved;
}

void explain(Checking& checking, const Attempt& attempt, Id query, const Result& result, const EngineAnswer& found,
             const std::vector<std::string>& passes) {
  if (!checking.options.explains) {
    return;
  }
  std::vector<Result::Attempt> turns = found.turns;
  if (turns.empty()) {
    turns.push_back({.engine = found.engine, .resolution = found.answer.resolution, .stop = found.answer.stop});
  }
  turns.back().verdict = result.verdict;
  for (Result::Attempt& turn : turns) {
    turn.purpose = attempt.purpose + (*attempt.why != 0 ? std::string(", since ") + attempt.why : "");
    turn.passes = passes;
    turn.reason = turn.verdict ? result.reason : turn.stop.reason;
    checking.ledger.note(query, std::move(turn));
  }
}

void record(Checking& checking, const Attempt& attempt, Id query, Result result, const EngineAnswer& found,
            const std::vector<std::string>& passes) {
  result = found.attribute(std::move(result));
  if (result.whyEngine.empty()) {
    result.whyEngine = attempt.why;
  }
  explain(checking, attempt, query, result, found, passes);
  checking.ledger.add(query, std::move(result), attempt.rank);
}

void judgeAll(Checking& checking, const Attempt& attempt, const Solved& solved) {
  constexpr std::size_t fewFindings = 4;
  for (const auto& [query, stop] : solved.refused) {
    const EngineAnswer refusal{{.stop = stop}, firstEngineOf(attempt, checking.options).name};
    record(checking, attempt, query, stoppedResult(checking.model.queries[query].name, stop), refusal, {});
  }
  const std::vector<EngineAnswer>& answers = solved.report.answers;
  if (answers.empty()) {
    return;
  }
  const Prepared& prepared = *solved.prepared;
  const Judge judge(prepared.original, prepared.made());
  checking.options.resources.showActivity("replaying traces");
  // Traces take time, so the verdicts that need none come first, and further findings last.
  std::vector<Id> order = idsOf(answers);
  std::stable_partition(order.begin(), order.end(), [&](Id index) {
    return !answers[index].answer.trace && answers[index].answer.goalRuns.empty();
  });
  std::vector<Id> postponed;
  for (const Id index : order) {
    const EngineAnswer& found = answers[index];
    if (found.answer.findings.size() > fewFindings && attempt.rank != Ledger::Rank::Supplementary) {
      checking.ledger.add(prepared.queries[index], found.attribute(judge.judge(index, withFirstFinding(found.answer))),
                          attempt.rank);
      postponed.push_back(index);
    } else {
      record(checking, attempt, prepared.queries[index], judge.judge(index, found.answer), found, prepared.made().log);
    }
  }
  for (const Id index : postponed) {
    record(checking, attempt, prepared.queries[index], judge.judge(index, answers[index].answer), answers[index],
           prepared.made().log);
  }
}

void solveAndJudge(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  const Model& model = checking.model;
  const backends::Engine engine = firstEngineOf(attempt, checking.options);
  const bool hasPool = hasConfigurations(model);
  Attempt::Queries together;
  for (const Id query : queries) {
    // A pool of objects is made for one query at a time. And goals come down to reachability only if slicing leaves one
    // initial state, which the data of another query may prevent.
    if (hasPool || (!engine.accepts.takesFormulas && !reachabilityOf(model, model.queries[query]))) {
      judgeAll(checking, attempt, solve(checking, attempt, model, {query}));
    } else {
      together.push_back(query);
    }
  }
  for (llvm::ArrayRef<Id> rest = together; !rest.empty();
       rest = rest.drop_front(std::min(engine.mostQueries, rest.size()))) {
    judgeAll(checking, attempt, solve(checking, attempt, model, rest.take_front(engine.mostQueries)));
  }
}

} // namespace lowerc::driver
