#pragma once

#include "ir/core/enum_set.h"
#include "ir/core/model.h"

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>

namespace lowerc::ir {

enum class Feature {
  UnboundedData,
  DynamicObjects,
  Calls,
  Quantifiers,
  Choices,
  SharedChoices,
  ArbitraryStart,
  Approximation,
  Bounds,
  Monitors,
  MonitorParameters,
  Assumptions,
  AssumptionParameters,
  Halting,
};
using FeatureSet = EnumSet<Feature>;

/// A noun phrase for messages.
const char* describe(Feature feature);

/// Which features a model uses, and where each first occurs. Engines and passes refuse by these.
class Features {
public:
  struct Use {
    Feature feature;
    /// The entity that uses it, such as "rule 'buy'".
    std::string entity;
    Place place;

    /// The feature, the entity, its line and, if there is one, the option that removes it.
    std::string explain() const;
  };

  explicit Features(const Model& model);

  FeatureSet all() const;
  const Use* use(Feature feature) const { return lookupOrNull(uses_, feature); }
  const Use* firstOf(std::initializer_list<Feature> features) const;

private:
  void note(Feature feature, bool used = true);
  void scanRule(const Rule& rule);
  void scanMonitor(const Monitor& monitor);
  void scanExpr(const Expr& expr);

  std::map<Feature, Use> uses_;
  const char* kind_ = "";
  const std::string* name_ = nullptr;
  Place place_;
};

/// Which of `DynamicObjects`, `Calls` and `Halting` the model uses. It reads no expression, and so is quick.
FeatureSet structureOf(const Model& model);
/// Whether there are integer fields, no other unbounded data, and only static objects.
bool hasOnlyCounters(const Model& model);
/// Whether at most one static object has locations, so that control is in one place.
bool isSingleThreaded(const Model& model);
/// Whether the state is nothing but unbounded integers of static objects, and no rule has a parameter.
bool isCounterSystem(const Model& model);
/// Whether the model takes numbers as input, and counts up to a number that is no constant or adds such numbers up.
/// Finite data is then slow to make, and only an approximation.
bool countsOnInput(const Model& model);
/// Whether the node itself computes with strings, fractions or integers that no range bounds.
bool needsUnboundedData(const Expr& node);

} // namespace lowerc::ir
