// Conventions that the compiler cannot see.
#include "ir/core/source.h"
#include "tests/support/program.h"

#include <filesystem>
#include <regex>
#include <set>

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

TEST_CASE("only the front ends and the migration know a language's names") {
  // These are ordinary words too, so they count only where a name is compared with them or looked up.
  const std::string common = "receive|reply|response|send|answer|partner|line|address|fault|catch|exit|ended|race|"
                             "timer|due|started|completed|skipped|links|process|scope|sequence|flow|pick|variable|"
                             "link|constraint|framing|client|service|none";
  const std::string distinct = "invoke|silence|unhandled|carries|posted|starting|completing|optedout|retracted|"
                               "catchAll|onAlarm|onEvent|elseif|repeatUntil|forEach|partnerLink|portType|sequential|"
                               "conversation|Site|received\\.|bpel:\\w*";
  const std::regex known("([=!]= |findNamed\\([^;]*, |[.>]find\\()\"(" + common + ")\"|\"(" + distinct +
                         ")\"|\\bkind [=!]= \"|ends_with\\(['\"]\\?|#include \"frontends/(?!common/|properties/|"
                         "scenario/|registry)");
  // The second spells the IR's own roles and shapes.
  const std::set<std::string> exempt = {projectPath("ir/text/migration.cpp"), projectPath("ir/text/words.cpp")};
  for (const char* layer : {"ir", "passes", "backends", "tools/lowerc"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(projectPath(layer))) {
      const std::filesystem::path& path = entry.path();
      if ((path.extension() != ".cpp" && path.extension() != ".h") || exempt.contains(path.string())) {
        continue;
      }
      const std::string text = ir::readBytes(path.string());
      std::smatch match;
      const bool isFound = std::regex_search(text, match, known);
      INFO(path.string(), ": ", match.str());
      CHECK_FALSE(isFound);
    }
  }
}

TEST_CASE("no two folders include each other") {
  const std::regex include("#include \"(.*)/[^/]*\"");
  std::set<std::pair<std::string, std::string>> uses;
  for (const char* layer : {"ir", "frontends", "passes", "backends", "tools/lowerc"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(projectPath(layer))) {
      const std::string text = entry.is_regular_file() ? ir::readBytes(entry.path().string()) : "";
      const std::string head = text.substr(0, text.find("\nnamespace"));
      for (std::sregex_iterator match(head.begin(), head.end(), include); match != std::sregex_iterator(); ++match) {
        uses.emplace(entry.path().parent_path().string(), projectPath(match->str(1)));
      }
    }
  }
  CHECK(uses.contains({projectPath("ir/text"), projectPath("ir/core")}));
  for (const auto& use : uses) {
    INFO(use.first, " and ", use.second);
    CHECK((use.first == use.second || !uses.contains({use.second, use.first})));
  }
}

} // namespace
} // namespace lowerc::test
