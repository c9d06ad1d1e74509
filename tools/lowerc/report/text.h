// Reports for the terminal.
#pragma once

#include "tools/lowerc/report/causes.h"

namespace lowerc::driver {

/// Colours text, or leaves it as it is.
struct Palette {
  bool isOn = false;

  std::string bold(const std::string& text) const { return paint("1", text); }
  std::string faint(const std::string& text) const { return paint("2", text); }
  std::string of(Verdict verdict, const std::string& text) const {
    return paint(verdict == Verdict::Holds ? "32" : verdict == Verdict::Violated ? "1;31" : "33", text);
  }
  std::string of(ir::Severity severity, const std::string& text) const {
    return paint(severity == ir::Severity::Error ? "1;31" : "1;35", text);
  }
  std::string paint(const char* code, const std::string& text) const {
    return isOn ? "\033[" + std::string(code) + "m" + text + "\033[0m" : text;
  }
};

/// The place, the message, the code, and the source line with a caret.
std::string formatDiagnostic(const ir::Diagnostic& diagnostic, const Palette& palette = {});
std::string formatDiagnostics(const Report& report, const Palette& palette);

std::string formatNotes(const Report& report);
std::string formatResults(const Report& report, const Palette& palette);
/// Each model's results under its name.
std::string formatEach(const Report& report, const Palette& palette);
/// The services that respect the contract, and why each of the others does not.
std::string formatMatches(const Report& report, const Palette& palette);

/// A sentence, or nothing if it is not accepted.
std::string acceptanceOf(const Mark& mark);
/// What the report says of a result besides its traces and its sites.
std::string explain(const Result& result, const Causes& causes);
/// How many models or, of one, how many properties have each verdict.
std::string tallyOf(const Report& report);

} // namespace lowerc::driver
