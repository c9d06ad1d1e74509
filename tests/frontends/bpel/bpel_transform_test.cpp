// Elements that change their names, and stylesheets as mappers write them.
#include "ir/core/source.h"
#include "tests/support/processes.h"

namespace lowerc::test::transforms {
namespace {

constexpr const char* faultElements = R"(<xsd:element name="trouble" type="xsd:string"/>
  <xsd:element name="late" type="xsd:string" substitutionGroup="t:trouble"/>
  <xsd:element name="veryLate" type="xsd:string" substitutionGroup="t:late"/></xsd:schema>)";

/// The bank's fault `declined` has the element `trouble`. `body` is that of the stylesheet `s.xsl`.
Checked check(const std::string& activities, const std::string& body = "") {
  const Scratch scratch;
  const std::string wsdl =
      replaceAll(ir::readBytes(projectPath("tests/models/shop.wsdl")), "</xsd:schema>", faultElements);
  scratch.write("shop.wsdl", replaceAll(wsdl, R"(name="code" type="xsd:int")", R"(name="code" element="t:trouble")"));
  scratch.write("s.xsl", "<xsl:stylesheet version='1.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform' "
                         "xmlns:t='urn:shop'>" +
                             body + "</xsl:stylesheet>");
  const std::string process = replaceAll(shopProcess(activities), " suppressJoinFailure=",
                                         " xmlns:ora='http://schemas.oracle.com/xpath/extension' suppressJoinFailure=");
  return Checked({"check", scratch.write("shop.bpel", process)});
}

std::string catching(const std::string& fault, const std::string& name, const std::string& activity) {
  return "<scope><variables><variable name='e' element='t:trouble'/></variables><faultHandlers><catch faultName='" +
         fault + "' faultVariable='f' faultElement='" + name + "'><empty/></catch></faultHandlers>" + activity +
         "</scope>";
}

TEST_CASE("a catch goes by the name that the fault's element has") {
  const auto thrown = [](const std::string& name) {
    return "<sequence><assign><copy keepSrcElementName='yes'><from><literal><" + name +
           "/></literal></from><to>$e</to></copy></assign><throw faultName='t:bad' faultVariable='e'/></sequence>";
  };
  CHECK(check(catching("t:bad", "t:late", thrown("t:late"))).verdict("no-unhandled-fault") == "holds");
  CHECK(check(catching("t:bad", "t:late", thrown("t:veryLate"))).verdict("no-unhandled-fault") == "holds");
  CHECK(check(catching("t:bad", "t:veryLate", thrown("t:late"))).verdict("no-unhandled-fault") == "violated");
  CHECK(check(catching("t:bad", "t:late", thrown("t:trouble"))).verdict("no-unhandled-fault") == "violated");
}

TEST_CASE("a partner's fault may have a member of the declared element's group") {
  const std::string charge = "<invoke partnerLink='bank' operation='charge' inputVariable='receipt' "
                             "outputVariable='answer'/>";
  CHECK(check(catching("t:declined", "t:trouble", charge)).verdict("no-unhandled-fault") == "holds");
  const std::string inner =
      replaceAll(catching("t:declined", "t:late", charge), "<empty/>", "<throw faultName='t:noticed'/>");
  CHECK(check(catching("t:declined", "t:trouble", inner)).verdict("no-unhandled-fault") == "violated");
}

TEST_CASE("Oracle passes a further source as a document") {
  const auto sheet = [](const std::string& path) {
    return "<xsl:param name='other'/><xsl:template match='/'><t:order><xsl:copy-of select='" + path +
           "'/></t:order></xsl:template>";
  };
  const auto call = [](const std::string& function) {
    return assign(function + "('s.xsl', $order.body, 'other', $order.body)", "$copy.body") +
           assign("$copy.body/t:amount", "$n");
  };
  CHECK(check(call("ora:doXSLTransformForDoc"), sheet("$other/t:order/t:amount")).failures().empty());
  CHECK(check(call("ora:doXSLTransformForDoc"), sheet("$other/t:amount")).verdict("no-selection-failure") ==
        "violated");
  CHECK(check(call("bpel:doXslTransform"), sheet("$other/t:amount")).failures().empty());
}

TEST_CASE("a stylesheet may test positions in a loop, and name elements after their sources") {
  const std::string transform = assign("bpel:doXslTransform('s.xsl', $order.body)", "$copy.body");
  const auto looping = [](const std::string& select, const std::string& body) {
    return "<xsl:template match='/t:order'><t:order><xsl:for-each select='" + select + "'>" + body +
           "</xsl:for-each></t:order></xsl:template>";
  };
  CHECK(check(transform + assign("$copy.body/t:note[1]", "$s"),
              looping("t:item", "<xsl:if test='position() = 1'><t:note/></xsl:if>"))
            .failures()
            .empty());
  const std::string renaming = looping("*", "<xsl:element name='t:{local-name()}'>1</xsl:element>");
  CHECK(check(transform + assign("$copy.body/t:amount", "$n"), renaming).failures().empty());
  CHECK(check(transform + assign("$copy.body/t:note", "$n"), renaming).verdict("no-selection-failure") == "violated");
}

} // namespace
} // namespace lowerc::test::transforms
