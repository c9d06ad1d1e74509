// Which uses of data the pass abstract-data makes finite without a guess, and that it loses no kind of value.
#include "ir/analysis/features.h"
#include "ir/regex/conditions.h"
#include "ir/text/lir.h"
#include "passes/abstract/data/distinctions.h"
#include "passes/abstract/data/number_tests.h"
#include "passes/registry.h"
#include "tests/support/expander.h"
#include "tests/support/oracle.h"
#include "tests/support/program.h"

#include <algorithm>

namespace lowerc::test::finite_data {
namespace {

ir::Model finiteModel(const std::string& declarations) {
  return passes::runPasses(parseLir(declarations), {passes::passNamed("abstract-data")}).model;
}

bool isExact(const ir::Model& model) {
  return ir::Features(model).use(ir::Feature::Approximation) == nullptr;
}

/// Takes an input `v`, stores `stored` in `o.s`, and asks which ways the tests of `o.s` can come out together.
std::string testing(const std::string& sort, const std::string& constraint, const std::vector<std::string>& tests,
                    const std::string& stored = "v") {
  std::string text = "object o { location a location b final location c field s: " + sort;
  std::string effects;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    text += " field t" + std::to_string(index) + ": bool";
    effects += " do o.t" + std::to_string(index) + " := " + tests[index];
  }
  text += " }\nrule take(v: " + sort + ") { o: a -> b when " + constraint + " do o.s := " + stored + " }\n";
  text += "rule test { o: b -> c" + effects + " }\n";
  for (std::size_t outcomes = 0; outcomes < std::size_t{1} << tests.size(); ++outcomes) {
    text += "query q" + std::to_string(outcomes) + " = EF (o at c";
    for (std::size_t index = 0; index < tests.size(); ++index) {
      text += ((outcomes >> index & 1U) != 0 ? " and o.t" : " and not o.t") + std::to_string(index);
    }
    text += ")\n";
  }
  return text;
}

/// The outcomes that are possible, each with a digit for each test, or "guessed".
std::string outcomesOf(const std::string& sort, const std::string& constraint, const std::vector<std::string>& tests,
                       const std::string& stored = "v") {
  const ir::Model model = finiteModel(testing(sort, constraint, tests, stored));
  if (!isExact(model)) {
    return "guessed";
  }
  const std::vector<std::string> verdicts = consultOracle(model).verdicts;
  std::string possible;
  for (std::size_t outcomes = 0; outcomes < verdicts.size(); ++outcomes) {
    if (verdicts[outcomes] == "holds") {
      possible += possible.empty() ? "" : " ";
      for (std::size_t index = 0; index < tests.size(); ++index) {
        possible += (outcomes >> index & 1U) != 0 ? '1' : '0';
      }
    }
  }
  return possible;
}

std::vector<std::string> valuesOf(const std::string& declarations) {
  return finiteModel(declarations).enumerations.front().members;
}

constexpr const char* anyInt = R"(matches(normalize_space(v), "[-+]?[0-9]+") and to_number(v) >= -2147483648 and
  to_number(v) <= 2147483647)";

TEST_CASE("comparisons in doubles are exact cuts") {
  CHECK(outcomesOf("integer", "true", {"to_double(o.s) = 9007199254740992", "o.s = 9007199254740993"}) == "00 10 11");
  CHECK(outcomesOf("decimal", "v < 100", {"to_double(o.s) >= 100"}) == "0 1");
  CHECK(outcomesOf("integer", "v < 100", {"to_double(o.s) >= 100"}) == "0");
  CHECK(outcomesOf("decimal", "v < 100 and floor(v * 100) = v * 100", {"to_double(o.s) >= 100"}) == "0");
  CHECK(outcomesOf("string", "to_number(v) > 0.001", {"to_double(to_number(o.s)) = 0.001"}) == "0 1");
  CHECK(outcomesOf("decimal", "v = 0.2 or v = 0.5", {"double_add(o.s, 0.1) = 0.3"}) == "0");
  CHECK(outcomesOf("decimal", "v > 0", {"double_add(o.s, 5) > 5"}) == "0 1");
  CHECK(valuesOf(testing("integer", "true", {"to_double(o.s) < 10000"})) ==
        std::vector<std::string>{"0", "9999", "10000"});
}

