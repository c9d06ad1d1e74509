// The smt engine, and the engines that take summarised histories, against every short run of the reference interpreter.
#include "ir/semantics/replay.h"
#include "tests/support/program.h"
#include "tests/support/random_model.h"

#include <algorithm>

namespace lowerc::test {
namespace {

/// By query, the length of a shortest run that refutes it, among those of at most `longest` steps.
class ShortRuns {
public:
  ShortRuns(const ir::Model& model, std::size_t longest) : model_(model), longest_(longest) {
    ir::Run run{interpreter_.initialStates().front()};
    explore(run);
  }

  std::map<std::string, std::size_t> lengths;

private:
  bool refutes(ir::Run run, const ir::Query& query, bool isStuck) const {
    if (query.name == "stuck") {
      return isStuck && !interpreter_.isFinal(run.finalState());
    }
    if (query.name == "ends") {
      bool isWaiting = false;
      for (const ir::Outcome& step : run.steps) {
        if (step.events[0].name == (isWaiting ? "f" : model_.monitors[query.monitor()].edges[0].event)) {
          isWaiting = !isWaiting;
        }
      }
      return isStuck && isWaiting;
    }
    if (query.name == "watch") {
      return std::any_of(texts_.begin(), texts_.end(), [&](const ir::Value& text) {
        run.monitorArguments = {text};
        return ir::refutes(model_, run, query);
      });
    }
    return !ir::evaluate(model_, run.finalState(), std::get<ir::FairFormula>(query.claim).formula[0].condition())
                .truth();
  }

  void explore(ir::Run& run) {
    std::vector<ir::Outcome> next = interpreter_.successors(run.finalState());
    for (const ir::Query& query : model_.queries) {
      const auto known = lengths.find(query.name);
      if ((known == lengths.end() || known->second > run.steps.size()) && refutes(run, query, next.empty())) {
        lengths[query.name] = run.steps.size();
      }
    }
    for (std::size_t index = 0; run.steps.size() < longest_ && index < next.size(); ++index) {
      run.steps.push_back(std::move(next[index]));
      explore(run);
      run.steps.pop_back();
    }
  }

  const ir::Model& model_;
  std::size_t longest_;
  std::vector<ir::Value> texts_ = {std::string("a"), std::string("b"), std::string("ab")};
  ir::Interpreter interpreter_{model_, {texts_[0], texts_[1], texts_[2], ir::Number(0), ir::Number(1), ir::Number(2)}};
};

TEST_CASE("smt finds the shortest violation of random models with histories, and proves nothing that is false") {
  constexpr std::size_t longest = isSanitized() ? 2 : 3;
  std::map<std::string, int> tally;
  for (int seed = 0; seed < randomRounds(6); ++seed) {
    const std::string text = randomModel(Family::Histories, seed);
    INFO(seed, "\n", text);
    const ir::Model model = parseLir(text);
    const std::map<std::string, std::size_t> lengths = ShortRuns(model, longest).lengths;
    // With a low bound, induction is tried on what a longer search refutes.
    const Checked proved = checkLir(text, {"--engine=smt", "--bound", "history=1"});
    const Checked searched = checkLir(text, {"--engine=smt", "--bound", "history=6"});
    const Checked enumerated = checkLir(text, {"--engine=explicit"});
    for (const std::string& name : ir::namesOf(model.queries)) {
      INFO(name, ": ", searched.of(name, "reason"));
      ++tally[searched.verdict(name)];
      CHECK(searched.verdict(name) != "unknown");
      const std::size_t found = searched.verdict(name) == "violated" ? std::stoul(searched.of(name, "trace")) : 99;
      CHECK((lengths.contains(name) ? found == lengths.at(name) : found > longest));
      const std::vector<std::string> verdicts = {proved.verdict(name), searched.verdict(name),
                                                 enumerated.verdict(name)};
      CHECK(std::count(verdicts.begin(), verdicts.end(), "holds") *
                std::count(verdicts.begin(), verdicts.end(), "violated") ==
            0);
    }
  }
  CHECK(tally["holds"] > 0);
  CHECK(tally["violated"] > 0);
}

} // namespace
} // namespace lowerc::test
