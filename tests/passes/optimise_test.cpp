// The optimising passes against no pass at all, on seeded models of threads that give each of them work.
#include "ir/core/diagnostics.h"
#include "ir/text/lir.h"
#include "passes/optimise/facts.h"
#include "passes/optimise/optimise.h"
#include "passes/registry.h"
#include "tests/support/expander.h"
#include "tests/support/program.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::test {
namespace {

/// In a step, `@` is its thread, `$` its location, `%` the next one and `~` the one after that.
Grammar chainGrammar() {
  return {
      {"T", {"a", "b", "c"}},
      {"L", {"l0", "l1", "l2", "l3", "l4", "l5"}},
      {"FINAL", {"", "", "", "", "final "}},
      {"ANY", {"", "", "", " = any"}},
      {"AT", {"{T} at {L}"}},
      {"DATA", {"s.x", "s.y", "s.n = 1", "s.n < 2", "not s.x", "s.line = Line::full", "s.line != Line::idle"}},
      {"TEST", {"{DATA}", "{AT}", "{DATA}", "({AT} or {AT})", "not {AT}", "(b at l4 or b at l5)", "c at l5"}},
      {"WRITE",
       {"do s.x := true", "do s.y := s.x", "do s.x := false", "do s.n := 1", "do @.v := s.y", "do @.v := not @.v",
        "do s.y := @.v", "do s.n := s.n + 1", "when s.n < 1 do s.n := s.n + 1", "do s.n := if s.y then 0 else 2"}},
      {"EVENT", {"emit tick", "emit tock(s.x)", "emit noise", "emit bad"}},
      {"STEP",
       {"rule r# { @: $ -> % {CALM} }", "rule r# { @: $ -> % {CALM} }", "rule r# { @: $ -> % {CALM} emit noise }",
        "rule r# { @: $ -> % }", "rule r# { @: $ -> % {CALM} {WRITE} }", "rule r# { @: $ -> % {CALM} do @.v := true }",
        "rule r# { @: $ -> % {CALM} {EVENT} }", "rule r# { @: $ -> % {CALM} when {TEST} }",
        "rule r# { @: $ -> % {CALM} }\nrule r# { @: $ -> ~ {CALM} }",
        "rule r# { @: $ -> % {CALM} }\nrule r# { @: $ -> {L} {CALM} {WRITE} }",
        "rule r# { @: $ -> % {CALM} when @.v }\nrule r# { @: $ -> ~ {CALM} when not @.v }",
        "rule r# { @: $ -> % {CALM} when s.y }\nrule r# { @: $ -> {L} {CALM} when not s.y {EVENT} }",
        "rule r#(p: bool) { @: $ -> % {CALM} do @.v := p }", "rule r# { @: $ -> % {CALM} do s.line := Line::asked }",
        "rule r# { @: $ -> % {CALM} when s.line = Line::full do s.line := Line::idle }"}},
      {"LAST", {"", "", "", "rule r# { @: l5 -> {L} {CALM} }"}},
      {"EXTRA",
       {"", "", "", "rule r# { when s.line = Line::asked do s.line := Line::full }",
        "rule r# { when s.line = Line::asked do s.line := Line::full }",
        "rule r# { when s.line = Line::asked do s.line := Line::lost }", "rule r# { a: l5 -> l0 b: l5 -> l0 }",
        "rule r# { a: {L} -> {L} b: {L} -> {L} }", "rule r# { when {AT} do s.stop := true }",
        "rule r# { b: * -> l0 c: * -> l5 when s.stop do s.stop := false }",
        "rule r# { when {TEST} do s.line := Line::idle }", "rule r# { bound \"more\" when {AT} and {TEST} }",
        "rule r# { approximate \"unsure\" {T}: {L} -> {L} }"}},
      {"STATE",
       {"{AT}", "({AT} and {AT})", "({AT} and not s.stop)", "({AT} and ({AT} or {AT}) and not s.stop)",
        "({AT} and {TEST})", "({AT} and {AT} and {DATA})", "(({AT} and {DATA}) or {AT} and {AT})"}},
      {"REACH",
       {"query q# = EF {STATE} and EF {STATE} and EF {AT} and EF {AT}", "query q# = AG not {STATE}",
        "query q# = AG ({AT} -> {TEST})", "predicate p = {STATE} query q# = EF p query q# = AG not p",
        "monitor m { states fine, seen never seen fine -> seen on bad {RACE} {RACE} } query m = monitor m",
        "monitor m { states m0, m1, m2 never m2 m0 -> m1 on tick m1 -> m2 {TRIGGER} } query m = monitor m"}},
      {"RACE", {"fine -> seen when {STATE}"}},
      {"TRIGGER", {"on tock(true)", "on tick when {TEST}", "when {STATE}"}},
      {"OTHER",
       {"", "query d = deadlock_free", "query d = deadlock_free", "query d = deadlock_free", "query q# = AF {STATE}",
        "query q# = AG ({TEST} -> EF {TEST})", "query q# = A[G F {TEST}]", "query q# = EF EX {STATE}",
        "query q# = fair(AF {AT} | {TEST})", "query q# = EF K(eye, {TEST})",
        "monitor e { states m0, m1 accept m0 m0 -> m1 on tick m1 -> m0 on tock } query e = monitor e",
        "monitor u { states m0, m1 exclude m1 m0 -> m1 {TRIGGER} } query d = deadlock_free"}},
  };
}

std::string randomChains(unsigned seed) {
  Grammar grammar = chainGrammar();
  grammar["CALM"] = {seed % 3 == 0 ? "when not s.stop" : ""};
  Expander expander(grammar, seed);
  std::string text = expander.expand(R"(enum Line { idle, asked, full, lost }
object s { field x: bool field y: bool{ANY} field n: 0..2 field stop: bool field line: Line }
agent eye observes s.x
)");
  const auto location = [](int index) { return "l" + std::to_string(std::min(index, 5)); };
  for (const std::string thread : {"a", "b", "c"}) {
    std::string own = expander.expand(
        "object @ { location l0 location l1 {FINAL}location l2 location l3 {FINAL}location l4 final location l5 "
        "field v: bool }\n{LAST}\n");
    for (int index = thread == "c" && seed % 2 == 0 ? 5 : 0; index < 5; ++index) {
      const std::string step = replaceAll(expander.expand("{STEP}\n"), "$", location(index));
      own += replaceAll(replaceAll(step, "%", location(index + 1)), "~", location(index + 2));
    }
    text += replaceAll(own, "@", thread);
  }
  return text + expander.expand("{EXTRA}\n{EXTRA}\n{EXTRA}\n{REACH}\n{OTHER}\n");
}

/// All that a report says, but for its traces.
std::set<std::string> gistOf(const Checked& checked, bool withGoals) {
  std::set<std::string> gist;
  const auto countAt = [&](const std::string& path) { return std::stoi("0" + checked[path]); };
  for (int index = 0; index < countAt("results"); ++index) {
    const std::string result = "results." + std::to_string(index) + ".";
    const std::string name = checked[result + "property"] + " ";
    gist.insert(name + checked[result + "verdict"]);
    for (int each = 0; each < countAt(result + "findings"); ++each) {
      const std::string finding = result + "findings." + std::to_string(each) + ".";
      gist.insert(name + checked[finding + "line"] + " " + checked[finding + "message"]);
    }
    for (int each = 0; withGoals && each < countAt(result + "unreached"); ++each) {
      gist.insert(name + checked[result + "unreached." + std::to_string(each) + ".goal"]);
    }
  }
  return gist;
}

std::string gistText(const std::set<std::string>& gist) {
  return ir::join(std::vector(gist.begin(), gist.end()), "\n");
}

void checkSameReport(const std::string& text, const Checked& plain, const std::string& option) {
  const Checked optimised = checkLir(text, {option, "--threads=1"});
  INFO(option);
  CHECK(optimised.status() != 2);
  // What is unknown may come to be decided. Which trace is found first decides whether an approximation is in its way.
  const auto isInDoubt = [](const Checked& checked) { return llvm::is_contained(checked.verdicts(), "unknown"); };
  if (isInDoubt(plain) || (contains(text, "approximate") && isInDoubt(optimised))) {
    return;
  }
  // Goals are listed only where there is one initial state, as there may come to be.
  const bool withGoals = !contains(text, "= any");
  CHECK(gistText(gistOf(optimised, withGoals)) == gistText(gistOf(plain, withGoals)));
  if (optimised["stats.complete"] == "true" && !contains(text, "exclude")) {
    CHECK(contains(optimised.codes(), "out-of-range") == contains(plain.codes(), "out-of-range"));
  }
}

TEST_CASE("each optimising pass, and all together, leave verdicts, findings and overflows as they were") {
  const std::vector<std::string> names = {"slice-control", "fold", "prune", "fuse", "merge", "reset-dead", "narrow"};
  std::map<std::string, int> changed;
  const int rounds = randomRounds(60);
  for (int seed = 0; seed < rounds; ++seed) {
    const std::string text = randomChains(seed);
    INFO("seed ", seed, "\n", text);
    const ir::Model model = parseLir(text);
    const Checked plain = checkLir(text, {"-O0", "--threads=1"});
    checkSameReport(text, plain, "-O2");
    for (const std::string& name : names) {
      if (ir::print(passes::runPass(model, passes::passNamed(name)).model) != ir::print(model)) {
        ++changed[name];
        checkSameReport(text, plain, "--passes=" + name);
      }
    }
  }
  CHECK(changed.size() == names.size());
  CHECK(changed["fuse"] > rounds / 2);
}

TEST_CASE("an unknown value that may not fit stays in doubt once nothing reads it") {
  const std::string start = "object o { location a final location b field n: integer field small: 0..3 } "
                            "query q = EF o at b query d = deadlock_free ";
  for (const char* rule : {R"(rule r(u: string approximate "unknown") { o: a -> b when u = "x" })",
                           R"(rule r(u: integer approximate "unknown") { o: a -> b do o.small := u * u })"}) {
    CHECK(checkLir(start + rule).failures() == "q? d?");
    CHECK(checkLir(start + rule, {"--passes=abstract-data,slice"}).failures() == "q? d?");
  }
}

/// The long way to `bad` has one step that matters, and the short way two.
const char* const twoWays = R"(object o { location s location a location b location c location near location bad }
  object other { location p location q location r }
  rule a { o: s -> a } rule b { o: a -> b } rule c { o: b -> c } rule d { o: c -> bad emit arrived }
  rule e { o: s -> near emit seen } rule f { o: near -> bad emit arrived }
  rule p { other: p -> q } rule q { other: q -> r }
  monitor m { states fine, half, whole never whole fine -> half on seen half -> whole on arrived }
  query m = monitor m )";

