// docs/support.md says what the engines declare, and what lowerc does with the examples.
// LOWERC_REWRITE=1 brings the page up to date.
#include "backends/registry.h"
#include "ir/core/diagnostics.h"
#include "tests/support/program.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <cstdlib>
#include <fstream>

namespace lowerc::test {
namespace {

struct Example {
  std::string frontEnd;
  std::vector<std::string> files;
};

std::vector<Example> supportedExamples() {
  return {{"BPEL", {"loan-approval/loan.bpel", "loan-approval/loan.props"}},
          {"Little-JIL", {"auction/corrected.ljx", "auction/auction.props"}},
          {"Usages", {"usages/encrypt-each-time.usage", "usages/paper.policy"}},
          {"Sessions", {"chinese-wall/broken.sess"}},
          {"Nets", {"nets/readers-writers.spec"}},
          {"Conversations", {"login/login.wsdl", "login/login.wscl", "login/login.clix"}},
          {"ISPL", {"crossing/crossing.ispl"}}};
}

/// A message without its places, its subject and its advice.
std::string shortReason(std::string message) {
  message = replaceAll(message, projectPath(""), "");
  for (const char* noise : {"; (try|use) --.*", " \\(examples/[^)]*\\)", "at examples/[^ ]*, ",
                            "^[A-Za-z]+ (cannot state|has no command for) '[^']*': ", "^.* cannot take this model: "}) {
    message = llvm::Regex(noise).sub("", message);
  }
  return message;
}

/// A row for each member that some engine takes.
template <class Member>
std::string rowsFor(ir::EnumSet<Member> all, const std::function<std::string(const ir::Fragment&, Member)>& cell) {
  std::string rows;
  for (; !all.empty(); all = all - ir::EnumSet<Member>{all.first()}) {
    rows += std::string("| ") + describe(all.first()) + " |";
    for (const backends::Engine& engine : backends::engines()) {
      rows += " " + cell(engine.accepts, all.first()) + " |";
    }
    rows += "\n";
  }
  return rows;
}

std::string declaredSupport() {
  std::string methods = "| Engine | Method |\n|---|---|\n";
  std::string names;
  std::string rule = "\n|---|";
  std::string formulas = "| more than reachability |";
  ir::FeatureSet features;
  ir::Aspects aspects;
  for (const backends::Engine& engine : backends::engines()) {
    methods += std::string("| `") + engine.name + "` | " + engine.summary + " |\n";
    names += std::string(" `") + engine.name + "` |";
    rule += "---|";
    formulas += engine.accepts.takesFormulas ? " yes |" : " no |";
    features = features | engine.accepts.features | engine.accepts.inPart.features;
    aspects = aspects | engine.accepts.aspects;
  }
  const auto takesFeature = [](const ir::Fragment& fragment, ir::Feature feature) {
    if (fragment.inPart.features.contains(feature)) {
      return fragment.inPart.where;
    }
    return fragment.features.contains(feature) ? "yes" : "no";
  };
  const auto takesAspect = [](const ir::Fragment& fragment, ir::Aspect aspect) {
    return fragment.aspects.contains(aspect) ? "yes" : "no";
  };
  return "## Engines\n\n" + methods + "\n| A query that depends on |" + names + rule + "\n" + formulas + "\n" +
         rowsFor<ir::Aspect>(aspects, takesAspect) + "\n| A model that still has |" + names + rule + "\n" +
         rowsFor<ir::Feature>(features, takesFeature) + "\n## Examples\n\n";
}

class SupportTable {
public:
  std::string run() {
    std::string examples = "| Front end | Example | Properties |\n|---|---|---|\n";
    std::string table = "| |";
    std::string rule = "|---|";
    for (const Example& example : supportedExamples()) {
      properties_.push_back(std::stoi(answer({"check", "--engine=explicit", noTime}, example)["results"]));
      examples += "| " + example.frontEnd + " | `" + ir::join(example.files, "`, `") + "` | " +
                  std::to_string(properties_.back()) + " |\n";
      table += " " + example.frontEnd + " |";
      rule += "---|";
    }
    table += "\n" + rule + "\n";
    for (const backends::Engine& engine : backends::engines()) {
      table += row({"check", std::string("--engine=") + engine.name, "--explain", noTime});
    }
    for (const backends::Emitter& emitter : backends::emitters()) {
      table += row({std::string("--emit=") + emitter.name});
    }
    std::string notes;
    for (const auto& note : llvm::enumerate(reasons_)) {
      notes += std::to_string(note.index() + 1) + ". " + note.value() + "\n";
    }
    return table + "\n" + notes + "\nThe files are in `examples/`.\n\n" + examples;
  }

private:
  /// An engine refuses before it looks at the clock, so with no time at all it shows just what it takes.
  static constexpr const char* noTime = "--time-limit=0.001";

