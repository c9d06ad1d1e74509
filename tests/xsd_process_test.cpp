// What a schema says decides the verdicts of a process.
#include "tests/support/conversations.h"

namespace lowerc::test::xsd_process {
namespace {

/// The verdict on whether a process ends without a fault, if it receives an `r` as `$in.body` and does `activity`.
std::string faultFreedom(const std::string& schema, const std::string& activity) {
  const Scratch scratch;
  scratch.write("p.wsdl",
                replaceAll(wsdlReceiving({"r"}, schema), "</definitions>",
                           "<partnerLinkType xmlns='http://docs.oasis-open.org/wsbpel/2.0/plnktype' name='Link'>"
                           "<role name='server' portType='t:port'/></partnerLinkType></definitions>"));
  const std::string process =
      "<process name='P' targetNamespace='urn:p' xmlns='http://docs.oasis-open.org/wsbpel/2.0/process/executable'"
      " xmlns:t='urn:t' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'>"
      "<import namespace='urn:t' location='p.wsdl' importType='http://schemas.xmlsoap.org/wsdl/'/>"
      "<partnerLinks><partnerLink name='client' partnerLinkType='t:Link' myRole='server'/></partnerLinks>"
      "<variables><variable name='in' messageType='t:r'/></variables>"
      "<sequence><receive partnerLink='client' operation='r' variable='in' createInstance='yes'/>" +
      replaceAll(activity, "%", "$in.body/") + "</sequence></process>";
  return Checked({"check", scratch.write("p.bpel", process)}).verdict("no-unhandled-fault");
}

/// `can`, `never` or `unknown`. In the condition, `%` stands for `$in.body/`.
std::string canBeTrue(const std::string& schema, const std::string& condition) {
  const std::string verdict =
      faultFreedom(schema, "<if><condition>" + condition + "</condition><throw faultName='t:bad'/></if>");
  return verdict == "violated" ? "can" : verdict == "holds" ? "never" : verdict;
}

std::string field(const std::string& base, const std::string& facets = "") {
  return recordElement("r", "<element name='n'><simpleType><restriction base='" + base + "'>" + facets +
                                "</restriction></simpleType></element>");
}

std::string withUnique(const std::string& type) {
  return replaceAll(recordElement("r", "<element name='i' type='" + type + "' maxOccurs='unbounded'/>"),
                    "</complexType>",
                    "</complexType><unique name='u'><selector xpath='t:i'/><field xpath='.'/></unique>");
}

TEST_CASE("a process gets just the texts that the facets allow") {
  CHECK(canBeTrue(field("string", "<pattern value='\\w+'/>"), "%t:n = 'ab'") == "can");
  CHECK(canBeTrue(field("string", "<pattern value='\\w+'/>"), "%t:n = 'a b'") == "never");
  CHECK(canBeTrue(field("token", "<maxLength value='3'/>"), "string-length(%t:n) > 3") == "can");
  CHECK(canBeTrue(field("token", "<maxLength value='3'/>"), "string-length(normalize-space(%t:n)) > 3") == "never");
  CHECK(canBeTrue(field("date"), "%t:n = '2024-02-29'") == "can");
  CHECK(canBeTrue(field("date"), "%t:n = '2023-02-29'") == "never");
  CHECK(canBeTrue(field("int"), "%t:n = 7 and %t:n != '7'") == "can");
  CHECK(canBeTrue(field("byte"), "%t:n = '300'") == "never");
  CHECK(canBeTrue(field("boolean"), "%t:n = 1") == "can");
}

TEST_CASE("a process gets just the children that the content model allows") {
  const std::string both = "<element name='a' type='int'/><element name='b' type='int'/>";
  CHECK(canBeTrue(recordElement("r", "<choice>" + both + "</choice>"), "count(%*) != 1") == "never");
  CHECK(canBeTrue(recordElement("r", "<choice maxOccurs='3'>" + both + "</choice>"), "count(%t:a) + count(%t:b) > 3") ==
        "never");
  CHECK(canBeTrue(recordElement("r", "<sequence minOccurs='0' maxOccurs='unbounded'>" + both + "</sequence>"),
                  "%t:a and not(%t:b)") == "never");
  CHECK(canBeTrue(withUnique("int"), "%t:i[1] > %t:i[2]") == "can");
  CHECK(canBeTrue(withUnique("int"), "number(%t:i[1]) = number(%t:i[2])") == "never");
  CHECK(canBeTrue(withUnique("boolean"), "count(%t:i) > 2") != "can");
}

TEST_CASE("input stays valid until the process breaks it") {
  const std::string schema = recordElement(
      "r",
      "<element name='n' type='positiveInteger'/><element name='d' type='date' minOccurs='0'/>"
      "<element name='e' type='int' nillable='true'/><element name='c' type='token' maxOccurs='unbounded'/>",
      "<attribute name='k' type='int'/>");
  const std::string validate = "<validate variables='in'/>";
  CHECK(faultFreedom(schema, validate) == "holds");
  CHECK(faultFreedom(schema, "<assign><copy><from>%t:n - 1</from><to>%t:n</to></copy></assign>" + validate) ==
        "violated");
}

} // namespace
} // namespace lowerc::test::xsd_process
