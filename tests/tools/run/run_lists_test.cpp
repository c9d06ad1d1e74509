// `lowerc run`: the lists and spellings in a scenario's messages.
#include "tests/support/processes.h"

namespace lowerc::test::run_lists {
namespace {

constexpr const char* definitions = R"(
<definitions targetNamespace='urn:t' xmlns='http://schemas.xmlsoap.org/wsdl/' xmlns:t='urn:t'
    xmlns:v='http://docs.oasis-open.org/wsbpel/2.0/varprop'
    xmlns:xs='http://www.w3.org/2001/XMLSchema' xmlns:plnk='http://docs.oasis-open.org/wsbpel/2.0/plnktype'>
  <types><xs:schema targetNamespace='urn:t'>
    <xs:element name='order'><xs:complexType><xs:sequence>
      <xs:element name='price' type='xs:decimal'/>
      <xs:element name='units' type='xs:int'/>
      <xs:element name='paid' type='xs:boolean'/>
      <xs:element name='weight' type='xs:double'/>
      <xs:element name='day' type='xs:date'/>
      <xs:element name='code' type='xs:token'/>
      <xs:element name='pair' type='xs:int' minOccurs='2' maxOccurs='unbounded'/>
      <xs:element name='line' minOccurs='0' maxOccurs='unbounded'><xs:complexType><xs:sequence>
        <xs:element name='qty' type='xs:int'/>
      </xs:sequence></xs:complexType></xs:element>
    </xs:sequence></xs:complexType></xs:element>
  </xs:schema></types>
  <message name='In'><part name='p' element='t:order'/></message>
  <message name='Out'><part name='text' type='xs:string'/></message>
  <portType name='F'><operation name='place'><input message='t:In'/><output message='t:Out'/></operation></portType>
  <portType name='B'><operation name='bill'><input message='t:In'/><output message='t:In'/></operation></portType>
  <v:property name='key' type='xs:decimal'/>
  <v:propertyAlias propertyName='t:key' messageType='t:In' part='p'><v:query>price</v:query></v:propertyAlias>
  <plnk:partnerLinkType name='LF'><plnk:role name='f' portType='t:F'/></plnk:partnerLinkType>
  <plnk:partnerLinkType name='LB'><plnk:role name='b' portType='t:B'/></plnk:partnerLinkType>
</definitions>)";

constexpr const char* process = R"(
<process name='P' targetNamespace='urn:p' xmlns:t='urn:t' xmlns:xs='http://www.w3.org/2001/XMLSchema'
    xmlns='http://docs.oasis-open.org/wsbpel/2.0/process/executable'>
  <import namespace='urn:t' location='p.wsdl' importType='http://schemas.xmlsoap.org/wsdl/'/>
  <partnerLinks>
    <partnerLink name='client' partnerLinkType='t:LF' myRole='f'/>
    <partnerLink name='erp' partnerLinkType='t:LB' partnerRole='b'/>
  </partnerLinks>
  <variables>
    <variable name='in' messageType='t:In'/><variable name='out' messageType='t:Out'/><variable name='i' type='xs:int'/>
  </variables>
  <sequence>
    <receive partnerLink='client' operation='place' variable='in' createInstance='yes'/>
    ACTIVITIES
    <reply partnerLink='client' operation='place' variable='out'/>
  </sequence>
</process>)";

constexpr const char* bill = "<invoke partnerLink='erp' operation='bill' inputVariable='in' outputVariable='in'/>";

Output play(const std::string& activities, const std::string& scenario) {
  const Scratch scratch;
  scratch.write("p.wsdl", definitions);
  return runLowerc({"run", scratch.write("p.bpel", replaceAll(process, "ACTIVITIES", activities)),
                    scratch.write("p.scenario", scenario)});
}

void expectStatus(int status, const std::string& activities, const std::string& scenario) {
  const Output output = play(activities, scenario);
  INFO(scenario, output.out, output.err);
  CHECK(output.status == status);
}

std::string roundTrip(const std::string& sent, const std::string& text) {
  return "send client.place(" + sent + ")\nexpect reply client.place(text = " + text + ")\n";
}

void replies(const std::string& expression, const std::string& sent, const std::string& text) {
  expectStatus(0, assign(expression, "$out.text"), roundTrip(sent, text));
}

TEST_CASE("a scenario's list is as short as it can be") {
  replies("count($in.p/line)", "", "0");
  replies("count($in.p/line)", "p/line absent", "0");
  replies("count($in.p/line)", "p/line present", "1");
  replies("count($in.p/line)", "p/line/qty = 1, p/line[2]/qty = 1", "2");
  replies("count($in.p/line)", "p/line[40]/qty = 1", "40");
  replies("count($in.p/pair)", "", "2");
  replies("count($in.p/pair)", "p/pair[3] = 9", "3");
  expectStatus(1, assign("count($in.p/line)", "$out.text"), roundTrip("p/line/qty = 1", "2"));
  expectStatus(2, assign("count($in.p/line)", "$out.text"), roundTrip("p/line absent, p/line[2]/qty = 1", "2"));
  expectStatus(3, assign("$in.p/line[1]/qty", "$out.text"), roundTrip("p/line[2]/qty = 1", "1"));
}

