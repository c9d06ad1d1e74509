// The Promela that lowerc writes, and what SPIN says of it, if `spin` is on the PATH.
#include "ir/core/diagnostics.h"
#include "tests/differential/spin.h"
#include "tests/support/random_ispl.h"
#include "tests/support/round_trip.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::test {
namespace {

Output promelaOf(const std::string& declarations, const std::string& header = "lir 1\nmodel m\n") {
  const Scratch scratch;
  return runLowerc({"--emit=promela", "-O0", scratch.write("m.lir", header + declarations)});
}

/// `name` for each property that holds and `!name` for each that is violated, in the order of their names.
std::string opinionsOf(const Spin& spin) {
  REQUIRE(spin.failure() == "");
  std::vector<std::string> opinions;
  for (const std::string& property : spin.properties()) {
    const std::string verdict = spin.opinionOf(property).verdict;
    opinions.push_back((verdict == "holds" ? "" : verdict == "violated" ? "!" : "?") + property);
  }
  return ir::join(opinions, " ");
}

/// Returns how many verdicts were compared.
std::size_t requireSecondOpinion(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "check");
  const Checked checked(arguments);
  arguments.front() = "--emit=promela";
  const Output emitted = runLowerc(arguments);
  REQUIRE(emitted.status == 0);
  const Spin spin(emitted.out, false);
  REQUIRE(spin.failure() == "");
  const bool reachesBound = spin.reachesBound();
  for (const std::string& property : spin.properties()) {
    const Spin::Opinion opinion = spin.opinionOf(property);
    CAPTURE(property);
    CHECK((reachesBound && !opinion.isByRuns ? "bounded" : opinion.verdict) == checked.verdict(property));
  }
  return spin.properties().size();
}

TEST_CASE("what Promela cannot state gets a warning and a comment") {
  const Output output = promelaOf(R"(object o { field n: 0..3 = any field big: 0..2000000000 }
    agent a observes o
    rule up { do o.n := o.n + 1 do o.big := 7 }
    query knows = AG K(a, o.n < 4)
    query branches = AF AG o.n = 3
    query some = EF o.n = 2
    query unfair = fair(AF o.n = 3 | EF o.n = 0)
    query wide = AG o.big * o.big != 50
    query plain = AG o.n < 3)");
  CHECK(output.status == 0);
  const std::vector<std::string> reasons = {
      "neither it nor its negation is known to be a formula of LTL",
      "it asks for a run from each of several initial states", "a fairness condition is itself a formula",
      "a computation may need more than the 32 bits that SPIN computes with", "it speaks of knowledge or strategies"};
  CHECK(linesAfter(output.out, "left out: ") == reasons);
  CHECK(linesAfter(output.err, "warning: Promela cannot state").size() == reasons.size());
  CHECK(linesAfter(output.out, "never ") == std::vector<std::string>{"p_plain {"});
}

TEST_CASE("a model beyond SPIN's integers is refused where it is") {
  const Output output =
      promelaOf("object o { field n: 0..100000 }\nrule r { do o.n := o.n * o.n mod 7 } query q = AG o.n < 7");
  CHECK(output.status == 2);
  CHECK(contains(output.err, "m.lir:4:1: error: a computation may need more than the 32 bits"));
}

TEST_CASE("properties beyond the claims that SPIN takes are left out") {
  std::string text = "object o { field n: 0..300 } rule r { do o.n := o.n + 1 }";
  for (int index = 0; index < 260; ++index) {
    text += " query q" + std::to_string(index) + " = AG o.n != " + std::to_string(index);
  }
  CHECK(linesAfter(promelaOf(text).out, "left out: a file has room for 250 claims").size() == 10);
}

TEST_CASE("among objects that come and go, only the question of deadlocks is left out") {
  const std::string login = projectPath("examples/login/login.");
  const Output output = runLowerc({"--emit=promela", login + "wsdl", login + "wscl", login + "clix"});
  CHECK(linesAfter(output.out, "left out: ").size() == 1);
  CHECK(contains(output.out, " * approximate: "));
  CHECK(contains(output.out, "never p_within_bounds {"));
}

TEST_CASE("a model with a guess has a claim that no guess is made") {
  const Output output = promelaOf(R"(object o { location a final location b } query q = EF o at b
    rule r(x: integer, y: integer) { o: a -> b when x < y })");
  CHECK(contains(output.out, "never p_exact {"));
}