TEST_CASE("a counter in doubles is a range, whatever it is kept as") {
  const std::string loop = R"(object o { location a location b final location c field i: SORT }
    rule start { o: a -> b do o.i := WRITE(1) }
    rule again { o: b -> b when to_double(READ(o.i)) < 200 do o.i := WRITE(double_add(READ(o.i), 1)) }
    rule stop { o: b -> c when to_double(READ(o.i)) >= 200 }
    query q = AG (o at c -> READ(o.i) = 200))";
  for (const std::string sort : {"integer", "decimal", "string"}) {
    const bool isText = sort == "string";
    const ir::Model model =
        finiteModel(replaceAll(replaceAll(replaceAll(loop, "SORT", sort), "READ", isText ? "to_number" : ""), "WRITE",
                               isText ? "to_string" : ""));
    CHECK(model.fields.front().sort == ir::Sort::range(0, 200));
    CHECK(ir::print(model).size() < 1000);
    CHECK(isExact(model));
    CHECK(consultOracle(model).verdicts.front() == "holds");
  }
}

TEST_CASE("a number with too many digits is unknown") {
  const std::string model = R"(object o { location a location b final location c field s: string }
    rule take(v: string) { o: a -> b do o.s := v } rule huge { o: a -> b do o.s := "1e99" }
    rule test { o: b -> c when to_number(o.s) < 5 } query q = EF o at c)";
  CHECK_FALSE(isExact(finiteModel(model)));
  CHECK(checkLir(model).verdict("q") == "holds");
}

TEST_CASE("regular tests of a string are exact") {
  CHECK(outcomesOf("string", R"(matches(v, "(ab)*"))", {"length(o.s) = 3", R"(contains(o.s, "ba"))"}) == "00 01");
  CHECK(outcomesOf("string", "true", {R"(contains(substring_before(o.s, "-"), "-"))"}) == "0");
  CHECK(outcomesOf("string", "true", {R"(normalize_space(o.s) = "")", "normalize_space(o.s) = o.s"}) == "00 10 01 11");
  CHECK(outcomesOf("string", "true", {R"(substring(o.s, 1, 2) = "é")", "length(o.s) = 1"}) == "00 10 01 11");
  CHECK(outcomesOf("string", "true", {R"(sorts_before(o.s, "b"))", R"(starts_with(o.s, "a"))"}) == "00 10 11");
  CHECK(outcomesOf("string", "length(v) <= 100000", {R"(contains(o.s, "a"))", R"(contains(o.s, "ab"))"}) == "00 10 11");
  CHECK(outcomesOf("string", "true", {R"(matches(o.s, "^a"))"}) == "guessed");
}

TEST_CASE("regular tests combine with cuts on the number that a string spells") {
  CHECK(outcomesOf("string", anyInt, {R"(o.s = "7")", "to_number(o.s) = 7", "to_double(to_number(o.s)) > 100"}) ==
        "000 010 110 001");
  CHECK(outcomesOf("string", anyInt, {"is_number(o.s)"}) == "1");
  CHECK(outcomesOf("string", R"(matches(v, "[0-9]{2}"))", {"to_number(o.s) > 99"}) == "0");
  CHECK(outcomesOf("string", "length(v) <= 3", {"to_number(o.s) > 1000"}) != "0");
  CHECK(outcomesOf("string", R"(matches(v, "[0-9]e[0-9]"))", {"to_number(o.s) = 15"}) == "guessed");
}

TEST_CASE("readable spellings come first") {
  using Texts = std::vector<std::string>;
  CHECK(valuesOf(testing("string", R"(matches(normalize_space(v), "0|1|true|false"))",
                         {R"(matches(normalize_space(o.s), "true|1"))"})) == Texts{"", "false", "true"});
  CHECK(valuesOf(testing("string", anyInt, {"to_number(o.s) > 7"})) == Texts{"", "7", "8"});
}

TEST_CASE("two numbers in any spelling can be compared as strings") {
  const ir::Model model = finiteModel(replaceAll(R"(
    object o { location a location b location c field s: string field t: string }
    rule first(v: string) { o: a -> b when INT do o.s := v } rule second(v: string) { o: b -> c when INT do o.t := v }
    query spelled = EF (o at c and o.s != o.t and o.s != "7" and o.t != "7" and to_number(o.s) = 7 and to_number(o.t) = 7)
    query apart = EF (o at c and o.s = o.t and to_number(o.s) > 100 and to_number(o.t) <= 100))",
                                                 "INT", anyInt));
  CHECK(isExact(model));
  CHECK(consultOracle(model).verdicts == std::vector<std::string>{"holds", "violated"});
}