TEST_CASE("traces have the steps of the source, and only those that are needed") {
  CHECK(checkLir(twoWays + std::string("query q = AG not o at bad")).events("q") == "seen arrived");
  CHECK(checkLir(twoWays + std::string("query q = AG not (o at b and other at q)")).of("q", "trace") == "3");
  CHECK(checkLir(twoWays + std::string("query q = deadlock_free")).of("q", "trace") == "4");
}

TEST_CASE("a loop is repeated until the data that was dropped comes back, where a bound needs that") {
  const Checked checked = checkLir(R"(object o { location a location b location c field isWarm: bool }
    rule there { o: a -> b do o.isWarm := true } rule back { o: b -> a } rule more { bound "more" when o at b }
    query q = AF o at c)");
  CHECK(checked.verdict("q") == "violated");
  CHECK(checked.of("q", "loop_start") == "1");
}

TEST_CASE("a wide parallel step is fused to a few states, and translations keep its steps") {
  std::string text = "query ends = deadlock_free ";
  for (int thread = 0; thread < 20; ++thread) {
    text += replaceAll("object t# { location a location b final location c } rule first# { t#: a -> b } "
                       "rule second# { t#: b -> c } query q# = EF t# at b ",
                       "#", std::to_string(thread));
  }
  const Checked checked = checkLir(text);
  CHECK(checked.failures().empty());
  CHECK(checked["stats.states"] == "1");
  const Scratch scratch;
  const std::string path = scratch.write("m.lir", "lir 1 model m " + text);
  for (const char* kind : {"--emit=ispl", "--emit=tfg"}) {
    CHECK(contains(runLowerc({kind, path}).out, "second19"));
  }
}

