// What `auto` gives the solver: queries that finite data refuses or leaves in doubt.
#include "tests/support/expander.h"
#include "tests/support/program.h"

#include <algorithm>

namespace lowerc::test::paths {
namespace {

/// A loop over a list, of which only the first two items are kept.
struct Walk {
  std::string start;
  std::string test;
  std::string step = "double_add(I, 1)";
  int leastCount = 1;
  bool isString = false;

  Checked check(const std::vector<std::string>& options = {}) const {
    const auto stored = [&](const std::string& number) { return isString ? "to_string(" + number + ")" : number; };
    const std::string text = std::string(R"(
      object p { location start location init location test location pick location ship final location done
                 final location failed field i: )") +
                             (isString ? "string" : "integer") +
                             R"( field n: integer field q1: integer field q2: integer
                 field job: integer }
      rule take(n: integer, a: integer, b: integer) { p: start -> init when n >= )" +
                             std::to_string(leastCount) + R"( and n <= 2147483647
        do p.n := n do p.q1 := a do p.q2 := b emit take(n) }
      rule init { p: init -> test do p.i := )" +
                             stored(start) + R"( }
      rule again { p: test -> pick when )" +
                             test + R"( }
      rule leave { p: test -> done when not ()" +
                             test + R"() }
      rule pick(g: integer approximate "a further item") { p: pick -> ship when THERE
        do p.job := if I = 1 then p.q1 else if I = 2 then p.q2 else g do p.i := )" +
                             stored(step) + R"( }
      rule miss { p: pick -> failed when not (THERE) emit miss }
      rule ship { p: ship -> test when p.job > 0 emit ship }
      rule skip { p: ship -> test when p.job <= 0 }
      monitor selects { states fine, seen never seen fine -> seen on miss }
      query selects = monitor selects query live = deadlock_free query all = EF p at ship and EF p at done)";
    const std::string there =
        std::string(isString ? "is_number(p.i) and " : "") + "I >= 1 and I <= p.n and floor(I) = I";
    return checkLir(replaceAll(replaceAll(text, "THERE", there), "I", isString ? "to_number(p.i)" : "p.i"), options);
  }
};

TEST_CASE("a correct loop over a list is proved for any length") {
  for (const bool isString : {false, true}) {
    INFO(isString);
    CHECK(Walk{"1", "to_double(I) <= p.n", "double_add(I, 1)", 0, isString}.check().failures() == "");
    CHECK(Walk{"1", "I != p.n + 1", "double_add(I, 1)", 0, isString}.check().failures() == "");
    CHECK(Walk{"1", "I < double_add(p.n, 1)", "double_add(I, 2)", 1, isString}.check().failures() == "");
    CHECK(Walk{"p.n", "I > 0", "double_add(I, -1)", 0, isString}.check().failures() == "");
  }
  CHECK(Walk{"1", "I <= p.n"}.check({"--engine=smt"}).failures() == "");
}

TEST_CASE("a loop is cut at its head, although a flag is known in its first round only") {
  const std::string text = R"(
    object p { location start location test location check location use location next final location done
               final location failed field i: integer field n: integer field held: integer field has: bool }
    rule take(n: integer) { p: start -> test when n >= 0 and n <= 1000000 do p.n := n do p.i := 1 }
    rule again { p: test -> check when p.i <= p.n }
    rule leave { p: test -> done when p.i > p.n }
    rule there(GUESS) { p: check -> use when HAS do p.has := HAS do p.held := p.i }
    rule missing(GUESS) { p: check -> next when not HAS do p.has := HAS do p.held := p.i }
    rule use(GUESS) { p: use -> next when HAS }
    rule miss(GUESS) { p: use -> failed when not HAS emit miss }
    rule next { p: next -> test do p.i := double_add(p.i, 1) }
    monitor selects { states fine, seen never seen fine -> seen on miss } query selects = monitor selects)";
  const std::string model = replaceAll(replaceAll(text, "GUESS", R"(g: bool approximate "a further item")"), "HAS",
                                       "(if p.held != p.i then g else p.has)");
  CHECK(checkLir(model).verdict("selects") == "holds");
  CHECK(checkLir(replaceAll(model, "do p.held := p.i", "")).verdict("selects") == "unknown");
}

