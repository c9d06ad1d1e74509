// Oracle's composites: their wires, fault policies and files.
#include "ir/core/source.h"
#include "tests/support/processes.h"
#include "tests/support/runs.h"

namespace lowerc::test {
namespace {

constexpr const char* callBank =
    "<invoke name='Call' partnerLink='bank' operation='ask' inputVariable='receipt' outputVariable='answer'/>";

std::string withoutImport(const std::string& process) {
  const std::size_t start = process.find("<import");
  return process.substr(0, start) + process.substr(process.find('\n', start));
}

/// It takes `ask`, does the activities, and answers 'yes'.
std::string bankProcess(const std::string& activities) {
  return element(
      "process name='bank' targetNamespace='urn:b' xmlns:t='urn:shop' "
      "xmlns='http://docs.oasis-open.org/wsbpel/2.0/process/executable' "
      "xmlns:bpelx='http://schemas.oracle.com/bpel/extension'",
      "<partnerLinks><partnerLink name='shop' partnerLinkType='t:BankLink' myRole='bank'/></partnerLinks>"
      "<variables><variable name='text' messageType='t:Text'/></variables>" +
          element("sequence", "<receive partnerLink='shop' operation='ask' variable='text' createInstance='yes'/>" +
                                  activities + assign("'yes'", "$text.text") +
                                  "<reply partnerLink='shop' operation='ask' variable='text'/>"));
}

std::string wire(const std::string& source, const std::string& target) {
  return element("wire", element("source.uri", source) + element("target.uri", target));
}

/// A repository with the project `Shop` in the layout of 12c.
class Project {
public:
  Project() {
    scratch_.write(".git/HEAD", "");
    write("WSDLs/shop.wsdl", ir::readBytes(projectPath("tests/models/shop.wsdl")));
  }

  std::string write(const std::string& name, const std::string& text) const {
    return scratch_.write("Shop/SOA/" + name, text);
  }
  std::string path(const std::string& name) const { return scratch_.path(name); }
  const Scratch& scratch() const { return scratch_; }

  void add(const std::string& name, const std::string& process, const std::string& properties = "") {
    write("BPEL/" + name + ".bpel", process);
    components_ +=
        element("component name='" + name + "'", "<implementation.bpel src='BPEL/" + name + ".bpel'/>" + properties);
  }

