#include "backends/engines/smt/arithmetic.h"
#include "backends/engines/smt/concrete_values.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

class NumeralSolver {
public:
  NumeralSolver(Solver& solver, std::vector<z3::expr> assumptions, const std::vector<Firing>& firings)
      : solver_(solver), assumptions_(std::move(assumptions)) {
    for (const Firing& firing : firings) {
      for (const z3::expr& argument : llvm::make_filter_range(firing.arguments, std::mem_fn(&z3::expr::is_arith))) {
        numbers_.emplace_back(argument, firing.isTaken);
      }
    }
    for (const z3::expr& number : solver.texts().numbers()) {
      numbers_.emplace_back(number, solver.truth(true));
    }
  }

  /// The assumptions have just been solved.
  void solve() {
    if (!solver_.rounding().isUsed()) {
      if (!areNumerals() && !shortens()) {
        throw Undecided();
      }
      return;
    }
    for (const bool isLinear : {true, false}) {
      const std::size_t given = assumptions_.size();
      if (narrows(solver_.rounding().isExact(isLinear) && (isLinear ? solver_.truth(true) : areSmall())) &&
          shortens()) {
        return;
      }
      assumptions_.erase(assumptions_.begin() + static_cast<std::ptrdiff_t>(given), assumptions_.end());
    }
    if (!shortens()) {
      throw Undecided();
    }
  }

  void minimise() {
    for (const z3::expr& number : llvm::make_first_range(numbers_)) {
      shrink(number);
    }
    if (!isSolved_ && !solver_.canBe(assumptions_)) {
      throw Undecided();
    }
  }

private:
  bool areNumerals() const {
    return llvm::all_of(numbers_, [&](const auto& each) {
      const std::optional<Number> value = numberOf(solver_.solution().eval(each.first, true));
      return !solver_.holds(each.second) || (value && value->isDecimal());
    });
  }

  /// Z3 gets on with products of unknowns only where those are bounded.
  z3::expr areSmall() {
    constexpr int largest = 10'000;
    return z3::mk_and(termsFor(solver_.context(), llvm::make_first_range(numbers_), [](const z3::expr& number) {
      return isWhole(number) && number <= largest && number >= -largest;
    }));
  }

  /// Adds the condition to the assumptions if a solution is left then.
  bool narrows(const z3::expr& condition) {
    assumptions_.push_back(solver_.implying(condition));
    if (isSolved_ && solver_.holds(condition)) {
      return true;
    }
    try {
      isSolved_ = solver_.canBe(assumptions_);
    } catch (const Undecided&) {
      isSolved_ = false;
    }
    if (!isSolved_) {
      assumptions_.pop_back();
    }
    return isSolved_;
  }

  /// A decimal has to be a numeral, and not a third, so more and more places are tried.
  bool shortens() {
    z3::context& context = solver_.context();
    const z3::expr largest = context.int_val("1000000000000000000000000000000");
    return llvm::any_of(std::array{1LL, 100LL, 1'000'000LL, 1'000'000'000'000'000'000LL}, [&](std::int64_t scale) {
      z3::expr_vector areShort(context);
      for (const z3::expr& number : llvm::make_first_range(numbers_)) {
        areShort.push_back(number <= largest && number >= -largest);
        if (number.is_real()) {
          areShort.push_back(isWhole(number * context.real_val(scale)));
        }
      }
      return narrows(z3::mk_and(areShort));
    });
  }

  /// Bisection, which first tries whether anything can be gained, and then the small sizes that are likely.
  void shrink(const z3::expr& number) {
    constexpr int mostTrials = 80;
    if (!isSolved_ && !narrows(solver_.truth(true))) {
      return;
    }
    const auto size = [&] { return -(-numberOf(solver_.solution().eval(number, true)).value_or(0).abs()).floor(); };
    const auto isAtMost = [&](const Number& most) { return absolute(number) <= numeral(solver_.context(), most); };
    Number least = 0;
    Number most = size();
    for (bool isFirst = true; least < most && ++trials_ < mostTrials; isFirst = false) {
      const Number trial = isFirst ? most - 1 : std::min(((least + most) / 2).floor(), least * 4);
      if (narrows(isAtMost(trial))) {
        most = size();
      } else {
        least = trial + 1;
      }
    }
    assumptions_.push_back(solver_.implying(isAtMost(most)));
  }

  Solver& solver_;
  std::vector<z3::expr> assumptions_;
  /// Each with the condition under which it is part of the run.
  std::vector<std::pair<z3::expr, z3::expr>> numbers_;
  /// Whether the last solution meets the assumptions.
  bool isSolved_ = true;
  int trials_ = 0;
};

} // namespace

bool solveInNumerals(Solver& solver, const std::vector<z3::expr>& assumptions, const std::vector<Firing>& firings,
                     bool minimises) {
  const std::uint64_t before = solver.effort();
  if (!solver.canBe(assumptions)) {
    return false;
  }
  // Where no short numerals will do, Z3 branches on ever longer ones, and each unit of its effort takes longer.
  constexpr std::uint64_t leastEffort = 200'000;
  solver.limitEffort(std::min<std::uint64_t>(leastEffort + 4 * (solver.effort() - before), Solver::usualEffort));
  const auto restore = llvm::make_scope_exit([&] { solver.limitEffort(Solver::usualEffort); });
  NumeralSolver numerals(solver, assumptions, firings);
  numerals.solve();
  if (minimises) {
    numerals.minimise();
  }
  return true;
}

} // namespace lowerc::backends::smt
