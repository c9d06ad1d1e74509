// The operations and message types of WSDL 1.1 and 2.0 files.
#pragma once

#include "frontends/common/xml/schema.h"

#include <deque>
#include <string>
#include <vector>

namespace lowerc::conversation {

/// A message of WSDL 1.1, or an element that WSDL 2.0 sends.
struct MessageType {
  /// Unique in the service.
  std::string name;
  ir::Place place;
  /// The element that it consists of; empty if its parts need a wrapper.
  xml::QName element;
  /// The file that declares that element.
  std::string schemaFile;
  /// That of the element, or of the wrapper.
  const xml::Type* type = nullptr;
};

/// A message type as one operation uses it.
struct Document {
  const MessageType* type = nullptr;
  /// From the service's side.
  bool isInbound = true;
  bool isFault = false;
  /// The root element on the wire: the type's own, or a wrapper.
  xml::QName root;
  /// Whether SOAP has the parts directly in its body, so that the wrapper is only ours.
  bool isBare = false;
  /// The name of the `input`, `output` or `fault`, if it has one.
  std::string label;
  ir::Place place;
};

struct Operation {
  std::string name;
  /// The port type or interface that declares it.
  std::string interface;
  ir::Place place;
  Document first;
  /// Alternatives.
  std::vector<Document> replies;
  /// Whether it may also end without a reply, as under robust-in-only.
  bool mayGoUnanswered = false;
};

struct Service {
  std::string name;
  ir::Place place;
  std::deque<MessageType> types;
  std::vector<Operation> operations;
  std::deque<xml::Type> wrappers;
};

/// Reads every operation of the files that the library has imported. Throws a located `ir::Error`.
Service readService(xml::Library& library, xml::Schemas& schemas);

} // namespace lowerc::conversation