TEST_CASE("remainders and stored results of one input are exact") {
  CHECK(outcomesOf("integer", "true", {"o.s mod 2 = 0", "o.s mod 4 = -1"}) == "00 10 01");
  CHECK(outcomesOf("integer", "true", {"double_mod(o.s, 2) = 0", "double_mod(o.s, 6) = 3"}) == "00 10 01");
  CHECK(outcomesOf("integer", "v > 9007199254740992", {"double_mod(o.s, 3) = 1"}) == "guessed");
  CHECK(outcomesOf("string", anyInt, {"double_mod(to_number(o.s), 2) = 1", "to_number(o.s) < 0"}) == "00 10 01");
  CHECK(outcomesOf("decimal", "true", {"o.s mod 2 = 0"}) == "guessed");
  CHECK(outcomesOf("string", "true", {"to_number(o.s) mod 2 = 1.75"}) == "guessed");
  CHECK(outcomesOf("decimal", "v mod 2 = 1.75", {"o.s > 0"}) == "guessed");
  CHECK(outcomesOf("decimal", "floor(v) = v", {"o.s mod 2 = 0"}) == "0 1");
  CHECK(outcomesOf("integer", "v <= 95", {"o.s > 100"}, "v + 5") == "0");
  CHECK(outcomesOf("integer", "true", {"o.s = 7"}, "v * 2") == "0");
  CHECK(outcomesOf("string", "true", {R"(o.s = "")", R"(contains(o.s, "ee"))"}, R"(concat(v, "e"))") == "00 01");
  CHECK(outcomesOf("string", "true", {R"(concat(o.s, "-a") = concat(o.s, "-b"))"}) == "0");
}

TEST_CASE("a field may be computed from itself only as often as the run can do that") {
  const std::string model = R"(object o { location a location b location c field n: integer }
    rule take(v: integer) { o: a -> b when v < 0 do o.n := v } rule add { o: b -> NEXT do o.n := o.n + 1 }
    query q = AG o.n <= 0)";
  const ir::Model once = finiteModel(replaceAll(model, "NEXT", "c"));
  CHECK(isExact(once));
  CHECK(consultOracle(once).verdicts.front() == "holds");
  CHECK_FALSE(isExact(finiteModel(replaceAll(model, "NEXT", "b"))));
}

TEST_CASE("keys that are made from an input can be compared with other input") {
  const std::string model = R"(
    object o { location a location b location c location d field key: string field s: string field t: string }
    rule early(m: string) { o: a -> b do o.key := m }
    rule make(v: string) { o: b -> c when length(v) > 0 do o.s := concat(v, "-a") do o.t := OTHER }
    rule late(m: string) { o: c -> d when m = o.s and m = o.t }
    query both = EF o at d
    query foreseen = EF (o at c and o.key = o.t)
    query missed = EF (o at c and o.key != o.t and contains(o.key, "-b") and o.s = "x-a")
    query empty = EF (o at c and o.key = o.s and o.key = "-a"))";
  const ir::Model apart = finiteModel(replaceAll(model, "OTHER", R"(concat(v, "-b"))"));
  CHECK(isExact(apart));
  CHECK(consultOracle(apart).verdicts == std::vector<std::string>{"violated", "holds", "holds", "violated"});
  CHECK_FALSE(isExact(finiteModel(replaceAll(model, "OTHER", R"(concat("-a", v))"))));
}

TEST_CASE("an unknown has only as many values as the tests tell apart") {
  const std::string model = R"(object o { location a location b field n: integer }
    rule take(g: integer approximate "unknown") { o: a -> b do o.n := if g >= 1 and g <= 9 then g else 1 }
    query q = AG o.n < LIMIT)";
  const ir::Model two = finiteModel(replaceAll(model, "LIMIT", "5"));
  CHECK(two.valuesOf(two.rules.front().parameters.front().sort).size() == 2);
  CHECK(two.rules.front().approximate.empty());
  CHECK_FALSE(isExact(two));
  CHECK(isExact(finiteModel(replaceAll(model, "LIMIT", "10"))));
  const ir::Model tested = finiteModel(R"(object o { field up: bool } query q = EF o.up
    rule test(g: integer approximate "unknown") { do o.up := (if g >= 1 and g <= 9 then g else 1) >= 2 })");
  CHECK(tested.valuesOf(tested.rules.front().parameters.front().sort).size() == 2);
}

