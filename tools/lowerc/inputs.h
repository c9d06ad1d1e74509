#pragma once

#include "frontends/conversation/frontend.h"
#include "ir/diagnostics.h"
#include "ir/model.h"
#include "tools/lowerc/options.h"

namespace lowerc::driver {

struct Loaded {
  ir::Model model;
  /// Null for a model of another language.
  std::shared_ptr<const conversation::Conversation> conversation;
};

/// Reads the files of the command line into one verified model, with only the properties that are asked for.
/// A `recording` is the files of a conversation's messages.
Loaded loadInputs(const Options& options, ir::Warnings& warnings,
                  const std::optional<std::vector<std::string>>& recording = std::nullopt);
ir::Model loadModel(const Options& options, ir::Warnings& warnings);

/// In lower case, with its dot.
std::string extensionOf(const std::string& path);
/// Whether several files of the language can form one model.
bool hasManyFiles(Language language);
/// Whether it is a WSDL or XSD file.
bool holdsDefinitions(const std::string& path);
/// Whether it is a `.props` or `.policy` file.
bool holdsProperties(const std::string& path);
/// The files of models in the folder and those within it, in order. Throws if there is none.
std::vector<std::string> modelsUnder(const std::string& folder);
/// By `--from`, the extension, or else the root element. Throws for a language that lowerc does not read yet.
Language languageOf(const std::string& path, const Options& options);
/// An ISPL file is always checked whole, as MCMAS does, so that its states are counted.
Options withDefaultsOfLanguage(Options options);

} // namespace lowerc::driver
