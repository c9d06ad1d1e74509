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

const char* const linesWithKeys =
    "<element name='r'><complexType><sequence><element name='line' maxOccurs='unbounded'><complexType><sequence>"
    "<element name='a' type='int'/><element name='b' type='int' minOccurs='0' maxOccurs='2'/></sequence>"
    "<attribute name='k' type='int' use='required'/></complexType></element></sequence></complexType></element>";

/// There are few searches, so that the same one comes again, and so do others that differ from it only a little.
Grammar searchGrammar() {
  return {
      {"key", {"1", "2", "3"}},
      {"b", {"", "<t:b>{key}</t:b>", "<t:b>{key}</t:b><t:b>{key}</t:b>"}},
      {"line", {"<t:line k='{key}'><t:a>{key}</t:a>{b}</t:line>"}},
      {"lines", {"{line}", "{line}{line}", "{line}{line}{line}{line}"}},
      {"filter", {"[@k = $i]", "[@k = $i]", "[@k = $i]", "[@k = $i]", "[t:a = $i]", "[t:b = 1]", "[t:b]", ""}},
      {"further", {"", "", "", "", "[1]", "[last()]", "[$i]", "[t:a = 1]", "[position() > 1]"}},
      {"step", {"", "", "", "/t:a", "/t:b", "/t:b[1]", "/t:b[. = $i]", "/*"}},
      {"search",
       {"$v/t:line{filter}{further}{step}", "$v/t:line{filter}{further}{step}", "($v/t:line{filter}{step}){further}"}},
      {"number",
       {"count({search})", "count({search})", "number(boolean({search}))", "number({search} = 1)",
        "number(count({search}) > 1)", "sum({search}/@k)"}},
      {"target", {"$v/t:line[3]/t:a", "$v/t:line[last()]/t:a", "$v/t:line[$i]", "$v/t:line[3]", "{search}"}},
      {"source", {"$v/t:line[1]", "$v/t:line[2]"}}};
}

/// Changes what the searches find, or does nothing. Returns false if a copy fails.
bool addChange(Probe& probe, OracleDocument& document, Expander& expander) {
  const std::string kind = expander.expand("{key}");
  if (kind == "1") {
    document.index = std::stoi(expander.expand("{key}"));
    probe.activities += assign(std::to_string(document.index), "$i");
  }
  if (kind != "2") {
    return true;
  }
  const std::string to = expander.expand("{target}");
  const std::string from = expander.expand(to.ends_with("t:a") ? "{source}/t:a" : "{source}");
  probe.activities += assign(from, escapedForXml(to));
  return document.copy(from, to);
}

// Later items are guessed, so few outcomes are certain. A stale result would rule the real outcome out.
TEST_CASE("searches of a long list, with writes between them, agree with libxml2") {
  Tally tally;
  for (int seed = firstRandomSeed(); seed < firstRandomSeed() + randomRounds(200); ++seed) {
    CAPTURE(seed);
    Expander expander(searchGrammar(), seed);
    Probe probe{linesWithKeys, expander.expand("<t:r xmlns:t='urn:t'>{line}{line}{lines}</t:r>")};
    OracleDocument document(probe.message);
    probe.activities = assign("$in.body", "$v") + assign("1", "$i");
    const std::string repeated = expander.expand("{number}");
    const auto hasValue = [&](const std::string& number) {
      return number + " = " + std::to_string(static_cast<int>(document.numberOf(number)));
    };
    const auto observe = [&] { return hasValue(repeated) + " and " + hasValue(expander.expand("{number}")); };
    probe.activities += when(escapedForXml("not(" + observe() + ")"), "<throw faultName='t:differs'/>");
    const bool isChanged = addChange(probe, document, expander);
    probe.condition = isChanged ? observe() : "true()";
    tally.check(probe, isChanged ? "true" : "selectionFailure");
  }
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
