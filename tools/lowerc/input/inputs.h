#pragma once

#include "frontends/bpel/frontend.h"
#include "frontends/conversation/frontend.h"
#include "ir/core/diagnostics.h"
#include "ir/core/model.h"
#include "tools/lowerc/input/file_kinds.h"

namespace lowerc::driver {

struct Loaded {
  ir::Model model;
  /// Null for a model of another language.
  std::shared_ptr<const conversation::Conversation> conversation;
  Language language;
  /// Set for BPEL processes whose messages are asked for.
  bpel::MessageWriter partnerMessages;
};

/// Reads the files of the command line into one verified model, with only the properties that are asked for.
/// A `recording` is the files of a conversation's messages.
Loaded loadInputs(const Options& options, ir::Warnings& warnings,
                  const std::optional<std::vector<std::string>>& recording = std::nullopt);
ir::Model loadModel(const Options& options, ir::Warnings& warnings);

/// An ISPL file is always checked whole, as MCMAS does, so that its states are counted.
Options withDefaultsOfLanguage(Options options);

} // namespace lowerc::driver
