// Proofs and searches take turns, with more and more rounds of each loop spelled out. Since the searches begin with the
// fewest rounds, a run goes through its loops as seldom as it can.
#include "backends/engines/smt/arithmetic.h"
#include "backends/engines/smt/engine.h"
#include "backends/engines/smt/paths.h"
#include "backends/engines/smt/target.h"
#include "backends/engines/smt/unrolling.h"
#include "ir/analysis/taint.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/logic/problem.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/BuryPointer.h>

namespace lowerc::backends {

using namespace ir;
using namespace smt;

namespace {

/// A model made ready for encodings of its paths.
struct Encodable {
  Encodable(const Model& written, z3::context& context, StringSolver& strings, const Resources& resources)
      : whole(withWholeNumbers(simplifiedForSmt(written))), model(whole), enabling(context, model, strings, resources) {
    for (Monitor& monitor : model.monitors) {
      if (monitor.listsViolations()) {
        monitor.edges.clear();
      }
    }
    graph = ControlGraph::of(model);
  }

  Model whole;
  /// Violations are asked about site by site, so here their monitors stand still.
  Model model;
  Enabling enabling;
  std::optional<ControlGraph> graph;
};

class PathChecker {
public:
  PathChecker(z3::context& context, const Model& model, const Model& exactPart, const Resources& resources)
      : resources_(resources), context_(context), all_(model, context_, strings_, resources),
        exact_(exactPart, context_, strings_, resources) {}

  Solution run() {
    if (!exact_.graph) {
      exact_.graph = ControlGraph::sequential(exact_.model);
    }
    if (!all_.graph && !exact_.graph) {
      throw Error(code::unsupported, {}, "the control flow is too large to follow, or not static");
    }
    hasLoops_ = (all_.graph && all_.graph->hasLoops()) || (exact_.graph && exact_.graph->hasLoops());
    ask();
    const Stop stop = stopOf([&] { settle(); });
    Solution solution{.hasGivenUp = isBrief_};
    for (Id query = 0; query < countOf(all_.whole.queries); ++query) {
      solution.answers.push_back(answerTo(query));
      leaveOpen(solution.answers, {query}, stop);
    }
    return solution;
  }

private:
  struct Question {
    /// `none` for whether a bound is reached.
    Id query;
    Target target;
    /// The same in the exact part.
    std::optional<Target> exactTarget;
    bool isGoal = false;
    std::optional<Trace> run;
    bool isExcluded = false;
    bool mayHaveProof = true;
    bool mayHaveRun = true;
    /// The paths to it for which no values were found.
    int misses = 0;

    bool isOpen() const { return !run && !isExcluded; }
  };

  static constexpr int mostMisses = 3;
  static constexpr std::size_t mostInterleavedNodes = 60;
  /// In Z3's unit. It gives the same result on every machine, as time would not.
  static constexpr std::uint64_t usualEffort = 8'000'000;

  void ask() {
    for (Id id = 0; id < countOf(all_.whole.queries); ++id) {
      const Query& query = all_.whole.queries[id];
      const std::vector<Target> targets = sitesOf(all_.whole, query);
      const std::vector<Target> exactTargets = sitesOf(exact_.whole, exact_.whole.queries[id]);
      for (std::size_t index = 0; index < targets.size(); ++index) {
        Question question{.query = id,
                          .target = targets[index],
                          .isGoal = std::get<Reachability>(problemOf(all_.whole, query)).seeksGoals()};
        if (targets[index].kind != Target::Kind::Condition) {
          question.exactTarget = targets[index];
        } else if (query.monitor() != none) {
          question.exactTarget = {.condition = exact_.whole.monitors[query.monitor()].edges[targets[index].edge].guard};
        } else if (exactTargets.size() == targets.size()) {
          question.exactTarget = exactTargets[index];
        }
        questions_.push_back(std::move(question));
      }
    }
    for (const Id rule : rulesWhere(all_.whole, &Rule::marksBound)) {
      questions_.push_back({none, {.kind = Target::Kind::Bound, .rule = rule}});
    }
  }

