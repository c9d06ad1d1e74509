// What the random comparison leaves out: reading, data, channels, reactions, agents, recursion and lint.
#include "tests/support/steps.h"

#include <zip.h>

namespace lowerc::test {
namespace {

std::string truthValue(bool truth) {
  return object("BooleanBean",
                std::string("<field name='Value' kind='boolean'>") + (truth ? "true" : "false") + "</field>");
}

/// The same under both engines.
std::string failuresOf(const std::string& steps, const std::string& properties, std::vector<std::string> options = {}) {
  options.emplace_back("--engine=explicit");
  const std::string enumerated = checkSteps(steps, properties, options).failures();
  options.back() = "--engine=flavers";
  CHECK(checkSteps(steps, properties, options).failures() == enumerated);
  return enumerated;
}

Checked lintSteps(const std::string& steps) {
  const Scratch scratch;
  return Checked({"lint", scratch.write("m.ljx", module(steps))});
}

std::string zipped(const Scratch& scratch, const std::map<std::string, std::string>& files) {
  const std::string path = scratch.path("process.jul");
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, text] : files) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
  }
  zip_close(archive);
  return path;
}

TEST_CASE("a trace has every event, with the step's name, its instance and its place") {
  const Checked checked = checkSteps(step("choice", "Pick", leaf("A") + leaf("B", throws("x.Oops")) + throws("x.Oops")),
                                     "property p: never terminated(Pick)");
  CHECK(checked.events("p") ==
        "posted(Pick,#1) starting(Pick,#1) started(Pick,#1) posted(A,#2) posted(B,#3) starting(B,#3) "
        "retracted(A,#2) started(B,#3) terminated(B,#3,Oops) terminated(Pick,#1,Oops)");
  CHECK(checked.of("p", "trace.6.path") == "Pick/A");
  CHECK(checked.of("p", "trace.6.line") == "3");
  CHECK(checked.codes().empty());
}

TEST_CASE("the root is the one asked for, or the first export, or the first step") {
  const std::string steps =
      step("sequential", "First", reference("Shared")) + step("sequential", "Second") + leaf("Shared");
  const std::string first = "property p: eventually started(First)";
  CHECK(checkSteps(steps, first).codes() == "ambiguous-root");
  CHECK(checkSteps(steps, "property p: eventually started(Second)", {"--root=Second"}).codes().empty());
  CHECK(contains(checkSteps(steps + "<export step-name='Second'/>", first).text(),
                 "'First' is not under the root 'Second'"));
  CHECK(contains(checkSteps(steps, "", {"--root=Secund"}).text(), "did you mean 'Second'?"));
  CHECK(checkSteps(leaf("Helper") + step("sequential", "Main", reference("Helper")) + "<export step-name='Main'/>", "")
            .codes()
            .empty());
}

TEST_CASE("a package gives its modules and its entry point") {
  const Scratch scratch;
  std::map<std::string, std::string> files = {
      {"juliette.xml", "<process-program entry-point='Main'><import-module name='lib.ljx'/><import-module "
                       "name='main.ljx'/></process-program>"},
      {"lib.ljx", module("<export step-name='Tool'/>" + step("sequential", "Tool", leaf("Inner")))},
      {"main.ljx", module("<import step-name='Tool'/>" + step("sequential", "Main", reference("Tool")))}};
  const std::string properties = scratch.write("p.props", "property p: never completed(Main/Tool/Inner)");
  const Checked checked({"check", zipped(scratch, files), properties});
  CHECK(checked.failures() == "p");
  CHECK(checked.codes().empty());
  CHECK(checked.of("p", "trace.0.file").ends_with("process.jul!main.ljx"));
  files.erase("lib.ljx");
  CHECK(contains(Checked({"check", zipped(scratch, files)}).text(), "cannot read 'lib.ljx' in the package"));
  CHECK(Checked({"check", scratch.write("broken.jul", "PK")}).codes() == "unreadable-file");
}

TEST_CASE("a module is known by its root element, and other mistakes are located") {
  const Scratch scratch;
  CHECK(Checked({"check", scratch.write("temp.xml", module(leaf("A")))}).verdicts().size() == 2);
  CHECK(contains(checkSteps(step("sequentail", "A"), "").text(), "did you mean 'sequential'?"));
  CHECK(checkSteps(step("sequential", "A", "<conector/>"), "")["diagnostics.0.line"] == "2");
  CHECK(checkSteps(step("sequential", "A", counted(2, 1, leaf("B"))), "").status() == 2);
  CHECK(checkSteps("", "").codes() == "invalid-document");
  CHECK(checkSteps(leaf("A"), "", {"--bound=branches=2"}).codes() == "bad-command-line");
}

