#include "tests/support/loan.h"

namespace lowerc::test {
namespace {

std::string example(const std::string& name) {
  return projectPath("examples/loan-approval/" + name);
}

TEST_CASE("the loan example gives its five verdicts") {
  requireLoanVerdicts({"check", example("loan.bpel"), example("loan.props")});
  requireLoanVerdicts({"check", "-O0", example("loan.props"), example("loan.wsdl"), example("loan.bpel")});
}

TEST_CASE("its printed IR reads back, and gives the same verdicts") {
  const Scratch scratch;
  const Output printed = runLowerc({"--emit=ir", example("loan.bpel"), example("loan.props")});
  const std::string stored = scratch.write("loan.lir", printed.out);
  CHECK(runLowerc({"--emit=ir", stored}).out == printed.out);
  CHECK(contains(printed.out, "//> <invoke name=\"Assess\""));
  requireLoanVerdicts({"check", stored});
}

TEST_CASE("a big loan that is granted is shown step by step, with its data and places") {
  const Checked checked({"check", example("loan.bpel"), example("loan.props"), "--property", "big_loans_refused"});
  CHECK(checked["results"] == "1");
  CHECK(checked.events("big_loans_refused") ==
        "flow(Decide) await(TakeRequest) send(request) receive(request) links(TakeRequest) skipped(Assess) "
        "skipped(WaveThrough) join(Approve) invoke(approve) answer(approve) response(approve) links(Approve) "
        "join(Answer) reply(request) endflow(Decide) end(loan)");
  CHECK(checked["results.0.loop_start"] == "16");
  CHECK(checked["results.0.trace.3.changes.request.amount"] == "10000");
  CHECK(checked["results.0.trace.3.path"] == "loan/Decide/TakeRequest");
  CHECK(checked["results.0.trace.3.file"] == example("loan.bpel"));
  CHECK(checked["results.0.trace.3.line"] == "37");
  CHECK(checked["results.0.trace.3.column"] == "5");
  CHECK(checked["results.0.trace.5.changes.isSafe"] == "dead");
}

TEST_CASE("the customer's ignorance is explained by a run through the approver") {
  const Output output =
      runLowerc({"check", example("loan.bpel"), example("loan.props"), "--property", "customer_knows_low_risk"});
  const std::size_t split = output.out.find("To customer, that looks the same as:");
  REQUIRE(split != std::string::npos);
  CHECK_FALSE(contains(output.out.substr(0, split), "approver: answer(approve)"));
  CHECK(contains(output.out.substr(split), "approver: answer(approve)"));
}

TEST_CASE("the paper's first formula, as printed, holds") {
  const Scratch scratch;
  const std::string printed = scratch.write("more.props", "property printed: AF big -> AF refused");
  CHECK(Checked({"check", example("loan.bpel"), example("loan.props"), printed}).verdict("printed") == "holds");
}

TEST_CASE("only the right coalition can enforce an outcome") {
  const Scratch scratch;
  const std::string more = scratch.write("more.props", R"(
    group deciders = {assessor, approver}
    property together: <deciders> F granted
    property customer_alone: <customer> F granted
    property approver_alone: <approver> F granted
    property approver_vetoes_big: AG (big and not started(Approve) -> <approver> G not granted)
    property common: AG (big and granted -> GCK(deciders, approved))
    property pooled: AG (granted -> DK(deciders, low or approved))
    property everyone: AG (granted -> GK(deciders, low or approved))
  )");
  CHECK(Checked({"check", example("loan.bpel"), example("loan.props"), more}).failures() ==
        "big_loans_refused customer_knows_low_risk customer_alone approver_alone common everyone");
}

TEST_CASE("its ISPL has a formula for each result, in order, and is not approximate") {
  const Output emitted = runLowerc({"--emit=ispl", example("loan.bpel"), example("loan.props")});
  const Checked checked({"check", example("loan.bpel"), example("loan.props")});
  std::size_t position = 0;
  for (std::size_t index = 0; index < checked.verdicts().size(); ++index) {
    position = emitted.out.find("  -- property: " + checked["results." + std::to_string(index) + ".property"] + "\n",
                                position);
    REQUIRE(position != std::string::npos);
  }
  CHECK(emitted.err.empty());
  CHECK_FALSE(contains(emitted.out, "-- approximate:"));
  for (const char* agent : {"Environment", "loan", "customer", "assessor", "approver"}) {
    CHECK(contains(emitted.out, "\nAgent " + std::string(agent) + "\n"));
  }
}

TEST_CASE("its BSTS has the paper's transitions") {
  const std::string listing = runLowerc({"--emit=bsts", example("loan.bpel")}).out;
  CHECK(contains(listing, "Main system loan\n"));
  CHECK(contains(listing, "(Assess, Assess, {request}, -, loan.loan fault = 0, RiskOffice, o, Assess waiting)"));
  CHECK(contains(listing, ", RiskOffice, r, Assess completed)"));
  CHECK(contains(listing, "(Assess is skipped, Assess joining, -, {isSafe := dead, isRisky := dead}, "));
}

} // namespace
} // namespace lowerc::test