  void settle() {
    // Beyond a bound, nothing can be proved but `bounded`. The loops of threads multiply, so that a proof is seldom
    // found, and would use up the effort that the searches need.
    isBrief_ = hasLoopsSideBySide() || hasShortPathToBound();
    const bool isLarge = isBrief_ && exact_.graph && exact_.graph->size() > mostInterleavedNodes;
    if (isLarge) {
      exact_.graph = ControlGraph::sequential(exact_.model);
    }
    if (!isBrief_) {
      // A goal is more likely to be reached than not.
      prove(0, false);
    }
    search(1, false);
    if (hasLoops_) {
      search(2, false);
    }
    if (hasLoops_ && (!isLarge || !openWhere(std::mem_fn(&Question::isGoal)).empty())) {
      search(3, false);
    }
    if (isBrief_) {
      mostEffort_ = std::min(usualEffort, effort_ + usualEffort / 20);
      prove(0, false);
    }
    prove(hasLoops_ ? 1 : 0, true);
    if (hasLoops_ && !isBrief_) {
      excludeRealRuns();
      search(5, false);
      prove(4, true);
      search(12, false);
    }
    if (usesDoubles_) {
      // Rounding may be what has kept a path from being a run, or what makes it one.
      for (Question& each : questions_) {
        each.misses = std::min(each.misses, mostMisses - 1);
      }
      search(2, true);
    }
  }

  bool hasLoopsSideBySide() const {
    return all_.graph && llvm::any_of(all_.graph->components(), [&](const ControlGraph::Component& each) {
             return each.isLoop && all_.graph->isIrreducible(each);
           });
  }

  bool hasShortPathToBound() try {
    const std::vector<Question*> bounds = openWhere([](const Question& each) { return each.query == none; });
    if (bounds.empty() || !all_.graph) {
      return false;
    }
    Solver solver(context_, all_.model, &strings_, resources_);
    Machine machine(solver);
    const Paths paths(machine, *all_.graph, all_.enabling, all_.whole.monitors, targetsIn(bounds, false),
                      {1, false, false}, nullptr);
    return reachesAny(solver, paths, positionsOf(bounds));
  } catch (const Undecided&) {
    return false;
  } catch (const Error&) {
    return false; // A value is beyond the limits, or the model beyond the solver.
  }

  std::vector<Question*> openWhere(const std::function<bool(const Question&)>& test) {
    std::vector<Question*> open;
    for (Question& question : questions_) {
      if (question.isOpen() && test(question)) {
        open.push_back(&question);
      }
    }
    return open;
  }

  bool solve(Solver& solver, const std::vector<z3::expr>& assumptions) {
    effort_ = solver.effort();
    return effort_ < mostEffort_ ? solver.canBe(assumptions) : throw Undecided();
  }

  /// Whether a path leads into the target of one of the questions that are left.
  bool reachesAny(Solver& solver, const Paths& paths, const std::set<std::size_t>& left) {
    const z3::expr_vector ways = termsFor(context_, left, [&](std::size_t index) { return paths.reaches(index); });
    return !left.empty() && solve(solver, {solver.implying(z3::mk_or(ways))});
  }

  static std::set<std::size_t> positionsOf(const std::vector<Question*>& questions) {
    const std::vector<Id> positions = idsOf(questions);
    return {positions.begin(), positions.end()};
  }

  /// Sets `isExcluded` for the questions whose targets no path reaches or, in the exact part, clears `mayHaveRun`.
  void exclude(const std::vector<Question*>& open, int rounds, bool isExact) try {
    Encodable& subject = isExact ? exact_ : all_;
    if (open.empty() || effort_ >= mostEffort_ || !subject.graph || !subject.graph->hasEveryRun()) {
      return;
    }
    Solver solver(context_, subject.model, &strings_, resources_);
    Machine machine(solver);
    Paths paths(machine, *subject.graph, subject.enabling, subject.whole.monitors, targetsIn(open, isExact),
                {rounds, true, isExact},
                [&](const std::vector<z3::expr>& assumptions) { return solve(solver, assumptions); });
    const z3::expr isPlain = solver.named(paths.avoidsInvariants());
    std::set<std::size_t> left = positionsOf(open);
    while (reachesAny(solver, paths, left)) {
      std::vector<std::size_t> reached;
      llvm::copy_if(left, std::back_inserter(reached),
                    [&](std::size_t each) { return solver.holds(paths.reaches(each)); });
      for (const std::size_t index : reached) {
        left.erase(index);
        if (!isExact) {
          open[index]->mayHaveProof = hasLoops_ && !solve(solver, {paths.reaches(index), isPlain});
        }
      }
    }
    for (const std::size_t index : left) {
      open[index]->mayHaveRun = false;
      open[index]->isExcluded = !isExact;
    }
  } catch (const Undecided&) {
    return; // The questions stay open.
  } catch (const Error&) {
    return; // A value is beyond the limits, or the model beyond the solver.
  }

