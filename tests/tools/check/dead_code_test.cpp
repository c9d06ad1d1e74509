// One cause is one finding: dead code is listed under the fault that it lies behind.
#include "ir/core/diagnostics.h"
#include "ir/core/source.h"
#include "tests/support/processes.h"
#include "tests/support/runs.h"

#include <set>

namespace lowerc::test::dead_code {
namespace {

using Texts = std::vector<std::string>;

constexpr const char* dead = "no-dead-activity";
constexpr const char* warning = "the properties that hold say nothing about the code that never runs";

/// It always raises selectionFailure, since the schema has no such element.
std::string failing(const std::string& name = "Fail") {
  return "<assign name='" + name + "'><copy><from>$order.body/t:nothing</from><to>$s</to></copy></assign>\n";
}

std::string named(const std::string& tag, const std::string& name, const std::string& content) {
  return "<" + tag + " name='" + name + "'>" + content + "</" + tag + ">\n";
}

std::string idle(const std::string& name, const std::string& content = "") {
  return named("empty", name, content);
}

std::string condition(const std::string& test) {
  return element("condition", test);
}

std::string caught(const std::string& body, const std::string& handler = "<empty/>") {
  return named("scope", "Try", element("faultHandlers", element("catchAll", handler)) + body);
}

std::string lastNameOf(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

/// Each dead activity that is listed, as `Dead<Site` if it is under a finding or another goal at that site.
std::string listingOf(const Checked& checked) {
  const auto count = [&](const std::string& path) { return checked[path].empty() ? 0 : std::stoi(checked[path]); };
  std::set<std::string> entries;
  for (int result = 0; result < count("results"); ++result) {
    for (const std::string kind : {"findings", "unreached"}) {
      const std::string sites = "results." + std::to_string(result) + "." + kind;
      for (int index = 0; index < count(sites); ++index) {
        const std::string site = sites + "." + std::to_string(index) + ".";
        const std::string name = lastNameOf(checked[site + "path"]);
        if (kind == "unreached" && checked[site + "consequence_of"].empty()) {
          entries.insert(name);
        }
        for (int each = 0; each < count(site + "consequences"); ++each) {
          const std::string consequence = site + "consequences." + std::to_string(each) + ".";
          if (checked[consequence + "property"] == dead) {
            entries.insert(lastNameOf(checked[consequence + "path"]) + "<" + name);
          }
        }
      }
    }
  }
  return ir::join({entries.begin(), entries.end()}, " ");
}

std::string listing(const std::string& activities) {
  return listingOf(checkShop(activities));
}

class Shop {
public:
  explicit Shop(const std::string& activities) {
    scratch_.write("shop.wsdl", ir::readBytes(projectPath("tests/models/shop.wsdl")));
    rewrite(activities);
  }

  void rewrite(const std::string& activities) const { scratch_.write("shop.bpel", shopProcess(activities)); }
  std::string path(const std::string& name) const { return scratch_.path(name); }
  Checked check(const Texts& options = {}) const { return Checked(command(options)); }
  std::string print(const Texts& options = {}) const { return runLowerc(command(options)).out; }

private:
  Texts command(Texts options) const {
    options.insert(options.begin(), {"check", path("shop.bpel")});
    return options;
  }

  Scratch scratch_;
};

std::size_t occurrences(const std::string& text, const std::string& part) {
  return (text.size() - replaceAll(text, part, "").size()) / part.size();
}

std::size_t alertsOfProperties(const std::string& sarif) {
  return occurrences(sarif, R"("ruleId": "no-)");
}

TEST_CASE("a certain fault is one finding in every format, with the dead code under it") {
  const Shop shop(failing() + named("sequence", "Rest", idle("A") + idle("B")));
  const Checked checked = shop.check();
  CHECK(checked.status() == 1);
  CHECK(checked.verdict(dead) == "violated");
  CHECK(listingOf(checked) == "Answer<Fail Rest<Fail");
  CHECK(checked.of(dead, "unreached") == "4");
  CHECK(checked.of(dead, "unreached.1.causes.0.path") == "shop/main/Fail");
  const std::string fault = checked.of("no-selection-failure", "findings.0.fingerprint");
  CHECK(checked.of(dead, "unreached.1.consequence_of") == fault);
  CHECK(checked.of("no-missing-reply", "findings.0.consequence_of") == fault);
  CHECK(checked.of("no-unhandled-fault", "findings.0.consequence_of") == fault);
  CHECK(contains(checked["notes.0"], warning));

  for (const std::string& text : {shop.print(), shop.print({"--each"})}) {
    INFO(text);
    CHECK(contains(text, "violated  no-dead-activity  (as a consequence)\n"));
    CHECK(contains(text, "    no-dead-activity: in no run: Rest starts, nor the 2 within it  (shop.bpel:"));
    CHECK(occurrences(text, " is violated") == 1);
    CHECK(occurrences(text, warning) == 1);
  }
  const std::string sarif = shop.print({"--format=sarif"});
  CHECK(alertsOfProperties(sarif) == 1);
  CHECK(contains(sarif, "\"lowerc/v1\": \"" + fault));
  CHECK(contains(sarif, "\"text\": \"no-dead-activity: in no run: Rest starts, nor the 2 within it\""));
  CHECK(occurrences(sarif, warning) == 1);

  const std::string page = shop.print({"--format=html"});
  CHECK(occurrences(page, "class=\"chart\"") == 1);
  CHECK(occurrences(page, "This is listed under no-selection-failure at shop.bpel:") == 3);
  CHECK(occurrences(page, "in no run: Rest starts, nor the 2 within it") == 1);
  CHECK(occurrences(page, warning) == 1);
}

TEST_CASE("other single causes are one finding too") {
  const std::string exiting = "<scope exitOnStandardFault='yes'>" + failing() + "</scope>";
  for (const std::string& activities :
       {assign("$n", "$s"), assign("$order.body/t:note", "$s"), std::string("<throw faultName='t:oops'/>"),
        std::string("<exit/>"), exiting, element("flow", exiting + idle("A")), caught(failing(), "<rethrow/>")}) {
    INFO(activities);
    const Shop shop(activities);
    CHECK(alertsOfProperties(shop.print({"--format=sarif"})) == 1);
    CHECK(occurrences(shop.print(), " is violated") == 1);
  }
}

TEST_CASE("a handler that leaves the request unanswered adds no finding to the fault's") {
  const Checked checked = checkProcess(shopProcess(failing(), "<catchAll><empty/></catchAll>"));
  CHECK(checked.failures() == "no-missing-reply no-selection-failure no-unhandled-fault no-dead-activity");
  const std::string fault = checked.of("no-selection-failure", "findings.0.fingerprint");
  CHECK(occurrences(checked.text(), "\"consequence_of\": \"" + fault) == 3);
  CHECK(checked.of("no-selection-failure", "findings.0.consequences") == "3");
}

TEST_CASE("dead code behind a fault that is only suspected names that fault") {
  const Checked checked =
      checkShop("<if><condition>t:unknown()</condition>" + failing("One") + element("else", failing("Two")) + "</if>");
  CHECK(checked.verdict("no-selection-failure") == "unknown");
  CHECK(listingOf(checked) == "Answer");
  CHECK(checked.of(dead, "unreached.0.causes") == "2");
}

TEST_CASE("code that is dead for a reason of its own is a finding of its own") {
  const std::string never = when("$order.body/t:stars > 7", named("sequence", "Never", idle("A") + idle("B")));
  const Shop shop(never);
  CHECK(listingOf(shop.check()) == "Never");
  CHECK(alertsOfProperties(shop.print({"--format=sarif"})) == 1);
  CHECK_FALSE(contains(shop.print(), warning));
  CHECK(listing(never + failing()) == "Answer<Fail Never");

  // These faults are not certain, or not what keeps the end from being reached.
  const std::string mayFail = assign("$order.body/t:note", "$s");
  const std::string endless = named("while", "Endless", condition("true()") + idle("Spin"));
  CHECK(listing(when("$order.body/t:note = 'a' and $order.body/t:stars > 7")) == "Then");
  CHECK(listing(named("while", "Endless", condition("true()") + mayFail)) == "Answer");
  CHECK(listing(named("while", "Endless", condition("true()") + when("$order.body/t:stars > 2", failing()))) ==
        "Answer");
  CHECK(listing(element("flow", endless + failing())) == "Answer");
  const std::string alarm = element("onAlarm", element("for", "'PT1S'") + element("scope", failing()));
  CHECK(listing(element("scope", element("eventHandlers", alarm) + endless)) == "Answer");
}

TEST_CASE("dead code is traced through structured activities") {
  const std::string some = condition("$order.body/t:stars > 2");
  CHECK(listing(element("if", some + element("sequence", failing() + idle("A")))) == "A<Fail");
  CHECK(listing(element("if", some + element("sequence", failing("One") + idle("A")) +
                                  element("else", element("sequence", failing("Two") + idle("B"))))) ==
        "A<One Answer<One B<Two");
  CHECK(listing(element("flow", element("sequence", failing() + idle("A")) + idle("B"))) == "A<Fail Answer<Fail");
  CHECK(listing(named("if", "Test", condition("$n > 0") + idle("A") + element("else", idle("B")))) ==
        "A<Test Answer<Test B<Test");
  CHECK(listing(element("if", condition("$order.body/t:stars > 7") + idle("A") +
                                  element("elseif", condition("$n > 0") + idle("B")) + element("else", idle("C")))) ==
        "A Answer<elseif B<elseif C<elseif");
  CHECK(listing(named("while", "Loop", condition("$n > 0") + idle("A"))) == "A<Loop Answer<Loop");
  CHECK(listing(assign("0", "$n") + element("while", condition("3 > $n") + failing())) == "Answer<Fail");
}

TEST_CASE("dead code is traced along links") {
  const std::string links = element("links", "<link name='l'/>");
  const std::string target = idle("Target", element("targets", "<target linkName='l'/>"));
  const auto source = [](const std::string& transition) {
    return idle("Source", element("sources", "<source linkName='l'>" + transition + "</source>"));
  };
  const std::string behindFault = element("sequence", failing() + source(""));
  CHECK(listing(element("flow", links + target + behindFault)) == "Answer<Fail Source<Fail Target<Fail");
  CHECK(listing(element("flow", links + target + caught(behindFault))) == "Source<Fail Target<Fail");
  CHECK(listing(element("flow", links + target + source(element("transitionCondition", "$n > 0")))) ==
        "Answer<Source Target<Source");
  const std::string unlinked = links + target + source(element("transitionCondition", "false()"));
  CHECK(listing(element("flow", unlinked)) == "Target");
  CHECK(listing("<flow suppressJoinFailure='no'>" + unlinked + "</flow>") == "Answer<Target Target<Target");
}

TEST_CASE("a fault that only the data makes certain has its dead code too") {
  const std::string beyond = "$order.body/t:item[count($order.body/t:item) + 1]";
  CHECK(listing(replaceAll(failing(), "$order.body/t:nothing", beyond)) == "Answer<Fail");
  const std::string readsCard = replaceAll(failing(), "t:nothing", "t:card");
  CHECK(listing(when("$order.body/t:cash", element("sequence", readsCard + idle("A")))) == "A<Fail");
}

TEST_CASE("a handler ends the code that a fault keeps from running") {
  CHECK(listing(caught(element("sequence", failing() + idle("A"))) + idle("B")) == "A<Fail");
  CHECK(listing(caught("<throw faultName='t:oops'/>", element("sequence", idle("A") + failing()))) == "Answer<Fail");
}

TEST_CASE("a throw or an exit is a cause only if a finding reports it") {
  const std::string throwing = element("sequence", "<throw name='Throw' faultName='t:oops'/>" + idle("A"));
  CHECK(listing(throwing) == "A<Throw Answer<Throw");
  const Checked handled = checkShop(caught(throwing));
  CHECK(listingOf(handled) == "A");
  CHECK(handled.of(dead, "unreached.0.causes").empty());
  CHECK_FALSE(contains(handled.text(), warning));
  CHECK(listing("<exit/>") == "Answer<Take");
  CHECK(listingOf(checkProcess(closedProcess("<exit/>" + idle("A")))) == "A");
}

TEST_CASE("where no finding reports the fault, the dead code names it and is one finding") {
  const Shop shop(failing() + idle("A"));
  const Texts alone = {"--property", dead};
  CHECK(listingOf(shop.check(alone)) == "A Answer<A");
  const std::string text = shop.print(alone);
  INFO(text);
  CHECK(contains(text, "violated  no-dead-activity\n"));
  CHECK(contains(text, "    It lies behind shop.bpel:19:"));
  CHECK(contains(text, ", where bpel:selectionFailure is raised"));
  CHECK_FALSE(contains(text, warning));
  CHECK(contains(shop.print({"--property", dead, "--property", "no-data-race"}), warning));
  CHECK(alertsOfProperties(shop.print({"--property", dead, "--format=sarif"})) == 1);

  const Checked mismatch = checkShop(caught(element("sequence", assign("''", "$n") + idle("A"))));
  CHECK(mismatch.failures() == dead);
  CHECK(mismatch.of(dead, "unreached.0.causes.0.args.0") == "bpel:mismatchedAssignmentFailure");
}

TEST_CASE("to accept a fault does not accept or hide its dead code") {
  const std::string body = caught(element("sequence", failing() + idle("A")));
  const Shop shop(body);
  const Checked skipped = shop.check({"--skip", "no-selection-failure"});
  CHECK(skipped.status() == 1);
  CHECK(listingOf(skipped) == "A");
  CHECK(alertsOfProperties(shop.print({"--skip", "no-selection-failure", "--format=sarif"})) == 2);
  CHECK(listingOf(shop.check({"--skip", dead})) == "A<Fail");
  CHECK(shop.check({"--skip", dead, "--skip", "no-selection-failure"}).status() == 0);

  const auto commented = [&](const std::string& names) {
    shop.rewrite(replaceAll(body, "<assign", "<!-- lowerc-ignore " + names + ": known -->\n<assign"));
    return shop.check();
  };
  CHECK(commented("no-selection-failure").status() == 1);
  const Checked both = commented("no-selection-failure, no-dead-activity");
  CHECK(both.status() == 0);
  CHECK(listingOf(both) == "A<Fail");
}

TEST_CASE("a baseline accepts each dead activity, and new ones are shown") {
  const Shop shop(failing() + named("sequence", "Rest", idle("A")));
  const std::string baseline = shop.path("known.json");
  CHECK(shop.check({"--write-baseline", baseline}).status() == 0);
  CHECK(occurrences(ir::readBytes(baseline), "\"name\": \"no-dead-activity\"") == 3);
  CHECK(shop.check({"--baseline", baseline}).status() == 0);
  shop.rewrite(failing() + named("sequence", "Rest", idle("A") + idle("New")));
  const Checked grown = shop.check({"--baseline", baseline});
  CHECK(grown.status() == 1);
  CHECK(listingOf(grown) == "Answer<Fail New Rest<Fail");

  // Dead code keeps its fingerprint whatever it lies behind.
  CHECK(checkShop("<exit/>").of(dead, "unreached.0.fingerprint") ==
        checkShop(failing()).of(dead, "unreached.0.fingerprint"));
}

TEST_CASE("a fault in one process has the dead code of the process that waits for it") {
  const Shop shop(failing());
  const Scratch scratch;
  scratch.write("shop.wsdl", ir::readBytes(projectPath("tests/models/shop.wsdl")));
  const std::string buyer = scratch.write("buyer.bpel", R"(<process name="buyer" targetNamespace="urn:b"
      xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:t="urn:shop">
    <import namespace="urn:shop" location="shop.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
    <partnerLinks><partnerLink name="seller" partnerLinkType="t:ClientLink" partnerRole="shop"/></partnerLinks>
    <variables><variable name="order" messageType="t:Order"/><variable name="receipt" messageType="t:Text"/></variables>
    <sequence>
      <assign><copy><from><literal><t:order/></literal></from><to variable="order" part="body"/></copy></assign>
      <invoke name="Buy" partnerLink="seller" operation="buy" inputVariable="order" outputVariable="receipt"/>
      <empty name="Enjoy"/>
    </sequence></process>)");
  CHECK(listingOf(shop.check({buyer})) == "Answer<Fail Enjoy<Fail");

  scratch.write("buyer.bpel", replaceAll(ir::readBytes(buyer), "<assign><copy><from><literal><t:order/></literal>",
                                         "<assign name='Early'><copy><from>$receipt.text"));
  CHECK(listingOf(shop.check({buyer})) == "Answer<Early Buy<Early Enjoy<Early Fail<Early Prepare<Early");
}

TEST_CASE("the cause of dead code does not depend on the engine, the instances or the form of the model") {
  const Shop shop(element("if", condition("$order.body/t:stars > 2") + failing() + element("else", failing("Other"))));
  for (const std::string option : {"-O0", "--engine=explicit", "--engine=symbolic", "--bound=instances=2"}) {
    INFO(option);
    CHECK(shop.check({option}).of(dead, "unreached.0.causes.1.path") == "shop/main/if/else/Other");
  }
  runLowerc({"--emit=ir", shop.path("shop.bpel"), "-o", shop.path("shop.lir")});
  CHECK(listingOf(Checked({"check", shop.path("shop.lir")})) == "Answer<Fail");
}

} // namespace
} // namespace lowerc::test::dead_code
