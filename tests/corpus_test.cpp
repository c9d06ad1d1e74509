// Public processes, and cases with known verdicts, from the shared material beside the checkout.
#include "ir/source.h"
#include "tests/support/loan.h"

#include <sstream>

namespace lowerc::test {
namespace {

std::vector<std::vector<std::string>> rowsOf(const std::string& table) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream lines(ir::readBytes(sharedPath(table)));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, '\t');) {
      rows.back().push_back(cell);
    }
  }
  return rows;
}

TEST_SUITE("corpus" * doctest::skip(!hasShared())) {

  TEST_CASE("the standard's own loan approval gives the example's verdicts") {
    requireLoanVerdicts({"check", sharedPath("corpus/bpel/bpel2owfn/loanApprovalProcess.bpel"),
                         projectPath("examples/loan-approval/loan.props")});
  }

  TEST_CASE("each case gives its verdict, or is refused as not supported") {
    int decided = 0;
    for (const std::vector<std::string>& row : rowsOf("cases/bpel/expected.tsv")) {
      if (row[0].ends_with(".bpel") && !contains(row[0], " ")) {
        const Checked checked({"check", sharedPath("cases/bpel/" + row[0])});
        INFO(row[0]);
        CHECK((checked.status() == 2 ? checked.codes() == "unsupported" : checked.verdict(row[1]) == row[2]));
        decided += checked.status() == 2 ? 0 : 1;
      }
    }
    CHECK(decided >= 16);
  }

  TEST_CASE("no fault that a conformance test raises is ruled out") {
    int compared = 0;
    for (const std::vector<std::string>& row : rowsOf("corpus/bpel/betsy/expected.tsv")) {
      // That one process answers with the fault.
      if (!contains(row.back(), "-> fault") || contains(row[0], "ReceiveReply-Fault")) {
        continue;
      }
      const Checked checked({"check", sharedPath("corpus/bpel/betsy/" + row[0]), "--property", "no-unhandled-fault"});
      INFO(row[0]);
      CHECK(checked.status() != 0);
      compared += checked.status() == 1 ? 1 : 0;
    }
    CHECK(compared >= 15);
  }

  TEST_CASE("every public process is lowered to IR that reads back, or refused at a place") {
    int lowered = 0;
    for (const std::vector<std::string>& row : rowsOf("corpus/bpel/valid.txt")) {
      const Output output = runLowerc({"--emit=ir", sharedPath("corpus/bpel/" + row[0])});
      INFO(row[0], "\n", output.err);
      if (output.status != 0) {
        CHECK(contains(output.err, "^\n"));
        CHECK_FALSE(contains(output.err, "internal-error"));
      } else if (++lowered % 5 == 0) {
        const Scratch scratch;
        CHECK(runLowerc({"--emit=ir", scratch.write("printed.lir", output.out)}).out == output.out);
      }
    }
    CHECK(lowered >= 125);
  }

} // TEST_SUITE

} // namespace
} // namespace lowerc::test
