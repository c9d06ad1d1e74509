// Automata, regular expressions, patterns, assumptions and policies.
#include "tests/support/steps.h"

#include <random>
#include <regex>
#include <set>

namespace lowerc::test {
namespace {

/// A model whose one run has an event for each letter of the word.
std::string speaking(const std::string& word) {
  std::string text = "lir 1 model word object o { location l0";
  std::string rules = "rule unused { when o at l0 and not o at l0 emit a, b, q, r }";
  for (std::size_t at = 1; at <= word.size(); ++at) {
    const std::string here = "l" + std::to_string(at);
    text += " location " + here;
    rules += " rule " + here + "r { o: l" + std::to_string(at - 1) + " -> " + here + " emit " + word[at - 1] + " }";
  }
  return text + " } " + rules;
}

Checked checkText(const std::string& model, const std::string& name, const std::string& text,
                  const std::string& option = "-O2") {
  const Scratch scratch;
  return Checked({"check", scratch.write("m.lir", model), scratch.write(name, text), option});
}

std::string randomWord(std::mt19937& random) {
  std::string word(random() % 8, ' ');
  for (char& letter : word) {
    letter = "aabbqr"[random() % 6];
  }
  return word;
}

/// The parts of the word that lie in the scope, by Dwyer's definitions.
std::vector<std::string> partsInScope(const std::string& word, bool opens, bool closes, bool mustClose) {
  std::vector<std::string> parts;
  for (std::size_t from = opens ? word.find('q') : 0; from != std::string::npos;) {
    const std::size_t first = from + (opens ? 1 : 0);
    const std::size_t end = closes ? word.find('r', first) : std::string::npos;
    if (end != std::string::npos || !mustClose) {
      parts.push_back(word.substr(first, end - first));
    }
    from = opens && closes ? word.find('q', first) : std::string::npos;
  }
  return parts;
}

TEST_CASE("each pattern in each scope means what its definition says") {
  const std::vector<std::pair<std::string, std::string>> patterns = {{"never a", "[^a]*"},
                                                                     {"eventually a", ".*a.*"},
                                                                     {"a precedes b", "[^ab]*(a.*)?"},
                                                                     {"a responds to b", "[^b]*|.*a[^b]*"}};
  const std::vector<std::tuple<std::string, bool, bool, bool>> scopes = {{"", false, false, false},
                                                                         {"before r", false, true, true},
                                                                         {"after q", true, false, false},
                                                                         {"between q and r", true, true, true},
                                                                         {"after q until r", true, true, false}};
  std::mt19937 random(1);
  for (int round = 0; round < randomRounds(40); ++round) {
    const std::string word = randomWord(random);
    std::string properties;
    std::vector<std::string> expected;
    for (const auto& [pattern, meaning] : patterns) {
      for (const auto& [scope, opens, closes, mustClose] : scopes) {
        properties += "property p" + std::to_string(expected.size()) + ": " + pattern + " " + scope + "\n";
        expected.emplace_back("holds");
        for (const std::string& part : partsInScope(word, opens, closes, mustClose)) {
          if (!std::regex_match(part, std::regex(meaning))) {
            expected.back() = "violated";
          }
        }
      }
    }
    INFO(word);
    REQUIRE(checkText(speaking(word), "p.props", properties, round % 2 == 0 ? "--engine=explicit" : "--engine=flavers")
                .verdicts() == expected);
  }
}

/// The same expression for FLAVERS and for the standard library.
std::pair<std::string, std::string> randomExpression(std::mt19937& random, int depth) {
  static const std::vector<std::pair<std::string, std::string>> atoms = {
      {"{a}", "a"}, {"{b}", "b"}, {".", "."}, {"[-{a}]", "[^a]"}, {"[{a}, {q}]", "[aq]"}, {".*", ".*"}};
  static const std::vector<std::pair<std::string, std::string>> suffixes = {
      {"*", "*"}, {"+", "+"}, {"?", "?"}, {"^2", "{2}"}};
  if (depth == 0) {
    return atoms[random() % atoms.size()];
  }
  const auto [left, leftMeaning] = randomExpression(random, depth - 1);
  const auto [right, rightMeaning] = randomExpression(random, depth - 1);
  const auto& [suffix, suffixMeaning] = suffixes[random() % suffixes.size()];
  switch (random() % 4) {
  case 0:
    return {left + " | " + right, leftMeaning + "|" + rightMeaning};
  case 1:
    return {"(" + left + ")" + suffix, "(" + leftMeaning + ")" + suffixMeaning};
  default:
    return {left + "; " + right, leftMeaning + rightMeaning};
  }
}

TEST_CASE("a quantified regular expression is matched against the run's events in its alphabet") {
  std::mt19937 random(2);
  std::set<bool> seen;
  for (int round = 0; round < randomRounds(60); ++round) {
    const std::string word = randomWord(random).substr(0, 5);
    const auto [expression, meaning] = randomExpression(random, 2);
    const bool matches = std::regex_match(replaceAll(word, "r", ""), std::regex(meaning));
    const std::string alphabet = ": for events {{a}, {b}, {q}} show ";
    INFO(word, " ", expression);
    REQUIRE(checkText(speaking(word), "p.props",
                      "property all" + alphabet + "all executions satisfy " + expression + ";\nproperty no" + alphabet +
                          "no executions satisfy " + expression)
                .failures() == (matches ? "no" : "all"));
    seen.insert(matches);
  }
  CHECK(seen.size() == 2);
}

TEST_CASE("a file in FLAVERS's own form is named after itself") {
  const Checked checked =
      checkText(speaking("ab"), "door.props",
                "-- a comment\nfor events {{a}, {b}}\nshow all executions satisfy\n[-{b}]*; ({b}; [-{a}]*)?\n");
  CHECK(checked.verdict("door") == "holds");
  CHECK(contains(checkText(speaking("ab"), "p.props", "for events {{a}} show all executions satisfy {b}").text(),
                 "not among those"));
}

const char* const endlessModel =
    "lir 1 model m object o { location x location y field n: 0..2 } rule go { o: x -> y do o.n := 1 emit a(1) } "
    "rule again { o: y -> y emit b(2) }";

TEST_CASE("offending states count in a run that never ends, and accepting ones do not") {
  for (const char* engine : {"--engine=explicit", "--engine=flavers"}) {
    CHECK(checkText(endlessModel, "p.props",
                    "property owed: automaton { start s accepting s s -> t on a } "
                    "property both: automaton { start s accepting s offending u s -> t on a t -> u on b } "
                    "property guard: automaton { start s offending t s -> t on b when o.n = 0 s -> t when o.n = 2 } "
                    "property value(v): automaton { start s offending u s -> t on a(v) t -> u on b(v) } "
                    "property other(v, w) where v != w: never b(w) after a(v)",
                    engine)
              .failures() == "both other");
  }
}

TEST_CASE("mistakes in an automaton are located") {
  const auto error = [](const std::string& text) {
    return checkText(speaking("ab"), "p.props", text)["diagnostics.0.message"];
  };
  CHECK(contains(error("property p: automaton { start s offending badd s -> bad on a }"), "did you mean 'bad'?"));
  CHECK(contains(error("property p: automaton { start s offending bad s -> next on a nxet -> bad on b }"),
                 "no edge leads here"));
  CHECK(contains(error("property p: never c"), "unknown event 'c'"));
  CHECK(contains(error("property p(i): never a"), "no event has the parameter 'i'"));
  CHECK(contains(error("assume p: eventually a"), "can only rule out what has happened"));
  CHECK(contains(error("assume p: AF true"), "the only formula"));
  CHECK(contains(error("property p: never a property p: never b"), "not taken"));
  CHECK(contains(error("property p: show all executions satisfy {a}^5000"), "more than 1000"));
  CHECK(contains(checkSteps(leaf("A"), "property p: never started(A, i)").text(), "write p(i)"));
  CHECK(contains(checkSteps(leaf("A"), "property p(i): never started(A) after started(A, i)").text(),
                 "a parameter of its own"));
}

TEST_CASE("each opening event has a scope of its own") {
  CHECK(checkText(speaking("qaqbr"), "p.props",
                  "property a: eventually a between q and r property b: a precedes b after q until r "
                  "property c: a precedes b after q")
            .failures() == "a b");
}

TEST_CASE("the words of automata are not reserved") {
  CHECK(checkText(speaking("a"), "p.props",
                  "predicate never = true predicate start = never property event: AG (start and never) "
                  "property assume: never")
            .failures()
            .empty());
}

TEST_CASE("an assumption takes runs away, for every value of its parameters") {
  const std::string steps = step("parallel", "Main", counted(3, 3, leaf("Use")));
  const std::string apart =
      "(i, j) where i != j: never started(Use, j) after started(Use, i) until completed(Use, i)\n";
  const std::string properties =
      "property apart" + apart + "property single: never started(Use) after completed(Use)\n";
  for (const char* engine : {"--engine=explicit", "--engine=flavers"}) {
    CHECK(checkSteps(steps, properties, {engine}).failures() == "apart single");
    const Checked locked = checkSteps(steps, properties + "assume lock" + apart, {engine});
    CHECK(locked.failures() == "single");
    CHECK(locked.codes().empty());
    CHECK(contains(locked.text(), "Only runs that keep to 'lock'"));
  }
  CHECK(checkSteps(step("parallel", "Main", leaf("A") + leaf("B")),
                   "assume quick(s): never started(B) after starting(s) until completed(s) "
                   "property p: never started(B)")
            .failures() == "no-dead-activity");
}

TEST_CASE("assumptions that leave no run get a warning") {
  CHECK(contains(checkText(speaking("ab"), "p.props", "assume s: never b property p: eventually q").text(),
                 "'s' excludes every run, so"));
  CHECK(checkText(endlessModel, "p.props", "assume s: AG o.n = 0 property p: AG true").codes() == "no-run-left");
  CHECK(checkText(endlessModel, "p.props", "assume s: AG o.n != 2 property p: AG true").codes().empty());
  CHECK(contains(
      checkSteps(step("sequential", "Main", counted(0, JilStep::unbounded, leaf("A"))), "assume s: never optedout(A)")
          .text(),
      "every run that ends"));
}

TEST_CASE("a response that is never asked for holds vacuously") {
  CHECK(checkText(speaking("a"), "p.props", "property p: a responds to b").codes() == "vacuous");
  CHECK(checkText(speaking("ba"), "p.props", "property p: a responds to b").codes().empty());
}

std::string policy(const std::string& edges) {
  return "name: p\nstates: q2 q0 q1 # in any order\nstart: q0\nfinal: q2\ntrans:\n" + edges + "\n";
}

TEST_CASE("a policy's variables range over steps and instances") {
  const std::string steps = step("sequential", "Main", leaf("A \"x\"") + counted(2, 2, leaf("B")));
  const auto check = [&](const std::string& edges) { return checkSteps(steps, policy(edges)); };
  const Checked twice = check("q0 -- started(s) --> q1\nq1 -- started(s) --> q2");
  CHECK(twice.of("p", "start.s") == "B");
  CHECK(check("q0 -- started(s, i) --> q1 q1 -- started(s, i) --> q2").verdict("p") == "holds");
  CHECK(check("q0 -- started(s) --> q1 when s != \"B\" q1 -- started(s) --> q2").verdict("p") == "holds");
  CHECK(check("q0 -- completed(\"A \\\"x\\\"\", i) --> q1 q1 -- posted(_, j) --> q2 when i != j").of("p", "start.j") ==
        "#3");
  CHECK(check("q0 -- started(\"B\", _, _, _, _) --> q2").verdict("p") == "holds");
  CHECK(check("q0 -- started(\"B\", i) --> q2 when i != unseen").verdict("p") == "violated");
  CHECK(check("q0 -- started(x) --> q1 q1 -- started(_, x) --> q2").codes() == "sort-mismatch");
}

TEST_CASE("a violation counts even if the next event of the same step would undo it") {
  const std::string steps = step("parallel", "Main", leaf("A") + leaf("B"));
  CHECK(checkSteps(steps, policy(R"(q0 -- posted("A") --> q2 q2 -- posted("B") --> q0)")).verdict("p") == "violated");
  CHECK(checkSteps(steps, "property p: automaton { start s offending t s -> t on posted(A) t -> s on posted(B) }")
            .failures() == "p");
}

TEST_CASE("what a policy names and the model lacks is a warning, and its own mistakes are errors") {
  const Checked foreign = checkSteps(leaf("Admit"), policy("q0 -- started(\"Admitt\") --> q2 q0 -- encrypt(x) --> q2"));
  CHECK(foreign.status() == 0);
  CHECK(contains(foreign["diagnostics.0.message"], "did you mean 'Admit'?"));
  CHECK(contains(foreign["diagnostics.1.message"], "unknown event 'encrypt'"));
  CHECK(checkSteps(leaf("Admit"), policy("q0 -- retracted(\"Admit\") --> q2")).codes() == "vacuous");
  CHECK(checkSteps(leaf("A"), policy("q0 -- started --> q3"))["diagnostics.0.line"] == "6");
  CHECK(checkSteps(leaf("A"), replaceAll(policy(""), "final: q2", "final: q0")).codes() == "invalid-model");
  CHECK(checkSteps(leaf("A"), policy("q0 -- started -> q2")).codes() == "syntax-error");
  CHECK(checkSteps(leaf("A"), policy("") + policy("")).codes() == "duplicate-name");
}

TEST_CASE("BPEL's events can be narrowed too") {
  const Scratch scratch;
  const std::string properties = "property a: send(request) by customer precedes started(TakeRequest) "
                                 "property b: send(request) by customer precedes answer(_) by approver "
                                 "property c: never reply(request) with unableToHandleRequest";
  CHECK(Checked({"check", projectPath("examples/loan-approval/loan.bpel"), scratch.write("p.props", properties)})
            .failures() == "a c");
}

} // namespace
} // namespace lowerc::test
