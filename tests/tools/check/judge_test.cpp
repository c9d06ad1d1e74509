// What an engine's runs have to show, and what a search within bounds settles.
#include "tests/support/program.h"
#include "tools/lowerc/check/judge.h"

namespace lowerc::test {
namespace {

/// Rule 0 leads from `a` to `b`, rule 1 on to the deadlock `c`, and rule 2 from `a` to the end.
constexpr const char* threeRules = R"(lir 1 model m
  object o { location a location b location c final location z }
  rule first { o: a -> b emit begin } rule second { o: b -> c emit boom } rule out { o: a -> z }
  monitor listed { states fine, bad never bad fine -> bad on boom }
  monitor ordered { states fine, begun, bad never bad fine -> begun on begin begun -> bad on boom }
  monitor ends { states fine, begun accept fine fine -> begun on begin }
  monitor sought { states idle, seen reach seen idle -> seen on boom }
  query stuck = deadlock_free query listed = monitor listed query ordered = monitor ordered query ends = monitor ends
  query invariant = AG not o at c query always = A[G not o at c]
  query sought = monitor sought query goals = EF o at c and EF o at z)";

ir::Trace traceOfRules(const std::vector<ir::Id>& rules) {
  ir::Trace trace;
  for (const ir::Id rule : rules) {
    trace.steps.push_back({rule});
  }
  return trace;
}

/// The verdict, or the code of the error.
std::string judged(const std::string& query, const backends::Answer& answer) try {
  const ir::Model model = parseLir(threeRules);
  const passes::Transformed unchanged{model};
  const driver::Judge judge(model, unchanged);
  return driver::wordFor(judge.judge(ir::findNamed(model.queries, query), answer).verdict);
} catch (const ir::Error& error) {
  return error.diagnostic().code;
}

TEST_CASE("a counterexample must replay and refute its query") {
  for (const char* query : {"stuck", "listed", "ordered", "ends", "invariant", "always"}) {
    CAPTURE(std::string(query));
    const auto with = [&](const std::vector<ir::Id>& rules) {
      return judged(query, {.resolution = backends::Resolution::Refuted, .trace = traceOfRules(rules)});
    };
    CHECK(with({0, 1}) == "violated");
    CHECK(with({0}) == "internal-error");
    CHECK(with({2}) == "internal-error");
    CHECK(with({1}) == "internal-error");
  }
}

TEST_CASE("so must the trace of a finding") {
  const auto with = [](const std::vector<ir::Id>& rules) {
    backends::Answer answer;
    answer.setFindings({{0, traceOfRules(rules)}});
    return judged("listed", answer);
  };
  CHECK(with({0, 1}) == "violated");
  CHECK(with({0}) == "internal-error");
  CHECK(with({1}) == "internal-error");
}

TEST_CASE("a goal holds only with a witness that replays") {
  const auto with = [](const char* query, const std::vector<std::vector<ir::Id>>& runs) {
    backends::Answer answer{.resolution = backends::Resolution::Proved};
    std::transform(runs.begin(), runs.end(), std::back_inserter(answer.goalRuns), traceOfRules);
    return judged(query, answer);
  };
  CHECK(with("goals", {{0, 1}, {2}}) == "holds");
  CHECK(with("goals", {{0, 1}}) == "internal-error");
  CHECK(with("goals", {{1}, {2}}) == "internal-error");
  CHECK(with("goals", {}) == "internal-error");
  CHECK(with("sought", {{0, 1}}) == "holds");
  CHECK(with("sought", {{0}}) == "internal-error");
  CHECK(with("sought", {}) == "internal-error");
}

TEST_CASE("every engine gives witnesses for its goals") {
  const Scratch scratch;
  const std::string file = scratch.write("m.lir", threeRules);
  for (const char* engine : {"explicit", "symbolic", "flavers", "bpa", "cover", "smt"}) {
    CAPTURE(std::string(engine));
    CHECK(Checked({"check", file, "--property=goals", "--property=sought", "--engine", engine}).failures().empty());
  }
}

TEST_CASE("a shortened trace names the instance of its own monitor") {
  const Scratch scratch;
  const std::string process =
      scratch.write("m.ljx", R"(<littlejil><module><step-declaration kind='sequential' name='All'>
    <connector><substep-connector/><step-declaration kind='leaf' name='A'/></connector>
    <connector><substep-connector/><step-declaration kind='leaf' name='B'/></connector>
    </step-declaration></module></littlejil>)");
  const std::string properties = scratch.write("m.props", R"(property own(i): completed(B, i) precedes starting(B, i)
    assume lock(i): never posted(B) after started(A, i) until completed(A, i))");
  CHECK(Checked({"check", process, properties, "--engine=explicit"}).of("own", "start.i") == "#3");
}

TEST_CASE("a monitor's guard can compare an object and read it too") {
  const std::string model = R"(class Job { field urgent: bool }
    rule make(u: bool) { do new j: Job(urgent := u) emit made(j) } rule drop(j: Job) { do delete j }
    monitor two(a: Job, b: Job) { states none, one, bad never bad
      none -> one on made(a) one -> bad on made(b) when a != b and a.urgent and SECOND }
    query q = monitor two)";
  CHECK(checkLir(replaceAll(model, "SECOND", "b.urgent")).verdict("q") == "violated");
  CHECK(checkLir(replaceAll(model, "SECOND", "not a.urgent")).verdict("q") == "holds");
}

