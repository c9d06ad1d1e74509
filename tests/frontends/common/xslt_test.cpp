// Cases of XSLT on which the lowering has gone wrong.
#include "tests/support/probes.h"
#include "tests/support/processes.h"
#include "tests/support/schema_trees.h"

namespace lowerc::test::xslt_cases {
namespace {

constexpr const char* mayFail = "subLanguageExecutionFault";

/// The source has the items 1 to 4. `content` is that of the result's root, which becomes `$v`.
Probe transforming(const std::string& content, const std::string& condition, const std::string& others = "") {
  return {recordElement("r", "<element name='item' maxOccurs='unbounded'><complexType><sequence>"
                             "<element name='n' type='int'/></sequence></complexType></element>"),
          withNamespaces("<r><item><n>1</n></item><item><n>2</n></item><item><n>3</n></item><item><n>4</n></item></r>"),
          assign("bpel:doXslTransform('s.xsl', $in.body, 'given', $in.body/t:item/t:n)", "$v"), condition,
          stylesheetOf("<xsl:param name='given'/><xsl:template match='/t:r'><t:r>" + content + "</t:r></xsl:template>" +
                       others)};
}

Probe inVersion2(Probe probe) {
  probe.stylesheet = replaceAll(probe.stylesheet, "version='1.0'", "version='2.0'");
  return probe;
}

bool allows(const Probe& probe, const std::string& outcome = "true") {
  return claimAbout(probe, outcome) != Claim::Impossible;
}

TEST_CASE("the last round of a loop sets an attribute") {
  CHECK(allows(transforming("<xsl:for-each select='t:item'><xsl:attribute name='k'><xsl:value-of select='t:n'/>"
                            "</xsl:attribute></xsl:for-each>",
                            "$v/@k = 4")));
}

TEST_CASE("an attribute after a child may be left out, or fail") {
  const Probe late = transforming("<t:s/><xsl:attribute name='k'>1</xsl:attribute>", "$v/@k");
  CHECK(allows(late, "false"));
  CHECK(allows(late, mayFail));
  CHECK(claimAbout(transforming("<xsl:attribute name='k'>1</xsl:attribute><t:s/>", "$v/@k"), "true") == Claim::Certain);
  CHECK(claimAbout(transforming("<xsl:choose><xsl:when test='t:x'><t:s/></xsl:when><xsl:otherwise>"
                                "<xsl:attribute name='k'>1</xsl:attribute></xsl:otherwise></xsl:choose>",
                                "$v/@k"),
                   "true") == Claim::Certain);
}

TEST_CASE("each use of a parameter has its own witness among the later items") {
  CHECK(allows(transforming("<xsl:if test='$given = 3 and $given = 4'><t:s/></xsl:if>", "$v/t:s")));
}

TEST_CASE("a node with a computed name is counted once") {
  CHECK(allows(transforming("<xsl:element name=\"t:{'s'}\"/>", "count($v/*) = 1 and $v/t:s")));
}

TEST_CASE("an attribute set can have several attributes") {
  CHECK(allows(transforming("<t:s xsl:use-attribute-sets='two'/>", "count($v/t:s/@*) = 2",
                            "<xsl:attribute-set name='two'><xsl:attribute name='a'/><xsl:attribute name='b'/>"
                            "</xsl:attribute-set>")));
}

TEST_CASE("xml:space keeps the white space of a stylesheet") {
  CHECK(claimAbout(transforming("<t:s xml:space='preserve'> </t:s><t:n> </t:n>", "$v/t:s = ' ' and $v/t:n = ''"),
                   "true") == Claim::Certain);
}

TEST_CASE("a path may fail on a result tree fragment") {
  const std::string variable = "<xsl:variable name='x'><t:s>1</t:s></xsl:variable>";
  CHECK(allows(transforming(variable + "<xsl:value-of select='$x/t:s'/>", "true()"), mayFail));
  CHECK(!allows(transforming(variable + "<xsl:value-of select='$x'/>", "true()"), mayFail));
}

TEST_CASE("a later xsl:output keeps what it does not mention") {
  CHECK(
      allows(transforming("<t:s>x</t:s>", "not($v/t:s)", "<xsl:output method='text'/><xsl:output encoding='UTF-8'/>")));
}

TEST_CASE("XSLT 2.0 has rules of its own") {
  CHECK(allows(inVersion2(transforming("<t:s k='{(1, 2)}'/>", "$v/t:s/@k = '1 2'"))));
  CHECK(allows(inVersion2(transforming("<t:s><xsl:sequence select='(1, 2)'/></t:s>", "$v/t:s = '1 2'"))));
  CHECK(allows(inVersion2(transforming("<xsl:variable name='x' as='element()'><t:s><t:n/></t:s></xsl:variable>"
                                       "<xsl:copy-of select='$x/t:n'/>",
                                       "$v/t:n"))));
  const std::string show =
      "<xsl:template match='t:n'><xsl:param name='p' TUNNEL/><t:s><xsl:value-of select='$p'/></t:s></xsl:template>";
  const std::string apply =
      "<xsl:apply-templates select='t:item[1]'><xsl:with-param name='p' select='5' TUNNEL/></xsl:apply-templates>";
  CHECK(
      allows(inVersion2(transforming(replaceAll(apply, "TUNNEL", ""), "$v/t:s = 5", replaceAll(show, "TUNNEL", "")))));
  const std::string onwards =
      "<xsl:template match='t:item'><xsl:apply-templates select='t:n' mode='#current'/></xsl:template>";
  CHECK(allows(inVersion2(transforming(replaceAll(apply, "TUNNEL", "tunnel='yes'"), "$v/t:s = 5",
                                       replaceAll(show, "TUNNEL", "tunnel='yes'") + onwards))));
}

} // namespace
} // namespace lowerc::test::xslt_cases
