// Nets in mist's format, as users check them.
#include "tests/support/program.h"

#include <filesystem>
#include <fstream>

namespace lowerc::test {
namespace {

Checked checkNet(const std::string& text, std::vector<std::string> options = {}) {
  const Scratch scratch;
  options.insert(options.begin(), {"check", scratch.write("net.spec", text)});
  return Checked(options);
}

std::string netWith(const std::string& rules, const std::string& start, const std::string& target) {
  return "vars x y z\nrules\n" + rules + "\ninit " + start + "\ntarget " + target + "\n";
}

std::string netVerdict(const std::string& rules, const std::string& start, const std::string& target) {
  return checkNet(netWith(rules, start, target)).verdict("target-unreachable");
}

std::string netError(const std::string& text) {
  const Checked checked = checkNet(text);
  CHECK(checked.status() == 2);
  return checked["diagnostics.0.line"] + ":" + checked["diagnostics.0.column"] + " " + checked.codes() + ": " +
         checked["diagnostics.0.message"];
}

TEST_CASE("the example nets have their verdicts, also from their IR") {
  const Scratch scratch;
  for (const auto& [name, status] : {std::pair("readers-writers", 0), {"lease", 1}}) {
    const std::string path = projectPath("examples/nets/" + std::string(name) + ".spec");
    const Checked checked({"check", path});
    CHECK(checked.status() == status);
    CHECK(checked.codes().empty());
    const std::string printed = runLowerc({"--emit=ir", path}).out;
    const std::string stored = scratch.write("net.lir", printed);
    CHECK(runLowerc({"--emit=ir", stored}).out == printed);
    CHECK(Checked({"check", stored}).status() == status);
  }
}

TEST_CASE("a trace of a net has the least start, and names rules, lines and counters") {
  const std::string path = projectPath("examples/nets/lease.spec");
  const Checked checked({"check", path});
  CHECK(checked.events("target-unreachable") == "rule_1 rule_3 rule_1");
  CHECK(checked["results.0.trace.1.line"] == "7");
  CHECK(checked["results.0.trace.2.changes.working"] == "2");
  CHECK(contains(runLowerc({"check", path}).out, "with idle = 2\n"));
}

TEST_CASE("each kind of update means what it says") {
  const std::string start = "x = 3, y = 1, z = 0";
  const auto reachesOnly = [&](const std::string& updates, const std::string& values) {
    const std::string rule = "z = 0 -> z' = 1, " + updates + ";";
    CHECK(netVerdict(rule, start, "z = 1, " + values) == "violated");
    CHECK(netVerdict(rule, start, "x >= 7 y >= 7") == "holds");
  };
  reachesOnly("y' = y + x, x' = 0", "x = 0, y = 4");
  reachesOnly("x' = 0", "x = 0, y = 1");
  reachesOnly("x' = 5", "x = 5, y = 1");
  reachesOnly("y' = x", "x = 3, y = 3");
  reachesOnly("x' = y, y' = x", "x = 1, y = 3");
  reachesOnly("y' = x + x + y - 1", "x = 3, y = 6");
  CHECK(netVerdict("true -> x' = 0, z' = 1;", start, "x >= 1, z >= 1") == "holds");
  CHECK(netVerdict("true -> ;", start, "z >= 1") == "holds");
}

TEST_CASE("a step that would take a counter below zero is not possible") {
  CHECK(netVerdict("true -> x' = x - 2, z' = z + 1;", "x = 5, y = 0, z = 0", "z >= 2") == "violated");
  CHECK(netVerdict("true -> x' = x - 2, z' = z + 1;", "x = 5, y = 0, z = 0", "z >= 3") == "holds");
  CHECK(netVerdict("true -> x' = x + y - 2, y' = 0, z' = z + 1;", "x = 1, y = 2, z = 0", "z >= 1") == "violated");
  CHECK(netVerdict("true -> x' = x + y - 2, y' = 0, z' = z + 1;", "x = 1, y = 2, z = 0", "z >= 2") == "holds");
}

TEST_CASE("a counter that init leaves out starts with any value, and a range with any within it") {
  const std::string rule = "x >= 1 -> x' = x - 1, z' = z + 1;";
  CHECK(netVerdict(rule, "z = 0", "z >= 40") == "violated");
  CHECK(netVerdict(rule, "x in [2, 4], z = 0", "z >= 4") == "violated");
  CHECK(netVerdict(rule, "x in [2, 4], z = 0", "z >= 5") == "holds");
  CHECK(netVerdict(rule, "x in [2, 4], z = 0", "x = 0, z = 2") == "violated");
  CHECK(netVerdict(rule, "x >= 2, z = 0", "x = 0, z in [0, 1]") == "holds");
  CHECK(netVerdict(rule, "x = 1, z = 0", "x >= 1, z >= 1  z >= 2") == "holds");
  CHECK(netVerdict(rule, "x = 1, z = 0", "x >= 2  z >= 1") == "violated");
}

TEST_CASE("a zero test that lost tokens would pass is kept, however many there are") {
  const std::string rules = "z = 0 -> x' = x + 1, y' = y + 1;  x = 0 -> z' = 1;";
  CHECK(netVerdict(rules, "x = 0, y = 0, z = 0", "y >= 1, z >= 1") == "holds");
}

TEST_CASE("what is outside coverability and stays undecided is unknown, with the counter to blame") {
  const std::string twins = "true -> x' = x + 1, y' = y + 1;  x >= 1, y >= 1 -> x' = x - 1, y' = y - 1;";
  const Checked checked = checkNet(netWith(twins + " x = 0 -> z' = y;", "x = 0, y = 0, z = 0", "z >= 1"),
                                   {"--engine=cover", "--memory-limit=1"});
  CHECK(checked.verdict("target-unreachable") == "unknown");
  CHECK(contains(checked["results.0.reason"], "the memory limit was reached"));
  CHECK(contains(checked["results.0.reason"], "the upper bound on 'x' at "));
}

TEST_CASE("huge counts give no wrong verdict") {
  const std::string huge = "999999999999999999";
  CHECK(netVerdict("x >= 1 -> x' = x + x;", "x = 1, y = 0, z = 0", "x >= " + huge) == "violated");
  CHECK(netVerdict("x >= 1 -> x' = x - 1, y' = y + 1;", "x = " + huge + ", y = 0, z = 0",
                   "x >= " + huge + ", y >= 1") == "holds");
  const Checked overflowing = checkNet(
      netWith("true -> x' = x + x, y' = y + 1;", "x = 1, y = 0, z = 0", "x >= 1, y >= 70"), {"--engine=cover"});
  CHECK(overflowing.verdict("target-unreachable") != "holds");
}

TEST_CASE("a false invariant gets a warning and changes no verdict") {
  const std::string net = netWith("x >= 1 -> x' = x - 1, y' = y + 2;", "x = 1, y = 0, z = 0", "y >= 2");
  const Checked checked = checkNet(net + "invariants\nx = 2, y = 1\nx = 1, y = 1\n");
  CHECK(checked.verdict("target-unreachable") == "violated");
  CHECK(checked.codes() == "not-inductive");
  CHECK(checked["diagnostics.0.line"] == "8");
  CHECK(contains(checked["diagnostics.0.message"], "rule 1 (line 3)"));
  CHECK(
      checkNet(netWith("x = 1 -> x' = 0, y' = y + 1;", "x = 1", "y >= 2") + "invariants x = 1, y = 1").codes().empty());
  CHECK(checkNet(netWith("x >= 1 -> x' = 0, y' = y + 1;", "x = 1", "y >= 2") + "invariants x = 1, y = 1").codes() ==
        "not-inductive");
}

TEST_CASE("an ill-formed net gets a located error") {
  const auto ruleError = [](const std::string& rule) { return netError(netWith(rule, "x = 0", "x >= 1")); };
  CHECK(ruleError("true -> x' = 1, x' = 2;") ==
        "3:17 invalid-model: 'x' is assigned twice in one rule, which has no meaning");
  CHECK(ruleError("x >= 1, x >= 2 -> ;").starts_with("3:9 invalid-model: 'x' is constrained twice"));
  CHECK(ruleError("x in [2, 1] -> ;") == "3:1 invalid-model: the range of 'x' is empty");
  CHECK(ruleError("true -> x' = w;").starts_with("3:14 unknown-name: unknown variable 'w'"));
  CHECK(ruleError("x >= 1000000000000000000 -> ;") == "3:6 limit-exceeded: a number may have at most 18 digits");
  CHECK(ruleError("x >= 99999999999999999999999 -> ;").starts_with("3:6 limit-exceeded"));
  CHECK(ruleError("x > 1 -> ;").starts_with("3:3 syntax-error: unexpected character '>'; a constraint is"));
  CHECK(ruleError("true -> x = 1;").starts_with("3:11 syntax-error: unexpected '='; expected a prime"));
  CHECK(ruleError("true -> x' = x - y;") == "3:18 syntax-error: unexpected 'y'; expected a number");
  CHECK(ruleError("true -> x' = 2x;") == "3:14 syntax-error: '2x' is neither a number nor a name");
  CHECK(ruleError("true -> x' = 1") == "4:1 syntax-error: unexpected 'init'; expected ',' or ';'");
  CHECK(netError("vars x x") == "1:8 duplicate-name: the variable 'x' is declared twice");
  CHECK(netError("# nothing\n").starts_with("1:1 empty-file"));
  CHECK(netError(netWith("", "x = 0", "x >= 1") + "invariants x >= 1").starts_with("6:12 syntax-error"));
}

TEST_CASE("a net that is cut short anywhere before its target ends is refused") {
  const std::string net = "vars x rules x in [1,2]->x'=x+1; init x=1 target x>=3";
  for (std::size_t length = 0; length < net.size(); ++length) {
    CHECK(checkNet(net.substr(0, length)).status() == 2);
  }
  CHECK(checkNet(net).status() == 1);
}

TEST_CASE("a net reads the same however it was saved") {
  const std::string net = netWith("x >= 1 -> # note\n x' = x - 1, y' = y + 1;", "x = 1, y = 0", "y >= 1");
  CHECK(checkNet("\xFF\xFE" + net).codes() == "bad-encoding");
  for (const std::string& saved : {"\xEF\xBB\xBF" + net, replaceAll(net, "\n", "\r\n"), replaceAll(net, "\n", "\r"),
                                   replaceAll(net, "note", "caf\xE9"), replaceAll(net, "note", "caf\xC3\xA9")}) {
    CHECK(checkNet(saved)["results.0.trace.0.line"] == "3");
  }
}

TEST_CASE("small nets of the corpus get their published verdicts, and certificates" * doctest::skip(!hasShared())) {
  const std::uintmax_t largest = isSanitized() ? 2'000 : 20'000;
  const Scratch scratch;
  const std::string certificate = scratch.path("proof.json");
  int checkedNets = 0;
  for (const std::string suite : {"mist", "soter", "wahl-kroening"}) {
    const std::string folder = sharedPath("corpus/coverability/" + suite + "/");
    std::ifstream table(folder + "expected.tsv");
    for (std::string file, verdict, rest; table >> file >> verdict && std::getline(table, rest);) {
      if ((verdict != "safe" && verdict != "unsafe") || std::filesystem::file_size(folder + file) > largest) {
        continue;
      }
      INFO(file);
      ++checkedNets;
      CHECK(runLowerc({"check", folder + file, "--certificate", certificate}).status == (verdict == "safe" ? 0 : 1));
      CHECK((runLowerc({"certify", folder + file, "--certificate", certificate}).status == 0) == (verdict == "safe"));
    }
  }
  CHECK(checkedNets >= 5);
}

} // namespace
} // namespace lowerc::test