  /// Returns the composite's path.
  std::string finish(const std::string& wires = "", const std::string& location = "WSDLs/shop.wsdl") const {
    return write("composite.xml",
                 element("composite name='Shop' xmlns='http://xmlns.oracle.com/sca/1.0'",
                         "<import namespace='urn:shop' location='" + location + "' importType='wsdl'/>" +
                             "<service name='entry'/><reference name='Bank'/>" + components_ +
                             wire("entry", "shop/client") + (wires.empty() ? wire("shop/bank", "Bank") : wires)));
  }

private:
  Scratch scratch_;
  std::string components_;
};

Checked checkWithBank(const std::string& shop, const std::string& bank,
                      const std::string& wires = wire("shop/bank", "bank/shop"), const std::string& option = "-O2") {
  Project project;
  project.add("shop", withoutImport(oracleProcess(shop)));
  project.add("bank", bankProcess(bank));
  return Checked({"check", project.finish(wires), option});
}

std::string catching(const std::string& handler, const std::string& activity, const std::string& body) {
  return element("scope", element("faultHandlers", element(handler, activity)) + body);
}

/// `conditions` and `actions` make up the composite's one policy.
Checked checkWithPolicy(const std::string& activities, const std::string& conditions, const std::string& actions,
                        const std::string& properties = "") {
  Project project;
  project.add("shop", withoutImport(oracleProcess(activities)));
  const std::string space = " xmlns='http://schemas.oracle.com/bpel/faultpolicy'";
  project.write("fault-bindings.xml", element("faultPolicyBindings" + space, "<composite faultPolicy='P'/>"));
  const std::string fault = "faultName name='x:remoteFault' xmlns:x='http://schemas.oracle.com/bpel/extension'";
  project.write("fault-policies.xml",
                element("faultPolicies" + space,
                        element("faultPolicy id='P'",
                                element("Conditions", element(fault, conditions)) +
                                    element("Actions", actions + "<Action id='on'><rethrowFault/></Action>"))));
  const std::string composite = project.finish();
  return properties.empty() ? Checked({"check", composite})
                            : Checked({"check", composite, project.write("p.props", properties)});
}

TEST_CASE("a composite gives its processes their definitions, whichever file is named") {
  Project project;
  project.add("shop", withoutImport(oracleProcess(assign("7", "$copy.body/t:amount") + callBank)));
  const std::string composite = project.finish();
  for (const std::string& named : {composite, project.path("Shop/SOA/BPEL/shop.bpel")}) {
    const Checked checked({"check", named});
    CHECK(checked.status() == 0);
    CHECK(checked.codes().empty());
    CHECK(runLowerc({"lint", named}).status == 0);
  }
  CHECK(runLowerc({"lint", project.path("")}).status == 0);
}

TEST_CASE("a standalone subprocess runs with the variables and partner links that it is given") {
  const auto checkCalling = [](const std::string& body, const std::string& after) {
    Project project;
    project.write("Parts/ask.sbpel",
                  element("x:subProcess name='Ask' targetNamespace='urn:ask' xmlns:s='urn:shop' "
                          "xmlns='http://docs.oasis-open.org/wsbpel/2.0/process/executable' "
                          "xmlns:x='http://schemas.oracle.com/bpel/extension'",
                          "<import namespace='urn:shop' location='../WSDLs/shop.wsdl' "
                          "importType='http://schemas.xmlsoap.org/wsdl/'/>"
                          "<partnerLinks><partnerLink name='whom' partnerLinkType='s:BankLink' partnerRole='bank' "
                          "x:argumentRequired='yes'/></partnerLinks>"
                          "<variables><variable name='question' messageType='s:Text'/>"
                          "<variable name='result' messageType='s:Text'/></variables>" +
                              body));
    const std::string call = "<extensionActivity><bpelx:call name='Call' xmlns:a='urn:ask' target='a:Ask'>"
                             "<bpelx:param name='whom' partnerLink='bank'/>"
                             "<bpelx:param name='question' copyByValue='yes' variable='receipt'/>"
                             "<bpelx:param name='result' copyByValue='no' variable='answer'/>"
                             "</bpelx:call></extensionActivity>";
    project.add("shop", withoutImport(oracleProcess(call + after)));
    project.add("bank", bankProcess(""),
                "</component><component name='Ask'><implementation.subprocess src='Parts/ask.sbpel'/>");
    return Checked({"check", project.finish(wire("shop/bank", "bank/shop") + wire("shop/Ask", "Ask/Ask"))});
  };
  const std::string asks = "<invoke partnerLink='whom' operation='ask' inputVariable='question' "
                           "outputVariable='result'/>";
  const Checked clean = checkCalling(asks, assign("$order.body/t:amount[$answer.text = 'yes']", "$s"));
  CHECK(clean.codes().empty());
  CHECK(clean.failures().empty());
  CHECK(faultOf(checkCalling(asks, expecting("$answer.text = 'no'"))) == "untrue");
  CHECK(contains(checkCalling("<throw faultName='s:broken'/>", "").of("no-unhandled-fault", "findings.0.file"),
                 "ask.sbpel"));
  CHECK(checkCalling(assign("1", "$n"), "").codes() == "unknown-variable");
}

TEST_CASE("a standalone subprocess has wires of its own, and is found by its namespace") {
  Project project;
  const auto subprocess = [&](const std::string& name, const std::string& space, const std::string& body) {
    return project.write("BPEL/" + name + ".sbpel",
                         element("x:subProcess name='Ask' targetNamespace='" + space +
                                     "' xmlns:t='urn:shop' "
                                     "xmlns='http://docs.oasis-open.org/wsbpel/2.0/process/executable' "
                                     "xmlns:x='http://schemas.oracle.com/bpel/extension'",
                                 body));
  };
  subprocess("Ask", "urn:other", "<exit/>");
  const std::string own = subprocess(
      "Own", "urn:own",
      "<partnerLinks><partnerLink name='whom' partnerLinkType='t:BankLink' partnerRole='bank'/></partnerLinks>"
      "<variables><variable name='text' messageType='t:Text'/></variables>" +
          element("sequence", assign("'?'", "$text.text") +
                                  "<invoke partnerLink='whom' operation='ask' inputVariable='text' "
                                  "outputVariable='text'/>" +
                                  expecting("$text.text = 'yes'")));
  const std::string call = "<extensionActivity><bpelx:call xmlns:o='urn:own' target='o:Ask'/></extensionActivity>";
  project.add("shop", withoutImport(oracleProcess(call + call)));
  project.add("bank", bankProcess(""),
              "</component><component name='Own'><implementation.subprocess src='BPEL/Own.sbpel'/>");
  const std::string composite = project.finish(wire("Own/whom", "bank/shop"));
  const Checked checked({"check", composite});
  CHECK(checked.verdict("no-unhandled-fault") == "holds");
  CHECK(checked.verdict("no-missing-reply") == "holds");
  // The plain name would mean only the first call.
  CHECK(Checked({"check", composite, project.write("p.props", "property p: AG shop.text.text != 'no'")}).codes() ==
        "unknown-name");
  CHECK(runLowerc({"lint", own}).status == 0);
  CHECK(Checked({"check", own}).codes() == "unsupported");
}

TEST_CASE("a handler can call the process whose earlier call has failed") {
  const std::string logs = catching("catchAll", callBank, callBank);
  const Checked checked = checkWithBank(logs + callBank, "");
  CHECK(checked.failures().empty());
  CHECK(checked.status() == 0);
}

TEST_CASE("--each checks each composite once, and leaves out what the build has copied") {
  Project project;
  project.add("shop", withoutImport(oracleProcess(callBank)));
  project.add("bank", bankProcess(""));
  project.finish(wire("shop/bank", "bank/shop"));
  project.write("SCA-INF/gen/shop.bpel", "broken");
  CHECK(contains(runLowerc({"check", project.path("")}).err, "--each"));
  const Output each = runLowerc({"check", "--each", project.path("")});
  CHECK(each.status == 0);
  CHECK(contains(each.out, "composite.xml"));
  CHECK(!contains(each.out, "bank.bpel"));
}

TEST_CASE("processes are joined by wires, and by nothing else") {
  const std::string sure = callBank + expecting("$answer.text = 'yes'");
  CHECK(faultOf(checkWithBank(sure, "")) == "nothing");
  CHECK(faultOf(checkWithBank(callBank + sure, "")) == "nothing");
  CHECK(faultOf(checkWithBank(sure, "", wire("shop/bank", "Bank"))) == "untrue");
  CHECK(faultOf(checkWithBank(sure, "", wire("shop/bank", "bank/shop"), "--external=shop.bank")) == "untrue");
}

TEST_CASE("a fault that a wired process does not handle goes to its caller") {
  const Checked failing = checkWithBank(catching("catchAll", "<empty/>", callBank), "<throw faultName='t:f'/>");
  CHECK(failing.verdict("deadlock-free") == "holds");
  CHECK(contains(failing.text(), "bank.bpel"));
  const Checked twice = checkWithBank(callBank, "<throw faultName='t:f'/>");
  CHECK(twice.of("no-unhandled-fault", "findings") == "2");
  CHECK(twice.of("no-unhandled-fault", "findings.0.consequence_of").empty() !=
        twice.of("no-unhandled-fault", "findings.1.consequence_of").empty());
}

TEST_CASE("a call over a wire can fail where the caller would take the fault") {
  CHECK(faultOf(checkWithBank(catching("catchAll", "<throw faultName='t:caught'/>", callBank), "")) == "caught");
  CHECK(checkWithBank(catching("catchAll", "<empty/>", callBank), "").failures().empty());
}

TEST_CASE("an instance that takes its start message again hears from other callers too") {
  const std::string space = " xmlns='http://docs.oasis-open.org/wsbpel/2.0/varprop'";
  const std::string property = "<property name='key' type='xsd:string'" + space + "/>" +
                               "<propertyAlias propertyName='t:key' messageType='t:Text' part='text'" + space + "/>";
  const auto correlated = [](const std::string& attributes, const std::string& initiate) {
    return element("receive partnerLink='shop' operation='log' variable='text' " + attributes,
                   "<correlations><correlation set='c' initiate='" + initiate + "'/></correlations>");
  };
  std::string collector = bankProcess("");
  collector = collector.substr(0, collector.find("<sequence>")) +
              "<correlationSets><correlationSet name='c' properties='t:key'/></correlationSets>" +
              element("sequence", correlated("createInstance='yes'", "yes") + correlated("", "no") + "<empty/>") +
              "</process>";
  Project project;
  project.write("WSDLs/shop.wsdl", replaceAll(ir::readBytes(projectPath("tests/models/shop.wsdl")), "</definitions>",
                                              property + "</definitions>"));
  project.add("shop",
              withoutImport(oracleProcess("<invoke partnerLink='bank' operation='log' inputVariable='receipt'/>")));
  project.add("bank", collector);
  CHECK(Checked({"check", project.finish(wire("shop/bank", "bank/shop"))}).failures().empty());
}

TEST_CASE("a wire has room for each call that can wait on it") {
  CHECK(checkWithBank(element("flow", replaceAll("#####", "#", callBank)), "").verdict("deadlock-free") == "holds");
}

TEST_CASE("oramds paths and catalogs are resolved within the checkout") {
  const auto verdictWith = [](const std::string& location, const std::string& file, const std::string& catalog = "") {
    Project project;
    project.add("shop", withoutImport(oracleProcess(assign("$order.body/t:amount", "$n"))));
    project.write("WSDLs/shop.wsdl", "");
    project.scratch().write(file, ir::readBytes(projectPath("tests/models/shop.wsdl")));
    if (!catalog.empty()) {
      project.write("catalog.xml", element("catalog xmlns='urn:oasis:names:tc:entity:xmlns:xml:catalog'", catalog));
    }
    const Checked checked({"check", project.finish("", location)});
    return checked.verdict("no-selection-failure");
  };
  CHECK(verdictWith("oramds:/apps/common/api.wsdl", "mds/apps/common/api.wsdl") == "holds");
  CHECK(verdictWith("oramds:///apps/common/api.wsdl", "mds/apps/common/api.wsdl") == "holds");
  CHECK(verdictWith("oramds:/apps/common/api.wsdl", "mds/apps/other/other.wsdl") == "unknown");
  CHECK(verdictWith("http://shop.example:80/v1/api?WSDL", "src/shop.example_80/v1/api.wsdl") == "holds");
  CHECK(verdictWith("http://shop.example/api?wsdl", "copies/one.wsdl",
                    "<system systemId='http://shop.example/api?wsdl' uri='../../copies/one.wsdl'/>") == "holds");
}

TEST_CASE("a fault policy acts before any catch") {
  const std::string caught = catching("catchAll", "<throw faultName='t:caught'/>", callBank);
  const auto policy = [](const std::string& action) { return "<condition><action ref='" + action + "'/></condition>"; };
  CHECK(contains(faultOf(checkWithPolicy(callBank, policy("on"), "")), "remoteFault"));
  CHECK(faultOf(checkWithPolicy(caught, policy("on"), "")) == "caught");
  const Checked aborted =
      checkWithPolicy(catching("catch faultName='bpelx:remoteFault'", "<throw faultName='t:caught'/>", callBank),
                      policy("end"), "<Action id='end'><abort/></Action>");
  CHECK(faultOf(aborted) == "nothing");
  CHECK(aborted.verdict("no-missing-reply") == "violated");
  CHECK(checkWithPolicy(callBank, policy("wait"), "<Action id='wait'><humanIntervention/></Action>").status() == 0);
  CHECK(contains(checkWithPolicy(callBank, policy("lost"), "").text(), "'lost'"));
}

TEST_CASE("a policy retries as often as it says, and tests the fault") {
  const std::string retry =
      "<Action id='again'><retry><retryCount>2</retryCount><retryFailureAction ref='on'/></retry></Action>";
  const auto verdictOf = [&](const std::string& calls) {
    return checkWithPolicy(callBank, "<condition><action ref='again'/></condition>", retry,
                           "property few: for events {{invoke(ask)}} show no executions satisfy {invoke(ask)}^" + calls)
        .verdict("few");
  };
  CHECK(verdictOf("3") == "violated");
  CHECK(verdictOf("4") == "holds");
  const Checked tested = checkWithPolicy(
      catching("catch faultName='bpelx:remoteFault' faultVariable='why' faultMessageType='bpelx:RuntimeFaultMessage'",
               expecting("$why.code != '1'"), callBank),
      "<condition><test>$fault.code = '1'</test><action ref='end'/></condition>", "<Action id='end'><abort/></Action>");
  CHECK(faultOf(tested) == "nothing");
  CHECK(tested.verdict("no-missing-reply") == "violated");
}

TEST_CASE("a master waits for the signals of its details") {
  const auto signal = [](const std::string& name, const std::string& attributes) {
    return element("extensionActivity", "<bpelx:" + name + " " + attributes + "/>");
  };
  const std::string master = signal("signal", "label='go' to='details'") +
                             replaceAll(callBank, "name='Call'", "bpelx:invokeAsDetail='true'") +
                             signal("receiveSignal", "label='done' from='details'");
  const std::string started = signal("receiveSignal", "label='go' from='master'");
  CHECK(checkWithBank(master, started + signal("signal", "label='done' to='master'")).failures().empty());
  // Only the solver finds the run to what follows here, and that run has to be lifted past the wait for the signal.
  const std::string later = assign("$order.body/t:note", "$s") + assign("$order.body/t:amount", "$n");
  CHECK(checkWithBank(when("$order.body/t:amount > $order.body/t:limit", element("sequence", master + later)),
                      started + signal("signal", "label='done' to='master'"))
            .verdict("no-dead-activity") == "holds");
  CHECK(checkWithBank(master, started + signal("signal", "label='other' to='master'")).verdict("deadlock-free") ==
        "violated");
}

} // namespace
} // namespace lowerc::test
