// What only the symbolic engine does.
#include "tests/support/round_trip.h"
#include "tests/support/systems.h"

namespace lowerc::test {
namespace {

/// The environment hides a coin, and then Guesser names it. Each of two agents sees the coin or not.
std::string guessingGame(bool guesserSees, bool helperSees, const std::string& formulas) {
  const auto agent = [](const std::string& name, bool sees) {
    return "Agent " + name + " Lobsvars = {round" + (sees ? ", coin" : "") + R"(}; Vars: d : boolean; end Vars
      Actions = {heads, tails}; Protocol: Other : {heads, tails}; end Protocol
      Evolution: d = d if d = d; end Evolution end Agent )";
  };
  return R"(Agent Environment Vars: coin : boolean; round : 0..2; won : boolean; end Vars Actions = {up, down};
    Protocol: Other : {up, down}; end Protocol
    Evolution:
      round = 1 and coin = true if round = 0 and Action = up;
      round = 1 and coin = false if round = 0 and Action = down;
      round = 2 and won = coin if round = 1 and Guesser.Action = heads;
      round = 2 and won = ~coin if round = 1 and Guesser.Action = tails;
    end Evolution end Agent )" +
         agent("Guesser", guesserSees) + agent("Helper", helperSees) + R"(
    Evaluation won if Environment.won = true; end Evaluation
    InitStates Environment.round = 0 and Environment.won = false and Guesser.d = true and Helper.d = true; end InitStates
    Groups alone = {Guesser}; both = {Guesser, Helper}; rigged = {Guesser, Environment}; end Groups
    Formulae )" +
         formulas + " end Formulae";
}

TEST_CASE("a uniform strategy cannot rest on what its agent does not see") {
  const std::string formulas = "<alone>F won; <both>F won; <rigged>F won; <alone>G !won;";
  CHECK(lettersOf(checkIspl(guessingGame(false, true, formulas))) == "TTTT");
  CHECK(lettersOf(checkIspl(guessingGame(false, true, formulas), {"--strategies=uniform"})) == "FFTF");
  CHECK(lettersOf(checkIspl(guessingGame(true, false, formulas), {"--strategies=uniform"})) == "TTTT");
  CHECK(lettersOf(checkIspl(guessingGame(true, false, formulas), {"--strategies=uniform", "--engine=explicit"})) ==
        "????");
}

TEST_CASE("slicing keeps what a uniform strategy can look at") {
  const std::string model = R"(
    object s { location hiding location guessing location over field coin: bool field hint: bool field won: bool }
    agent a observes location s, s.hint
    group g { a }
    rule hide(v: bool) { s: hiding -> guessing do s.coin := v do s.hint := v }
    rule guess(v: bool) by a { s: guessing -> over do s.won := v = s.coin }
    query q = <g> F s.won)";
  CHECK(checkLir(model, {"--strategies=uniform"}).verdict("q") == "holds");
  CHECK(checkLir(replaceAll(model, "s.hint := v", "s.hint := true"), {"--strategies=uniform"}).verdict("q") ==
        "violated");
}

TEST_CASE("a strategy is printed as the few conditions that decide it") {
  const Scratch scratch;
  const std::string file = scratch.write("m.ispl", guessingGame(true, false, "<alone>F won;"));
  for (const char* kind : {"--strategies=perfect", "--strategies=uniform"}) {
    const std::string printed = runLowerc({"check", file, "--show-strategies", kind}).out;
    INFO(printed);
    CHECK(contains(printed, "Guesser: tails"));
    CHECK(contains(printed, "Environment.coin = "));
    CHECK_FALSE(contains(printed, ".d = "));
  }
  CHECK_FALSE(contains(runLowerc({"check", file}).out, "Guesser:"));
}

TEST_CASE("under fairness a coalition need win only the fair runs") {
  const std::string outside = R"(Agent Environment Vars: z : boolean; end Vars Actions = {block, pass};
    Protocol: Other : {block, pass}; end Protocol
    Evolution: z = true if Action = pass; z = false if Action = block; end Evolution end Agent)";
  System system{.before = outside,
                .protocol = "Other : {stay, go};",
                .evolution = "x = 1 if Action = go and Environment.Action = pass;",
                .atoms = "q if Ag.x = 1; z if Environment.z = true;",
                .formulas = "<g>F q; <g>G !q; <g>X q; AF q;"};
  CHECK(lettersOf(checkIspl(system.text())) == "FTFF");
  system.fairness = "z;";
  CHECK(lettersOf(checkIspl(system.text())) == "TTFF");
}

