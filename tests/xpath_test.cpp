// Cases of XPath on which the lowering has gone wrong.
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

TEST_CASE("a computed zero has its sign in a division") {
  for (const char* zero : {"-$v/t:n", "($v/t:n * -1)", "($v/t:n div -2)", "(-$v/t:n - 0)", "round($v/t:n - 0.3)",
                           "ceiling($v/t:n - 0.5)", "(($v/t:n - 4) mod 2)"}) {
    CHECK_MESSAGE(claimThat(std::string("1 div ") + zero + " < 0", "<n>0</n>") == Claim::Certain, std::string(zero));
  }
  for (const char* zero : {"-(-$v/t:n)", "(-$v/t:n * -1)", "(-$v/t:n + 0)", "(0 - $v/t:n)", "round($v/t:n + 0.3)"}) {
    CHECK_MESSAGE(claimThat(std::string("1 div ") + zero + " > 0", "<n>0</n>") == Claim::Certain, std::string(zero));
  }
}

TEST_CASE("a long sum of what may be infinite does not double with each term") {
  const std::string sum = "0" + repeated(" + $v/t:d - 1 div $v/t:n", 15);
  CHECK(claimThat("$v/t:d = '2' and " + sum + " = 15", "<n>1</n><d>2</d>") == Claim::Certain);
  CHECK(claimThat("$v/t:d = '2' and " + sum + " = -1 div 0", "<n>0</n><d>2</d>") == Claim::Certain);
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
