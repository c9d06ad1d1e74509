// The flavers engine, its graph, and the auction of the paper that it comes from.
#include "tests/support/steps.h"

namespace lowerc::test {
namespace {

Checked checkAuction(const std::vector<std::string>& files, const std::string& property, const std::string& engine) {
  std::vector<std::string> arguments = {"check", "--property", property, "--engine", engine};
  for (const std::string& file : files) {
    arguments.push_back(projectPath("examples/auction/" + file));
  }
  return Checked(arguments);
}

void requireTable(const std::string& engine) {
  const std::vector<std::string> corrected = {"corrected.ljx", "auction.props"};
  const Checked late = checkAuction({"original.ljx", "auction.props"}, "no_late_bids", engine);
  CHECK(late.verdict("no_late_bids") == "violated");
  CHECK(late.codes().empty());
  CHECK(late.events("no_late_bids").ends_with("completed(Update Best Bid," + late.of("no_late_bids", "start.i") + ")"));
  CHECK(checkAuction(corrected, "no_late_bids", engine).verdict("no_late_bids") == "bounded");
  for (const char* property : {"no_late_completion", "no_concurrent_updates", "no_race_on_best"}) {
    CHECK(checkAuction(corrected, property, engine).verdict(property) == "violated");
  }
  const Checked locked = checkAuction({"corrected.ljx", "auction.props", "lock.props"}, "no_race_on_best", engine);
  CHECK(locked.verdict("no_race_on_best") == "bounded");
  CHECK(locked.of("no_race_on_best", "engine") == engine);
  CHECK(locked.codes().empty());
}

TEST_CASE("flavers gives the paper's table for the auction") {
  requireTable("flavers");
}

TEST_CASE("enumeration gives the same table" * doctest::skip(isSanitized())) {
  requireTable("explicit");
}

TEST_CASE("flavers checks orderings of the loan example") {
  const Checked checked({"check", projectPath("examples/loan-approval/loan.bpel"),
                         projectPath("examples/loan-approval/ordering.props"), "--engine=flavers"});
  CHECK(checked.failures() == "always_assessed");
  CHECK(checked.of("one_opinion_each", "engine") == "flavers");
}

std::string wideProcess(int branches) {
  std::string inside;
  for (int branch = 1; branch <= branches; ++branch) {
    const std::string number = std::to_string(branch);
    inside += step("sequential", "B" + number, leaf("X" + number) + leaf("Y" + number) + leaf("Z" + number));
  }
  return step("sequential", "Main", step("parallel", "All", inside) + leaf("Last"));
}

const char* const joined =
    "property p: automaton { start s offending bad s -> t on completed(Z7) s -> bad on started(Last) "
    "s, t -> bad on terminated(X3) t -> t on started(X3) s -> u on started(X3) "
    "u -> t on completed(Z7) u -> bad on started(Last) }";

TEST_CASE("a wide parallel step needs constraints only for the branches that the property is about") {
  const Checked plain =
      checkSteps(wideProcess(25), "property p: completed(X7) precedes started(Z7)", {"--engine=flavers"});
  CHECK(plain.failures().empty());
  CHECK(plain.of("p", "constraints") == "0");
  CHECK(plain.of("p", "graph.nodes") == "4");
  const Checked refined = checkSteps(wideProcess(25), joined, {"--engine=flavers"});
  CHECK(refined.failures().empty());
  CHECK(refined.of("p", "constraints") == "2");
  CHECK(refined.of("p", "constraints.1") == "task B7");
  const Checked ended = checkSteps(wideProcess(25),
                                   "property p: completed(Z9) responds to started(X7) "
                                   "property q: completed(Z7) responds to started(X7)",
                                   {"--engine=flavers"});
  CHECK(ended.failures() == "p");
  CHECK(ended.events("p").ends_with("completed(Main,#1)"));
}

TEST_CASE("without refinement, a path that does not replay is inconclusive") {
  const Checked checked = checkSteps(wideProcess(8), joined, {"--engine=flavers", "--no-refine", "--property=p"});
  CHECK(checked.verdict("p") == "unknown");
  CHECK(contains(checked.of("p", "reason"), "inconclusive"));
  CHECK(contains(checked.of("p", "reason"), "task Main"));
  CHECK(checkSteps(wideProcess(8), joined, {"--no-refine"}).codes() == "bad-command-line");
}

TEST_CASE("a variable constraint is added where a path ignores a value") {
  const Checked checked = checkSteps(step("sequential", "Main", counted(2, 2, leaf("A"))),
                                     "property p: show all executions satisfy {started(A)}^2", {"--engine=flavers"});
  CHECK(checked.failures().empty());
  CHECK(contains(checked.text(), "variable Main.Main count of A"));
}

TEST_CASE("auto turns to flavers where there are too many states, and says so" * doctest::skip(isSanitized())) {
  const Checked checked({"check", projectPath("examples/auction/corrected.ljx"), "--bound", "depth=12"});
  CHECK(checked.verdict("deadlock-free") == "bounded");
  CHECK(checked.of("deadlock-free", "engine") == "flavers");
  CHECK(contains(checked.of("deadlock-free", "why_engine"), "too many"));
  CHECK(checkSteps(leaf("A"), "").of("deadlock-free", "engine") == "explicit");
}

TEST_CASE("flavers says what it does not take") {
  const Checked refused = checkSteps(leaf("A"), "property p: AF completed(A)", {"--engine=flavers"});
  CHECK(contains(refused.of("p", "reason"), "the flavers engine takes monitors"));
  CHECK(contains(refused.of("p", "advice"), "leave out --engine"));
}

TEST_CASE("the trace flow graph is printed whole, or for each property, and can be drawn") {
  const Scratch scratch;
  const std::string model = scratch.write(
      "m.ljx",
      module(step("sequential", "Main", leaf("First") + step("parallel", "Both", leaf("A") + leaf("B \"2\"")))));
  const std::string properties =
      scratch.write("p.props", "property p: completed(First) precedes started(A) or started('B \"2\"')");
  const std::string reduced = runLowerc({"--emit=tfg", model, properties}).out;
  CHECK(contains(reduced, "reduced to the alphabet of p\n5 nodes, 7 edges, of which 2 are may-immediately-precede"));
  CHECK(contains(reduced, "task A\n  n2: started(\"A\")"));
  CHECK(contains(reduced, "    -> n4\n    ~> n3\n"));
  CHECK(contains(runLowerc({"--emit=tfg", model}).out, "27 nodes"));
  const std::string picture = runLowerc({"--emit=dot", model, properties}).out;
  CHECK(contains(picture, R"x(n3 [label="started(\"B \\\"2\\\"\")"])x"));
  CHECK(contains(picture, "n2 -> n3 [style=dashed"));
}

} // namespace
} // namespace lowerc::test
