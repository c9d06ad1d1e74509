#include "ir/spelling.h"
#include "tools/lowerc/report.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

std::string sourceLineWithCaret(const Place& place) {
  constexpr std::size_t reach = 100;
  const std::string line = oneLine(place.file->line(place.line));
  if (place.file->text().empty()) {
    return "";
  }
  // Generated XML may be one endless line.
  const std::size_t column = place.column - 1;
  const std::size_t skipped = column > reach ? column - reach / 2 : 0;
  const std::string_view rest = std::string_view(line).substr(firstCharacters(line, skipped).size());
  const std::string_view shown = firstCharacters(rest, column - skipped + reach);
  const std::string before = (skipped > 0 ? "..." : "") + std::string(firstCharacters(rest, column - skipped));
  const int width = llvm::sys::unicode::columnWidthUTF8(before);
  return "  " + std::string(skipped > 0 ? "..." : "") + std::string(shown) +
         (shown.size() < rest.size() ? "...\n  " : "\n  ") +
         std::string(width >= 0 ? width : characterCount(before), ' ') + "^\n";
}

std::string text(const Shown& shown, bool quoteStrings) {
  if (const auto* truth = std::get_if<bool>(&shown.value)) {
    return *truth ? "true" : "false";
  }
  if (const auto* number = std::get_if<Number>(&shown.value)) {
    return number->str();
  }
  const auto* string = std::get_if<std::string>(&shown.value);
  return string == nullptr ? "(nothing)" : quoteStrings && !shown.isName ? spellString(*string) : oneLine(*string);
}

std::string valueLine(const std::string& name, const Shown& value) {
  const bool* present = name.ends_with('?') ? std::get_if<bool>(&value.value) : nullptr;
  if (present != nullptr) {
    return oneLine(name.substr(0, name.size() - 1)) + (*present ? " is there" : " is not there");
  }
  return oneLine(name) + " = " + text(value, true);
}

std::string shortPlace(const Place& place) {
  const std::string full = oneLine(place.str());
  return full.substr(full.find_last_of('/') + 1);
}

std::string stepLines(const SourceStep& step, std::size_t number) {
  constexpr std::size_t numberWidth = 5;
  constexpr std::size_t placeColumn = 64;
  std::vector<std::string> arguments;
  arguments.reserve(step.arguments.size());
  for (const Shown& argument : step.arguments) {
    arguments.push_back(text(argument, false));
  }
  std::string line = std::to_string(number) + ". ";
  line.insert(0, numberWidth + 1 - std::min(numberWidth, line.size() - 1), ' ');
  line += (step.agent == "Environment" ? "" : oneLine(step.agent) + ": ") + oneLine(step.event);
  line += arguments.empty() ? "" : "(" + join(arguments, ", ") + ")";
  line +=
      std::string(placeColumn - std::min(placeColumn - 2, characterCount(line)), ' ') + shortPlace(step.place) + "\n";
  const std::string indent(numberWidth + 4, ' ');
  for (const auto& [name, value] : step.choices) {
    // Leaving an element out changes no field, yet may be the whole point.
    if (const bool* present = std::get_if<bool>(&value.value); name.ends_with('?') && present != nullptr && !*present) {
      line += indent + valueLine(name, value) + "\n";
    }
  }
  for (const auto& [name, value] : step.changes) {
    line += indent + valueLine(name, value) + "\n";
  }
  return line;
}

std::string traceLines(const SourceTrace& trace) {
  std::string lines;
  for (const auto& [name, value] : trace.start) {
    lines += "  with " + valueLine(name, value) + "\n";
  }
  for (std::size_t index = 0; index < trace.steps.size(); ++index) {
    lines += stepLines(trace.steps[index], index + 1);
  }
  if (trace.loopStart) {
    lines += *trace.loopStart == trace.steps.size()
                 ? "  Nothing more can happen.\n"
                 : "  The steps from " + std::to_string(*trace.loopStart + 1) + " on repeat for ever.\n";
  } else if (trace.steps.empty()) {
    lines += "  The initial state shows it.\n";
  }
  return lines;
}

std::string details(const Result& result) {
  const std::string name = oneLine(result.property);
  if (result.verdict == Verdict::Unknown) {
    return "\n" + name + " is unknown: " + oneLine(result.reason) + "\n";
  }
  if (result.verdict == Verdict::Holds) {
    return "";
  }
  std::string lines = "\n" + name + " is violated" +
                      (result.trace || !result.unreached.empty() ? ":\n" : "; no single run can show it.\n");
  lines += result.trace ? traceLines(*result.trace) : "";
  for (const Result::Lookalike& lookalike : result.lookalikes) {
    lines += "  To " + oneLine(join(lookalike.agents, " and ")) + ", that looks the same as:\n" +
             traceLines(lookalike.trace);
  }
  for (const Result::Unreached& goal : result.unreached) {
    lines += "  In no run: " + oneLine(goal.what) + (goal.place ? "  (" + shortPlace(goal.place) + ")\n" : "\n");
  }
  return lines;
}

} // namespace

std::string formatDiagnostic(const Diagnostic& diagnostic) {
  const Place& place = diagnostic.place;
  return (place ? oneLine(place.str()) : "lowerc") + ": " + wordFor(diagnostic.severity) + ": " +
         oneLine(diagnostic.message) + " [" + diagnostic.code + "]\n" +
         (place && place.line > 0 ? sourceLineWithCaret(place) : "");
}

std::string formatResults(const Report& report) {
  constexpr std::size_t verdictWidth = 10;
  std::string lines = report.results.empty() ? "The model has no properties.\n" : "";
  for (const Result& result : report.results) {
    const std::string verdict = wordFor(result.verdict);
    lines += verdict + std::string(verdictWidth - verdict.size(), ' ') + oneLine(result.property) + "\n";
  }
  for (const Result& result : report.results) {
    lines += details(result);
  }
  lines += "\n";
  for (const std::string& note : report.notes) {
    lines += oneLine(note) + "\n";
  }
  if (report.statistics) {
    lines += (report.statistics->complete ? "Explored all " : "Explored ") + std::to_string(report.statistics->states) +
             " states.\n";
  }
  return lines;
}

} // namespace lowerc::driver