TEST_CASE("a guard with many unknowns keeps its steps, and stays approximate") {
  std::string parameters = "n: integer";
  std::string guard = "n > 0 and o.isOpen";
  for (int index = 0; index < 40; index += 2) {
    const std::string first = "u" + std::to_string(index);
    const std::string second = "u" + std::to_string(index + 1);
    parameters += ", " + first + ": bool approximate \"unknown\", " + second + ": bool approximate \"unknown\"";
    guard += " and (" + first + " or u0) and not (" + first + " and " + second + ")";
  }
  const std::string text = "object o { location a final location b field isOpen: bool = OPEN } query q = EF o at b "
                           "rule r(" +
                           parameters + ") { o: a -> b when " + guard + " }";
  CHECK(checkLir(replaceAll(text, "OPEN", "true"), {"--engine=explicit"}).verdict("q") == "unknown");
  CHECK(checkLir(replaceAll(text, "OPEN", "false"), {"--engine=explicit"}).verdict("q") == "violated");
  CHECK_FALSE(finiteModel(replaceAll(text, "OPEN", "true")).rules.front().approximate.empty());
}

std::vector<ir::Value> shortTexts(const std::vector<std::string>& characters, int longest) {
  std::vector<ir::Value> texts = {std::string()};
  for (std::size_t from = 0; longest > 0; --longest) {
    for (const std::size_t end = texts.size(); from < end; ++from) {
      for (const std::string& character : characters) {
        texts.emplace_back(texts[from].string() + character);
      }
    }
  }
  return texts;
}

const Grammar& testGrammar() {
  static const Grammar grammar = {
      {"OP", {"=", "<", "<=", ">", "!="}},
      {"WORD", {"\"a\"", "\"\"", "\"1\"", "\"a \"", "\"é\"", "\"aa1\"", "\"-\"", "\"10\""}},
      {"TEXT",
       {"@", "@", "@", "normalize_space({TEXT})", "translate({TEXT}, \"aé-\", \"é1\")", "substring({TEXT}, 2, 4)",
        "substring({TEXT}, 0, 2)", "substring_before({TEXT}, {WORD})", "substring_after({TEXT}, {WORD})",
        "concat({TEXT}, {WORD})", "concat({WORD}, {TEXT})"}},
      {"REGULAR",
       {"{TEXT} = {WORD}", "contains({TEXT}, {WORD})", "starts_with({TEXT}, {WORD})", "length({TEXT}) {OP} 2",
        "sorts_before({TEXT}, {WORD})", "sorts_before({WORD}, {TEXT})", "contains({WORD}, {TEXT})", "is_number({TEXT})",
        "is_integer({TEXT})", "matches({TEXT}, \"(a|é)*1?\")", "matches({TEXT}, \" *-?[0-9]+\")",
        "({REGULAR} or not {REGULAR})"}},
      {"STRING",
       {"{REGULAR}", "{REGULAR}", "to_number({TEXT}) {OP} {NUMBER}", "to_double(to_number(@)) {OP} {NUMBER}",
        "{TEXT} = @", "concat(@, {WORD}) = concat(@, {WORD})"}},
      {"NUMBER", {"1", "0", "-1", "10", "0.1", "2.5", "3"}},
      {"TERM",
       {"@", "@", "({TERM} + {NUMBER})", "({NUMBER} - {TERM})", "({TERM} * {NUMBER})", "({TERM} / {NUMBER})",
        "floor({TERM})", "to_double({TERM})", "double_add({TERM}, {NUMBER})", "double_multiply({NUMBER}, {TERM})",
        "double_divide({TERM}, {NUMBER})"}},
      {"WHOLE", {"@", "(@ + 1)", "(@ * -2)", "double_add(@, 3)", "@ mod 3"}},
      {"NUMERIC",
       {"{TERM} {OP} {NUMBER}", "{TERM} {OP} {NUMBER}", "{TERM} {OP} {NUMBER}", "floor(@ * 10) = @ * 10",
        "{WHOLE} mod 4 {OP} 1", "double_mod({WHOLE}, 3) {OP} -1", "to_string(@) = \"3\""}}};
  return grammar;
}

/// Every goal that the samples reach must be reached in the finite model. Returns whether that model is exact.
bool checkAgainstSamples(const std::string& text, const std::vector<ir::Value>& samples) {
  INFO(text);
  const ir::Model finite = finiteModel(text);
  const std::vector<std::string> found = consultOracle(finite).verdicts;
  const std::vector<std::string> sampled = consultOracle(parseLir(text), {.samples = samples}).verdicts;
  for (std::size_t query = 0; query < found.size(); ++query) {
    INFO(query);
    CHECK((sampled[query] != "holds" || found[query] == "holds"));
  }
  return isExact(finite);
}

