// What agents observe of frames and made objects, under every way to check a model.
#include "ir/text/lir.h"
#include "tests/support/oracle.h"
#include "tests/support/steps.h"

namespace lowerc::test {
namespace {

using Options = std::vector<std::string>;

/// The verdict on the model's one query, on which the interpreter, both engines and the passes must agree.
std::string agreedVerdict(const std::string& text, const std::string& neededPass) {
  const std::string verdict = consultOracle(parseLir(text), {.mostSteps = 1000}).verdicts.front();
  const bool isUniform = contains(text, "uniform");
  for (const Options& options :
       {Options{}, Options{"-O0"}, Options{"--engine=symbolic"},
        Options{isUniform ? "--engine=auto" : "--engine=explicit"}, Options{"--passes=" + neededPass},
        Options{"--passes=slice," + neededPass + ",fold"}}) {
    CAPTURE(options);
    CHECK(checkLir(text, options).verdicts() == Options{verdict});
  }
  const Scratch scratch;
  const Output lowered = runLowerc({"--emit=ir", "-O2", scratch.write("m.lir", ir::print(parseLir(text)))});
  CHECK(checkLir(lowered.out).verdicts() == Options{verdict});
  return verdict;
}

const std::string secretKeeper = R"(
  object main { location a location w final location z field secret: bool = any }
  query secrecy = AG not K(spy, main.secret)
)";
const std::string frameWithCopy = secretKeeper + R"(
  class Fr { location s location r field copy: bool }
  rule start { main: a -> w do call f: Fr(copy := main.secret) from main { ok -> z } }
)";
const std::string plainReturn = "rule back(g: Fr) { g: r -> r do return ok from g } ";
const std::string splitReturn = "rule back(g: Fr) { g: r -> r when g.copy do return ok from g } "
                                "rule back2(g: Fr) { g: r -> r when not g.copy do return ok from g } ";

TEST_CASE("an agent sees the frames that it moves, whether or not anything reads their fields") {
  for (const std::string& returns : {plainReturn, splitReturn}) {
    const std::string model = frameWithCopy + returns + "rule step(g: Fr) by spy { g: s -> r } agent spy observes ";
    CHECK(agreedVerdict(model + "location main", "inline") == "violated");
    CHECK(agreedVerdict(model + "location main, location class Fr", "inline") == "holds");
    CHECK(agreedVerdict(model + "class Fr.copy", "bound") == "violated");
  }
}

TEST_CASE("an agent sees nothing of the frames and objects that it only makes") {
  const std::string spy = "agent spy observes location main rule step(g: Fr) { g: s -> r } ";
  CHECK(agreedVerdict(replaceAll(frameWithCopy, "rule start", "rule start by spy") + spy + plainReturn, "inline") ==
        "holds");
  CHECK(agreedVerdict(secretKeeper + spy + "class Fr { location s location r field copy: bool } " +
                          "rule start by spy { main: a -> z do new f: Fr(copy := main.secret) }",
                      "bound-objects") == "holds");
}

TEST_CASE("an agent sees the made objects that it moves") {
  const std::string model = secretKeeper + R"(
    class W { location busy final location done field copy: bool }
    rule start { main: a -> z do new w: W(copy := main.secret) }
    rule peek(w: W) by spy { w: busy -> done when w.copy }
    agent spy observes location main)";
  CHECK(agreedVerdict(model, "bound-objects") == "violated");
  CHECK(contains(lirError(model + ", location class W"),
                 "it depends on the field 'copy' of the class 'W', which its agent 'spy' does not observe"));
}

TEST_CASE("an agent cannot count objects that it does not observe") {
  const std::string model = secretKeeper + R"(
    class Note { field copy: bool }
    rule start { main: a -> w do new n: Note(copy := main.secret) }
    rule look by spy { main: w -> z when exists(n: Note | true) }
    agent spy observes location main)";
  CHECK(contains(lirError(model), "it depends on the objects of the class 'Note', which its agent 'spy'"));
  CHECK(agreedVerdict(model + ", location class Note", "bound-objects") == "holds");
  CHECK(agreedVerdict(model + ", class Note", "summarise-histories,bound-objects") == "violated");
}

TEST_CASE("a location shows whether its object waits for a call") {
  CHECK(agreedVerdict(secretKeeper + R"(
    class Fr { location s }
    agent spy observes location main
    rule calls { main: a -> w when main.secret do call f: Fr from main { ok -> z } }
    rule idles { main: a -> w when not main.secret })",
                      "inline") == "violated");
}

