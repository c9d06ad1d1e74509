#include "tests/differential/spin.h"

#include "ir/core/source.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <filesystem>

namespace lowerc::test {
namespace {

bool findsError(const std::string& output) {
  return contains(output, "errors: 1");
}

bool isConclusive(const std::string& output) {
  return findsError(output) ||
         (contains(output, "errors: 0") && !contains(output, "too small") && !contains(output, "not completed"));
}

bool reachesAllOfClaim(const std::string& output) {
  return !llvm::StringRef(output).split("unreached in claim").second.contains("\"(0)\"");
}

} // namespace

bool hasSpin() {
  return static_cast<bool>(llvm::sys::findProgramByName("spin"));
}

Spin::Spin(const std::string& promela, bool isCounting, const std::string& compilerOptions) : promela_(promela) {
  std::string property;
  std::string vectorSize;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(promela).split("\n */\n").first, '\n')) {
    if (line.consume_front(" * property: ")) {
      property = line.str();
    } else if (line == " *") {
      property.clear();
    } else if (line.consume_front(" *   ./pan -a -m1000000 -N ") && !property.empty()) {
      runs_[property].push_back({line.split(' ').first.str(), line.split("# ").second.str()});
    } else if (line.startswith(" *   spin -a ") && line.contains("-DVECTORSZ=")) {
      vectorSize = " -DVECTORSZ=" + std::to_string(std::stoul(line.split("-DVECTORSZ=").second.str()));
    }
  }
  scratch_.write("model.pml", promela + "never every__state { do :: true od }\n");
  const std::string output =
      shell(std::string("spin ") + (isCounting ? "-DCOUNTING -o2" : "") +
            " -a model.pml && cc -w -O0 -DNOREDUCE -DNOFAIR -o pan pan.c " + compilerOptions + vectorSize);
  if (!std::filesystem::exists(scratch_.path("pan")) || contains(output, "rror")) {
    failure_ = "SPIN refuses: " + output;
  }
}

std::string Spin::shell(const std::string& command) const {
  constexpr unsigned mostSeconds = 120;
  const std::string output = scratch_.write("output", "");
  const std::string script = "cd \"$0\" && " + command;
  llvm::sys::ExecuteAndWait("/bin/sh", {"sh", "-c", script, scratch_.path("")}, llvm::None,
                            {llvm::None, {output}, {output}}, mostSeconds);
  return ir::readBytes(output);
}

std::string Spin::run(const std::string& options) const {
  return shell("exec ./pan -w16 -m100000 " + options);
}

std::vector<std::string> Spin::properties() const {
  const auto names = llvm::make_first_range(runs_);
  return {names.begin(), names.end()};
}

Spin::Opinion Spin::opinionOf(const std::string& property) const {
  Opinion opinion{"holds", true};
  for (const auto& [claim, requirement] : runs_.at(property)) {
    const std::string output = run("-a -N " + claim);
    if (!isConclusive(output)) {
      return {};
    }
    if (contains(requirement, "holds anyway")) {
      if (!findsError(output)) {
        return {"holds"};
      }
      continue;
    }
    const bool listsGoals = contains(requirement, "unreached");
    const bool isFound = listsGoals ? reachesAllOfClaim(output) : findsError(output);
    if (isFound == contains(requirement, "no error")) {
      opinion = {"violated", isFound};
    } else if (opinion.verdict == "holds") {
      opinion.isByRuns = opinion.isByRuns && isFound;
    }
  }
  return opinion;
}

bool Spin::mayFail(const std::string& claim) const {
  if (!contains(promela_, "\nnever " + claim + " {")) {
    return false;
  }
  const std::string output = run("-N " + claim);
  return findsError(output) || !isConclusive(output);
}

std::optional<std::size_t> Spin::states() const {
  const std::string output = run("-N every__state");
  const llvm::StringRef count = llvm::StringRef(output).split(" states, stored").first.rsplit('\n').second;
  return isConclusive(output) ? std::optional(std::stoul(count.str())) : std::nullopt;
}

} // namespace lowerc::test