TEST_CASE("names that the IR uses itself stay the user's") {
  std::string inside;
  for (const char* name : {"i", "frame", "callee", "Site", "Instance", "Environment", "a&quot;`b\\", "注文"}) {
    inside += counted(
        0, 1, step("sequential", name, declare("resource", "agent", object(name)) + counted(0, 1, reference(name))));
  }
  const Scratch scratch;
  const Output printed =
      runLowerc({"--emit=ir", scratch.write("m.ljx", module(step("parallel", "Exception", inside)))});
  const std::string stored = scratch.write("m.lir", printed.out);
  CHECK(runLowerc({"--emit=ir", stored}).out == printed.out);
  CHECK(Checked(
            {"check", stored, scratch.write("p.props", "property p: never started(注文) by 注文"), "--engine=flavers"})
            .failures() == "p");
}

TEST_CASE("a dangling reference is a leaf, and what an import or aborter does is not known") {
  const std::string properties = "property ends: eventually completed(Main) property silent: never completed(Gone)";
  const std::string main = step("sequential", "Main", reference("Gone"));
  CHECK(checkSteps(main, properties).codes() == "unknown-name");
  CHECK(failuresOf(main, properties) == "silent");
  CHECK(checkSteps(main + "<import step-name='Gone'/>", properties).codes() == "approximation");
  CHECK(failuresOf(main + "<import step-name='Gone'/>", properties) == "ends? silent");
  CHECK(failuresOf(step("sequential", "Main", leaf("Gone") + "<aborter>" + object("Stop") + "</aborter>"),
                   properties) == "ends? silent");
  CHECK(failuresOf("<step-declaration kind='leaf' name='A' transitionTo='1'/>", "property p: never terminated(A)") ==
        "deadlock-free? p?");
}

TEST_CASE("parameters are copied in at posting and out at completion, and predicates read them") {
  const std::string flag = declare("local-parameter", "ok", truthValue(false));
  const auto decide = [](const std::string& more) {
    return substep(bound("answer", "copy-out", "ok") +
                   leaf("Decide", declare("out-parameter", "answer", object("BooleanBean")) + more));
  };
  const std::string branches = guarded("ok", leaf("Yes")) + guarded("!ok.getValue()", leaf("No"));
  const std::string properties = "property not_both: never started(No) after started(Yes) "
                                 "property one: eventually started(Yes) or started(No) "
                                 "property failed: never started(Yes) after terminated(Decide) "
                                 "property shown: AG (started(Yes) -> Main.ok)";
  CHECK(failuresOf(step("sequential", "Main", flag + decide(throws("E")) + branches + handler("E", "continue")),
                   properties)
            .empty());
  const std::string copy = step("sequential", "Copy", declare("in-parameter", "ok") + branches);
  CHECK(failuresOf(step("sequential", "Main", substep(bound("ok", "constant", truthValue(true)) + copy)), "") ==
        "no-dead-activity");
  const std::string number = declare("in-parameter", "n", object("java.lang.Integer"));
  CHECK(failuresOf(
            step("sequential", "Main", number + guarded("n &gt; 5", leaf("Yes")) + guarded("n &lt;= 5", leaf("No"))),
            "property p: never started(No) after started(Yes)")
            .empty());
}

TEST_CASE("a predicate that nothing answers is free, and one that is not understood is approximate") {
  const std::string properties = "property p: eventually started(A)";
  CHECK(failuresOf(step("sequential", "Main", guarded("refcount", leaf("A"))), properties) == "p");
  CHECK(failuresOf(step("sequential", "Main", guarded("list.size() + 1", leaf("A"))), properties) ==
        "no-dead-activity? p?");
  const std::string check =
      connector("<simple-requisite-connector pre-or-post='pre'><predicate-expression expression='false'/>" +
                    object("No") + "</simple-requisite-connector>",
                "");
  CHECK(checkSteps(leaf("A", check + throws("No")), "property p: never terminated(A) with No").events("p") ==
        "posted(A,#1) starting(A,#1) terminated(A,#1,No)");
}

TEST_CASE("a recursion returns its out-parameters") {
  const std::string result = declare("out-parameter", "ok", object("BooleanBean"));
  const std::string base = substep(bound("ok", "constant", truthValue(true)) + bound("ok", "copy-out", "ok") +
                                   step("sequential", "Base", declare("in-out-parameter", "ok")));
  const std::string search =
      step("choice", "Search", result + base + substep(bound("ok", "copy-out", "ok") + reference("Search")));
  CHECK(failuresOf(step("sequential", "Main",
                        declare("local-parameter", "ok") + substep(bound("ok", "copy-out", "ok") + search) +
                            guarded("ok", leaf("Found"))),
                   "property p: eventually started(Found)")
            .empty());
}

