#pragma once

#include "ir/analysis/rules.h"
#include "ir/logic/observation.h"

#include <optional>
#include <vector>

namespace lowerc::ir {

/// The cone of influence: which fields and parameters can affect a step being possible, or a query's answer.
class Relevance {
public:
  explicit Relevance(const Model& model);

  bool ofEvent(const Event& event) const { return observation_.watches(event); }
  bool ofField(Id field) const { return fields_[field]; }
  bool ofParameter(Id rule, Id parameter) const { return !standIns_[rule][parameter]; }
  /// For a parameter that does not matter, a value that its rule allows.
  const std::optional<Value>& standIn(Id rule, Id parameter) const { return standIns_[rule][parameter]; }
  /// Why a step of the rule may not be one that the source can take; empty if nothing that matters is approximate.
  const Approximation& approximationOf(Id rule) const;

private:
  void need(Id field);
  void need(const Expr& expr, Id rule);
  void needWhatDecides(Id id);

  const Model& model_;
  Observation observation_;
  std::vector<bool> fields_;
  std::vector<std::vector<std::optional<Value>>> standIns_;
  std::vector<Id> pending_;
};

bool mayBeOutOfRange(const Sort& target, const Expr& value);
/// The fields seen by the agents whose knowledge is asked about.
std::vector<Id> fieldsKnownOf(const Model& model);

} // namespace lowerc::ir
