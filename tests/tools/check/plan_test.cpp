// Which attempts are made, and what --explain says of them.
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

TEST_CASE("--explain is refused in a format that would not show it") {
  CHECK(runLowerc({"check", projectPath("examples/loan-approval/loan.bpel"), "--explain", "--format=sarif"}).status ==
        2);
}

TEST_CASE("one property does not cost another its attempts") {
  const Checked goals = checkLir(R"(object o { location a location b field z: 0..2 = any }
    rule r { approximate "not known" o: a -> b }
    query near = EF o at a query other = EF (o at b and o.z = 1))");
  CHECK(goals.verdict("near") == "holds");
  const Checked paths = checkLir(R"(object o { location a location b location c }
    rule real { o: a -> b } rule unsure(u: bool approximate "not known") { o: a -> c when u }
    query stays = A[G (o at a)] query avoids = AG not o at c)");
  CHECK(paths.verdict("stays") == "violated");
}

constexpr const char* namesOnStack = R"(class Name { }
  class Frame { location s location t location u final location e field n: Name }
  object m { location a final location c field returns: 0..1 }
  rule go { m: a -> a do new j: Name do call f: Frame(n := j) from m { x -> c } emit made(j) }
  rule deeper(f: Frame) { f: s -> s do new j: Name do call g: Frame(n := j) from f { x -> u } emit made(j) }
  rule base(f: Frame) { f: s -> t }
  rule leave(f: Frame) { f: t -> e do return x from f }
  rule back(f: Frame) { f: u -> t do m.returns := 1 emit resumed(f.n) }
  monitor resumes(x: Name) { states s, k, bad never bad s -> k on made(x) k -> bad on resumed(x) }
  query never_resumed = monitor resumes)";

TEST_CASE("passes in an unusual order give no wrong verdict") {
  const auto verdictWith = [](const std::string& passes) {
    return checkLir(namesOnStack, {"--passes=" + passes}).verdict("never_resumed");
  };
  CHECK(verdictWith("bind-monitors,forget-objects,forget-stack") == "violated");
  CHECK(verdictWith("forget-stack,bind-monitors,forget-objects") == "unknown");
  CHECK(verdictWith("bound,bind-monitors,forget-objects") == "violated");
  const char* growing = R"(class Job { location a location b } object m { location a location b }
    rule add { m: a -> a do new j: Job } rule work(j: Job) { j: a -> b }
    rule end { m: a -> b when count(j: Job) > 5 } query ends = AF m at b)";
  CHECK(checkLir(growing, {"--passes=bound-objects,fold"}).verdict("ends") == "bounded");
  CHECK(checkLir(growing, {"--passes=fold,bound-objects"}).verdict("ends") == "unknown");
}

} // namespace
} // namespace lowerc::test
