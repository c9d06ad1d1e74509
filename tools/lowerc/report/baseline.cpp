#include "ir/core/ranges.h"
#include "tools/lowerc/input/json_file.h"
#include "tools/lowerc/report/gate.h"
#include "tools/lowerc/report/json.h"

#include <llvm/Support/FormatVariadic.h>

#include <filesystem>
#include <set>

namespace lowerc::driver {

using namespace ir;

namespace {

constexpr int baselineVersion = 1;

std::string seenFrom(const std::string& baseline, const std::string& file) {
  std::error_code problem;
  const std::filesystem::path folder = std::filesystem::absolute(baseline, problem).parent_path();
  return file.empty() ? "" : asUtf8(std::filesystem::proximate(file, folder, problem).generic_string());
}

} // namespace

Baseline::Baseline(const std::string& path) : path_(path) {
  const llvm::json::Object root = readJsonFile(
      path, {"baseline", baselineVersion, "findings", code::badBaseline, "baseline; --write-baseline writes one"});
  for (const llvm::json::Object* entry : objectsIn(root, "findings")) {
    entries_.push_back({textIn(*entry, "fingerprint"), textIn(*entry, "file")});
    if (entries_.back().fingerprint.empty()) {
      throw Error(code::badBaseline, wholeFile(path),
                  "entry " + std::to_string(entries_.size()) + " has no fingerprint");
    }
  }
}

std::size_t Baseline::accept(const std::vector<Alert>& alerts, const std::vector<std::string>& checked) const {
  std::set<std::string> files;
  for (const std::string& file : checked) {
    files.insert(seenFrom(path_, file));
  }
  std::multimap<std::string, std::string> unspent;
  for (const Entry& entry : entries_) {
    unspent.emplace(entry.fingerprint, entry.file);
  }
  for (const bool isExact : {true, false}) {
    for (const Alert& alert : alerts) {
      const std::string file = seenFrom(path_, alert.file());
      const auto [first, last] = unspent.equal_range(alert.mark->fingerprint);
      const auto entry = std::find_if(first, last, [&](const auto& each) {
        return isExact ? each.second == file : !alert.mark->acceptance && !files.contains(each.second);
      });
      if (entry != last) {
        alert.mark->acceptance = alert.mark->acceptance.value_or(Acceptance{Acceptance::By::Baseline});
        unspent.erase(entry);
      }
    }
  }
  return llvm::count_if(unspent, [&](const auto& entry) { return files.contains(entry.second); });
}

std::string Baseline::format(const std::vector<Alert>& alerts, const std::string& path) {
  // One entry to a line and in a fixed order, so that changes can be reviewed and merged.
  std::vector<std::string> lines = mapToVector(alerts, [&](const Alert& alert) -> std::string {
    const auto text = [](const std::string& each) { return llvm::json::Value(asUtf8(each)); };
    return llvm::formatv(R"(    {{"file": {0}, "name": {1}, "level": {2}, "path": {3}, "fingerprint": {4}})",
                         text(seenFrom(path, alert.file())), text(alert.name), text(alert.level), text(alert.path),
                         text(alert.mark->fingerprint));
  });
  llvm::sort(lines);
  return "{\n  \"baseline\": " + std::to_string(baselineVersion) + ",\n  \"findings\": [\n" + join(lines, ",\n") +
         (lines.empty() ? "" : "\n") + "  ]\n}\n";
}

} // namespace lowerc::driver
