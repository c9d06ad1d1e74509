#include "tools/lowerc/checking/pass_statistics.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace lowerc::driver {

void addRun(std::vector<PassStatistics>& all, const std::string& name, double seconds, const passes::Size& before,
            const passes::Size& after) {
  const ir::Id known = ir::findNamed(all, name);
  PassStatistics& pass = all[known != ir::none ? known : ir::append(all, {name})];
  ++pass.runs;
  pass.seconds += seconds;
  pass.removed.resize(before.size());
  for (std::size_t index = 0; index < before.size(); ++index) {
    pass.removed[index].first = before[index].first;
    pass.removed[index].second += before[index].second - after[index].second;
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

} // namespace lowerc::driver
