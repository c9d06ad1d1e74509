// Short runs are looked for first, which settles most goals and teaches which steps keep a state from being stuck. What
// is left is tried by induction, and what that does not exclude is looked for among the longer runs.
#include "backends/engines/smt/engine.h"

#include "backends/common/budget.h"
#include "backends/engines/smt/concrete_values.h"
#include "backends/engines/smt/invariants.h"
#include "backends/engines/smt/unrolling.h"
#include "ir/analysis/population.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/logic/problem.h"
#include "ir/semantics/interpreter.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;
using namespace smt;

namespace {

class SmtChecker {
public:
  SmtChecker(const Model& model, const Settings& settings)
      : model_(simplifiedForSmt(model)), settings_(settings), progress_(model_, strings_, settings.history),
        exactRules_(rulesWhere(model_, [](const Rule& rule) { return !rule.marksBound() && !rule.isApproximate(); })) {
    const std::vector<Id> approximate = rulesWhere(model_, &Rule::isApproximate);
    const std::vector<Id> bounds = rulesWhere(model_, &Rule::marksBound);
    approximateRule_ = approximate.empty() ? none : approximate.front();
    boundRule_ = bounds.empty() ? none : bounds.front();
  }

  std::vector<Answer> run() {
    std::vector<std::vector<std::size_t>> asked;
    for (const Query& query : model_.queries) {
      asked.emplace_back();
      for (const Target& target : targetsOf(model_, query)) {
        const auto isSame = [&](const Question& other) {
          return other.target.kind == target.kind && other.target.condition == target.condition &&
                 other.target.monitor == target.monitor;
        };
        asked.back().push_back(llvm::find_if(questions_, isSame) - questions_.begin());
        questions_.resize(std::max(questions_.size(), asked.back().back() + 1),
                          {target, std::get<Reachability>(problemOf(model_, query)).seeksGoals()});
      }
    }
    failure_ = stopOf([&] { settleAll(); });
    std::vector<Answer> answers;
    for (const auto& [query, own] : llvm::zip(model_.queries, asked)) {
      answers.push_back(answerTo(query, own));
    }
    return answers;
  }

private:
  struct Question {
    Target target;
    bool isGoal = false;
    std::optional<Trace> run;
    bool isExcluded = false;
    /// No run of fewer steps reaches it.
    int searched = 0;
    /// Whether Z3 could not tell if one of that many does.
    bool isUndecided = false;
    /// How much was known of progress when induction last failed.
    std::optional<std::size_t> triedWith;

    bool isOpen() const { return !run && !isExcluded; }
  };

  void settleAll() {
    constexpr int shortRuns = 4;
    if (llvm::any_of(questions_, [](const Question& question) { return question.target.isAboutEnds(); })) {
      suggestProgress();
    }
    for (const int length : {std::min(shortRuns, settings_.history), settings_.history}) {
      search(length);
      std::vector<Question*> due;
      for (Question& question : questions_) {
        // A goal is more likely to be reached than not, and the longer runs may teach more about progress.
        const std::size_t known = question.target.isAboutEnds() ? progress_.always().size() : 0;
        const bool isDue = question.isOpen() && (!question.isGoal || length == settings_.history);
        if (isDue && std::exchange(question.triedWith, known) != known) {
          due.push_back(&question);
        }
      }
      parallelFor(due.size(), settings_.resources.threads,
                  [&](std::size_t index) { due[index]->isExcluded = canExclude(due[index]->target); });
    }
    searchSequences();
    const bool needsBounds = boundRule_ != none && llvm::any_of(questions_, std::mem_fn(&Question::isExcluded));
    if (needsBounds && canExclude({Target::Kind::Bound})) {
      boundRule_ = none;
    }
  }

  /// Some arguments with which each rule can fire in some state.
  void suggestProgress() try {
    Solver solver(context_, model_, &strings_, settings_.resources);
    Machine machine(solver);
    const SymbolicState state = machine.any();
    for (const Id rule : rulesWhere(model_, [](const Rule& each) { return !each.parameters.empty(); })) {
      const Successor next = machine.step(state, {rule});
      if (solver.canBe({solver.named(next.canFire)})) {
        progress_.suggest(machine.stepOf(next.firings.front()));
      }
    }
  } catch (const Undecided&) {
    return; // The search will teach the rest.
  } catch (const Error&) {
    return; // The search will say what is wrong.
  }

