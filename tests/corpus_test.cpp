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

  TEST_CASE("each case gives its verdict") {
    const std::vector<std::vector<std::string>> rows = rowsOf("cases/bpel/expected.tsv");
    REQUIRE(rows.size() > 1);
    for (std::size_t index = 1; index < rows.size(); ++index) {
      std::vector<std::string> arguments = {"check"};
      std::istringstream files(rows[index][0]);
      for (std::string file; files >> file;) {
        arguments.push_back(sharedPath("cases/bpel/" + file));
      }
      INFO(rows[index][0]);
      CHECK(Checked(arguments).verdict(rows[index][1]) == rows[index][2]);
    }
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
    CHECK(lowered >= 525);
  }

} // TEST_SUITE

} // namespace
} // namespace lowerc::test
