// What conditions, copies and schemas mean.
#include "ir/core/source.h"
#include "tests/support/processes.h"

namespace lowerc::test {
namespace {

/// "always", "never" or "sometimes", by whether each side of an `if` on the condition can run; else "unknown".
/// `#` stands for the order's body.
std::string howOften(const std::string& condition, const std::string& before = "") {
  const std::string branches = "<empty name='Then'/><else><empty name='Else'/></else>";
  const Checked checked = checkShop(before + when(replaceAll(condition, "#", "$order.body/t:"), branches),
                                    "property yes: EF at(Then)\nproperty no: EF at(Else)");
  const std::string both = checked.verdict("yes") + " " + checked.verdict("no");
  if (both == "holds holds") {
    return "sometimes";
  }
  return both == "holds violated"    ? "always"
         : both == "violated holds"  ? "never"
         : contains(both, "unknown") ? "unknown"
                                     : both;
}

std::string literalOrder(const std::string& content) {
  return "<assign><copy><from><literal><t:order>" + content +
         "</t:order></literal></from><to variable='copy' part='body'/></copy></assign>";
}

TEST_CASE("comparisons with constants exclude one another exactly") {
  CHECK(howOften("#amount < 10000") == "sometimes");
  CHECK(howOften("#amount < 10000 and #amount >= 10000") == "never");
  CHECK(howOften("#amount < 10000 or #amount >= 10000") == "always");
  CHECK(howOften("#amount <= 800 and #amount >= 800") == "sometimes");
  CHECK(howOften("#amount > 1 and #amount < 2") == "never");
  CHECK(howOften("#price > 1 and #price < 1.01") == "sometimes");
  CHECK(howOften("#amount = #limit and #amount < 0 and #limit > 0") == "never");
  CHECK(howOften("#amount != #limit and #amount > 7 and #limit > 7") == "sometimes");
}

TEST_CASE("input keeps to its schema") {
  CHECK(howOften("#amount > 2147483647") == "never");
  CHECK(howOften("#stars >= 1 and #stars <= 5") == "always");
  CHECK(howOften("#stars = 5") == "sometimes");
  CHECK(howOften("#size = 'S' or #size = 'L'") == "always");
  CHECK(howOften("#card and #cash") == "never");
  CHECK(howOften("#card or #cash") == "always");
  CHECK(howOften("#note") == "sometimes");
  CHECK(howOften("$order.body/@rush = 'true'") == "sometimes");
  CHECK(howOften("$order.body/amount") == "never");
  CHECK(howOften("#weight < 0 or #weight >= 0") == "sometimes");
}

TEST_CASE("repeated elements are counted and indexed") {
  CHECK(howOften("count(#item) >= 1") == "always");
  CHECK(howOften("count(#item) = 3") == "sometimes");
  CHECK(howOften("#item[3] and count(#item) < 3") == "never");
  CHECK(howOften("count(#note) + count(#amount) > 2") == "never");
}

TEST_CASE("XPath converts between its types") {
  CHECK(howOften("#note = 'x' or #note != 'x'") == "sometimes");
  CHECK(howOften("string(#note) = 'x' or string(#note) != 'x'") == "always");
  CHECK(howOften("#note > 5 and #note = 'many'") == "never");
  CHECK(howOften("#note = 7 and #note != '7'") == "sometimes");
  CHECK(howOften("string-length(#note) > 0 and #note = ''") == "never");
  CHECK(howOften("#amount = '7' and #amount != 7") == "never");
  CHECK(howOften("'false' and not(0) and 1 = true() and '1.0' = 1 and '1.0' != '1' and not('a' < 'b')") == "always");
  CHECK(howOften("2 + 3 * 4 = 14 and 7 mod 4 = 3 and - - 1 = 1 and 6 div 3 = 2 and 2 > 1 = true()") == "always");
  CHECK(howOften("concat($s, '-', $n + 1) = 'ab-3' and contains($s, 'b') and starts-with($s, 'a')",
                 assign("'ab'", "$s") + assign("2", "$n")) == "always");
}

TEST_CASE("a comparison with a list holds if it does for some item") {
  CHECK(howOften("#item = 'x'") == "sometimes");
  CHECK(howOften("#item[. = 'x']") == "sometimes");
  CHECK(howOften("#item[2] = 'x' and not(#item = 'x')") == "never");
  CHECK(howOften("#item[last()]") == "always");
  CHECK(howOften("count(#item) > 1000") == "sometimes");
}

TEST_CASE("numbers are doubles, and texts keep to the forms of their types") {
  CHECK(howOften("0.1 + 0.2 = 0.3") == "never");
  CHECK(howOften("number('+7') = 7 and number('1.0E7') = 10000000") == "always");
  CHECK(howOften("#day = 'never'") == "never");
  CHECK(howOften("#amount = 7 and #amount != '7'") == "sometimes");
  CHECK(howOften("$order.body/@rush and $order.body/@rush != 'true' and $order.body/@rush != 'false'") == "sometimes");
}

TEST_CASE("a process that declares XPath 2.0 compares texts as strings") {
  const std::string process = shopProcess(assign("'10'", "$s") + when("$s < '9'"));
  CHECK(checkProcess(process).verdict("no-dead-activity") == "violated");
  const std::string language = "expressionLanguage='urn:oasis:names:tc:wsbpel:2.0:sublang:xpath2.0' name=\"shop\"";
  CHECK(checkProcess(replaceAll(process, "name=\"shop\"", language)).failures().empty());
  CHECK(howOften("every $i in (1, 2) satisfies $i < 3") == "always");
  CHECK(howOften("some $each in #item satisfies $each = 'x'") == "sometimes");
}

TEST_CASE("a loop over a list is proved for any length, and its off-by-one is found") {
  const auto loop = [](const std::string& condition) {
    return checkShop(assign("1", "$n") + "<while><condition>" + condition + "</condition><sequence>" +
                     assign("$order.body/t:item[$n]", "$s") + assign("$n + 1", "$n") + "</sequence></while>");
  };
  CHECK(loop("count($order.body/t:item) >= $n").verdict("no-selection-failure") == "holds");
  CHECK(loop("count($order.body/t:item) + 1 >= $n").verdict("no-selection-failure") == "violated");
}

TEST_CASE("a search of a long list agrees with the condition that guards it") {
  const auto failure = [](const std::string& guard, const std::string& activities) {
    const std::string all = assign("$order.body/t:day", "$s") + when(guard, "<sequence>" + activities + "</sequence>");
    return checkShop(replaceAll(all, "#", "$order.body/t:item")).verdict("no-selection-failure");
  };
  const auto copy = [](const std::string& from) { return assign(from, "$receipt.text"); };
  CHECK(failure("#[. = 'x']", copy("#[. = 'x'][1]")) == "holds");
  CHECK(failure("#[. = $s]", copy("(#[. = $s])[last()]")) == "holds");
  CHECK(failure("count(#[. = 'x']) = 1", copy("#[. = 'x']")) == "holds");
  CHECK(failure("#[. = 'x']", copy("#[. = 'x']")) == "violated");
  CHECK(failure("#[. = 'x']", copy("#[. = 'y'][1]")) == "violated");
  CHECK(failure("#[t:lucky()]", copy("#[t:lucky()][1]")) == "unknown");

  std::string copies;
  for (int each = 0; each < 30; ++each) {
    copies += copy("#[. = 'x']");
  }
  CHECK(failure("count(#[. = 'x']) = 1", replaceAll(copies, "</assign><assign>", "")) == "holds");

  const std::string later = "#[. = $s] and #[1] != $s and #[2] != $s";
  CHECK(failure(later, copy("#[. = $s][1]")) == "holds");
  CHECK(failure(later, assign("'y'", "$s") + copy("#[. = $s][1]")) != "holds");
  CHECK(failure(later, assign("'y'", "#[3]") + copy("#[. = $s][1]")) != "holds");
}

TEST_CASE("an unknown function in a predicate may give another value for each item") {
  for (const std::string predicate :
       {"t:coin() = 1", "generate-id() = 'a'", "#day[. = t:coin()]", "bpel:coin() = 1", "ora:generateGUID() = 'a'"}) {
    CAPTURE(predicate);
    CHECK(howOften("count(#item) = 2 and count(#item[" + predicate + "]) = 1") == "unknown");
  }
  CHECK(howOften("count(#item[position() > 2][number(t:coin())]) > 1") == "unknown");
  CHECK(howOften("count(#item) = 2 and count(#item[string-length(#day) > 1]) = 1") == "never");
}

TEST_CASE("a loop over the items that a search finds is proved for any length") {
  const auto loop = [](const std::string& more) {
    const std::string found = "$order.body/t:item[. = 'x']";
    return checkShop(assign("1", "$n") + "<while><condition>count(" + found + ")" + more +
                     " >= $n</condition><sequence>" + assign(found + "[$n]", "$s") + assign("$n + 1", "$n") +
                     "</sequence></while>");
  };
  CHECK(loop("").verdict("no-selection-failure") == "holds");
  CHECK(loop(" + 1").verdict("no-selection-failure") == "violated");
}

TEST_CASE("a range of integers of any length is counted exactly") {
  const std::string length = assign("count($order.body/t:item)", "$n");
  CHECK(howOften("count(1 to $n) = $n", length) == "always");
  CHECK(howOften("count(for $k in 1 to $n return $k) = $n", length) == "always");
}

TEST_CASE("a position in a set that ends in a list selects one node") {
  const auto loop = [](const std::string& last) {
    return checkShop(
        "<forEach counterName='i' parallel='no'><startCounterValue>1</startCounterValue><finalCounterValue>"
        "count($order.body/t:item) + " +
        last + "</finalCounterValue><scope>" + assign("($order.body/t:day | $order.body/t:item)[$i]", "$s") +
        "</scope></forEach>");
  };
  CHECK(loop("1").verdict("no-selection-failure") == "holds");
  CHECK(loop("2").verdict("no-selection-failure") == "violated");
}

TEST_CASE("a variable of any numeric type is a position in a predicate") {
  const std::string process = shopProcess(assign("1", "$n") + assign("$order.body/t:item[$n]", "$s"));
  for (const std::string type : {"xsd:integer", "xsd:long", "xsd:double"}) {
    const Checked checked = checkProcess(replaceAll(process, "xsd:int", type));
    CHECK(checked.failures().empty());
    CHECK(checked.codes() == "non-standard");
  }
  CHECK(checkProcess(replaceAll(process, "xsd:int", "xsd:string")).verdict("no-selection-failure") == "violated");
}

TEST_CASE("a type that nothing defines gets one warning") {
  const Scratch scratch;
  scratch.write("shop.wsdl", replaceAll(ir::readBytes(projectPath("tests/models/shop.wsdl")), "type=\"t:Size\"",
                                        "type=\"t:Missing\""));
  for (const std::string& activity : {std::string(), when("$order.body/t:size/t:a = 'x' or $order.body/t:size = 1")}) {
    CHECK(Checked({"check", scratch.write("shop.bpel", shopProcess(activity))}).codes() == "unknown-type");
  }
}

TEST_CASE("what is not worked out is warned of, and gives no verdict that rests on it") {
  CHECK(howOften("t:lucky()") == "unknown");
  const Checked checked = checkShop(when("t:lucky()", "<throw faultName='t:unlucky'/>"));
  CHECK(checked.codes() == "approximation");
  CHECK(checked.failures() == "no-missing-reply? no-unhandled-fault? no-dead-activity?");
  CHECK(checked.status() == 3);
}

TEST_CASE("an unknown value that reaches no condition costs nothing") {
  CHECK(checkShop(assign("current-dateTime()", "$receipt.text") + assign("$order.body/t:amount * 3", "$n"))
            .failures()
            .empty());
}

TEST_CASE("tests between inputs are settled by real values where some will do") {
  CHECK(howOften("#amount < #limit") == "sometimes");
  CHECK(howOften("#amount mod 2 = 0") == "sometimes");
  CHECK(howOften("#amount < #limit and #limit < #amount") == "never");
  CHECK(checkShop(when("$order.body/t:amount < $order.body/t:limit")).failures().empty());
}

TEST_CASE("reading what was never written is a fault, unless and or or stops first") {
  CHECK(contains(checkShop(when("$n = 1")).events("no-uninitialized-read"), "a standard fault: n has no value yet"));
  CHECK(checkShop(when("true() or $n = 1")).verdict("no-uninitialized-read") == "holds");
  CHECK(checkShop(when("$order.body/t:note", assign("1", "$n")) + when("$order.body/t:note and $n = 1"))
            .failures()
            .empty());
  CHECK(checkShop(when("$order.body/t:note", assign("1", "$n")) + when("$n = 1")).verdict("no-uninitialized-read") ==
        "violated");
}

TEST_CASE("an expression has no context node") {
  CHECK(contains(checkShop(when("amount = 1")).events("no-unhandled-fault"), "bpel:subLanguageExecutionFault"));
}

TEST_CASE("a copy must select exactly one node on each side") {
  const auto failure = [](const std::string& activities) {
    const std::string events = checkShop(activities).events("no-selection-failure");
    return events.empty() ? events : events.substr(events.rfind(": ") + 2);
  };
  CHECK(failure(assign("$order.body/t:amount", "$s")).empty());
  CHECK(failure(assign("$order.body/t:note", "$s")) == "order.body/note is missing from the message Order)");
  CHECK(failure(assign("$order.body/t:item", "$s")) == "there is more than one order.body/item)");
  CHECK(failure(assign("$order.body/t:item[1]", "$s")).empty());
  CHECK(failure(assign("1", "$copy.body/t:amount")) == "copy.body/amount is missing from the message Order)");
  CHECK(failure(literalOrder("<t:amount/>") + assign("1", "$copy.body/t:amount")).empty());
  CHECK(failure(literalOrder("<t:amount/>") + assign("1", "$copy.body") + assign("1", "$copy.body/t:amount")) ==
        "copy.body/amount is missing from the message Order)");
  CHECK(failure("<assign><copy ignoreMissingFromData='yes'><from>$order.body/t:note</from><to>$s</to></copy></assign>")
            .empty());
}

TEST_CASE("copies carry what is named in their targets") {
  const std::string whole = "<assign><copy><from variable='order'/><to variable='copy'/></copy></assign>";
  const std::string query = "<assign><copy><from variable='order' "
                            "part='body'><query>/t:order/t:amount</query></from><to variable='n'/></copy></assign>";
  CHECK(howOften("$copy.body/t:amount = #amount and boolean($copy.body/t:note) = boolean(#note)", whole) == "always");
  CHECK(howOften("$n > 3 and #amount < 3", query) == "never");
  CHECK(howOften("$copy.body/t:note > 3 and #amount < 3",
                 literalOrder("<t:note/>") + assign("$order.body/t:amount", "$copy.body/t:note")) == "never");
  CHECK(howOften("$copy.body/t:item[2] = 'b' and not($copy.body/t:note)",
                 literalOrder("<t:item>a</t:item><t:item>b</t:item>")) == "always");
}

TEST_CASE("an assign is all or nothing, and its copies see one another") {
  const std::string copies = "<copy><from>2</from><to>$n</to></copy><copy><from>$n * 3</from><to>$n</to></copy>";
  CHECK(howOften("$n = 6", "<assign>" + copies + "</assign>") == "always");
  CHECK(howOften("$n = 1", assign("1", "$n") +
                               "<scope><faultHandlers><catchAll><empty/></catchAll></faultHandlers><assign>" + copies +
                               "<copy><from>$s</from><to>$n</to></copy></assign></scope>") == "always");
}

TEST_CASE("a variable that is copied into itself is lowered in finite time") {
  CHECK(checkShop(literalOrder("<t:note><t:note/></t:note>") + assign("$copy.body/t:note", "$copy.body") +
                  assign("$copy.body/t:note", "$s"))
            .verdict("no-selection-failure") != "violated");
}

TEST_CASE("a partner learns from data that the process only passes on") {
  const std::string ask =
      "<invoke partnerLink='bank' operation='ask' inputVariable='receipt' outputVariable='answer'/>";
  const std::string echo = when("$answer.text = 'yes'", assign("$order.body/t:item[1]", "$receipt.text"));
  const std::string knows = "predicate yes = bank.sent.ask.text = 'yes'\nproperty may_learn: EF K(client, yes)\n"
                            "property always_learns: AG (yes and completed(Answer) -> K(client, yes))";
  CHECK(checkShop(ask + when("$answer.text = 'yes'"), knows).failures() == "may_learn always_learns");
  // It cannot tell an echo of 'ok' from the plain receipt.
  CHECK(checkShop(ask + echo, knows).failures() == "always_learns");
}

} // namespace
} // namespace lowerc::test
