#include "ir/core/strings.h"
#include "ir/regex/string_solver.h"
#include "tests/support/expander.h"
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

Checked solve(const std::string& declarations) {
  return checkLir(declarations, {"--engine=smt"});
}

/// The value that makes the condition true, or the verdict if none is found.
std::string solutionOf(const std::string& sort, const std::string& condition) {
  const Checked checked = solve("object o { field done: bool } rule r(v: " + sort + ") { when " + condition +
                                " do o.done := true emit e(v) } query q = AG not o.done");
  return checked.verdict("q") == "violated" ? checked.of("q", "trace.0.args.0") : checked.verdict("q");
}

TEST_CASE("smt computes with numbers as the interpreter does") {
  CHECK(solutionOf("integer", "v * 3 + 1 = 1000000000000") == "333333333333");
  CHECK(solutionOf("integer", "v mod 7 = -3 and v > -9") == "-3");
  CHECK(solutionOf("integer", "v * 2 = 7") == "holds");
  CHECK(solutionOf("decimal", "v * 2 = 7") == "3.5");
  CHECK(solutionOf("decimal", "floor(v) = -2 and v * 4 = -5") == "-1.25");
  CHECK(solutionOf("integer", "5 / v = 0") == "0");
  CHECK_FALSE(contains(solutionOf("decimal", "v * 3 > 1 and v * 2 < 1"), "/"));
  CHECK(solutionOf("decimal", "v * 3 = 1") == "unknown");
}

TEST_CASE("ever closer decimals end in a verdict") {
  const Checked checked = checkLir(R"(class Sent { field v: decimal } object c { location open }
    rule send(v: decimal) { when v < 0.5 and forall(o: Sent | o.v < v) do new m: Sent(v := v) emit sent(v) }
    query three = EF count(o: Sent | true) = 3 query live = deadlock_free)",
                                   {"--engine=smt", "--bound", "history=4"});
  CHECK(checked.verdict("three") == "holds");
  CHECK(checked.verdict("live") != "violated");
}

TEST_CASE("smt finds strings, and shows that there are none") {
  CHECK(
      solutionOf("string",
                 R"(matches(v, "[A-Z]{2}-[0-9]+") and length(v) = 5 and starts_with(v, "DE") and contains(v, "77"))") ==
      "DE-77");
  CHECK(solutionOf("string", R"(matches(v, "(ab)*") and length(v) = 3)") == "holds");
  CHECK(solutionOf("string", R"(matches(v, "[xy]") and v != "x" and v != "y")") == "holds");
  CHECK(solutionOf("string", R"(matches(v, "é|ee") and length(v) = 1)") == "é");
  CHECK(solutionOf("string", R"(is_integer(v) and to_number(v) * 2 = 84)") == "42");
  CHECK(solutionOf("string", R"(concat(v, "-b") = "a-b")") == "a");
  CHECK(solutionOf("string", R"(substring_after(v, ":") = "id" and substring_before(v, ":") = "x")") == "x:id");
}

TEST_CASE("the automata of patterns agree with the matcher") {
  const Grammar grammar = {{"R",
                            {"a", "[ab]", "b", ".", "[^a]", "\\.", "({R}|{R})", "{R}{R}", "({R})*", "({R})+", "({R})?",
                             "({R}){2}", "({R}){1,2}", "({R}){2,}"}},
                           {"T", {"", "a", "b", ".", "{T}{T}", "a{T}", "{T}b"}}};
  ir::StringSolver spellings;
  for (int seed = 0; seed < randomRounds(200); ++seed) {
    Expander expander(grammar, seed);
    const std::string pattern = expander.expand("{R}{R}");
    INFO(pattern);
    const ir::Expr subject = ir::Expr::variable("v", ir::Sort::string());
    const ir::Id test = spellings.numberOf(ir::Expr::apply(ir::Op::Matches, {subject, ir::Expr::string(pattern)}));
    for (int sample = 0; sample < 10; ++sample) {
      const std::string text = expander.expand("{T}{T}");
      CHECK(spellings.passes(test, text) == ir::matches(text, pattern));
    }
    for (const std::string& text : spellings.find({{test, true}}, 3).strings) {
      CHECK(ir::matches(text, pattern));
    }
  }
}