  static Checked answer(std::vector<std::string> arguments, const Example& example) {
    for (const std::string& file : example.files) {
      arguments.push_back(projectPath("examples/" + file));
    }
    return Checked(arguments);
  }

  std::string row(const std::vector<std::string>& arguments) {
    std::string text = "| `" + arguments[arguments.size() > 1 ? 1 : 0] + "` |";
    for (const auto& [example, properties] : llvm::zip(examples_, properties_)) {
      text += " " + cell(answer(arguments, example), properties) + " |";
    }
    return text + "\n";
  }

  std::string cell(const Checked& checked, int properties) {
    std::vector<std::string> refusals;
    for (int index = 0; index < std::stoi(checked["results"]); ++index) {
      const std::string result = "results." + std::to_string(index);
      if (checked[result + ".verdict"] == "unknown" && checked[result + ".attempts.0.stop"] == "unsupported") {
        refusals.push_back(checked[result + ".reason"]);
      }
    }
    std::string difference;
    for (int index = 0; index < std::stoi(checked["diagnostics"]); ++index) {
      const std::string diagnostic = "diagnostics." + std::to_string(index);
      const std::string message = checked[diagnostic + ".message"];
      REQUIRE(checked[diagnostic + ".code"] != ir::code::internal);
      if (checked[diagnostic + ".severity"] == "error") {
        return "no" + notesFor({message});
      }
      if (checked[diagnostic + ".code"] == ir::code::omittedProperty) {
        refusals.push_back(message);
      }
      if (contains(message, "more runs than")) {
        difference = ", approximate";
      } else if (contains(message, "fewer runs than") && difference.empty()) {
        difference = ", bounded";
      }
    }
    const int taken = properties - ir::countOf(refusals);
    return (refusals.empty() ? "yes"
            : taken == 0     ? "no"
                             : std::to_string(taken) + " of " + std::to_string(properties)) +
           notesFor(refusals) + difference;
  }

  std::string notesFor(const std::vector<std::string>& messages) {
    std::vector<std::string> numbers;
    for (const std::string& message : messages) {
      const std::string reason = shortReason(message);
      if (!llvm::is_contained(reasons_, reason)) {
        reasons_.push_back(reason);
      }
      if (const std::string number = std::to_string(llvm::find(reasons_, reason) - reasons_.begin() + 1);
          !llvm::is_contained(numbers, number)) {
        numbers.push_back(number);
      }
    }
    return numbers.empty() ? "" : " (" + ir::join(numbers, ", ") + ")";
  }

  std::vector<Example> examples_ = supportedExamples();
  std::vector<int> properties_;
  std::vector<std::string> reasons_;
};

TEST_CASE("the manual's table of support is up to date") {
  const std::string marker = "<!-- tests/differential/support_table_test.cpp writes the rest of this page. -->\n\n";
  const std::string path = projectPath("docs/support.md");
  const std::string page = ir::readBytes(path);
  REQUIRE(contains(page, marker));
  const std::string current = page.substr(0, page.find(marker)) + marker + declaredSupport() + SupportTable().run();
  if (std::getenv("LOWERC_REWRITE") != nullptr) {
    std::ofstream(path) << current;
  }
  INFO("run this test with LOWERC_REWRITE=1 to rewrite the page");
  CHECK(ir::readBytes(path) == current);
}

} // namespace
} // namespace lowerc::test
