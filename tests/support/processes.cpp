#include "tests/support/processes.h"

#include "ir/core/source.h"

namespace lowerc::test {

std::string shopProcess(const std::string& activities, const std::string& handlers) {
  return R"(<process name="shop" targetNamespace="urn:p" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
    xmlns:t="urn:shop" xmlns:xsd="http://www.w3.org/2001/XMLSchema" suppressJoinFailure="yes"
    xmlns:bpel="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
  <import namespace="urn:shop" location="shop.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
  <partnerLinks>
    <partnerLink name="client" partnerLinkType="t:ClientLink" myRole="shop"/>
    <partnerLink name="bank" partnerLinkType="t:BankLink" partnerRole="bank"/>
  </partnerLinks>
  <variables>
    <variable name="order" messageType="t:Order"/> <variable name="copy" messageType="t:Order"/>
    <variable name="receipt" messageType="t:Text"/>
    <variable name="answer" messageType="t:Text"/>
    <variable name="n" type="xsd:int"/> <variable name="s" type="xsd:string"/>
  </variables>
  )" + (handlers.empty() ? "" : "<faultHandlers>" + handlers + "</faultHandlers>") +
         R"(
  <sequence name="main">
    <receive name="Take" partnerLink="client" operation="buy" variable="order" createInstance="yes"/>
    <assign name="Prepare"><copy><from>'ok'</from><to>$receipt.text</to></copy></assign>
)" + activities +
         R"(
    <reply name="Answer" partnerLink="client" operation="buy" variable="receipt"/>
  </sequence>
</process>
)";
}

Checked checkProcess(const std::string& process, const std::string& properties,
                     const std::vector<std::string>& options) {
  const Scratch scratch;
  scratch.write("shop.wsdl", ir::readBytes(projectPath("tests/models/shop.wsdl")));
  std::vector<std::string> arguments = {"check", scratch.write("shop.bpel", process)};
  if (!properties.empty()) {
    arguments.push_back(scratch.write("shop.props", properties));
  }
  arguments.insert(arguments.end(), options.begin(), options.end());
  return Checked(arguments);
}

std::string oracleProcess(const std::string& activities, const std::string& handlers) {
  const std::string java = "http://www.oracle.com/XSL/Transform/java/oracle.tip.";
  return replaceAll(shopProcess(activities, handlers), "suppressJoinFailure=",
                    "xmlns:bpelx='http://schemas.oracle.com/bpel/extension' "
                    "xmlns:ora='http://schemas.oracle.com/xpath/extension' xmlns:dvm='" +
                        java + "dvm.LookupValue' xmlns:xp20='" + java +
                        "pc.services.functions.Xpath20' xmlns:oraext='" + java +
                        "pc.services.functions.ExtFunc' suppressJoinFailure=");
}

std::string expecting(const std::string& condition) {
  return when("not(" + condition + ")", "<throw faultName='t:untrue'/>");
}

std::string faultOf(const Checked& checked) {
  const std::string verdict = checked.verdict("no-unhandled-fault");
  if (verdict != "violated") {
    return verdict == "holds" ? "nothing" : verdict.empty() ? checked.text() : verdict;
  }
  const std::string events = checked.events("no-unhandled-fault");
  const std::size_t start = events.rfind('(') + 1;
  return events.substr(start, events.find_first_of(",)", start) - start);
}

std::string assign(const std::string& from, const std::string& to) {
  return "<assign><copy><from>" + from + "</from><to>" + to + "</to></copy></assign>";
}

std::string when(const std::string& condition, const std::string& activity) {
  return "<if><condition>" + replaceAll(condition, "<", "&lt;") + "</condition>" + activity + "</if>";
}

std::string manyConditionalAssignments() {
  std::string fields;
  std::string effects;
  for (const std::string index : {"1", "2", "3", "4", "5", "6"}) {
    fields += replaceAll(" field in#: bool = any field out#: 0..1", "#", index);
    effects += replaceAll(" do o.out# := if o.in# then 1 else 0", "#", index);
  }
  return "lir 1 model wide object o {" + fields + " } rule copy {" + effects +
         " } query copied = AX (o.in3 -> o.out3 = 1) query never_set = AG o.out6 = 0";
}

} // namespace lowerc::test
