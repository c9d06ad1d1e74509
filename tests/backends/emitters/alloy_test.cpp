// Emitted Alloy: its text, and its answers against lowerc's if ALLOY_JAR names the jar of Alloy 6.
#include "backends/emitters/alloy/string_kinds.h"
#include "ir/core/strings.h"
#include "ir/regex/dfa.h"
#include "tests/support/program.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace lowerc::test {
namespace {

std::string alloyJar() {
  return llvm::sys::Process::GetEnv("ALLOY_JAR").getValueOr("");
}

Output alloyOf(const std::string& declarations, int steps = 4) {
  const Scratch scratch;
  return runLowerc({"--emit=alloy", "--bound", "history=" + std::to_string(steps),
                    scratch.write("m.lir", "lir 1\nmodel m\n" + declarations)});
}

/// Any number of messages with one value each, none of which may repeat.
std::string distinctValues(const std::string& sort, const std::string& facet) {
  return "class Sent { field v: " + sort + " } object c { location open }\nrule send(v: " + sort +
         ") { c: open -> open when " + facet +
         " when not exists(o: Sent | o.v = v) do new m: Sent(v := v) emit sent(v) }\n"
         "query live = deadlock_free query three = EF count(o: Sent | true) = 3\n";
}

/// Whether Alloy finds all that the commands of each property expect.
std::map<std::string, bool> alloyAnswers(const std::string& model) {
  const Scratch scratch;
  const std::string output = scratch.path("output");
  const llvm::ErrorOr<std::string> java = llvm::sys::findProgramByName("java");
  REQUIRE(java);
  llvm::sys::ExecuteAndWait(
      *java,
      {"java", "-jar", alloyJar(), "exec", "-t", "none", "-o", scratch.path("out"), scratch.write("m.als", model)},
      llvm::None, {llvm::None, {output}, {output}});
  const std::string printed = ir::readBytes(output);
  INFO(printed);
  std::vector<bool> asExpected;
  for (const llvm::StringRef line : llvm::split(printed, '\n')) {
    if (!line.empty() && llvm::isDigit(line.front()) && line.contains("SAT")) {
      asExpected.push_back(line.contains(". run ") != line.contains(" UNSAT"));
    }
  }
  std::map<std::string, bool> answers;
  std::size_t command = 0;
  for (llvm::StringRef line : llvm::split(model, '\n')) {
    if (line.consume_front("-- property: ")) {
      REQUIRE(command < asExpected.size());
      bool& holds = answers.try_emplace(line.str(), true).first->second;
      holds = holds && asExpected[command];
    }
    command += line.startswith("run ") || line.startswith("check ") ? 1 : 0;
  }
  return answers;
}

/// Returns the properties that fail in Alloy, with spaces between.
std::string failuresInAlloy(std::vector<std::string> arguments, int steps) {
  arguments.insert(arguments.begin(), {"--emit=alloy", "--bound", "history=" + std::to_string(steps)});
  const Output emitted = runLowerc(arguments);
  REQUIRE(emitted.status == 0);
  CHECK_FALSE(contains(emitted.out, "-- approximate:"));
  arguments.front() = "--engine=smt";
  arguments.insert(arguments.begin(), "check");
  const Checked checked(arguments);
  const std::map<std::string, bool> answers = alloyAnswers(emitted.out);
  CHECK(answers.size() == checked.verdicts().size());
  std::vector<std::string> failures;
  for (const auto& [property, holds] : answers) {
    INFO(property);
    const std::string verdict = checked.verdict(property);
    const std::size_t command = emitted.out.find("} for", emitted.out.find("-- property: " + property + "\n"));
    const bool isGoal = emitted.out[emitted.out.find("expect ", command) + 7] == '1';
    CHECK(verdict != "unknown");
    CHECK(holds == (verdict == "holds" || (verdict == "bounded" && !isGoal)));
    if (!holds) {
      failures.push_back(property);
    }
  }
  return llvm::join(failures, " ");
}

std::string failuresInAlloy(const std::string& declarations) {
  const Scratch scratch;
  return failuresInAlloy({scratch.write("m.lir", "lir 1\nmodel m\n" + declarations)}, 4);
}

constexpr const char* awkwardForAlloy = R"(
  enum Int { `none`, `a b`, `a-b` }
  class State { field next: Int field `x\nfact { some none }`: string }
  object sig { location `univ` final location `*/ 注` }
  rule `run\ncheck`(s: Int, t: string) { sig: `univ` -> `*/ 注` when t = "\nfact { some none }"
    do new first: State(next := s, `x\nfact { some none }` := t) }
  query `let` = EF exists(t: State | t.next = Int::`a-b`)
  query `fun` = AG not exists(t: State | t.next = Int::`a b`))";

