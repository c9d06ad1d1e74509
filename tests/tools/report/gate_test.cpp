// What governs the exit status: fingerprints, --skip, comments, baselines and --fail-on; and many models at once.
#include "tests/support/program.h"
#include "tests/support/runs.h"

#include <filesystem>

namespace lowerc::test::gate {
namespace {

constexpr const char* faults = "no-unhandled-fault";

std::string throwing(const std::string& name) {
  return "<throw name='" + name + "' faultName='oops'/>\n";
}

/// Each of the branches may be the first to run.
std::string inFlow(const std::string& branches) {
  return closedProcess("\n<flow name='All'>\n" + branches + "</flow>\n");
}

Checked checkFaults(const std::string& path, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"check", path, "--property", faults});
  return Checked(options);
}

constexpr const char* cutShort = R"(lir 1 model m class C { location a } object o { field n: 0..1 }
  rule make { do new c: C } query few = AG count(c: C) < 9)";

TEST_CASE("a fingerprint survives moved lines and files, and tells sites apart") {
  const Scratch scratch;
  const Checked before = checkFaults(scratch.write("p.bpel", inFlow(throwing("A") + throwing("B"))));
  const Checked after =
      checkFaults(scratch.write("q.bpel", "\n\n" + inFlow("\n<empty/>\n   " + throwing("A") + "\n" + throwing("B"))));
  REQUIRE(before.of(faults, "findings") == "2");
  CHECK(before.of(faults, "findings.0.line") != after.of(faults, "findings.0.line"));
  CHECK(before.of(faults, "findings.0.fingerprint") == after.of(faults, "findings.0.fingerprint"));
  CHECK(before.of(faults, "findings.1.fingerprint") == after.of(faults, "findings.1.fingerprint"));
  CHECK(before.of(faults, "findings.0.fingerprint") != before.of(faults, "findings.1.fingerprint"));

  const Checked alike = checkFaults(scratch.write("r.bpel", inFlow(throwing("A") + throwing("A"))));
  CHECK(alike.of(faults, "findings.0.fingerprint") != alike.of(faults, "findings.1.fingerprint"));
}

TEST_CASE("--skip and --fail-on change the status, and no verdict") {
  const Scratch scratch;
  const std::string path = scratch.write("p.bpel", inFlow(throwing("A")));
  const Checked skipped = checkFaults(path, {"--skip", faults});
  CHECK(skipped.status() == 0);
  CHECK(skipped.verdict(faults) == "violated");
  CHECK(skipped.of(faults, "accepted.by") == "skip");
  CHECK(checkFaults(path, {"--fail-on=never"}).status() == 0);
  CHECK(checkFaults(path, {"--fail-on=violated"}).status() == 1);
  const Checked mistyped({"check", path, "--skip", "no-unhandled-falt"});
  CHECK(mistyped.status() == 1);
  CHECK(contains(mistyped.text(), "did you mean 'no-unhandled-fault'"));

  const std::string bounded = scratch.write("m.lir", cutShort);
  for (const auto& [level, status] : {std::pair{"bounded", 3}, {"unknown", 0}, {"violated", 0}}) {
    const Checked result({"check", bounded, "--engine=explicit", "--fail-on", level});
    CHECK(result.verdict("few") == "bounded");
    CHECK(result.status() == status);
    CHECK(contains(result.of("few", "advice"), "--bound instances=3"));
  }
  CHECK(Checked({"check", bounded, "--engine=bpa", "--fail-on=unknown"}).status() == 3);
  CHECK(Checked({"check", scratch.write("bad.bpel", "<process"), "--fail-on=never"}).status() == 2);
  // The process has no start activity, which is a warning.
  CHECK(checkFaults(path, {"--skip", faults, "--fail-on=warning"}).status() == 1);
  CHECK(checkFaults(path, {"--skip", faults, "--skip=SA00015", "--fail-on=warning"}).status() == 0);
}

TEST_CASE("a comment accepts the findings in the element that it stands at") {
  const Scratch scratch;
  const std::string comment = "<!-- lowerc-ignore no-unhandled-fault: the caller\n  retries -->";
  const auto check = [&](const std::string& text) { return checkFaults(scratch.write("p.bpel", text)); };
  const Checked one = check(inFlow(comment + "\n" + throwing("A") + throwing("B")));
  CHECK(one.status() == 1);
  CHECK(one.of(faults, "findings.0.accepted.reason") == "the caller retries");
  CHECK(one.of(faults, "findings.1.accepted.by").empty());

  const Checked trailing = check(inFlow(replaceAll(throwing("A"), "\n", comment + "\n") + throwing("B")));
  CHECK(trailing.of(faults, "findings.0.accepted.by") == "comment");
  CHECK(trailing.of(faults, "findings.1.accepted.by").empty());

  const std::string both = inFlow(throwing("A") + throwing("B"));
  for (const std::string& text : {comment + both, replaceAll(both, "<flow", comment + "<flow")}) {
    const Checked all = check(text);
    CHECK(all.status() == 0);
    CHECK(all.verdict(faults) == "violated");
  }
}

TEST_CASE("a comment that accepts nothing says so") {
  const Scratch scratch;
  for (const char* start :
       {"<!-- lowerc-ignore no-unhandled-fault -->\n", "<!-- lowerc-ignore no-unhandled-falt: so -->\n",
        "<!-- lowerc-ignore no-unhandled-fault: so -->\n<empty/>\n"}) {
    const Checked result = checkFaults(scratch.write("p.bpel", inFlow(start + throwing("A"))));
    CHECK(result.status() == 1);
    CHECK(contains(result.codes(), "bad-ignore"));
  }
}

