// Conventions that the compiler cannot see.
#include "ir/core/source.h"
#include "tests/support/program.h"

#include <filesystem>

namespace lowerc::test {
namespace {

TEST_CASE("libraries keep to their layer, and neither print nor exit") {
  const std::vector<std::string> layers = {"ir", "frontends", "passes", "backends", "tools"};
  int files = 0;
  for (const std::string& layer : std::vector(layers.begin(), layers.end() - 1)) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(projectPath(layer))) {
      const std::string text = entry.is_regular_file() ? ir::readBytes(entry.path().string()) : "";
      INFO(entry.path().string());
      for (const std::string& other : layers) {
        CHECK((other == layer || other == "ir" || !contains(text, "#include \"" + other + "/")));
      }
      // NetBeans keeps this folder beside the user's sources, so the path is no include.
      const std::string code = replaceAll(text, "\"../nbproject\"", "");
      for (const char* banned :
           {"<iostream>", "<cstdio>", "llvm::errs", "llvm::outs", "std::exit", "std::abort", "\"../"}) {
        CHECK_FALSE(contains(code, banned));
      }
      ++files;
    }
  }
  CHECK(files > 100);
}

} // namespace
} // namespace lowerc::test
