// What a copy or a correlation makes of nil elements, empty strings and aliases that do not select one node.
#include "tests/support/processes.h"
#include "tests/support/runs.h"

namespace lowerc::test {
namespace {

constexpr const char* formWsdl = R"(<definitions targetNamespace="urn:form" xmlns="http://schemas.xmlsoap.org/wsdl/"
    xmlns:t="urn:form" xmlns:xsd="http://www.w3.org/2001/XMLSchema"
    xmlns:plnk="http://docs.oasis-open.org/wsbpel/2.0/plnktype" xmlns:vprop="http://docs.oasis-open.org/wsbpel/2.0/varprop">
  <types><xsd:schema targetNamespace="urn:form" elementFormDefault="qualified">
    <xsd:simpleType name="Digits">
      <xsd:restriction base="xsd:string"><xsd:pattern value="\d+"/></xsd:restriction>
    </xsd:simpleType>
    <xsd:element name="form"><xsd:complexType><xsd:sequence><xsd:element name="a" FIELD/></xsd:sequence>
      <xsd:attribute name="mark" type="xsd:int" use="required"/></xsd:complexType></xsd:element>
    <xsd:element name="word" type="xsd:string" nillable="true"/>
  </xsd:schema></types>
  <message name="Form"><part name="p" element="t:form"/></message>
  <message name="Word"><part name="p" element="t:word"/></message>
  <message name="Count"><part name="p" type="xsd:int"/></message>
  <portType name="Port">
    <operation name="go"><input message="t:Form"/></operation>
    <operation name="ask"><input message="t:Form"/><output message="t:Form"/></operation>
    <operation name="say"><input message="t:Word"/></operation>
    <operation name="count"><input message="t:Count"/></operation>
  </portType>
  <plnk:partnerLinkType name="Link"><plnk:role name="server" portType="t:Port"/></plnk:partnerLinkType>
  <vprop:property name="id" type="xsd:string"/>
  <vprop:propertyAlias propertyName="t:id" messageType="t:Form" part="p"><vprop:query>ALIAS</vprop:query></vprop:propertyAlias>
</definitions>)";

constexpr const char* formProcess = R"(<process name="P" targetNamespace="urn:p" xmlns:t="urn:form"
    xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:xsd="http://www.w3.org/2001/XMLSchema"
    xmlns:bpel="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <import namespace="urn:form" location="form.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
  <partnerLinks><partnerLink name="peer" partnerLinkType="t:Link" myRole="server" partnerRole="server"/></partnerLinks>
  <variables>
    <variable name="in" messageType="t:Form"/><variable name="out" messageType="t:Form"/>
    <variable name="word" element="t:word"/><variable name="s" type="xsd:string"/><variable name="token" type="xsd:token"/>
    <variable name="n" type="xsd:int"/><variable name="day" type="xsd:date"/>
  </variables>
  <correlationSets><correlationSet name="c" properties="t:id"/></correlationSets>
  <sequence><receive partnerLink="peer" operation="go" variable="in" createInstance="yes"/>STEPS</sequence>
</process>)";

/// The standard fault that `steps` can raise, "none", or else the verdict. They find a form in `$in`, whose element `a`
/// is declared with the attributes `field`.
std::string faultOnForm(const std::string& field, const std::string& steps, const std::string& alias = "t:a") {
  const Scratch scratch;
  scratch.write("form.wsdl", replaceAll(replaceAll(formWsdl, "FIELD", field), "ALIAS", alias));
  const std::string property = "no-unhandled-fault";
  const Checked checked(
      {"check", scratch.write("p.bpel", replaceAll(formProcess, "STEPS", steps)), "--property", property});
  if (checked.verdict(property) != "violated") {
    return checked.verdict(property) == "holds" ? "none" : checked.verdict(property);
  }
  const std::string events = checked.events(property);
  const std::size_t start = events.rfind("bpel:") + 5;
  return events.substr(start, events.find(',', start) - start);
}