TEST_SUITE("alloy") {

  TEST_CASE("each goal is a run and each safety property a check, and a shared goal is asked once") {
    const Output emitted = alloyOf(distinctValues("bool", "true") + "query again = EF count(o: Sent | true) = 3");
    CHECK(emitted.err.empty());
    CHECK(contains(emitted.out, "-- property: live\ncheck live {"));
    CHECK(contains(emitted.out, "-- property: three\n-- property: again\nrun three {"));
    CHECK(contains(emitted.out, "exactly 5 State, exactly 4 Sent, 4 Int expect 1"));
  }

  TEST_CASE("a kind of strings that a run can use up has an atom for each") {
    const Output few = alloyOf(distinctValues("string", R"(matches(v, "[xy]"))"));
    CHECK(contains(few.out, "= Text_v_is_x + Text_v_is_y }"));
    CHECK_FALSE(contains(few.out, "in (Text_v & Text_v_test1)"));
    CHECK(contains(alloyOf(distinctValues("string", R"(matches(v, "[xy]+"))")).out, "in (Text_v & Text_v_test1)"));
  }

  TEST_CASE("the automaton of a pattern accepts what the interpreter matches") {
    std::vector<std::string> texts = {""};
    for (std::size_t index = 0; texts[index].size() < 4; ++index) {
      for (const char letter : {'a', 'b', ']'}) {
        texts.push_back(texts[index] + letter);
      }
    }
    for (const std::string pattern : {"a|b*|ab", "(ab?)+", "a{2}b{0,1}", "(a|b){2,}", "[]a]*", "[^]a].", "(a*b)?a",
                                      "[[:alpha:]]\\]", "(a+|b)(b+)?", "(a*){0}b", "(b+a)*"}) {
      const ir::SharedDfa automaton = ir::dfaOf(ir::parseRegular(pattern).value_or(ir::Regular()));
      for (const std::string& text : texts) {
        INFO(pattern, " on ", text);
        REQUIRE(automaton->accepts(text) == ir::matches(text, pattern));
      }
    }
  }

  TEST_CASE("combinations of tests that no string passes are excluded") {
    using ir::Expr;
    const Expr text = Expr::variable("x", ir::Sort::string());
    const Expr length = Expr::apply(ir::Op::Length, {text});
    const auto kinds = backends::alloy::stringKinds({Expr::apply(ir::Op::Contains, {text, Expr::string("é.")}),
                                                     Expr::apply(ir::Op::LessEqual, {length, Expr::number(2)}),
                                                     Expr::apply(ir::Op::Less, {length, Expr::number(2)})},
                                                    3)
                           .value_or(std::map<std::vector<bool>, std::vector<std::string>>());
    CHECK(kinds.size() == 5);
    CHECK(kinds.at({true, true, false}) == std::vector<std::string>{"é."});
  }

  TEST_CASE("large numbers are ranked, and arithmetic gets the bits that it needs") {
    const Output ranked = alloyOf(distinctValues("integer", "v > 1000000 and v < 1000003"));
    CHECK(contains(ranked.out, "fun number_v_is_1000000: Int { 6 }\nfun number_v_is_1000003: Int { 9 }"));
    CHECK(contains(alloyOf(distinctValues("0..9", "v * v > 50")).out, " 8 Int expect"));
  }

  TEST_CASE("what is not exact says so") {
    for (const std::string& model :
         {distinctValues("integer", "v + 1 > 5"), distinctValues("string", "to_number(v) > 5"),
          distinctValues("string", R"(matches(v, "^a"))"),
          distinctValues("bool", "true") + R"(rule full { bound "no more" when count(o: Sent | true) = 1 })"}) {
      const Output emitted = alloyOf(model);
      INFO(model);
      CHECK(contains(emitted.out, "-- approximate: "));
      CHECK(contains(emitted.err, "[approximation]"));
    }
    const Output emitted = alloyOf(distinctValues("bool", "true") + "query ends = AF exists(o: Sent | o.v)");
    CHECK(contains(emitted.err, "Alloy has no command for 'ends'"));
    CHECK_FALSE(contains(emitted.out, "property: ends"));
  }

  TEST_CASE("what has no encoding is refused at its rule") {
    for (const auto& [effect, feature] :
         std::map<std::string, std::string>{{"delete o", "'delete'"},
                                            {"o.v := v", "through a reference"},
                                            {"new m: Sent(v := concat(v, v))", "concat"}}) {
      const Output emitted =
          alloyOf("class Sent { field v: string }\nrule r(o: Sent, v: string) { do " + effect + " }");
      CHECK(emitted.status == 2);
      CHECK(contains(emitted.err, "m.lir:4:1: error: the Alloy encoding has no form for"));
      CHECK(contains(emitted.err, feature));
    }
  }

  TEST_CASE("source names stay text") {
    const Output emitted = alloyOf(awkwardForAlloy);
    CHECK(contains(emitted.out, "sig State_2 {"));
    CHECK(contains(emitted.out, "Int_2_a_b, Int_2_a_b_2"));
    CHECK_FALSE(contains(emitted.out, "\nfact { some none }"));
  }

} // TEST_SUITE

