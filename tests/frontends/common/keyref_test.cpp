// A `keyref` whose referring field nothing reads, and a text that the solver cannot settle.
#include "tests/support/processes.h"

namespace lowerc::test::keyref {
namespace {

std::string definitionsOf(const std::string& content, const std::string& constraints) {
  return "<definitions targetNamespace='urn:t' xmlns='http://schemas.xmlsoap.org/wsdl/' xmlns:t='urn:t' "
         "xmlns:xs='http://www.w3.org/2001/XMLSchema' xmlns:plnk='http://docs.oasis-open.org/wsbpel/2.0/plnktype'>"
         "<types><xs:schema targetNamespace='urn:t'><xs:element name='order'><xs:complexType><xs:sequence>" +
         content + "</xs:sequence></xs:complexType>" + constraints +
         "</xs:element></xs:schema></types><message name='In'><part name='p' element='t:order'/></message>"
         "<portType name='Port'><operation name='go'><input message='t:In'/></operation></portType>"
         "<plnk:partnerLinkType name='L'><plnk:role name='f' portType='t:Port'/></plnk:partnerLinkType></definitions>";
}

std::string restricted(const std::string& name, const std::string& facets, const std::string& attributes = "") {
  return "<xs:element name='" + name + "' " + attributes + "><xs:simpleType><xs:restriction base='xs:string'>" +
         facets + "</xs:restriction></xs:simpleType></xs:element>";
}

constexpr const char* onlyB = "<xs:enumeration value='B'/>";
constexpr const char* aOrB = "<xs:enumeration value='A'/><xs:enumeration value='B'/>";

std::string keyed(const std::string& reference, const std::string& selector = "r", const std::string& ofKey = "") {
  return definitionsOf(restricted("k", aOrB, ofKey) + reference,
                       "<xs:key name='u'><xs:selector xpath='k'/><xs:field xpath='.'/></xs:key>"
                       "<xs:keyref name='v' refer='t:u'><xs:selector xpath='" +
                           selector + "'/><xs:field xpath='.'/></xs:keyref>");
}

/// Whether a conversation has a message that meets the condition.
std::string occurs(const std::string& definitions, const std::string& condition) {
  const Scratch scratch;
  const std::string rules = "<rules xmlns:on='urn:lowerc:conversation'><rule id='a' on:message='In'><equal op1=\"" +
                            condition + "\" op2='true()'/></rule></rules>";
  return Checked({"check", scratch.write("p.wsdl", definitions), scratch.write("p.clix", rules), "--property",
                  "every-message-occurs"})
      .verdict("every-message-occurs");
}

/// Whether a process that throws if the key is `A` never does.
std::string neverThrows(const std::string& definitions) {
  const Scratch scratch;
  scratch.write("p.wsdl", definitions);
  const std::string process =
      "<process name='P' targetNamespace='urn:p' xmlns:t='urn:t' "
      "xmlns='http://docs.oasis-open.org/wsbpel/2.0/process/executable'>"
      "<import namespace='urn:t' location='p.wsdl' importType='http://schemas.xmlsoap.org/wsdl/'/>"
      "<partnerLinks><partnerLink name='client' partnerLinkType='t:L' myRole='f'/></partnerLinks>"
      "<variables><variable name='in' messageType='t:In'/></variables><sequence>"
      "<receive partnerLink='client' operation='go' variable='in' createInstance='yes'/>" +
      when("$in.p/k = 'A'", "<throw faultName='t:oops'/>") + "</sequence></process>";
  return Checked({"check", scratch.write("p.bpel", process), "--property", "no-unhandled-fault"})
      .verdict("no-unhandled-fault");
}

TEST_CASE("a required keyref that nothing reads may exclude a key") {
  const std::string isA = "$message/k = 'A'";
  const std::string nested = "<xs:element name='w'><xs:complexType><xs:sequence>" + restricted("r", onlyB) +
                             "</xs:sequence></xs:complexType></xs:element>";
  for (const std::string& definitions : {keyed(restricted("r", onlyB)), keyed(nested, "w/r"), keyed(nested, ".//r")}) {
    CHECK(occurs(definitions, isA) == "unknown");
    CHECK(neverThrows(definitions) == "unknown");
  }
  CHECK(occurs(keyed(restricted("r", aOrB), "r", "minOccurs='0'"), "not($message/k)") == "unknown");
}

TEST_CASE("a keyref that can be left out, or can have any key, leaves no doubt") {
  for (const std::string& reference :
       {restricted("r", onlyB, "minOccurs='0'"), std::string("<xs:element name='r' type='xs:string'/>")}) {
    CHECK(occurs(keyed(reference), "$message/k = 'A'") == "holds");
    CHECK(neverThrows(keyed(reference)) == "violated");
  }
}

TEST_CASE("the solver ends its search for a number within a patterned text") {
  const std::string definitions = definitionsOf(restricted("id", "<xs:pattern value='[A-Z]{2}[0-9]{4}'/>"), "");
  const std::string verdict = occurs(definitions, "number(substring($message/id, 3)) > 9999");
  CHECK((verdict == "unknown" || verdict == "violated"));
}

} // namespace
} // namespace lowerc::test::keyref