TEST_CASE("a pattern that names a deleted object does not match null") {
  const std::string model = R"(class Job { field urgent: bool } object first: Job
    object o { location a location b location c final location z field job: ref Job }
    rule take { o: a -> b do o.job := first } rule drop { o: b -> c do delete first emit dropped(o.job) }
    rule use { o: c -> z emit used(o.job) }
    monitor early { states fine, bad never bad fine -> bad on dropped(first) }
    monitor late { states fine, bad never bad fine -> bad on used(first) }
    query early = monitor early query late = monitor late)";
  for (const char* engine : {"--engine=cover", "--engine=explicit"}) {
    CHECK(checkLir(model, {engine}).failures() == "early");
  }
}

TEST_CASE("a deadlock counts although the interpreter cannot try every argument") {
  CHECK(checkLir(R"(object o { location a final location z }
    rule go(v: integer) { o: a -> z when v > 3 and v < 2 }
    rule full { bound "no room" when o at z }
    query q = deadlock_free)")
            .failures() == "q");
}

/// At `edge` the model is cut off. The other ways from the start are `rules`.
std::string verdictWithinBounds(const std::string& rules, const std::string& formula, const char* option) {
  return checkLir(R"(object o { location start location edge location spin location wait final location done
                                final location lost field secret: bool = any }
    agent spy observes location o group spies { spy }
    rule cut { o: start -> edge } rule full { bound "no room" when o at edge }
    rule finish { o: start -> done } )" +
                      rules + " query q = " + formula,
                  {option})
      .verdict("q");
}

TEST_CASE("a run within the bounds refutes a formula, although a shorter one meets a bound") {
  const std::string ends = "rule a { o: start -> wait } rule b { o: wait -> lost }";
  const std::string loops = "rule a { o: start -> wait } rule b { o: wait -> spin } rule c { o: spin -> wait }";
  const std::string loopsAtBound = "rule a { o: edge -> spin } rule b { o: spin -> edge }";
  for (const char* option : {"-O0", "-O2", "--engine=symbolic"}) {
    CAPTURE(std::string(option));
    for (const char* formula :
         {"AF o at done", "A[F o at done]", "A(not o at lost U o at done)", "not EG not o at done",
          "AG (o at start -> AF o at done)", "fair(A[F o at done] | not o at start)", "AF K(spy, o at done)"}) {
      CAPTURE(std::string(formula));
      CHECK(verdictWithinBounds("", formula, option) == "bounded");
      CHECK(verdictWithinBounds(ends, formula, option) == "violated");
      CHECK(verdictWithinBounds(loops, formula, option) == "violated");
      CHECK(verdictWithinBounds(loopsAtBound, formula, option) == "violated");
    }
    CHECK(verdictWithinBounds("", "AG EF o at done", option) == "bounded");
    CHECK(verdictWithinBounds(loops, "AG EF o at done", option) == "violated");
    CHECK(verdictWithinBounds(loopsAtBound, "AG EF o at done", option) == "bounded");
    CHECK(verdictWithinBounds("", "EF o at lost", option) == "bounded");
    CHECK(verdictWithinBounds("", "EX o at lost", option) == "violated");
    CHECK(verdictWithinBounds("", "AX AX not o at edge", option) == "bounded");
  }
}

TEST_CASE("ignorance within the bounds is real, but knowledge may not be") {
  for (const char* option : {"-O0", "-O2", "--engine=symbolic"}) {
    CAPTURE(std::string(option));
    CHECK(verdictWithinBounds("", "AG (o at done and o.secret -> K(spy, o.secret))", option) == "violated");
    CHECK(verdictWithinBounds("rule leak { o: start -> lost when o.secret }", "AG not K(spy, o.secret)", option) ==
          "bounded");
  }
}

TEST_CASE("a formula is unknown where a violation within the bounds may have been missed") {
  CHECK(verdictWithinBounds("", "<spies> F o at done", "-O2") == "unknown");
  CHECK(verdictWithinBounds("", "<spies> F o at start and <spies> X o at lost", "-O2") == "violated");
  CHECK(verdictWithinBounds("", "fair(AG EF o at done | not o at start)", "-O2") == "unknown");
}

} // namespace
} // namespace lowerc::test
