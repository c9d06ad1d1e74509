// Conversations: WSDL and XSD for the messages, WSCL for their order, and CLiX for rules on their contents.
#pragma once

#include "frontends/conversation/options.h"
#include "ir/diagnostics.h"
#include "ir/replay.h"

#include <memory>

namespace lowerc::conversation {

/// What has become of a recorded conversation.
struct Playback {
  /// As far as the messages are allowed.
  ir::Run run;
  /// For each of its steps, the message that it stands for, if any.
  std::vector<ir::Place> places;
  /// Why the next message, or the end, is not allowed.
  std::optional<ir::Diagnostic> breach;
  /// What could not be decided.
  std::optional<ir::Diagnostic> doubt;
  bool hasEnded = false;
};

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
