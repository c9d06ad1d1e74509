// What a model declares about its events, data and outline, and how version 1 of `.lir` comes by the same.
#include "backends/emitters/dot/diagram.h"
#include "ir/text/lir.h"
#include "tests/support/program.h"

#include <llvm/ADT/StringExtras.h>

#include <filesystem>

namespace lowerc::test {
namespace {

/// Runs the commands that follow `==` in the text, and lists their output in the same form.
std::string transcriptOf(const std::string& model, const std::string& expected) {
  std::string transcript;
  for (llvm::StringRef line : llvm::split(expected, '\n')) {
    if (line.consume_front("== ")) {
      std::vector<std::string> arguments;
      for (const llvm::StringRef word : llvm::split(line, ' ')) {
        arguments.push_back(word.str());
      }
      arguments.push_back(model);
      transcript += "== " + line.str() + "\n" + runLowerc(arguments).out;
    }
  }
  return transcript;
}

std::string errorOfVersion2(const std::string& declarations) {
  const Scratch scratch;
  return runLowerc({"--emit=ir", scratch.write("m.lir", "lir 2 model m " + declarations)}).err;
}

} // namespace

TEST_CASE("files of version 1 give the pictures, runs and reports that their own release gave") {
  int models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(projectPath("tests/ir/version1"))) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".lir") {
      continue;
    }
    const std::string old = path.string();
    INFO(old);
    const std::string expected = ir::readBytes(path.replace_extension(".expected").string());
    CHECK(transcriptOf(old, expected) == expected);
    const Scratch scratch;
    const std::string migrated = ir::print(parseLir(ir::readBytes(old)));
    CHECK(migrated.starts_with("lir 2\n"));
    CHECK(ir::print(parseLir(migrated)) == migrated);
    CHECK(backends::drawModel(parseLir(migrated)) == ir::readBytes(path.replace_extension(".dot").string()));
    CHECK(transcriptOf(scratch.write("m.lir", migrated), expected) == expected);
    ++models;
  }
  CHECK(models == 6);
}

TEST_CASE("files of version 1 keep their verdicts, and take scenarios") {
  const auto stored = [](const std::string& name) { return projectPath("tests/ir/version1/" + name + ".lir"); };
  CHECK(Checked({"check", stored("loan")}).failures() == "big_loans_refused customer_knows_low_risk");
  CHECK(Checked({"check", stored("crossing")}).failures() == "formula-2 formula-3");
  CHECK(Checked({"check", stored("login")}).failures().empty());
  CHECK(Checked({"check", stored("usage")}).failures() == "phi_CC");
  const Scratch scratch;
  const std::string scenario =
      scratch.write("s.scenario", "send customer.request(amount = 20000)\nexpect invoke approver.approve\n");
  CHECK(Checked({"run", stored("loan"), scenario}).verdict("run") == "holds");
}

TEST_CASE("the words of version 2 are still names") {
  for (const std::string word : {"absent", "builtin", "consistency", "event", "framing", "inbound", "joint", "length",
                                 "outbound", "peer", "port", "presence", "relayed", "sites", "unanswered"}) {
    const std::string text = replaceAll(R"(lir 1 model W outline { W W W other } enum Kind { W }
      object W { location W field W: Kind in W } agent W observes W
      rule W(p: bool) by W in W { W: W -> W when W.W = Kind::W emit W, W(p) } query W = AG W at W)",
                                        "W", word);
    const std::string printed = ir::print(parseLir(text));
    CHECK(ir::print(parseLir(printed)) == printed);
  }
}

TEST_CASE("in version 2 an event means what its role says, whatever its name") {
  const auto reportOf = [](const std::string& roles, const std::string& event) {
    const Scratch scratch;
    const std::string rest = R"(object o { location a final location b } rule r { o: a -> b emit E("late", "no time") }
      monitor w { states s, t never t s -> t on E } query q = monitor w)";
    return runLowerc({"check", scratch.write("m.lir", "lir 2 model m " + roles + replaceAll(rest, "E", event))}).out;
  };
  CHECK(contains(reportOf("event panic: fault ", "panic"), "late is raised (no time)"));
  CHECK_FALSE(contains(reportOf("", "fault"), "is raised"));
}

TEST_CASE("in version 2 an object has the agent that it declares, whatever its name") {
  const auto verdictOf = [](const std::string& version, const std::string& object) {
    const Scratch scratch;
    const std::string text = "lir " + version + " model m class C { location a location b location c } " + object +
                             R"( agent north observes class C group g { north }
      rule good(x: C) by x { x: a -> b } rule bad(x: C) by x { x: a -> c } query q = <g> X exists(x: C | x at b))";
    return Checked({"check", scratch.write("m.lir", text)}).verdict("q");
  };
  CHECK(verdictOf("1", "object north: C") == "holds");
  CHECK(verdictOf("2", "object north: C") == "violated");
  CHECK(verdictOf("2", "object south: C by north") == "holds");
}

TEST_CASE("in version 2 a presence bit is declared") {
  const Scratch scratch;
  const std::string path = scratch.write("m.lir", R"(lir 2 model m
    object o { field has: bool presence "note" field `odd?`: bool }
    rule r { do o.has := true do o.`odd?` := true } query q = AG not o.has)");
  CHECK(contains(runLowerc({"check", path}).out, "o.note is there"));
  CHECK(contains(runLowerc({"check", path}).out, "o.odd? = true"));
}

TEST_CASE("a length that a pass abstracts is a length no more") {
  const Scratch scratch;
  const std::string path = scratch.write("m.lir", R"(lir 2 model m object o { field n: integer }
    rule r(k: integer length) { when k >= 0 do o.n := k } query q = AG o.n != 100)");
  CHECK(Checked({"check", path, "--engine=explicit"}).verdict("q") == "violated");
  CHECK_FALSE(contains(runLowerc({"--emit=ir", "-O2", path}).out, " length"));
}

TEST_CASE("declarations that make no sense are refused") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"event e: faults", "did you mean 'fault'"},
      {"event e: fault event e: exit", "has a role already"},
      {"outline { task t: round }", "unknown shape"},
      {"enum P { a } sites enum Q { b } sites", "names the sites already"},
      {"enum P { a } absent b", "unknown member"},
      {"object o { field n: 0..1 presence \"x\" }", "a presence bit is a bool"},
      {"rule r(n: bool length) {}", "a length is a whole number"},
      {"object o by nobody {}", "unknown agent"},
      {"agent a object o by a {} object p by a {}", "its agent has another object"},
      {"agent a peer b", "unknown agent"},
      {R"(port o.buy inbound("a", "b"))", "unknown object"},
      {R"(object o {} port o.buy inbound("a", "b") port o.buy inbound("c", "d"))", "declared twice"},
      {"rule r { bound \"full\" emit due }", "no event but a timeout"}};
  for (const auto& [declarations, message] : cases) {
    const std::string error = errorOfVersion2(declarations);
    INFO(error);
    CHECK(contains(error, message));
  }
}

} // namespace lowerc::test
