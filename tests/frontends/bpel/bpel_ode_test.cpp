// What Apache ODE adds to BPEL's data: headers, functions, deployed properties, external variables, REST calls
// and human tasks.
#include "ir/core/source.h"
#include "tests/support/processes.h"

namespace lowerc::test::ode {
namespace {

constexpr const char* descriptor = R"(<deploy xmlns="http://www.apache.org/ode/schemas/dd/2007/03" xmlns:t="urn:shop"
    xmlns:p="urn:p"><process name="p:shop">
  <property name="t:greeting">Hello</property>
  <property name="t:limits"><t:limits><t:most>7</t:most></t:limits></property>
  <x:externalVariable xmlns:x="http://ode.apache.org/externalVariables" id="stock">
    <j:jdbc xmlns:j="http://ode.apache.org/externalVariables/jdbc">
      <j:column name="card" key="yes"/> <j:column name="note"/>
    </j:jdbc>
  </x:externalVariable>
</process></deploy>)";

constexpr const char* prefixes = R"( xmlns:ode="http://www.apache.org/ode/type/extension"
    xmlns:rest="http://www.apache.org/ode/bpel/extensions/bpel4restlight"
    xmlns:b4p="http://docs.oasis-open.org/ns/bpel4people/bpel4people/200803"
    xmlns:xvar="http://ode.apache.org/externalVariables" suppressJoinFailure=)";

/// The shop beside a descriptor. `binding` goes at the end of its WSDL.
Checked check(const std::string& activities, const std::vector<std::string>& options = {},
              const std::string& binding = "") {
  const Scratch scratch;
  scratch.write("deploy.xml", descriptor);
  scratch.write("shop.wsdl", replaceAll(ir::readBytes(projectPath("tests/models/shop.wsdl")), "</definitions>",
                                        binding + "</definitions>"));
  std::vector<std::string> arguments = {
      "check", scratch.write("shop.bpel", replaceAll(shopProcess(activities), " suppressJoinFailure=", prefixes))};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return Checked(arguments);
}

std::string copy(const std::string& from, const std::string& to, const std::string& attributes = "") {
  return "<assign><copy " + attributes + "><from " + from + "/><to " + to + "/></copy></assign>";
}

/// Raises a fault unless the condition holds.
std::string expect(const std::string& condition) {
  return assign("$order.body/t:amount[" + condition + "]", "$receipt.text");
}

TEST_CASE("a partner may leave out a header, unless a SOAP binding has it") {
  const std::string read = copy("variable='order' header='Session'", "variable='s'");
  CHECK(contains(check(read).events("no-selection-failure"), "order.header:Session is missing"));
  CHECK(check(copy("variable='order' header='Session'", "variable='s'", "ignoreMissingFromData='yes'"))
            .failures()
            .empty());
  const std::string binding = "<binding name='B' type='t:Shop'><operation name='buy'><input><header "
                              "xmlns='http://schemas.xmlsoap.org/wsdl/soap/' message='t:Text' part='Session'/>"
                              "</input></operation></binding>";
  CHECK(check(read, {}, binding).verdict("no-selection-failure") == "unknown");
  CHECK(check(copy("variable='order' header='body'", "variable='copy' part='body'")).failures().empty());
}

TEST_CASE("a header keeps what is written to it, and travels with its message") {
  const std::string written = assign("'abc'", "$s") + copy("variable='s'", "variable='receipt' header='Id'");
  const std::string read = copy("variable='answer' header='Id'", "variable='s'");
  CHECK(check(written + assign("'other'", "$s") + copy("variable='receipt'", "variable='answer'") + read +
              expect("$s = 'abc'"))
            .failures()
            .empty());
  CHECK(check(written + assign("'x'", "$answer.text") + read).verdict("no-selection-failure") == "violated");
}

