// Random stylesheets of the kind that mappers write, through the BPEL front end, with libxslt as the oracle.
#include "tests/support/processes.h"
#include "tests/support/random_xml.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::test::xslt_random {
namespace {

/// Templates are applied only downwards, and the named one calls none, so every stylesheet ends. `%` is a name.
const Grammar& instructionGrammar() {
  static const Grammar grammar = {
      {"stylesheet",
       {"<xsl:param name='i' select='2'/>{global}<xsl:template match='{top}'><t:r>{attributes}{content}</t:r>"
        "</xsl:template><xsl:template name='named'><xsl:param name='p' select='1'/>{use of p}</xsl:template>"
        "{template}{template}"}},
      {"top", {"/", "/t:r", "/t:r"}},
      {"global",
       {"<xsl:variable name='g' select=\"/t:r/t:{name}\"/>",
        "<xsl:variable name='g' select=\"/t:r/t:item[t:n &gt; 1]\"/>"}},
      {"template",
       {"", "", "<xsl:template match=\"{pattern}\"><t:%>{leaf}{downwards}</t:%></xsl:template>",
        "<xsl:template match=\"{pattern}\">{plain}</xsl:template>",
        ("<xsl:template match='t:item|t:n|t:s|@*'><xsl:copy><xsl:apply-templates select='@*|node()'/></xsl:copy>"
         "</xsl:template>")}},
      {"pattern",
       {"t:item", "t:n", "t:{name}", "t:item/t:n", "t:n[. &gt; 1]", "t:item[2]", "t:item[last()]", "t:r/*", "text()",
        "t:item//t:n", "t:a|t:b", "t:item[@k]"}},
      {"downwards", {"", "<xsl:apply-templates/>", "<xsl:apply-templates select=\"{child}\"/>"}},
      {"content", {"{plain}", "{plain}", "{instruction}", "{instruction}{instruction}", "{plain}{instruction}"}},
      {"plain", {"<t:%>{leaf}</t:%>", "<t:%>{attributes}{leaf}</t:%>", "<t:% k=\"a{{set~}}\"/>"}},
      {"instruction",
       {"{plain}", "<xsl:copy-of select=\"{element}\"/>", "<t:item>{attributes}{content}</t:item>",
        "<xsl:if test=\"{truth~}\">{content}</xsl:if>", "<xsl:if test=\"{path}\">{content}</xsl:if>",
        ("<xsl:choose><xsl:when test=\"{truth~}\">{content}</xsl:when><xsl:when test=\"{set~}\">{plain}</xsl:when>"
         "<xsl:otherwise>{content}</xsl:otherwise></xsl:choose>"),
        "<xsl:for-each select=\"{element}\">{content}</xsl:for-each>",
        "<xsl:for-each select=\"{items}\">{sort}{content}</xsl:for-each>",
        "<xsl:for-each select=\"{items}\"><t:item>{attributes}{content}</t:item></xsl:for-each>",
        "<xsl:for-each select=\"{items}\"><xsl:variable name='p'{value}{use of p}</xsl:for-each>",
        "<xsl:call-template name='named'><xsl:with-param name='p' select=\"{set~}\"/></xsl:call-template>",
        "<xsl:call-template name='named'/>", "<xsl:apply-templates select=\"{element}\"/>",
        "<xsl:for-each select=\"{element}\"><xsl:copy>{leaf}</xsl:copy></xsl:for-each>",
        "<xsl:element name='t:{name}'>{leaf}</xsl:element>",
        "<xsl:for-each select='/t:r/t:s'><xsl:element name='t:{local-name()}'>{leaf}</xsl:element></xsl:for-each>",
        "<xsl:copy-of select=\"{set~}\"/>", "{leaf}"}},
      {"items", {"/t:r/t:item", "t:item", "$g", "{set}", "/t:r/t:item/t:n", "{set~}"}},
      {"sort", {"", "", "", "", "<xsl:sort select='.' order='descending'/>"}},
      {"value",
       {" select=\"{set~}\"/>", " select=\"{string~}\"/>", " select=\"{whole~}\"/>", ">{leaf}</xsl:variable>"}},
      {"use of p",
       {"<t:s><xsl:value-of select='$p'/></t:s>", "<xsl:if test='$p'>{plain}</xsl:if>",
        "<xsl:if test=\"$p {order} {set~}\">{plain}</xsl:if>", "<t:n><xsl:copy-of select='$p'/></t:n>"}},
      {"leaf",
       {"<xsl:value-of select=\"{set~}\"/>", "<xsl:value-of select=\"{path}\"/>",
        "<xsl:value-of select=\"{string~}\"/>", "<xsl:value-of select=\"{whole~}\"/>",
        "<xsl:value-of select='position()'/>", "<xsl:value-of select='t:n'/>", "<xsl:value-of select='$g'/>",
        "<xsl:value-of select=\"count(/t:r/t:item[t:n = current()/t:n])\"/>", "x", "007", "<xsl:text> 1</xsl:text>", "",
        "{leaf}{leaf}", "<xsl:if test=\"{truth~}\">{leaf}</xsl:if>"}},
      {"attributes",
       {"", "", "", "<xsl:attribute name='k'>{leaf}</xsl:attribute>", "<xsl:copy-of select='@*'/>",
        "<xsl:for-each select=\"{element}\"><xsl:attribute name='k'>{leaf}</xsl:attribute></xsl:for-each>",
        "<xsl:if test=\"{set~}\"><xsl:attribute name='k'>{leaf}</xsl:attribute></xsl:if>{attributes}"}}};
  return grammar;
}

std::string randomStylesheet(const OracleDocument& source, unsigned seed) {
  constexpr std::size_t longest = 1100;
  Grammar grammar = xpathGrammar(source, "/t:r");
  grammar["order"] = {"=", "&lt;", "!=", "&gt;", "&lt;=", "&gt;="};
  for (const auto& [name, alternatives] : instructionGrammar()) {
    for (const char* local : {"n", "s", "item"}) {
      for (const std::string& each : alternatives) {
        grammar[name].push_back(replaceAll(each, "%", local));
      }
    }
  }
  for (Expander expander(grammar, seed, 9);;) {
    if (const std::string declarations = expander.expand("{stylesheet}"); declarations.size() <= longest) {
      return stylesheetOf(declarations);
    }
  }
}

/// What mappers' results are asked: how many nodes a plain path has, or the text of one.
std::string plainQuestion(const OracleDocument& result, unsigned seed) {
  Grammar grammar = xpathGrammar(result, "$v");
  grammar["filter"] = {"", "", "[1]", "[2]", "[3]", "[last()]"};
  grammar["question"] = {"count({path})", "string({path})", "string({path})", "local-name({root}/*{filter})"};
  const std::string question = Expander(grammar, seed).expand("{question}");
  const std::string answer = result.stringOf(question);
  return question + " = " + (question.starts_with("count") ? answer : "'" + answer + "'");
}

TEST_CASE("stylesheets agree with libxslt") {
  Tally tally;
  for (int seed = firstRandomSeed(); seed < firstRandomSeed() + randomRounds(300); ++seed) {
    CAPTURE(seed);
    Probe probe = randomMessage(seed);
    const OracleDocument source(probe.message);
    probe.stylesheet = randomStylesheet(source, seed);
    // An attribute may come too late, and engines differ on what happens then.
    const std::optional<std::string> made = source.transformed(probe.stylesheet, {{"i", "1"}});
    if (!made) {
      continue;
    }
    const std::string& result = *made;
    CAPTURE(result);
    const bool isOfLiteral = seed % 4 == 0;
    probe.activities =
        assign("1", "$i") + (isOfLiteral ? copyOfLiteral(probe.message, "$v") : "") +
        assign(std::string("bpel:doXslTransform('s.xsl', ") + (isOfLiteral ? "$v" : "$in.body") + ", 'i', $i)", "$v");
    const OracleDocument document(result);
    probe.condition = plainQuestion(document, seed);
    const bool holds = seed % 3 != 0 || addRandomCondition(probe, document, "$v", seed);
    tally.check(probe, holds ? "true" : "false");
  }
  CHECK(tally.percentDecided() >= 75);
}

} // namespace
} // namespace lowerc::test::xslt_random