TEST_SUITE("spin" * doctest::skip(!hasSpin())) {

  TEST_CASE("SPIN gives the verdicts of a BPEL process and a session system") {
    const std::string loan = projectPath("examples/loan-approval/loan.");
    CHECK(requireSecondOpinion({loan + "bpel", loan + "props"}) == 9);
    CHECK(requireSecondOpinion({projectPath("examples/webstore/shared-balance.sess")}) == 1);
  }

  TEST_CASE("a run that is cut at a bound has not ended") {
    const Spin spin(promelaOf(R"(object o { location a location b } rule go { o: a -> b }
      rule more { bound "no room" when o at b }
      monitor finishes { states running, done accept done running -> done on finish }
      query alive = deadlock_free query finishes = monitor finishes)")
                        .out,
                    false);
    CHECK(spin.reachesBound());
    CHECK(opinionsOf(spin) == "alive finishes");
  }

  TEST_CASE("SPIN agrees on random interpreted systems") {
    std::size_t compared = 0;
    for (int seed = 0; seed < randomRounds(2); ++seed) {
      const Scratch scratch;
      const std::string text = randomIspl(seed, static_cast<Logics>(seed % 4));
      INFO("seed ", seed, "\n", text);
      compared += requireSecondOpinion({scratch.write("m.ispl", text)});
    }
    CHECK(compared > 0);
  }

  TEST_CASE("without claims, a deadlock is an invalid end state, and an end is none") {
    const std::string text = R"(object o { location a location b final location c field left: bool = any }
      rule first { o: a -> b } rule second { o: b -> c when o.left } query stuck = deadlock_free)";
    const Spin spin(promelaOf(text).out, false, "-DNOCLAIM");
    CHECK(contains(spin.run(""), "invalid end state (at depth"));
    CHECK(contains(spin.run("-c0"), "errors: 1"));
  }

  TEST_CASE("runs that halt, fairness and too many joint actions") {
    const std::string text = R"(object o { field n: 0..3 }
      rule joint(u: 0..60, v: 0..60) halts { when u = v + 59 and o.n < 3
        do choose { when u = 59 { o.n := o.n + 1 } when u = 60 and o.n = 1 { o.n := 0 } when o.n = 0 { o.n := 9 } } }
      query a_next = AG (o.n = 0 -> AX o.n = 1) and AG (o.n = 3 -> AX false)
      query b_next = AG (o.n = 1 -> AX o.n = 2)
      query c_until = A(o.n < 3 U o.n = 3)
      query d_endless = A[G o.n < 3]
      query e_fair = fair(AF o.n = 1 | o.n != 0)
      query f_no_fair_run = fair(EF o.n = 7 | o.n = 3)
      query g_some = EG o.n < 2 and EF o.n = 3 and EF o.n = 2)";
    const Output output = promelaOf(text, "lir 1\nmodel m halts\n");
    CHECK(contains(output.out, "bool v_blocked;"));
    CHECK(opinionsOf(Spin(output.out, false)) == "a_next !b_next !c_until d_endless e_fair f_no_fair_run g_some");
  }

  TEST_CASE("any names stay text, and a model may pass SPIN's limits on a step, on mtypes and on a state") {
    constexpr int fields = 2100;
    constexpr int members = 300;
    std::string text = "enum `*/ E` { `do`, linux, `-1`, `1`, `null`, accept__0, `a b`, a_b, moves, v_errno, ``";
    for (int member = 0; member < members; ++member) {
      text += ", m" + std::to_string(member);
    }
    text += " }\nobject errno { location `else` final location `/* \\\\` field now: `*/ E` field `int`: 0..2 }\n";
    std::string rotation;
    text += "object row { field f0: 0..1 = 1";
    for (int field = 1; field < fields; ++field) {
      text += " field f" + std::to_string(field) + ": 0..1";
      rotation += " do row.f" + std::to_string(field) + " := row.f" + std::to_string(field - 1);
    }
    text += " }\nrule `x */ y` { errno: `else` -> `/* \\\\` do row.f0 := row.f1" + rotation + " }\n";
    text += "rule pick(v: `*/ E`) { errno: `/* \\\\` -> `/* \\\\` do errno.now := v do errno.`int` := 2 mod "
            "errno.`int` }\n";
    text += "query `*/ never \\\\` = AG (row.f0 + row.f1 = 1 and row.f2 = 0) query PanSource = deadlock_free";
    const Output output = promelaOf(text, "lir 1\nmodel `*/\\n#error`\n");
    const Spin spin(output.out, true);
    CHECK(opinionsOf(spin) == "* / never PanSource");
    CHECK(spin.states() == members + 12);
  }

} // TEST_SUITE

} // namespace
} // namespace lowerc::test