TEST_CASE("a deployed property has the value that the descriptor gives") {
  CHECK(check(expect("ode:process-property('t:greeting') = 'Hello'")).failures().empty());
  CHECK(check(expect("ode:process-property('t:limits')/t:most = 7")).failures().empty());
  CHECK(check(expect("ode:process-property('t:other') = 7")).verdict("no-selection-failure") == "unknown");
}

TEST_CASE("the functions for URLs fail on what they cannot take") {
  const auto faultOf = [](const std::string& call) { return check(assign(call, "$s")); };
  CHECK(contains(faultOf("ode:combineUrl($order.body/t:item[1], 'a')").events("no-unhandled-fault"),
                 "combineUrlInvalidSource"));
  CHECK(faultOf("ode:combineUrl('http://example.org/a/', 'b')").failures().empty());
  CHECK(faultOf("ode:combineUrl('odd:a', 'b')").verdict("no-unhandled-fault") == "unknown");
  CHECK(faultOf("ode:composeUrl('/orders/{id}', 'id', $order.body/t:amount)").failures().empty());
  CHECK(faultOf("ode:composeUrl('/{id}', 'id', $order.body/t:note)").verdict("no-unhandled-fault") == "violated");
  CHECK(faultOf("ode:expandTemplate('/{-opt|a|b}', 'b', 'c')").verdict("no-unhandled-fault") == "violated");
  CHECK(faultOf("ode:splitToElements($order.body/t:item[1], ',', 'chunk')").failures().empty());
}

TEST_CASE("the functions that insert and delete change a list") {
  const std::string grown = assign("ode:insert-as-last-into($order.body, $order.body/t:item[1])", "$order.body");
  CHECK(check(grown + expect("count($order.body/t:item) > 1")).failures().empty());
  const std::string emptied = assign("ode:delete($order.body/t:item)", "$order.body");
  CHECK(check(emptied + expect("not($order.body/t:item)")).failures().empty());
}

TEST_CASE("XPath sees a whole message as an element with its parts") {
  CHECK(
      check(expect("count($order/*) = 1 and $order/*/t:order/t:stars > 0 and not($order/amount)")).failures().empty());
}

TEST_CASE("a column of an external variable is there at most once") {
  const auto withRow = [](const std::string& activity) {
    return check("<scope><variables><variable name='row' element='t:order' xvar:id='orders'/></variables>" + activity +
                 "</scope>");
  };
  CHECK(withRow(assign("$order.body/t:amount[not($row/t:note[2])]", "$n")).failures().empty());
  CHECK(withRow(assign("$row/t:note", "$s")).verdict("no-selection-failure") == "unknown");
}

TEST_CASE("an external variable has the columns of its descriptor, and is read by its keys") {
  const auto withRow = [](const std::string& activities) {
    return check("<scope><variables><variable name='keys' element='t:order'/>"
                 "<variable name='row' element='t:order' xvar:id='stock' xvar:relates-to='keys'/></variables>"
                 "<sequence>" +
                 activities + "</sequence></scope>");
  };
  const auto literal = [](const std::string& content, const std::string& to) {
    return "<assign><copy><from><literal><t:order>" + content + "</t:order></literal></from><to>" + to +
           "</to></copy></assign>";
  };
  const std::string setKeys = literal("<t:card>7</t:card>", "$keys");
  const std::string readNote = assign("string($row/t:note)", "$s");
  CHECK(withRow(setKeys + readNote).failures().empty());
  CHECK(withRow(setKeys + assign("'new'", "$row/t:note") + readNote).failures().empty());
  CHECK(withRow(setKeys + assign("$row/t:price", "$s")).verdict("no-selection-failure") == "violated");
  CHECK(withRow(readNote).verdict("no-uninitialized-read") == "violated");
  CHECK(withRow(literal("", "$keys") + readNote).verdict("no-uninitialized-read") == "unknown");
  // Inserting a row gives the keys their values.
  CHECK(withRow(literal("<t:card>7</t:card>", "$row") + assign("string($keys/t:card)", "$s")).failures().empty());
  // Another key may name another row.
  CHECK(withRow(setKeys + readNote + literal("<t:card>8</t:card>", "$keys") + expect("$s = $row/t:note"))
            .verdict("no-selection-failure") == "unknown");
}