TEST_CASE("a long chain with a goal at each location is fused whole") {
  constexpr int length = 1500;
  std::string locations = "location l0 ";
  std::string rest = "query d = deadlock_free query goals = EF o at l0";
  std::string rules;
  for (int index = 1; index <= length; ++index) {
    const std::string name = "l" + std::to_string(index);
    locations += (index == length ? "final location " : "location ") + name + " ";
    rest += " and EF o at " + name;
    rules += " rule to_" + name + " { o: l" + std::to_string(index - 1) + " -> " + name + " }";
  }
  const Checked checked = checkLir("object o { " + locations + "} " + rest + rules);
  CHECK(checked.failures().empty());
  CHECK(checked["stats.states"] == "1");
}

/// The pass runs out of work on these declarations and leaves them as they are, and `check` still decides them.
void checkGivesWay(const std::string& name, passes::Transformed (*pass)(const ir::Model&),
                   const std::string& declarations, const std::string& failures) {
  INFO(name);
  const ir::Model model = parseLir("lir 1 model m " + declarations);
  CHECK_THROWS_AS(pass(model), ir::OutOfWork);
  CHECK(ir::print(passes::runPass(model, passes::passNamed(name)).model) == ir::print(model));
  CHECK(checkLir(declarations, {"--passes=" + name}).failures() == failures);
}