  void prove(int rounds, bool withGoals) {
    exclude(openWhere([&](const Question& each) { return each.mayHaveProof && (withGoals || !each.isGoal); }), rounds,
            false);
  }

  /// Longer searches would be in vain for a target to which only approximate steps lead.
  void excludeRealRuns() {
    if (llvm::any_of(exact_.model.rules, std::mem_fn(&Rule::isApproximate))) {
      exclude(openWhere([](const Question& each) { return each.exactTarget.has_value(); }), 0, true);
    }
  }

  static std::vector<Target> targetsIn(const std::vector<Question*>& questions, bool isExact) {
    return mapToVector(questions, [&](const Question* each) {
      return isExact ? each->exactTarget.value_or(each->target) : each->target;
    });
  }

  /// Of the paths into the target, which the last solution reaches.
  std::pair<std::vector<Id>, z3::expr> shortestPath(Solver& solver, Paths& paths, std::size_t target) {
    constexpr int mostTrials = 8;
    std::pair<std::vector<Id>, z3::expr> path = paths.pathTo(target);
    try {
      for (int trial = 0; trial < mostTrials && solve(solver, {paths.reachesWithin(target, path.first.size())});
           ++trial) {
        path = paths.pathTo(target);
      }
    } catch (const Undecided&) {
      return path;
    }
    return path;
  }

  /// One of the targets that are left, to which the solution then has a path. It drops those to which none leads.
  std::optional<std::size_t> nextReached(Solver& solver, const Paths& paths, std::set<std::size_t>& left) {
    // The last of some goals tends to lie beyond the others.
    for (; reachesAny(solver, paths, left); left.erase(*left.rbegin())) {
      const z3::expr& last = paths.reaches(*left.rbegin());
      if (solver.holds(last) || solve(solver, {last})) {
        return *left.rbegin();
      }
    }
    return std::nullopt;
  }

  void search(int rounds, bool withRounding) try {
    const std::vector<Question*> open =
        openWhere([](const Question& each) { return each.exactTarget && each.mayHaveRun && each.misses < mostMisses; });
    if (open.empty() || effort_ >= mostEffort_ || !exact_.graph) {
      return;
    }
    const std::vector<Target> targets = targetsIn(open, true);
    Solver solver(context_, exact_.model, &strings_, resources_);
    if (!withRounding) {
      solver.rounding().ignore();
    }
    Machine machine(solver);
    Paths paths(machine, *exact_.graph, exact_.enabling, exact_.whole.monitors, targets, {rounds, false, true},
                nullptr);
    std::set<std::size_t> left = positionsOf(open);
    while (const std::optional<std::size_t> reached = nextReached(solver, paths, left)) {
      const std::size_t index = *reached;
      const auto [rules, isTaken] = open[index]->isGoal ? paths.pathTo(index) : shortestPath(solver, paths, index);
      open[index]->run = runBy(context_, exact_.whole, strings_, rules, targets[index], resources_);
      if (const std::optional<Trace>& run = open[index]->run) {
        noteGoalsOn(*run);
      } else {
        ++open[index]->misses;
        solver.add(!isTaken);
      }
      std::erase_if(left, [&](std::size_t each) { return !open[each]->isOpen() || open[each]->misses >= mostMisses; });
    }
    const bool hasEveryRun =
        exact_.graph->hasEveryRun() && !exact_.graph->hasLoops() && (withRounding || !usesDoubles_);
    for (Question* each : open) {
      each->mayHaveRun = !hasEveryRun || each->misses > 0;
    }
  } catch (const Undecided&) {
    return; // The questions stay open.
  } catch (const Error&) {
    return; // A value is beyond the limits, or the model beyond the solver.
  }

  void noteGoalsOn(const Trace& trace) {
    const std::vector<Question*> goals =
        openWhere([](const Question& each) { return each.isGoal && each.exactTarget && each.target.monitor == none; });
    const std::optional<Run> run = goals.empty() ? std::nullopt : replay(exact_.whole, trace);
    for (std::size_t length = 0; run && length <= run->steps.size(); ++length) {
      for (Question* goal : goals) {
        const Expr condition = goal->exactTarget.value_or(Target()).condition;
        if (!goal->run && evaluate(exact_.whole, run->stateAfter(length), condition).truth()) {
          goal->run = {trace.start, {trace.steps.begin(), trace.steps.begin() + static_cast<std::ptrdiff_t>(length)}};
        }
      }
    }
  }

