// Cases of XPath on which the lowering has gone wrong.
#include "ir/core/source.h"
#include "tests/support/probes.h"
#include "tests/support/processes.h"
#include "tests/support/schema_trees.h"
#include "tests/support/texts.h"

namespace lowerc::test::xpath_cases {
namespace {

Claim claimThat(const std::string& condition, const std::string& content) {
  const std::string declarations =
      recordElement("r", "<element name='n' type='decimal'/><element name='d' type='string' minOccurs='0'/>"
                         "<element name='item' minOccurs='0' maxOccurs='unbounded'><complexType><sequence>"
                         "<element name='s' type='int'/><element name='n' type='int' minOccurs='0' maxOccurs='5'/>"
                         "</sequence></complexType></element>");
  return claimAbout({declarations, withNamespaces("<r>" + content + "</r>"), assign("$in.body", "$v"), condition},
                    "true");
}

/// The verdict on whether a process avoids the fault that it throws if the condition holds. `#a` and `#b` are its
/// inputs, each with this declaration of its type.
std::string verdictOnNever(const std::string& condition, const std::string& typed, bool isXPath2 = false,
                           const std::string& property = "") {
  const Scratch scratch;
  const std::string inputs = "<element name='a' " + typed + "</element><element name='b' " + typed + "</element>";
  const std::string test = when(replaceAll(condition, "#", "$in.body/t:"), "<throw name='Bad' faultName='t:bad'/>");
  const std::string path = writeProcess({recordElement("r", inputs), "", test, "true()"}, scratch);
  if (isXPath2) {
    const std::string language = "<process expressionLanguage='urn:oasis:names:tc:wsbpel:2.0:sublang:xpath2.0'";
    scratch.write("p.bpel", replaceAll(ir::readBytes(path), "<process", language));
  }
  const std::string properties = scratch.write("p.props", "property own: " + (property.empty() ? "true" : property));
  return Checked({"check", path, properties}).verdict(property.empty() ? "no-unhandled-fault" : "own");
}

std::string ofType(const std::string& name) {
  return "type='" + name + "'>";
}

std::string restrictionOf(const std::string& base, const std::string& facets) {
  return "><simpleType><restriction base='" + base + "'>" + facets + "</restriction></simpleType>";
}

/// The claim about an outcome of a condition in XPath 2.0, where `n` is 12 and `d` is missing.
Claim claimInXPath2(const std::string& condition, const std::string& outcome = "true") {
  const std::string declarations =
      recordElement("r", "<element name='n' type='int'/><element name='d' type='string' minOccurs='0'/>");
  return claimAbout({declarations, withNamespaces("<r><n>12</n></r>"), assign("1", "$i"),
                     "1 eq 1 and (" + replaceAll(condition, "#", "$in.body/t:") + ")"},
                    outcome);
}

TEST_CASE("two inputs are compared as doubles") {
  const std::string near =
      restrictionOf("long", "<minInclusive value='1000000000000000000'/><maxInclusive value='1000000000000000009'/>");
  CHECK(verdictOnNever("#a < #b", near) == "holds");
  CHECK(verdictOnNever("number(#a) != number(#b)", near) == "holds");
  CHECK(verdictOnNever("#a + 1 < #b", near) == "holds");
  const std::string isExact = "AG (started(Bad) -> $in.body/t:a <= $in.body/t:b)";
  CHECK(verdictOnNever("#a <= #b", ofType("long"), false, isExact) == "violated");
  CHECK(verdictOnNever("#a <= #b", ofType("decimal"), false, isExact) != "holds");
  CHECK(verdictOnNever("#a <= #b", ofType("int"), false, isExact) == "holds");
  CHECK(verdictOnNever("#a <= #b", restrictionOf("decimal", "<totalDigits value='12'/>"), false, isExact) == "holds");
  for (const char* type : {"long", "decimal"}) {
    CHECK(verdictOnNever("#a < #b", ofType(type)) == "violated");
    CHECK(verdictOnNever("#a < #b and #b < #a", ofType(type)) == "holds");
  }
}

TEST_CASE("XPath 2.0 raises its type errors") {
  for (const char* condition :
       {"string(#n) = 12", "#n eq 12", "'1' + 1 = 2", "true() = 1", "starts-with(#n + 1, '1')", "substring(12, 1)",
        "upper-case(true())", "string-join((1, 2), '')", "substring('a', #d)", "(1, 2)", "not((true(), #n))",
        "#n[(1, 2)]", "xsd:date('2020-01-01')", "xsd:date('2020-01-01') = '2020-01-01'", "#d cast as xsd:integer"}) {
    CHECK_MESSAGE(claimInXPath2(condition, "subLanguageExecutionFault") == Claim::Certain, std::string(condition));
  }
  for (const char* condition : {"#n = 12", "starts-with(#n, '1')", "concat(1, 2) = '12'", "(#n, 1)",
                                "not(contains(#d + 1, 'a'))", "for $x in #n return $x > 0"}) {
    CHECK_MESSAGE(claimInXPath2(condition) == Claim::Certain, std::string(condition));
  }
  CHECK(claimInXPath2("(if (#d) then 0 else #n) + 1 = 13") != Claim::Impossible);
  CHECK(claimInXPath2("starts-with($i, '1')") == Claim::Possible);
}

TEST_CASE("XPath 2.0 writes large and small doubles with an exponent") {
  for (const char* condition :
       {"string(1e7) = '1.0E7'", "string(-1234500e0) = '-1.2345E6'", "string(999999e0) = '999999'",
        "string(1e-6) = '0.000001'", "string(25e-8) = '2.5E-7'", "string(1e0 div 0) = 'INF'",
        "string(-1e0 div 0) = '-INF'", "string(-0e0) = '-0'", "string(1000 * 1000) = '1000000'",
        "string(#n * 2) = '24'", "string(xsd:integer(#n * 100000)) = '1200000'"}) {
    CHECK_MESSAGE(claimInXPath2(condition) == Claim::Certain, std::string(condition));
  }
  CHECK(claimInXPath2("string(#n * 100000) = '1200000'") == Claim::Impossible);
  CHECK(claimInXPath2("string(#n * 100000) = '1.2E6'") != Claim::Impossible);
}

TEST_CASE("a type with a question mark admits the empty sequence") {
  CHECK(claimInXPath2("#d castable as xsd:integer?") == Claim::Certain);
  CHECK(claimInXPath2("not(#d castable as xsd:integer)") == Claim::Certain);
  CHECK(claimInXPath2("not(('1', '2') castable as xsd:integer?)") == Claim::Certain);
  CHECK(claimInXPath2("empty(#d cast as xsd:integer?)") == Claim::Certain);
}

TEST_CASE("no proof overlooks an overflow, or a zero with a minus sign") {
  const std::string finite = restrictionOf("double", "<minInclusive value='0'/><maxInclusive value='1E308'/>");
  CHECK(verdictOnNever("string(#a * 10) = 'Infinity'", finite) != "holds");
  CHECK(verdictOnNever("string(xsd:decimal(#a * 10)) = ''", finite) != "holds");
  CHECK(verdictOnNever("#a * 10 * 0 != 0", finite) != "holds");
  CHECK(verdictOnNever("1 div #a < -2", ofType("int")) != "holds");
  CHECK(verdictOnNever("1 div #a > 2", ofType("int")) == "violated");
  for (const char* type : {"decimal", "double"}) {
    CHECK(verdictOnNever("#a * #b > 1000", ofType(type)) == "violated");
    CHECK(verdictOnNever("#a * #b > 1000 and #a = 0", ofType(type)) == "holds");
  }
}

TEST_CASE("letters beyond ASCII change their case") {
  CHECK(claimInXPath2("upper-case('Straße, Łódź, ÿ, да') = 'STRASSE, ŁÓDŹ, Ÿ, ДА'") == Claim::Certain);
  CHECK(claimInXPath2("lower-case('KÖLN Ά 5 €') = 'köln ά 5 €'") == Claim::Certain);
  const std::string cities = restrictionOf("string", "<enumeration value='Köln'/><enumeration value='Bonn'/>");
  CHECK(verdictOnNever("upper-case(#a) = 'KÖLN'", cities, true) == "violated");
  CHECK(verdictOnNever("upper-case(#a) = 'KÖLN' and #a = 'Bonn'", cities, true) == "holds");
  CHECK(verdictOnNever("upper-case(#a) = 'YES' and lower-case(#a) = 'no'", ofType("string"), true) == "holds");
  CHECK(verdictOnNever("upper-case(#a) = 'SS' and string-length(#a) = 1", ofType("string"), true) != "holds");
}

TEST_CASE("a partner may send comments and processing instructions") {
  for (const char* path : {"#a/comment()", "$in.body//comment()", "$in.body/processing-instruction()"}) {
    CHECK_MESSAGE(verdictOnNever(path, ofType("int")) == "unknown", std::string(path));
  }
}

TEST_CASE("a computed zero has its sign in a division") {
  const auto claimWith = [](const std::string& zero, const std::string& comparison) {
    return claimThat("1 div " + replaceAll(zero, "$v/t:n", "($v/t:n - 1)") + comparison, "<n>1</n>");
  };
  for (const char* zero : {"-$v/t:n", "($v/t:n * -1)", "($v/t:n div -2)", "(-$v/t:n - 0)", "round($v/t:n - 0.3)",
                           "ceiling($v/t:n - 0.5)", "(($v/t:n - 4) mod 2)"}) {
    CHECK_MESSAGE(claimWith(zero, " < 0") == Claim::Certain, std::string(zero));
  }
  for (const char* zero : {"-(-$v/t:n)", "(-$v/t:n * -1)", "(-$v/t:n + 0)", "(0 - $v/t:n)", "round($v/t:n + 0.3)"}) {
    CHECK_MESSAGE(claimWith(zero, " > 0") == Claim::Certain, std::string(zero));
  }
}

TEST_CASE("a long sum of what may be infinite does not double with each term") {
  const std::string sum = "0" + repeated(" + $v/t:d - 1 div ($v/t:n - 1)", 15);
  CHECK(claimThat("$v/t:d = '2' and " + sum + " = 15", "<n>2</n><d>2</d>") == Claim::Certain);
  CHECK(claimThat("$v/t:d = '2' and " + sum + " = -1 div 0", "<n>1</n><d>2</d>") == Claim::Certain);
}

TEST_CASE("a path with many positions is approximated rather than refused") {
  CHECK(claimThat("count($v/t:item/t:n/preceding::node()[position() != 1][last() - 1]) = 0", "<n>1</n>") !=
        Claim::Impossible);
}

TEST_CASE("a descent into content that is not known ends soon") {
  const Probe probe{recordElement("r", ""), withNamespaces("<r/>"), assign("t:unknown()", "$v"),
                    "string($v//t:a | $v/t:s | $v/t:n) = 'x'"};
  CHECK(claimAbout(probe, "true") == Claim::Possible);
}

TEST_CASE("a rule may test for the name of a list that a recording leaves empty") {
  const Scratch scratch;
  const std::string parts =
      "<element name='k' type='int'/><element name='item' type='int' minOccurs='0' maxOccurs='9'/>";
  const auto statusWith = [&](const std::string& name) {
    const std::string rule = "<rule id='r'><equal op1='count(//A/*/self::" + name + ")' op2='0'/></rule>";
    return runRecorded({scratch.write("s.wsdl", wsdlReceiving({"A"}, recordElement("A", parts))),
                        scratch.write("s.clix", clixOf(rule))},
                       {"<A><k>1</k></A>"})
        .status();
  };
  CHECK(statusWith("item") == 0);
  CHECK(statusWith("iten") == 2);
}

} // namespace
} // namespace lowerc::test::xpath_cases
