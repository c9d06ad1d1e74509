// Conversations keep to the same schema conditions as processes.
#include "tests/support/conversations.h"

namespace lowerc::test::xsd_conversation {
namespace {

/// Checks a service that receives `M`, where the message must meet the CLiX formula.
Checked checkRule(const std::string& schema, const std::string& formula) {
  const Scratch scratch;
  return Checked({"check", scratch.write("s.wsdl", wsdlReceiving({"M"}, schema)),
                  scratch.write("s.clix", clixOf("<rule id='a' on:message='M'>" + formula + "</rule>"))});
}

std::string canOccur(const std::string& schema, const std::string& formula) {
  return checkRule(schema, formula).verdict("every-message-occurs");
}

std::string uniqueItems(const std::string& type) {
  return replaceAll(recordElement("M", "<element name='i' type='" + type + "' minOccurs='2' maxOccurs='2'/>"),
                    "</complexType>",
                    "</complexType><unique name='u'><selector xpath='t:i'/><field xpath='.'/></unique>");
}

TEST_CASE("a rule may name a blocked or abstract element, which never occurs") {
  const std::string rest = "<element name='member' type='string' substitutionGroup='t:head'/>" +
                           recordElement("M", "<element ref='t:head'/>");
  const std::string hasMember = "<exists in='$message/member'/>";
  CHECK(canOccur("<element name='head' type='string'/>" + rest, hasMember) == "holds");
  CHECK(canOccur("<element name='head' type='string' block='substitution'/>" + rest, hasMember) == "violated");
  CHECK(canOccur("<element name='head' type='string' abstract='true'/>" + rest, "<exists in='$message/head'/>") ==
        "violated");
}

TEST_CASE("an enumeration of hexBinary lists values, not spellings") {
  const std::string schema =
      recordElement("M", "<element name='a'><simpleType><restriction base='hexBinary'><enumeration "
                         "value='0A'/></restriction></simpleType></element>");
  CHECK(canOccur(schema, R"(<equal op1='$message/a' op2="'0a'"/>)") == "holds");
  CHECK(canOccur(schema, R"(<equal op1='$message/a' op2="'0b'"/>)") == "violated");
}

TEST_CASE("a message whose facets contradict each other never occurs") {
  const std::string schema =
      recordElement("M", "<element name='a'><simpleType><restriction base='string'><pattern "
                         "value='[A-Z]{4}'/><maxLength value='3'/></restriction></simpleType></element>");
  CHECK(canOccur(schema, "<exists in='$message/a'/>") == "violated");
  CHECK(canOccur(replaceAll(schema, "name='a'", "name='a' minOccurs='0'"), "<exists in='$message/a'/>") == "violated");
}

TEST_CASE("a double may be NaN or infinite") {
  const std::string schema = recordElement("M", "<element name='a' type='double'/>");
  CHECK(canOccur(schema, "<notEqual op1='$message/a' op2='$message/a'/>") != "violated");
  CHECK(canOccur(schema, "<equal op1='$message/a' op2='1 div 0'/>") != "violated");
  CHECK(canOccur(schema, "<less op1='$message/a' op2='$message/a'/>") == "violated");
  CHECK(canOccur(schema, "<less op1='$message/a' op2='5'/>") == "holds");
}

TEST_CASE("unique keeps the slots of a message apart") {
  CHECK(canOccur(uniqueItems("int"), "<equal op1='$message/i[1]' op2='$message/i[2]'/>") == "violated");
  CHECK(canOccur(uniqueItems("int"), "<less op1='$message/i[1]' op2='$message/i[2]'/>") == "holds");
}

TEST_CASE("a sibling that a wildcard admits again leaves no verdict that more of it could change") {
  const std::string schema =
      recordElement("M", "<element name='a' type='int'/><any processContents='skip' minOccurs='0'/>");
  CHECK(canOccur(schema, "<equal op1='count($message/a)' op2='2'/>") != "violated");
}

TEST_CASE("a recording is checked against identity constraints and what wildcards declare") {
  const Scratch scratch;
  const std::string unique = scratch.write("u.wsdl", wsdlReceiving({"M"}, uniqueItems("int")));
  CHECK(runRecorded({unique}, {"<M><i>1</i><i>2</i></M>"}).status() == 0);
  CHECK(contains(runRecorded({unique}, {"<M><i>1</i><i>01</i></M>"}).of("run", "reason"),
                 "does not meet the unique 'u'"));
  const std::string open =
      scratch.write("o.wsdl", wsdlReceiving({"M"}, "<element name='n' type='int'/>" +
                                                       recordElement("M", "<any processContents='lax'/>")));
  CHECK(runRecorded({open}, {"<M><other>x</other></M>"}).status() == 0);
  CHECK(runRecorded({open}, {"<M><n>x</n></M>"}).codes() == "invalid-message");
}

} // namespace
} // namespace lowerc::test::xsd_conversation
