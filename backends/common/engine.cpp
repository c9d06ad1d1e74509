#include "backends/common/engine.h"

#include "ir/logic/problem.h"

namespace lowerc::backends {

using namespace ir;

namespace {

Stop refusal(const Engine& engine, const std::string& clause) {
  return {Stop::Cause::Unsupported, std::string("the ") + engine.name + " engine " + clause};
}

Stop refusalOfFormulas(const Engine& engine) {
  const std::string ends = engine.accepts.aspects.contains(Aspect::Ends) ? ", deadlock freedom" : "";
  return refusal(engine, "takes monitors" + ends + " and, without fairness, AG p and EF p from one initial state");
}

void assumeMarkedRulesFire(const Model& model, Answer& answer) {
  for (const Id rule : idsOf(model.rules)) {
    if (model.rules[rule].isApproximate()) {
      answer.approximateRule = rule;
    }
    if (model.rules[rule].marksBound()) {
      answer.boundRule = rule;
    }
  }
}

} // namespace

Stop refusalOf(const Engine& engine, const Model& model, const Query& query) {
  const Aspects beyond = Observation(model, query).aspects() - engine.accepts.aspects;
  if (beyond.empty()) {
    return {};
  }
  if (!engine.accepts.takesFormulas && !reachabilityOf(model, query)) {
    return refusalOfFormulas(engine);
  }
  return refusal(engine, std::string("does not take ") + describe(beyond.first()));
}

Solution solve(const Engine& engine, const Model& model, const Settings& settings, Warnings& warnings) {
  std::vector<Answer> answers(model.queries.size());
  std::vector<Id> taken;
  for (Id id = 0; id < countOf(model.queries); ++id) {
    answers[id].stop = refusalOf(engine, model, model.queries[id]);
    // `refusalOf` lets goals through whatever the start is, since a pass may leave only one initial state.
    if (!engine.accepts.takesFormulas && !reachabilityOf(model, model.queries[id])) {
      answers[id].stop = refusalOfFormulas(engine);
    }
    if (answers[id].stop.empty()) {
      taken.push_back(id);
    }
  }
  Solution solution;
  Stop stop;
  const Features features(model);
  if (const FeatureSet beyond = features.all() - engine.accepts.features - engine.accepts.inPart.features;
      !beyond.empty()) {
    stop = refusal(engine, "cannot take this model: " + features.use(beyond.first())->explain());
  } else if (!taken.empty() || model.queries.empty() || settings.countsStates) {
    stop = stopOf([&] {
      solution = taken.size() == answers.size() ? engine.run(model, settings, warnings)
                                                : engine.run(withQueries(model, taken), settings, warnings);
    });
    if (stop.cause == Stop::Cause::Unsupported) {
      stop = refusal(engine, "cannot take this model: " + stop.reason);
    }
  }
  for (std::size_t index = 0; index < solution.answers.size(); ++index) {
    Answer& answer = answers[taken.at(index)] = std::move(solution.answers[index]);
    if (!engine.tracksMarkedRules) {
      assumeMarkedRulesFire(model, answer);
    }
  }
  leaveOpen(answers, taken,
            stop.empty() ? Stop{.reason = std::string("the ") + engine.name + " engine has found no answer"} : stop);
  solution.answers = std::move(answers);
  return solution;
}

Stop stopOf(const std::function<void()>& work) try {
  work();
  return {};
} catch (const OutOfBudget& limit) {
  return limit.stop();
} catch (const std::bad_alloc&) {
  return Stop::byLackOfMemory();
} catch (const Error& error) {
  const Diagnostic& why = error.diagnostic();
  if (why.code == code::internal) {
    throw;
  }
  return Stop::by(why.code == code::limit ? Stop::Cause::Incomplete : Stop::Cause::Unsupported, why);
}

Model withQueries(Model model, const std::vector<Id>& queries) {
  model.queries = mapToVector(queries, [&](Id query) { return model.queries[query]; });
  return model;
}

} // namespace lowerc::backends
