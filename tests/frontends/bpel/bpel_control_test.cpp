// What activities, links and faults mean.
#include "tests/support/processes.h"
#include "tests/support/runs.h"

namespace lowerc::test {
namespace {

constexpr const char* ask =
    "<invoke name='Ask' partnerLink='bank' operation='ask' inputVariable='receipt' outputVariable='answer'/>";
constexpr const char* charge = "<invoke name='Charge' partnerLink='bank' operation='charge' inputVariable='receipt'/>";
constexpr const char* apologise = "<reply partnerLink='client' operation='buy' variable='receipt'/>";

std::string source(const std::string& link, const std::string& condition = "true()") {
  return "<sources><source linkName='" + link + "'><transitionCondition>" + condition +
         "</transitionCondition></source></sources>";
}

std::string target(const std::string& link) {
  return "<targets><target linkName='" + link + "'/></targets>";
}

std::string empty(const std::string& name, const std::string& links = "") {
  return "<empty name='" + name + "'>" + links + "</empty>";
}

std::string flow(const std::string& branches) {
  return "<flow name='Flow'><links><link name='a'/><link name='b'/></links>" + branches + "</flow>";
}

TEST_CASE("a plain process meets every built-in property") {
  const Checked checked = checkShop(ask);
  CHECK(checked.status() == 0);
  CHECK(checked.verdicts().size() == 8);
  CHECK(checked.codes().empty());
}

TEST_CASE("a one-way invoke does not wait, and a request-response one does") {
  CHECK(checkShop("<invoke name='Log' partnerLink='bank' operation='log' inputVariable='receipt'/>" + std::string(ask),
                  R"(
    property logged: AG (completed(Log) -> bank.received.log.text = 'ok')
    property waits: AG (completed(Ask) -> bank.sent.ask)
    property at_once: AG (started(Ask) -> completed(Ask)))")
            .failures() == "at_once");
}

TEST_CASE("exit ends the instance, and all its branches, without a fault") {
  CHECK(checkShop("<flow><exit name='Stop'/>" + std::string(ask) + "</flow>",
                  "property frozen: AG (started(Stop) and not completed(Ask) -> AG not completed(Ask))")
            .failures() == "no-missing-reply no-dead-activity");
}

TEST_CASE("an if takes the first case that holds") {
  CHECK(checkShop("<if><condition>$order.body/t:amount > 10</condition>" + empty("High") +
                      "<elseif><condition>$order.body/t:amount > 5</condition>" + empty("Middle") + "</elseif><else>" +
                      empty("Low") + "</else></if>",
                  R"(property middle: AG (started(Middle) -> $order.body/amount > 5 and $order.body/amount <= 10)
                     property low: AG (started(Low) -> $order.body/amount <= 5))")
            .failures()
            .empty());
}

TEST_CASE("a pick takes one event, and the partner chooses which") {
  const std::string pick = "<pick><onMessage partnerLink='client' operation='confirm'>" + empty("Yes") +
                           "</onMessage><onMessage partnerLink='client' operation='cancel' variable='answer'>" +
                           empty("No") + "</onMessage>";
  const std::string properties = R"(
    property one: AG not (client.sent.confirm and client.sent.cancel)
    property chooses: <client> F completed(No))";
  CHECK(checkShop(pick + "</pick>", properties).failures().empty());
  CHECK(checkShop(pick + "<onAlarm><for>'PT1H'</for>" + empty("Late") + "</onAlarm></pick>", properties).failures() ==
        "chooses");
}

TEST_CASE("loops that count end exactly, and one that a partner ends need not") {
  const std::string step = assign("$n + 1", "$n");
  const std::string ends = "property ends: AF completed(Answer)\n";
  CHECK(checkShop(assign("0", "$n") + "<while><condition>$n &lt; 40</condition>" + step + "</while>",
                  ends + "property last: AG (completed(Answer) -> $n = 40)")
            .failures()
            .empty());
  CHECK(checkShop(assign("9", "$n") + "<repeatUntil>" + step + "<condition>$n > 3</condition></repeatUntil>",
                  ends + "property once: AG (completed(Answer) -> $n = 10)")
            .failures()
            .empty());
  const Checked polling = checkShop(
      "<repeatUntil>" + std::string(ask) + "<condition>$answer.text = 'done'</condition></repeatUntil>", ends);
  CHECK(polling.failures() == "ends");
  CHECK(std::stoi(polling.of("ends", "loop_start")) < std::stoi(polling.of("ends", "trace")));
}

TEST_CASE("a counter in one branch of a flow is exact too") {
  const std::string loop = "<while><condition>$n &lt; 5</condition>" + assign("$n + 1", "$n") + "</while>";
  CHECK(checkShop(assign("0", "$n") + "<flow>" + loop + ask + "</flow>" + assign("$n * 2", "$n"),
                  "property ten: AF $n = 10")
            .failures()
            .empty());
}

TEST_CASE("what branches compute from constants in one variable is exact, in every order") {
  const std::string append = "<flow>" + assign("concat($s, 'a')", "$s") + assign("concat($s, 'b')", "$s") + "</flow>";
  const std::string add = "<flow>" + assign("$n + 1", "$n") + assign("$n * 2", "$n") + "</flow>";
  CHECK(checkShop(assign("'-'", "$s") + assign("1", "$n") + append + add, R"(
    property texts: AF ($s = '-ab' or $s = '-ba') and EF $s = '-ab' and EF $s = '-ba'
    property numbers: AG (started(Answer) -> $n = 3 or $n = 4) and EF AG $n = 3 and EF AG $n = 4)")
            .failures() == "no-data-race");
}

TEST_CASE("branches interleave, and links order them") {
  CHECK(checkShop(flow(empty("First", source("a")) + empty("Second", target("a") + source("b")) +
                       empty("Third", target("b")) + empty("Free")),
                  R"(
    property ordered: AG (started(Third) -> completed(First))
    property free: EF (completed(Free) and not started(First)) and EF (completed(Third) and not started(Free))
    property joined: AG (completed(Flow) -> completed(Third) and completed(Free)))")
            .failures()
            .empty());
}

TEST_CASE("a false link makes the path after it dead, or else a join failure") {
  const std::string chain = flow(empty("First", source("a", "false()")) + empty("Second", target("a") + source("b")) +
                                 empty("Third", target("b")));
  const Checked suppressed =
      checkShop(chain, "property told_apart: AF (a = 'false' and b = 'dead' and skipped(Third) and completed(Answer))");
  CHECK(suppressed.failures() == "no-dead-activity");
  CHECK(suppressed.of("no-dead-activity", "unreached") == "2");
  CHECK(suppressed.of("no-dead-activity", "unreached.1.path") == "shop/main/Flow/Third");
  const Checked strict = checkProcess(replaceAll(shopProcess(chain), "suppressJoinFailure=\"yes\"", ""));
  CHECK(contains(strict.events("no-unhandled-fault"), "fault(bpel:joinFailure,"));
}

TEST_CASE("a join condition sees a dead link as false") {
  const std::string joined =
      "<targets><joinCondition>not($a) and $b</joinCondition><target linkName='a'/><target linkName='b'/></targets>";
  CHECK(checkShop(flow(when("$order.body/t:amount > 0", empty("Maybe", source("a"))) + empty("Always", source("b")) +
                       empty("Join", joined)),
                  "property exactly: AG (completed(Flow) -> (completed(Join) and not started(Maybe)) or (skipped(Join) "
                  "and completed(Maybe)))")
            .failures()
            .empty());
}

TEST_CASE("a transition condition that faults leaves the links before it set, and those from it on false") {
  const auto runs = [](const std::string& first, const std::string& second) {
    const std::string sources =
        element("sources", element("source linkName='a'", element("transitionCondition", first)) +
                               element("source linkName='b'", element("transitionCondition", second)));
    return runsOf(flow(
        element("scope", "<faultHandlers><catchAll><empty/></catchAll></faultHandlers>" + empty("Source", sources)) +
        empty("x", target("a")) + empty("y", target("b"))));
  };
  CHECK(runs("true()", "$n = 1") == "x");
  CHECK(runs("false()", "$n = 1").empty());
  CHECK(runs("$n = 1", "true()").empty());
  CHECK(runs("true()", "true()") == "xy yx");
}

TEST_CASE("a link out of a skipped activity is false only once the links that lead up to it are set") {
  const std::string first = empty("x", source("a"));
  const std::string last =
      empty("y", "<targets><joinCondition>not($b)</joinCondition><target linkName='b'/></targets>");
  const std::string both = empty("Skipped", target("a") + source("b"));
  const std::string before = empty("Before", target("a"));
  const std::string after = empty("After", source("b"));
  CHECK(runsOf(flow(first + when("false()", both) + last)) == "xy");
  CHECK(runsOf(flow(first + when("false()", element("sequence", before + after)) + last)) == "xy");
  CHECK(runsOf(flow(first + when("false()", element("sequence", after + before)) + last)) == "xy yx");
  CHECK(runsOf(flow(first + when("false()", element("flow", before + after)) + last)) == "xy yx");
  const std::string faulting = element("scope", "<faultHandlers><catchAll><empty/></catchAll></faultHandlers>" +
                                                    element("sequence", "<throw faultName='t:f'/>" + both));
  CHECK(runsOf(flow(first + faulting + last)) == "xy");

  const auto flowOf = [](const std::string& link, const std::string& branches) {
    return element("flow", "<links><link name='" + link + "'/></links>" + branches);
  };
  const std::string chain =
      flowOf("c", empty("Before", target("a") + source("c")) + empty("After", target("c") + source("b")));
  CHECK(runsOf(flow(first + when("false()", chain) + last)) == "xy");
  CHECK(runsOf(flowOf("b", flowOf("a", first + when("false()", both)) + last)) == "xy");
  CHECK(runsOf(flowOf("a", first + flowOf("b", when("false()", both) + last))) == "xy");
  CHECK(runsOf(flowOf("b", when("false()", flowOf("a", first + both)) + last)) == "y");
}

TEST_CASE("links are unset again in each round of a loop") {
  const std::string body =
      flow("<assign name='Count'>" + source("a") + "<copy><from>$n + 1</from><to>$n</to></copy></assign>" +
           empty("Middle", target("a") + source("b")) + "<assign name='Keep'>" + target("b") +
           "<copy><from>$n</from><to>$s</to></copy></assign>");
  CHECK(checkShop(assign("0", "$n") + "<while><condition>$n &lt; 3</condition>" + body + "</while>",
                  "property kept: AG (completed(Answer) -> $s = 3)")
            .failures()
            .empty());
}

TEST_CASE("links that wait for each other are a deadlock") {
  CHECK(checkShop(flow(empty("One", target("b") + source("a")) + empty("Two", target("a") + source("b")))).failures() ==
        "deadlock-free no-dead-activity");
}

TEST_CASE("a partner's fault goes to the handler that fits it best") {
  const std::string byType =
      "<catch faultName='t:declined' faultVariable='e' faultMessageType='t:Code'>"
      "<reply name='ByType' partnerLink='client' operation='buy' faultName='t:soldOut' variable='e'/></catch>";
  const std::string byName =
      "<catch faultName='t:declined'><sequence name='ByName'>" + std::string(apologise) + "</sequence></catch>";
  const std::string any = "<catchAll><sequence name='Any'>" + std::string(apologise) + "</sequence></catchAll>";
  CHECK(checkShop(charge).failures() == "no-missing-reply no-unhandled-fault");
  CHECK(checkProcess(shopProcess(charge, byName + byType + any), R"(
    property best: EF started(ByType) and AG not (started(ByName) or started(Any))
    property passed_on: AG (completed(ByType) -> client.received.buy.soldOut.code = bank.sent.charge.declined.code))")
            .failures()
            .empty());
  CHECK(checkProcess(shopProcess(charge, byName + any), "property best: EF started(ByName) and AG not started(Any)")
            .failures()
            .empty());
  CHECK(checkProcess(shopProcess(charge, replaceAll(byName, "t:declined", "t:other") + any),
                     "property best: EF started(Any) and AG not started(ByName)")
            .failures()
            .empty());
}

TEST_CASE("a handler that does not answer, or faults itself, is found") {
  CHECK(checkProcess(shopProcess(charge, "<catchAll><empty/></catchAll>")).failures() ==
        "no-missing-reply no-unhandled-fault");
  CHECK(checkProcess(shopProcess(charge, "<catchAll><sequence>" + std::string(apologise) +
                                             "<throw faultName='t:again'/></sequence></catchAll>"))
            .failures() == "no-unhandled-fault");
}

TEST_CASE("an invoke's own handler lets the process go on") {
  CHECK(checkShop(replaceAll(charge, "/>", "><catch faultName='t:declined'>" + empty("Shrug") + "</catch></invoke>"),
                  "property goes_on: EF started(Shrug) and AF completed(Answer)")
            .failures()
            .empty());
}

TEST_CASE("a fault ends the other branches of its scope, but no more, and kills the links that leave it") {
  const std::string inner = "<flow><sequence>" + std::string(charge) + empty("Paid", source("a")) +
                            "</sequence><receive name='Wait' partnerLink='client' operation='confirm'/></flow>";
  const std::string scope = "<scope name='Scope'><faultHandlers><catchAll>" + empty("Sorry", source("b")) +
                            "</catchAll></faultHandlers>" + inner + "</scope>";
  CHECK(checkShop(flow(scope + empty("Ship", target("a")) + empty("Refund", target("b")) + ask) +
                      "<receive partnerLink='client' operation='confirm'/>",
                  R"(
    property stopped: AG (started(Sorry) and not completed(Wait) -> AG not completed(Wait))
    property either: AF (completed(Ship) and skipped(Refund) or skipped(Ship) and completed(Refund))
    property outside_goes_on: AF completed(Ask))")
            .failures()
            .empty());
}

TEST_CASE("a scope's variable starts afresh in each round of a loop") {
  const std::string scope = "<scope><variables><variable name='local' type='xsd:int'/></variables><sequence>" +
                            when("$n = 0", assign("7", "$local")) + assign("$local", "$n") + "</sequence></scope>";
  CHECK(checkShop(assign("0", "$n") + "<while><condition>$n &lt; 9</condition>" + scope + "</while>")
            .verdict("no-uninitialized-read") == "violated");
}

TEST_CASE("receives conflict only while both wait, and requests only while one is open") {
  const std::string confirm = "<receive partnerLink='client' operation='confirm'/>";
  CHECK(checkShop(confirm + confirm).failures().empty());
  CHECK(contains(checkShop("<flow>" + confirm + confirm + "</flow>").events("no-conflicting-receive"),
                 "fault(bpel:conflictingReceive,"));
  CHECK(contains(checkShop("<receive partnerLink='client' operation='buy'/>").events("no-conflicting-receive"),
                 "fault(bpel:conflictingRequest,"));
  CHECK(contains(checkShop(apologise).events("no-unhandled-fault"), "fault(bpel:missingRequest,"));
}

TEST_CASE("two branches may call one operation at once, and each gets its own answer") {
  const std::string other =
      "<invoke name='Again' partnerLink='bank' operation='ask' inputVariable='receipt' outputVariable='spare'/>";
  CHECK(checkShop("<scope><variables><variable name='spare' messageType='t:Text'/></variables><flow>" +
                      std::string(ask) + other + "</flow></scope>",
                  R"(
    property both_open: EF (started(Ask) and started(Again) and not bank.sent.ask)
    property differ: EF ($answer.text = 'x' and $spare.text = 'y'))")
            .failures()
            .empty());
}

TEST_CASE("a race needs a write, and no link in between") {
  CHECK(checkShop(assign("0", "$n") + "<flow>" + assign("1", "$n") + assign("$n", "$s") + "</flow>").failures() ==
        "no-data-race");
  CHECK(checkShop(assign("0", "$n") + "<flow>" + when("$n = 0") + assign("$n", "$s") + "</flow>").failures().empty());
}

TEST_CASE("exitOnStandardFault passes over handlers") {
  const std::string process = shopProcess(when("$n = 0"), "<catchAll>" + std::string(apologise) + "</catchAll>");
  CHECK(checkProcess(process).verdict("no-unhandled-fault") == "holds");
  CHECK(checkProcess(replaceAll(process, "name=\"shop\"", "name='shop' exitOnStandardFault='yes'"))
            .verdict("no-unhandled-fault") == "violated");
}

TEST_CASE("a wait needs a valid duration or deadline") {
  CHECK(checkShop("<wait><for>'P1DT2H'</for></wait><wait><until>'2030-01-31T10:00:00Z'</until></wait>")
            .failures()
            .empty());
  CHECK(contains(checkShop("<wait><for>'1 hour'</for></wait>").events("no-unhandled-fault"),
                 "bpel:invalidExpressionValue"));
}

TEST_CASE("a deadline is a day of the calendar, a time of day and a time zone") {
  const auto isTaken = [](const std::string& deadline) {
    return runsOf(element("wait", element("until", "'" + deadline + "'"))).empty();
  };
  for (const std::string deadline :
       {"2030-02-28", "2032-02-29", "2000-02-29", "12000-02-29", "2030-04-30Z", "2030-12-31+14:00",
        "2030-01-01T24:00:00", "2030-01-01T23:59:59.5-13:59", "-0001-01-01"}) {
    INFO(deadline);
    CHECK(isTaken(deadline));
  }
  for (const std::string deadline :
       {"2030-02-29", "2100-02-29", "2032-02-30", "2030-04-31", "2030-11-31T10:00:00", "0000-01-01", "02030-01-01",
        "2030-01-01T24:00:01", "2030-01-01T10:00:60", "2030-01-01T10:00", "2030-01-01+14:01",
        "2030-01-01T10:00:00+01:60", "10:00:00", "P1D"}) {
    INFO(deadline);
    CHECK_FALSE(isTaken(deadline));
  }
}

TEST_CASE("of the constant alarms of a pick, only the earliest can fire") {
  const auto canFire = [](const std::string& kind, const std::string& first, const std::string& second,
                          const std::string& secondKind = "") -> std::string {
    const Checked checked = checkShop(
        element("pick",
                element("onMessage partnerLink='client' operation='confirm' variable='answer'", "<empty/>") +
                    element("onAlarm", element(kind, first) + empty("First")) +
                    element("onAlarm", element(secondKind.empty() ? kind : secondKind, second) + empty("Second"))),
        "property first: EF at(First)\nproperty second: EF at(Second)");
    return checked.verdict("first") != "holds" ? "second" : checked.verdict("second") != "holds" ? "first" : "both";
  };
  CHECK(canFire("for", "'PT1S'", "'PT1H'") == "first");
  CHECK(canFire("for", "'PT25H'", "concat('P', 1, 'D')") == "second");
  CHECK(canFire("for", "'P1Y'", "'P364D'") == "second");
  CHECK(canFire("for", "'PT60M'", "'PT1H'") == "both");
  CHECK(canFire("for", "'P1M'", "'P30D'") == "both");
  CHECK(canFire("for", "'-PT5S'", "'PT0S'") == "both");
  CHECK(canFire("for", "'-PT5S'", "'PT1S'") == "first");
  CHECK(canFire("until", "'2031-01-01'", "'2030-12-31T23:00:00'") == "second");
  CHECK(canFire("until", "'2030-01-01T12:00:00+05:00'", "'2030-01-01T08:00:00Z'") == "first");
  CHECK(canFire("until", "'2030-01-01T12:00:00'", "'2030-01-01T08:00:00Z'") == "both");
  CHECK(canFire("for", "'PT1S'", "'2030-01-01'", "until") == "both");
}

} // namespace
} // namespace lowerc::test
