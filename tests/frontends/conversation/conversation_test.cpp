// WSDL, WSCL and CLiX as users give them.
#include "ir/core/source.h"
#include "tests/support/conversations.h"

#include <filesystem>
#include <fstream>

namespace lowerc::test {
namespace {

std::string loginFile(const std::string& name) {
  return projectPath("examples/login/" + name);
}

std::string credentials(const std::string& element, const std::string& user = "ada") {
  return "<" + element + " xmlns='urn:example:login'><username>" + user + "</username><password>engine</password></" +
         element + ">";
}

const char* const loginRefusal = "<refusal xmlns='urn:example:login'><reason/></refusal>";

/// The first diagnostic of the login example with one piece of a file replaced, as `code: message`.
std::string faultInLogin(const std::string& name, const std::string& from, const std::string& to) {
  const Scratch scratch;
  std::vector<std::string> arguments = {"--emit=ir"};
  for (const std::string each : {"login.wsdl", "login.wscl", "login.clix"}) {
    const std::string text = ir::readBytes(loginFile(each));
    arguments.push_back(scratch.write(each, each == name ? replaceAll(text, from, to) : text));
  }
  const Checked run(arguments);
  CHECK(!run["diagnostics.0.line"].empty());
  return run["diagnostics.0.code"] + ": " + run["diagnostics.0.message"];
}

/// Orders with any number of items, in any order.
class OrderRules {
public:
  explicit OrderRules(const std::string& rules) {
    const std::string schema =
        "<complexType name='Box'><sequence><element name='weight' type='int'/>"
        "<element name='box' type='t:Box' minOccurs='0'/></sequence></complexType>" +
        recordElement("Order",
                      "<element name='item' type='int' minOccurs='0' maxOccurs='unbounded'/>"
                      "<element name='box' type='t:Box' minOccurs='0'/>",
                      "<attribute name='from' type='date'/><attribute name='rush' type='boolean'/>");
    files_ = {scratch_.write("s.wsdl", wsdlReceiving({"Order"}, schema)), scratch_.write("s.clix", clixOf(rules))};
  }

