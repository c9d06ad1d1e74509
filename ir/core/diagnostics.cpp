#include "ir/core/diagnostics.h"

#include <llvm/ADT/StringExtras.h>

#include <limits>

namespace lowerc::ir {

Error::Error(std::string code, Place place, std::string message)
    : Error(std::vector<Diagnostic>{{Severity::Error, std::move(code), std::move(place), std::move(message)}}) {}

Error::Error(std::vector<Diagnostic> diagnostics) {
  for (Diagnostic& diagnostic : diagnostics) {
    diagnostic.severity = Severity::Error;
  }
  diagnostics_ = std::make_shared<const std::vector<Diagnostic>>(std::move(diagnostics));
}

void Warnings::add(std::string code, Place place, std::string message) {
  if (seen_.insert(place.str() + "\n" + message).second) {
    all_.push_back({Severity::Warning, std::move(code), std::move(place), std::move(message)});
  }
}

void sortByPlace(const std::string& first, std::vector<Diagnostic>& diagnostics) {
  const auto key = [&](const Diagnostic& each) {
    return std::tuple(each.file() != first, each.file(), each.place.line, each.place.column);
  };
  std::stable_sort(diagnostics.begin(), diagnostics.end(),
                   [&](const Diagnostic& left, const Diagnostic& right) { return key(left) < key(right); });
}

std::string inQuotes(const std::string& name) {
  return "'" + name + "'";
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return llvm::join(parts, separator);
}

std::string unknownNameMessage(const std::string& kind, const std::string& name,
                               const std::vector<std::string>& known) {
  constexpr std::size_t comparedBytes = 200;
  const std::string wanted = llvm::StringRef(name).take_front(comparedBytes).lower();
  const std::string* nearest = nullptr;
  unsigned least = std::numeric_limits<unsigned>::max();
  for (const std::string& candidate : known) {
    const unsigned distance =
        llvm::StringRef(wanted).edit_distance(llvm::StringRef(candidate).take_front(comparedBytes).lower());
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  std::string message = "unknown " + kind + " " + inQuotes(name);
  if (nearest == nullptr) {
    return message;
  }
  const bool likelyTypo = least <= wanted.size() / 2;
  return likelyTypo ? message + "; did you mean " + inQuotes(*nearest) + "?"
                    : message + "; the nearest is " + inQuotes(*nearest);
}

} // namespace lowerc::ir