TEST_SUITE("alloy's answers" * doctest::skip(alloyJar().empty())) {

  TEST_CASE("Alloy gives the login example's verdicts") {
    const auto files = [](const std::string& rules) {
      const std::string folder = projectPath("examples/login/");
      return std::vector{folder + "login.wsdl", folder + "login.wscl", folder + rules, folder + "login.props"};
    };
    CHECK(failuresInAlloy(files("login.clix"), 12).empty());
    CHECK(contains(failuresInAlloy(files("conflicting.clix"), 8), "rules-consistent"));
  }

  TEST_CASE("Alloy runs out of values just where the model does") {
    CHECK(failuresInAlloy(distinctValues("string", R"(matches(v, "[xy]"))")) == "live three");
    CHECK(failuresInAlloy(distinctValues("string", "length(v) = 1")).empty());
    CHECK(failuresInAlloy(distinctValues("integer", "v > 1000000 and v < 1000004")) == "live");
    CHECK(failuresInAlloy(distinctValues("integer", "forall(o: Sent | o.v < v)")).empty());
    CHECK(failuresInAlloy(distinctValues("integer", "v < 900 and forall(o: Sent | o.v < v)")) == "live");
    CHECK(failuresInAlloy(distinctValues("decimal", "v > 0.25 and v < 0.5")).empty());
    CHECK(failuresInAlloy(distinctValues("0..9", "v * v > 50")) == "live three");
  }

  TEST_CASE("Alloy agrees on monitors of every kind") {
    const std::string model = distinctValues("string", R"(matches(v, "[xyz]"))") + R"(
      monitor twice(p: string) { states s0, s1, s2 never s2 s0 -> s1 on sent(p) s1 -> s2 on sent(p) }
      monitor last_z { states s0, s1 accept s1 s0 -> s1 on sent("z") s1 -> s0 on sent }
      monitor after_x(p: string) { states s0, s1, s2 reach s2 s0 -> s1 on sent("x") s1 -> s2 on sent(p) when p != "z" }
      query twice = monitor twice query last_z = monitor last_z query after_x = monitor after_x)";
    CHECK(failuresInAlloy(model) == "last_z live");
    const std::string excluded = R"({ states s0, s1 exclude s1 s0 -> s1 on sent("x") s0 -> s1 on sent("y") })";
    CHECK(failuresInAlloy(model + " monitor only_z " + excluded) == "after_x three");
    // The smt engine takes no assumption about all strings.
    const std::string forAll = R"((p: string) { states s0, s1 exclude s1 s0 -> s1 on sent(p) when p != "z" })";
    CHECK(alloyAnswers(alloyOf(model + " monitor only_z" + forAll).out) ==
          std::map<std::string, bool>{
              {"after_x", false}, {"last_z", true}, {"live", true}, {"three", false}, {"twice", true}});
  }

  TEST_CASE("Alloy takes any source names") {
    CHECK(failuresInAlloy(awkwardForAlloy) == "fun");
  }

} // TEST_SUITE

} // namespace
} // namespace lowerc::test