/// Returns in how many models nothing was guessed.
int compareWithSamples(const std::string& sort, const std::string& test, const std::string& stored,
                       const std::vector<ir::Value>& samples, int rounds) {
  int exact = 0;
  for (int seed = 0; seed < rounds; ++seed) {
    Expander expander(testGrammar(), seed);
    const auto on = [&](const std::string& text, const char* read) {
      return replaceAll(expander.expand(text), "@", read);
    };
    const std::vector<std::string> tests = {on(test, "o.s"), on(test, "o.s"), on(test, "o.s")};
    const std::string constraint = seed % 2 == 0 ? on(test, "v") : "true";
    const std::string text = testing(sort, constraint, tests, seed % 3 == 0 ? on(stored, "v") : "v");
    exact += checkAgainstSamples(text, samples) ? 1 : 0;
  }
  return exact;
}

TEST_CASE("no kind of string is lost") {
  const int rounds = randomRounds(40);
  const std::vector<ir::Value> samples = shortTexts({"a", "é", " ", "1", "0", "-", "."}, 3);
  CHECK(compareWithSamples("string", "{STRING}", "{TEXT}", samples, rounds) >= rounds / 2);
}

TEST_CASE("no way in which compared strings can agree is lost") {
  const std::vector<ir::Value> samples = shortTexts({"a", "1"}, 3);
  for (int seed = 0; seed < randomRounds(20); ++seed) {
    Expander expander(testGrammar(), seed);
    const auto on = [&](const char* text, const char* read) { return replaceAll(expander.expand(text), "@", read); };
    std::string text = "object o { location a location b location c field s: string field t: string }\n";
    text += "rule first(v: string) { o: a -> b when " + on("{REGULAR}", "v") + " do o.s := v }\n";
    text +=
        "rule second(v: string) { o: b -> c do o.t := " + on(seed % 2 == 0 ? "concat(@, {WORD})" : "@", "v") + " }\n";
    const std::string test = on("{STRING}", "o.t");
    int query = 0;
    for (const char* relation : {"o.s = o.t and ", "o.s != o.t and ", "o.s = o.t and not ", "o.s != o.t and not "}) {
      text += "predicate p" + std::to_string(++query) + " = o at c and " + relation + "(" + test + ")\n";
      text += replaceAll(
          "rule r# { o: c -> c when p# do f#.up := true } object f# { field up: bool } query q# = EF f#.up\n", "#",
          std::to_string(query));
    }
    checkAgainstSamples(text, samples);
  }
}

TEST_CASE("no kind of number is lost") {
  const int rounds = randomRounds(60, 20);
  std::vector<ir::Value> whole;
  std::vector<ir::Value> fractions;
  for (int index = -70; index <= 70; ++index) {
    whole.emplace_back(ir::Number(index));
    fractions.insert(fractions.end(), {ir::Number(index) / 20, ir::Number(index) / 2});
  }
  CHECK(compareWithSamples("integer", "{NUMERIC}", "{WHOLE}", whole, rounds) >= rounds / 2);
  CHECK(compareWithSamples("decimal", "{NUMERIC}", "{TERM}", fractions, rounds) >= rounds / 4);
}

TEST_CASE("the automaton of a regular test agrees with the interpreter") {
  const std::vector<ir::Value> texts = shortTexts({"a", "é", "è", " ", "1", "-"}, 4);
  for (int seed = 0; seed < randomRounds(60); ++seed) {
    const std::string test = replaceAll(Expander(testGrammar(), seed).expand("{REGULAR}"), "@", "x");
    INFO(test);
    const ir::Expr condition = parseLir("rule r(x: string) { when " + test + " }").rules.front().guard;
    const ir::SharedDfa dfa = ir::dfaOf(condition);
    REQUIRE(dfa != nullptr);
    const auto differs = [&](const ir::Value& text) {
      return dfa->accepts(text.string()) != passes::valueFor(condition, text).truth();
    };
    const auto wrong = std::find_if(texts.begin(), texts.end(), differs);
    CHECK((wrong == texts.end() ? "" : "'" + wrong->string() + "'").empty());
  }
}