TEST_CASE("states are counted exactly, beyond 64 bits") {
  std::string fields;
  for (int index = 0; index < 50; ++index) {
    fields += " field f" + std::to_string(index) + ": 0..2 = any";
  }
  const Checked checked = checkLir("object s {" + fields + "} query q = AG s.f7 < 3", {"-O0", "--engine=symbolic"});
  CHECK(checked["stats.states"] == "717897987691852588770249");
}

TEST_CASE("long numbers are added and compared") {
  const Checked checked = checkLir(R"(
    object s { location a final location b field x: 0..1000000 = any field y: 0..1000000 = any field z: 0..2000000 }
    rule add { s: a -> b do s.z := s.x + s.y }
    query sum = AG (s at b -> s.z >= s.x) query odd = AG (s.z mod 7 != 3 or s.x - s.y != 999991))",
                                   {"--engine=symbolic"});
  CHECK(lettersOf(checked) == "TF");
}

TEST_CASE("auto turns to sets where agents have too many joint actions") {
  std::string agents;
  std::string start = "Ag.x = 0";
  for (int index = 0; index < 30; ++index) {
    const std::string name = "C" + std::to_string(index);
    agents += "Agent " + name + R"( Vars: on : boolean; end Vars Actions = {flip, rest}; Protocol: Other : {flip, rest};
      end Protocol Evolution: on = ~on if Action = flip; end Evolution end Agent )";
    start += " and " + name + ".on = false";
  }
  const System system{.before = agents, .variables = "x : 0..3;", .start = start, .formulas = "AG !r;"};
  const Checked checked = checkIspl(system.text());
  CHECK(checked.of("formula-1", "engine") == "symbolic");
  CHECK(checked.of("formula-1", "trace") == "2");
  CHECK(checked["stats.states"] == "2147483649");
  CHECK(lettersOf(checkIspl(system.text(), {"--engine=explicit"})) == "?");
  CHECK(checkIspl(System().text()).of("formula-1", "engine") == "explicit");
}

TEST_CASE("a limit leaves the symbolic engine's verdict unknown") {
  const std::string product = R"(object s { field x: 0..60000 = any field y: 0..60000 = any }
    query q = AG s.x * s.y mod 1009 < 1009)";
  CHECK(contains(checkLir(product + " and AG s.x * s.y != 1000000007", {"--engine=symbolic", "--memory-limit=4"})
                     .of("q", "reason"),
                 "memory"));
  CHECK(checkLir("object s { field x: 0..1 } query q = AG s.x = 0", {"--engine=symbolic"}).verdict("q") == "holds");
}

TEST_CASE("a property file has LTL, CTL* and fairness for any model") {
  const Scratch scratch;
  const std::string model = scratch.write("m.lir", R"(lir 1 model m
    object s { location waiting location busy location done field polled: bool }
    rule poll { s: waiting -> waiting do s.polled := true }
    rule take { s: waiting -> busy }
    rule finish { s: busy -> done }
    query own = AF s at done)");
  const std::string formulas = R"(predicate done = at(s.done) predicate waits = at(s.waiting)
    property a: F(done)  property b: G (at(s.busy) -> X done)  property c: E (G F waits)
    property d: AF G done  property e: (waits U not waits) or G waits  property f: AF done)";
  CHECK(lettersOf(Checked({"check", model, scratch.write("p.props", formulas)})) == "FFTTFTF");
  const std::vector<std::string> fair = {model, scratch.write("f.props", formulas + " fair not waits")};
  CHECK(lettersOf(Checked({"check", fair[0], fair[1]})) == "FTTFTTT");
  CHECK(requireRoundTrip(fair) == 7);
  CHECK(Checked({"check", model, scratch.write("e.props", "fair s.polled")}).status() == 2);
}

TEST_CASE("the words that formulas and the IR have gained are still names") {
  const Scratch scratch;
  const std::string model = scratch.write("m.lir", R"(lir 1 model m object uniform { field lit: bool }
    rule r { do uniform.lit := true emit `F`("x") })");
  CHECK(lettersOf(Checked({"check", model, scratch.write("p.props", R"(predicate fair = uniform.lit predicate G = fair
    property p: AF G property q: AF F(x))")})) == "TT");
}

TEST_CASE("the loan example has the same findings and verdicts on sets") {
  const std::string loan = projectPath("examples/loan-approval/loan.bpel");
  const Checked checked({"check", loan, projectPath("examples/loan-approval/loan.props"), "--engine=symbolic"});
  CHECK(checked.failures() == "big_loans_refused customer_knows_low_risk");
  const Scratch scratch;
  const std::string properties = scratch.write("p.props", R"(
    property answered: G (receive(request) -> F reply(request))  property always_assessed: F invoke(check))");
  CHECK(Checked({"check", loan, properties}).failures() == "always_assessed");
}

} // namespace
} // namespace lowerc::test
