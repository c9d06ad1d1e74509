// The ISPL that lowerc writes and reads, against MCMAS 1.3.0, if `mcmas` is on the PATH.
#include "ir/core/diagnostics.h"
#include "tests/support/processes.h"
#include "tests/support/random_ispl.h"
#include "tests/support/random_model.h"
#include "tests/support/random_ranges.h"
#include "tests/support/round_trip.h"
#include "tests/support/steps.h"

#include <llvm/Support/Program.h>

namespace lowerc::test {
namespace {

std::string mcmasPath() {
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName("mcmas");
  return found ? *found : "";
}

/// As `holds` and `violated`; nothing if it refuses the model.
std::vector<std::string> verdictsOfMcmas(const std::string& text) {
  const Scratch scratch;
  const std::string input = scratch.write("model.ispl", text);
  const std::string output = scratch.path("output");
  // The default way to check strategies crashes on until.
  llvm::sys::ExecuteAndWait(mcmasPath(), {"mcmas", "-atlk", "1", input}, llvm::None, {llvm::None, {output}, {output}});
  std::vector<std::string> verdicts = linesAfter(ir::readBytes(output), ", is ");
  for (std::string& verdict : verdicts) {
    verdict = verdict.starts_with("TRUE") ? "holds" : "violated";
  }
  return verdicts;
}

/// Returns how many properties were compared.
std::size_t requireSameVerdicts(std::vector<std::string> files) {
  files.insert(files.begin(), "check");
  const Checked checked(files);
  files.front() = "--emit=ispl";
  const Output emitted = runLowerc(files);
  REQUIRE(emitted.status == 0);
  const std::vector<std::string> properties = linesAfter(emitted.out, "  -- property: ");
  const std::vector<std::string> answers = verdictsOfMcmas(emitted.out);
  REQUIRE(answers.size() == properties.size());
  for (std::size_t index = 0; index < answers.size(); ++index) {
    INFO(properties[index]);
    REQUIRE(checked.verdict(properties[index]) == answers[index]);
  }
  return answers.size();
}

TEST_SUITE("mcmas" * doctest::skip(mcmasPath().empty())) {

  TEST_CASE("MCMAS gives the loan example's verdicts") {
    CHECK(requireSameVerdicts({projectPath("examples/loan-approval/loan.bpel"),
                               projectPath("examples/loan-approval/loan.props")}) == 13);
  }

  TEST_CASE("MCMAS agrees on Little-JIL with exceptions, instances and a tail call") {
    const Scratch scratch;
    const std::string both = step("parallel", "Both", leaf("A", throws("E")) + leaf("B"));
    const std::string main = step("sequential", "Main", both + handler("E", "continue", reference("Main")));
    CHECK(requireSameVerdicts(
              {scratch.write("m.ljx", module(main)),
               scratch.write(
                   "p.props",
                   "property p: never retracted(B) property q(i): posted(A, i) precedes started(A, i) "
                   "property r: show all executions satisfy ({started(A)}; {terminated(A)})*; {started(A)}")}) == 5);
  }

  TEST_CASE("MCMAS takes any source names") {
    CHECK(requireSameVerdicts({projectPath("tests/models/awkward-names.lir")}) == 3);
  }

  TEST_CASE("MCMAS takes a wide input, with the strategies of its sender") {
    CHECK(requireSameVerdicts({projectPath("tests/models/wide.lir")}) == 10);
  }

  TEST_CASE("MCMAS takes a step with many conditional assignments") {
    const Scratch scratch;
    CHECK(requireSameVerdicts({scratch.write("m.lir", manyConditionalAssignments())}) == 2);
  }

  TEST_CASE("MCMAS agrees on random models") {
    for (int seed = 0; seed < randomRounds(20); ++seed) {
      const Scratch scratch;
      const std::string text = randomModel(seed % 3 == 2 ? Family::Data : Family::Agents, seed);
      INFO("seed ", seed, "\n", text);
      CHECK(requireSameVerdicts({scratch.write("m.lir", text)}) > 0);
    }
  }

  TEST_CASE("MCMAS agrees on ranges that overlap or not, and on large numbers") {
    for (int seed = 0; seed < randomRounds(40); ++seed) {
      const Scratch scratch;
      const std::string text = randomRanges(seed);
      INFO("seed ", seed, "\n", text);
      CHECK(requireSameVerdicts({scratch.write("m.lir", text)}) > 0);
    }
  }

  TEST_CASE("MCMAS agrees on random interpreted systems") {
    const int rounds = randomRounds(40);
    int compared = 0;
    for (int seed = 0; seed < rounds; ++seed) {
      const Scratch scratch;
      const std::string text = randomIspl(seed, static_cast<Logics>(seed / 2 % 4));
      INFO("seed ", seed, "\n", text);
      if (const std::vector<std::string> verdicts = verdictsOfMcmas(text); !verdicts.empty()) {
        REQUIRE(Checked({"check", scratch.write("m.ispl", text)}).verdicts() == verdicts);
        ++compared;
      }
    }
    CHECK(compared > rounds / 2);
  }

} // TEST_SUITE

} // namespace
} // namespace lowerc::test
