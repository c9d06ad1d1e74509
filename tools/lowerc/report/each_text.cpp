#include "ir/core/ranges.h"
#include "tools/lowerc/report/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <set>

namespace lowerc::driver {

using namespace ir;

namespace {

std::string resultsOf(const Report& report, const std::string& model, const Palette& palette) {
  const Report own{filterToVector(report.results, [&](const Result& each) { return each.model == model; })};
  const std::string text =
      report.subjects.contains(model) ? formatResults(own, palette) : "It has no verdict; see the messages above.";
  return llvm::StringRef(text).rtrim().str() + "\n\n";
}

} // namespace

std::string tallyOf(const Report& report) {
  const bool isOfModels = !report.models.empty();
  // A model counts under its worst verdict.
  std::set<std::string> counted;
  std::vector<std::string> parts;
  for (const Verdict verdict : {Verdict::Violated, Verdict::Unknown, Verdict::Bounded, Verdict::Holds}) {
    const auto count = llvm::count_if(report.results, [&](const Result& each) {
      return each.verdict == verdict && (!isOfModels || counted.insert(each.model).second);
    });
    if (count > 0) {
      parts.push_back(std::to_string(count) + " " +
                      (verdict == Verdict::Holds && count > 1 ? "hold" : wordFor(verdict)));
    }
  }
  const auto rest = llvm::count_if(report.models, [&](const std::string& model) { return !counted.contains(model); });
  if (rest > 0) {
    parts.push_back(std::to_string(rest) + " without a verdict");
  }
  const std::size_t total = isOfModels ? report.models.size() : report.results.size();
  const char* noun = isOfModels ? (total == 1 ? " model" : " models") : (total == 1 ? " result" : " results");
  return std::to_string(total) + noun + (parts.empty() ? "" : ": " + join(parts, ", "));
}

std::string formatEach(const Report& report, const Palette& palette) {
  std::string text;
  for (const std::string& model : report.models) {
    text += palette.bold("== " + oneLine(model)) + "\n" + resultsOf(report, model, palette);
  }
  return text + formatNotes(report) + tallyOf(report) + ".\n";
}

std::string formatMatches(const Report& report, const Palette& palette) {
  const std::vector<std::string> matches = report.matches.value_or(std::vector<std::string>());
  std::string text = std::to_string(matches.size()) + " of " + std::to_string(report.models.size()) +
                     " services respect the contract" + (matches.empty() ? ".\n" : ":\n");
  for (const std::string& model : matches) {
    text += "  " + oneLine(model) + "\n";
  }
  text += "\n";
  for (const std::string& model : report.models) {
    if (!llvm::is_contained(matches, model)) {
      text += palette.bold("== " + oneLine(model) + " is left out") + "\n" + resultsOf(report, model, palette);
    }
  }
  return text + formatNotes(report);
}

} // namespace lowerc::driver
