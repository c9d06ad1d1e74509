#pragma once

#include "frontends/xml/schema.h"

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

struct Message {
  QName name;
  std::vector<Part> parts;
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
};

/// Reads WSDL 1.1 definitions as they are asked for, so that a mistake in an unused one does no harm.
class Wsdl {
public:
  Wsdl(Library& library, Schemas& schemas) : library_(library), schemas_(schemas) {}

  /// The message that `attribute` of `user` names.
  const Message& message(const Node& user, const std::string& attribute);
  /// The port type of the role that `attribute` of the partner link names.
  const Node& portTypeOfRole(const Node& partnerLink, const std::string& attribute);
  /// The operation of `portType` that `user` names.
  const Operation& operation(const Node& portType, const Node& user);

private:
  Library& library_;
  Schemas& schemas_;
  std::map<const Node*, Message> messages_;
  std::map<const Node*, Operation> operations_;
};

} // namespace lowerc::xml