TEST_CASE("a run follows all the items that its scenario names") {
  const std::string loop = assign("0", "$out.text") + assign("1", "$i") +
                           "<while><condition>$i &lt;= count($in.p/line)</condition><sequence>" +
                           assign("$out.text + $in.p/line[$i]/qty", "$out.text") + assign("$i + 1", "$i") +
                           "</sequence></while>";
  const std::string lines = "p/line/qty = 1, p/line[2]/qty = 2, p/line[3]/qty = 3";
  expectStatus(0, loop, roundTrip(lines, "6"));
  expectStatus(1, loop, roundTrip(lines, "7"));
  replies("sum($in.p/line/qty)", lines, "6");
}

TEST_CASE("a scenario may give the first item its position") {
  replies("$in.p/line/qty", "p/line[1]/qty = 4", "4");
  expectStatus(0, bill + assign("$in.p/units", "$out.text"),
               "send client.place(p/line/qty = 4)\nexpect invoke erp.bill(p/line[1]/qty = 4)\n"
               "answer erp.bill(p/units = $p/line[1]/qty)\nexpect reply client.place(text = 4)\n");
  expectStatus(2, assign("1", "$out.text"), roundTrip("p/line[1]/qty = 1, p/line/qty = 2", "1"));
}

TEST_CASE("a scenario's text is sent as it is written") {
  const std::vector<std::pair<std::string, std::string>> texts = {
      {"price", "9.90"},   {"units", "007"},  {"units", "+7"},
      {"units", " 7 "},    {"paid", "1"},     {"paid", "true"},
      {"weight", "1.0E7"}, {"weight", "INF"}, {"day", "2024-01-31+01:00"},
      {"code", " a  b"}};
  for (const auto& [name, text] : texts) {
    replies("$in.p/" + name, "p/" + name + " = '" + text + "'", "'" + text + "'");
  }
  replies("$in.p/price", "p/price = 9.90", "'9.90'");
  replies("concat($in.p/units, '')", "p/units = 007", "'007'");
  replies("$in.p/units + 1", "p/units = 007", "8");
  replies("concat($in.p/units, ' ', $in.p/price)", "p/units = 5.0, p/price = 5.0", "'5 5.0'");
  replies("$in.p/units + 1", "p/units = 5.0", "6");
  replies("$in.p/weight", "p/weight = '1.0E2'", "100");
  expectStatus(1, assign("$in.p/price", "$out.text"), roundTrip("p/price = 9.90", "'9.9'"));
  expectStatus(2, assign("$in.p/units", "$out.text"), roundTrip("p/units = '7.5'", "7.5"));
  expectStatus(0, bill + assign("$in.p/price", "$out.text"),
               "whenever erp.bill answer (p/price = $p/price)\n" + roundTrip("p/price = 9.90", "'9.90'"));
}

TEST_CASE("a number matches a correlation set in any spelling") {
  const std::string correlated =
      assign("1", "$out.text") +
      "<scope><correlationSets><correlationSet name='c' properties='t:key'/></correlationSets>"
      "<invoke partnerLink='erp' operation='bill' inputVariable='in' outputVariable='in'><correlations>"
      "<correlation set='c' initiate='yes' pattern='request-response'/></correlations></invoke></scope>";
  expectStatus(0, correlated, "whenever erp.bill answer (p/price = 9.9)\n" + roundTrip("p/price = 9.90", "1"));
  expectStatus(0, correlated, "whenever erp.bill answer (p/price = 9.90)\n" + roundTrip("p/price = 9.9", "1"));
  expectStatus(3, correlated, "whenever erp.bill answer (p/price = 8)\n" + roundTrip("p/price = 9.90", "1"));
}

TEST_CASE("a random run sends no list of the greatest length") {
  const Scratch scratch;
  scratch.write("p.wsdl", definitions);
  const std::string path = scratch.write(
      "p.bpel", replaceAll(process, "ACTIVITIES", assign("1", "$out.text") + when("count($in.p/line) = 3")));
  for (int seed = 0; seed < 12; ++seed) {
    const Output output = runLowerc({"run", path, "--seed", std::to_string(seed)});
    CHECK(output.status == 0);
    CHECK_FALSE(contains(output.out, "214748364"));
  }
}

} // namespace
} // namespace lowerc::test::run_lists
