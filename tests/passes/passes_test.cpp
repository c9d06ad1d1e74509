// Each tests/passes/PASS.NAME.lir goes through that pass, and must give the text of its .expected file.
#include "ir/text/lir.h"
#include "passes/abstract/data/control_net.h"
#include "passes/registry.h"
#include "tests/support/program.h"

#include <filesystem>
#include <regex>

namespace lowerc::test {
namespace {

TEST_CASE("passes give the expected text") {
  int cases = 0;
  for (const auto& entry : std::filesystem::directory_iterator(projectPath("tests/passes"))) {
    if (std::filesystem::path path = entry.path(); path.extension() == ".lir") {
      const passes::Pass pass = passes::passNamed(path.stem().stem().string());
      const std::string printed =
          ir::print(passes::runPasses(parseLir(ir::readBytes(path.string())), {pass}, {.depth = 2}).model);
      CHECK(std::regex_replace(printed, std::regex(" @m.lir:\\d+:\\d+|source .*\n"), "") ==
            ir::readBytes(path.replace_extension(".expected").string()));
      ++cases;
    }
  }
  CHECK(cases >= 10);
}

TEST_CASE("--print-after-all shows each pass's work, and leaves the output alone") {
  const std::string loan = projectPath("examples/loan-approval/loan.bpel");
  const Output output = runLowerc({"--emit=ir", "--print-after-all", loan});
  CHECK(output.out == runLowerc({"--emit=ir", loan}).out);
  CHECK(output.err.find("// ---- after slice") < output.err.find("// ---- after abstract-data"));
  CHECK(contains(output.err, "{ `0`, `9999`, `10000` }"));
  CHECK(contains(runLowerc({"--emit=ir", "-O2", loan}).out, "{ `0`, `9999`, `10000` }"));
}

TEST_CASE("an engine refuses data that no pass has made finite, and names the pass") {
  CHECK(contains(checkLir("object o { field n: integer } query q = AF o.n = 0", {"--passes=slice"}).of("q", "reason"),
                 "abstract-data"));
}

TEST_CASE("rules outside loops fire a bounded number of times") {
  const ir::Model model = parseLir(R"(enum Line { idle, asked }
    object main { location a location b location c location d field line: Line }
    object branch { location idle location busy location done }
    rule fork { main: a -> b branch: idle -> busy }
    rule ask { branch: busy -> done do main.line := Line::asked }
    rule answer { when main.line = Line::asked do main.line := Line::idle }
    rule join { main: b -> c branch: done -> idle }
    rule spin { main: c -> c }
    rule finish { main: c -> d })");
  CHECK(passes::firingBounds(model) == std::vector<std::int64_t>{1, 1, 1, 1, passes::unboundedFirings, 1});
}

TEST_CASE("equality needs as many values as can be held at once") {
  const std::string model = R"(object o { field a: string field b: string field c: string }
    rule r(v: string) { when v != "" do o.a := v do o.b := o.a do o.c := o.b }
    query q = AG (o.a = o.b or o.b = o.c or o.a = o.c or o.c = ""))";
  CHECK(checkLir(model).of("q", "trace") == "3");
}

TEST_CASE("a loop that counts to a thousand is exact") {
  const Checked checked = checkLir(
      "object o { location a location b field n: integer } rule up { o: a -> a when o.n < 1000 do o.n := o.n + 1 } "
      "rule out { o: a -> b when o.n >= 1000 } query q = AF (o at b and o.n = 1000)");
  CHECK(checked.verdict("q") == "holds");
}

} // namespace
} // namespace lowerc::test
