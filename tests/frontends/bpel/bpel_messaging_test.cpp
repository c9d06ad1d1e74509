// What correlation, message exchanges, events, unreliable partners and composition mean.
#include "tests/support/processes.h"
#include "tests/support/runs.h"

namespace lowerc::test {
namespace {

constexpr const char* tradeWsdl = R"(<definitions targetNamespace="urn:trade" xmlns="http://schemas.xmlsoap.org/wsdl/"
    xmlns:t="urn:trade" xmlns:xsd="http://www.w3.org/2001/XMLSchema"
    xmlns:plnk="http://docs.oasis-open.org/wsbpel/2.0/plnktype" xmlns:vprop="http://docs.oasis-open.org/wsbpel/2.0/varprop">
  <message name="Note"><part name="id" type="xsd:int"/><part name="text" type="xsd:string"/></message>
  <portType name="Service">
    <operation name="call"><input message="t:Note"/><output message="t:Note"/><fault name="no" message="t:Note"/></operation>
    <operation name="tell"><input message="t:Note"/></operation>
    <operation name="more"><input message="t:Note"/></operation>
  </portType>
  <portType name="Callback"><operation name="back"><input message="t:Note"/></operation></portType>
  <plnk:partnerLinkType name="Trade">
    <plnk:role name="service" portType="t:Service"/><plnk:role name="user" portType="t:Callback"/>
  </plnk:partnerLinkType>
  <vprop:property name="id" type="xsd:int"/>
  <vprop:propertyAlias propertyName="t:id" messageType="t:Note" part="id"/>
</definitions>)";

/// A process with the variables `$in` and `$out`, and the correlation sets `one` and `two`.
std::string trader(const std::string& name, const std::string& roles, const std::string& activities) {
  return "<process name='" + name + R"(' targetNamespace="urn:p" xmlns:t="urn:trade"
    xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
  <import namespace="urn:trade" location="trade.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
  <partnerLinks><partnerLink name="peer" partnerLinkType="t:Trade" )" +
         roles + R"(/></partnerLinks>
  <variables>
    <variable name="in" messageType="t:Note"/><variable name="out" messageType="t:Note"/>
    <variable name="n" type="xsd:int"/><variable name="s" type="xsd:string"/>
  </variables>
  <correlationSets><correlationSet name="one" properties="t:id"/><correlationSet name="two" properties="t:id"/></correlationSets>
  <sequence>)" +
         activities + "</sequence></process>";
}

std::string service(const std::string& activities, const std::string& name = "Service") {
  return trader(name, "myRole='service' partnerRole='user'", activities);
}

std::string user(const std::string& activities) {
  return trader("User", "myRole='user' partnerRole='service'", activities);
}

std::string use(const std::string& kind, const std::string& operation, const std::string& attributes,
                const std::string& correlation = "") {
  return element(kind + " partnerLink='peer' operation='" + operation + "' " + attributes,
                 correlation.empty() ? "" : element("correlations", "<correlation " + correlation + "/>"));
}

std::string startOn(const std::string& operation, const std::string& correlation = "set='one' initiate='yes'") {
  return use("receive", operation, "variable='in' createInstance='yes'", correlation);
}

std::string note(const std::string& id) {
  return assign(id, "$out.id") + assign("'text'", "$out.text");
}

std::string sending(const std::string& operation, const std::string& correlation = "") {
  return use("invoke", operation,
             operation == "call" ? "inputVariable='out' outputVariable='in'" : "inputVariable='out'", correlation);
}

/// Each text is a process, a deployment descriptor or, if it is no XML, a property file.
Checked checkTrade(const std::vector<std::string>& files, std::vector<std::string> arguments = {}) {
  const Scratch scratch;
  scratch.write("trade.wsdl", tradeWsdl);
  arguments.insert(arguments.begin(), "check");
  for (const std::string& text : files) {
    if (text.starts_with("<deploy")) {
      scratch.write("deploy.xml", text);
    } else {
      arguments.push_back(
          scratch.write(std::to_string(arguments.size()) + (text[0] == '<' ? ".bpel" : ".props"), text));
    }
  }
  return Checked(arguments);
}

std::string lastFault(const Checked& checked, const std::string& property = "no-unhandled-fault") {
  const std::string events = checked.events(property);
  const std::size_t start = events.rfind("fault(");
  return start == std::string::npos ? "" : events.substr(start + 6, events.find_first_of(",)", start) - start - 6);
}

TEST_CASE("a partner's later messages carry the values that a set was initiated with") {
  const auto later = [](const std::string& correlation) {
    return checkTrade({service(startOn("tell") + use("receive", "more", "variable='out'", correlation) +
                               when("$in.id != $out.id", "<throw faultName='t:mixed'/>"))});
  };
  CHECK(later("set='one'").verdict("no-unhandled-fault") == "holds");
  CHECK(lastFault(later("")) == "mixed");
  CHECK(lastFault(later("set='two'")) == "bpel:correlationViolation");
  CHECK(lastFault(later("set='one' initiate='yes'")) == "bpel:correlationViolation");
  CHECK(later("set='one' initiate='join'").verdict("no-unhandled-fault") == "holds");
}

