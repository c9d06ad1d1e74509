// LocUsT usages, their policies, and the bpa engine.
#include "tests/support/steps.h"
#include "tests/support/usages.h"

#include <algorithm>

namespace lowerc::test {
namespace {

const char* const filePolicy = "name: file\nstates: closed opened bad\nstart: closed\nfinal: bad\ntrans:\n"
                               "closed -- open(x) --> opened\nopened -- close(x) --> closed\n"
                               "closed -- read(x) --> bad\n";

Checked checkUsage(const std::string& usage, const std::string& policies = filePolicy) {
  const Scratch scratch;
  return Checked({"check", "--engine=bpa", scratch.write("u.usage", usage), scratch.write("p.policy", policies)});
}

Checked checkExampleUsage(const std::string& name) {
  return Checked(
      {"check", projectPath("examples/usages/" + name + ".usage"), projectPath("examples/usages/paper.policy")});
}

std::string repeatedText(const std::string& text, int times) {
  std::string result;
  for (int index = 0; index < times; ++index) {
    result += text;
  }
  return result;
}

TEST_CASE("the paper's five usages give its verdicts") {
  CHECK(checkExampleUsage("send-or-encrypt").verdict("phi_IF") == "violated");
  CHECK(checkExampleUsage("send-another").verdict("phi_IF") == "holds");
  CHECK(checkExampleUsage("covert-channel").verdict("phi_CC") == "violated");
  CHECK(checkExampleUsage("read-then-send").verdict("phi_CC") == "violated");
  CHECK(checkExampleUsage("encrypt-each-time").verdict("phi_CC") == "holds");
  CHECK(checkExampleUsage("encrypt-each-time").of("phi_CC", "engine") == "bpa");
}

TEST_CASE("a violation shows the instance, the policy's path and the open framing") {
  const Checked checked = checkExampleUsage("read-then-send");
  CHECK(checked.events("phi_CC") == "new(n#1) private(n#1) new(f#1) read(n#1) send(f#1)");
  CHECK(checked.of("phi_CC", "start.x") == "n#1");
  CHECK(checked.of("phi_CC", "start.y") == "f#1");
  CHECK(checked.of("phi_CC", "monitor_path.3.state") == "leaked");
  CHECK(checked.of("phi_CC", "framings.0.line") == "4");
}

TEST_CASE("each execution of a nu makes another resource") {
  CHECK(checkUsage("file[mu h. 0 + nu n. new(n) . open(n) . h . read(n) . close(n)]").verdict("file") == "holds");
  CHECK(checkUsage("file[nu n. new(n) . open(n) . mu h. 0 + h . read(n) . close(n)]").events("file") ==
        "new(n#1) open(n#1) read(n#1) close(n#1) read(n#1)");
  CHECK(checkUsage("file[mu h. nu n. new(n) . (open(n) . h + stop . (nu n. new(n) . read(n)))]").events("file") ==
        "new(n#1) stop new(n#2) read(n#2)");
}

TEST_CASE("names keep their spelling, also those that the lowering uses itself") {
  CHECK(
      checkUsage("file[nu frame. nu callee. new(frame) . new(callee) . open(other) . read(witness1)]").events("file") ==
      "new(frame#1) new(callee#1) open(other) read(witness1)");
}

TEST_CASE("a policy counts only while it is framed, and remembers what came before") {
  CHECK(checkUsage("file[open(a)] . read(b)").verdict("file") == "holds");
  CHECK(checkUsage("read(b) . file[0]").verdict("file") == "violated");
  CHECK(checkUsage("file[file[0] . read(b)]").verdict("file") == "violated");
  CHECK(checkUsage("file[(mu h. open(a) . h) . read(b)]").verdict("file") == "holds");
}

TEST_CASE("mistakes in a usage are errors at their place") {
  CHECK(checkUsage("a .\n fiel[0]").codes() == "unknown-name");
  CHECK(checkUsage("a .\n fiel[0]")["diagnostics.0.line"] == "2");
  CHECK(checkUsage("file[nu n. read(n)]").codes() == "missing-new");
  CHECK(checkUsage("file[nu n. (new(n) + 0) .\n read(n)]")["diagnostics.0.line"] == "2");
  CHECK(checkUsage("file[a . ]").codes() == "syntax-error");
  CHECK(checkUsage("").codes() == "syntax-error");
}

TEST_CASE("a long sequence needs no deep stack" * doctest::skip(isSanitized())) {
  CHECK(checkUsage("file[" + repeatedText("open(a) . read(a) . ", 50000) + "0]").verdict("file") == "holds");
}

TEST_CASE("a long trace is summarised") {
  const Scratch scratch;
  const Output output =
      runLowerc({"check", scratch.write("u.usage", "file[" + repeatedText("tick . ", 1000) + "read(a)]"),
                 scratch.write("p.policy", filePolicy)});
  CHECK(contains(output.out, "read(a)"));
  CHECK(std::ranges::count(output.out, '\n') < 300);
}

TEST_CASE("the equations of a usage are printed") {
  const Output output = runLowerc({"--emit=bpa", projectPath("examples/usages/encrypt-each-time.usage"),
                                   projectPath("examples/usages/paper.policy")});
  CHECK(output.status == 0);
  CHECK(contains(output.out, "encrypt("));
}

TEST_CASE("equations drop neither fairness nor an approximation in silence") {
  const Scratch scratch;
  const std::string model = "lir 2 model m object o { location a location b } ";
  const Output fair = runLowerc({"--emit=bpa", scratch.write("fair.lir", model + "fair o at b rule r { o: a -> b }")});
  CHECK(fair.status == 2);
  CHECK(contains(fair.err, "since it has fairness conditions"));
  const Output approximate =
      runLowerc({"--emit=bpa", scratch.write("some.lir", model + R"(rule r { approximate "not known" o: a -> b })")});
  CHECK(approximate.status == 0);
  CHECK(contains(approximate.err, "the equations differ from the source: not known"));
}

TEST_CASE("call by contract lists the services that respect it, and why the others do not") {
  const Checked checked(
      {"match", projectPath("examples/usages/services"), projectPath("examples/usages/contract.policy")});
  CHECK(checked["matches"] == "2");
  CHECK(checked["matches.0"].ends_with("archive.usage"));
  CHECK(checked["matches.1"].ends_with("folders.usage"));
  CHECK(checked.verdicts() == std::vector<std::string>{"holds", "holds", "violated", "violated"});
  CHECK(checked["results.2.trace"] == "9");
}

TEST_CASE("with --each, a note says which models it is about") {
  const std::string first = projectPath("examples/usages/send-another.usage");
  const Output output = runLowerc({"check", "--each", first, projectPath("examples/usages/covert-channel.usage"),
                                   projectPath("examples/usages/paper.policy")});
  CHECK(output.status == 1);
  CHECK(contains(output.out, "In " + first + ": The policy 'phi_CC' is not framed"));
}

TEST_CASE("policies apply to BPEL and Little-JIL") {
  CHECK(Checked({"check", projectPath("examples/loan-approval/loan.bpel"),
                 projectPath("examples/loan-approval/assessment.policy")})
            .verdict("asked_once") == "holds");
  CHECK(Checked({"check", projectPath("examples/auction/corrected.ljx"), projectPath("examples/auction/updates.policy"),
                 "--property=one_update_at_a_time"})
            .verdict("one_update_at_a_time") == "violated");
}

TEST_CASE("bpa decides a sequential recursive Little-JIL process without a bound") {
  const std::string steps = step("sequential", "Walk", leaf("Down") + counted(0, 1, reference("Walk")) + leaf("Up"));
  const Checked checked = checkSteps(steps,
                                     "property back: never started(Down) after started(Up) "
                                     "property shallow: show no executions satisfy .*; {started(Up)}^5; .*",
                                     {"--engine=bpa"});
  CHECK(checked.verdict("back") == "holds");
  CHECK(checked.verdict("shallow") == "violated");
}

TEST_CASE("the bpa engine agrees with bounded enumeration") {
  std::map<std::string, int> seen;
  const int rounds = randomRounds(150);
  for (int seed = 0; seed < rounds; ++seed) {
    const RandomUsage usage = randomUsage(seed);
    const RandomPolicy policy = randomPolicy(seed);
    const Checked checked = checkUsage(usage.text, textOf(policy));
    INFO("seed ", seed, "\n", usage.text, "\n", textOf(policy), checked.text());
    const EnumeratedRuns runs = enumerateRuns(usage, policy);
    const std::string verdict = checked.verdict("p");
    REQUIRE((verdict == "holds" || verdict == "violated"));
    if (runs.shortest) {
      REQUIRE(verdict == "violated");
      const std::size_t length = std::stoul(checked.of("p", "trace"));
      REQUIRE((runs.isComplete ? length == *runs.shortest : length <= *runs.shortest));
    } else if (runs.isComplete) {
      REQUIRE(verdict == "holds");
    }
    ++seen[verdict];
  }
  CHECK(seen["holds"] >= rounds / 8);
  CHECK(seen["violated"] >= rounds / 8);
}

} // namespace
} // namespace lowerc::test
