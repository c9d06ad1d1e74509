// Which engine a process is for, and the rules of the engines other than Oracle's.
#include "ir/core/source.h"
#include "tests/support/processes.h"
#include "tests/support/runs.h"

namespace lowerc::test {
namespace {

std::string withAttributes(const std::string& attributes, const std::string& activities) {
  return replaceAll(shopProcess(activities), "suppressJoinFailure=", attributes + " suppressJoinFailure=");
}

std::string faultOn(const std::string& dialect, const std::string& activities) {
  return faultOf(checkProcess(shopProcess(activities), "", {"--dialect=" + dialect}));
}

constexpr const char* ibmPrefix = "xmlns:wpc='http://www.ibm.com/xmlns/prod/websphere/business-process/6.0.0/'";

TEST_CASE("the engine is recognised from the process or its folder, and the report names it") {
  const auto engineOf = [](const std::string& attributes, const std::string& file, const std::string& option = "-O2") {
    const Scratch scratch;
    scratch.write("src/shop.wsdl", ir::readBytes(projectPath("tests/models/shop.wsdl")));
    scratch.write(file, "<deploy xmlns='http://www.apache.org/ode/schemas/dd/2007/03'/>");
    const std::string out =
        runLowerc({"check", scratch.write("src/shop.bpel", withAttributes(attributes, "")), option}).out;
    const std::size_t start = out.find("--dialect=") + std::string("--dialect=").size();
    return out.substr(start, out.find(')', start) - start);
  };
  const std::string oracle = "xmlns:x='http://schemas.oracle.com/bpel/extension'";
  CHECK(engineOf("", "other.txt") == "standard");
  CHECK(engineOf(oracle, "other.txt") == "oracle");
  CHECK(engineOf(oracle, "other.txt", "--dialect=ibm") == "ibm");
  CHECK(engineOf(oracle, "src/deploy.xml") == "ode");
  CHECK(engineOf(ibmPrefix, "other.txt") == "ibm");
  CHECK(engineOf("xmlns:x='http://www.sun.com/wsbpel/2.0/process/executable/SUNExtension/Trace'", "other.txt") ==
        "openesb");
  CHECK(engineOf("", "nbproject/project.xml") == "openesb");
  CHECK(engineOf("", "src/shop.pdd") == "activebpel");
  CHECK(runLowerc({"check", projectPath("examples/shop/shop.bpel"), "--dialect=orcale"}).status == 2);
}

TEST_CASE("OpenESB creates the steps of every target, and nothing else") {
  const std::string third = assign("'c'", "$copy.body/t:item[3]");
  CHECK(faultOn("openesb", third + expecting("count($copy.body/t:item) = 3 and $copy.body/t:item[3] = 'c' and "
                                             "$copy.body/t:item[1] = '' and not($copy.body/t:amount)")) == "nothing");
  CHECK(faultOn("openesb", assign("'a'", "$order.body/t:note") + expecting("$order.body/t:note = 'a'")) == "nothing");
  CHECK(faultOn("openesb", assign("$order.body/t:note", "$s")) == "bpel:selectionFailure");
  CHECK(faultOn("standard", third) == "bpel:selectionFailure");
}

TEST_CASE("OpenESB creates a target at a computed position") {
  const auto at = [](const std::string& position, const std::string& rest) {
    return faultOn("openesb", assign(position, "$n") + assign("'a'", "$copy.body/t:row[$n]/t:cell[$n]/@id") + rest);
  };
  CHECK(at("$order.body/t:stars", "") == "nothing");
  CHECK(at("$order.body/t:stars - 1", "") == "bpel:selectionFailure");
  CHECK(at("$order.body/t:stars", expecting("count($copy.body/t:row) = $n")) == "nothing");
  CHECK(at("2", expecting("$copy.body/t:row[2]/t:cell[2]/@id = 'a' and not($copy.body/t:row[1]/t:cell)")) == "nothing");
  CHECK(at("2", expecting("$copy.body/t:row[2]/t:cell[1]/@id")) == "untrue");
}

TEST_CASE("OpenESB's ignoreMissingFromData also skips a source without a value") {
  const std::string copy =
      "<assign><copy ignoreMissingFromData='yes'><from>$answer.text</from><to>$s</to></copy></assign>";
  CHECK(faultOn("openesb", copy) == "nothing");
  CHECK(faultOn("standard", copy) == "bpel:uninitializedVariable");
}

TEST_CASE("a long assign at computed positions stays small") {
  std::string copies;
  for (const std::string name : {"a", "b", "c", "d", "e", "f"}) {
    copies += element("copy ignoreMissingFromData='yes'",
                      "<from>$order.body/t:note</from>" + element("to", "$copy.body/t:row[$n]/t:cell[$m]/t:" + name));
  }
  const std::string process = shopProcess(
      element("scope", "<variables><variable name='m' type='xsd:int'/></variables>" +
                           element("sequence", assign("$order.body/t:stars", "$n") +
                                                   assign("$order.body/t:stars", "$m") + element("assign", copies))));
  CHECK(checkProcess(process, "", {"--dialect=openesb"}).verdict("no-uninitialized-read") == "holds");
}

TEST_CASE("ActiveBPEL creates and deletes targets only on request") {
  const std::string prefix = "xmlns:ae='http://www.activebpel.org/2006/09/bpel/extension/query_handling' ";
  const auto faultWith = [&](const std::string& attribute, const std::string& activities) {
    return faultOf(checkProcess(withAttributes(prefix + attribute, activities)));
  };
  const std::string write = assign("'true'", "$copy.body/@rush");
  CHECK(faultWith("", write) == "bpel:selectionFailure");
  CHECK(faultWith("ae:createTargetXPath='yes'", write + expecting("$copy.body/@rush = 'true'")) == "nothing");
  CHECK(faultWith("ae:disableSelectionFailure='yes'",
                  assign("$order.body/t:note", "$order.body/t:day") +
                      expecting("count($order.body/t:day) = count($order.body/t:note)")) == "nothing");
}

TEST_CASE("ODE keeps the copies before one that fails, and a failed call is a fault only on request") {
  const std::string copies = "<assign><copy><from>2</from><to>$n</to></copy>"
                             "<copy><from>$order.body/t:none</from><to>$s</to></copy></assign>";
  const auto caught = [](const std::string& handler, const std::string& body) {
    return element("scope", element("faultHandlers", element("catchAll", handler)) + body);
  };
  const std::string twice = assign("1", "$n") + caught("<empty/>", copies);
  CHECK(faultOn("ode", twice + expecting("$n = 2")) == "nothing");
  CHECK(faultOn("standard", twice + expecting("$n = 1")) == "nothing");
  const auto call = [&](const std::string& content) {
    return caught("<throw faultName='t:f'/>",
                  element("invoke partnerLink='bank' operation='log' inputVariable='receipt'", content));
  };
  CHECK(faultOn("ode", call("")) == "nothing");
  CHECK(faultOn("ode", call(element("failureHandling xmlns='http://ode.apache.org/activityRecovery'",
                                    "<faultOnFailure>true</faultOnFailure>"))) == "f");
  CHECK(faultOn("openesb", call("")) == "f");
}

TEST_CASE("IBM's parameters are read and written, and a snippet sends nothing") {
  const auto ask = [](const std::string& input) {
    return element("invoke partnerLink='bank' operation='ask'",
                   element("wpc:input", "<wpc:parameter name='text' variable='" + input + "'/>") +
                       element("wpc:output", "<wpc:parameter name='text' variable='s'/>"));
  };
  const auto check = [](const std::string& activities, const std::string& properties = "") {
    return checkProcess(withAttributes(ibmPrefix, activities), properties);
  };
  CHECK(faultOf(check(ask("s"))) == "bpel:uninitializedVariable");
  CHECK(faultOf(check(assign("1", "$n") + ask("n") + expecting("$s = 'a'"))) == "untrue");
  const std::string snippet = element("invoke partnerLink='null' portType='wpc:null' operation='null'",
                                      element("wpc:script", "<wpc:javaCode>n = 2;</wpc:javaCode>"));
  CHECK(faultOf(check(assign("1", "$n") + snippet + expecting("$n = 1"))) == "unknown");
  CHECK(check(snippet).verdict("deadlock-free") == "holds");
}

TEST_CASE("a receive in mid-process needs a correlation") {
  const Checked waiting = checkShop("<receive partnerLink='client' operation='confirm' variable='answer'/>");
  CHECK(contains(waiting.codes(), "no-correlation"));
  CHECK(!contains(checkShop("").codes(), "no-correlation"));
}

TEST_CASE("a finding that rests on a missing file is unknown, and the file is named once") {
  const Scratch scratch;
  const std::string copies = assign("$order.body/t:amount", "$n") + assign("$order.body/t:limit", "$n");
  const Checked alone({"check", scratch.write("shop.bpel", shopProcess(copies))});
  CHECK(alone.codes() == "missing-import");
  CHECK(alone.verdict("no-selection-failure") == "unknown");
  CHECK(contains(alone.of("no-selection-failure", "reason"), "shop.wsdl"));
}

TEST_CASE("without its WSDL, a process that never replies may owe a reply") {
  const Scratch scratch;
  const std::string process = replaceAll(
      shopProcess(""), R"(<reply name="Answer" partnerLink="client" operation="buy" variable="receipt"/>)", "");
  CHECK(Checked({"check", scratch.write("shop.bpel", process)}).verdict("no-missing-reply") == "unknown");
}

TEST_CASE("a baseline accepts the sites that are in doubt one by one") {
  const Scratch scratch;
  scratch.write("shop.wsdl", ir::readBytes(projectPath("tests/models/shop.wsdl")));
  const auto statusWith = [&](const std::string& names, const std::string& option) {
    std::string sends;
    for (const char name : names) {
      sends +=
          when("$order.body/t:amount = " + std::to_string(name),
               std::string("<invoke name='") + name + "' partnerLink='bank' operation='log' inputVariable='answer'/>");
    }
    return runLowerc({"check", scratch.write("shop.bpel", oracleProcess(sends)), option, scratch.path("known.json")})
        .status;
  };
  CHECK(statusWith("ab", "--write-baseline") == 0);
  CHECK(statusWith("ab", "--baseline") == 0);
  CHECK(statusWith("b", "--baseline") == 0);
  CHECK(statusWith("abc", "--baseline") == 3);
}

} // namespace
} // namespace lowerc::test
