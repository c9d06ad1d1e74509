#pragma once

#include "ir/parameters.h"

#include <optional>
#include <vector>

namespace lowerc::passes {

/// The cone of influence: which fields and parameters can affect a step being possible, or a query's answer.
class Relevance {
public:
  explicit Relevance(const ir::Model& model);

  bool ofField(ir::Id field) const { return fields_[field]; }
  bool ofParameter(ir::Id rule, ir::Id parameter) const { return !standIns_[rule][parameter]; }
  /// For a parameter that does not matter, a value that its rule allows.
  const std::optional<ir::Value>& standIn(ir::Id rule, ir::Id parameter) const { return standIns_[rule][parameter]; }
  /// Why a step of the rule may not be one that the source can take; empty if nothing that matters is approximate.
  std::string approximationOf(ir::Id rule) const;

private:
  void need(ir::Id field);
  void need(const ir::Expr& expr, ir::Id rule);
  void needWhatDecides(ir::Id id);

  const ir::Model& model_;
  std::vector<bool> fields_;
  std::vector<std::vector<std::optional<ir::Value>>> standIns_;
  std::vector<ir::Id> pending_;
};

bool mayBeOutOfRange(const ir::Sort& target, const ir::Expr& value);
/// The fields seen by the agents whose knowledge is asked about.
std::vector<ir::Id> fieldsKnownOf(const ir::Model& model);
bool isWatched(const ir::Model& model, const ir::Event& event);

} // namespace lowerc::passes
