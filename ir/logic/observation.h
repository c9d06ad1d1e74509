// What queries can tell apart. A pass must preserve that much, and an engine must take it.
#pragma once

#include "ir/core/enum_set.h"
#include "ir/core/model.h"

#include <map>
#include <set>

namespace lowerc::ir {

/// What a query may depend on, besides which states are reached and by which of the events that it watches.
enum class Aspect {
  Ends,              ///< Where runs end.
  Fairness,          ///< Which endless runs are fair.
  Paths,             ///< What holds along each run, as in LTL and CTL*.
  UniformStrategies, ///< What a group can enforce if its members choose by what they see.
  Strategies,        ///< Who chooses each step.
  Knowledge,         ///< Which states look alike to an agent.
  Steps,             ///< Each single step, even one that changes nothing that the query reads.
  Branching,         ///< What can still happen from each state, up to stuttering.
};
using Aspects = EnumSet<Aspect>;

/// A noun phrase for messages.
const char* describe(Aspect aspect);

/// It points into the model.
class Observation {
public:
  /// Of all queries and assumptions. Without a query, the states and their steps are what is asked for.
  explicit Observation(const Model& model);
  /// Of one query, without the assumptions.
  Observation(const Model& model, const Query& query);

  Aspects aspects() const { return aspects_; }
  bool has(Aspect aspect) const { return aspects_.contains(aspect); }
  /// The agents whose views bear on a verdict: those whose knowledge or uniform strategies are asked about.
  std::set<Id> viewers() const { return viewers_; }
  /// Whether a query may match the event. With `toList`, only a monitor that reports each rule by itself counts.
  bool watches(const Event& event, bool toList = false) const;
  bool watchesAnEventOf(const Rule& rule, bool toList = false) const;

private:
  void add(const Model& model, const Query& query);
  void add(const Model& model, const Formula& formula);
  void add(const Monitor& monitor);

  Aspects aspects_;
  std::set<Id> viewers_;
  /// For each event, its edges, and whether their monitor lists violations.
  std::multimap<std::string_view, std::pair<const Monitor::Edge*, bool>> edges_;
};

} // namespace lowerc::ir
