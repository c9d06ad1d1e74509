// The small analyses that passes and back ends share.
#include "ir/analysis/integers.h"
#include "ir/analysis/pair_relation.h"
#include "ir/analysis/population.h"
#include "ir/analysis/subterms.h"
#include "ir/text/lir.h"

#include <doctest/doctest.h>

namespace lowerc::test {
namespace {

using SmallInterval = ir::Interval<std::int64_t>;

void checkAllResults(ir::Op op, const SmallInterval& left, const SmallInterval& right) {
  const SmallInterval bounds = ir::applyToIntervals(op, left, right);
  SmallInterval results{1, 0};
  for (std::int64_t first = left.low; first <= left.high; ++first) {
    for (std::int64_t second = right.low; second <= right.high; ++second) {
      const std::int64_t result = ir::applyToIntegers(op, first, second);
      REQUIRE(ir::applyFunction(op, {ir::Number(first), ir::Number(second)}).number() == ir::Number(result));
      results = results.hull({result, result});
    }
  }
  REQUIRE(bounds.hull(results) == bounds);
  REQUIRE((op == ir::Op::Modulo || bounds == results));
}

TEST_CASE("arithmetic on machine integers is the IR's, and intervals hold its results") {
  const std::vector<SmallInterval> intervals = {{-7, -3}, {-5, 2}, {-2, 6}, {-1, -1}, {0, 0}, {0, 1}, {3, 3}, {2, 9}};
  for (const ir::Op op : {ir::Op::Add, ir::Op::Subtract, ir::Op::Multiply, ir::Op::Modulo}) {
    for (const SmallInterval& left : intervals) {
      for (const SmallInterval& right : intervals) {
        checkAllResults(op, left, right);
      }
    }
  }
  CHECK(ir::applyToIntervals(ir::Op::Negate, intervals[1], intervals[1]) == SmallInterval{-2, 5});
  CHECK(ir::applyToIntegers(ir::Op::Modulo, INT64_MIN, -1) == 0);
}

llvm::BitVector factSetOf(const std::vector<unsigned>& facts) {
  llvm::BitVector set(5);
  for (const unsigned fact : facts) {
    set.set(fact);
  }
  return set;
}

TEST_CASE("a pair relation is symmetric, keeps the values of a variable apart, and knows what has changed") {
  // One variable has the facts 0 to 2, and the other 3 and 4.
  ir::PairRelation pairs(5);
  pairs.start(factSetOf({0, 3, 4}), 0, 3);
  pairs.start(factSetOf({0, 3, 4}), 3, 5);
  CHECK(pairs.partnersOf(3) == factSetOf({0, 3}));

  const ir::PairRelation::Time before = pairs.now();
  CHECK(pairs.addValue(2, 0, 3, factSetOf({0, 4})) == 2);
  CHECK(pairs.partnersOf(2) == factSetOf({2, 4}));
  CHECK(pairs.partnersOf(4) == factSetOf({0, 2, 4}));
  CHECK(pairs.hasChangedSince(4, before));
  CHECK_FALSE(pairs.hasChangedSince(3, before));

  const ir::PairRelation::Time after = pairs.now();
  CHECK(pairs.addValue(2, 0, 3, factSetOf({4})) == 0);
  CHECK(pairs.now() == after);

  const ir::PairRelation rest = pairs.withoutUnreachable();
  CHECK(rest.size() == 4);
  CHECK(rest.partnersOf(1).test(3));
  CHECK_FALSE(rest.partnersOf(1).test(2));

  // A lone token has no partner, and is news all the same.
  CHECK(pairs.add(1, factSetOf({})) == 0);
  CHECK(pairs.reachable().test(1));
  CHECK(pairs.hasChangedSince(1, after));
}

TEST_CASE("subterms come once, and a negated disjunction has conjuncts") {
  const ir::Expr a = ir::Expr::variable("a", ir::Sort::boolean(), 7);
  const ir::Expr b = ir::Expr::variable("b", ir::Sort::boolean(), 2);
  const ir::Expr c = ir::Expr::variable("c", ir::Sort::boolean(), 4);
  const ir::Expr condition = (a || b) && !(c || (a && b));
  CHECK(ir::subtermsWhere(condition, ir::isVariable) == std::vector{a, b, c});
  CHECK(ir::idsWhere(condition, ir::isVariable) == std::set{2, 4, 7});
  CHECK(ir::operandsUnder(ir::Op::And, condition) == std::vector{a || b, !c, !(a && b)});
  CHECK(ir::operandsUnder(ir::Op::Or, condition) == std::vector{condition});
}

TEST_CASE("a summary of effects sees nested ones") {
  const ir::EffectSummary effects(ir::readModel(std::make_shared<const ir::SourceFile>("m.lir", R"(lir 1 model m
    class Made { field isMarked: bool field isKept: bool } class Doomed { field isOld: bool }
    rule make { do new m: Made }
    rule mark { do forall m: Made { m.isMarked := true } }
    rule drop(d: Doomed) { do delete d })")));
  CHECK(effects.assigned == std::set{0});
  CHECK(effects.made == std::set{0});
  CHECK(effects.deleted == std::set{1});
  CHECK(effects.called.empty());
}

} // namespace
} // namespace lowerc::test
