// The messages of a recorded conversation, with or without SOAP envelopes, and whether the model allows them.
#pragma once

#include "frontends/conversation/lower/lowering.h"

namespace lowerc::conversation {

class RecordedMessage {
public:
  /// Throws a located `ir::Error` unless the file is XML.
  explicit RecordedMessage(const std::string& path);

  /// The element that would be this document; null if its name does not fit.
  const xml::Node* as(const Document& document) const;
  /// Whether that element is the envelope's own, and only holds the parts.
  bool isHolder(const xml::Node& element) const { return &element == holder_; }
  /// The element by which it goes in reports.
  const xml::Node& payload() const;

private:
  std::unique_ptr<xml::Node> root_;
  /// The body of the envelope, or the detail of its fault.
  const xml::Node* holder_ = nullptr;
  bool isFault_ = false;
};

/// The parameters of the rule that sends this valid message, by name.
std::map<std::string, ir::Value> argumentsOf(const xml::Node& element, const History& history, const ir::Model& model);

/// The values that make a guard false, in words: those of the message, and those of the history.
std::vector<std::string> evidenceAgainst(const ir::Expr& guard, const ir::State& state, const ir::Bindings& arguments,
                                         const History* sent, Histories& histories);

/// Runs the reference interpreter along the messages, in every way that the conversation can read them.
frontends::Playback playRecording(const std::vector<RecordedMessage>& messages, Automaton& automaton);

} // namespace lowerc::conversation
