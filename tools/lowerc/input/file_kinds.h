// What a file holds, by its name or its root element.
#pragma once

#include "frontends/registry.h"
#include "ir/core/diagnostics.h"
#include "tools/lowerc/cli/options.h"

namespace lowerc::driver {

/// In lower case, with its dot.
std::string extensionOf(const std::string& path);
/// Whether it is a WSDL or XSD file.
bool holdsDefinitions(const std::string& path);
/// Whether it is a `.props` or `.policy` file.
bool holdsProperties(const std::string& path);
/// Whether `--each` gives it to every model: definitions, properties, or a language's rules.
bool isShared(const std::string& path);
/// The models in the folder and those within it, in order, with a warning for each link that leads nowhere. Throws if
/// there is no model.
std::vector<std::string> modelsUnder(const std::string& folder, std::vector<ir::Diagnostic>& warnings);
/// The files there that count only if they are named.
std::vector<std::string> filesPassedOverUnder(const std::string& folder);
/// The language that the file's name says; null if there is none.
const frontends::Frontend* frontendByName(const std::string& path);
/// By `--from`, the name, or else the root element.
const frontends::Frontend& frontendOf(const std::string& path, const Options& options);

} // namespace lowerc::driver