TEST_CASE("what the process sends must agree with its sets, and a partner's response does") {
  CHECK(lastFault(checkTrade({service(startOn("tell") + note("7") + sending("back", "set='one'"))})) ==
        "bpel:correlationViolation");
  CHECK(checkTrade({service(startOn("tell") + note("$in.id") + sending("back", "set='one'"))}).failures().empty());
  const std::string call = note("7") + sending("call", "set='one' initiate='yes' pattern='request-response'");
  CHECK(checkTrade({user(call + when("$in.id != 7"))}).of("no-dead-activity", "unreached") == "1");
}

TEST_CASE("two receives under different sets are ambiguous only if one message can match both") {
  const auto both = [](const std::string& second) {
    return checkTrade({user(note("1") + sending("tell", "set='one' initiate='yes'") + note(second) +
                            sending("tell", "set='two' initiate='yes'") +
                            element("flow", use("receive", "back", "variable='in'", "set='one'") +
                                                use("receive", "back", "variable='out'", "set='two'")))});
  };
  CHECK(both("2").failures().empty());
  CHECK(lastFault(both("1"), "no-conflicting-receive") == "bpel:ambiguousReceive");
}

TEST_CASE("message exchanges keep requests apart, and each must be answered within its scope") {
  const std::string declared = "<messageExchanges><messageExchange name='x'/></messageExchanges>";
  const std::string take = use("receive", "call", "variable='in' messageExchange='x'");
  const std::string answer = use("reply", "call", "variable='in'");
  const std::string inner = use("reply", "call", "variable='in' messageExchange='x'");
  CHECK(checkTrade({service(startOn("call") + element("scope", declared + element("sequence", take + inner)) + answer)})
            .failures()
            .empty());
  CHECK(lastFault(checkTrade({service(startOn("call") + answer + element("scope", declared + take))})) ==
        "bpel:missingReply");
}

TEST_CASE("the branches of a parallel forEach conflict with one another like any others") {
  const std::string branches =
      element("forEach counterName='i' parallel='yes'",
              "<startCounterValue>1</startCounterValue><finalCounterValue>2</finalCounterValue>" +
                  element("scope", use("receive", "call", "variable='in' messageExchange='x'")));
  const Checked checked = checkTrade(
      {service(element("scope", "<messageExchanges><messageExchange name='x'/></messageExchanges>" + branches))});
  CHECK(contains(checked.text(), "bpel:conflictingReceive"));
  CHECK(contains(checked.text(), "bpel:conflictingRequest"));
}

TEST_CASE("fromParts and toParts copy single parts") {
  const std::string take = element("receive partnerLink='peer' operation='call' createInstance='yes'",
                                   "<fromParts><fromPart part='id' toVariable='n'/></fromParts>");
  const std::string answer =
      element("reply name='Answer' partnerLink='peer' operation='call'",
              "<toParts><toPart part='id' fromVariable='n'/><toPart part='text' fromVariable='s'/></toParts>");
  CHECK(checkTrade({service(take + assign("'x'", "$s") + answer),
                    "property echo: AG (completed(Answer) -> peer.received.call.id = peer.sent.call.id)"})
            .failures()
            .empty());
  CHECK(checkTrade({service(take + answer)}).verdict("no-uninitialized-read") == "violated");
}

TEST_CASE("events come only once the instance exists, run beside one another, and reach a bound") {
  const auto listening = [](const std::string& handler, const std::string& body) {
    const std::string event = element("onEvent partnerLink='peer' operation='call' variable='e' messageType='t:Note'",
                                      element("scope", element("sequence", handler)));
    return checkTrade({service(element("scope", element("eventHandlers", event) + element("sequence", body)))});
  };
  const std::string answer = use("reply", "call", "variable='e'");
  const Checked reading = listening(when("$in.id = 1") + answer, startOn("tell"));
  CHECK(reading.verdict("no-uninitialized-read") == "bounded");
  CHECK(reading.verdict("no-dead-activity") == "holds");
  CHECK(reading.status() == 3);
  CHECK(listening(assign("1", "$n") + answer, startOn("tell")).verdict("no-data-race") == "violated");
  CHECK(lastFault(listening("<empty/>", startOn("tell"))) == "bpel:missingReply");
  CHECK(
      lastFault(listening(answer, startOn("tell") + use("receive", "call", "variable='in'")), "no-conflicting-receive")
          .starts_with("bpel:conflicting"));
}