TEST_CASE("a control parameter repeats a substep with no opting out") {
  const std::string each = counted(0, JilStep::unbounded, leaf("A"), "<control-parameter parameter-name='list'/>");
  const std::string properties = "property some: eventually started(A) property declined: never optedout(A) "
                                 "property once: never posted(A) after posted(A)";
  CHECK(failuresOf(step("sequential", "Main", declare("in-parameter", "list") + each), properties) == "some once");
  CHECK(failuresOf(step("parallel", "Main", declare("in-parameter", "list") + each), properties) ==
        "deadlock-free? some declined? once");
}

TEST_CASE("a channel holds up a posting until it has an item, and keeps their order") {
  const auto writer = [](const std::string& name, bool value) {
    return substep(bound("v", "constant", truthValue(value)) + bound("v", "write", "c") +
                   step("sequential", name, declare("in-out-parameter", "v")));
  };
  const auto reader = [](const std::string& name, const std::string& how) {
    return substep(bound("v", how, "c") +
                   step("sequential", name, declare("in-parameter", "v") + guarded("v", leaf(name + "True"))));
  };
  const auto process = [](const std::string& writers, const std::string& readers) {
    return step("parallel", "Main",
                declare("channel", "c") + step("sequential", "Writers", writers) +
                    step("sequential", "Readers", readers));
  };
  const std::string both = reader("R1", "take") + reader("R2", "take");
  CHECK(failuresOf(process(writer("W1", true) + writer("W2", false), both),
                   "property waits: completed(W2) precedes posted(R2) property first: eventually started(R1True) "
                   "property second: never started(R2True)") == "no-dead-activity");
  const Checked starved = checkSteps(process(writer("W1", true), both), "");
  CHECK(starved.verdict("deadlock-free") == "violated");
  CHECK(starved.of("deadlock-free", "standing.0.path") == "Main/Readers");
  CHECK(failuresOf(process(writer("W1", true), both), "") == "deadlock-free no-dead-activity");
  CHECK(failuresOf(process(writer("W1", true), reader("R1", "read") + reader("R2", "read")), "").empty());
  CHECK(failuresOf(process(writer("W1", true), reader("R1", "take-nowait")),
                   "property p: completed(W1) precedes posted(R1)") == "p");
  CHECK(failuresOf(process(writer("W1", true) + writer("W2", true), both), "", {"--bound=queue=1"}) ==
        "deadlock-free?");
  for (const char* kind : {"parallel", "choice"}) {
    CHECK(
        failuresOf(
            step("parallel", "Main",
                 declare("channel", "c") + writer("W", true) + step(kind, "Use", reader("R", "take") + leaf("Other"))),
            "property p: completed(W) precedes posted(R) property q: completed(W) precedes started(Other)") == "q");
  }
}

TEST_CASE("a reaction runs while its step is started and a sender is at work") {
  const auto process = [](const std::string& alarm, const std::string& more) {
    return step("sequential", "Main",
                leaf("Before") + leaf("Sender", declare("message", "", object("Ping"))) + more +
                    connector("<reaction-connector>" + object("Ping") + "</reaction-connector>", leaf("React", alarm)));
  };
  CHECK(failuresOf(process("", ""), "property sent: started(Sender) precedes posted(React) "
                                    "property waits: never completed(React) after completing(Main) "
                                    "property alone: never started(React) after completed(Sender)") ==
        "deadlock-free? sent? waits? alone");
  CHECK(checkSteps(process(throws("E"), handler("E", "complete", leaf("Calm"))), "property p: never started(Calm)")
            .verdict("p") == "violated");
}

TEST_CASE("handlers match by type and fields, the closest first") {
  const auto coded = [](const std::string& code) {
    return object("x.E", "<field name='code' kind='integer'>" + code + "</field>");
  };
  const auto process = [&](const std::string& thrown) {
    return step("sequential", "Main",
                leaf("A", declare("exception", "", thrown)) + handler(coded("1"), "complete", leaf("One")) +
                    handler("x.E", "complete", leaf("Plain")) +
                    handler("java.lang.Exception", "complete", leaf("Any")));
  };
  const std::string properties =
      "property one: never started(One) property plain: never started(Plain) property any: never started(Any)";
  CHECK(failuresOf(process(coded("1")), properties) == "no-dead-activity one");
  CHECK(failuresOf(process(coded("2")), properties) == "no-dead-activity plain");
  CHECK(failuresOf(process(object("x.E")), properties) == "no-dead-activity one plain");
  CHECK(failuresOf(process(object("y.E")), properties) == "no-dead-activity any");
}

