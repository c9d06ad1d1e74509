// The names under which a model has the data of a path.
#pragma once

#include "ir/core/source.h"

#include <functional>
#include <string>

namespace lowerc::props {

/// The path without its first `$`, without prefixes, and with blanks only in quotes and between words. `locate` turns a
/// byte offset of `written` into the place of a syntax error.
std::string canonicalPath(const std::string& written, const std::function<ir::Place(std::size_t)>& locate);

/// Whether a canonical path has only names and constant positions.
bool isPlainPath(const std::string& path);
/// The name of the one datum that a canonical path stands for: without a final `/text()` and, if plain, without `[1]`.
std::string datumName(const std::string& path);
/// The name of the field for a function of a path.
inline std::string nameOfCall(const std::string& function, const std::string& path) {
  return function + "(" + path + ")";
}
/// The path in a field's name, which may be `PATH?`, `count(PATH)`, `sum(PATH)` or `string(PATH)`.
std::string pathWithin(const std::string& field);

} // namespace lowerc::props