constexpr const char* tickets = R"(class Sold { field seat: string }
  object desk { location open final location closed }
  rule sell(seat: string) { desk: open -> open when SEATS when not exists(s: Sold | s.seat = seat) do new s: Sold(seat := seat) emit sell(seat) }
  monitor once(x: string) { states a, b, c never c a -> b on sell(x) b -> c on sell(x) }
  query once = monitor once query stuck = deadlock_free )";

TEST_CASE("a state is stuck only if no value lets a rule fire") {
  const Checked three = solve(replaceAll(tickets, "SEATS", R"(matches(seat, "[A-C]"))"));
  CHECK(three.failures() == "stuck");
  CHECK(three.of("stuck", "trace") == "3");
  const Checked many = solve(replaceAll(tickets, "SEATS", R"(matches(seat, "[A-Z]"))"));
  CHECK(many.verdict("once") == "holds");
  CHECK(many.verdict("stuck") == "bounded");
  CHECK(solve(replaceAll(tickets, "SEATS", R"(matches(seat, "[A-C][0-9]+"))")).verdict("stuck") == "holds");
  CHECK(
      solve(replaceAll(tickets, "SEATS", R"(matches(seat, "[A-C][0-9]+") and length(seat) < 900)")).verdict("stuck") ==
      "bounded");
}

TEST_CASE("a step that sequences do not follow makes no deadlock") {
  const Checked checked = solve(R"(object o { location a final location b }
    rule r(v: string) { o: a -> b when normalize_space(v) != v } query stuck = deadlock_free)");
  CHECK(checked.verdict("stuck") != "violated");
}

TEST_CASE("a violation beyond the bound is bounded, and enumeration finds it where the history is finite data") {
  const std::string model = R"(class M { field n: integer } rule send(n: integer) { when n > 0 do new m: M(n := n) }
    query q = AG count(m: M | m.n > 100) < 20)";
  CHECK(solve(model).verdict("q") == "bounded");
  CHECK(checkLir(model, {"--engine=smt", "--bound", "history=20"}).verdict("q") == "violated");
  const Checked automatic = checkLir(model);
  CHECK(automatic.of("q", "engine") == "explicit");
  CHECK(automatic.of("q", "trace") == "20");
}

TEST_CASE("a reached bound or an approximation is no proof") {
  const std::string model =
      "object o { field n: integer } rule up { when o.n < 3 do o.n := o.n + 1 } query q = AG o.n <= 3 ";
  CHECK(solve(model).verdict("q") == "holds");
  CHECK(solve(model + R"(rule edge { bound "more" when o.n = 3 })").verdict("q") == "bounded");
  CHECK(solve(model + R"(rule edge { bound "more" when o.n = 4 })").verdict("q") == "holds");
  CHECK(solve(model + R"(rule guess { approximate "why" do o.n := 9 })").verdict("q") == "unknown");
}

TEST_CASE("smt settles what abstract-data has left in doubt") {
  const std::string model = R"(object o { location a location b location c field x: integer field y: integer }
    rule take(v: integer, w: integer) { o: a -> b when v > 0 and w > 0 do o.x := v do o.y := w }
    query q = AG not o at c )";
  const Checked solved =
      checkLir(model + "rule test { o: b -> c when o.x * 7 + o.y * 3 = 86415 and o.x - o.y = 1235 }");
  CHECK(solved.of("q", "engine") == "smt");
  CHECK(solved.of("q", "trace.0.choices.v") == "9012");
  CHECK(checkLir(model + "rule test { o: b -> c when o.x + o.y <= o.x }").verdict("q") == "holds");
}

} // namespace
} // namespace lowerc::test
