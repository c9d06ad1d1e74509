// What a schema says decides the verdicts of a process.
#include "tests/support/conversations.h"

namespace lowerc::test::xsd_process {
namespace {

/// Checks a process that receives an `r` as `$in.body` and does `activity`.
Checked checkProcess(const std::string& schema, const std::string& activity, const std::string& properties = "") {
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
  return Checked({"check", scratch.write("p.bpel", process), scratch.write("p.props", properties)});
}

std::string faultFreedom(const std::string& schema, const std::string& activity) {
  return checkProcess(schema, activity).verdict("no-unhandled-fault");
}

/// The verdict on validating a `job` that has been copied from `source`.
std::string validityOfJob(const std::string& schema, const std::string& source = "$in.body") {
  return faultFreedom(schema, "<scope><variables><variable name='job' element='t:job'/></variables><sequence>"
                              "<assign><copy><from>" +
                                  source +
                                  "</from><to variable='job'/></copy></assign>"
                                  "<validate variables='job'/></sequence></scope>");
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

std::string jobField(const std::string& base, const std::string& facets) {
  return replaceAll(field(base, facets), "name='r'", "name='job'");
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

TEST_CASE("a truth value keeps the spelling 1, whatever else reads it") {
  const std::string test = "<if><condition>%t:n = 1</condition><throw faultName='t:bad'/></if>";
  const Checked checked = checkProcess(field("boolean"), test,
                                       "property either: AG (ended(P) -> $in.body/t:n = true or $in.body/t:n = false)\n"
                                       "property digit: AG (ended(P) -> $in.body/t:n = 1 or $in.body/t:n != 1)");
  CHECK(checked.verdict("no-unhandled-fault") == "violated");
  CHECK(checked.verdict("either") == "holds");
  CHECK(checked.verdict("digit") == "holds");
  CHECK(canBeTrue(recordElement("r", "<element name='n' type='int' nillable='true'/>"), "%t:n/@xsi:nil = 1") == "can");
}

TEST_CASE("a property compares two truth values, not their spellings") {
  const std::string schema = recordElement("r", "<element name='a' type='boolean'/><element name='b' type='boolean'/>");
  CHECK(checkProcess(schema, "<empty/>", "property same: AG (in.body/a and in.body/b -> in.body/a = in.body/b)")
            .verdict("same") == "holds");
}

TEST_CASE("a character that XML forbids decides no verdict") {
  const std::string input = field("string", "<maxLength value='5'/>");
  CHECK(validityOfJob(input + jobField("normalizedString", "<pattern value='.{0,5}'/>")) == "holds");
  CHECK(validityOfJob(input + jobField("string", "<pattern value='[\\s -&#xFFFD;&#x10000;-&#x10FFFF;]*'/>")) ==
        "holds");
  CHECK(validityOfJob(input + jobField("string", "<pattern value='.{0,5}'/>")) == "violated");
}

TEST_CASE("validate looks into what the input's schema has left open") {
  const auto withWildcards = [](const std::string& ofInput, const std::string& ofJob) {
    return validityOfJob("<element name='n' type='int'/>" +
                         recordElement("r", "<any processContents='" + ofInput + "'/>") +
                         recordElement("job", "<any processContents='" + ofJob + "'/>"));
  };
  CHECK(withWildcards("skip", "lax") != "holds");
  CHECK(withWildcards("lax", "lax") == "holds");
  CHECK(withWildcards("skip", "skip") == "holds");
  const std::string open = "<element name='n' type='decimal'/>";
  const std::string blocked = "<element name='n' type='decimal' block='#all'/>";
  CHECK(validityOfJob(recordElement("r", open) + recordElement("job", blocked)) != "holds");
  CHECK(validityOfJob(recordElement("r", blocked) + recordElement("job", blocked)) == "holds");
}

TEST_CASE("the prefix of a QName must be declared") {
  const std::string schema = "<element name='r' type='QName'/><element name='job' type='QName'/>";
  CHECK(validityOfJob(schema) == "holds");
  CHECK(validityOfJob(schema, "<literal><t:job>t:a</t:job></literal>") == "holds");
  CHECK(validityOfJob(schema, "<literal><t:job>zz:a</t:job></literal>") != "holds");
}

TEST_CASE("validate rounds a float before it applies a bound") {
  const auto validityOf = [](const std::string& text, const std::string& facet) {
    return validityOfJob(field("string", "<enumeration value='" + text + "'/>") +
                         jobField("float", "<" + facet + " value='1'/>"));
  };
  CHECK(validityOf("1.00000001", "maxInclusive") == "holds");
  CHECK(validityOf("1.0000001", "maxInclusive") == "violated");
  CHECK(validityOf("0.99999999", "maxExclusive") == "violated");
}

TEST_CASE("what has facets that contradict each other is never sent") {
  for (const std::string restriction :
       {"<restriction base='string'><pattern value='[A-Z]{4}'/><maxLength value='3'/>",
        "<restriction base='int'><minExclusive value='1'/><maxExclusive value='2'/>",
        "<restriction base='string'><enumeration value='abcd'/><maxLength value='3'/>"}) {
    CAPTURE(restriction);
    const std::string schema =
        "<simpleType name='none'>" + restriction + "</restriction></simpleType>" +
        recordElement("r",
                      "<element name='a' type='t:none' minOccurs='0'/><element name='b' minOccurs='0'><complexType>"
                      "<sequence><element name='c' type='t:none'/></sequence></complexType></element>"
                      "<choice><element name='d' type='t:none'/><element name='e' type='int'/></choice>",
                      "<attribute name='k' type='t:none'/>");
    CHECK(canBeTrue(schema, "%t:a or %t:b or not(%t:e) or %@k") == "never");
    CHECK(canBeTrue(schema, "%t:e") == "can");
  }
}

} // namespace
} // namespace lowerc::test::xsd_process
