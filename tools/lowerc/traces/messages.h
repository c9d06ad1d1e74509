// The XML messages of a conversation's runs.
#pragma once

#include "tools/lowerc/inputs.h"
#include "tools/lowerc/reports/report.h"

namespace lowerc::driver {

/// Gives each step of each trace its message. One that cannot be written out is a warning.
void renderMessages(const conversation::Conversation& source, std::vector<Result>& results, ir::Warnings& warnings);

/// The same after a check, if the model is a conversation.
/// With `--messages` it writes `DIR/PROPERTY/01-Type.xml` and so on for each trace, and `DIR/PROPERTY/GOAL/...` for
/// each witness, in place of the files with such names that an earlier check of these properties has left.
void addMessages(const Loaded& loaded, const Options& options, std::vector<Result>& results, ir::Warnings& warnings);

} // namespace lowerc::driver