TEST_CASE("a pass whose work doubles with each level of an expression leaves the model as it is") {
  std::string nested = "o.x";
  for (int level = 0; level < 40; ++level) {
    nested = replaceAll("(if $ < 2 then o.y else o.x + 1)", "$", nested);
  }
  checkGivesWay("narrow", passes::narrow,
                "object o { field x: 0..7 field y: 0..7 } rule r { do o.x := " + nested +
                    " } rule s { when o.y < 3 do o.y := o.y + 1 } query low = AG o.y < 3 query fits = AG o.y < 4",
                "low");
}

TEST_CASE("a pass that would take the square of the size of the model leaves the model as it is") {
  constexpr int length = 1500;
  std::string fields;
  std::string rules;
  for (int index = 0; index < length; ++index) {
    fields += " field x" + std::to_string(index + 1) + ": 0..1000";
    rules +=
        replaceAll(replaceAll(" rule r$ { when o.x% = 0 and o.x$ > 0 do o.x% := o.x$ }", "$", std::to_string(index)),
                   "%", std::to_string(index + 1));
  }
  checkGivesWay("narrow", passes::narrow,
                "object o { field x0: 0..1000 = 5" + fields + " }" + rules + " query q = AG o.x1500 = 0", "q");
}

TEST_CASE("the passes that rest on pairs of values give up on predicates that double") {
  std::string text = "lir 1 model m object o { field a: bool field b: bool field c: bool } predicate p0 = o.a";
  for (int level = 0; level < 40; ++level) {
    text += replaceAll(" predicate p" + std::to_string(level + 1) + " = (p$ and o.b) or (p$ and o.c)", "$",
                       std::to_string(level));
  }
  const ir::Model model = parseLir(text + " rule r(x: bool) { when not p40 do o.a := x do o.b := x } "
                                          "object t { field v: bool } rule s { do t.v := true } query q = AG not o.c");
  for (const auto pass : {passes::fold, passes::prune, passes::fuse, passes::resetDead}) {
    CHECK_THROWS_AS(pass(model), ir::OutOfWork);
  }
}

TEST_CASE("pairs of values that take too long to find give way to knowing nothing") {
  const ir::Model model = parseLir(R"(lir 1 model m object o { location a location b location c field n: 0..15 }
    rule up { when o.n < 15 do o.n := o.n + 1 } rule ab { o: a -> b when o.n = 15 } rule never_fires { o: c -> a })");
  const auto isRuledOut = [&](ir::WorkBudget& budget) {
    const passes::Slots slots(model, budget);
    const passes::Facts facts(model, slots, budget);
    CHECK_FALSE(passes::Facts::isEmpty(facts.enabling(model.rules[1])));
    return passes::Facts::isEmpty(facts.enabling(model.rules[2]));
  };
  ir::WorkBudget ample(1'000'000);
  CHECK(isRuledOut(ample));
  ir::WorkBudget scant(ample.used());
  CHECK_FALSE(isRuledOut(scant));
  CHECK(scant.used() < ample.used());
}

TEST_CASE("a constant that folding would make too large costs no verdict") {
  CHECK(checkLir(R"(object o { field x: 2..4 = 4 field y: 0..3 } rule up { when o.y < 3 do o.y := o.y + 1 }
    query q = AG o.x * 2000000000 > o.y * 2000000000 query p = AG o.y < 3)")
            .failures() == "p");
}

TEST_CASE("--stats shows what each pass has removed") {
  const std::string model = projectPath("tests/passes/prune.lock.lir");
  const Checked checked({"check", model, "--passes=prune,prune", "--stats"});
  CHECK(checked["stats.passes"] == "1");
  CHECK(checked["stats.passes.0.name"] == "prune");
  CHECK(checked["stats.passes.0.runs"] == "2");
  CHECK(checked["stats.passes.0.removed.rules"] == "2");
  CHECK(checked["stats.passes.0.removed.locations"] == "1");
  CHECK(!checked["stats.passes.0.microseconds"].empty());
  CHECK(Checked({"check", model})["stats.passes"].empty());
  const Output shown = runLowerc({"check", model, "--stats"});
  CHECK(shown.out == runLowerc({"check", model}).out);
  CHECK(contains(shown.err, "\nreset-dead "));
  CHECK(Checked({"lint", model, "--stats"}).codes() == "bad-command-line");
}

TEST_CASE("past the time limit, the optional passes are left out") {
  const Checked checked({"check", projectPath("examples/auction/original.ljx"), "--time-limit=0.001", "--stats"});
  CHECK(checked.status() == 3);
  CHECK(contains(checked.of("deadlock-free", "reason"), "time limit"));
  CHECK(!contains(checked.text(), "fuse"));
}

} // namespace
} // namespace lowerc::test