TEST_CASE("an element that is copied to a part of a simple type may keep its children") {
  const std::string readChild = assign("$receipt.text/t:amount", "$s");
  CHECK(check(readChild).verdict("no-selection-failure") == "violated");
  CHECK(check(assign("$order.body", "$receipt.text") + readChild).verdict("no-selection-failure") == "unknown");
}

TEST_CASE("a remote task of BPEL4People is a call, which may be skipped") {
  const auto task = [](const std::string& attributes, const std::string& content = "") {
    return "<extensionActivity><b4p:peopleActivity name='Approve' outputVariable='answer' " + attributes +
           "><b4p:remoteTask partnerLink='bank' operation='log' responseOperation='done'/>" + content +
           "</b4p:peopleActivity></extensionActivity>";
  };
  const std::string readAnswer = assign("$answer.text", "$s");
  CHECK(check(task("inputVariable='receipt'") + readAnswer).failures().empty());
  CHECK(check(replaceAll(task("inputVariable='receipt'"), "'log'", "'lgo'")).codes() == "SA00010");
  CHECK(check(task("inputVariable='copy'")).verdict("no-uninitialized-read") == "violated");
  CHECK(check(task("inputVariable='receipt' isSkipable='yes'")).failures().empty());
  CHECK(check(task("inputVariable='receipt' isSkipable='yes'") + readAnswer).verdict("no-uninitialized-read") ==
        "violated");
  CHECK(check("<scope><faultHandlers><catch faultName='b4p:nonRecoverableError'><empty/></catch></faultHandlers>" +
              task("inputVariable='receipt'") + "</scope>")
            .failures()
            .empty());
  CHECK(check(task("inputVariable='receipt'", "<b4p:scheduledActions/>")).verdict("no-unhandled-fault") == "unknown");
  CHECK(check("<extensionActivity><b4p:peopleActivity inputVariable='receipt'><b4p:remoteNotification "
              "partnerLink='bank' operation='log'/></b4p:peopleActivity></extensionActivity>")
            .failures()
            .empty());
}

TEST_CASE("the seconds of the clock are input") {
  const std::string seconds = "seconds-from-dateTime(current-dateTime())";
  CHECK(check(expect(seconds + " &lt; 60")).failures().empty());
  CHECK(check(expect(seconds + " &lt;= 59")).verdict("no-selection-failure") == "violated");
}

TEST_CASE("a REST call is an invoke of a partner") {
  const auto call = [](const std::string& activity) {
    return "<extensionActivity>" + activity + "</extensionActivity>";
  };
  const std::string get = call("<rest:GET uri='http://example.org/' response='s' statusCode='n'/>");
  CHECK(check(get + expect("$n >= 100 and 599 >= $n") + when("$s = 'found'")).failures().empty());
  CHECK(check(get + expect("$n = 200")).verdict("no-selection-failure") == "violated");
  CHECK(check(get, {"--partners=unreliable"}).verdict("no-unhandled-fault") == "violated");
  CHECK(check(call("<rest:GET uri='$bpelvar[s]'/>")).verdict("no-uninitialized-read") == "violated");
  CHECK(check(call("<rest:POST uri='u' request='s'/>")).verdict("no-uninitialized-read") == "violated");
  CHECK(check(call("<rest:GET uri='u' response='answer'/>") + assign("$answer.text", "$s"))
            .verdict("no-uninitialized-read") == "unknown");
}

TEST_CASE("the text beside a variable in a copy is ignored, with a warning") {
  const Checked checked = check("<assign><copy><from>'a'</from><to variable='s'>/b</to></copy></assign>");
  CHECK(checked.codes() == "SA00032");
  CHECK(checked.failures().empty());
}

} // namespace
} // namespace lowerc::test::ode
