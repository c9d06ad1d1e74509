// Seeded comparisons of the symbolic engine with the explicit one, and with the reference interpreter.
#include "ir/text/lir.h"
#include "tests/support/oracle.h"
#include "tests/support/random_ispl.h"
#include "tests/support/random_model.h"
#include "tests/support/round_trip.h"

namespace lowerc::test {
namespace {

void requireSameReports(const std::string& file) {
  const Checked enumerated({"check", file, "-O0", "--engine=explicit"});
  const Checked symbolic({"check", file, "-O0", "--engine=symbolic", "--show-strategies"});
  INFO(enumerated.text(), symbolic.text());
  REQUIRE(symbolic["results"] == enumerated["results"]);
  for (int index = 0; index < std::stoi(symbolic["results"]); ++index) {
    const std::string result = "results." + std::to_string(index);
    if (!contains(enumerated[result + ".reason"], "does not take")) {
      REQUIRE(symbolic[result + ".verdict"] == enumerated[result + ".verdict"]);
    }
  }
  REQUIRE(symbolic["stats.states"] == enumerated["stats.states"]);
  REQUIRE((enumerated.failures().find('?') != std::string::npos || symbolic.codes() == enumerated.codes()));
}

void requireOracleOnSets(const std::string& lir) {
  const Oracle oracle = consultOracle(parseLir(lir));
  const Checked checked = checkLir(lir, {"-O0", "--engine=symbolic"});
  INFO(checked.text());
  REQUIRE(checked.verdicts() == oracle.verdicts);
  REQUIRE(checked["stats.states"] == std::to_string(oracle.states));
  for (std::size_t index = 0; index < oracle.shortest.size(); ++index) {
    if (const std::optional<std::size_t>& length = oracle.shortest[index]) {
      REQUIRE(checked["results." + std::to_string(index) + ".trace"] == std::to_string(*length));
    }
  }
}

TEST_CASE("symbolic and explicit agree on random models and formulas") {
  for (int seed = 0; seed < randomRounds(40); ++seed) {
    const Scratch scratch;
    const std::string text = randomModel(seed % 4 == 3 ? Family::Data : Family::Agents, seed);
    INFO("seed ", seed, "\n", text);
    requireSameReports(scratch.write("m.lir", text));
  }
}

TEST_CASE("symbolic and explicit agree on random interpreted systems") {
  for (int seed = 0; seed < randomRounds(60); ++seed) {
    const Scratch scratch;
    const std::string text = randomIspl(seed, Logics::Strategies);
    INFO("seed ", seed, "\n", text);
    requireSameReports(scratch.write("m.ispl", text));
  }
}

TEST_CASE("the IR of an interpreted system reads back, and means what the interpreter says") {
  for (int seed = 0; seed < randomRounds(24); ++seed) {
    const Scratch scratch;
    const std::string text = randomIspl(seed, static_cast<Logics>(seed / 2 % 3));
    const std::string printed = runLowerc({"--emit=ir", scratch.write("m.ispl", text)}).out;
    INFO("seed ", seed, "\n", text, printed);
    REQUIRE(ir::print(parseLir(printed)) == printed);
    requireOracleOnSets(printed);
  }
}

TEST_CASE("random models keep their verdicts through ISPL") {
  for (int seed = 0; seed < randomRounds(18); ++seed) {
    const Scratch scratch;
    const std::string file = seed % 3 == 2
                                 ? scratch.write("m.ispl", randomIspl(seed, static_cast<Logics>(seed / 3 % 4)))
                                 : scratch.write("m.lir", randomModel(Family::Agents, seed));
    INFO("seed ", seed);
    CHECK(requireRoundTrip({file}) > 0);
  }
}

} // namespace
} // namespace lowerc::test
