// How one document names another: as a URI, or as a path on a system that has backslashes and ignores case.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lowerc::xml {

/// With forward slashes, without its scheme if that is local, and with escapes such as %20 undone.
std::filesystem::path pathOfLocation(const std::string& location);
/// Equal for names that differ only in case, in any script.
std::string foldedCase(const std::string& name);
/// The first of the `candidates` that is a file. If none is, all the files that differ from one only in case.
std::vector<std::filesystem::path> filesMeantBy(const std::vector<std::filesystem::path>& candidates);

} // namespace lowerc::xml
