// One process under the rules of Oracle SOA Suite.
#include "tests/support/processes.h"
#include "tests/support/runs.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::test {
namespace {

std::string oracleFault(const std::string& activities) {
  return faultOf(checkProcess(oracleProcess(activities)));
}

std::string ownActivity(const std::string& activity) {
  return element("extensionActivity", activity);
}

std::string operation(const std::string& name, const std::string& operands) {
  return element("assign", element("extensionAssignOperation", element("bpelx:" + name, operands)));
}

std::string operation(const std::string& name, const std::string& from, const std::string& to) {
  return operation(name, element("bpelx:from", from) + element("bpelx:to", to));
}

/// Gives `$copy` these children, and no others.
std::string copyWith(const std::string& children) {
  return assign(element("literal", element("order xmlns='urn:shop'", children)), "$copy.body");
}

constexpr const char* askBank =
    "<invoke name='Ask' partnerLink='bank' operation='ask' inputVariable='receipt' outputVariable='answer'/>";

TEST_CASE("Oracle builds a part on its first write, and creates nothing after that") {
  const std::string first = assign("7", "$copy.body/t:amount");
  CHECK(oracleFault(first + expecting("$copy.body/t:amount = 7")) == "nothing");
  CHECK(oracleFault(first + assign("'a'", "$copy.body/t:note") + assign("'true'", "$copy.body/@rush")) == "nothing");
  CHECK(oracleFault(assign("'a'", "$copy.body/t:card") + assign("'b'", "$copy.body/t:cash")) == "nothing");
  CHECK(oracleFault(assign("'a'", "$copy.body/t:item[1]")) == "nothing");
  CHECK(oracleFault(assign("'a'", "$copy.body/t:item[2]")) == "bpel:selectionFailure");
  CHECK(oracleFault(assign("'a'", "$copy.body/t:nowhere")) == "bpel:selectionFailure");
  CHECK(oracleFault(copyWith("<limit/>") + first) == "bpel:selectionFailure");
  CHECK(oracleFault(assign("'a'", "$order.body/t:note")) == "bpel:selectionFailure");
  CHECK(faultOf(checkProcess(oracleProcess(first), "", {"--dialect=standard"})) == "bpel:selectionFailure");
}

TEST_CASE("a copy's attributes make its target, or skip it and leave the target empty") {
  const auto copy = [](const std::string& attribute, const std::string& from) {
    return element("assign", element("copy " + attribute, element("from", from) + "<to>$copy.body/t:note</to>"));
  };
  CHECK(oracleFault(copyWith("") + copy("bpelx:insertMissingToData='yes'", "'a'") +
                    expecting("$copy.body/t:note = 'a'")) == "nothing");
  CHECK(oracleFault(copy("ignoreMissingFromData='yes'", "$order.body/t:note") +
                    expecting("count($copy.body/t:note) = 1")) == "nothing");
}

TEST_CASE("only a verdict that rests on a rule which is not settled is unknown") {
  const std::string first = assign("7", "$copy.body/t:amount");
  CHECK(oracleFault(first + expecting("$copy.body/t:note")) == "unknown");
  const Checked unset =
      checkProcess(oracleProcess("<invoke partnerLink='bank' operation='log' inputVariable='answer'/>"));
  CHECK(unset.verdict("no-uninitialized-read") == "unknown");
  CHECK(contains(unset.of("no-uninitialized-read", "reason"), "not settled"));
  CHECK(unset.verdict("no-selection-failure") == "holds");
  // Either the read faults, or it gives the empty text.
  const Checked either = checkProcess(oracleProcess(expecting("$answer.text = 'a'")));
  CHECK(either.verdict("no-unhandled-fault") == "violated");
  CHECK(faultOf(either) == "untrue");
}

TEST_CASE("Oracle's operations insert, replace, remove and rename nodes") {
  const std::string two = copyWith("<item>a</item><item>b</item><note>c</note>");
  const std::string item = "<bpelx:literal><t:item>x</t:item></bpelx:literal>";
  const auto gives = [&](const std::string& edit, const std::string& items) {
    return oracleFault(two + edit +
                       expecting("concat($copy.body/t:item[1], $copy.body/t:item[2], $copy.body/t:item[3]) = '" +
                                 items + "' and count($copy.body/t:item) = " + std::to_string(items.size())));
  };
  CHECK(gives(operation("append", item, "$copy.body"), "abx") == "nothing");
  CHECK(gives(operation("append", item, "$copy.body"), "ab") == "untrue");
  CHECK(gives(operation("append", "$copy.body/t:cash", "$copy.body"), "ab") == "nothing");
  CHECK(gives(operation("insertBefore", item, "$copy.body/t:item"), "xab") == "nothing");
  CHECK(gives(operation("insertBefore", item, "$copy.body/t:item[2]"), "axb") == "nothing");
  CHECK(gives(operation("insertAfter", item, "$copy.body/t:item"), "abx") == "nothing");
  CHECK(gives(operation("insertAfter", item, "$copy.body/t:item[1]"), "axb") == "nothing");
  CHECK(gives(operation("copyList", item, "$copy.body/t:item"), "x") == "nothing");
  CHECK(gives(operation("copyList", "$copy.body/t:cash", "$copy.body/t:item"), "") == "nothing");
  CHECK(gives(operation("remove", "<bpelx:target>$copy.body/t:item[1]</bpelx:target>"), "b") == "nothing");
  CHECK(gives(operation("remove", "<bpelx:target>$copy.body/t:item</bpelx:target>"), "") == "nothing");
  CHECK(oracleFault(two + operation("rename elementTo='t:card'", "<bpelx:target>$copy.body/t:note</bpelx:target>") +
                    expecting("$copy.body/t:card = 'c' and not($copy.body/t:note)")) == "nothing");
}

TEST_CASE("Oracle's operations need their targets") {
  const std::string two = copyWith("<item>a</item><item>b</item>");
  for (const char* name : {"append", "insertBefore", "insertAfter", "copyList"}) {
    CAPTURE(name);
    CHECK(oracleFault(two + operation(name, "$order.body/t:item", "$copy.body/t:note")) == "bpel:selectionFailure");
  }
  CHECK(oracleFault(two + operation("append", "$order.body/t:day", "$copy.body/t:item")) == "bpel:selectionFailure");
  CHECK(oracleFault(operation("remove", "<bpelx:target>$order.body/t:note</bpelx:target>")) == "bpel:selectionFailure");
  CHECK(oracleFault(two + operation("append", "$order.body/t:item", "$copy.body") +
                    expecting("count($copy.body/t:item) = count($order.body/t:item) + 2")) == "nothing");
}

TEST_CASE("the branches of a flowN have their own index, and race on what they share") {
  const auto branches = [](const std::string& body) {
    return checkProcess(oracleProcess(ownActivity(element("bpelx:flowN N='2' indexVariable='n'", body))));
  };
  CHECK(faultOf(branches(expecting("$n = 1 or $n = 2"))) == "nothing");
  CHECK(faultOf(branches(expecting("$n = 1"))) == "untrue");
  CHECK(branches(when("$n = 2")).failures().empty());
  CHECK(branches(assign("string($n)", "$s")).failures() == "no-data-race");
}

TEST_CASE("adapter properties and headers read or write their variables") {
  const auto call = [](const std::string& attributes, const std::string& content) {
    return element("invoke partnerLink='bank' operation='ask' inputVariable='receipt' outputVariable='copy2' " +
                       attributes,
                   content);
  };
  const auto unsetAfter = [](const std::string& activities) {
    const std::string scope = element("scope", "<variables><variable name='copy2' messageType='t:Text'/></variables>" +
                                                   element("sequence", activities));
    return checkProcess(oracleProcess(scope)).verdict("no-uninitialized-read");
  };
  const std::string written =
      element("bpelx:fromProperties", "<bpelx:fromProperty name='jca.file.FileName' variable='s'/>");
  const std::string read = element("bpelx:toProperties", "<bpelx:toProperty name='jca.file.FileName' variable='s'/>");
  CHECK(unsetAfter(call("", written) + call("", read)) == "holds");
  CHECK(unsetAfter(call("", read)) != "holds");
  CHECK(unsetAfter(call("bpelx:outputHeaderVariable='answer'", "") + assign("$answer.text", "$s")) == "holds");
  CHECK(unsetAfter(call("bpelx:inputHeaderVariable='answer'", "")) != "holds");
}

TEST_CASE("an assertion faults exactly when it is false") {
  const auto asserting = [](const std::string& attributes, const std::string& condition) {
    return ownActivity(element("bpelx:assert " + attributes, element("bpelx:expression", condition)));
  };
  CHECK(oracleFault(asserting("faultName='t:f'", "$order.body/t:amount > 0")) == "f");
  CHECK(oracleFault(asserting("faultName='t:f'", "$order.body/t:stars > 0")) == "nothing");
  CHECK(contains(oracleFault(asserting("", "false()")), "assertFailure"));
  const auto calling = [](const std::string& when, const std::string& condition) {
    const std::string assertion = element("bpelx:" + when + " faultName='t:f'", element("bpelx:expression", condition));
    return checkProcess(oracleProcess(
        element("invoke partnerLink='bank' operation='ask' inputVariable='receipt' outputVariable='answer'",
                element("bpelx:" + when + "s", assertion))));
  };
  CHECK(contains(calling("postAssert", "$answer.text = 'a'").events("no-unhandled-fault"), "invoke(ask)"));
  const Checked before = calling("preAssert", "$receipt.text = 'a'");
  CHECK(faultOf(before) == "f");
  CHECK(!contains(before.events("no-unhandled-fault"), "invoke(ask)"));
}

TEST_CASE("skipCondition skips, as an attribute or as a child") {
  const std::string zero = assign("0", "$n");
  CHECK(oracleFault(zero + "<throw faultName='t:f' bpelx:skipCondition='$n = 0'/>") == "nothing");
  CHECK(oracleFault(zero + "<throw faultName='t:f' bpelx:skipCondition='$n = 1'/>") == "f");
  CHECK(oracleFault(zero + element("throw faultName='t:f'", element("bpelx:skipCondition", "$n = 0"))) == "nothing");
}

TEST_CASE("a receive with a time can time out") {
  const auto waiting = [](const std::string& content) {
    return element("receive partnerLink='client' operation='confirm' variable='answer'", content);
  };
  const std::string timed = waiting("<bpelx:for>'PT1M'</bpelx:for>");
  CHECK(contains(oracleFault(timed), "timeout"));
  CHECK(oracleFault(waiting("")) == "nothing");
  CHECK(oracleFault(waiting("<bpelx:for>'-PT1M'</bpelx:for>")) == "nothing");
  CHECK(oracleFault(element("scope", element("faultHandlers", "<catch faultName='bpelx:timeout'><empty/></catch>") +
                                         timed)) == "nothing");
}

TEST_CASE("replay runs a scope again, and the variables around it keep their values") {
  const std::string again = when("$n < 3", ownActivity("<bpelx:replay scope='Try'/>"));
  const std::string counted =
      assign("0", "$n") + element("scope name='Try'", element("sequence", assign("$n + 1", "$n") + again));
  CHECK(oracleFault(counted + ownActivity("<bpelx:dehydrate/>") + expecting("$n = 3")) == "nothing");
  CHECK(oracleFault(counted + expecting("$n = 1")) == "untrue");
}

TEST_CASE("a call fails at run time where a handler would take that, and nowhere else") {
  const auto handledBy = [](const std::string& handler) {
    return oracleFault(
        element("scope", element("faultHandlers", element(handler, "<throw faultName='t:f'/>")) + askBank));
  };
  CHECK(oracleFault(askBank) == "nothing");
  CHECK(handledBy("catchAll") == "f");
  CHECK(handledBy("catch faultName='bpelx:remoteFault'") == "f");
  CHECK(handledBy("catch faultName='bpelx:bindingFault'") == "f");
  CHECK(handledBy("catch faultName='t:other'") == "nothing");
  CHECK(checkProcess(oracleProcess(askBank, "<catchAll><rethrow/></catchAll>")).of("no-unhandled-fault", "findings") ==
        "1");
  const Checked reported =
      checkProcess(oracleProcess(askBank, element("catch faultName='bpelx:remoteFault' faultVariable='why' "
                                                  "faultMessageType='bpelx:RuntimeFaultMessage'",
                                                  assign("$why.summary", "$s"))));
  CHECK(reported.verdict("no-missing-reply") == "violated");
  CHECK(reported.verdict("no-uninitialized-read") == "holds");
}

TEST_CASE("a value from outside is input, so what depends on it is real") {
  for (const char* condition :
       {"ora:getPreference('mode') != 'test'", "dvm:lookupValue('a.dvm', 'x', 'y', 'z', 'none') != 'none'",
        "oraext:generate-guid() != 'a'", "ora:getFlowId() != 5",
        "xp20:year-from-dateTime(xp20:current-dateTime()) > 2030"}) {
    CAPTURE(condition);
    CHECK(oracleFault(expecting(condition)) == "untrue");
  }
  CHECK(oracleFault(expecting("ora:getPreference('mode') = ora:getPreference('mode')")) == "nothing");
  CHECK(oracleFault(expecting("oraext:generate-guid() != ''")) == "nothing");
}

TEST_CASE("Oracle's functions count, select and compare") {
  for (const char* condition :
       {"ora:countNodes('order', 'body', '/t:order/t:item') = count($order.body/t:item)",
        "ora:getElement('copy', 'body', '/t:order/t:item', 2) = 'b'",
        "bpel:getVariableData('copy', 'body', concat('/t:order/t:item[', $n, ']')) = 'b'",
        "oraext:compare-ignore-case('a', 'A') = 0", "oraext:index-within-string('abc', 'c') = 2",
        "oraext:index-within-string('abc', 'x') = -1", "xp20:upper-case('a') = 'A'", "xp20:abs(-2) = 2"}) {
    CAPTURE(condition);
    CHECK(oracleFault(copyWith("<item>a</item><item>b</item>") + assign("2", "$n") + expecting(condition)) ==
          "nothing");
  }
  const Checked own =
      checkProcess(oracleProcess(assign("t:mean(bpel:getVariableData('order', 'body', '/t:order/t:item'))", "$s")));
  CHECK(own.verdict("no-selection-failure") == "unknown");
  CHECK(oracleFault(assign("ora:getAttachmentContent('order', 'body', '/t:order/t:note')", "$s")) ==
        "bpel:selectionFailure");
  CHECK(oracleFault(assign("ora:getElement('order', 'body', '/t:order/t:item', 2)", "$s")) == "bpel:selectionFailure");
}

TEST_CASE("a comment on a handler accepts the reply that it lacks") {
  const std::string call =
      "<invoke partnerLink='bank' operation='ask' inputVariable='receipt' outputVariable='answer'/>";
  const std::string handler = "<catchAll><empty/></catchAll>";
  CHECK(checkProcess(oracleProcess(call + call, handler)).status() == 1);
  const std::string comment = "\n<!-- lowerc-ignore no-missing-reply, no-unhandled-fault: callers time out -->\n";
  CHECK(checkProcess(oracleProcess(call + call, comment + handler)).status() == 0);
}

TEST_CASE("Java may fault, and writes only what it names") {
  const std::string java =
      ownActivity(R"(<bpelx:exec language='java'>setVariableData("s", work()); // "n"</bpelx:exec>)");
  const Checked after = checkProcess(oracleProcess(java + assign("$s", "$receipt.text")));
  CHECK(after.verdict("no-uninitialized-read") == "holds");
  CHECK(faultOf(after) == "unknown");
  const std::string caught = element("scope", "<faultHandlers><catchAll><empty/></catchAll></faultHandlers>" + java);
  CHECK(oracleFault(assign("1", "$n") + caught + expecting("$n = 1")) == "nothing");
  CHECK(oracleFault(assign("'a'", "$s") + caught + expecting("$s = 'a'")) == "unknown");
}

TEST_CASE("Java that only logs, or catches every exception, cannot fault") {
  const auto faultOfJava = [](const std::string& code) {
    return oracleFault(ownActivity(element("bpelx:exec language='java'", code)));
  };
  CHECK(faultOfJava(R"(addAuditTrailEntry("at " + 1); System.out.println("x");)") == "nothing");
  CHECK(faultOfJava("try { work(); } catch (Exception e) { addAuditTrailEntry(e.getMessage()); }") == "nothing");
  CHECK(faultOfJava(R"(try { work(); } catch (Exception e) { setVariableData("s", e.toString()); })") == "nothing");
  CHECK(faultOfJava(R"(try { work(); } catch (Exception e) { setVariableData("n", e.toString()); })") == "unknown");
  CHECK(faultOfJava("try { work(); } catch (Exception e) { throw e; }") == "unknown");
  CHECK(faultOfJava("try { work(); } catch (IOException e) { }") == "unknown");
  CHECK(faultOfJava("try { work(); } catch (Exception e) { } work();") == "unknown");
}

TEST_CASE("a lookup that may repeat an earlier one is no fresh input") {
  const auto twice = [](const std::string& key) {
    const std::string lookup = "dvm:lookupValue('a.dvm', 'x', " + key + ", 'z', 'none')";
    return oracleFault(when(lookup + " = 'Y'", expecting(lookup + " = 'Y'")));
  };
  CHECK(twice("'k'") == "nothing");
  CHECK(twice("$order.body/t:size") == "unknown");
  CHECK(oracleFault(expecting("ora:getFaultName() = 'a'")) == "unknown");
  CHECK(oracleFault(assign("ora:setFlowInstanceTitle('a')", "$s")) == "nothing");
}

TEST_CASE("nothing holds of a call to a subprocess that is not there") {
  const Checked checked = checkProcess(oracleProcess(ownActivity("<bpelx:call target='t:Elsewhere'/>")));
  CHECK(!llvm::is_contained(checked.verdicts(), "violated"));
  CHECK(checked.verdict("no-selection-failure") == "bounded");
}

TEST_CASE("optional input can be assumed, for a run or for an element") {
  const std::string note = assign("$order.body/t:note", "$s");
  const std::string rush = assign("$order.body/@rush", "$s");
  const auto assuming = [](const std::string& what, const std::string& activities) {
    return faultOf(checkProcess(oracleProcess(activities), "", {"--assume-present", what}));
  };
  CHECK(oracleFault(note) == "bpel:selectionFailure");
  CHECK(assuming("all", note + rush) == "nothing");
  CHECK(assuming("note", note) == "nothing");
  CHECK(assuming("note", note + rush) == "bpel:selectionFailure");
  CHECK(assuming("order/note", note) == "nothing");
  CHECK(assuming("body/note", note) == "nothing");
  CHECK(assuming("@rush", rush) == "nothing");
  CHECK(assuming("all", expecting("$order.body/t:note")) == "untrue");
  CHECK(assuming("all", assign("$order.body/t:card", "$s")) == "bpel:selectionFailure");
  CHECK(oracleFault("<!-- lowerc-assume-present t:note: the gateway fills it in -->" + note) == "nothing");
  CHECK(contains(checkProcess(oracleProcess(note), "", {"--assume-present", "noet"}).text(), "noet changes nothing"));
  CHECK(checkProcess(oracleProcess("<!-- lowerc-assume-present noet: it is sent -->")).codes() == "bad-ignore");
  const Checked unexplained = checkProcess(oracleProcess("<!-- lowerc-assume-present note -->" + note));
  CHECK(faultOf(unexplained) == "bpel:selectionFailure");
  CHECK(contains(unexplained.codes(), "bad-ignore"));
}

} // namespace
} // namespace lowerc::test
