// Bradley's IC3 over a fixed set of predicates, the implicit abstraction of Cimatti, Griggio, Mover and Tonetta. Frame
// k holds of all that k steps can reach. A combination of predicates that leads to the target is shown unreachable from
// the frame before, and widened as far as that stays so. Once two frames are equal, they are an invariant.
//
// It is given a start by Flanagan and Leino's Houdini: of the claims that a state or location implies a predicate,
// those that keep one another true. Finding these frame by frame takes as many frames as the longest way to such a
// state.
#include "backends/engines/smt/arithmetic.h"
#include "backends/engines/smt/invariants.h"
#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/semantics/values.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

class Induction {
public:
  Induction(Solver& solver, const Target& target, const std::vector<Expr>& progress, std::size_t mostChecks,
            std::uint64_t mostEffort)
      : solver_(solver), machine_(solver), model_(solver.model()), mostChecks_(mostChecks), mostEffort_(mostEffort),
        now_(machine_.any()),
        next_(machine_.step(now_, rulesWhere(model_, [](const Rule& rule) { return !rule.marksBound(); }))),
        steps_(solver.named(next_.canFire && machine_.isAllowed(next_.state))) {
    solver.add(machine_.isAllowed(now_));
    frames_.push_back({solver.named(machine_.isInitial(now_))});
    addPredicate([&](const SymbolicState& state) { return isIn(machine_, state, target, progress); }, false);
    const Vocabulary vocabulary = vocabularyFor(model_, target, progress);
    for (const Cell& cell : vocabulary.cells) {
      const std::size_t first = predicates_.size();
      addCell(cell);
      for (std::size_t value = first; target.monitor == none && cell.field == none && value < predicates_.size();
           ++value) {
        places_.push_back(value);
      }
    }
    for (Id monitor = 0; monitor < countOf(model_.monitors); ++monitor) {
      const bool matters = monitor == target.monitor || model_.monitors[monitor].kind == Monitor::Kind::Assume;
      for (std::size_t index = 0; matters && index < model_.monitors[monitor].states.size(); ++index) {
        places_.push_back(predicates_.size());
        addPredicate([&](const SymbolicState& state) { return state.monitors[monitor][index]; }, true);
      }
    }
    const Scope witnesses = target.monitor != none ? machine_.parametersOf(target.monitor) : Scope();
    for (const Expr& condition : vocabulary.conditions) {
      addPredicate([&](const SymbolicState& state) { return solver.translate(condition, state, witnesses); }, true);
    }
  }

  bool run() {
    const Cube target = {{0, true}};
    if (isInitial(target, true)) {
      return false;
    }
    assumeWhatStatesImply();
    for (addFrame(); block(target, frames_.size() - 1);) {
      addFrame();
      if (propagate()) {
        return true;
      }
    }
    return false;
  }

private:
  struct Predicate {
    z3::expr now;
    z3::expr next;
    /// False for one value of a cell: that it has another goes without saying.
    bool isToldIfFalse;
  };
  using Cube = std::vector<std::pair<std::size_t, bool>>;
  /// What is known not to be reached in so many steps, but not in more. The first frame is the start.
  struct Frame {
    z3::expr isUsed;
    std::vector<Cube> blocked;
  };

  void addPredicate(const std::function<z3::expr(const SymbolicState&)>& of, bool isToldIfFalse) {
    const auto named = [&](const SymbolicState& state) {
      z3::expr name = solver_.fresh(Sort::boolean());
      solver_.add(name == of(state));
      return name;
    };
    predicates_.push_back({named(now_), named(next_.state), isToldIfFalse});
  }

  void addCell(const Cell& cell) {
    const Sort sort = sortOf(model_, cell);
    std::vector<Value> values = cell.field != none ? fieldValuesOf(model_, sort) : std::vector<Value>();
    for (int location = 0; cell.field == none && location < solver_.membersOf(sort); ++location) {
      values.emplace_back(EnumMember{none, location});
    }
    for (const Value& value : values) {
      addPredicate([&](const SymbolicState& state) { return state.cells.at(cell) == solver_.constant(value, sort); },
                   false);
    }
  }

  void addFrame() { frames_.push_back({solver_.fresh(Sort::boolean())}); }

  z3::expr literal(const std::pair<std::size_t, bool>& part, bool isNext) const {
    const z3::expr& predicate = isNext ? predicates_[part.first].next : predicates_[part.first].now;
    return part.second ? predicate : !predicate;
  }

  z3::expr isOutside(const Cube& cube) {
    return z3::mk_or(termsFor(solver_.context(), cube, [&](const auto& part) { return !literal(part, false); }));
  }