std::string assignLiteral(const std::string& literal, const std::string& to) {
  return assign(element("literal", literal), to);
}

constexpr const char* aString = "type='xsd:string'";
constexpr const char* nillableString = "type='xsd:string' nillable='true'";
constexpr const char* nillableInt = "type='xsd:int' nillable='true'";

TEST_CASE("a nil element can be copied to an element, but has no text to copy") {
  const std::string toText = assign("$in.p/t:a", "$s");
  CHECK(faultOnForm(nillableString, toText) == "selectionFailure");
  CHECK(faultOnForm(nillableInt, assign("$in.p/t:a", "$in.p/@mark")) == "selectionFailure");
  CHECK(faultOnForm(nillableString, assign("$in.p/t:a", "$word")) == "none");
  CHECK(faultOnForm(nillableString, assign("$in.p/t:a", "$word") + assign("$word", "$s")) == "selectionFailure");
  CHECK(faultOnForm(nillableString, assign("string($in.p/t:a)", "$s")) == "none");
  CHECK(faultOnForm(aString, toText) == "none");
  CHECK(faultOnForm("type='xsd:anyType'", toText) == "none");
  CHECK(faultOnForm(aString, assignLiteral("<t:word xsi:nil='true'/>", "$s")) == "selectionFailure");
  CHECK(faultOnForm(aString, assignLiteral("<t:word xsi:nil='true'/>", "$word") + assign("$word", "$s")) ==
        "selectionFailure");
  CHECK(faultOnForm(aString, assignLiteral("<t:word xsi:nil='false'/>", "$word") + assign("$word", "$s")) == "none");
  CHECK(faultOnForm(nillableString, "<assign><copy><from variable='in' property='t:id'/><to>$s</to></copy></assign>") ==
        "selectionFailure");
  CHECK(faultOnForm(aString, "<receive partnerLink='peer' operation='say'><fromParts>"
                             "<fromPart part='p' toVariable='s'/></fromParts></receive>") == "selectionFailure");
}

TEST_CASE("a test for xsi:nil, or for some text, guards the copy of a nillable element") {
  const std::string isNotNil = "not($in.p/t:a/@xsi:nil[normalize-space() = 'true' or normalize-space() = '1'])";
  const std::string toText = assign("$in.p/t:a", "$s");
  CHECK(faultOnForm(nillableString, when("not($in.p/t:a/@xsi:nil = 'true')", toText)) == "selectionFailure");
  CHECK(faultOnForm(nillableString, when(isNotNil, toText)) == "none");
  CHECK(faultOnForm(nillableString, when("not($in.p/t:a/@xsi:nil)", toText)) == "none");
  CHECK(faultOnForm(nillableString, when("$in.p/t:a != ''", toText)) == "none");
  CHECK(faultOnForm(nillableString, when("$in.p/t:a = ''", toText)) == "selectionFailure");
  CHECK(faultOnForm(nillableInt, when(isNotNil, assign("$in.p/t:a", "$n"))) == "none");
}

TEST_CASE("the empty string can be the text only of a string, an element or an attribute") {
  const std::string mismatch = "mismatchedAssignmentFailure";
  for (const std::string target : {"$s", "$token", "$word", "$in.p/t:a", "$in.p/@mark"}) {
    INFO(target);
    CHECK(faultOnForm("type='xsd:int'", assign("''", target)) == "none");
  }
  for (const std::string target : {"$n", "$day", "$in.p/t:a/text()"}) {
    INFO(target);
    CHECK(faultOnForm("type='xsd:int'", assign("''", target)) == mismatch);
  }
  CHECK(faultOnForm(aString, assignLiteral("", "$n")) == mismatch);
  CHECK(faultOnForm(aString, assignLiteral("<t:form><t:a/></t:form>", "$n")) == mismatch);
  CHECK(faultOnForm(aString, assignLiteral("<t:form><t:a>1</t:a></t:form>", "$n")) == "none");
  CHECK(faultOnForm(aString, assign("''", "$s") + assign("$s", "$n")) == mismatch);
  CHECK(faultOnForm(aString, assign("''", "$s") + assign("'1'", "$s") + assign("$s", "$n")) == "none");
  CHECK(faultOnForm(aString, assign("''", "$s") + "<invoke partnerLink='peer' operation='count'><toParts>"
                                                  "<toPart part='p' fromVariable='s'/></toParts></invoke>") ==
        mismatch);
}

