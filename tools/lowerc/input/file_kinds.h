// What a file holds, by its name or its root element.
#pragma once

#include "ir/core/diagnostics.h"
#include "tools/lowerc/cli/options.h"

#include <set>

namespace lowerc::driver {

/// In lower case, with its dot.
std::string extensionOf(const std::string& path);
/// Whether several files of the language can form one model.
bool hasManyFiles(Language language);
/// Whether it is a WSDL or XSD file.
bool holdsDefinitions(const std::string& path);
/// Whether it is a `.props` or `.policy` file.
bool holdsProperties(const std::string& path);
/// Those with one of these extensions, in the folder and those within it, in order. Links to folders are followed, but
/// no folder is taken twice. Each link that leads nowhere is added to `brokenLinks`.
std::vector<std::string> filesUnder(const std::string& folder, const std::set<std::string>& extensions,
                                    std::vector<std::string>& brokenLinks);
/// The same for models, with a warning for each such link. A composite stands for its processes. Throws if there is no
/// model.
std::vector<std::string> modelsUnder(const std::string& folder, std::vector<ir::Diagnostic>& warnings);
/// By `--from`, the extension, or else the root element.
Language languageOf(const std::string& path, const Options& options);

} // namespace lowerc::driver
