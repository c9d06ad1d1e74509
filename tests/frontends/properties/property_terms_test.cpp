// Arithmetic, functions and XPaths in property files.
#include "frontends/properties/props.h"
#include "tests/support/program.h"

namespace lowerc::test {
namespace {
namespace computed {

using Texts = std::vector<std::string>;

/// `gone` is never there. The fields of `p` are what a front end makes for the paths that a file names.
const char* const model = R"lir(lir 1 model m
  outline { variable v }
  enum Light { red, green }
  class Node {}
  object o {
    location a final location b
    field n: -3..3 = -3
    field price: decimal = 2.5
    field word: string = " a  größer "
    field numeral: string = " 007 "
    field yes: string = " 1 "
    field no: string = "0"
    field flag: bool = true
    field light: Light = Light::green
    field gone: integer defined when false
    field peer: Node
  }
  object p {
    field `in.p/line/@code`: integer = 7 in v
    field `string(in.p/line/@code)`: string = "007" in v
    field `in.p/line[2]/@code`: integer = 8 in v
    field `count(in.p/line)`: integer = 2 in v
    field `count(in.p/line[1])`: integer = 1 in v
    field `sum(in.p//qty)`: decimal = 9.5 in v
    field `in.p/line[qty>5]/sku`: string = "big" in v
    field `in.p/line[qty>5]/sku?`: bool = true in v
    field `in.p/line[last()]?`: bool in v
    field `kept[1]`: integer = 1 in v
    field kept: integer = 2 in v
    field div: integer = 6 in v
    field `mod`: integer = 4 in v
    field `count`: integer = 3 in v
    field `a-b`: integer = 5 in v
    field `F`: integer = 9 in v
  }
  rule step { o: a -> b do o.n := 2 emit `contains`("x", "y"), `mod`(1), n(2) })lir";

Checked check(const std::string& properties, const std::string& option = "--engine=auto",
              const std::string& lir = model) {
  const Scratch scratch;
  return Checked({"check", option, scratch.write("m.lir", lir), scratch.write("p.props", properties)});
}

void requireVerdicts(const Texts& formulas, bool holds) {
  std::string properties;
  for (std::size_t index = 0; index < formulas.size(); ++index) {
    properties += "property p" + std::to_string(index) + ": " + formulas[index] + "\n";
  }
  const Checked checked = check(properties);
  REQUIRE_MESSAGE(checked.status() != 2, checked.text());
  for (std::size_t index = 0; index < formulas.size(); ++index) {
    CAPTURE(formulas[index]);
    CHECK(checked.verdict("p" + std::to_string(index)) == (holds ? "holds" : "violated"));
  }
}

std::string errorOf(const std::string& formula) {
  const Checked checked = check("property p:\n" + formula);
  CHECK(checked.status() == 2);
  return checked["diagnostics.0.column"] + " " + checked["diagnostics.0.message"];
}

std::string namesIn(const std::string& formula) {
  const props::PropertyFile file(ir::decodeSource("p.props", "property p: " + formula));
  return ir::join(file.valueNames({}), " ; ");
}

TEST_CASE("a property computes exactly, with XPath's precedence") {
  requireVerdicts({"1 + 2 * 3 = 7",
                   "(1 + 2) * 3 = 9",
                   "10 - 3 - 2 = 5",
                   "5-3 = 2",
                   "o.n -1 = -4",
                   "-o.n = 3",
                   "- -o.n = o.n",
                   "12 div 2 div 3 = 2",
                   "o.n div 2 = -1.5",
                   "o.n mod 2 = -1",
                   "o.price mod 1 = .5",
                   "0.1 + 0.2 = 0.3",
                   "1 div o.n * o.n = 1",
                   "floor(o.n div 2) = -2",
                   "ceiling(o.n div 2) = -1",
                   "round(o.n div 2) = -1",
                   "round(o.price) = 3",
                   "abs(o.n) = 3",
                   "o.numeral + 1 = 8",
                   "number(o.flag) = 1",
                   "((o.n)) = (-3)",
                   "(abs(o.n)) > 2",
                   "AF (o.n + 1) * 2 = 6",
                   "(o.n + 1 < 0 U o.n * 2 = 4)",
                   "F -o.n < 0",
                   "F (o.n) = 2",
                   "o.flag = true()"},
                  true);
}

TEST_CASE("a comparison is false if a datum is missing, a string is no numeral or a divisor is zero") {
  for (const std::string term : {"o.gone + 1", "o.word * 0", "number('x')", "1 div (o.n + 3)", "1 mod 0",
                                 "string-length(o.gone)", "string-length(substring('abc', o.word))"}) {
    requireVerdicts({term + " = 0", term + " != 0", term + " < 5", "5 <= " + term}, false);
  }
  requireVerdicts({"not starts-with(o.gone, '')", "o.word != 5"}, true);
}

TEST_CASE("the string functions of properties are XPath's") {
  requireVerdicts({R"(concat(o.n, "'", o.flag, o.light) = "-3'truegreen")",
                   "string(o.price) = '2.5'",
                   "string-length(o.word) = 11",
                   "normalize-space(o.word) = 'a größer'",
                   "contains(o.word, 'öß') = true",
                   "contains(string(o.n), '-')",
                   "starts-with(o.light, 'gr')",
                   "ends-with(o.price, '.5')",
                   "not ends-with(o.numeral, '. ')",
                   "ends-with(o.word, '')",
                   "ends-with('10', o.no)",
                   "not ends-with(o.no, o.word)",
                   "substring(o.word, 7, 2) = 'öß'",
                   "substring('12345', 1.5, o.price + 0.1) = '234'",
                   "substring('12345', o.n) = '12345'",
                   "substring-before(o.price, '.') + substring-after(o.price, '.') = 7",
                   "translate(o.numeral, '0 ', 'x') = 'xx7'",
                   "F(starts-with(o.n, '2'))",
                   "matches(o.word, 'r..e')",
                   "not matches(o.word, '^a')",
                   "matches(o.word, '^a|r\\s$')",
                   "matches(o.numeral, '^ [0-9]{2,3}? $')",
                   "not matches(o.numeral, '[$^|]')",
                   "matches(o.no, '')",
                   "not matches(o.no, '^$')"},
                  true);
}

TEST_CASE("a string is compared with a truth value as an xsd:boolean") {
  requireVerdicts({"o.yes = true", "false = o.no", "o.yes != false", "o.yes = o.flag", "o.no != o.flag",
                   "not o.word = false", "not o.word = true", "not o.yes = 'true'"},
                  true);
}

TEST_CASE("a path may be pasted from the process") {
  requireVerdicts({"$in.p/t:line[2]/@t:code = 8", "$in.p/t:line[1]/@code = 7", "in.p / line[ 1 ]/@code/text() = 7",
                   "`in.p`/t:line/@code = 7", "string($in.p/t:line[1]/@t:code) = '007'",
                   "string($in.p/line[2]/@code) = '8'", "count($in.p/t:line) = 2", "count($in.p/line[1]) = 1",
                   "sum($in.p//t:qty) * 2 = 19", "$in.p/t:line[t:qty > 5]/t:sku = 'big'",
                   "present($in.p/line[qty>5]/sku)", "not $in.p/line[last()]", "$in.p/line[last()] = none",
                   "kept[1] = 1"},
                  true);
}

TEST_CASE("a file asks for its data in canonical text") {
  CHECK(namesIn("$a.p/t:b[1]/c[2]/text() = x + 1") == "a.p/b/c[2] ; x");
  CHECK(namesIn("count($a.p/t:b[1]) > sum(c.sent.o.p//t:*/@t:n)") == "count(a.p/b[1]) ; sum(c.sent.o.p//*/@n)");
  CHECK(namesIn("contains($a/t:b[1], 'x')") == "a/b ; string(a/b)");
  CHECK(namesIn("substring((a), b) = number(c)") == "a ; string(a) ; b ; c");
  CHECK(namesIn("present($a/b[ $i - 1 ]/..)") == "a/b[$i -1]/.. ; a/b[$i -1]/..?");
  CHECK(namesIn("$a/b[1][t:c and fn:not(@t:d = 't:e ]') or 2 - 1 div 3]/text() = 1") ==
        "a/b[1][c and not(@d='t:e ]')or 2-1 div 3]");
  CHECK(namesIn("$a/following-sibling::t:b/* * 2 = $a/b*$c") == "a/following-sibling::b/* ; a/b ; c");
  CHECK(namesIn("$a//b = 'x'") == "a//b");
  CHECK(namesIn("1 < $a//t:b") == "a//b");
  CHECK(namesIn("AG (x -> $a//b)") == "x ; a//b ; a//b?");
  CHECK(namesIn("K(a, $b/t:c->d) -- e") == "b/c ; d");
  CHECK(namesIn("automaton { start s offending t s -> t when a/t:b }") == "a/b");
}

TEST_CASE("names and comments mean what they did without arithmetic and XPath") {
  requireVerdicts({"div div mod = 1.5", "mod mod mod = 0", "count = 3", "a-b = 5", "F = 9", "F + 1 = 10", "F mod(1)",
                   "not mod(1)", "AF contains(x, y)", "not contains(x, 'y')", "o.flag//a comment, with (more)",
                   "o.flag--b", "o.n=-3//b = c"},
                  true);
  const Checked checked = check(R"(
    property a/b:AG o.flag//note
    property c(x) where x = 2:automaton { start div offending t div -> mod when o.n = 5 mod -> t on n(x) })");
  CHECK(checked.verdict("a/b") == "holds");
  CHECK(checked.verdict("c") == "holds");
  CHECK(checked.codes().starts_with("precedence"));
}

TEST_CASE("a mistake in a term has its place and a hint") {
  const std::map<std::string, std::string> expected = {
      {"o.n + o.prise > 1", "7 unknown name 'o.prise'; did you mean 'o.price'?"},
      {"o.n-1 > 1", "(to subtract, put blanks around '-')"},
      {"o.n/2 > 1", "(to divide, write 'div')"},
      {"o.n / 2 > 1", "5 unexpected '/'; to divide, write 'div'"},
      {"1 < flor(o.n)", "5 unknown function 'flor'; did you mean 'floor'?"},
      {"substring(o.word) = ''", "1 'substring' takes 2 or 3 arguments, and is given 1"},
      {"o.n + 1", "'o.n + 1' is not a condition"},
      {"1 + o.light = 2", "5 'o.light' is of an enumeration"},
      {"string(o.peer) = ''", "8 'o.peer' is a reference"},
      {"(o.n > 1) + 1 = 2", "1 this is a formula"},
      {"count($in.p/t:lime) = 1", "7 unknown name 'in.p/lime'; did you mean 'in.p/line'?"},
      {"count(o.n) = 1", "7 the model has no 'count(o.n)'"},
      {"sum(1) = 1", "5 'sum' takes a path"},
      {"$in.p/line[qty>6]/sku = ''", "1 unknown name 'in.p/line[qty>6]/sku'; did you mean 'in.p/line[qty>5]/sku'?"},
      {"$in.p/line[qty >] = 1", "17 unexpected ']'"},
      {"$in.p/line[last()] + 1 = 1", "1 'in.p/line[last()]' has no value of its own"},
      {"n($in.p/t:line)", "3 data cannot be an argument"},
      {"matches(o.word, o.word)", "must be a constant"},
      {"matches(o.word, '(a)\\1')", "refer back"},
      {"matches(o.word, '(^a)')", "'^' can only be at an end"},
      {"matches(o.word, '(a')", "no regular expression"}};
  for (const auto& each : expected) {
    const std::string error = errorOf(each.first);
    CAPTURE(error);
    CHECK(contains(error, each.second));
  }
}

TEST_CASE("a guard that computes with a parameter ranges over all its values") {
  const std::string counting = "lir 1 model m object o { location a location b final location c } "
                               "rule x { o: a -> b emit n(1) } rule y { o: b -> c emit m(2) }";
  const Checked checked = check(R"(
    property next(v, w): automaton { start s offending u s -> t on n(v)  t -> u on m(w) when w != v + 1 }
    property twice(v, w): automaton { start s offending u s -> t on n(v)  t -> u on m(w) when w = v * 2 }
    property unmatched(v, w): automaton { start s offending u s -> s on m(w)  s -> u on n(v) when w - 1 > 100 })",
                                "--engine=auto", counting);
  CHECK(checked.verdict("next") == "holds");
  CHECK(checked.verdict("twice") == "violated");
  CHECK(checked.verdict("unmatched") != "holds");
}

TEST_CASE("the engines agree on what a property computes from finite data") {
  const std::string counter = "lir 1 model m object o { final location a field n: -3..3 = -3 } "
                              "rule up { o: a -> a when o.n < 3 do o.n := o.n + 1 }";
  for (const char* engine : {"--engine=explicit", "--engine=symbolic"}) {
    CAPTURE(engine);
    CHECK(check(R"(
      property half: AG floor(o.n div 2) * 2 + abs(o.n mod 2) = o.n
      property square: AG o.n * o.n < 9
      property zero: AG 6 div o.n != 0
      property sign: AG (o.n < 0 -> starts-with(o.n, '-')))",
                engine, counter)
              .failures() == "square zero");
  }
}

TEST_CASE("the solver decides what a property computes from any input") {
  const std::string input = "lir 1 model m object o { location a final location b field s: string field k: integer } "
                            "rule x(t: string, i: integer) { o: a -> b when i > 0 do o.s := t do o.k := i }";
  CHECK(check(R"(
    property grows: AG (at(o.b) -> o.k + 1 > 1)
    property rest: AG o.k mod 7 != 6
    property anchored: AG (matches(o.s, '^ab') -> starts-with(o.s, 'a'))
    property ending: AG not ends-with(o.s, 'x.y')
    property spelling: AG (o.s = true -> o.s = 'true'))",
              "--engine=smt", input)
            .failures() == "rest ending spelling");
}

} // namespace computed
} // namespace
} // namespace lowerc::test
