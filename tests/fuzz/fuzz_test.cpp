// The fuzzer's harness, and what it has found.
#include "tests/fuzz/pieces.h"
#include "tests/fuzz/readers.h"
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

/// The code with which the reader refuses the text, or `accepted`.
std::string fuzzed(const std::string& reader, const std::string& text) {
  const Scratch scratch;
  const fuzz::Outcome outcome = fuzz::exercise(reader, text, {scratch.path("")});
  INFO(reader, ": ", text);
  CHECK(outcome.finding == "");
  return outcome.refusal.empty() ? "accepted" : outcome.refusal;
}

TEST_CASE("each reader accepts its sample, and takes or refuses changes to it cleanly") {
  const auto halved = [](const std::string& piece) { return piece.substr(0, piece.size() / 2); };
  for (const std::string& reader : fuzz::readerNames()) {
    const std::string sample = fuzz::sampleFor(reader);
    CHECK(fuzzed(reader, sample) == "accepted");
    for (int seed = 0; seed < randomRounds(10); ++seed) {
      fuzzed(reader, fuzz::withPieceChanged(sample, sample, seed, halved));
    }
  }
}

TEST_CASE("the IR of an ISPL file without an Environment reads back the same") {
  CHECK(fuzzed("ispl", "Agent A1 Vars: x: boolean; end Vars Actions = {a}; Protocol: Other: {a}; end Protocol "
                       "Evolution: end Evolution end Agent Evaluation p if A1.x = true; end Evaluation "
                       "InitStates A1.x = true; end InitStates Formulae p; end Formulae") == "accepted");
}

TEST_CASE("the IR of a formula about what has happened reads back the same") {
  CHECK(fuzzed("props", "property p: receive(request)") == "accepted");
}

TEST_CASE("links in an activity that has no room are not followed") {
  const std::string flow = "<flow><links><link name='l'/></links><empty><sources><source linkName='l'/></sources>"
                           "</empty><empty><targets><target linkName='l'/></targets></empty></flow>";
  const std::string process = "<process name='p' targetNamespace='urn:p' xmlns='http://docs.oasis-open.org/wsbpel/2.0/"
                              "process/executable'><empty/>" +
                              flow + "</process>";
  CHECK(fuzzed("bpel", process) == "invalid-document");
}

TEST_CASE("a number beyond Unicode is no character") {
  CHECK(fuzzed("lir", "lir 1 model m\xF6\x90\x9D\x95") == "bad-encoding");
}

} // namespace
} // namespace lowerc::test