TEST_CASE("the reason for a doubt is that of the approximate parameter") {
  const Checked checked = checkLir(R"(
    object p { location a location b location c final location d field x: integer field y: integer }
    rule take(v: integer) { p: a -> b do p.y := v }
    rule read(hidden: integer approximate "it is left open") { p: b -> c do p.x := hidden + p.y }
    rule test { p: c -> d when p.x > 0 and p.x != p.y + 1 emit bad }
    monitor m { states fine, seen never seen fine -> seen on bad } query m = monitor m)");
  CHECK(checked.verdict("m") == "unknown");
  CHECK(contains(checked.of("m", "reason"), "it is left open"));
}

TEST_CASE("a doubt has a place, even if all values of the approximate parameter are alike") {
  const Checked checked = checkLir(R"(
    object p { location a location b final location c field x: integer }
    rule read(g: integer approximate "it is left open") { p: a -> b do p.x := if g >= 1 then g else 1 }
    rule test { p: b -> c when p.x > 0 emit bad }
    monitor m { states fine, seen never seen fine -> seen on bad } query m = monitor m)");
  CHECK(contains(checked.of("m", "reason"), "it is left open"));
}

TEST_CASE("an off-by-one is refuted with a shortest list") {
  const auto lengthOf = [](const Walk& walk) {
    const Checked checked = walk.check();
    CHECK(checked.verdict("selects") == "violated");
    return checked.of("selects", "trace.0.args.0");
  };
  for (const bool isString : {false, true}) {
    INFO(isString);
    CHECK(lengthOf({"0", "I < p.n", "double_add(I, 1)", 0, isString}) == "1");
    CHECK(lengthOf({"1", "I <= p.n + 1", "double_add(I, 1)", 0, isString}) == "0");
    CHECK(lengthOf({"1", "I <= p.n + 1", "double_add(I, 1)", 2, isString}) == "2");
    CHECK(lengthOf({"p.n", "I >= 0", "double_add(I, -1)", 1, isString}) == "1");
    CHECK(lengthOf({"double_add(p.n, 1)", "I > 0", "double_add(I, -1)", 7, isString}) == "7");
  }
}

TEST_CASE("a counter may start at a numeral that a partner has sent") {
  CHECK(checkLir(R"(object p { location start location test final location done field i: string field n: string }
    rule take(n: string) { p: start -> test when matches(n, "[0-9]{1,9}") do p.n := n do p.i := n }
    rule step { p: test -> test when to_number(p.i) > 0 do p.i := to_string(double_add(to_number(p.i), -1)) }
    rule leave { p: test -> done when to_number(p.i) <= 0 }
    query q = AG (to_number(p.i) >= 0 and to_number(p.i) <= to_number(p.n)))")
            .verdict("q") == "holds");
}

TEST_CASE("a failure that only a guessed item leads to is not confirmed") {
  CHECK(Walk{"1", "I <= p.n + 1", "double_add(I, 1)", 3}.check().verdict("selects") != "holds");
}

TEST_CASE("nested loops are proved") {
  const std::string model = R"(object p { location start location outer location inner final location done
      field i: integer field j: integer field n: integer }
    rule take(n: integer) { p: start -> outer when n >= 0 and n <= 2147483647 do p.n := n do p.i := 1 }
    rule enter { p: outer -> inner when p.i <= p.n do p.j := FIRST }
    rule leave { p: outer -> done when p.i > p.n }
    rule step { p: inner -> inner when p.j <= p.n do p.j := double_add(p.j, 1) }
    rule next { p: inner -> outer when p.j > p.n do p.i := double_add(p.i, 1) }
    query q = AG (p at inner -> p.j > p.i and p.j <= p.n + 1 and p.i >= 1)
    query end = AG (p at done -> p.i = p.n + 1))";
  CHECK(checkLir(replaceAll(model, "FIRST", "double_add(p.i, 1)")).failures() == "");
  CHECK(checkLir(replaceAll(model, "FIRST", "double_add(p.i, 2)")).failures() == "q");
}