TEST_CASE("input can be the empty string only where its type allows that") {
  const std::string toNumber = assign("$in.p/t:a", "$n");
  CHECK(faultOnForm(aString, toNumber) == "mismatchedAssignmentFailure");
  CHECK(faultOnForm("type='xsd:token'", toNumber) == "mismatchedAssignmentFailure");
  CHECK(faultOnForm(aString, when("$in.p/t:a != ''", toNumber)) == "none");
  CHECK(faultOnForm(aString, assign("concat('1', $in.p/t:a)", "$n")) == "none");
  CHECK(faultOnForm("type='xsd:int'", toNumber) == "none");
  CHECK(faultOnForm("type='xsd:int' minOccurs='0'", assign("string($in.p/t:a)", "$n")) ==
        "mismatchedAssignmentFailure");
  CHECK(faultOnForm("type='t:Digits'", toNumber) == "none");
  CHECK(faultOnForm("type='xsd:date'", assign("$in.p/t:a", "$day")) == "none");
}

TEST_CASE("an alias must select one node wherever its property is read or written") {
  const auto correlated = [](const std::string& tag, const std::string& attributes) {
    return element(tag, element("correlations", "<correlation set='c' " + attributes + "/>"));
  };
  const std::string receive = "receive partnerLink='peer' operation='go' variable='out'";
  const std::string ask = "invoke partnerLink='peer' operation='ask' inputVariable='in' outputVariable='out'";
  const std::string request = "<receive partnerLink='peer' operation='ask' variable='out'/>";
  const std::vector<std::string> uses = {
      correlated(receive, "initiate='yes'"),
      correlated(receive, "initiate='join'"),
      correlated(ask, "initiate='yes' pattern='request'"),
      correlated(ask, "initiate='yes' pattern='response'"),
      request + correlated("reply partnerLink='peer' operation='ask' variable='in'", "initiate='yes'"),
      when("bpel:getVariableProperty('in', 't:id') = 'x'"),
      "<assign><copy><from variable='in' property='t:id'/><to>$s</to></copy></assign>",
      "<assign><copy><from>'x'</from><to variable='in' property='t:id'/></copy></assign>"};
  for (const std::string& steps : uses) {
    INFO(steps);
    CHECK(faultOnForm(aString, steps) == "none");
    CHECK(faultOnForm("type='xsd:string' minOccurs='0'", steps) == "selectionFailure");
    CHECK(faultOnForm("type='xsd:string' maxOccurs='2'", steps) == "selectionFailure");
    CHECK(faultOnForm("type='xsd:string' maxOccurs='2'", steps, "t:a[1]") == "none");
    CHECK(faultOnForm(aString, steps, "t:a/text()") == "selectionFailure");
    CHECK(faultOnForm(aString, steps, "t:a | @mark") == "selectionFailure");
    CHECK(faultOnForm(aString, steps, "t:b | @mark") == "none");
  }
}

TEST_CASE("a message that is correlated by a set with values has one node for each property") {
  const std::string initiate = assignLiteral("<t:form><t:a>1</t:a></t:form>", "$out.p") +
                               "<invoke partnerLink='peer' operation='go' inputVariable='out'><correlations>"
                               "<correlation set='c' initiate='yes'/></correlations></invoke>";
  const std::string later = "<receive partnerLink='peer' operation='go' variable='in'><correlations>"
                            "<correlation set='c'/></correlations></receive>";
  CHECK(faultOnForm("type='xsd:string' minOccurs='0' maxOccurs='2'", initiate + later + assign("$in.p/t:a", "$s")) ==
        "none");
}

} // namespace
} // namespace lowerc::test