TEST_CASE("acquiring a resource fails only where the process expects it") {
  const std::string user = leaf("Use", declare("resource", "bed", object("Bed")));
  CHECK(failuresOf(step("sequential", "Main", user), "property p: never terminated(Use)").empty());
  CHECK(failuresOf(step("sequential", "Main", user + handler("a.ResourceException", "complete")),
                   "property p: started(Use) responds to starting(Use)") == "p");
}

TEST_CASE("steps are named by path, and events narrowed by agent and exception") {
  const auto ward = [](const std::string& name, const std::string& who) {
    return substep(bound("agent", "copy-in", who) + step("sequential", name, reference("Check")));
  };
  const std::string steps = step("sequential", "Main",
                                 declare("resource", "nurse") + declare("resource", "doctor") + ward("Early", "nurse") +
                                     ward("Late", "doctor")) +
                            leaf("Check", throws("a.E") + throws("a.F"));
  CHECK(failuresOf(steps,
                   "property path: completed(Early/Check) precedes started(Late/Check) "
                   "property back: completed(Late/Check) precedes started(Early/Check) "
                   "property who: completed(Check) by nurse precedes started(_) by doctor "
                   "property same: never terminated(Main) with F after terminated(Check) with a.E "
                   "property thrown: never terminated(Late/Check) with F "
                   "property state: AG (terminated(Check) by doctor with E -> completed(Early))") == "back thrown");
  CHECK(contains(checkSteps(steps, "property p: never started(Late/Chek)").text(), "did you mean 'Late/Check'?"));
  CHECK(contains(checkSteps(steps, "property p: never started(Check) by nurze").text(), "did you mean 'nurse'?"));
  CHECK(contains(checkSteps(steps, "property p: never terminated(Check) with G").text(), "unknown exception 'G'"));
  CHECK(
      checkSteps(
          steps,
          "property can: <nurse> G not terminated(Early/Check) property cannot: <doctor> G not terminated(Early/Check) "
          "property knows: AG (at(Late) -> K(doctor, completed(Early)))")
          .failures() == "cannot");
}

TEST_CASE("several exceptions at once are told apart") {
  const std::string steps =
      step("parallel", "Main", leaf("A", throws("E")) + leaf("B", throws("F")) + throws("E") + throws("F"));
  CHECK(failuresOf(steps, "property e: terminated(Main) with E responds to terminated(A) "
                          "property only: terminated(A) precedes terminated(Main) with E "
                          "property both: never terminated(Main) with F after terminated(A)") == "both");
}

std::string retrying() {
  return step("sequential", "Fix",
              leaf("Edit") + leaf("Compile", throws("E")) + handler("E", "continue", reference("Fix")));
}

TEST_CASE("sequential recursion needs no bound") {
  CHECK(failuresOf(retrying(), "property edits: completed(Edit) precedes started(Compile) after terminated(Compile) "
                               "until completed(Compile) "
                               "property unwinds: never started(Edit) after completed(Fix) "
                               "property ends: completed(Fix) responds to started(Edit) "
                               "property own(i): started(Fix, i) precedes completed(Fix, i) "
                               "property once(i): never completed(Fix, i) after completed(Fix, i) "
                               "property all(i): completed(Fix, i) responds to started(Fix, i) "
                               "property shallow: show all executions satisfy {completed(Fix)}?^4") == "shallow");
  const std::string mutual = step(
      "sequential", "P",
      leaf("A") +
          counted(0, 1,
                  step("sequential", "Q", counted(0, 1, reference("Q")) + counted(0, 1, reference("P")) + leaf("C"))) +
          leaf("B"));
  CHECK(failuresOf(mutual, "property p: started(A) precedes started(B) property q: completed(B) responds to started(C) "
                           "property r: never started(A) after started(C)") == "r");
}

TEST_CASE("what needs the order of the stack is proved by summaries, and else checked to a depth") {
  const std::string nested = "property nested(i, j): automaton { start a offending bad "
                             "a -> b on started(Fix, i) b -> c on started(Fix, j) b -> d on completed(Fix, i) "
                             "c -> d on completed(Fix, j) c -> bad on completed(Fix, i) }";
  CHECK(checkSteps(retrying(), nested).verdict("nested") == "holds");
  const Checked checked = checkSteps(retrying(), nested, {"--bound=depth=3", "--engine=explicit"});
  CHECK(checked.failures() == "nested?");
  CHECK(contains(checked.of("nested", "reason"), "'Fix' would be nested more than 3 deep"));
}

