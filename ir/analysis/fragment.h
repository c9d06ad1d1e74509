#pragma once

#include "ir/analysis/features.h"
#include "ir/logic/observation.h"

namespace lowerc::ir {

/// What an engine or emitter takes. Whatever it does not list, passes have to remove, or else it is refused.
struct Fragment {
  /// Features that it takes in some models only.
  struct Part {
    FeatureSet features;
    /// Which models those are, for the manual.
    const char* where = "";
    bool (*applies)(const Model&) = nullptr;
  };

  FeatureSet features;
  Aspects aspects;
  /// Whether it takes a problem that is a formula, rather than reachability alone.
  bool takesFormulas = false;
  Part inPart;

  bool isFinite() const {
    return ((features | inPart.features) & FeatureSet{Feature::UnboundedData, Feature::DynamicObjects, Feature::Calls})
        .empty();
  }
};

/// What a model can use and still have finitely many states, which can be listed as they are.
inline constexpr FeatureSet finiteFeatures = {
    Feature::Quantifiers,   Feature::Choices, Feature::SharedChoices, Feature::ArbitraryStart,
    Feature::Approximation, Feature::Bounds,  Feature::Monitors,      Feature::MonitorParameters,
    Feature::Assumptions,   Feature::Halting};

/// All that a monitor or deadlock freedom can depend on.
inline constexpr Aspects aspectsOfReachability = {Aspect::Ends, Aspect::Steps};
/// All that a formula of CTL* with fairness, knowledge and strategies can depend on.
inline constexpr Aspects aspectsOfFormulas =
    aspectsOfReachability | Aspects{Aspect::Branching, Aspect::Paths,      Aspect::Fairness,
                                    Aspect::Knowledge, Aspect::Strategies, Aspect::UniformStrategies};

} // namespace lowerc::ir
