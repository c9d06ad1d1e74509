// What scopes, their handlers and forEach mean, as the whole set of ways in which a process can run.
#include "ir/core/diagnostics.h"
#include "tests/support/processes.h"
#include "tests/support/runs.h"
#include "tests/support/scope_oracle.h"

namespace lowerc::test {
namespace {

constexpr const char* fail = "<throw faultName='t:f'/>";

std::string inOrder(const std::string& activities) {
  return element("sequence", activities);
}

std::string catching(const std::string& handler, const std::string& body) {
  return element("scope", element("faultHandlers", element("catchAll", handler)) + inOrder(body));
}

std::string undoable(const std::string& name, const std::string& handler, const std::string& body) {
  return element("scope name='" + name + "'", element("compensationHandler", handler) + body);
}

std::string forEach(const std::string& parallel, const std::string& last, const std::string& scope,
                    const std::string& completion = "") {
  return element("forEach counterName='i' parallel='" + parallel + "'",
                 element("startCounterValue", "1") + element("finalCounterValue", last) +
                     (completion.empty() ? "" : element("completionCondition", completion)) + scope);
}

/// Runs the mark `a` if the value is 1, `b` if 2, and `c` if 3.
std::string spell(const std::string& value) {
  return inOrder(when(value + " = 1", marks("a")) + when(value + " = 2", marks("b")) +
                 when(value + " = 3", marks("c")));
}

void compareWithTheStandard(Term (*generate)(unsigned), int rounds) {
  int compared = 0;
  int branching = 0;
  for (int seed = 0; compared < rounds; ++seed) {
    const Term term = generate(seed);
    INFO("seed ", seed, "\n", bpelOf(term));
    if (const std::set<std::string> allowed = waysByTheStandard(term); !allowed.empty()) {
      REQUIRE(runsOf(bpelOf(term)) == ir::join({allowed.begin(), allowed.end()}, " "));
      ++compared;
      branching += allowed.size() > 1 ? 1 : 0;
    }
  }
  CHECK(branching * 3 > compared);
}

TEST_CASE("random scopes, faults and compensation run in exactly the ways that the standard allows") {
  compareWithTheStandard(randomScopes, randomRounds(150));
}

TEST_CASE("random compensation that faults or is terminated runs in exactly the ways that the standard allows") {
  compareWithTheStandard(randomRetriedCompensation, randomRounds(40));
}

TEST_CASE("compensation undoes what completed, the latest first, and only once") {
  const std::string steps = undoable("A", marks("x"), marks("a")) + undoable("B", marks("y"), marks("b"));
  CHECK(runsOf(steps) == "ab");
  CHECK(runsOf(steps + fail + undoable("C", marks("z"), marks("c"))) == "abyx!f");
  CHECK(runsOf(catching(inOrder("<compensateScope target='A'/><compensate/><compensate/>"), steps + fail)) == "abxy");
  CHECK(runsOf(catching(marks("h"), steps + fail)) == "abh");
}

TEST_CASE("compensation undoes a scope before one that it depends on through a link, whichever completed first") {
  const auto from = [](const std::string& link) { return "<sources><source linkName='" + link + "'/></sources>"; };
  const auto to = [](const std::string& link) { return "<targets><target linkName='" + link + "'/></targets>"; };
  const auto linked = [](const std::string& links, const std::string& branches) {
    return element("flow", element("links", links) + branches);
  };
  const std::string link = "<link name='l'/>";
  const std::string first = element("scope", inOrder(undoable("A", marks("x"), from("l") + "<empty/>") + "<empty/>"));
  const std::string second = undoable("B", marks("y"), element("empty", to("l")));
  CHECK(runsOf(linked(link, first + second) + fail) == "yx!f");
  CHECK(runsOf(linked(link, first + inOrder(element("empty", to("l")) + undoable("B", marks("y"), "<empty/>"))) +
               fail) == "yx!f");
  const std::string middle =
      undoable("B", marks("y"), inOrder(element("empty", from("k")) + element("empty", to("l"))));
  const std::string last = undoable("C", marks("z"), element("empty", to("k")));
  CHECK(runsOf(linked(link + "<link name='k'/>", first + middle + last) + fail) == "zyx!f");
  const std::string round = inOrder(assign("$n + 1", "$n") + linked(link, first + second));
  CHECK(runsOf(assign("0", "$n") + element("while", "<condition>$n != 2</condition>" + round) + fail) == "yxyx!f");
}

TEST_CASE("a compensation handler sees its scope's variables as each run left them, and others as they are") {
  const std::string loop = forEach("no", "3", undoable("A", inOrder(spell("$i") + spell("$n")), "<empty/>"));
  CHECK(runsOf(assign("1", "$n") + loop + assign("3", "$n") + fail) == "ccbcac!f");
  const std::string nested = forEach("no", "2", element("scope", undoable("A", spell("$i"), "<empty/>")));
  CHECK(runsOf(nested + fail) == "ba!f");
}

TEST_CASE("a compensation handler sees its scope's partner links as each run left them") {
  const std::string log = "<invoke partnerLink='own' operation='log' inputVariable='receipt'/>";
  const auto address = [](const std::string& text) {
    return "<assign><copy><from><literal>" + text + "</literal></from><to partnerLink='own'/></copy></assign>";
  };
  const std::string scope =
      element("scope",
              "<partnerLinks><partnerLink name='own' partnerLinkType='t:BankLink' partnerRole='bank'/></partnerLinks>" +
                  element("compensationHandler", log) +
                  inOrder(when("$i = 1", address("urn:a")) + when("$i = 2", address("urn:b"))));
  CHECK(
      checkShop(catching("<compensate/>", forEach("no", "2", scope) + fail), "property first: never address(\"urn:a\")")
          .failures() == "first");
}

TEST_CASE("a fault in one compensation handler uninstalls the rest of its group, and no others") {
  const std::string steps = undoable("B", marks("y"), "<empty/>") +
                            forEach("no", "2", undoable("A", inOrder(spell("$i") + when("$i = 2", fail)), "<empty/>"));
  const auto retrying = [&](const std::string& first) {
    return runsOf(catching(inOrder(catching(marks("h"), first) + "<compensate/>"), steps + fail));
  };
  CHECK(retrying("<compensateScope target='A'/>") == "bhy");
  CHECK(retrying("<compensate/>") == "bh");
  CHECK(retrying("<compensateScope target='B'/>") == "yb!f");
}

TEST_CASE("terminating a compensate terminates the handler that it runs, and uninstalls the rest") {
  const auto cutShort = [](const std::string& steps, const std::string& after = "") {
    const std::string attempt = catching(marks("h"), element("flow", std::string("<compensate/>") + fail));
    return runsOf(catching(inOrder(attempt + after), steps + fail));
  };
  const std::string plain = undoable("A", marks("xy"), "<empty/>");
  CHECK(cutShort(plain) == "h xh xyh");
  CHECK(cutShort(element("scope", plain)) == "h xh xyh");
  CHECK(cutShort(undoable("A", element("flow", marks("x") + marks("y")), "<empty/>")) == "h xh xyh yh yxh");
  CHECK(cutShort(undoable("B", marks("z"), "<empty/>") + plain, "<compensate/>") == "h hxyz xh xyh xyzh");
  CHECK(cutShort(undoable("A", element("scope", element("terminationHandler", marks("t")) + marks("xy")),
                          "<empty/>")) == "h th xth xyh");
  CHECK(cutShort(undoable("A", catching(marks("xy"), fail), "<empty/>")) == "h xyh");
}

TEST_CASE("a default fault handler finishes its compensation although its scope is terminated") {
  const std::string scope = element("scope", inOrder(undoable("A", marks("xy"), marks("a")) + fail));
  CHECK(runsOf(catching(marks("h"), element("flow", scope + fail))) == "ah axyh h");
}

TEST_CASE("a compensation handler that is terminated stops waiting for its message") {
  const std::string confirm = "<receive partnerLink='client' operation='confirm' variable='answer'/>";
  const std::string attempt = catching(confirm, element("flow", std::string("<compensate/>") + fail));
  CHECK(checkShop(catching(attempt, undoable("A", confirm, "<empty/>") + fail)).failures().empty());
}

TEST_CASE("a completion condition terminates the compensation in another branch") {
  const std::string branches =
      forEach("yes", "2", element("scope", when("$i = 1", "<compensate/>")), element("branches", "1"));
  CHECK(runsOf(catching(inOrder(branches + marks("z")), undoable("A", marks("xy"), "<empty/>") + fail)) == "xyz xz z");
}

TEST_CASE("more completed runs than can be kept is a bound") {
  const std::string loop = forEach("no", "4", undoable("A", marks("x"), marks("a"))) + fail;
  CHECK(runsOf(loop) == "aaaa!bound");
  CHECK(runsOf(loop, "--bound=compensations=4") == "aaaaxxxx!f");
}

TEST_CASE("a termination handler runs only if its scope is cut short, and its own fault goes nowhere") {
  const std::string scope = element("scope", element("terminationHandler", inOrder(marks("t") + fail)) + marks("ab"));
  CHECK(runsOf(catching(marks("h"), element("flow", scope + "<throw faultName='t:g'/>"))) == "abh ath h th");
}

TEST_CASE("a fault that reaches a scope after its termination has begun may be handled or dropped") {
  const std::string source = "<empty name='a'><sources><source linkName='l'/></sources></empty>";
  const std::string scope =
      element("scope", element("faultHandlers", element("catchAll", marks("h"))) +
                           element("terminationHandler", marks("t")) + catching(inOrder(source + fail), fail));
  const std::string beside = "<throw faultName='t:g'><targets><target linkName='l'/></targets></throw>";
  CHECK(runsOf(element("flow", "<links><link name='l'/></links>" + scope + beside)) == "ah!g at!g");
}

TEST_CASE("what is beside a faulting scope runs on until the handlers within that have finished") {
  const std::string inner = element("scope", element("terminationHandler", marks("t")) + marks("b"));
  CHECK(runsOf(element("flow", element("scope", element("flow", inner + fail)) + marks("a"))) ==
        "!f a!f ab!f at!f b!f ba!f t!f ta!f");
}

TEST_CASE("rethrow passes on the data as it was thrown") {
  const std::string variable = "<variables><variable name='d' element='t:detail'/></variables>";
  const std::string catchData = "catch faultName='t:f' faultVariable='e' faultElement='t:detail'";
  const std::string inner = element(
      "scope", variable + element("faultHandlers", element(catchData, inOrder(assign("2", "$e") + "<rethrow/>"))) +
                   inOrder(assign("1", "$d") + "<throw faultName='t:f' faultVariable='d'/>"));
  CHECK(runsOf(element("scope", element("faultHandlers", element(catchData, spell("$e"))) + inner)) == "a");
}

TEST_CASE("exitOnStandardFault applies where the fault arrives") {
  const std::string raise = "<throw faultName='bpel:selectionFailure'/>";
  const auto strict = [](const std::string& body) { return element("scope exitOnStandardFault='yes'", body); };
  const auto lenient = [](const std::string& body) { return element("scope exitOnStandardFault='no'", body); };
  CHECK(runsOf(catching(marks("h"), strict(raise))) == "!bpel:selectionFailure!exit");
  CHECK(runsOf(catching(marks("h"), strict(lenient(raise)))) == "!bpel:selectionFailure!exit");
  CHECK(runsOf(strict(lenient(catching(marks("h"), raise)))) == "h");
  CHECK(runsOf(catching(marks("h"), strict(fail))) == "h");
}

TEST_CASE("isolated scopes that share a variable run one after the other") {
  const auto both = [](const std::string& tag, const std::string& variable) {
    return element("flow", element(tag, inOrder(marks("a") + assign("1", "$n") + marks("b"))) +
                               element(tag, inOrder(assign("2", variable) + marks("c"))));
  };
  CHECK(runsOf(both("scope isolated='yes'", "$n")) == "abc cab");
  CHECK(runsOf(both("scope isolated='yes'", "$m")) == "abc acb cab");
  CHECK(checkProcess(closedProcess(both("scope isolated='yes'", "$n"))).failures().empty());
  CHECK(checkProcess(closedProcess(both("scope", "$n"))).failures() == "no-data-race");
}

TEST_CASE("isolated scopes that only read a variable may overlap") {
  const auto isolated = [](const std::string& body) { return element("scope isolated='yes'", body); };
  const std::string reader = isolated(when("$n = 1", marks("ab")));
  CHECK(runsOf(assign("1", "$n") + element("flow", reader + isolated(when("$n = 1", marks("c"))))) == "abc acb cab");
  CHECK(runsOf(assign("1", "$n") + element("flow", reader + isolated(inOrder(assign("1", "$n") + marks("c"))))) ==
        "abc cab");
}

TEST_CASE("isolation covers the address of a partner link") {
  const auto calling = [](const std::string& tag, const std::string& address) {
    return element(tag, inOrder("<assign><copy><from><literal>" + address +
                                "</literal></from><to partnerLink='bank'/></copy></assign>"
                                "<invoke partnerLink='bank' operation='log' inputVariable='receipt'/>"));
  };
  const auto once = [&](const std::string& tag) {
    return checkShop(element("flow", calling(tag, "urn:a") + calling(tag, "urn:b")), R"(property once: automaton {
      start none offending twice
      none -> one on address("urn:a")
      one -> twice on address("urn:a") })")
        .verdict("once");
  };
  CHECK(once("scope isolated='yes'") == "holds");
  CHECK(once("scope") == "violated");
}

TEST_CASE("an isolated scope gives up its variables however it ends, and hides its links until then") {
  const std::string failing = element("scope isolated='yes'", inOrder(assign("1", "$n") + fail));
  const std::string other = element("scope isolated='yes'", inOrder(assign("2", "$n") + marks("c")));
  CHECK(runsOf(element("flow", catching(marks("h"), failing) + other)) == "ch hc");
  const std::string source = "<empty name='a'><sources><source linkName='l'/></sources></empty>";
  const std::string target = "<empty name='c'><targets><target linkName='l'/></targets></empty>";
  CHECK(runsOf(element("flow", "<links><link name='l'/></links>" +
                                   element("scope isolated='yes'", inOrder(source + marks("b"))) + target)) == "abc");
}

TEST_CASE("a forEach gives each run its own counter") {
  CHECK(runsOf(forEach("no", "3", element("scope", inOrder(spell("$i") + assign("7", "$i"))))) == "abc");
  CHECK(runsOf(forEach("no", "0", element("scope", marks("x")))).empty());
  CHECK(runsOf(forEach("yes", "2", element("scope", spell("$i")))) == "ab ba");
  CHECK(runsOf(forEach("no", "-1", element("scope", marks("x")))) == "!bpel:invalidExpressionValue");
  CHECK(runsOf(forEach("no", "1.5", element("scope", marks("x")))) == "!bpel:invalidExpressionValue");
}

TEST_CASE("a parallel forEach with a computed count has a bound") {
  const std::string loop = forEach("yes", "$n", element("scope", marks("x")));
  CHECK(runsOf(assign("2", "$n") + loop) == "xx");
  CHECK(runsOf(assign("4", "$n") + loop) == "!bound");
  CHECK(runsOf(assign("4", "$n") + loop, "--bound=branches=4") == "xxxx");
  CHECK(checkProcess(closedProcess(assign("4", "$n") + loop)).verdict("deadlock-free") == "bounded");
}

TEST_CASE("a completion condition ends a forEach early, or fails") {
  const std::string plain = element("scope", spell("$i"));
  const std::string failingOnce = catching(marks("h"), when("$i = 1", fail) + spell("$i"));
  const auto successes = [](const std::string& count) {
    return element("branches successfulBranchesOnly='yes'", count);
  };
  CHECK(runsOf(forEach("no", "3", plain, element("branches", "2"))) == "ab");
  CHECK(runsOf(forEach("no", "3", plain, element("branches", "4"))) == "!bpel:invalidBranchCondition");
  CHECK(runsOf(forEach("no", "3", failingOnce, element("branches", "2"))) == "hb");
  CHECK(runsOf(forEach("no", "3", failingOnce, successes("2"))) == "hbc");
  CHECK(runsOf(forEach("no", "3", failingOnce, successes("3"))) == "h!bpel:completionConditionFailure");
  CHECK(runsOf(forEach("yes", "2", plain, element("branches", "1")) + marks("z")) == "abz az baz bz");
}

TEST_CASE("an alarm fires at most once, while its scope's activity runs, and the scope waits for it") {
  const auto withAlarm = [](const std::string& time, const std::string& handler) {
    return element("scope",
                   element("eventHandlers", element("onAlarm", time + element("scope", handler))) + marks("a"));
  };
  CHECK(runsOf(withAlarm("<for>'PT1S'</for>", marks("x")) + marks("z")) == "axz az xaz");
  CHECK(runsOf(withAlarm("<for>'PT1S'</for>", fail)) == "!f a a!f");
  CHECK(runsOf(withAlarm("<for>'soon'</for>", marks("x"))) == "!bpel:invalidExpressionValue");
  CHECK(runsOf(withAlarm("<repeatEvery>'PT1S'</repeatEvery>", "<empty/>")) == "!bound a a!bound");
}

std::string alarmAfter(const std::string& duration, const std::string& handler) {
  return element("onAlarm", element("for", "'" + duration + "'") + element("scope", handler));
}

std::string waitLasting(const std::string& duration) {
  return element("wait", element("for", "'" + duration + "'"));
}

TEST_CASE("a constant alarm fires before the later timers that are set within its scope") {
  const auto withAlarms = [](const std::string& alarms, const std::string& body) {
    return element("scope", element("eventHandlers", alarms) + body);
  };
  const std::string minute = alarmAfter("PT1M", marks("m"));
  CHECK(runsOf(withAlarms(alarmAfter("PT1H", marks("h")) + minute, "<empty/>")) == " hm m mh");
  CHECK(runsOf(withAlarms(minute, waitLasting("PT1H"))) == "m");
  CHECK(runsOf(withAlarms(minute, waitLasting("PT1S"))) == " m");
  CHECK(runsOf(withAlarms(minute, withAlarms(alarmAfter("PT1H", marks("h")), "<empty/>"))) == " hm m mh");
  CHECK(runsOf(withAlarms(alarmAfter("PT1M", fail), waitLasting("PT1H")) + marks("z")) == "!f");
  // Once the scope has faulted, its alarm holds nothing back.
  const std::string slow = catching(inOrder(waitLasting("PT1H") + marks("w")), fail);
  CHECK(checkProcess(closedProcess(withAlarms(minute, element("flow", slow + fail)))).verdict("deadlock-free") ==
        "holds");
}

TEST_CASE("an alarm repeats only at an interval of more than zero") {
  const auto every = [](const std::string& interval) {
    const std::string alarm = element("onAlarm", element("repeatEvery", interval) + "<scope><empty/></scope>");
    return runsOf(element("scope", element("eventHandlers", alarm) + marks("a")));
  };
  CHECK(every("'PT0S'") == "!bpel:invalidExpressionValue");
  CHECK(every("'-P1D'") == "!bpel:invalidExpressionValue");
  CHECK(every("'P0DT0.01S'") == "!bound a a!bound");
}

TEST_CASE("setting an alarm reads its expression, which races with other branches but not with its own scope") {
  const std::string alarm =
      element("eventHandlers", "<onAlarm><for>concat('PT', $n, 'S')</for><scope><empty/></scope></onAlarm>");
  const auto beside = [&](const std::string& own, const std::string& other) {
    return checkProcess(closedProcess(assign("1", "$n") + element("flow", element("scope", alarm + own) + other)));
  };
  CHECK(beside(assign("2", "$n"), "<empty/>").failures().empty());
  CHECK(beside("<empty/>", assign("2", "$n")).failures() == "no-data-race");
}

TEST_CASE("copies of handlers that multiply past the limit are refused") {
  std::string nested = "<empty/>";
  for (int depth = 0; depth < 12; ++depth) {
    nested = forEach("yes", "16", element("scope", nested));
  }
  CHECK(contains(checkProcess(closedProcess(nested)).codes(), "limit-exceeded"));
}

TEST_CASE("a scope whose variables cannot be initialised faults outside itself") {
  const std::string scope =
      element("scope", "<variables><variable name='v' type='xsd:int'><from>$n</from></variable></variables>" +
                           element("faultHandlers", element("catchAll", marks("h"))) + spell("$v"));
  CHECK(runsOf(scope) == "!bpel:scopeInitializationFailure");
  CHECK(runsOf(assign("2", "$n") + scope) == "b");
}

TEST_CASE("the IR grows linearly with the width of a flow and the depth of scopes") {
  const auto size = [](const std::string& activities) {
    const Scratch scratch;
    return runLowerc({"--emit=ir", scratch.write("p.bpel", closedProcess(activities))}).out.size();
  };
  const std::string work = when("$n = 1", fail);
  const auto wide = [&](int count) {
    std::string branches;
    for (int index = 0; index < count; ++index) {
      branches += undoable("S" + std::to_string(index), marks("x"), work) + "\n";
    }
    return size(element("flow", branches));
  };
  const auto deep = [&](int count) {
    std::string body = work;
    for (int index = 0; index < count; ++index) {
      body = undoable("S" + std::to_string(index), "<compensate/>", element("flow", "\n" + work + "\n" + body)) + "\n";
    }
    return size(body);
  };
  const auto chained = [&](int count) {
    std::string body = work;
    for (int index = 0; index < count; ++index) {
      body = catching(marks("h"), "\n" + work + "\n" + body) + "\n";
    }
    return size(body);
  };
  CHECK(chained(200) < 12 * chained(20));
  CHECK(wide(100) < 11 * wide(10));
  CHECK(deep(100) < 12 * deep(10));
}

} // namespace
} // namespace lowerc::test
