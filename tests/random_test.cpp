// Seeded comparisons of the passes and the explicit engine with the reference interpreter.
#include "backends/concrete/search.h"
#include "ir/printer.h"
#include "tests/support/oracle.h"
#include "tests/support/program.h"
#include "tests/support/random_model.h"

namespace lowerc::test {
namespace {

void requireOracleVerdicts(const Checked& checked, const Oracle& oracle) {
  INFO(checked.text());
  REQUIRE(checked.verdicts() == oracle.verdicts);
  for (std::size_t index = 0; index < oracle.shortest.size(); ++index) {
    if (const std::optional<std::size_t>& length = oracle.shortest[index]) {
      REQUIRE(checked["results." + std::to_string(index) + ".trace"] == std::to_string(*length));
    }
  }
}

TEST_CASE("random models print, read and print the same") {
  for (int seed = 0; seed < randomRounds(40); ++seed) {
    const std::string printed =
        ir::print(parseLir(seed % 2 == 0 ? randomFiniteModel(seed) : randomDataModel(seed, true)));
    INFO(printed);
    REQUIRE(ir::print(parseLir(printed)) == printed);
  }
}

TEST_CASE("the explicit engine agrees with the interpreter, with and without passes") {
  for (int seed = 0; seed < randomRounds(30); ++seed) {
    const std::string text = randomFiniteModel(seed);
    INFO("seed ", seed, "\n", text);
    const Oracle oracle = consultOracle(parseLir(text));
    const Checked unoptimised = checkLir(text, {"-O0"});
    requireOracleVerdicts(unoptimised, oracle);
    REQUIRE(unoptimised["stats.states"] == std::to_string(oracle.states));
    requireOracleVerdicts(checkLir(ir::print(parseLir(text))), oracle);
  }
}

TEST_CASE("whatever the concrete search decides, the interpreter confirms") {
  const int rounds = randomRounds(40);
  int decided = 0;
  for (int seed = 0; seed < rounds; ++seed) {
    const bool isFinite = seed % 2 == 0;
    const std::string text = isFinite ? randomFiniteModel(seed) : randomDataModel(seed, false);
    INFO("seed ", seed, "\n", text);
    const ir::Model model = parseLir(text);
    const Oracle oracle = isFinite ? consultOracle(model) : consultOracle(model, randomDataSamples());
    const backends::ConcreteReport report = backends::searchConcretely(model, {});
    for (std::size_t index = 0; index < report.answers.size(); ++index) {
      if (const backends::Verdict verdict = report.answers[index].verdict; verdict != backends::Verdict::Unknown) {
        REQUIRE((verdict == backends::Verdict::Holds ? "holds" : "violated") == oracle.verdicts[index]);
        ++decided;
      }
    }
  }
  CHECK(decided > rounds / 4);
}

void requireAgreementWhereTaken(const std::string& engine) {
  const int rounds = randomRounds(30);
  int decided = 0;
  for (int seed = 0; seed < rounds; ++seed) {
    const std::string text = randomFiniteModel(seed) + "query ends = deadlock_free";
    INFO("seed ", seed, "\n", text);
    const ir::Model model = parseLir(text);
    const Oracle oracle = consultOracle(model);
    const Checked checked = checkLir(ir::print(model), {"--engine", engine});
    INFO(checked.text());
    for (std::size_t index = 0; index < model.queries.size(); ++index) {
      const std::string& name = model.queries[index].name;
      if (!contains(checked.of(name, "reason"), "the " + engine + " engine takes")) {
        REQUIRE(checked.verdict(name) == oracle.verdicts[index]);
        ++decided;
      }
    }
  }
  CHECK(decided >= 3 * rounds);
}

TEST_CASE("the flavers engine agrees with the interpreter on all that it takes") {
  requireAgreementWhereTaken("flavers");
}

TEST_CASE("the bpa engine agrees with the interpreter on all that it takes") {
  requireAgreementWhereTaken("bpa");
}

/// Leaves out the steps of a rule, and says so.
void turnIntoBound(ir::Rule& rule) {
  ir::Expr guard = rule.guard;
  for (const ir::Move& move : rule.moves) {
    guard = guard && (move.from == ir::none ? ir::Expr() : ir::Expr::at(move.object, move.from));
  }
  rule = {.name = rule.name, .parameters = rule.parameters, .guard = guard, .bound = "a rule is left out"};
}

TEST_CASE("a verdict within a bound is the verdict without it") {
  std::map<std::string, int> seen;
  for (int seed = 0; seed < randomRounds(30); ++seed) {
    ir::Model model = parseLir(randomFiniteModel(seed));
    const Oracle oracle = consultOracle(model);
    turnIntoBound(model.rules[seed % model.rules.size()]);
    const std::string text = ir::print(model);
    INFO("seed ", seed, "\n", text);
    const std::vector<std::string> verdicts = checkLir(text).verdicts();
    REQUIRE(verdicts.size() == oracle.verdicts.size());
    for (std::size_t index = 0; index < verdicts.size(); ++index) {
      INFO("query ", index);
      REQUIRE((verdicts[index] == "bounded" || verdicts[index] == oracle.verdicts[index]));
      ++seen[verdicts[index]];
    }
  }
  CHECK(seen.size() == 3);
}

TEST_CASE("abstract-data is exact for copying, equality, constants and counting") {
  for (int seed = 0; seed < randomRounds(30); ++seed) {
    const std::string text = randomDataModel(seed, false);
    INFO("seed ", seed, "\n", text);
    requireOracleVerdicts(checkLir(text), consultOracle(parseLir(text), randomDataSamples()));
  }
}

TEST_CASE("beyond that, no state that a real run reaches is ever ruled out") {
  constexpr std::size_t invariant = 1;
  constexpr std::size_t goal = 2;
  for (int seed = 0; seed < randomRounds(15); ++seed) {
    const std::string text = randomDataModel(seed, true);
    INFO("seed ", seed, "\n", text);
    const Oracle sampled = consultOracle(parseLir(text), randomDataSamples());
    const std::vector<std::string> verdicts = checkLir(text).verdicts();
    REQUIRE(verdicts.size() == sampled.verdicts.size());
    REQUIRE_FALSE((verdicts[invariant] == "holds" && sampled.verdicts[invariant] == "violated"));
    REQUIRE_FALSE((verdicts[goal] == "violated" && sampled.verdicts[goal] == "holds"));
  }
}

} // namespace
} // namespace lowerc::test