TEST_CASE("numerals with the same outcome lie in the same interval") {
  passes::NumberTests tests;
  for (const int hundredths : {-1000, -105, 0, 5, 100, 150, 1050, 10000}) {
    tests.cuts.insert({{ir::Number(hundredths) / 100, false}, {ir::Number(hundredths) / 100, true}});
  }
  const passes::Intervals intervals(tests);
  const ir::SharedDfa sorter = passes::numeralSorter(tests);
  std::map<int, std::set<int>> classes;
  for (const ir::Value& text : shortTexts({"0", "1", "5", "7", ".", "-"}, 5)) {
    const int outcome = sorter->outlook(sorter->run(ir::Dfa::start, text.string())).outcome;
    classes[outcome].insert(intervals.classOf(ir::applyFunction(ir::Op::ToNumber, {text}).number()));
  }
  CHECK(classes.size() == 17);
  CHECK(std::all_of(classes.begin(), classes.end(), [](const auto& each) { return each.second.size() == 1; }));
}

TEST_CASE("a test of a sum of many optional inputs is one guess, and not one for each case") {
  std::string fields;
  std::string takes;
  std::string sum = "0";
  for (int item = 0; item < 24; ++item) {
    const std::string number = std::to_string(item);
    fields += replaceAll(" field hasN: bool field wN: integer", "N", number);
    takes += replaceAll("rule takeN(v: integer) { o: a -> a do o.hasN := true do o.wN := v }\n", "N", number);
    sum += replaceAll(" + (if o.hasN then o.wN else 0)", "N", number);
  }
  const ir::Model model = finiteModel("object o { location a final location b" + fields + " }\n" + takes +
                                      "rule test { o: a -> b when " + sum + " = 7 } query q = EF o at b");
  CHECK(model.rules.back().parameters.size() == 1);
  CHECK_FALSE(isExact(model));
}

TEST_CASE("a rule whose parameter is defined by an equation is no deadlock") {
  const auto deadlockFreedom = [](const std::string& otherwise) {
    return checkLir(R"(object o { location a location b final location c field x: integer field y: integer }
      rule take(v: integer, w: integer) { o: a -> b do o.x := v do o.y := w }
      rule large(p: integer) { o: b -> c when p = o.x * o.y when p > 7 }
      rule small(p: integer) { o: b -> c when p = o.x * o.y when )" +
                    otherwise + " } query q = deadlock_free")
        .verdict("q");
  };
  CHECK(deadlockFreedom("p <= 7") == "holds");
  CHECK(deadlockFreedom("p < 7") == "violated");
}

TEST_CASE("counters that would take too much work to follow are guessed, and other fields stay exact") {
  const ir::Model model = finiteModel(R"(
    object o { location a final location b field i: integer field j: integer field k: integer field mode: integer }
    rule first { o: a -> a when o.i < 1000 do o.i := if (o.i * o.i) mod 7 != 9 then o.i + 1 else 0 }
    rule second { o: a -> a when o.j < 1000 and o.j <= o.i do o.j := if (o.j * o.j) mod 7 != 9 then o.j + 1 else 0 }
    rule third { o: a -> a when o.k < 1000 and o.k <= o.j do o.k := if (o.k * o.k) mod 7 != 9 then o.k + 1 else 0 }
    rule leave { o: a -> b when o.k = 1000 do o.mode := 3 } query q = EF o.mode = 3)");
  CHECK_FALSE(isExact(model));
  CHECK(model.fields.back().sort == ir::Sort::range(0, 3));
}

TEST_CASE("a test with too many cases for a table is guessed") {
  const ir::Model model = finiteModel(R"(
    object o { location a final location b field x: 0..999 field y: 0..999 }
    rule set(v: 0..999) { o: a -> a do o.x := v do o.y := o.x }
    rule test { o: a -> b when o.x / 2 < o.y / 3 } query q = EF o at b)");
  CHECK_FALSE(isExact(model));
}

TEST_CASE("emitters without doubles say that they drop the rounding") {
  const Scratch scratch;
  const std::string model = R"(lir 1 model m class Sent { field v: SORT } object o { final location a }
    rule send(v: SORT) { o: a -> a when to_double(v) < 100 do new s: Sent(v := v) }
    query q = EF exists(s: Sent | true))";
  for (const char* emit : {"--emit=alloy", "--emit=ocl"}) {
    for (const std::string sort : {"integer", "decimal"}) {
      const Output output = runLowerc({emit, scratch.write("m.lir", replaceAll(model, "SORT", sort))});
      CHECK(output.status == 0);
      CHECK_FALSE(contains(output.out, "to_double"));
      CHECK(contains(output.out, "rounds them to doubles") == (sort == "decimal"));
    }
  }
}

} // namespace
} // namespace lowerc::test::finite_data
