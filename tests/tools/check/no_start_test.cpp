// A model without an initial state means the same to every engine.
#include "backends/registry.h"
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

TEST_CASE("without an initial state all holds but a monitor that asks for a run, with a warning") {
  const std::string queries = R"(
    monitor forbids { states a, b never b a -> b when true }
    monitor accepts { states a, b accept b }
    monitor reaches { states a, b reach b a -> b when true }
    query invariant = AG false query goal = EF false query plain = false query inevitable = AF o.b
    query linear = A[F o.b] query knows = K(Environment, false) query stuck = deadlock_free
    query forbids = monitor forbids query accepts = monitor accepts query reaches = monitor reaches)";
  for (const std::string model : {
           "object o { location l field b: bool } initially o.b",
           "object o { location l field b: bool } initially false",
           "object o { field b: bool field x: integer } initially o.b "
           "rule r(v: integer) { do o.x := o.x + v do o.b := o.x * o.x = 49 }",
           "object o { field b: bool field x: integer = any } initially o.x * o.x = 2 rule r { do o.b := o.x > 3 }",
           "object o { field b: bool = any } class C { field b: bool } initially o.b and not o.b "
           "rule make { do new c: C } rule drop(c: C) { do delete c do o.b := true }",
           "object o { location l location w field b: bool } class Fr { location s location t } initially o.b "
           "rule r { o: l -> w do call f: Fr from o { ok -> l } } "
           "rule q(f: Fr) { f: s -> t do call g: Fr from f { ok -> s } }",
       }) {
    for (const std::string engine : {"auto", "explicit", "symbolic", "flavers", "bpa", "cover", "smt"}) {
      CAPTURE(model);
      CAPTURE(engine);
      const Checked checked = checkLir(model + queries, {"--engine=" + engine});
      CHECK(checked.failures() == "reaches");
      CHECK(contains(checked.codes(), "no-initial-state"));
    }
  }
}

TEST_CASE("the concrete search refutes no goal without an initial state") {
  const std::string model = "object o { field b: bool } initially o.b query goal = EF not o.b";
  ir::Warnings warnings;
  CHECK(backends::solve(backends::concreteEngine(), parseLir(model), {}, warnings).answers.front().isStopped());
  CHECK(checkLir(model, {"--engine=concrete"}).verdict("goal") == "holds");
}

TEST_CASE("an initial state that only a solver finds gives no warning") {
  const Checked checked =
      checkLir("object o { field x: integer = any } initially o.x * o.x = 49 query q = AG o.x != 0", {"--engine=smt"});
  CHECK(checked.failures().empty());
  CHECK(checked.codes().empty());
}

} // namespace
} // namespace lowerc::test
