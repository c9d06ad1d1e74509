// The verdict for each kind of grounds, and what happens where two verdicts meet.
#include "tests/support/program.h"
#include "tools/lowerc/check/conclude.h"
#include "tools/lowerc/check/ledger.h"

namespace lowerc::test {
namespace {

using backends::Resolution;
using driver::Grounds;
using driver::Verdict;
using Added = Grounds::Added;
using Dropped = Grounds::Dropped;
using Replay = Grounds::Replay;

constexpr std::array allClaims = {driver::Claim::Initial, driver::Claim::Safety, driver::Claim::Possibility,
                                  driver::Claim::Ends, driver::Claim::Other};

/// The verdicts for `allClaims`, with spaces between.
std::string verdictsFor(Grounds grounds) {
  std::vector<std::string> words;
  for (const driver::Claim claim : allClaims) {
    grounds.claim = claim;
    words.emplace_back(driver::wordFor(driver::conclude(grounds)));
  }
  return ir::join(words, " ");
}

TEST_CASE("the table of verdicts") {
  struct Row {
    const char* situation;
    Grounds grounds;
    /// For an initial condition, safety, possibility, the ends of runs, and any other claim.
    const char* verdicts;
  };
  constexpr Resolution proved = Resolution::Proved;
  constexpr Resolution refuted = Resolution::Refuted;
  const std::vector<Row> table = {
      {"proved exactly", {.resolution = proved}, "holds holds holds holds holds"},
      {"proved with added steps",
       {.resolution = proved, .added = Added::Anything},
       "holds holds unknown unknown unknown"},
      {"proved with added returns",
       {.resolution = proved, .added = Added::Returns},
       "holds holds unknown holds unknown"},
      {"proved up to a bound", {.resolution = proved, .isAtBound = true}, "holds bounded holds bounded bounded"},
      {"proved with added steps, up to a bound",
       {.resolution = proved, .added = Added::Anything, .isAtBound = true},
       "holds bounded unknown unknown unknown"},
      {"proved on some runs", {.resolution = proved, .dropped = Dropped::Runs}, "holds unknown holds unknown unknown"},
      {"proved from some initial states",
       {.resolution = proved, .dropped = Dropped::Starts},
       "unknown unknown unknown unknown unknown"},
      {"proved on some runs, with added steps",
       {.resolution = proved, .added = Added::Anything, .dropped = Dropped::Runs},
       "unknown unknown unknown unknown unknown"},
      {"the same, by runs that are real",
       {.resolution = proved, .added = Added::Anything, .dropped = Dropped::Runs, .replay = Replay::Decisive},
       "holds unknown holds unknown unknown"},
      {"proved by a spurious run",
       {.resolution = proved, .replay = Replay::Spurious},
       "unknown unknown unknown unknown unknown"},

      {"refuted exactly", {.resolution = refuted}, "violated violated violated violated violated"},
      {"refuted by a decisive run, whatever else is so",
       {.resolution = refuted,
        .added = Added::Anything,
        .dropped = Dropped::Starts,
        .isAtBound = true,
        .replay = Replay::Decisive},
       "violated violated violated violated violated"},
      {"refuted by a spurious run",
       {.resolution = refuted, .added = Added::Anything, .replay = Replay::Spurious},
       "unknown unknown unknown unknown unknown"},
      {"refuted with added steps",
       {.resolution = refuted, .added = Added::Anything},
       "violated unknown violated unknown unknown"},
      {"refuted on some runs",
       {.resolution = refuted, .dropped = Dropped::Runs},
       "violated violated unknown unknown unknown"},
      {"refuted on some runs, with added steps",
       {.resolution = refuted, .added = Added::Anything, .dropped = Dropped::Runs},
       "unknown unknown unknown unknown unknown"},
      {"the same, with a real run that does not suffice",
       {.resolution = refuted, .added = Added::Anything, .dropped = Dropped::Runs, .replay = Replay::Real},
       "unknown unknown unknown unknown unknown"},
      {"refuted at a bound", {.resolution = refuted, .isAtBound = true}, "violated violated unknown violated unknown"},
      {"refuted only for the bound's sake",
       {.resolution = refuted, .isAtBound = true, .isClearWithinBounds = true},
       "violated violated bounded violated bounded"},

      {"stopped", {}, "unknown unknown unknown unknown unknown"},
      {"stopped at the search's own bound", {.isAtBound = true}, "bounded bounded bounded bounded bounded"},
      {"the same, on some runs",
       {.dropped = Dropped::Runs, .isAtBound = true},
       "unknown unknown unknown unknown unknown"}};
  for (const Row& row : table) {
    CAPTURE(std::string(row.situation));
    CHECK(verdictsFor(row.grounds) == row.verdicts);
  }
}

std::vector<Grounds> allGrounds() {
  std::vector<Grounds> all(1);
  const auto vary = [&](auto Grounds::* member, const auto& values) {
    for (Grounds grounds : std::exchange(all, {})) {
      for (const auto value : values) {
        grounds.*member = value;
        all.push_back(grounds);
      }
    }
  };
  vary(&Grounds::claim, allClaims);
  vary(&Grounds::resolution, std::array{Resolution::Proved, Resolution::Refuted, Resolution::Stopped});
  vary(&Grounds::added, std::array{Added::Nothing, Added::Returns, Added::Anything});
  vary(&Grounds::dropped, std::array{Dropped::Nothing, Dropped::Runs, Dropped::Starts});
  vary(&Grounds::isAtBound, std::array{false, true});
  vary(&Grounds::replay, std::array{Replay::None, Replay::Spurious, Replay::Real, Replay::Decisive});
  vary(&Grounds::isClearWithinBounds, std::array{false, true});
  return all;
}

TEST_CASE("no grounds give more than they can bear") {
  for (const Grounds& grounds : allGrounds()) {
    const Verdict verdict = driver::conclude(grounds);
    const bool hasAllRuns = grounds.dropped == Dropped::Nothing && !grounds.isAtBound;
    if (verdict == Verdict::Holds) {
      REQUIRE(grounds.resolution == Resolution::Proved);
      REQUIRE((hasAllRuns || grounds.claim == driver::Claim::Possibility || grounds.claim == driver::Claim::Initial));
      REQUIRE((grounds.claim != driver::Claim::Other || grounds.added == Added::Nothing));
    }
    if (verdict == Verdict::Violated) {
      REQUIRE(grounds.resolution == Resolution::Refuted);
      REQUIRE(grounds.replay != Replay::Spurious);
    }
    REQUIRE((verdict != Verdict::Bounded || grounds.isAtBound));
  }
}

TEST_CASE("each kind of query has its claim") {
  const ir::Model model = parseLir(R"(lir 2 model m object o { field p: bool }
    query initial = o.p query safety = AG (o.p -> AG o.p) query denied = not EF o.p query possibility = EF o.p
    query ends = deadlock_free query liveness = AF o.p query mixed = AG EF o.p)");
  std::vector<driver::Claim> claims;
  claims.reserve(model.queries.size());
  for (const ir::Query& query : model.queries) {
    claims.push_back(driver::claimOf(ir::problemOf(model, query)));
  }
  CHECK(claims == std::vector{driver::Claim::Initial, driver::Claim::Safety, driver::Claim::Safety,
                              driver::Claim::Possibility, driver::Claim::Ends, driver::Claim::Other,
                              driver::Claim::Other});
}

TEST_CASE("a decided verdict stays, and its opposite is an internal error") {
  using Rank = driver::Ledger::Rank;
  const ir::Model model = parseLir("lir 2 model m query q = AG true");
  for (const Rank rank : {Rank::Supplementary, Rank::Main, Rank::Leading}) {
    for (const Verdict first : {Verdict::Holds, Verdict::Violated}) {
      driver::Ledger ledger(model, nullptr);
      ledger.add(0, {"q", Verdict::Bounded, "smt"}, rank);
      ledger.add(0, {"q", first, "explicit"}, rank);
      ledger.add(0, {"q", Verdict::Unknown, "flavers"}, rank);
      ledger.add(0, {"q", Verdict::Bounded, "smt"}, rank);
      CHECK(ledger.resultOf(0).verdict == first);
      CHECK(ledger.resultOf(0).engine == "explicit");
      std::string code;
      try {
        ledger.add(0, {"q", first == Verdict::Holds ? Verdict::Violated : Verdict::Holds, "symbolic"}, rank);
      } catch (const ir::Error& error) {
        code = error.diagnostic().code;
      }
      CHECK(code == ir::code::internal);
    }
  }
}

} // namespace
} // namespace lowerc::test