TEST_CASE("loops that run side by side are proved, and goals are reached among many threads") {
  const auto threads = [](int count) {
    std::string model = R"(object s { location start final location ready field n: integer }
      rule take(n: integer) { s: start -> ready when n >= 0 and n <= 2147483647 do s.n := n })";
    for (int thread = 0; thread < count; ++thread) {
      model += replaceAll(R"(
        object T { location test location pick location ship final location done field i: integer = 1 }
        rule againT { T: test -> pick when s at ready and T.i <= s.n }
        rule leaveT { T: test -> done when s at ready and T.i > s.n and T.i * 7 = 21 }
        rule pickT { T: pick -> ship do T.i := double_add(T.i, 1) } rule shipT { T: ship -> test when T.i > 1 })",
                          "T", "t" + std::to_string(thread));
    }
    return model;
  };
  const std::string inRange = " query q = AG (t1 at pick -> t1.i >= 1 and t1.i <= s.n";
  CHECK(checkLir(threads(2) + inRange + ")").verdict("q") == "holds");
  CHECK(checkLir(threads(2) + inRange + " - 1)").verdict("q") == "violated");
  CHECK(checkLir(threads(7) + " query q = EF (t6 at ship and s.n * 5 = 10)").verdict("q") == "holds");
}

TEST_CASE("a property that finite data refuses is proved or refuted, however long the run") {
  std::string model = "object p { location l0 field price: decimal field total: decimal field limit: decimal";
  std::string rules = "rule take(a: decimal, b: decimal) { p: l0 -> l1 do p.price := a do p.limit := b }\n";
  for (int step = 1; step < 40; ++step) {
    const std::string from = "l" + std::to_string(step);
    model += " location " + from;
    rules += "rule " + from + " { p: " + from + " -> l" + std::to_string(step + 1) +
             (step == 10   ? " do p.total := double_add(p.price, 5)"
              : step == 20 ? " when TEST <= p.limit"
                           : "") +
             " }\n";
  }
  model += " location l40 }\n" + rules + "query q = AG (p at l40 -> p.total <= p.limit)";
  CHECK(checkLir(replaceAll(model, "TEST", "p.total")).verdict("q") == "holds");
  const Checked forgetful = checkLir(replaceAll(model, "TEST", "p.price"));
  CHECK(forgetful.verdict("q") == "violated");
  CHECK(forgetful.of("q", "engine") == "smt");
}

TEST_CASE("a guess spoils only the runs that it decides") {
  const std::string model =
      R"(object p { location a location b location c location d field x: integer field y: integer }
    rule take(n: integer, g: integer approximate "unknown") { p: a -> b when n >= LEAST
      do p.x := if n <= 2 then n * 7 else g do p.y := g }
    rule test { p: b -> c when p.x = 14 } rule other { p: b -> d when p.y = 1 }
    query real = AG not p at c query goal = EF p at c query guessed = AG not p at d query stored = AG p.y = 0)";
  const Checked exact = checkLir(replaceAll(model, "LEAST", "0"));
  CHECK(exact.failures() == "real guessed? stored?");
  CHECK(exact.of("real", "trace.0.choices.n") == "2");
  CHECK(checkLir(replaceAll(model, "LEAST", "3")).failures() == "real? goal? guessed? stored?");
}

TEST_CASE("deadlock freedom must hold for every value of a guess") {
  const std::string model = R"(object p { location a location b final location c field x: integer field y: integer }
    rule take(x: integer, y: integer) { p: a -> b when x < y do p.x := x do p.y := y }
    rule low(g: integer approximate "unknown") { p: b -> c when g < p.y }
    rule high(g: integer approximate "unknown") { p: b -> c when g > TEST } query live = deadlock_free)";
  CHECK(checkLir(replaceAll(model, "TEST", "p.x")).verdict("live") == "holds");
  CHECK(checkLir(replaceAll(model, "TEST", "p.y")).verdict("live") == "unknown");
}