  Output lowered() const { return runLowerc({"--emit=ir", files_[0], files_[1]}); }
  bool isBounded() const { return contains(lowered().out, "bound \""); }
  Checked run(const std::vector<std::string>& messages) const { return runRecorded(files_, messages); }

private:
  Scratch scratch_;
  std::vector<std::string> files_;
};

OrderRules onEachOrder(const std::string& formula) {
  return OrderRules("<rule id='r' on:message='Order'>" + formula + "</rule>");
}

} // namespace

TEST_CASE("the recordings of the login example") {
  const auto run = [](const std::string& name) {
    return Checked({"run", loginFile("login.clix"), loginFile("login.wsdl"), loginFile("login.wscl"),
                    loginFile("recorded/" + name)});
  };
  CHECK(run("returning-user").status() == 0);
  const Checked broken = run("wrong-password");
  CHECK(broken.status() == 1);
  CHECK(broken["diagnostics.0.file"].ends_with("4-welcome.xml"));
  CHECK(contains(broken.of("run", "reason"), "'valid-needs-account'"));
  CHECK(contains(broken.of("run", "reason"), "\"letmein\""));
}

TEST_CASE("a recording names the message that is out of order, or one too many") {
  const std::vector<std::string> files = {loginFile("login.wsdl"), loginFile("login.wscl"), loginFile("login.clix")};
  const Checked early = runRecorded(files, {credentials("register"), credentials("login")});
  CHECK(early.codes() == "unexpected-message");
  CHECK(contains(early.of("run", "reason"), "within Registration, where it allows RegistrationRS"));
  const std::string login = credentials("login");
  const Checked fourth = runRecorded(files, {login, loginRefusal, login, loginRefusal, login, loginRefusal, login});
  CHECK(fourth.of("run", "reason").starts_with("message 7 "));
  CHECK(contains(fourth.of("run", "reason"), "count(earlier InvalidLoginRS) = 3"));
  CHECK(contains(runRecorded(files, {login}).text(), "stops before its end"));
}

TEST_CASE("a rule can guard a transition or the end") {
  const Scratch scratch;
  const auto run = [&](const std::string& attachment, const std::vector<std::string>& messages) {
    const std::string rule = "<rule id='r' " + attachment + "><exists in='//RegistrationRQ'/></rule>";
    return runRecorded({loginFile("login.wsdl"), loginFile("login.wscl"), scratch.write("r.clix", clixOf(rule))},
                       messages)
        .of("run", "reason");
  };
  const std::string login = credentials("login");
  CHECK(run("on:from='Login' on:to='Login'", {login, loginRefusal}).empty());
  CHECK(run("on:from='Login' on:to='Login'", {login, loginRefusal, login}).starts_with("message 3 "));
  CHECK(run("on:to='Login' on:message='InvalidLoginRS'", {login, loginRefusal}).starts_with("message 2 "));
  CHECK(run("on:at='end'", {login, loginRefusal}).starts_with("the end of the conversation"));
}

TEST_CASE("a counterexample is written out as valid messages, which the conversation takes back") {
  const Scratch scratch;
  const std::vector<std::string> files = {loginFile("login.wsdl"), loginFile("login.wscl"), loginFile("login.clix")};
  const Checked checked({"check", files[0], files[1], files[2],
                         scratch.write("p.props", "property shut(u) where u = 'ada': never ValidLoginRS(u)"),
                         "--property", "shut", "--messages", scratch.path("out")});
  REQUIRE(checked.verdict("shut") == "violated");
  CHECK(contains(checked.of("shut", "trace.3.message"), "<username>ada</username>"));
  const std::string wsdl = ir::readBytes(files[0]);
  const std::size_t start = wsdl.find("<xsd:schema ");
  const std::string schema = wsdl.substr(start, wsdl.find("</types>") - start)
                                 .insert(std::string("<xsd:schema ").size(),
                                         "xmlns:xsd='http://www.w3.org/2001/XMLSchema' xmlns:tns='urn:example:login' ");
  std::vector<std::string> messages;
  for (const char* name : {"01-RegistrationRQ", "02-RegistrationRS", "03-LoginRQ", "04-ValidLoginRS"}) {
    messages.push_back(scratch.path("out/shut/") + name + ".xml");
  }
  CHECK(passesXmllint(scratch.write("login.xsd", schema), messages));
  CHECK(runLowerc({"run", files[0], files[1], files[2], scratch.path("out/shut")}).status == 0);
}

TEST_CASE("a WSCL file must be stable with its WSDL") {
  CHECK(contains(
      faultInLogin("login.wscl", R"(<OutboundXMLDocument id="RegistrationRS"/>)",
                   R"(<OutboundXMLDocument id="ValidLoginRS"/>)"),
      "unstable-conversation: 'ValidLoginRS' is neither the reply nor a fault of the operation 'Registration'"));
  CHECK(
      contains(faultInLogin("login.wsdl", R"(<output message="tns:RegistrationRS"/>)",
                            R"(<output message="tns:RegistrationRS"/><fault name="f" message="tns:InvalidLoginRS"/>)"),
               "can answer with 'InvalidLoginRS'"));
  CHECK(contains(faultInLogin("login.wscl", R"(id="RegistrationRQ")", R"(id="RegistrationRS")"),
                 "no operation starts by receiving"));
  CHECK(faultInLogin("login.wsdl", "</portType>",
                     R"(<operation name="Ping"><input message="tns:RegistrationRS"/></operation></portType>)")
            .starts_with("unused-operation"));
}

TEST_CASE("mistakes in rules are located errors") {
  const auto fault = [](const std::string& from, const std::string& to) {
    return faultInLogin("login.clix", from, to);
  };
  CHECK(contains(fault("$message/username", "$message/usrname"), "did you mean 'username'"));
  CHECK(fault("//InvalidLoginRS", "//InvalidLogin").starts_with("unknown-name"));
  CHECK(fault("count(//InvalidLoginRS)", "count(id('x'))").starts_with("unsupported"));
  CHECK(fault("count(//InvalidLoginRS)", "string-length(//LoginRQ/username)").starts_with("unsupported"));
  CHECK(fault(R"( on:message="RegistrationRQ")", "").starts_with("unknown-variable"));
  CHECK(contains(fault("on:message=", "message="), "urn:lowerc:conversation"));
  CHECK(contains(fault(R"(on:message="RegistrationRQ")", R"(on:message="RegistrationRQ" on:from="Login")"), "no step"));
}

TEST_CASE("a rule about each message becomes a guard on the new one") {
  const std::string printed =
      OrderRules("<rule><forall var='o' in='//Order'><not><less op1='$o/item' op2='0'/></not></forall></rule>")
          .lowered()
          .out;
  CHECK(contains(printed, "`item[3]`"));
  CHECK_FALSE(contains(printed, "forall"));
  CHECK_FALSE(contains(printed, "bound \""));
  CHECK_FALSE(contains(printed, "weight"));
}

TEST_CASE("repeats are a bound only where more of them could matter") {
  const auto some = [](int value) { return "<equal op1='$message/item' op2='" + std::to_string(value) + "'/>"; };
  CHECK_FALSE(onEachOrder("<and>" + some(1) + some(2) + some(3) + "</and>").isBounded());
  CHECK(onEachOrder("<and>" + some(1) + some(2) + some(3) + some(4) + "</and>").isBounded());
  CHECK(onEachOrder("<less op1='count($message/item)' op2='9'/>").isBounded());
  CHECK(onEachOrder("<not><equal op1='$message/item' op2='//Order/item'/></not>").isBounded());
  CHECK(onEachOrder("<forall var='i' in='$message/item'><equal op1='$message/item' op2='-$i'/></forall>").isBounded());
  CHECK(onEachOrder("<equal op1='$message//weight' op2='1'/>").isBounded());
}

TEST_CASE("a recording is judged beyond the bound") {
  const OrderRules rules = onEachOrder("<not><less op1='$message/item | $message//weight' op2='0'/></not>");
  std::string items;
  std::string boxes = "<box><weight>-2</weight></box>";
  for (int count = 0; count < 11; ++count) {
    items += "<item>1</item>";
    boxes = "<box><weight>1</weight>" + boxes + "</box>";
  }
  std::vector<std::string> messages(10, "<Order>" + items + "</Order>");
  messages.push_back("<Order>" + items + "<item>-1</item></Order>");
  const std::string reason = rules.run(messages).of("run", "reason");
  CHECK(reason.starts_with("message 11 (11.xml)"));
  CHECK(contains(reason, "item[12] = -1"));
  CHECK(contains(rules.run({"<Order>" + boxes + "</Order>"}).of("run", "reason"), "weight = -2"));
}

TEST_CASE("dates and truth values compare by their types") {
  const OrderRules rules = onEachOrder("<implies><equal op1='$message/@rush' op2='true()'/>"
                                       "<less op1='$message/@from' op2=\"'2024-03-01'\"/></implies>");
  CHECK(rules.run({"<Order rush='0' from='2025-01-01'/>", "<Order rush='true' from='2024-02-29'/>"}).status() == 0);
  CHECK(contains(rules.run({"<Order rush='1' from='2024-03-01'/>"}).of("run", "reason"), "@from = 2024-03-01"));
}

TEST_CASE("xlinkit's spelling, and variables") {
  const Scratch scratch;
  const std::string rules = scratch.write("rules.xml", R"xml(
    <consistencyruleset xmlns="http://www.xlinkit.com/ConsistencyRuleSet/5.0">
      <namespace prefix="l" uri="urn:example:login"/><globalset id="logins" xpath="//l:login"/>
      <consistencyrule id="no-root"><header><description>Not root.</description></header>
        <forall var="x" in="$logins"><notequal op1="$x/l:username/text()" op2="'root'"/></forall>
      </consistencyrule>
    </consistencyruleset>)xml");
  CHECK(runRecorded({loginFile("login.wsdl"), rules}, {credentials("login")}).status() == 0);
  CHECK(runRecorded({loginFile("login.wsdl"), rules}, {credentials("login", "root")}).codes() == "broken-rule");
}

TEST_CASE("rpc style in SOAP 1.2, and WSDL 2.0") {
  const Scratch scratch;
  const std::string rules =
      scratch.write("r.clix", clixOf("<rule on:message='Out'><greater op1='$message/n' op2='$request/n'/></rule>"));
  const std::string rpc =
      scratch.write("rpc.wsdl", R"(<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" targetNamespace="urn:t"
      xmlns:t="urn:t" xmlns:s="http://schemas.xmlsoap.org/wsdl/soap12/" xmlns:x="http://www.w3.org/2001/XMLSchema">
    <message name="In"><part name="n" type="x:int"/></message><message name="Out"><part name="n" type="x:int"/></message>
    <portType name="p"><operation name="next"><input message="t:In"/><output message="t:Out"/></operation></portType>
    <binding name="b" type="t:p"><s:binding style="rpc"/><operation name="next">
      <input><s:body namespace="urn:r"/></input><output><s:body namespace="urn:r"/></output></operation></binding></definitions>)");
  const auto sent = [](const std::string& name, int value) {
    return "<e:Envelope xmlns='' xmlns:e='http://www.w3.org/2003/05/soap-envelope'><e:Body><r:" + name +
           " xmlns:r='urn:r'><n>" + std::to_string(value) + "</n></r:" + name + "></e:Body></e:Envelope>";
  };
  CHECK(runRecorded({rpc, rules}, {sent("next", 9), sent("nextResponse", 10)}).status() == 0);
  CHECK(runRecorded({rpc, rules}, {sent("next", 9), sent("nextResponse", 9)}).codes() == "broken-rule");
  const std::string part = "<element name='n' type='int'/>";
  const std::string second = scratch.write(
      "two.wsdl", "<description xmlns='http://www.w3.org/ns/wsdl' targetNamespace='urn:t' xmlns:t='urn:t'><types>" +
                      schemaOf(recordElement("In", part) + recordElement("Out", part) + recordElement("Oops", "")) +
                      "</types><interface name='base'><fault name='f' element='t:Oops'/></interface>"
                      "<interface name='i' extends='t:base'><operation name='next'><input element='t:In'/>"
                      "<output element='t:Out'/><outfault ref='t:f'/></operation></interface></description>");
  CHECK(runRecorded({second, rules}, {"<In><n>1</n></In>", "<Oops/>", "<In><n>1</n></In>", "<Out><n>1</n></Out>"})
            .of("run", "reason")
            .starts_with("message 4 "));
}

TEST_CASE("public WSDL files have the operations that are listed for them" * doctest::skip(!hasShared())) {
  std::ifstream table(sharedPath("corpus/conversations/roots.tsv"));
  std::string file;
  std::string rest;
  std::getline(table, rest);
  std::size_t files = 0;
  for (std::size_t operations = 0; table >> file >> operations && std::getline(table, rest); ++files) {
    INFO(file);
    const Output lowered = runLowerc({"--emit=ir", sharedPath("corpus/conversations/" + file)});
    const std::size_t interactions =
        (lowered.out.size() - replaceAll(lowered.out, "\n    interaction ", "\n    interaction").size());
    // The start and the end are interactions too.
    CHECK(interactions == operations + 2);
  }
  CHECK(files > 0);
}

TEST_CASE("public WSCL skeletons load, with warnings" * doctest::skip(!hasShared())) {
  for (const auto& entry : std::filesystem::directory_iterator(sharedPath("corpus/conversations/wscl"))) {
    const Output lowered = runLowerc({"--emit=ir", entry.path().string()});
    CHECK(lowered.status == 0);
    for (const char* lack :
         {"no initialInteraction", "no finalInteraction", "has no documents", "no transition connects 'End'"}) {
      CHECK(contains(lowered.err, lack));
    }
  }
}

} // namespace lowerc::test