  bool ask(std::vector<z3::expr> assumptions, const Cube& cube, bool isNext, bool needsSolution = false) {
    constexpr std::size_t checksPerLook = 8;
    if (solver_.checks() > mostChecks_ || (solver_.checks() % checksPerLook == 0 && solver_.effort() > mostEffort_)) {
      throw Undecided();
    }
    for (const auto& part : cube) {
      assumptions.push_back(literal(part, isNext));
    }
    return needsSolution ? solver_.canBe(assumptions) : solver_.mayBe(assumptions);
  }

  bool isInitial(const Cube& cube, bool isExact = false) { return ask({frames_.front().isUsed}, cube, false, isExact); }

  /// Whether a step leads into the cube from outside it, and from within the frame.
  bool isEntered(const Cube& cube, std::size_t frame, bool needsSolution = false) {
    const z3::expr isAsked = solver_.fresh(Sort::boolean());
    solver_.add(z3::implies(isAsked, isOutside(cube)));
    std::vector<z3::expr> assumptions = {steps_, isAsked};
    for (std::size_t index = frame; index < (frame == 0 ? 1 : frames_.size()); ++index) {
      assumptions.push_back(frames_[index].isUsed);
    }
    const bool found = ask(assumptions, cube, true, needsSolution);
    blamed_ = found ? Cube() : blamedIn(cube, true);
    solver_.add(!isAsked);
    return found;
  }

  Cube blamedIn(Cube cube, bool isNext) const {
    std::set<unsigned> culprits;
    for (const z3::expr& culprit : solver_.culprits()) {
      culprits.insert(culprit.id());
    }
    std::erase_if(cube, [&](const auto& part) { return !culprits.contains(literal(part, isNext).id()); });
    return cube;
  }

  /// What Z3 has blamed of a cube that is not entered, with enough of the rest to keep the start outside.
  Cube shrunk(const Cube& cube) {
    Cube blamed = blamed_;
    if (isInitial(blamed) && !isInitial(cube)) {
      llvm::copy_if(blamedIn(cube, false), std::back_inserter(blamed),
                    [&](const auto& part) { return !llvm::is_contained(blamed, part); });
    }
    return blamed;
  }

  /// The later predicates are about data, which is tried first since it tends to be incidental.
  Cube widened(const Cube& whole, std::size_t frame) {
    Cube cube = shrunk(whole);
    std::sort(cube.rbegin(), cube.rend());
    for (const auto& part : Cube(cube)) {
      Cube wider = cube;
      if (std::erase(wider, part) > 0 && !wider.empty() && !isInitial(wider) && !isEntered(wider, frame - 1)) {
        cube = shrunk(wider);
      }
    }
    return cube;
  }

  /// Drops the cubes that can be at the start or, with `byStep`, be entered from outside all of them.
  void dropReached(std::vector<Cube>& cubes, bool byStep) {
    struct Claim {
      Cube cube;
      z3::expr isAssumed;
      z3::expr isBroken;
    };
    std::vector<Claim> claims;
    z3::expr_vector someBroken(solver_.context());
    for (Cube& cube : std::exchange(cubes, {})) {
      const Claim& claim =
          claims.emplace_back(Claim{std::move(cube), solver_.fresh(Sort::boolean()), solver_.fresh(Sort::boolean())});
      solver_.add(!claim.isAssumed || isOutside(claim.cube));
      for (const auto& part : claim.cube) {
        solver_.add(!claim.isBroken || literal(part, byStep));
      }
      someBroken.push_back(claim.isBroken);
    }
    const z3::expr isAsked = solver_.named(z3::mk_or(someBroken));
    while (!claims.empty()) {
      std::vector<z3::expr> assumptions = {isAsked, byStep ? steps_ : frames_.front().isUsed};
      for (std::size_t index = 0; byStep && index < claims.size(); ++index) {
        assumptions.push_back(claims[index].isAssumed);
      }
      if (!ask(assumptions, {}, false, true)) {
        break;
      }
      const std::vector<bool> values =
          mapToVector(predicates_, [&](const Predicate& each) { return solver_.holds(byStep ? each.next : each.now); });
      std::erase_if(claims, [&](const Claim& claim) {
        const bool isReached =
            llvm::all_of(claim.cube, [&](const auto& part) { return values[part.first] == part.second; });
        if (isReached) {
          solver_.add(!claim.isAssumed && !claim.isBroken);
        }
        return isReached;
      });
    }
    for (const Claim& claim : claims) {
      solver_.add(!claim.isAssumed && !claim.isBroken);
      cubes.push_back(claim.cube);
    }
  }