  bool canExclude(const Target& target) const {
    const std::size_t mostChecks = settings_.mostWork == unlimited ? 5000 : 1000;
    return excludes(model_, target, progress_.always(), settings_.resources, mostChecks, settings_.mostWork);
  }

  void search(int most) {
    for (int length = 0; length <= most; ++length) {
      std::vector<Question*> open;
      for (Question& question : questions_) {
        if (question.isOpen() && !question.isUndecided && question.searched == length) {
          open.push_back(&question);
        }
      }
      if (!runs_) {
        runs_ = std::make_unique<Unrolling>(context_, model_, &strings_, progress_, settings_.resources);
      }
      while (!open.empty() && static_cast<int>(runs_->length()) < length) {
        runs_->extend(exactRules_);
      }
      searchAt(*runs_, open, length);
      // A solver keeps what it has tried for a question that it failed on, which would spoil the others.
      if (llvm::any_of(open, std::mem_fn(&Question::isUndecided))) {
        runs_.reset();
      }
    }
  }

  /// Where symbols have led to no run that replays, sequences may. That they find none says nothing.
  void searchSequences() {
    for (Question& question : questions_) {
      if (!question.isOpen() || !question.isUndecided || hasPlainStrings(model_)) {
        continue;
      }
      Question trial{.target = question.target};
      Unrolling runs(context_, model_, nullptr, progress_, settings_.resources);
      for (int length = question.searched; length <= settings_.history && !trial.run && !trial.isUndecided; ++length) {
        while (static_cast<int>(runs.length()) < length) {
          runs.extend(exactRules_);
        }
        searchAt(runs, {&trial}, length);
      }
      question.run = std::move(trial.run);
    }
  }

  /// Asks about all at once, and about each by itself only if that fails.
  static void searchAt(Unrolling& runs, std::vector<Question*> open, int length) {
    try {
      while (!open.empty()) {
        auto found = runs.reach(mapToVector(open, &Question::target), length);
        if (!found) {
          break;
        }
        open[found->second]->run = std::move(found->first);
        open.erase(open.begin() + static_cast<std::ptrdiff_t>(found->second));
      }
      for (Question* question : open) {
        question->searched = length + 1;
      }
    } catch (const Undecided&) {
      for (Question* question : open) {
        if (open.size() == 1) {
          question->isUndecided = true;
        } else {
          searchAt(runs, {question}, length);
        }
      }
    }
  }

  Stop stopAt(const Question& question) const {
    if (!failure_.empty()) {
      return failure_;
    }
    if (question.isUndecided) {
      return {.reason = "Z3 could neither find nor exclude a run of " + std::to_string(question.searched) + " steps"};
    }
    if (approximateRule_ != none) {
      const Rule& rule = model_.rules[approximateRule_];
      return {.reason = "there is no proof, and no run that is certainly real; at " + rule.origin.place.str() + ", " +
                        rule.approximation().reason};
    }
    if (settings_.history == 0) {
      return {.reason = "induction found no proof"};
    }
    return Stop::at(Bound::raisedBy("history", settings_.history,
                                    "only runs of up to " + std::to_string(settings_.history) +
                                        " steps were searched, and induction found no proof"));
  }

  Answer answerTo(const Query& query, const std::vector<std::size_t>& own) const {
    const bool isGoal = std::get<Reachability>(problemOf(model_, query)).seeksGoals();
    Answer answer{isGoal ? Resolution::Proved : Resolution::Refuted};
    answer.method = own.size() == 1 ? "a run that Z3 has found" : "runs that Z3 has found";
    const auto positionsWhere = [&](const auto& test) {
      std::vector<std::size_t> positions;
      for (std::size_t index = 0; index < own.size(); ++index) {
        if (test(questions_[own[index]])) {
          positions.push_back(index);
        }
      }
      return positions;
    };
    std::vector<std::size_t> missed = positionsWhere(std::mem_fn(&Question::isExcluded));
    if (!missed.empty()) {
      answer = {.resolution = isGoal ? Resolution::Refuted : Resolution::Proved,
                .approximateRule = approximateRule_,
                .boundRule = boundRule_};
      answer.method = "induction, for runs of any length";
    } else if (missed = positionsWhere(std::mem_fn(&Question::isOpen)); !missed.empty()) {
      answer = {.stop = stopAt(questions_[own[missed.front()]]), .approximateRule = approximateRule_};
      answer.method = "a search of short runs, and induction";
    } else if (own.size() == 1) {
      answer.trace = questions_[own.front()].run;
    }
    for (const std::size_t index : own) {
      if (const std::optional<Trace>& run = questions_[index].run; isGoal && run) {
        answer.goalRuns.push_back(*run);
      }
    }
    answer.unreached = isGoal ? missed : std::vector<std::size_t>();
    return answer;
  }

