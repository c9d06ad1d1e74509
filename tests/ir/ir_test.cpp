#include "ir/analysis/features.h"
#include "ir/core/spelling.h"
#include "ir/semantics/interpreter.h"
#include "ir/text/lir.h"
#include "tests/support/program.h"

#include <regex>

namespace lowerc::test {

using namespace ir;

namespace {

Number number(const char* text) {
  return Number::parse(text).value_or(-999);
}

TEST_CASE("numbers are exact") {
  CHECK(number("0.1") + number("0.2") == number(" .30 "));
  CHECK((number("-7") % 4).str() == "-3");
  CHECK((Number(1) / 8).str() == "0.125");
  CHECK((Number(-2) / 6).str() == "-1 / 3");
  CHECK(number("-1.5").floor() == -2);
  CHECK(number("0.33333333333333333333333333333333333333") < Number(1) / 3);
  CHECK(number("-0.4") < Number(-1) / 3);
  CHECK_FALSE(Number::parse("1e3").has_value());
  CHECK_FALSE(Number::parse("-").has_value());
  CHECK_THROWS(number("99999999999999999999") * number("99999999999999999999"));
}

TEST_CASE("every word of the grammar is quoted when it is a name") {
  const std::string grammar = readBytes(projectPath("grammars/Lir.g4"));
  const std::regex word("'([A-Za-z_]+)'");
  int words = 0;
  for (std::sregex_iterator match(grammar.begin(), grammar.end(), word), end; match != end; ++match, ++words) {
    const bool isAlsoName = contains(grammar.substr(grammar.find("IDENTIFIER | QUOTED")), match->str());
    CHECK(spellName((*match)[1]) == (isAlsoName ? (*match)[1].str() : "`" + (*match)[1].str() + "`"));
  }
  CHECK(words > 50);
  CHECK(unquote(spellString("a\"\\\n\x01é")) == "a\"\\\n\x01é");
}

TEST_CASE("awkward names survive printing") {
  const std::string printed = print(parseLir(readBytes(projectPath("tests/models/awkward-names.lir"))));
  CHECK(print(parseLir(printed)) == printed);
  CHECK(contains(printed, "location `prêt à partir`"));
}

TEST_CASE("expressions are printed with only the brackets that they need") {
  for (const std::string expression :
       {"o.n - (o.n - 1) * -o.n < 1 / 3 + o.n", "(o.b -> o.n = 1) -> o.n mod 2 = 0 -> o.b",
        "not (o.b and o.n > 0) or o.b = (o.n < 2)", "(if o.b then o.n else 2 * o.n) + 1 > o.n",
        "AG (o.b -> A(o.b U EX not o.b))"}) {
    CHECK(contains(print(parseLir("object o { field n: integer field b: bool } query q = " + expression)),
                   " = " + expression + "\n"));
  }
}

TEST_CASE("the reader and verifier name what is wrong, and where") {
  const std::string object = "object o { location a field n: 0..3 field s: string }\n";
  const std::map<std::string, std::string> expected = {
      {"rule r { when o.m = 1 }", "m.lir:4:17 unknown-name: unknown field 'm'; the nearest is 'n'"},
      {"rule r { when o.n = o.s }", "m.lir:4:15 sort-mismatch: '=' needs two values of one sort"},
      {"rule r { when o.n }", "m.lir:4:15 sort-mismatch: a condition is needed here"},
      {"rule r { do o.n := 0.5 }",
       "m.lir:4:1 sort-mismatch: rule 'r': the field 'n' is of sort 0..3 and cannot take a value of sort decimal"},
      {"rule r { do o.n := 1 do o.n := 2 }", "m.lir:4:1 invalid-model: rule 'r': the field 'n' is assigned twice"},
      {"rule r { o: a -> a o: a -> a }", "m.lir:4:1 invalid-model: rule 'r': an object moves twice"},
      {"rule r { do return x from o }",
       "m.lir:4:1 invalid-model: rule 'r': an object that calls or returns must move in the rule"},
      {"rule r {} rule r {}", "m.lir:4:11 duplicate-name: the name of rule 'r' is taken"},
      {"object p { field n: 1..2 = 3 }",
       "m.lir:4:12 invalid-model: field 'n': a starting value does not fit its field"},
      {"monitor w { states x exclude x } query q = monitor w",
       "m.lir:4:34 invalid-model: query 'q': an assumption is not a property"}};
  for (const auto& each : expected) {
    CHECK(lirError(object + each.first) == each.second);
  }
  CHECK(contains(lirError(object + "rule r { when EF o.n = 1 }"), "only a query may use a temporal"));
  CHECK(contains(lirError("lir 3\nsomething else entirely"), "m.lir:1:5 format-version"));
}

TEST_CASE("an agent must act on what it sees, once knowledge or strategies are asked about") {
  const std::string model = "object o { field secret: bool = any } agent a rule peek by a { when o.secret } ";
  CHECK(lirError(model + "query q = EF o.secret") == "no error");
  CHECK(contains(lirError(model + "query q = K(a, o.secret)"),
                 "it depends on 'o.secret', which its agent 'a' does not observe"));
}

TEST_CASE("features are found where they first occur") {
  const Features features(
      parseLir("class C { field n: 0..1 }\nrule first { when count(c: C) < 2 }\nrule make { do new c: C }"));
  CHECK(features.use(Feature::DynamicObjects)->explain() ==
        "rule 'make' (m.lir:5:1) uses objects that are made or deleted during a run");
  CHECK(features.use(Feature::Quantifiers)->entity == "rule 'first'");
  CHECK(features.firstOf({Feature::UnboundedData, Feature::Calls, Feature::Choices}) == nullptr);
}

TEST_CASE("effects are simultaneous, and one out of range gives no step") {
  const Model model = parseLir("object o { field x: 0..1 = 1 field y: 0..1 } rule swap { do o.x := o.y do o.y := o.x } "
                               "rule grow { do o.x := o.x + 1 }");
  const Interpreter interpreter(model);
  const std::vector<Outcome> outcomes = interpreter.successors(interpreter.initialStates().at(0));
  REQUIRE(outcomes.size() == 1);
  CHECK(outcomes[0].state.objects.at(0).fields == std::map<Id, Value>{{0, Number(0)}, {1, Number(1)}});
}

TEST_CASE("a caller cannot move, and deleting it takes its frames along") {
  const Model model = parseLir(R"(class Frame { location a } object o { location a location b }
    rule enter { o: a -> b do call f: Frame from o { done -> a } }
    rule leave { o: b -> a }
    rule kill { when o at b do delete o })");
  const Interpreter interpreter(model);
  const std::vector<Outcome> outcomes =
      interpreter.successors(interpreter.successors(interpreter.initialStates().at(0)).at(0).state);
  REQUIRE(outcomes.size() == 1);
  CHECK(outcomes[0].state.objects.empty());
}

} // namespace
} // namespace lowerc::test