  void assumeWhatStatesImply() {
    constexpr std::size_t mostClaims = 2000;
    std::vector<Cube> cubes;
    for (const std::size_t state : places_) {
      cubes.push_back({{state, true}});
      for (std::size_t other = 1; other < predicates_.size() && cubes.size() < mostClaims; ++other) {
        if (other != state && predicates_[other].isToldIfFalse) {
          cubes.push_back({{state, true}, {other, true}});
          cubes.push_back({{state, true}, {other, false}});
        }
      }
    }
    dropReached(cubes, false);
    dropReached(cubes, true);
    for (const Cube& cube : cubes) {
      solver_.add(isOutside(cube));
    }
  }

  static bool isWithin(const Cube& narrow, const Cube& wide) {
    return llvm::all_of(wide, [&](const auto& part) { return llvm::is_contained(narrow, part); });
  }

  bool isBlocked(const Cube& cube, std::size_t frame) const {
    return llvm::any_of(llvm::drop_begin(frames_, frame), [&](const Frame& later) {
      return llvm::any_of(later.blocked, [&](const Cube& known) { return isWithin(cube, known); });
    });
  }

  void addBlocked(const Cube& cube, std::size_t frame) {
    for (std::size_t earlier = 1; earlier <= frame; ++earlier) {
      std::erase_if(frames_[earlier].blocked, [&](const Cube& known) { return isWithin(known, cube); });
    }
    frames_[frame].blocked.push_back(cube);
    solver_.add(z3::implies(frames_[frame].isUsed, isOutside(cube)));
  }

  /// Returns false if the predicates cannot tell it from what is reached.
  bool block(const Cube& cube, std::size_t frame) {
    while (!isBlocked(cube, frame) && isEntered(cube, frame - 1, true)) {
      Cube before;
      for (std::size_t index = 1; index < predicates_.size(); ++index) {
        if (const bool holds = solver_.holds(predicates_[index].now); holds || predicates_[index].isToldIfFalse) {
          before.emplace_back(index, holds);
        }
      }
      if (frame == 1 || isInitial(before, true) || !block(before, frame - 1)) {
        return false;
      }
    }
    if (isBlocked(cube, frame)) {
      return true;
    }
    const Cube wide = widened(cube, frame);
    while (frame + 1 < frames_.size() && !isEntered(wide, frame)) {
      ++frame;
    }
    addBlocked(wide, frame);
    return true;
  }

  /// Moves on what holds a step longer. Returns whether a frame has become equal to the next.
  bool propagate() {
    for (std::size_t frame = 1; frame + 1 < frames_.size(); ++frame) {
      for (const Cube& cube : std::vector(frames_[frame].blocked)) {
        if (!isBlocked(cube, frame + 1) && !isEntered(cube, frame)) {
          addBlocked(cube, frame + 1);
        }
      }
      std::erase_if(frames_[frame].blocked, [&](const Cube& cube) { return isBlocked(cube, frame + 1); });
      if (frames_[frame].blocked.empty()) {
        return true;
      }
    }
    return false;
  }

  Solver& solver_;
  Machine machine_;
  const Model& model_;
  std::size_t mostChecks_;
  std::uint64_t mostEffort_;
  SymbolicState now_;
  Successor next_;
  z3::expr steps_;
  /// The first is the target.
  std::vector<Predicate> predicates_;
  /// The predicates for the states of the monitors or, if the target has none, for the locations too.
  std::vector<std::size_t> places_;
  std::vector<Frame> frames_;
  Cube blamed_;
};

/// Other monitors stand still, and what nothing reads is not written.
Model bearingOn(Model model, const Target& target) {
  std::set<Id> read;
  const auto note = [&](const Expr& expr) {
    read.merge(idsWhere(expr, [](const Expr& node) { return node.is(Op::Field); }));
  };
  note(target.condition);
  for (Id id = 0; id < countOf(model.monitors); ++id) {
    if (Monitor& monitor = model.monitors[id]; id != target.monitor && monitor.kind != Monitor::Kind::Assume) {
      monitor.edges.clear();
    }
    forEachMonitorExpr(model.monitors[id], note);
  }
  for (const Rule& rule : model.rules) {
    forEachRuleExpr(rule, note);
  }
  for (Rule& rule : model.rules) {
    std::erase_if(rule.effects, [&](const Effect& effect) {
      return effect.kind == Effect::Kind::Assign && !read.contains(effect.field) &&
             !model.fields[effect.field].sort.is(Sort::Kind::Range);
    });
  }
  return model;
}

} // namespace

bool excludes(const Model& model, const Target& target, const std::vector<Expr>& progress, const Resources& resources,
              std::size_t mostChecks, std::uint64_t mostEffort) try {
  const Model relevant = bearingOn(model, target);
  z3::context context;
  StringSolver strings;
  Solver solver(context, relevant, &strings, resources);
  return Induction(solver, target, progress, mostChecks, mostEffort).run();
} catch (const Undecided&) {
  return false;
} catch (const Error&) {
  return false; // Objects of the unknown past are compared.
}

} // namespace lowerc::backends::smt
