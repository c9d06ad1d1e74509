// Older dialects, abstract processes, vendors' extensions and missing definitions.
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
  const std::string process = replaceAll(shopProcess(activities), "xmlns:t=",
                                         "xmlns:bpelx='http://schemas.oracle.com/bpel/extension' "
                                         "xmlns:ora='http://schemas.oracle.com/xpath/extension' xmlns:t=");
  return checkProcess(replaceAll(process, "<partnerLinks>", declarations + "<partnerLinks>"));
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
  const Checked guessed = checkOracle(when("ora:getPreference('x') = 'y'", "<throw faultName='t:f'/>"));
  CHECK(guessed.verdict("no-unhandled-fault") == "unknown");
  CHECK(contains(guessed.codes(), "approximation"));
}

TEST_CASE("an unknown activity may write the variables that it names, and no others") {
  const std::string java =
      "<extensionActivity><bpelx:exec name='Java' language='java'>setVariableData(\"n\", 1);</bpelx:exec>"
      "</extensionActivity>";
  CHECK(checkOracle(java + assign("$n", "$s")).verdict("no-uninitialized-read") == "unknown");
  CHECK(checkOracle(java + assign("$s", "$n")).verdict("no-uninitialized-read") == "violated");
  CHECK(checkOracle(assign("0", "$n") + element("flow", java + when("$n = 0"))).verdict("no-data-race") == "unknown");
  const std::string append = "<assign><extensionAssignOperation><bpelx:append><bpelx:from>$s</bpelx:from>"
                             "<bpelx:to>$n</bpelx:to></bpelx:append></extensionAssignOperation></assign>";
  CHECK(checkOracle(assign("0", "$n") + append + when("$n = 1", "<throw faultName='t:f'/>"))
            .verdict("no-unhandled-fault") == "unknown");
}

TEST_CASE("Oracle's skipCondition skips, and its assertion may throw") {
  CHECK(checkOracle(assign("0", "$n") + "<throw faultName='t:f' bpelx:skipCondition='$n = 0'/>").failures() ==
        "no-dead-activity");
  CHECK(checkOracle(assign("0", "$n") + "<empty bpelx:skipCondition='$n = 1'/>").failures().empty());
  CHECK(checkOracle("<extensionActivity><bpelx:assert faultName='t:f' expression='$n > 0'/></extensionActivity>")
            .verdict("no-unhandled-fault") == "unknown");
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
