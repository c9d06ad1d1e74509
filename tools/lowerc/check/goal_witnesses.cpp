// Follows runs on the reference interpreter, to see which goals they meet.
#include "ir/analysis/taint.h"
#include "ir/logic/formulas.h"
#include "tools/lowerc/check/evidence.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace lowerc::driver {

using namespace ir;

namespace {

/// The goals of a conjunction of `EF p` that no replayed run has met so far.
class OpenGoals {
public:
  OpenGoals(const Model& model, const Query& query)
      : model_(model), freshNames_(model),
        goals_(goalsOf(std::get<FairFormula>(query.claim).formula).value_or(std::vector<Expr>())),
        open_(goals_.size()) {
    std::iota(open_.begin(), open_.end(), 0);
  }

  const std::vector<std::size_t>& positions() const { return open_; }

  /// Closes the goals that the trace meets, and tells `onMeeting` each one's position and after how many steps.
  void follow(const Trace& trace, const std::function<void(std::size_t, std::size_t)>& onMeeting = nullptr) {
    if (model_.hasAssumptions()) {
      const std::optional<Run> run = replay(model_, trace);
      if (!run || !mayKeepAssumptions(model_, *run)) {
        return;
      }
    }
    const Interpreter interpreter(model_);
    std::optional<State> state = interpreter.start(trace.start);
    for (std::size_t length = 0; state; ++length) {
      std::erase_if(open_, [&](std::size_t goal) {
        const bool isMet = evaluate(model_, *state, goals_[goal]).truth();
        if (isMet && onMeeting) {
          onMeeting(goal, length);
        }
        return isMet;
      });
      const Id nextObject = state->nextObject;
      if (length == trace.steps.size() || !interpreter.advance(*state, trace.steps[length])) {
        return;
      }
      if (state->nextObject != nextObject) {
        dropLostNames(model_, freshNames_, *state);
      }
    }
  }

private:
  const Model& model_;
  FreshNames freshNames_;
  std::vector<Expr> goals_;
  std::vector<std::size_t> open_;
};

/// One state of an optimised model stands for several of the source. So a run can pass a goal there, and yet has to be
/// lifted for that very goal in order to meet it.
void aimAtEach(const passes::Transformed& transformed, const Query& query, const std::vector<Trace>& runs,
               const std::function<bool(const Trace&)>& counts, OpenGoals& open) {
  OpenGoals made(transformed.model, transformed.model.queries[findNamed(transformed.model.queries, query.name)]);
  for (const Trace& run : runs) {
    std::vector<std::pair<std::size_t, std::size_t>> meetings;
    made.follow(run, [&](std::size_t goal, std::size_t length) { meetings.emplace_back(goal, length); });
    for (const auto& [goal, length] : llvm::reverse(meetings)) {
      if (std::binary_search(open.positions().begin(), open.positions().end(), goal)) {
        const Trace beginning{run.start, {run.steps.begin(), run.steps.begin() + static_cast<std::ptrdiff_t>(length)}};
        if (const Trace lifted = transformed.lift(beginning, {.query = query.name, .goal = static_cast<Id>(goal)});
            counts(lifted)) {
          open.follow(lifted);
        }
      }
      if (open.positions().empty()) {
        return;
      }
    }
  }
}

} // namespace

std::vector<std::size_t> Evidence::goalsWithoutWitness(const Query& query, const backends::Answer& answer,
                                                       bool mayBeSpurious) const {
  const auto counts = [&](const Trace& lifted) {
    if (!mayBeSpurious || isExact(lifted)) {
      return true;
    }
    const std::optional<Run> run = replay(original_, lifted);
    return run && !RunTaint(original_, *run).decisive();
  };
  if (query.monitor() != none) {
    const auto attains = [&](const Trace& trace) {
      const Trace lifted = transformed_.lift(trace, {query.name});
      const std::optional<Run> run = counts(lifted) ? replay(original_, lifted) : std::nullopt;
      return run && mayAttain(original_, *run, original_.monitors[query.monitor()]);
    };
    return llvm::any_of(answer.goalRuns, attains) ? std::vector<std::size_t>() : std::vector<std::size_t>{0};
  }
  OpenGoals open(original_, query);
  aimAtEach(transformed_, query, answer.goalRuns, counts, open);
  return open.positions();
}

} // namespace lowerc::driver