TEST_CASE("unreliable partners may fail in undeclared ways, or never call back") {
  const auto unreliable = [](const std::string& activities) {
    return checkTrade({user(note("1") + activities)}, {"--partners=unreliable"});
  };
  const auto guarded = [](const std::string& body) {
    return element("scope", "<faultHandlers><catchAll><empty/></catchAll></faultHandlers>" + body);
  };
  const std::string callback = use("receive", "back", "variable='in'");
  CHECK(checkTrade({user(note("1") + sending("tell") + callback)}).failures().empty());
  CHECK(lastFault(unreliable(sending("tell"))) == "undeclared");
  CHECK(unreliable(guarded(sending("call"))).failures().empty());
  CHECK(unreliable(guarded(sending("tell")) + callback).failures() == "deadlock-free");
  CHECK(unreliable(element("pick", element("onMessage partnerLink='peer' operation='back' variable='in'", "<empty/>") +
                                       "<onAlarm><for>'P1D'</for><empty/></onAlarm>"))
            .failures()
            .empty());
  CHECK(contains(unreliable(sending("tell")).text(), "never come"));
}

TEST_CASE("composed processes pass data, faults and callbacks to one another") {
  const std::string checking = when("$in.id != 7", "<throw faultName='t:changed'/>");
  const std::string echo = service(startOn("call") + use("reply", "call", "variable='in'"));
  CHECK(checkTrade({user(note("7") + sending("call") + checking), echo}).failures() == "no-dead-activity");
  const std::string refusing = service(startOn("call") + use("reply", "call", "variable='in' faultName='t:no'"));
  CHECK(lastFault(checkTrade({user(note("7") + sending("call")), refusing})) == "no");
  const std::string asking = user(note("7") + sending("tell", "set='one' initiate='yes'") +
                                  use("receive", "back", "variable='in'", "set='one'"));
  CHECK(checkTrade({asking, service(startOn("tell") + note("7") + sending("back"))}).failures().empty());
  CHECK(checkTrade({asking, service(startOn("tell") + note("8") + sending("back"))}).failures() == "deadlock-free");
}

TEST_CASE("an instance that is stuck is a deadlock although another moves for ever") {
  const std::string spinning = service(startOn("call") + "<while><condition>true()</condition><empty/></while>");
  CHECK(checkTrade({user(note("7") + sending("call")), spinning}).failures() == "deadlock-free");
}

TEST_CASE("messages wait in order, up to the bound of the queue") {
  const std::string three = user(note("1") + sending("more") + note("2") + sending("more") + sending("tell"));
  const std::string taking =
      service(startOn("tell") + use("receive", "more", "variable='in'") + use("receive", "more", "variable='out'"));
  const std::string ordered = "property ordered: AF ($Service.in.id = 1 and $Service.out.id = 2)";
  CHECK(checkTrade({three, taking, ordered}).failures().empty());
  CHECK(checkTrade({three, taking}, {"--bound", "queue=1"}).verdict("deadlock-free") == "bounded");
}

TEST_CASE("a second start needs a second instance, and correlation finds each one") {
  const std::string twice =
      user(note("1") + sending("tell") + note("2") + sending("tell") + sending("more") + note("1") + sending("more"));
  const std::string session = service(startOn("tell") + use("receive", "more", "variable='out'", "set='one'") +
                                      when("$in.id != $out.id", "<throw faultName='t:mixed'/>"));
  CHECK(checkTrade({twice, session}).verdict("deadlock-free") == "bounded");
  const std::string once = user(note("1") + sending("tell") + sending("more"));
  CHECK(checkTrade({once, session}, {"--bound", "instances=2"}).failures() == "no-dead-activity");
}

TEST_CASE("where types leave a choice of partner, a deployment or an option makes it") {
  const std::vector<std::string> processes = {user(note("7") + sending("tell")), service(startOn("tell"), "Good"),
                                              service(startOn("tell") + when("$in.id != 7"), "Other")};
  const Checked ambiguous = checkTrade(processes);
  CHECK(ambiguous.status() == 2);
  CHECK(contains(ambiguous.text(), "--connect User.peer=Good.peer"));
  CHECK(checkTrade(processes, {"--connect", "User.peer=Good.peer"}).failures().empty());
  CHECK(checkTrade(processes, {"--connect", "User.peer=Other.peer"}).failures() == "no-dead-activity");
  CHECK(contains(checkTrade(processes, {"--connect", "User.pear=Good.peer"}).text(), "'User.peer'"));
  std::vector<std::string> deployed = processes;
  deployed.emplace_back(R"(<deploy xmlns="http://www.apache.org/ode/schemas/dd/2007/03" xmlns:p="urn:p">
    <process name="p:User"><invoke partnerLink="peer"><service name="p:S" port="b"/></invoke></process>
    <process name="p:Good"><provide partnerLink="peer"><service name="p:S" port="a"/></provide></process>
    <process name="p:Other"><provide partnerLink="peer"><service name="p:S" port="b"/></provide></process></deploy>)");
  CHECK(checkTrade(deployed).failures() == "no-dead-activity");
  deployed.back() = replaceAll(deployed.back(), "port=\"a\"", "port=\"b\"");
  CHECK(contains(checkTrade(deployed).codes(), "ambiguous-partner"));
}

} // namespace
} // namespace lowerc::test
