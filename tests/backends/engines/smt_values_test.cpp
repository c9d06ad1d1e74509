// What the smt engine knows of doubles, of strings, and of the numbers that strings spell.
#include "ir/core/walk.h"
#include "ir/semantics/state.h"
#include "tests/support/expander.h"
#include "tests/support/program.h"

namespace lowerc::test::values {
namespace {

std::string modelFor(const std::string& parameters, const std::string& condition) {
  return "object o { location a location b } rule r(" + parameters + ") { o: a -> b when " + condition +
         " } query q = AG not o at b";
}

/// `holds` if no values meet the condition, and `violated` if some are found that do.
std::string verdictOn(const std::string& parameters, const std::string& condition) {
  return checkLir(modelFor(parameters, condition), {"--engine=smt", "--bound", "history=1"}).verdict("q");
}

TEST_CASE("smt proves of doubles what rounding cannot change, and finds what it does") {
  CHECK(verdictOn("x: decimal", R"(x > 0 and double_multiply(x, 1.2) <= 0)") == "holds");
  CHECK(verdictOn("x: decimal", R"(double_add(x, 5) < to_double(x))") == "holds");
  CHECK(verdictOn("x: integer", R"(double_add(x, 5) < to_double(x))") == "holds");
  CHECK(verdictOn("x: integer", R"(double_add(x, 1) = to_double(x))") == "violated");
  CHECK(verdictOn("x: integer", R"(x < 1000000 and x > 0 and double_add(x, 1) != x + 1)") == "holds");
  CHECK(verdictOn("x: decimal", R"(x <= 100 and double_multiply(x, 1.2) > 120)") == "holds");
  CHECK(verdictOn("x: decimal", R"(x <= 100 and double_add(double_multiply(x, 1.2), 5) > 125)") == "holds");
  CHECK(verdictOn("x: decimal", R"(x < 100 and double_multiply(x, 1.2) > 119)") == "violated");
  CHECK(verdictOn("x: decimal", R"(x > 0 and x < 1 and double_add(double_add(x, 0.1), 0.2) != double_add(x, 0.3))") ==
        "violated");
  CHECK(verdictOn("x: decimal", R"(x = 0.1 and double_add(x, 0.2) = 0.3)") == "holds");
  CHECK(verdictOn("x: decimal, y: decimal", R"(x <= y and double_multiply(x, 1.2) > double_multiply(y, 1.2))") ==
        "holds");
  CHECK(verdictOn("x: integer, y: decimal",
                  R"(x >= 0 and x <= 10 and y >= 0 and y <= 100 and double_multiply(x, y) > 1000)") == "holds");
  CHECK(verdictOn("x: integer, y: decimal", R"(x > 1 and y > 1 and double_multiply(x, y) > 1000)") == "violated");
  CHECK(verdictOn("x: integer, y: integer", R"(x > 1 and y > 1 and double_multiply(x, y) = 77)") == "violated");
  CHECK(verdictOn("x: integer",
                  R"(x > 0 and x < 1000 and double_mod(x, 2) = 1 and double_mod(double_add(x, 1), 2) = 1)") == "holds");
  CHECK(verdictOn("x: integer", R"(double_mod(x, 7) = 3 and x > 10)") == "violated");
  CHECK(verdictOn("x: integer", R"(double_divide(x, 4) = 2.25)") == "violated");
  CHECK(verdictOn("x: integer", R"(x > 0 and double_divide(x, 2) > to_double(x))") == "holds");
  CHECK(verdictOn("x: decimal", R"(x > 10 and double_multiply(x, 0.9) >= to_double(x) and x < 1000000)") == "holds");
  CHECK(verdictOn("x: integer", R"(to_double(x) = 9007199254740992 and x != 9007199254740992)") == "violated");
  CHECK(verdictOn("x: decimal", "x > 0 and double_divide(double_multiply(x, 2), 2) > double_multiply(x, 1.5)") !=
        "holds");
}

TEST_CASE("smt relates strings by their characters") {
  CHECK(verdictOn("v: string", R"(substring(v, 1, 2) = "€" and length(v) > 2)") == "violated");
  CHECK(verdictOn("v: string", R"(v != "" and normalize_space(v) = "")") == "violated");
  CHECK(verdictOn("v: string", R"(normalize_space(v) != v)") == "violated");
  CHECK(verdictOn("v: string", R"(contains(substring_before(v, "@"), "@"))") == "holds");
  CHECK(verdictOn("v: string", R"(translate(v, "abc", "ABC") = "CAB" and v != "CAB")") == "violated");
  CHECK(verdictOn("v: string, w: string", R"(concat(v, "-a") = concat(w, "-b"))") == "holds");
  CHECK(verdictOn("v: string, w: string", R"(concat("a", v) = concat("b", w))") == "holds");
  CHECK(verdictOn("v: string, w: string", R"(concat(v, "-a") = concat(w, "-a") and v != w)") == "holds");
  CHECK(verdictOn("v: string, w: string", R"(concat(v, "-a") = concat("b-", w))") == "violated");
  CHECK(verdictOn("v: string, w: string", R"(concat(v, w) = "hello" and length(v) = 2)") == "violated");
  CHECK(verdictOn("v: string, w: string", R"(concat(concat(v, "-"), w) = "ab-cd")") == "violated");
  CHECK(verdictOn("v: string, w: string",
                  R"(normalize_space(v) = normalize_space(w) and v != w and v != "" and w != "")") == "violated");
  CHECK(verdictOn("v: string, w: string", R"(contains(v, w) and length(w) > length(v))") == "holds");
  CHECK(verdictOn("v: string, w: string", R"(contains(v, w) and not starts_with(v, w) and matches(w, "[0-9]{3}"))") ==
        "violated");
  CHECK(verdictOn("v: string, w: string", R"(substring(v, 1, 4) = w and length(w) > 3)") == "holds");
  CHECK(verdictOn("v: string, w: string", R"(substring(v, 2, 4) = w and matches(w, "€é"))") == "violated");
  CHECK(verdictOn("v: string, w: string",
                  R"(substring_after(v, "@") = w and w != "" and substring_before(v, "@") = w)") == "violated");
  CHECK(verdictOn("v: string, w: string", R"(sorts_before(v, w) and sorts_before(w, v))") == "holds");
  CHECK(verdictOn("v: string", R"(sorts_before("m", v) and sorts_before(v, "n"))") == "violated");
  CHECK(verdictOn("v: string", R"(sorts_before("n", v) and sorts_before(v, "m"))") == "holds");
  CHECK(verdictOn("v: string", R"(length(normalize_space(v)) > length(v))") == "holds");
}

TEST_CASE("smt relates strings and the numbers that they spell") {
  CHECK(verdictOn("v: string", R"(is_number(v) and to_number(v) = 7 and contains(v, " "))") == "violated");
  CHECK(
      verdictOn(
          "v: string, w: string",
          R"(sorts_before(v, w) and is_integer(v) and is_integer(w) and to_number(v) > to_number(w) and to_number(w) > 0)") ==
      "violated");
  CHECK(verdictOn("n: integer", R"(to_number(to_string(n)) != n)") == "holds");
  CHECK(verdictOn("n: decimal", R"(to_number(to_string(n)) != n)") == "holds");
  CHECK(verdictOn("n: integer", R"(length(to_string(n)) = 3 and n > 0)") == "violated");
  CHECK(verdictOn("n: integer", R"(n >= 0 and n <= 99 and length(to_string(n)) > 2)") == "holds");
  CHECK(verdictOn("n: integer, v: string", R"(concat("id-", to_string(n)) = v and n > 41)") == "violated");
  CHECK(verdictOn("v: string", R"(is_integer(v) and to_number(v) > 1 and to_number(v) < 2)") == "holds");
  CHECK(verdictOn("v: string", R"(matches(v, "[0-9]{3}") and to_number(v) = 7)") == "violated");
  CHECK(verdictOn("v: string", R"(matches(v, "[0-9]{3}") and to_number(v) > 999)") == "holds");
  CHECK(verdictOn("v: string", R"(matches(v, "[0-9]+") and to_number(v) < 0)") == "holds");
  CHECK(verdictOn("v: string", R"(matches(v, "[0-9]+\\.[0-9]") and to_number(v) = 7)") == "violated");
  CHECK(verdictOn("v: string",
                  R"(matches(normalize_space(v), "[-+]?[0-9]+") and to_number(v) > 5 and not is_integer(v))") ==
        "violated");
  CHECK(verdictOn("v: string, w: string",
                  R"(is_integer(v) and is_integer(w) and to_number(v) = to_number(w) and v != w)") == "holds");
  CHECK(verdictOn("v: string, w: string",
                  R"(is_number(v) and is_number(w) and to_number(v) = to_number(w) and v != w)") == "violated");
  CHECK(verdictOn("v: string", R"(to_string(to_number(v)) != v and is_number(v))") == "violated");
  CHECK(verdictOn("v: string", R"(to_number(substring(v, 3, 5)) = 42 and starts_with(v, "ab"))") == "violated");
  CHECK(verdictOn("n: integer", "not is_number(to_string(n / 3))") != "holds");
}

TEST_CASE("a start that needs a blank is a start") {
  const Checked checked =
      checkLir("object o { field s: string = any } initially normalize_space(o.s) != o.s query q = AG false");
  CHECK(checked.verdict("q") != "holds");
}

/// Where the solver finds no values for a random condition on `v` and `w`, none of the samples may meet it.
void checkAgainstSamples(const Grammar& grammar, const std::string& sort, const std::vector<ir::Value>& samples) {
  std::map<std::string, int> tally;
  for (int seed = 0; seed < randomRounds(12); ++seed) {
    const std::string condition = Expander(grammar, seed).expand("{C} and {C}");
    INFO(seed, ": ", condition);
    const std::string parameters = "v: " + sort + ", w: " + sort;
    const std::string verdict = verdictOn(parameters, condition);
    ++tally[verdict];
    CHECK_FALSE(verdict.empty());
    if (verdict != "holds" && verdict != "bounded") {
      continue;
    }
    const ir::Model model = parseLir("lir 1 model m " + modelFor(parameters, condition));
    ir::forEachCombination(std::vector{samples, samples}, [&](const std::vector<ir::Value>& values) {
      const ir::Rule& rule = model.rules.front();
      const bool isMet = ir::evaluate(model, {}, rule.guard, ir::bindAll(rule.parameters, values)).truth();
      CHECK_FALSE(isMet);
      return !isMet;
    });
  }
  CHECK(tally["holds"] + tally["violated"] > 3 * tally["unknown"]);
}

TEST_CASE("smt excludes no strings that meet a random condition") {
  const Grammar grammar = {
      {"K", {R"("")", R"("a")", R"(" ")", R"("ab")", R"("€")", R"("1")", R"("-1")"}},
      {"A", {"v", "w", "v", "{K}"}},
      {"S",
       {"v", "w", "{K}", "concat({A}, {A})", "concat({S}, {A})", "normalize_space({S})", "substring({A}, {N}, {N})",
        "substring_before({A}, {A})", "substring_after({A}, {A})", R"(translate({S}, "ab ", {K}))", "to_string({N})"}},
      {"N", {"1", "2", "0.5", "length({A})", "to_number({A})", "length({S})", "to_number({S})"}},
      {"T",
       {"{S} = {S}", "contains({S}, {A})", "starts_with({S}, {A})", "sorts_before({S}, {A})", "{N} < {N}", "{N} = {N}",
        "is_number({S})", "is_integer({S})"}},
      {"C", {"{T}", "not ({T})"}}};
  std::vector<ir::Value> samples;
  for (const char* text : {"",  "a",  "b",  " ",  "ab", "ba",  "aa",  " a",  "a  b", "€", "a€",
                           "1", "-1", "01", " 1", "2",  "0.5", "1.0", "1e1", "-",    "0", "-0"}) {
    samples.emplace_back(std::string(text));
  }
  checkAgainstSamples(grammar, "string", samples);
}

TEST_CASE("smt excludes no numbers that meet a random condition in doubles") {
  const Grammar grammar = {{"K", {"0", "1", "-1", "0.1", "0.3", "3", "-2.5"}},
                           {"A", {"v", "w", "v", "{K}"}},
                           {"E",
                            {"{A}", "to_double({A})", "double_add({A}, {A})", "double_add({E}, {K})",
                             "double_multiply({A}, {A})", "double_divide({A}, {K})", "double_mod({A}, {K})"}},
                           {"C", {"{E} < {E}", "{E} = {E}", "{E} <= {A}", "{E} != {E}", "{E} = {K}"}}};
  std::vector<ir::Value> samples;
  for (const char* text : {"0", "1", "-1", "2", "3", "-3", "0.1", "0.2", "0.3", "-0.1", "2.5", "9007199254740992",
                           "9007199254740993", "-9007199254740993", "1.00000000000000001"}) {
    samples.emplace_back(ir::Number::parse(text).value_or(0));
  }
  checkAgainstSamples(grammar, "decimal", samples);
  std::erase_if(samples, [](const ir::Value& each) { return !each.number().isInteger(); });
  checkAgainstSamples(grammar, "integer", samples);
}

} // namespace
} // namespace lowerc::test::values
