// Where a model meets its partners, as its ports and the roles of its events tell.
#pragma once

#include "frontends/scenario/scenario.h"
#include "ir/core/model.h"

#include <map>
#include <string>
#include <vector>

namespace lowerc::scenario {

/// A part, element or attribute of a message.
struct Piece {
  ir::Expr isThere;
  std::optional<ir::Expr> text;
};

/// The fields that hold the last message of one kind.
struct Record {
  /// What the source names of its pieces begin with.
  std::string prefix;
  /// By path.
  std::map<std::string, Piece> pieces;
};

/// An operation of a partner link, in one direction.
struct Port {
  /// `LINK.OPERATION`.
  std::string name;
  ir::Id partner = ir::none;
  std::string operation;
  /// Whether the partner calls the process.
  bool isInbound = false;
  Record request;
  /// By fault; the normal response has the empty name. A one-way operation has none.
  std::map<std::string, Record> responses;
  /// The rules by which the partner sends the request, or answers it.
  std::vector<ir::Id> rules;
};

class Ports {
public:
  explicit Ports(const ir::Model& model);

  const std::vector<Port>& all() const { return ports_; }
  /// The port on which the rule sends a message, or null.
  const Port* find(const ir::Rule& rule, const std::string& operation, bool isInbound) const;
  /// Throws an error with a hint if there is none.
  const Port& named(const Name& name, bool isInbound) const;

  /// The source names of the data that the scenario speaks of, which need fields. `NAME=TEXT` asks for a field that
  /// can hold the text as it is written.
  std::vector<std::string> dataNamedBy(const Scenario& scenario) const;
  /// Of an item in any list.
  int highestPositionNamedBy(const Scenario& scenario) const;
  /// Throws an error with a hint for the first piece that the model has no field for.
  void requireData(const Scenario& scenario) const;

private:
  struct Mention;

  Port& open(const ir::Rule& rule, const ir::Port& declared);
  Record recordAt(ir::Id partner, const std::string& name) const;
  static const Record& response(const Port& port, const Message& message);
  std::vector<Mention> mentionsIn(const Scenario& scenario) const;

  const ir::Model& model_;
  std::vector<Port> ports_;
};

/// An argument of the rule's event with this role, if it is a constant string; else empty.
std::string eventText(const ir::Model& model, const ir::Rule& rule, ir::EventRole role, std::size_t index = 0);

} // namespace lowerc::scenario