TEST_CASE("a suspect that no run reaches is dropped") {
  const Checked checked = checkLir(R"(object p { location a location b location c field x: integer field y: integer }
    rule take(x: integer, y: integer) { p: a -> b when x < y do p.x := x do p.y := y }
    rule one { p: b -> c when p.x * 3 + 1000 = p.y * 2 and p.x > 500 emit bad }
    rule two { p: b -> c when p.x + 1 > p.y emit bad }
    monitor m { states fine, seen never seen fine -> seen on bad } query m = monitor m)");
  CHECK(checked.of("m", "findings") == "1");
  CHECK_FALSE(contains(checked.text(), "\"suspects\": [\n"));
}

// The same model with small ranges is exact for the explicit engine, and with integers for the solver.
TEST_CASE("the solver agrees with enumeration on random threads with loops and guesses") {
  const Grammar grammar = {
      {"V", {"s.x", "s.y", "s.z"}},
      {"N", {"0", "1", "2", "3"}},
      {"E", {"{V}", "{N}", "{V} + 1", "{V} - 1", "{V} + {V}", "v", "if {V} < {N} then {V} else g"}},
      {"C", {"true", "{V} < {V}", "{V} = {N}", "{V} <= {N}", "{V} != {V}", "{V} + {V} > {N}"}},
      {"L", {"a", "b", "c"}},
      {"B", {"when {C} do {V} := VALUE({E})", "when {C}", "do {V} := VALUE({E})", "when {C} emit e"}},
      {"R", {"p: a -> b {B}", "p: b -> c {B}", "p: {L} -> {L} {B}", "q: a -> b {B}", "q: {L} -> {L} {B}"}}};
  std::map<std::string, int> tally;
  for (int seed = 0; seed < randomRounds(8); ++seed) {
    Expander expander(grammar, seed);
    std::string text = R"(object s { field x: SORT field y: SORT field z: SORT }
      object p { location a location b final location c } object q { final location a final location b location c }
      monitor m { states fine, seen never seen fine -> seen on e } query m = monitor m query live = deadlock_free )";
    text += expander.expand("query safe = AG (p at {L} -> {C} or {C}) query goal = EF (p at c and {C})\n");
    for (int rule = 0; rule < 6; ++rule) {
      std::string body = expander.expand("{R}");
      if (const std::size_t start = body.find("VALUE"); start != std::string::npos) {
        const std::string value = body.substr(start + 5);
        body = body.substr(0, start) + "if " + value + " < 0 or " + value + " > 3 then 0 else " + value;
      }
      text += "rule r" + std::to_string(rule) + "(v: 0..3, g: 0..3 GUESS) { " + body + " }\n";
    }
    INFO(seed, "\n", text);
    const Checked solved = checkLir(replaceAll(replaceAll(text, "SORT", "integer"), "GUESS", "approximate \"why\""),
                                    {"--engine=smt", "--bound", "history=1"});
    // A verdict must be right whatever the guess is.
    for (const char* guess : {"0", "3"}) {
      const std::string finite = replaceAll(replaceAll(text, "SORT", "0..3"), "GUESS", "");
      const Checked enumerated =
          checkLir(replaceAll(finite, "else g", std::string("else ") + guess), {"--engine=explicit"});
      for (const char* query : {"m", "live", "safe", "goal"}) {
        INFO(std::string(query));
        const std::string verdict = solved.verdict(query);
        ++tally[verdict];
        CHECK((verdict == "unknown" || verdict == "bounded" || verdict == enumerated.verdict(query)));
      }
    }
  }
  CHECK(std::min(tally["holds"], tally["violated"]) > tally["unknown"] + tally["bounded"]);
}

} // namespace
} // namespace lowerc::test::paths
