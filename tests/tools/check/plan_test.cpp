// What --explain says of the attempts.
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

constexpr const char* twoInputs = R"(object o { location a location b field x: integer field y: integer }
  rule read(x: integer, y: integer) { o: a -> b do o.x := x do o.y := x + y }
  query small = AG not (o at b and o.y - o.x = 77))";

std::string lastAttempt(const Checked& checked, const std::string& property, const std::string& key) {
  return checked.of(property,
                    "attempts." + std::to_string(std::stoi(checked.of(property, "attempts")) - 1) + "." + key);
}

TEST_CASE("--explain lists each attempt, up to the one that decides") {
  const Checked checked = checkLir(twoInputs, {"--explain"});
  CHECK(checked.verdict("small") == "violated");
  CHECK(lastAttempt(checked, "small", "verdict") == "violated");
  CHECK(lastAttempt(checked, "small", "engine") == checked.of("small", "engine"));
  CHECK(checkLir(twoInputs).of("small", "attempts").empty());
}

TEST_CASE("--explain says why each attempt has stopped") {
  const Checked refused = checkLir("object o { field p: bool } query q = AF o.p", {"--explain", "--engine=bpa"});
  CHECK(refused.of("q", "attempts.0.answer") == "stopped");
  CHECK(refused.of("q", "attempts.0.stop") == "unsupported");
  const Checked late({"check", projectPath("examples/bench/filter.lir"), "--explain", "--time-limit=0.001"});
  CHECK(late.of("mutual_exclusion", "attempts.0.stop") == "time");
}

TEST_CASE("--explain adds to the text, and changes no verdict") {
  const std::vector<std::string> command = {"check", projectPath("examples/loan-approval/loan.bpel"),
                                            projectPath("examples/loan-approval/loan.props")};
  std::vector<std::string> explaining = command;
  explaining.emplace_back("--explain");
  CHECK(Checked(explaining).verdicts() == Checked(command).verdicts());
  CHECK(contains(runLowerc(explaining).out, "What was tried for deadlock-free"));
  CHECK_FALSE(contains(runLowerc(command).out, "What was tried"));
}

TEST_CASE("the concrete engine finds real runs, and proves only where it has met them all") {
  const Checked sampled = checkLir(R"(object o { field n: integer } rule read(n: integer) { do o.n := n }
    query small = AG o.n < 1000 query square = AG o.n * o.n >= 0 query large = EF o.n > 5)",
                                   {"--engine=concrete"});
  CHECK(sampled.verdicts() == std::vector<std::string>{"violated", "unknown", "holds"});
  const Checked whole = checkLir("object o { field n: integer } rule up { when o.n < 9 do o.n := o.n + 1 } "
                                 "query q = AG o.n <= 9",
                                 {"--engine=concrete"});
  CHECK(whole.verdict("q") == "holds");
  CHECK(whole.of("q", "engine") == "concrete");
}

} // namespace
} // namespace lowerc::test
