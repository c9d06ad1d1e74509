#pragma once

#include "ir/core/model.h"

#include <map>

namespace lowerc::passes {

/// What the queries of a model can tell apart.
struct Demands {
  explicit Demands(const ir::Model& model);

  /// Whether a monitor may match the event. With `toList`, only one that reports each rule by itself counts.
  bool watches(const ir::Event& event, bool toList = false) const;
  bool watchesAnEventOf(const ir::Rule& rule, bool toList = false) const;

  bool knowledge = false;
  bool strategies = false;
  /// Whether a step that changes nothing else can be noticed.
  bool steps = false;
  /// Whether a formula asks more than what can be reached.
  bool branching = false;
  /// Whether it matters where runs end.
  bool ends = false;

private:
  /// For each event, its edges, and whether their monitor lists violations.
  std::multimap<std::string, std::pair<const ir::Monitor::Edge*, bool>> edges_;
};

inline bool isAboutNextStep(ir::Op op) {
  return op == ir::Op::AX || op == ir::Op::EX || op == ir::Op::Next || op == ir::Op::CanNext;
}

/// Whether the query is a conjunction of invariants and goals, to which no fairness applies.
bool asksOnlyWhatIsReached(const ir::Model& model, const ir::Query& query);

/// Calls `see` with each largest part of the formula that has no modality.
void forEachStateCondition(const ir::Expr& formula, const std::function<void(const ir::Expr&)>& see);

} // namespace lowerc::passes
