// Conversations: WSDL and XSD for the messages, WSCL for their order, and CLiX for rules on their contents.
#pragma once

#include "frontends/conversation/messages/outcome.h"
#include "frontends/conversation/read/options.h"
#include "ir/core/diagnostics.h"
#include "ir/semantics/replay.h"

#include <memory>

namespace lowerc::conversation {

/// Everything in it throws a located `ir::Error`.
class Conversation {
public:
  /// `files` are WSDL, XSD, WSCL and CLiX files in any order. With a `recording`, the files of its messages in order,
  /// the model has room for exactly those.
  Conversation(const std::vector<std::string>& files, const Options& options, ir::Warnings& warnings,
               const std::optional<std::vector<std::string>>& recording = std::nullopt);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  const ir::Model& model() const;
  /// The XML that a step of the model sends, with the parts that the model leaves out filled in; empty if it sends
  /// nothing. Where that fails, or gives a message that is not valid, there is a warning.
  std::string render(const ir::Step& step, ir::Warnings& warnings) const;
  /// Only with a recording.
  Playback play() const;

private:
  struct Loaded;
  std::unique_ptr<Loaded> loaded_;
};

/// Whether a file with this root element is a WSDL, WSCL or CLiX file.
bool startsConversationFile(const std::string& rootName);

} // namespace lowerc::conversation