TEST_CASE("recursion and unbounded cardinality under a parallel step take a bound") {
  const std::string three = "property few: show all executions satisfy {started(A)}?^2";
  const std::string recursive = step("parallel", "Main", leaf("A") + counted(0, 1, reference("Main")));
  CHECK(checkSteps(recursive, three).verdict("few") == "bounded");
  CHECK(checkSteps(recursive, three, {"--bound=depth=3"}).verdict("few") == "violated");
  const std::string many = step("parallel", "Main", counted(0, JilStep::unbounded, leaf("A")));
  CHECK(checkSteps(many, three, {"--bound=instances=2"}).verdict("few") == "bounded");
  CHECK(checkSteps(many, three).verdict("few") == "violated");
  CHECK(failuresOf(step("parallel", "Main", counted(0, 2, leaf("A"))), three).empty());
}

TEST_CASE("a process too large to unroll is refused") {
  std::string steps = leaf("S20");
  for (int level = 19; level >= 0; --level) {
    const std::string below = reference("S" + std::to_string(level + 1));
    steps.insert(0, step("sequential", "S" + std::to_string(level), below + below));
  }
  CHECK(checkSteps(steps, "", {"--root=S0"}).codes() == "limit-exceeded");
  CHECK(checkSteps(step("parallel", "Main", counted(2'000'000'000, 2'000'000'000, leaf("A"))), "").codes() ==
        "limit-exceeded");
}

TEST_CASE("no-dead-activity names the steps that never start") {
  const Checked checked = checkSteps(
      step("try", "Main", leaf("A") + step("sequential", "B", leaf("C")) + handler("E", "continue", leaf("H"))), "");
  CHECK(checked.of("no-dead-activity", "unreached") == "3");
  CHECK(checked.of("no-dead-activity", "unreached.2.path") == "Main/H");
}

TEST_CASE("lint finds what nothing handles, what nothing reaches, and bad bindings") {
  const std::string thrower = step("sequential", "Inner", leaf("A", throws("E")));
  const Checked unhandled = lintSteps(step("sequential", "Main", thrower + handler("F", "continue")));
  CHECK(unhandled.codes() == "undeclared-exception unhandled-exception unreachable-handler");
  CHECK(unhandled.status() == 1);
  CHECK(lintSteps(step("sequential", "Main", leaf("A", throws("E")) + throws("E"))).codes().empty());
  CHECK(lintSteps(step("try", "Main", leaf("A", throws("E")) + handler("E", "continue"))).codes() ==
        "unhandled-exception");
  CHECK(checkSteps(step("sequential", "Main", thrower), "").status() == 0);
  const auto messageFor = [](const std::string& binding) {
    const Checked checked =
        lintSteps(step("sequential", "Main",
                       declare("local-parameter", "dose", object("Dose")) +
                           substep(binding + leaf("A", declare("in-parameter", "x", object("Dose")) +
                                                           declare("out-parameter", "y", object("Bed"))))));
    return checked["diagnostics." + std::to_string(std::stoi(checked["diagnostics"]) - 1) + ".message"];
  };
  const std::string good = bound("x", "copy-in", "dose");
  CHECK(contains(messageFor(""), "nothing is bound to the in-parameter 'x'"));
  CHECK(contains(messageFor(bound("x", "copy-in", "doze")), "did you mean 'dose'?"));
  CHECK(contains(messageFor(good + bound("z", "copy-in", "dose")), "in 'A', unknown parameter 'z'"));
  CHECK(contains(messageFor(good + bound("x", "copy-out", "dose")), "is no out-parameter"));
  CHECK(contains(messageFor(good + bound("y", "copy-out", "dose")), "is of type Bed"));
  CHECK(contains(messageFor(good + bound("y", "write", "c")), "declares the channel 'c'"));
  CHECK(contains(messageFor(good + good), "is given a value twice"));
}

TEST_CASE("a process runs at random") {
  const Scratch scratch;
  const Checked run({"run", scratch.write("m.ljx", module(retrying())), "--seed=3"});
  CHECK(run.events("run").starts_with("posted(Fix,#1) starting(Fix,#1)"));
  CHECK(run.events("run").ends_with("completed(Fix,#1)"));
}

} // namespace
} // namespace lowerc::test
