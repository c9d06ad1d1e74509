// What scopes, their handlers and forEach mean, as the whole set of ways in which a process can run.
#include "ir/diagnostics.h"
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

TEST_CASE("random scopes, faults and compensation run in exactly the ways that the standard allows") {
  int compared = 0;
  int branching = 0;
  for (int seed = 0; compared < randomRounds(150); ++seed) {
    const Term term = randomScopes(seed);
    INFO("seed ", seed, "\n", bpelOf(term));
    if (const std::set<std::string> allowed = waysByTheStandard(term); !allowed.empty()) {
      REQUIRE(runsOf(bpelOf(term)) == ir::join({allowed.begin(), allowed.end()}, " "));
      ++compared;
      branching += allowed.size() > 1 ? 1 : 0;
    }
  }
  CHECK(branching * 3 > compared);
}

TEST_CASE("compensation undoes what completed, the latest first, and only once") {
  const std::string steps = undoable("A", marks("x"), marks("a")) + undoable("B", marks("y"), marks("b"));
  CHECK(runsOf(steps) == "ab");
  CHECK(runsOf(steps + fail + undoable("C", marks("z"), marks("c"))) == "abyx!f");
  CHECK(runsOf(catching(inOrder("<compensateScope target='A'/><compensate/><compensate/>"), steps + fail)) == "abxy");
  CHECK(runsOf(catching(marks("h"), steps + fail)) == "abh");
}

TEST_CASE("a compensation handler sees its scope's variables as each run left them, and others as they are") {
  const std::string loop = forEach("no", "3", undoable("A", inOrder(spell("$i") + spell("$n")), "<empty/>"));
  CHECK(runsOf(assign("1", "$n") + loop + assign("3", "$n") + fail) == "ccbcac!f");
  const std::string nested = forEach("no", "2", element("scope", undoable("A", spell("$i"), "<empty/>")));
  CHECK(runsOf(nested + fail) == "ba!f");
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