TEST_CASE("a baseline accepts what was there, and nothing new") {
  const Scratch scratch;
  const std::string baseline = scratch.path("known.json");
  const std::string path = scratch.write("p.bpel", inFlow(throwing("A")));
  CHECK(checkFaults(path, {"--baseline", baseline}).codes() == "unreadable-file");
  CHECK(checkFaults(path, {"--write-baseline", baseline}).status() == 0);
  scratch.write("p.bpel", "\n\n" + inFlow(throwing("A")));
  CHECK(checkFaults(path, {"--baseline", baseline}).status() == 0);

  const std::string copy = scratch.write("copy.bpel", inFlow(throwing("A")));
  const Checked copied({"check", "--each", copy, path, "--property", faults, "--baseline", baseline});
  CHECK(copied.status() == 1);
  CHECK(copied["results.0.accepted.by"].empty());
  CHECK(copied["results.1.accepted.by"] == "baseline");

  scratch.write("p.bpel", inFlow(throwing("A") + throwing("B")));
  CHECK(checkFaults(path, {"--baseline", baseline}).status() == 1);
  CHECK(checkFaults(path, {"--baseline", baseline, "--write-baseline"}).status() == 0);
  CHECK(checkFaults(path, {"--baseline", baseline}).status() == 0);

  scratch.write("p.bpel", inFlow("<empty/>"));
  CHECK(contains(runLowerc({"check", path, "--baseline", baseline}).out, "match nothing any more: 2"));
  CHECK(checkFaults(path, {"--write-baseline", copy}).codes() == "bad-baseline");
  CHECK(checkFaults(path, {"--baseline", scratch.write("v2.json", R"({"baseline": 2, "findings": []})")}).codes() ==
        "format-version");
}

TEST_CASE("a baseline does not hide a further dead activity, nor a further error of lint") {
  const Scratch scratch;
  const std::string baseline = scratch.path("known.json");
  const auto statusOf = [&](const char* command, const std::string& activities, const char* option) {
    const std::string path = scratch.write("p.bpel", closedProcess(activities));
    return Checked({command, path, option, baseline}).status();
  };
  CHECK(statusOf("check", "<exit/><empty name='A'/>", "--write-baseline") == 0);
  CHECK(statusOf("check", "\n<exit/>\n<empty name='A'/>", "--baseline") == 0);
  CHECK(statusOf("check", "<exit/><empty name='A'/><empty name='B'/>", "--baseline") == 1);

  CHECK(statusOf("lint", "<rethrow name='A'/>", "--write-baseline") == 0);
  CHECK(statusOf("lint", "\n\n  <rethrow name='A'/>", "--baseline") == 0);
  CHECK(statusOf("lint", "<rethrow name='A'/><rethrow name='B'/>", "--baseline") == 1);
}

TEST_CASE("--each goes past bad files, and gives one report however many work at once") {
  const Scratch scratch;
  scratch.write("a.bpel", inFlow(throwing("A")));
  scratch.write("b.bpel", "<process");
  scratch.write("c.bpel", inFlow("<empty/>"));
  for (const char* example : {"crossing/crossing.ispl", "webstore/shared-balance.sess", "nets/lease.spec"}) {
    std::filesystem::copy(projectPath(std::string("examples/") + example), scratch.path(""));
  }
  scratch.write("a.props", "");
  const Checked alone({"check", "--each", scratch.path(""), "--threads=1"});
  CHECK(contains(alone.text(), "Not used, since they are not named: " + scratch.path("a.props")));
  CHECK(alone.status() == 2);
  CHECK(contains(alone.codes(), "malformed-xml"));
  CHECK(Checked({"check", "--each", scratch.path(""), "--threads=4"}).text() == alone.text());
  CHECK(contains(runLowerc({"check", "--each", scratch.path("")}).out,
                 "6 models: 4 violated, 1 holds, 1 without a verdict."));
  CHECK(Checked({"check", "--each", scratch.path(""), "--write-baseline", scratch.path("known.json")}).status() == 2);
  CHECK(!std::filesystem::exists(scratch.path("known.json")));
}

TEST_CASE("a model's results are the same among many as alone") {
  for (const char* example : {"crossing/crossing.ispl", "webstore/shared-balance.sess", "auction/original.ljx"}) {
    const std::string path = projectPath(std::string("examples/") + example);
    const auto resultsIn = [](const std::string& text) { return text.substr(0, text.find("\"diagnostics\"")); };
    const std::string many = resultsIn(Checked({"check", "--each", path}).text());
    CHECK(replaceAll(many, "      \"model\": \"" + path + "\",\n", "") == resultsIn(Checked({"check", path}).text()));
  }
}

TEST_CASE("one model's limit is not another's") {
  const Scratch scratch;
  const std::string endless = scratch.write("a.lir", "lir 1 model a object o { field n: 0..2000000000 }"
                                                     "rule up { do o.n := o.n + 1 } query q = AG AF o.n > 0");
  const std::string small = scratch.write("b.lir", "lir 1 model b object o { field n: bool } query q = AG not o.n");
  const Checked result({"check", "--each", endless, small, "--engine=explicit", "--threads=1", "--time-limit=1"});
  CHECK(result.verdicts() == std::vector<std::string>{"unknown", "holds"});
  CHECK(contains(result["results.0.advice"], "raise --time-limit"));
}

} // namespace
} // namespace lowerc::test::gate
