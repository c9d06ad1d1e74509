// Files as people save them, and files that are wrong.
#include "ir/core/source.h"
#include "tests/support/processes.h"
#include "tests/support/texts.h"

namespace lowerc::test {
namespace {

/// The code, line and column of the error with which a check is refused.
std::string refusal(const Checked& checked) {
  const std::string last = "diagnostics." + std::to_string(std::stoi(checked["diagnostics"]) - 1) + ".";
  return checked.status() != 2 ? "accepted"
                               : checked[last + "code"] + " " + checked[last + "line"] + ":" + checked[last + "column"];
}

std::string shopWsdl() {
  return ir::readBytes(projectPath("tests/models/shop.wsdl"));
}

TEST_CASE("an error shows its place, the source line, a caret and a code") {
  const Scratch scratch;
  scratch.write("shop.wsdl", shopWsdl());
  const std::string file =
      scratch.write("p.bpel", shopProcess("\t<if name='é'><condition>1 &lt; $ordr.body</condition><empty/></if>"));
  const Output output = runLowerc({"check", file});
  CHECK(output.status == 2);
  CHECK(output.out.empty());
  CHECK(output.err == file + ":19:33: error: unknown variable 'ordr'; did you mean 'order'? [unknown-variable]\n"
                             "   <if name='é'><condition>1 &lt; $ordr.body</condition><empty/></if>\n"
                             "                                  ^\n");
}

TEST_CASE("malformed XML is refused where it goes wrong") {
  CHECK(refusal(checkProcess("<a>\n  <b></a>")) == "malformed-xml 2:8");
  CHECK(refusal(checkProcess("<a>\n  <b>\n")) == "malformed-xml 2:6");
  CHECK(refusal(checkProcess("")) == "malformed-xml 1:1");
  CHECK(refusal(checkProcess("<a/><b/>")) == "malformed-xml 1:5");
  CHECK(refusal(checkProcess("<a/> trailing")) == "malformed-xml 1:6");
  CHECK(refusal(checkProcess("<a x='1' x='2'/>")) == "malformed-xml 1:10");
  CHECK(refusal(checkProcess("<p:a/>")) == "malformed-xml 1:1");
  CHECK(refusal(checkProcess("<a>x & y</a>")) == "malformed-xml 1:6");
  CHECK(refusal(checkProcess("<!DOCTYPE a [<!ENTITY e SYSTEM 'other.xml'>]><a>&e;</a>")) == "malformed-xml 1:49");
  CHECK(refusal(checkProcess("<a>\xE9</a>")) == "bad-encoding 1:4");
}

TEST_CASE("what has no meaning is refused where it stands") {
  const std::map<std::string, std::string> expected = {
      {"<forEach/>", "invalid-document 19:1"},
      {assign("bpel:getVariableProperty('a', 'b')", "$s"), "unknown-variable 19:46"},
      {"<emtpy/>", "invalid-document 19:1"},
      {"<while><condition>1</condition><empty/><empty/></while>", "invalid-document 19:40"},
      {"<while><empty/></while>", "invalid-document 19:1"},
      {when("1 +"), "syntax-error 19:19"},
      {when("$order.bdy"), "unknown-name 19:16"},
      {"<flow><links><link name='a'/></links><empty/></flow>", "SA00066 19:14"},
      {"<empty><targets><target linkName='a'/></targets></empty>", "SA00065 19:25"}};
  for (const auto& each : expected) {
    INFO(each.first);
    CHECK(refusal(checkShop(each.first)) == each.second);
  }
}

TEST_CASE("a check goes on past anything else, but never in silence") {
  const std::map<std::string, std::string> expected = {
      {"<x:exec xmlns:x='urn:vendor'/>", "approximation 19:1"},
      {"<if><condition expressionLanguage='urn:other'>1</condition><empty/></if>", "approximation 19:5"},
      {"<empty nmae='x'/>", "invalid-document 19:8"},
      {"<empty>text</empty>", "invalid-document 19:8"},
      {"<empty xmlns:x='urn:vendor' x:colour='red'><documentation>Why</documentation></empty>",
       "ignored-extension 19:29"},
      {"<receive partnerLink='client' operation='confrim'/>", "SA00010 19:31"},
      {"<receive partnerLink='client' operation='confirm' variable='order'/>", "SA00058 19:51"}};
  for (const auto& each : expected) {
    const Checked checked = checkShop(each.first);
    INFO(each.first);
    CHECK(checked["results"] == "8");
    CHECK(checked["diagnostics.0.severity"] == "warning");
    CHECK(checked["diagnostics.0.code"] + " " + checked["diagnostics.0.line"] + ":" + checked["diagnostics.0.column"] ==
          each.second);
  }
}

TEST_CASE("input past a limit is refused") {
  CHECK(contains(refusal(checkShop(repeated("<sequence>", 600) + "<empty/>" + repeated("</sequence>", 600))),
                 "limit-exceeded"));
  CHECK(contains(refusal(checkShop(when(repeated("(", 5000) + "1" + repeated(")", 5000)))), "limit-exceeded"));
  CHECK(contains(refusal(checkShop(when("1" + repeated(" + 1", 5000)))), "limit-exceeded"));
  CHECK(contains(refusal(checkShop(when(repeated("9", 60) + " > 1"))), "limit-exceeded"));
  CHECK(contains(refusal(checkShop("", "property p: " + repeated("AG ", 20000) + "true")), "limit-exceeded"));
  const std::string doubling = repeated("<copy><from>concat($s, $s)</from><to>$s</to></copy>", 40);
  const std::string growth = "<assign><copy><from>'a'</from><to>$s</to></copy>" + doubling + "</assign>";
  CHECK(contains(refusal(checkShop(growth + when("$s = 'x'"))), "limit-exceeded"));
}

TEST_CASE("a property file that declares nothing gets a warning") {
  CHECK(checkShop("", "# property p: false").codes() == "empty-file");
}

TEST_CASE("a process gives the same verdicts however it was saved") {
  const std::string process = shopProcess("<empty name='Café'/>" + when("$order.body/t:amount < 3", "<exit/>"));
  const std::string properties = "property p: AF completed(Café)";
  const std::string latin = replaceAll(process, "é", "\xE9");
  std::string wide = "\xFF\xFE";
  for (const char byte : latin) {
    wide += {byte, '\0'};
  }
  for (const std::string& saved :
       {"\xEF\xBB\xBF" + process, replaceAll(process, "\n", "\r\n"), wide,
        "<?xml version='1.0' encoding='windows-1252'?>" + latin,
        replaceAll(process, "&lt; 3", "<![CDATA[<]]><!-- three --> &#51;"), "<!DOCTYPE process>" + process}) {
    CHECK(checkProcess(saved, properties).failures() == "no-missing-reply");
  }
  CHECK(checkProcess(process, "\xEF\xBB\xBF# comment\r\n" + properties + ";\r\n").failures() == "no-missing-reply");
}

TEST_CASE("definitions come through imports, cyclic ones too, or else from the folder") {
  const Scratch scratch;
  const std::string import = "<import location='../first.wsdl'/>";
  scratch.write("my wsdl/shop.wsdl", replaceAll(shopWsdl(), "<types>", import + "<types>"));
  scratch.write(
      "first.wsdl",
      "<definitions xmlns='http://schemas.xmlsoap.org/wsdl/'><import location='my%20wsdl\\shop.wsdl'/></definitions>");
  CHECK(Checked({"check", scratch.write("a/P.BPEL", replaceAll(shopProcess(""), "shop.wsdl", "../first.wsdl"))})
            .failures()
            .empty());
  const Checked byFolder({"check", scratch.write("my wsdl/p.bpel", replaceAll(shopProcess(""), "shop.wsdl",
                                                                              "http://example.invalid/x.wsdl"))});
  CHECK(byFolder.status() == 0);
  CHECK(byFolder.codes() == "missing-import");
  const std::string alone = scratch.write("b/p.bpel", shopProcess(""));
  CHECK(Checked({"check", alone}).codes() == "missing-import");
  CHECK(Checked({"check", alone, "-I", scratch.path("my wsdl")}).codes().empty());
}

TEST_CASE("an Oracle process is read with its extensions, and its faults are found") {
  const Scratch scratch;
  scratch.write("mds/apps/shop.wsdl", shopWsdl());
  const std::string process = R"x(<process name="shop" targetNamespace="urn:p" xmlns:t="urn:shop"
      xmlns="http://schemas.xmlsoap.org/ws/2003/03/business-process/" xmlns:bpelx="http://schemas.oracle.com/bpel/extension"
      xmlns:bpws="http://schemas.xmlsoap.org/ws/2003/03/business-process/" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
    <import namespace="urn:shop" location="oramds:/apps/shop.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
    <partnerLinks><partnerLink name="client" partnerLinkType="t:ClientLink" myRole="shop"/></partnerLinks>
    <variables><variable name="order" messageType="t:Order"/><variable name="receipt" messageType="t:Text"/>
      <variable name="id" type="xsd:string"/></variables>
    <sequence>
      <receive partnerLink="client" operation="buy" variable="order" createInstance="yes"/>
      <assign><bpelx:annotation><bpelx:pattern>transformation</bpelx:pattern></bpelx:annotation>
        <copy><from expression="ora:getInstanceId()"/><to variable="id"/></copy></assign>
      <bpelx:checkpoint name="Save"/>
      <assign name="Note" bpelx:skipCondition="bpws:getVariableData('order', 'body', '/t:order/t:amount') > 9"><copy IGNORE>
        <from variable="order" part="body" query="/t:order/t:note"/><to variable="id"/></copy></assign>
      <assign><copy><from expression="concat('order ', bpws:getVariableData('id'))"/><to variable="receipt" part="text"/></copy></assign>
      <reply partnerLink="client" operation="buy" variable="receipt"/>
    </sequence></process>)x";
  const auto check = [&](const std::string& ignore) {
    return Checked(
        {"check", scratch.write("p.bpel", replaceAll(process, "IGNORE", ignore)), "-I", scratch.path("mds")});
  };
  const Checked careless = check("");
  CHECK(careless.verdict("no-selection-failure") == "violated");
  CHECK(careless.of("no-selection-failure", "findings.0.line") == "14");
  CHECK_FALSE(contains(careless.codes(), "missing-import"));
  CHECK(check("bpelx:ignoreMissingFromData='yes'").failures().empty());
}

std::string withOracle(const std::string& declarations, const std::string& activities) {
  const std::string process = replaceAll(shopProcess(activities), "<variables>", declarations + "<variables>");
  return replaceAll(process, "<process ", "<process xmlns:bpelx='http://schemas.oracle.com/bpel/extension' ");
}

TEST_CASE("a call runs its inline subprocess") {
  const auto subprocess = [](const std::string& body) {
    return "<bpelx:inlineSubProcess name='Sub'><variables><variable name='p' type='xsd:int'/></variables>" + body +
           "</bpelx:inlineSubProcess>";
  };
  const auto call = [](const std::string& parameter) {
    return "<extensionActivity><bpelx:call name='Call' target='Sub'><bpelx:param name='p' " + parameter +
           "</bpelx:param></bpelx:call></extensionActivity>";
  };
  const std::string setsN = subprocess(assign("$p + 1", "$n"));
  const std::string readsN = assign("$n", "$s");
  const Checked byValue = checkProcess(withOracle(setsN, call("copyByValue='yes'>4") + readsN),
                                       "property p: AG (completed(Answer) -> $n = 5)");
  CHECK(byValue.failures().empty());
  CHECK(byValue.codes().empty());
  const std::string byReference = assign("1", "$n") + call("copyByValue='no' variable='n'>");
  CHECK(checkProcess(withOracle(subprocess("<exit/>"), byReference)).verdict("no-missing-reply") == "violated");
  const std::string doubles = subprocess(assign("$p * 2", "$p"));
  CHECK(checkProcess(withOracle(doubles, byReference + expecting("$n = 2"))).verdict("no-unhandled-fault") == "holds");
  const std::string byCopy = assign("1", "$n") + call("copyByValue='yes' variable='n'>");
  CHECK(checkProcess(withOracle(doubles, byCopy + expecting("$n = 1"))).verdict("no-unhandled-fault") == "holds");
  const std::string byPart = call("copyByValue='no' variable='receipt' part='text'>");
  CHECK(checkProcess(withOracle(doubles, byPart + expecting("$receipt.text = 'ok'"))).verdict("no-unhandled-fault") ==
        "unknown");
  // The subprocess sees the process's `n`, and not the one around the call.
  const std::string shadowed = "<scope><variables ><variable name='n' type='xsd:int'/></variables>" +
                               call("copyByValue='yes'>4") + "</scope>" + expecting("$n = 5");
  CHECK(checkProcess(withOracle(setsN, shadowed)).verdict("no-unhandled-fault") == "holds");
  CHECK(faultOf(checkProcess(withOracle(doubles, call("copyByValue='yes'>$order.body/t:note")))) ==
        "bpel:selectionFailure");
  const std::string again = call("copyByValue='yes'>$p - 1");
  const std::string countsDown = subprocess(when("$p > 0", again));
  CHECK(checkProcess(withOracle(countsDown, call("copyByValue='yes'>1"))).verdict("no-missing-reply") == "holds");
  CHECK(checkProcess(withOracle(countsDown, call("copyByValue='yes'>9"))).verdict("no-selection-failure") == "bounded");
}

TEST_CASE("a business event is a one-way message") {
  const Checked checked = checkProcess(withOracle("", "<receive bpelx:eventName='t:Restocked' variable='n'/>"
                                                      "<invoke bpelx:eventName='t:Sold' inputVariable='s'/>"));
  CHECK(checked.verdict("deadlock-free") == "holds");
  CHECK(contains(checked.text(), "s has no value yet"));
  CHECK_FALSE(contains(checked.text(), "n has no value yet"));
  const Checked throwing =
      checkProcess(withOracle("", "<receive bpelx:eventName='t:Restocked' variable='n'/><throw faultName='t:late'/>"));
  CHECK(contains(throwing.events("no-unhandled-fault"), "receive(Restocked)"));
}

TEST_CASE("definitions are also looked for beside the files that are imported") {
  const Scratch scratch;
  scratch.write("WSDLs/shop.wsdl", shopWsdl());
  scratch.write("WSDLs/own.wsdl", "<definitions xmlns='http://schemas.xmlsoap.org/wsdl/' targetNamespace='urn:shop'/>");
  const std::string process = replaceAll(shopProcess(""), "shop.wsdl", "../WSDLs/own.wsdl");
  CHECK(Checked({"check", scratch.write("BPEL/p.bpel", process)}).codes() == "SA00010");
}

TEST_CASE("an unknown name in a property gets its place and the nearest match") {
  const std::map<std::string, std::string> expected = {
      {"predicate large = true\nproperty p: AG larg", "2:16 unknown name 'larg'; did you mean 'large'?"},
      {"property p: $order.body/amont > 1", "1:13 unknown name 'order.body/amont'; did you mean 'order.body/amount'?"},
      {"property p: clint.received.buy.text = 'ok'",
       "1:13 unknown name 'clint.received.buy.text'; did you mean 'client.received.buy.text'?"},
      {"property p: completed(Anwser)", "1:23 unknown activity 'Anwser'; did you mean 'Answer'?"},
      {"property p: K(bnk, true)", "1:15 unknown agent 'bnk'; did you mean 'bank'?"},
      {"group pair = {bank, client}\nproperty p: <piar> F true", "2:14 unknown group 'piar'; did you mean 'pair'?"},
      {"predicate p = q\npredicate q = p",
       "1:11 the predicate 'p' depends on itself, or on too long a chain of others"},
      {"property p: AG (true", "1:21 unexpected end of text; expected ')' or 'U'"}};
  for (const auto& each : expected) {
    const Checked checked = checkShop("", each.first);
    CHECK(checked.status() == 2);
    CHECK(checked["diagnostics.0.line"] + ":" + checked["diagnostics.0.column"] + " " +
              checked["diagnostics.0.message"] ==
          each.second);
  }
}

TEST_CASE("activities of one name are told apart by their paths") {
  const std::string twins =
      "<sequence name='Early'><empty name='Step'/></sequence><sequence name='Late'><empty name='Step'/></sequence>";
  CHECK(checkShop(twins, "property p: EF at(Step)").codes() == "duplicate-name");
  CHECK(checkShop(twins, "property p: AG (started(Late/Step) -> completed(Early/Step))").failures().empty());
}

TEST_CASE("a bad command line is status 2, with JSON if that is asked for") {
  const std::string loan = projectPath("examples/loan-approval/loan.bpel");
  CHECK(Checked({"check", "--bogus", loan}).codes() == "bad-command-line");
  CHECK(Checked({loan}).codes() == "bad-command-line");
  CHECK(Checked({"check", loan, "--passes=slise"})["diagnostics.0.message"] ==
        "unknown pass 'slise'; did you mean 'slice'?");
  CHECK(Checked({"check", loan, "--property", "deadlock_free"}).codes() == "unknown-name");
  CHECK(Checked({"--emit=promella", loan}).codes() == "bad-command-line");
  CHECK(Checked({"check", "missing.bpel"}).codes() == "unreadable-file");
  for (const char* option :
       {"--bound=queue=0", "--bound=qeue=2", "--bound=queue", "--partners=flaky", "--seed=1", "-Inowhere"}) {
    CHECK(Checked({"check", loan, option}).codes() == "bad-command-line");
  }
  CHECK(Checked({"lint", loan, "--bound=queue=2"}).codes() == "bad-command-line");
  CHECK(runLowerc({}).status == 2);
  CHECK(contains(runLowerc({"--help"}).out, "lowerc check loan.bpel"));
}

TEST_CASE("-o writes the output, but never over an input") {
  const Scratch scratch;
  const std::string model = scratch.write("m.lir", "lir 1 model m");
  CHECK(runLowerc({"--emit=ir", model, "-o", scratch.path("out.lir")}).out.empty());
  CHECK(ir::readBytes(scratch.path("out.lir")) == "lir 2\nmodel m\n");
  CHECK(runLowerc({"--emit=ir", model, "-o", model}).status == 2);
  CHECK(ir::readBytes(model) == "lir 1 model m");
}

} // namespace
} // namespace lowerc::test