  Model model_;
  const Settings& settings_;
  z3::context context_;
  StringSolver strings_;
  Progress progress_;
  std::vector<Id> exactRules_;
  Id approximateRule_ = none;
  Id boundRule_ = none;
  std::vector<Question> questions_;
  std::unique_ptr<Unrolling> runs_;
  /// Why the work has ended early.
  Stop failure_;
};

Solution checkBySmt(const Model& model, const Settings& settings, Warnings& /*warnings*/) {
  settings.resources.showActivity("smt engine");
  Settings own = settings;
  if (settings.mostWork != unlimited) {
    own.history = 0;
  }
  return {SmtChecker(model, own).run()};
}

} // namespace

Engine smtEngine() {
  const Fragment::Part histories{{Feature::DynamicObjects}, "for histories, which only grow", [](const Model& model) {
                                   return Population(model).areHistories;
                                 }};
  return {.name = "smt",
          .summary = "bounded model checking and induction, on the real data",
          .accepts = {finiteFeatures | FeatureSet{Feature::UnboundedData}, aspectsOfReachability, false, histories},
          .run = checkBySmt,
          .tracksMarkedRules = true};
}

std::optional<Trace> solveTrace(const Model& written, const Query& query, const Trace& trace,
                                const Resources& resources) try {
  const Model model = simplifiedForSmt(written);
  if (const std::optional<Reachability> problem = reachabilityOf(model, query); !problem || problem->seeksGoals()) {
    return std::nullopt;
  }
  const std::vector<Id> rules = mapToVector(trace.steps, std::mem_fn(&Step::rule));
  z3::context context;
  StringSolver strings;
  return runBy(context, model, strings, rules, targetsOf(model, query).front(), resources);
} catch (const OutOfBudget&) {
  return std::nullopt;
}

bool hasNoInitialState(const Model& model, const Resources& resources) try {
  if (model.initially.isTrue() || Interpreter(model).start({})) {
    return false;
  }
  if (llvm::none_of(model.fields, std::mem_fn(&Field::arbitrary))) {
    return true;
  }
  Model bare = model;
  bare.rules.clear();
  bare.monitors.clear();
  bare.initially = model.expandPredicates(model.initially);
  z3::context context;
  StringSolver strings;
  Solver solver(context, bare, &strings, resources);
  return !solver.canBe({solver.named(solver.translate(bare.initially, Machine(solver).start()))});
} catch (const Undecided&) {
  return false;
} catch (const OutOfBudget&) {
  return false;
} catch (const Error&) {
  return false; // The condition is beyond exact arithmetic, or the solver's theories.
}

std::optional<Step> solveStep(const Model& written, const State& state, Id rule,
                              const std::vector<std::optional<Value>>& given) {
  Model model = simplifiedForSmt(written);
  model.monitors.clear();
  z3::context context;
  StringSolver symbols;
  const Resources unlimited;
  for (StringSolver* strings : {&symbols, static_cast<StringSolver*>(nullptr)}) {
    try {
      Solver solver(context, model, strings, unlimited);
      Machine machine(solver);
      const Successor next = machine.step(machine.of(state), {rule});
      for (std::size_t index = 0; index < given.size(); ++index) {
        if (const std::optional<Value>& value = given[index]) {
          solver.add(next.firings.front().arguments[index] ==
                     solver.constant(*value, model.rules[rule].parameters[index].sort));
        }
      }
      if (!solveInNumerals(solver, {solver.named(next.canFire)}, next.firings, false)) {
        return std::nullopt;
      }
      if (Step step = machine.stepOf(next.firings.front()); Interpreter(written).fire(state, step)) {
        return step;
      }
    } catch (const smt::Undecided&) {
      continue;
    } catch (const Error&) {
      break;
    }
  }
  return std::nullopt;
}

} // namespace lowerc::backends
