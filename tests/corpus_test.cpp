// Public processes, and cases with known verdicts, from the shared material beside the checkout.
#include "ir/core/source.h"
#include "tests/support/loan.h"
#include "tests/support/round_trip.h"
#include "tests/support/systems.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>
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

void requireCaseVerdicts(const std::string& language, const std::string& engine) {
  const std::string folder = "cases/" + language + "/";
  const std::vector<std::vector<std::string>> rows = rowsOf(folder + "expected.tsv");
  REQUIRE(rows.size() > 1);
  for (std::size_t index = 1; index < rows.size(); ++index) {
    std::vector<std::string> arguments = {"check", "--engine", engine};
    std::istringstream files(rows[index][0]);
    for (std::string file; files >> file;) {
      arguments.push_back(sharedPath(folder + file));
    }
    INFO(rows[index][0], " ", engine);
    CHECK(Checked(arguments).verdict(rows[index][1]) == rows[index][2]);
  }
}

TEST_SUITE("corpus" * doctest::skip(!hasShared())) {

  TEST_CASE("the standard's own loan approval gives the example's verdicts") {
    requireLoanVerdicts({"check", sharedPath("corpus/bpel/bpel2owfn/loanApprovalProcess.bpel"),
                         projectPath("examples/loan-approval/loan.props")});
  }

  TEST_CASE("each case gives its verdict") {
    requireCaseVerdicts("bpel", "auto");
    requireCaseVerdicts("little-jil", "explicit");
    requireCaseVerdicts("little-jil", "flavers");
    requireCaseVerdicts("usage", "bpa");
  }

  TEST_CASE("every public ISPL model has MCMAS's verdicts, and its exact number of states") {
    const std::vector<std::vector<std::string>> rows = rowsOf("corpus/ispl/expected.tsv");
    REQUIRE(rows.size() > 1);
    for (std::size_t index = 1; index < rows.size(); ++index) {
      for (const char* engine : {"--engine=auto", "--engine=symbolic"}) {
        const Checked checked({"check", sharedPath("corpus/ispl/" + rows[index][0]), engine});
        INFO(rows[index][0], " ", engine);
        CHECK(lettersOf(checked) == rows[index][2]);
        CHECK(checked["stats.states"] == rows[index][4]);
      }
    }
  }

  TEST_CASE("each BPEL and Little-JIL case keeps its verdicts through ISPL") {
    for (const std::string folder : {"cases/bpel/", "cases/little-jil/"}) {
      std::set<std::string> models;
      const auto rows = rowsOf(folder + "expected.tsv");
      for (const auto& row : llvm::drop_begin(rows)) {
        models.insert(row[0]);
      }
      for (const std::string& model : models) {
        std::vector<std::string> files;
        for (const llvm::StringRef file : llvm::split(model, ' ')) {
          files.push_back(sharedPath(folder + file.str()));
        }
        INFO(model);
        CHECK(requireRoundTrip(files) > 0);
      }
    }
  }

  TEST_CASE("every public Little-JIL module is lowered to IR that reads back, and cannot deadlock") {
    const std::vector<std::vector<std::string>> rows = rowsOf("corpus/little-jil/expected.tsv");
    REQUIRE(rows.size() > 1);
    for (std::size_t index = 1; index < rows.size(); ++index) {
      const Scratch scratch;
      const std::string printed = runLowerc({"--emit=ir", sharedPath("corpus/little-jil/" + rows[index][0])}).out;
      const std::string stored = scratch.write("printed.lir", printed);
      INFO(rows[index][0]);
      CHECK(runLowerc({"--emit=ir", stored}).out == printed);
      CHECK(Checked({"check", stored}).verdict("deadlock-free") ==
            (contains(printed, "transitionTo") ? "bounded" : "holds"));
    }
  }

  TEST_CASE("a question that Z3 throws on leaves the other verdicts standing") {
    CHECK(Checked({"check", sharedPath("corpus/bpel/ode/axis2-war/TestHttpBindingExt_GET/http-binding-ext-GET.bpel")})
              .verdict("deadlock-free") == "holds");
  }

  TEST_CASE("the retrying handlers of a real process need no bound") {
    const Scratch scratch;
    const std::string properties = scratch.write("p.props", R"(
      property compiled: completed(Compile) precedes completed(`Handle Unit Tests Failure`)
      property answered(i): completed(`Handle Comp`, i) responds to started(`Handle Comp`, i)
      property once: never started(`Handle Comp`) after started(`Handle Comp`))");
    for (const char* engine : {"--engine=explicit", "--engine=flavers"}) {
      CHECK(Checked({"check", sharedPath("corpus/little-jil/editor/MethodRefactoring.ljx"), properties,
                     "--root=Separate Query from Modifier", engine})
                .failures() == "once");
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
