// Reading ISPL. The expected verdicts are those of MCMAS 1.3.0.
#include "tests/support/random_ranges.h"
#include "tests/support/round_trip.h"
#include "tests/support/systems.h"

namespace lowerc::test {
namespace {

/// Both engines must give them, where they take the formulas.
std::string lettersFor(const System& system) {
  const std::string letters = lettersOf(checkIspl(system.text(), {"--engine=symbolic"}));
  const std::string enumerated = lettersOf(checkIspl(system.text(), {"--engine=explicit"}));
  REQUIRE(enumerated.size() == letters.size());
  for (std::size_t index = 0; index < letters.size(); ++index) {
    CHECK((enumerated[index] == '?' || enumerated[index] == letters[index]));
  }
  return letters;
}

std::string refusalOf(const System& system) {
  const Checked checked = checkIspl(system.text());
  CHECK(checked.status() == 2);
  return checked["diagnostics.0.line"] + ": " + checked["diagnostics.0.message"];
}

std::string outside(const std::string& actions, const std::string& protocol) {
  return "Agent Environment Obsvars: o : boolean; end Obsvars Vars: z : 0..1; end Vars Actions = {" + actions +
         "}; Protocol: " + protocol + " end Protocol Evolution: end Evolution end Agent";
}

TEST_CASE("one line of an agent fires, or under SingleAssignment one for each variable") {
  System system{.evolution = "x = 1 if x = 0 and y = 0; y = 1 if x = 0 and y = 0;",
                .atoms = "p if Ag.x = 1; q if Ag.y = 1;",
                .formulas = "AX (p and q); EX (p and !q); AX (p or q); AX AX (p or q);"};
  CHECK(lettersFor(system) == "FTTT");
  system.before = "Semantics = SA;";
  CHECK(lettersFor(system) == "TFTT");
}

TEST_CASE("a run that halts satisfies AF, is seen by AG and is ignored by LTL") {
  const System system{.protocol = "x < 1 : {go};",
                      .formulas = "AF r; AG p; LTL G p; EX EX q; AX AX r; EG !r; <g>X q; AX <g>X q;"};
  CHECK(lettersFor(system) == "TFTFTFTF");
  for (const char* engine : {"--engine=explicit", "--engine=symbolic"}) {
    CHECK(contains(checkIspl(system.text(), {engine}).text(),
                   "after 1 step some agent has no allowed action, since Ag.x < 1 is false, where Ag.x = 1"));
    CHECK(contains(checkIspl(System{.protocol = "x = 0 : {go}; x = 3 : {stay};"}.text(), {engine}).text(),
                   "after 1 step 'Ag' has no allowed action, where Ag.x = 1"));
  }
}

TEST_CASE("a value out of range gives no step, and wins for the coalition that brings it about") {
  const System system{.protocol = "Other : {stay, go};",
                      .evolution = "x = x - 1 if Action = go;",
                      .formulas = "EF q; <g>X q; <g>F q; AG p;"};
  CHECK(lettersFor(system) == "FTFT");
  for (const char* engine : {"--engine=explicit", "--engine=symbolic"}) {
    const Checked checked = checkIspl(system.text(), {engine});
    CHECK(checked.codes() == "out-of-range");
    CHECK(contains(checked["diagnostics.0.message"], "'Ag.x' can be assigned"));
  }
}

TEST_CASE("A and E ask for an endless run only if their operand speaks of time") {
  const System system{.protocol = "x < 1 : {go};",
                      .formulas = "LTL !p; LTL !p and X p; LTL K(Ag, !p); LTL !p and K(Ag, X p); CTL* E(p);"
                                  "CTL* A(!p and A(X p));"};
  CHECK(lettersOf(checkIspl(system.text())) == "FTFFTT");
}

TEST_CASE("a move that overflows wins a goal, unless that holds nowhere") {
  CHECK(lettersFor({.protocol = "Other : {stay, go};",
                    .evolution =
                        "y = y - 1 if Action = go; x = 1 if x = 0 and Action = stay; x = 2 if x = 0 and Action = stay;",
                    .atoms = "q if Ag.x = 1; s if Ag.y = 1;",
                    .formulas = "<g>F s; <g>(!s U s); <g>F q;"}) == "FFT");
}

TEST_CASE("a way to make the run unfair wins X and F, but not G") {
  const System system{.protocol = "Other : {stay, go};",
                      .evolution = "x = 1 if x = 0; x = 2 if x = 1 and Action = go;",
                      .atoms = "p if Ag.x = 0; r if Ag.x = 2; s if Ag.x = 3;",
                      .fairness = "r;",
                      .formulas = "<g>G p; <g>G !r; <g>X s; <g>F s; <g>(s U s);"};
  CHECK(lettersOf(checkIspl(system.text())) == "FTTTT");
}

TEST_CASE("with no initial state, or no fair run, everything holds and a warning says so") {
  const System empty{.start = "Ag.x = 0 and Ag.x = 1", .formulas = "p; !p;"};
  CHECK(lettersFor(empty) == "TT");
  CHECK(checkIspl(empty.text()).codes() == "no-initial-state");
  CHECK(checkIspl(empty.text())["stats.states"] == "0");
  const System unfair{.fairness = "p;", .formulas = "q; !q;"};
  CHECK(lettersFor(unfair) == "TT");
  CHECK(checkIspl(unfair.text()).codes() == "no-fair-run");
  CHECK(checkIspl(unfair.text())["stats.states"] == "3");
}

TEST_CASE("division is exact") {
  CHECK(lettersFor({.atoms = "p if Ag.x / 2 = 1; q if Ag.x / 2 > 1; r if Ag.x / Ag.y > 99; s if Ag.y / Ag.y = 0;",
                    .start = "Ag.x = 3 and Ag.y = 0",
                    .formulas = "p; q; r; s;"}) == "FTTT");
  CHECK(lettersFor({.variables = "x : -6..6;",
                    .evolution = "x = x / -2 if x <> 0;",
                    .atoms = "p if Ag.x = -3; q if Ag.x = 1;",
                    .start = "Ag.x = 6",
                    .formulas = "AX p; EX p; EF q; EX EX (p or !p);"}) == "TTFF");
}

TEST_CASE("each logic has its own precedence") {
  CHECK(lettersFor({.formulas = "AG p -> q; A(!r U r); LTL !p U q; LTL G p U q; LTL F q and p; LTL X p U q;"}) ==
        "TTFFTF");
  const System greedy{.formulas = "CTL* A F q and p; CTL* A (F q) and p; CTL* A (F !p and p);"};
  CHECK(lettersFor(greedy) == "FTT");
  CHECK(checkIspl(greedy.text()).codes() == "precedence");
}

TEST_CASE("O speaks of every state in which the agent is green") {
  const System system{.red = "x = 1;", .formulas = "O(Ag, !q); O(Ag, p); Ag.GreenStates; AX Ag.RedStates;"};
  CHECK(lettersFor(system) == "TFTT");
  CHECK(checkIspl(system.text()).of("formula-2", "lookalikes.0.trace") == "2");
}

TEST_CASE("the environment knows only its own variables") {
  CHECK(lettersFor({.before = outside("tick", "Other : {tick};"),
                    .atoms = "p if Ag.x = 0; o if Environment.o = true; z if Environment.z = 1;",
                    .formulas = "K(Environment, p); z -> K(Environment, z); z -> K(Ag, z); o -> K(Ag, o);"}) == "FTFT");
}

TEST_CASE("an empty protocol lets the environment take a phantom action") {
  const auto reaches = [](const std::string& actions, const std::string& neither) {
    const Checked checked = checkIspl(
        System{.before = outside(actions, ""), .evolution = "x = 1 if " + neither + ";", .formulas = "EF q;"}.text());
    return lettersOf(checked) + checked.codes();
  };
  CHECK(reaches("k", "!(Environment.Action = k)") == "Tphantom-action");
  CHECK(reaches("k, l", "!(Environment.Action = k or Environment.Action = l)") == "F");
}

TEST_CASE("of repeats, the first variable and the last atom count") {
  const Checked checked = checkIspl(
      System{.variables = "x : 0..3; x : 0..1;", .atoms = "p if Ag.x = 1; p if Ag.x = 0;", .start = "Ag.x = 0"}.text());
  CHECK(lettersOf(checked) == "T");
  CHECK(checked["stats.states"] == "3");
  CHECK(checked.codes() == "duplicate-name duplicate-name");
}

TEST_CASE("what MCMAS refuses is refused at its line") {
  CHECK(contains(refusalOf({.evolution = "x = 1 if b;"}), "7: a comparison, such as 'flag = true'"));
  CHECK(contains(refusalOf({.evolution = "x = 1 if x != 1;"}), "7: ISPL writes '<>'"));
  CHECK(contains(refusalOf({.evolution = "x = 1 if x < 7;"}), "7: 'x' is within 0..3, and 7 is not"));
  CHECK(contains(refusalOf({.evolution = "x = 1 if 1 = 1;"}), "one side must have a variable"));
  CHECK(contains(refusalOf({.evolution = "x = 1 and x = 2 if x = 0;"}), "assigns 'x' twice"));
  CHECK(contains(refusalOf({.evolution = "x = 1 if Action <> go;"}), "only '=' can stand here"));
  CHECK(contains(refusalOf({.evolution = "x = 1 if Action = goo;"}), "unknown action 'goo'; did you mean 'go'?"));
  CHECK(contains(refusalOf({.evolution = "x = 1 if e < u;"}), "only numbers have an order"));
  CHECK(contains(refusalOf({.before = "Semantics = SA;", .evolution = "x = 1 and y = 1 if x = 0;"}),
                 "only one variable"));
  CHECK(contains(refusalOf({.protocol = "Action = go : {go};"}), "6: only the condition of an evolution line"));
  CHECK(contains(refusalOf({.variables = "x : {x, y};"}), "3: 'x' cannot be both a value and a variable"));
  CHECK(contains(refusalOf({.variables = "x : 3..0;"}), "3: this range is empty"));
  CHECK(contains(refusalOf({.variables = "A : boolean;"}), "3: unexpected 'A'"));
  CHECK(contains(refusalOf({.atoms = "p if x = 0;"}), "9: unknown variable 'x'; it can be read as 'Ag.x'"));
  CHECK(contains(refusalOf({.start = "Ag.x < 2"}), "10: only '=' can stand here"));
  CHECK(contains(refusalOf({.before = outside("k", "Other : {k};"), .evolution = "x = Environment.z if x = 0;"}),
                 "'Ag' cannot see 'Environment.z'; list it in its Lobsvars"));
  CHECK(contains(refusalOf({.formulas = "G p;"}), "13: 'G' needs LTL in front"));
  CHECK(contains(refusalOf({.formulas = "p U q;"}), "'U' needs A(...)"));
  CHECK(contains(refusalOf({.formulas = "LTL AG p;"}), "'AG' cannot stand in LTL"));
  CHECK(contains(refusalOf({.formulas = "CTL* G p;"}), "needs A or E in front"));
  CHECK(contains(refusalOf({.formulas = "<h>F p;"}), "unknown group 'h'"));
  CHECK(contains(refusalOf({.fairness = "<g>F p;"}), "12: a fairness condition cannot speak of strategies"));
}

TEST_CASE("an ISPL file reads the same however it was saved") {
  const std::string text = System{.before = "-- note", .formulas = "AF r;"}.text();
  for (const std::string& saved : {"\xEF\xBB\xBF" + text, replaceAll(text, "\n", "\r\n"), replaceAll(text, "\n", "\r"),
                                   replaceAll(text, "note", "caf\xE9"), replaceAll(text, "note", "caf\xC3\xA9")}) {
    CHECK(lettersOf(checkIspl(saved)) == "T");
  }
  CHECK(checkIspl("\xFF\xFE" + text).codes() == "bad-encoding");
  CHECK(checkIspl(System{.formulas = std::string(100'000, '!') + "p;"}.text()).codes() == "limit-exceeded");
}

TEST_CASE("the crossing has its verdicts, joint actions, a lookalike, a witness and a strategy") {
  const std::string file = projectPath("examples/crossing/crossing.ispl");
  const Checked checked({"check", file, "--show-strategies"});
  CHECK(lettersOf(checked) == "TFFTT");
  CHECK(checked.of("formula-2", "trace.0.actions.West") == "approach");
  CHECK(checked.of("formula-2", "lookalikes.0.agents.0") == "East");
  CHECK_FALSE(checked.of("formula-3", "loop_start").empty());
  CHECK(checked.of("formula-4", "witness.trace") == "3");
  CHECK(contains(checked.text(), R"("move": "admit_east")"));
  CHECK(contains(runLowerc({"check", file}).out, "1. Environment: hold, East: idle, West: approach\n"));
  CHECK(runLowerc({"run", file, "--seed=1", "--steps=20"}).err.empty());
}

TEST_CASE("properties in another file follow the file's own formulas") {
  const Scratch scratch;
  const std::string properties = scratch.write("p.props", R"(
    fair east_inside
    property served: G (east_waits -> F east_inside)
    property asks_first: East(ask) precedes East(enter)
    property stays_out: never West(enter)
    property state: AG (East.at = 'inside' -> Environment.green = 'east'))");
  CHECK(lettersOf(Checked({"check", projectPath("examples/crossing/crossing.ispl"), properties})) == "TFFTTTTFT");
}

TEST_CASE("an assignment between disjoint ranges, which MCMAS refuses, gets no line") {
  const Scratch scratch;
  const std::string path = scratch.write("m.lir", R"(lir 1 model m
    object o { field x: 0..3 field y: 5..6 = 5 field z: 2..6 = 2 }
    rule up { do o.x := o.x + 1 } rule apart { do o.y := o.x } rule partly { do o.z := o.x }
    rule either { do o.y := if o.x = 1 then o.x else 6 }
    query q = AG (o.y = 5 and o.x < 3) query r = AG o.y >= 5 query s = EF o.z = 3)");
  const std::string text = runLowerc({"--emit=ispl", path}).out;
  CHECK_FALSE(contains(text, "o_y = o_x"));
  CHECK(contains(text, "o_z = o_x if"));
  CHECK(contains(text, "o_y = 6 if"));
  CHECK(requireRoundTrip({path}) == 3);
}

TEST_CASE("numbers that MCMAS would round are spelled out in cases, or refused") {
  const Scratch scratch;
  const auto model = [&](const std::string& range) {
    return scratch.write(
        "m.lir", replaceAll("lir 1 model m object o { field x: $ = any field y: $ = any } "
                            "query q = AG (o.y != 0 -> o.x * 1000000000 * 10000 + o.y != o.x * 1000000000 * 10000)",
                            "$", range));
  };
  CHECK_FALSE(contains(runLowerc({"--emit=ispl", model("1000..1003")}).out, "000000"));
  CHECK(requireRoundTrip({model("1000..1003")}) == 1);
  CHECK(contains(runLowerc({"--emit=ispl", model("0..100000")}).err, "numbers too large for MCMAS"));
}

TEST_CASE("the lowest range keeps its verdicts through ISPL") {
  const Scratch scratch;
  CHECK(requireRoundTrip({scratch.write("m.lir", R"(lir 1 model m
    object o { field x: -2147483648..-2147483646 = -2147483648 } rule up { do o.x := o.x + 1 }
    query top = EF o.x = -2147483646 query above = AG o.x > -2147483648)")}) == 2);
}

TEST_CASE("random ranges keep their verdicts through ISPL") {
  for (int seed = 0; seed < randomRounds(40); ++seed) {
    const Scratch scratch;
    const std::string text = randomRanges(seed);
    INFO("seed ", seed, "\n", text);
    CHECK(requireRoundTrip({scratch.write("m.lir", text)}) > 0);
  }
}

TEST_CASE("the examples keep their verdicts through ISPL") {
  const auto example = [](const std::string& name) { return projectPath("examples/" + name); };
  for (const char* engine : {"explicit", "symbolic"}) {
    CHECK(requireRoundTrip({example("loan-approval/loan.bpel"), example("loan-approval/loan.props")}, engine) == 13);
  }
  CHECK(requireRoundTrip({example("crossing/crossing.ispl")}) == 4);
  for (const char* session : {"webstore/shared-balance.sess", "webstore/fixed.sess"}) {
    CHECK(requireRoundTrip({example(session)}) > 0);
  }
}

} // namespace
} // namespace lowerc::test
