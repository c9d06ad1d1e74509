// Between XML messages and the steps of a conversation's model: playing a recording, and writing out a run.
#pragma once

#include "frontends/common/xsd/instances.h"
#include "frontends/conversation/lower/lowering.h"

namespace lowerc::conversation {

/// With or without a SOAP envelope.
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

/// Writes the XML that a step sends.
class Renderer {
public:
  explicit Renderer(Histories& histories) : histories_(histories), writer_(histories.contents()) {}

  /// `choices` are the parameters of the step. What they leave open is the least that the schema asks for.
  std::string render(const Document& document, const ir::Bindings& choices, ir::Warnings& warnings);

private:
  xml::Sketch sketchOf(const Part& part, const ir::Bindings& choices) const;

  Histories& histories_;
  xml::InstanceWriter writer_;
};

} // namespace lowerc::conversation
