#include "passes/common/statistics.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace lowerc::passes {

namespace {

void addTo(std::vector<PassStatistics>& all, const PassStatistics& further) {
  const ir::Id known = ir::findNamed(all, further.name);
  if (known == ir::none) {
    all.push_back(further);
    return;
  }
  all[known].runs += further.runs;
  all[known].seconds += further.seconds;
  for (std::size_t index = 0; index < further.removed.size(); ++index) {
    all[known].removed[index].second += further.removed[index].second;
  }
}

} // namespace

void addRun(std::vector<PassStatistics>& all, const std::string& name, double seconds, const Size& before,
            const Size& after) {
  PassStatistics run{name, 1, seconds, before};
  for (std::size_t index = 0; index < before.size(); ++index) {
    run.removed[index].second -= after[index].second;
  }
  addTo(all, run);
}

void addRuns(std::vector<PassStatistics>& all, const std::vector<PassStatistics>& further) {
  for (const PassStatistics& each : further) {
    addTo(all, each);
  }
}

std::string formatPassStatistics(const std::vector<PassStatistics>& all) {
  if (all.empty()) {
    return "No pass has run.\n";
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "pass                runs       ms  removed:";
  for (const auto& [what, count] : all.front().removed) {
    out << "  " << what;
  }
  for (const PassStatistics& pass : all) {
    out << llvm::format("\n%-20s%4d%9.2f          ", pass.name.c_str(), pass.runs, pass.seconds * 1000);
    for (const auto& [what, count] : pass.removed) {
      out << " " << llvm::format_decimal(count, std::string_view(what).size() + 1);
    }
  }
  out << "\n";
  return out.str();
}

} // namespace lowerc::passes