TEST_CASE("an agent that returns sees where to, but not which rule has called") {
  const std::string model = secretKeeper + R"(
    class Fr { location s }
    agent spy
    rule back(g: Fr) by spy { g: s -> s do return ok from g }
    rule one { main: a -> w when main.secret do call f: Fr from main { ok -> z } }
    rule other { main: a -> w when not main.secret do call f: Fr from main { ok -> )";
  CHECK(agreedVerdict(model + "z } }", "inline") == "holds");
  CHECK(agreedVerdict(model + "w } }", "inline") == "violated");
}

TEST_CASE("a uniform strategy may rest on the fields of a frame only if its agent sees them") {
  const std::string model = R"(
    class Fr { location s location r field copy: bool }
    object main { location a location w field secret: bool = any field won: bool }
    group alone { player } uniform
    rule start { main: a -> w do call f: Fr(copy := main.secret) from main { ok -> w } }
    rule guess(g: Fr, v: bool) by player { g: s -> r do main.won := v = main.secret }
    query wins = <alone> F main.won
    agent player)";
  CHECK(agreedVerdict(model, "inline") == "holds");
  CHECK(agreedVerdict(model + " observes location class Fr", "inline") == "violated");
}

TEST_CASE("the stack is not forgotten where an agent sees how deep it is") {
  const std::string model = secretKeeper + R"(
    class Fr { location s location r field level: 0..2 }
    agent spy observes location class Fr
    rule start { main: a -> w do call f: Fr from main { ok -> z } }
    rule deeper(g: Fr) {
      g: s -> r when g.level < (if main.secret then 2 else 1) do call f: Fr(level := g.level + 1) from g { ok -> r }
    })";
  CHECK(agreedVerdict(model, "bound") == "violated");
  CHECK(contains(checkLir(model, {"--passes=forget-stack"}).of("secrecy", "reason"), "'spy' observes frames"));
}

TEST_CASE("an object of a pool is no agent's, whatever the agents are called") {
  CHECK(agreedVerdict(R"(
    class W { location busy location good location bad }
    object main { location a location z }
    agent `W#1` observes class W
    group alone { `W#1` }
    rule start { main: a -> z do new w: W }
    rule well(w: W) by w { w: busy -> good }
    rule badly(w: W) by w { w: busy -> bad }
    query wins = <alone> F exists(w: W | w at good))",
                      "bound-objects") == "violated");
}

TEST_CASE("an agent knows what it observes whatever lies beyond a bound") {
  const std::string model = secretKeeper + "rule more { bound \"there is no room\" } agent spy observes ";
  CHECK(checkLir(model + "main.secret").verdict("secrecy") == "violated");
  CHECK(checkLir(model + "location main").verdict("secrecy") == "bounded");
}

TEST_CASE("views of classes print and read back") {
  const std::string printed = ir::print(parseLir(R"(
    class Big { location l field x: bool field y: bool } class B { location l field x: bool } class C { field x: bool }
    agent eye observes class Big.y, location class B, class C)"));
  CHECK(contains(printed, "observes class Big.y, location class B, class C\n"));
  CHECK(ir::print(parseLir(printed)) == printed);
}

TEST_CASE("a Little-JIL agent knows the same whether or not its step could recurse") {
  const auto failures = [](const std::string& more, const std::string& level) {
    const std::string secret = declare("in-parameter", "secret", object("BooleanBean"));
    const auto given = [](const std::string& inside) { return substep(bound("secret", "copy-in", "secret") + inside); };
    const std::string work = leaf("Work", declare("resource", "agent", object("Clerk")));
    const std::string round = step("sequential", "Round", secret + work + guarded("secret", leaf("Extra")) + more);
    const std::string properties =
        "property blind: AG (started(Work) and not completed(Work) -> not K(Clerk, Main.secret)) "
        "property follows: AG (started(Extra) and not completed(Extra) -> K(Clerk, Main.secret)) "
        "property oblivious: AG not K(Clerk, Main.secret)";
    return checkSteps(step("sequential", "Main", secret + given(round)), properties,
                      {level, "--property=blind", "--property=follows", "--property=oblivious"})
        .failures();
  };
  for (const std::string level : {"-O0", "-O2"}) {
    CHECK(failures("", level) == "oblivious");
    CHECK(failures(guarded("secret &amp;&amp; !secret", reference("Round")), level) == "oblivious");
  }
}

TEST_CASE("the environment of a usage or a session system knows what is true") {
  const Scratch scratch;
  const std::string properties = scratch.write("p.props", "property sees: AG (K(Environment, true)) "
                                                          "property errs: EF K(Environment, false)");
  const std::string sessions = "archetype A { states s0, s1 s0 -> s1 } agent one: A";
  for (const std::string& path :
       {scratch.write("m.usage", "nu n . new(n) . read(n) . send(n)"), scratch.write("m.sess", sessions)}) {
    const Checked checked({"check", path, properties});
    CHECK(checked.verdict("sees") == "holds");
    CHECK(checked.verdict("errs") == "violated");
  }
}

} // namespace
} // namespace lowerc::test
