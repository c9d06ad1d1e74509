// The cover engine against enumeration at small bounds, against its own other half, and against the checker of its
// proofs.
#include "tests/support/program.h"
#include "tests/support/random_model.h"
#include "tests/support/random_sessions.h"

#include <algorithm>

namespace lowerc::test {
namespace {

/// Whether the trace makes no more objects of any one class than enumeration allows.
bool staysWithin(const Checked& checked, const std::string& property, int most) {
  std::map<std::string, int> made;
  for (int step = 0; step < std::stoi("0" + checked.of(property, "trace")); ++step) {
    const std::string event = checked.of(property, "trace." + std::to_string(step) + ".event");
    ++made[event == "bjoin" ? "join" : event];
  }
  return std::max({made["arrive"], made["spawn"], made["join"], made["query"]}) <= most;
}

constexpr int instances = isSanitized() ? 1 : 2;

class Comparison {
public:
  /// Without counting, every model goes to the search over graphs.
  void run(const std::string& name, const std::string& text, bool isSessionSystem) {
    INFO(text);
    const Scratch scratch;
    const std::string model = scratch.write(name, text);
    const std::string proofs = scratch.path("proofs.json");
    const Checked covered({"check", model, "--engine=cover", "--bound", "path=4", "--certificate", proofs});
    if (covered.status() == 2) {
      // The generator knows nothing of which roles have left, and the front end does.
      REQUIRE(covered.codes().ends_with("invalid-model"));
      return;
    }
    const Checked certified({"certify", model, "--certificate", proofs});
    const Checked enumerated(
        {"check", model, "--engine=explicit", "--bound", "instances=" + std::to_string(instances)});
    for (int index = 0; index < std::stoi(covered["results"]); ++index) {
      const std::string property = covered["results." + std::to_string(index) + ".property"];
      INFO(property, ": ", covered.of(property, "reason"), certified.of(property, "reason"));
      const std::string verdict = covered.verdict(property);
      ++tally_[verdict];
      CHECK((verdict == "holds") == (certified.verdict(property) == "holds"));
      compare(verdict, enumerated.verdict(property), isSessionSystem && staysWithin(covered, property, instances));
      if (isSessionSystem) {
        CHECK(verdict != "unknown");
        const Checked byGraphs({"check", model, "--engine=cover", "--bound", "path=4", "--property", property,
                                "--passes=bind-monitors,embed-monitors"});
        CHECK((byGraphs.verdict(property) == verdict || byGraphs.verdict(property) == "bounded"));
      }
    }
  }

  void requireBothVerdicts() {
    CHECK(tally_["holds"] > 0);
    CHECK(tally_["violated"] > 0);
  }

private:
  static void compare(const std::string& covered, const std::string& enumerated, bool isSmallRun) {
    CHECK(enumerated != "unknown");
    if (enumerated == "violated") {
      CHECK(covered != "holds");
    }
    if (covered == "violated") {
      CHECK((enumerated == "violated" || (enumerated == "bounded" && !isSmallRun)));
    }
  }

  std::map<std::string, int> tally_;
};

TEST_CASE("cover agrees with enumeration on random session systems") {
  Comparison comparison;
  for (int seed = 0; seed < randomRounds(6); ++seed) {
    CAPTURE(seed);
    comparison.run("m.sess", randomSessionSystem(seed), true);
  }
  comparison.requireBothVerdicts();
}

TEST_CASE("cover agrees with enumeration on random models whose objects come and go") {
  Comparison comparison;
  for (int seed = 0; seed < randomRounds(8); ++seed) {
    CAPTURE(seed);
    comparison.run("m.lir", randomModel(Family::Objects, seed), false);
  }
  comparison.requireBothVerdicts();
}

} // namespace
} // namespace lowerc::test