  static void concludeGoals(const std::vector<const Question*>& goals, Answer& answer) {
    const bool isMissed = llvm::any_of(goals, std::mem_fn(&Question::isExcluded));
    for (std::size_t index = 0; index < goals.size(); ++index) {
      if (const std::optional<Trace>& run = goals[index]->run) {
        answer.goalRuns.push_back(*run);
      } else if (goals[index]->isExcluded == isMissed) {
        answer.unreached.push_back(index);
      }
    }
    answer.resolution = isMissed                   ? Resolution::Refuted
                        : answer.unreached.empty() ? Resolution::Proved
                                                   : Resolution::Stopped;
    if (goals.size() == 1) {
      answer.trace = goals.front()->run;
    }
  }

  static void concludeSafety(const std::vector<const Question*>& sites, Answer& answer) {
    std::vector<Finding> findings;
    for (const Question* site : sites) {
      if (const std::optional<Trace>& run = site->run; run && site->target.edge != none) {
        findings.push_back({site->target.edge, *run});
      } else if (run) {
        answer = {.resolution = Resolution::Refuted, .trace = run};
      }
    }
    answer.setFindings(std::move(findings));
    answer.mayHaveMore = llvm::any_of(sites, std::mem_fn(&Question::isOpen));
    if (llvm::all_of(sites, std::mem_fn(&Question::isExcluded))) {
      answer.resolution = Resolution::Proved;
    }
  }

  Answer answerTo(Id id) const {
    const Query& query = all_.whole.queries[id];
    std::vector<const Question*> own;
    Id boundRule = none;
    for (const Question& question : questions_) {
      if (question.query == id) {
        own.push_back(&question);
      } else if (question.query == none && !question.isExcluded) {
        boundRule = question.target.rule;
      }
    }
    Answer answer;
    const bool isGoal = std::get<Reachability>(problemOf(all_.whole, query)).seeksGoals();
    (isGoal ? concludeGoals : concludeSafety)(own, answer);
    const bool isProof = answer.resolution == (isGoal ? Resolution::Refuted : Resolution::Proved);
    answer.boundRule = isProof || !answer.findings.empty() ? boundRule : none;
    answer.method = !isProof    ? "runs that Z3 has found"
                    : hasLoops_ ? "induction, for runs of any length"
                                : "a formula for all runs";
    const auto mayBeExcluded = [](const Question* each) {
      return each->isExcluded || (!each->run && each->mayHaveProof);
    };
    answer.isPartial = answer.isStopped();
    answer.mayHaveProof = !isBrief_ && (isGoal ? llvm::any_of(own, mayBeExcluded) : llvm::all_of(own, mayBeExcluded));
    answer.mayHaveRun = llvm::any_of(own, [](const Question* each) { return each->isOpen() && each->mayHaveRun; });
    return answer;
  }

  const Resources& resources_;
  z3::context& context_;
  StringSolver strings_;
  Encodable all_;
  Encodable exact_;
  bool usesDoubles_ = usesDoubles(exact_.model);
  bool hasLoops_ = false;
  bool isBrief_ = false;
  std::vector<Question> questions_;
  std::uint64_t effort_ = 0;
  std::uint64_t mostEffort_ = usualEffort;
};

Solution checkPaths(const Model& model, const Settings& settings, Warnings& /*warnings*/) {
  settings.resources.showActivity("smt engine");
  auto context = std::make_unique<z3::context>();
  const std::uint64_t before = Z3_get_estimated_alloc_size();
  Solution solution = PathChecker(*context, model, exactPartOf(model), settings.resources).run();
  // Z3 4.8 leaks a term on each move assignment, and a context frees leaked terms in quadratic time. That can take ten
  // times as long as the solving, so a large context is left to the end of the process while memory is plentiful.
  constexpr std::uint64_t large = 256 << 10;
  constexpr std::uint64_t mostKept = 128 << 20;
  if (const std::uint64_t after = Z3_get_estimated_alloc_size(); after > before + large && after < mostKept) {
    llvm::BuryPointer(std::move(context));
  }
  return solution;
}

} // namespace

Engine pathEngine() {
  Engine engine = smtEngine();
  engine.summary = "a formula for the paths of the control flow, on the real data";
  engine.run = checkPaths;
  engine.takesOptimised = true;
  return engine;
}

} // namespace lowerc::backends
