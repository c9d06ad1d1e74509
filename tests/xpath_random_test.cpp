// Random schemas, documents and expressions through the BPEL front end, with libxml2 as the oracle.
#include "tests/support/conversations.h"
#include "tests/support/processes.h"
#include "tests/support/random_xml.h"

namespace lowerc::test::xpath_random {
namespace {

enum class Source { Message, Literal };

/// Adds a copy within `$v`, and returns whether it succeeds.
bool addCopy(Probe& probe, OracleDocument& document, unsigned seed) {
  Grammar grammar = xpathGrammar(document, "$v");
  grammar["filter"] = {"[1]", "[1]", "[2]", "[last()]", "[$i]", "[3]", "", "[{predicate}]"};
  Expander expander(grammar, seed);
  const std::string from = expander.expand("{path}");
  const std::string to = expander.expand("{element}");
  probe.activities += assign(escapedForXml(from), escapedForXml(to));
  return document.copy(from, to);
}

int percentDecided(Source source, bool isCopiedOn, int rounds) {
  Tally tally;
  const int first = firstRandomSeed() + (source == Source::Literal ? 1'000'000 : 0) + (isCopiedOn ? 2'000'000 : 0);
  for (int seed = first; seed < first + randomRounds(rounds); ++seed) {
    CAPTURE(seed);
    Probe probe = randomMessage(seed);
    OracleDocument document(probe.message);
    REQUIRE(document.breachOf(schemaOf(probe.declarations)) == "");
    document.index = 1 + seed % 4;
    probe.activities = assign(std::to_string(document.index), "$i");
    const bool isInVariable = source == Source::Literal || isCopiedOn || seed % 3 == 0;
    if (isInVariable) {
      probe.activities += source == Source::Literal ? copyOfLiteral(probe.message, "$v") : assign("$in.body", "$v");
    }
    if (isCopiedOn && (!addCopy(probe, document, seed) || (seed % 3 == 0 && !addCopy(probe, document, seed + 1)))) {
      probe.condition = "true()";
      tally.check(probe, "selectionFailure");
      continue;
    }
    const bool holds = addRandomCondition(probe, document, isInVariable ? "$v" : "$in.body", seed);
    tally.check(probe, holds ? "true" : "false");
  }
  return tally.percentDecided();
}

TEST_CASE("XPath on a partner's message agrees with libxml2") {
  CHECK(percentDecided(Source::Message, false, 300) >= 75);
}

TEST_CASE("XPath on a literal agrees with libxml2") {
  CHECK(percentDecided(Source::Literal, false, 300) >= 75);
}

TEST_CASE("XPath after copies within a variable agrees with libxml2") {
  CHECK(percentDecided(Source::Message, true, 100) >= 75);
  CHECK(percentDecided(Source::Literal, true, 100) >= 75);
}

} // namespace
} // namespace lowerc::test::xpath_random
