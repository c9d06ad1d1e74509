#pragma once

#include "frontends/common/xml/schema.h"
#include "ir/core/ranges.h"

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace lowerc::xml {

struct Part {
  std::string name;
  /// Empty for a part that is declared by its type.
  QName element;
  const Type* type;
};

/// What travels with a message in its SOAP or HTTP header.
struct Header {
  Part part;
  /// Whether a partner is free to leave it out. A binding may demand it, or the engine may supply it.
  bool isOptional = true;
};

struct Message {
  QName name;
  std::deque<Part> parts;
  /// Nothing defines it, so its parts are those that have been asked for.
  bool opaque = false;
  /// Those that have been asked for.
  std::deque<Header> headers;
  /// It is opaque, and its one part only stands for whatever it holds.
  bool mayHaveNoParts = false;

  const Part* find(const std::string& part) const {
    return ir::findOrNull(parts, [&](const Part& each) { return each.name == part; });
  }
};

struct Operation {
  struct Fault {
    QName name;
    const Message* message;
  };

  std::string name;
  std::string portType;
  const Message* input = nullptr;
  /// Null for a one-way operation.
  const Message* output = nullptr;
  std::vector<Fault> faults;
  /// Nothing defines it, so it is what its uses suggest.
  bool opaque = false;
};

/// Reads WSDL 1.1 definitions as they are asked for, so that a mistake in an unused one does no harm. One that cannot
/// be found is a warning.
class Wsdl {
public:
  Wsdl(Library& library, Schemas& schemas) : library_(library), schemas_(schemas) {}

  /// The message that `attribute` of `user` names.
  const Message& message(const Node& user, const std::string& attribute) {
    return message(user.qualified(attribute), user.placeOf(attribute));
  }
  /// `place` is where it is named.
  const Message& message(const QName& name, const ir::Place& place);
  const Message& opaqueMessage(const QName& name);
  /// Null if the message is defined, and has no such part.
  const Part* part(const Message& message, const std::string& name);
  const Part& header(const Message& message, const std::string& name);
  /// Gives a part to each opaque message of which none was asked for.
  void closeOpaqueMessages();

  /// The port type of the role that `attribute` of the partner link names, or null.
  const Node* portTypeOfRole(const Node& partnerLink, const std::string& attribute);
  /// Null if the port type has no such operation that starts with an input.
  const Operation* operation(const Node& portType, const std::string& name);

private:
  Library& library_;
  Schemas& schemas_;
  std::map<QName, Message> messages_;
  std::map<const Node*, Operation> operations_;
};

/// Also of the operations that have no input.
std::vector<std::string> operationNames(const Node& portType);

} // namespace lowerc::xml
