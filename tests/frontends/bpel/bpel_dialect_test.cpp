// Older dialects, abstract processes, vendors' extensions and missing definitions.
#include "ir/core/diagnostics.h"
#include "tests/support/processes.h"
#include "tests/support/runs.h"

namespace lowerc::test {
namespace {

std::string inDialect(const std::string& space, const std::string& activities) {
  return replaceAll(closedProcess(activities), "http://docs.oasis-open.org/wsbpel/2.0/process/executable", space);
}

std::string oldProcess(const std::string& activities) {
  return inDialect("http://schemas.xmlsoap.org/ws/2003/03/business-process/", activities);
}

Checked checkOracle(const std::string& activities, const std::string& declarations = "") {
  return checkProcess(replaceAll(oracleProcess(activities), "<partnerLinks>", declarations + "<partnerLinks>"));
}

TEST_CASE("BPEL4WS 1.1 has switch, terminate, compensate by scope and getVariableData") {
  const std::string set = "<assign><copy><from expression='2'/><to variable='n'/></copy></assign>";
  const std::string choice =
      element("switch", element("case condition=\"bpel:getVariableData('n') = 1\"", marks("a")) +
                            element("case condition=\"bpel:getVariableData('n') = 2\"", marks("b")) +
                            element("otherwise", marks("c")));
  CHECK(waysOf(oldProcess(set + choice + "<terminate/>")) == std::set<std::string>{"b!exit"});
  const std::string undone = element("scope name='A'", element("compensationHandler", marks("x")) + marks("a"));
  CHECK(waysOf(oldProcess(element(
            "scope", "<faultHandlers><catchAll><compensate scope='A'/></catchAll></faultHandlers>" +
                         element("sequence", undone + "<throw faultName='t:f'/>")))) == std::set<std::string>{"ax"});
}

TEST_CASE("before 2.0, termination is a fault that a scope can catch") {
  for (const char* handler : {"catchAll", "catch faultName='bpel:forcedTermination'"}) {
    const std::string scope = element("scope", element("faultHandlers", element(handler, marks("t"))) + marks("ab"));
    CHECK(waysOf(oldProcess(element("flow", scope + "<throw faultName='t:f'/>"))) ==
          std::set<std::string>{"!f", "ab!f", "at!f", "t!f"});
  }
}

TEST_CASE("before 2.0, a fault in the handling of termination goes nowhere") {
  const auto catching = [](const std::string& tag, const std::string& handler, const std::string& body) {
    return element("scope", element("faultHandlers", element(tag, handler)) + body);
  };
  const std::string inner =
      catching("catchAll", element("sequence", marks("t") + "<throw faultName='t:g'/>"), marks("a"));
  const std::string outer = catching("catch faultName='t:g'", marks("g"), inner);
  CHECK(waysOf(oldProcess(element("flow", outer + "<throw faultName='t:f'/>"))) ==
        std::set<std::string>{"!f", "a!f", "t!f"});
}

/// The ways in which the activities run in BPEL4WS 1.1, a bar, and those in WS-BPEL 2.0.
std::string oldAndNew(const std::string& activities) {
  const std::set<std::string> old = waysOf(oldProcess(activities));
  return ir::join({old.begin(), old.end()}, " ") + " | " + runsOf(activities);
}

/// A scope that does `steps`, faults, and handles that with `handler`.
std::string failingAfter(const std::string& steps, const std::string& handler = "<compensate/>") {
  return element("scope", element("faultHandlers", element("catchAll", element("sequence", handler))) +
                              element("sequence", steps + "<throw faultName='t:f'/>"));
}

std::string undoneBy(const std::string& handler, const std::string& name = "A", const std::string& body = "<empty/>") {
  return element("scope name='" + name + "'", element("compensationHandler", element("sequence", handler)) + body);
}

/// In BPEL4WS 1.1 the text of a from-spec is a literal.
std::string assignExpression(const std::string& expression) {
  return "<assign><copy><from expression=\"" + expression + "\"/><to variable='n'/></copy></assign>";
}

/// Runs the body with `$n` at 1, and then at 2.
std::string inTwoRounds(const std::string& body) {
  return assign("0", "$n") +
         element("while", "<condition>$n != 2</condition>" + element("sequence", assignExpression("$n + 1") + body));
}

TEST_CASE("in BPEL4WS 1.1 a name alone does not catch a fault with data") {
  const auto caught = [](const std::string& thrown, const std::string& others) {
    return oldAndNew(
        element("scope", "<variables><variable name='d' element='t:detail'/></variables>" +
                             element("faultHandlers", element("catch faultName='t:f'", marks("n")) + others) +
                             element("sequence", assign("1", "$d") + "<throw faultName='t:f' " + thrown + "/>")));
  };
  const std::string byType = element("catch faultVariable='d'", marks("v"));
  CHECK(caught("", byType) == "n | n");
  CHECK(caught("faultVariable='d'", byType) == "v | n");
  CHECK(caught("faultVariable='d'", element("catchAll", marks("a"))) == "a | n");
  CHECK(caught("faultVariable='d'", "") == "!f | n");
  CHECK(caught("faultVariable='d'", byType + element("catch faultName='t:f' faultVariable='d'", marks("b"))) ==
        "b | b");
}

TEST_CASE("in BPEL4WS 1.1 a compensation handler works on a snapshot of all variables") {
  const std::string spell = when("$n = 1", marks("a")) + when("$n = 2", marks("b"));
  const std::string one = assign("1", "$n");
  const std::string two = assign("2", "$n");
  CHECK(oldAndNew(failingAfter(one + undoneBy(spell) + two)) == "a | b");
  CHECK(oldAndNew(failingAfter(one + undoneBy(two + spell)) + spell) == "ba | bb");
  CHECK(oldAndNew(failingAfter(one + undoneBy(spell) + undoneBy(two, "B"))) == "a | b");
  CHECK(oldAndNew(failingAfter(undoneBy(spell) + two)) == "!bpel:uninitializedVariable | b");
  CHECK(oldAndNew(failingAfter(undoneBy(spell + "<compensate/>", "Outer",
                                        element("sequence", one + undoneBy(spell) + two)))) == "ba | bb");
  CHECK(oldAndNew(failingAfter(inTwoRounds(undoneBy(spell)))) == "ba | bb");
  CHECK(oldAndNew(failingAfter(inTwoRounds(element("scope", undoneBy(spell))))) == "ba | bb");
}

TEST_CASE("in BPEL4WS 1.1 a second call of an installed compensation handler is a fault") {
  const std::string steps = undoneBy(marks("x")) + undoneBy(marks("y"), "B");
  const std::string first = "<compensate scope='A'/>";
  const std::string all = "<compensate/>";
  CHECK(oldAndNew(failingAfter(steps, first + first)) == "x!bpel:repeatedCompensation | x");
  CHECK(oldAndNew(failingAfter(steps, first + all)) == "xy!bpel:repeatedCompensation | xy");
  CHECK(oldAndNew(failingAfter(steps, all + first)) == "yx!bpel:repeatedCompensation | yx");
  CHECK(oldAndNew(failingAfter(steps, all + all)) == "yx!bpel:repeatedCompensation | yx");
  CHECK(oldAndNew(failingAfter(steps, first + "<compensate scope='B'/>")) == "xy | xy");
  CHECK(oldAndNew(failingAfter("<scope name='A'><empty/></scope>", first + first)) == "!bpel:repeatedCompensation | ");
  CHECK(oldAndNew(failingAfter(when("false()", undoneBy(marks("x"))), first + first + all + all)) == " | ");
  CHECK(oldAndNew(failingAfter(undoneBy(first + first, "Outer", undoneBy(marks("x"))))) ==
        "x!bpel:repeatedCompensation | x");
  CHECK(oldAndNew(failingAfter(steps, inTwoRounds(first))) == "x!bpel:repeatedCompensation | x");
  CHECK(oldAndNew(inTwoRounds(failingAfter(steps, first + "<compensate scope='B'/>"))) == "xyxy | xyxy");
}

TEST_CASE("in BPEL4WS 1.1 an event handler can answer the process's request, and a reply to none is invalidReply") {
  const auto checkOld = [](const std::string& activities) {
    return checkProcess(replaceAll(shopProcess(activities), "http://docs.oasis-open.org/wsbpel/2.0/process/executable",
                                   "http://schemas.xmlsoap.org/ws/2003/03/business-process/"));
  };
  const std::string reply = "<reply name='Early' partnerLink='client' operation='buy' variable='receipt'/>";
  const std::string handler = element("onMessage partnerLink='client' operation='cancel' variable='answer'", reply);
  CHECK(
      contains(checkOld(element("scope", element("eventHandlers", handler) + "<empty/>")).events("no-unhandled-fault"),
               "reply(buy)"));
  CHECK(contains(checkOld(reply).events("no-unhandled-fault"), "bpel:invalidReply"));
}

TEST_CASE("in BPEL4WS 1.1 a compensation handler calls the address that its scope left") {
  const auto address = [](const std::string& text) {
    return "<assign><copy><from><literal>" + text + "</literal></from><to partnerLink='bank'/></copy></assign>";
  };
  const std::string log = "<invoke partnerLink='bank' operation='log' inputVariable='receipt'/>";
  const std::string process = shopProcess(failingAfter(address("urn:a") + undoneBy(log) + address("urn:b")));
  const std::string properties = R"(property first: never address("urn:a") property second: never address("urn:b"))";
  CHECK(checkProcess(process, properties).failures() == "second");
  CHECK(checkProcess(replaceAll(process, "http://docs.oasis-open.org/wsbpel/2.0/process/executable",
                                "http://schemas.xmlsoap.org/ws/2003/03/business-process/"),
                     properties)
            .failures() == "first");
}

TEST_CASE("before 2.0, the empty string can be copied anywhere") {
  CHECK(oldAndNew(assignExpression("''") + marks("a")) == "a | !bpel:mismatchedAssignmentFailure");
}

TEST_CASE("ODE's ignoreUninitializedFromVariable skips a copy that would read an uninitialised variable") {
  const auto lenient = [](const std::string& from, const std::string& to) {
    return "<assign><copy ignoreUninitializedFromVariable='yes'>" + from + to + "</copy></assign>";
  };
  for (const std::string from :
       {"<from variable='answer' part='text'/>", "<from>concat($s, 'x')</from>", "<from>$copy.body/t:note</from>",
        "<from variable='copy' part='body'><query>t:note</query></from>"}) {
    INFO(from);
    CHECK(checkShop(lenient(from, "<to>$receipt.text</to>") + when("$receipt.text = 'ok'")).failures().empty());
  }
  CHECK(checkShop(lenient("<from variable='answer' header='h'/>", "<to>$s</to>")).verdict("no-unhandled-fault") ==
        "holds");
  const std::string whole = lenient("<from variable='answer'/>", "<to variable='receipt'/>");
  CHECK(checkShop(whole + when("$receipt.text = 'ok'")).failures().empty());
  CHECK(checkShop(assign("'new'", "$answer.text") + whole + when("$receipt.text = 'new'")).failures().empty());
  const std::string skipped = lenient("<from variable='copy'/>", "<to variable='copy'/>");
  CHECK(checkShop(skipped + when("$copy.body")).verdict("no-uninitialized-read") == "violated");
  const std::string unread = lenient("<from>true() or $n = 1</from>", "<to>$receipt.text</to>");
  CHECK(checkShop(unread + when("$receipt.text = 'true'")).failures().empty());
}

TEST_CASE("the 2004 draft has if with then") {
  CHECK(waysOf(inDialect("http://schemas.xmlsoap.org/ws/2004/03/business-process/",
                         element("if", "<condition>1 = 1</condition>" + element("then", marks("a")) +
                                           element("else", marks("b"))))) == std::set<std::string>{"a"});
}

TEST_CASE("what an abstract process leaves open is a real choice") {
  const std::string process = inDialect("http://docs.oasis-open.org/wsbpel/2.0/process/abstract",
                                        "<opaqueActivity/><if><condition opaque='yes'/><throw faultName='t:f'/><else>" +
                                            marks("a") + "</else></if>");
  CHECK(waysOf(process) == std::set<std::string>{"!f", "a"});
  CHECK(checkProcess(process).failures() == "no-unhandled-fault");
}

TEST_CASE("Oracle's imports, annotations and functions are read, with a warning for each guess") {
  const Checked stored = checkOracle(
      "<empty><bpelx:annotation><bpelx:pattern patternName='x'/></bpelx:annotation></empty>",
      "<import namespace='urn:x' location='oramds:/apps/x.xsd' importType='http://www.w3.org/2001/XMLSchema'/>");
  CHECK(stored.failures().empty());
  CHECK(contains(stored.codes(), "missing-import"));
  CHECK(checkOracle(assign("ora:getInstanceId()", "$s")).failures().empty());
  const Checked guessed = checkOracle(when("ora:notListed('x') = 'y'", "<throw faultName='t:f'/>"));
  CHECK(guessed.verdict("no-unhandled-fault") == "unknown");
  CHECK(contains(guessed.codes(), "approximation"));
}

TEST_CASE("an unknown activity may write the variables that it names, and no others") {
  const std::string java =
      "<extensionActivity><bpelx:exec name='Java' language='java'>if (x) setVariableData(\"n\", 1);</bpelx:exec>"
      "</extensionActivity>";
  CHECK(checkOracle(java + assign("$n", "$s")).verdict("no-uninitialized-read") == "unknown");
  CHECK(checkProcess(oracleProcess(java + assign("$s", "$n")), "", {"--dialect=standard"})
            .verdict("no-uninitialized-read") == "violated");
  CHECK(checkOracle(assign("0", "$n") + element("flow", java + when("$n = 0"))).verdict("no-data-race") == "unknown");
  const std::string blend = "<assign><extensionAssignOperation><bpelx:blend><bpelx:from>$s</bpelx:from>"
                            "<bpelx:to>$n</bpelx:to></bpelx:blend></extensionAssignOperation></assign>";
  CHECK(faultOf(checkOracle(assign("0", "$n") + blend + expecting("$n = 0"))) == "unknown");
}

TEST_CASE("an activity of a subprocess is alive if any call starts it") {
  const std::string subprocess = element("bpelx:inlineSubProcess name='Sub'", when("$n = 2"));
  const auto callWith = [](const std::string& value) {
    return assign(value, "$n") + "<extensionActivity><bpelx:call target='Sub'/></extensionActivity>";
  };
  CHECK(checkOracle(callWith("1") + callWith("2"), subprocess).failures().empty());
  CHECK(checkOracle(callWith("1") + callWith("3"), subprocess).failures() == "no-dead-activity");
}

TEST_CASE("without its WSDL a process still has its control checked, but no partner is taken to be faultless") {
  const Scratch scratch;
  const std::string ask =
      "<invoke partnerLink='bank' operation='ask' inputVariable='receipt' outputVariable='answer'/>";
  const Checked alone({"check", scratch.write("shop.bpel", shopProcess(ask + when("$n = 1")))});
  CHECK(contains(alone.codes(), "missing-import"));
  CHECK(alone.verdict("no-uninitialized-read") == "violated");
  CHECK(Checked({"check", scratch.write("shop.bpel", shopProcess(ask))}).verdict("no-unhandled-fault") == "unknown");
  CHECK(Checked({"check", scratch.path("shop.bpel"), "-I", projectPath("tests/models")}).failures().empty());
}

} // namespace
} // namespace lowerc::test
