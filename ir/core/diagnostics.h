#pragma once

#include "ir/core/source.h"

#include <exception>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lowerc::ir {

/// Stable diagnostic codes. BPEL's static rules use the standard's own numbers instead.
namespace code {
inline constexpr const char* ambiguousRoot = "ambiguous-root";
inline constexpr const char* approximation = "approximation";
inline constexpr const char* badBaseline = "bad-baseline";
inline constexpr const char* badBinding = "bad-binding";
inline constexpr const char* badCertificate = "bad-certificate";
inline constexpr const char* badCommandLine = "bad-command-line";
inline constexpr const char* badEncoding = "bad-encoding";
inline constexpr const char* badIgnore = "bad-ignore";
inline constexpr const char* badTrace = "bad-trace";
inline constexpr const char* deadlock = "deadlock";
inline constexpr const char* duplicateName = "duplicate-name";
inline constexpr const char* emptyFile = "empty-file";
inline constexpr const char* formatVersion = "format-version";
inline constexpr const char* ignoredExtension = "ignored-extension";
inline constexpr const char* internal = "internal-error";
inline constexpr const char* invalidDocument = "invalid-document";
inline constexpr const char* invalidModel = "invalid-model";
inline constexpr const char* limit = "limit-exceeded";
inline constexpr const char* malformedXml = "malformed-xml";
inline constexpr const char* missingImport = "missing-import";
inline constexpr const char* missingNew = "missing-new";
inline constexpr const char* noFairRun = "no-fair-run";
inline constexpr const char* noInitialState = "no-initial-state";
inline constexpr const char* noPicture = "no-picture";
inline constexpr const char* noRunLeft = "no-run-left";
inline constexpr const char* notInductive = "not-inductive";
inline constexpr const char* omittedProperty = "omitted-property";
inline constexpr const char* outOfRange = "out-of-range";
inline constexpr const char* phantomAction = "phantom-action";
inline constexpr const char* precedence = "precedence";
inline constexpr const char* sortMismatch = "sort-mismatch";
inline constexpr const char* syntax = "syntax-error";
inline constexpr const char* undeclaredException = "undeclared-exception";
inline constexpr const char* unhandledException = "unhandled-exception";
inline constexpr const char* unknownName = "unknown-name";
inline constexpr const char* unknownType = "unknown-type";
inline constexpr const char* unknownVariable = "unknown-variable";
inline constexpr const char* unreachableHandler = "unreachable-handler";
inline constexpr const char* unreachableState = "unreachable-state";
inline constexpr const char* unreadableFile = "unreadable-file";
inline constexpr const char* unsupported = "unsupported";
inline constexpr const char* unwritableFile = "unwritable-file";
inline constexpr const char* vacuous = "vacuous";
} // namespace code

enum class Severity { Error, Warning };

struct Diagnostic {
  Severity severity;
  std::string code;
  Place place;
  std::string message;

  std::string file() const { return place ? place.file->name() : ""; }
};

/// Those in the file `first` come before all others.
void sortByPlace(const std::string& first, std::vector<Diagnostic>& diagnostics);

/// Ends the work on an input that cannot be read or is not supported.
class Error : public std::exception {
public:
  Error(std::string code, Place place, std::string message);
  /// Several reasons at once, of which there must be at least one. All become errors.
  explicit Error(std::vector<Diagnostic> diagnostics);

  /// The first reason.
  const Diagnostic& diagnostic() const { return diagnostics_->front(); }
  const std::vector<Diagnostic>& diagnostics() const { return *diagnostics_; }
  const char* what() const noexcept override { return diagnostic().message.c_str(); }

private:
  std::shared_ptr<const std::vector<Diagnostic>> diagnostics_;
};

/// Collects warnings in order, each once.
class Warnings {
public:
  void add(std::string code, Place place, std::string message);
  const std::vector<Diagnostic>& all() const { return all_; }

private:
  std::vector<Diagnostic> all_;
  std::set<std::string> seen_;
};

/// What `lint` has found in one model.
struct LintReport {
  /// In the order of their places. Broken static rules, and whatever leaves the model no meaning, are errors.
  std::vector<Diagnostic> diagnostics;
  /// False if reading could not go on, so that rules may have gone unchecked.
  bool wasRead = true;
};

/// Runs `work`, and gives `place` to any error that has none: values and expressions do not know where they stand.
template <class Work>
auto locatedAt(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.diagnostic().place) {
      throw;
    }
    throw Error(error.diagnostic().code, place, error.diagnostic().message);
  }
}

std::string inQuotes(const std::string& name);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// "unknown KIND 'name'", with the nearest of `known`.
std::string unknownNameMessage(const std::string& kind, const std::string& name, const std::vector<std::string>& known);

} // namespace lowerc::ir
