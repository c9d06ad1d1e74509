// A language that is added to the registry needs no other edit.
#include "frontends/registry.h"
#include "tests/support/program.h"

#include <llvm/ADT/ScopeExit.h>

namespace lowerc::test {
namespace {

/// A file is the body of a `.lir` model, and `--bound depth` names its one query.
frontends::Frontend bareFrontend() {
  return {.names = {"bare"},
          .description = "this is bare",
          .extensions = {".bare"},
          .bounds = {"depth"},
          .options = {"--dialect"},
          .dialects = {"plain"},
          .lower = [](const frontends::Request& request, ir::Warnings& /*warnings*/) {
            const std::string query = "query depth" + std::to_string(request.bound("depth", 1));
            return frontends::Lowered{parseLir("lir 1\nmodel bare\n" + query + " = " + request.source()->text())};
          }};
}

} // namespace

TEST_CASE("the command line follows the registry of front ends") {
  frontends::registry().push_back(bareFrontend());
  const auto removal = llvm::make_scope_exit([] { frontends::registry().pop_back(); });
  const Scratch scratch;
  const std::string model = scratch.write("a.bare", "AG true");
  CHECK(Checked({"check", model}).verdict("depth1") == "holds");
  CHECK(Checked({"check", model, "--bound", "depth=3", "--dialect=plain"}).verdict("depth3") == "holds");
  CHECK(Checked({"check", "--from=bare", scratch.write("b.txt", "AG false")}).verdict("depth1") == "violated");
  CHECK(Checked({"check", "--each", scratch.path("")}).verdicts() == std::vector<std::string>{"holds"});
  CHECK(runLowerc({"lint", scratch.path("")}).status == 0);
  CHECK(runLowerc({"lint", scratch.write("c.bare", "AG")}).status == 1);

  CHECK(contains(runLowerc({"check", model, "--bound", "queue=3"}).err, "this is bare, so --bound queue cannot"));
  CHECK(contains(runLowerc({"check", model, "--dialect=ode"}).err, "this is bare, so --dialect cannot"));
  CHECK(contains(runLowerc({"check", scratch.write("d.props", "")}).err, ".lir or .bare file"));
  CHECK(contains(runLowerc({"--emit=ir", model, "-o", scratch.path("c.bare")}).err, "this file is a model"));
  for (const char* part : {".bare", " bare", " plain"}) {
    CHECK(contains(runLowerc({"--help"}).out, part));
  }
}

} // namespace lowerc::test
