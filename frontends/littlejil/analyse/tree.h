// A process with its references expanded, up to where they recurse.
#pragma once

#include "frontends/littlejil/analyse/names.h"

namespace lowerc::jil {

/// What can leave a step, or reach its handlers.
struct Thrown {
  /// Stands for more occurrences than are counted.
  static constexpr int many = 33;

  /// For each exception, how many occurrences of it there can be at once.
  std::map<ir::Id, int> most;
  /// Whether there can be more than one occurrence in all.
  bool several = false;

  /// This or `other` happens.
  void include(const Thrown& other);
  /// This and `other`, up to `times` over, may happen together.
  void add(const Thrown& other, int times = 1);
  bool operator==(const Thrown& other) const = default;
};

/// A step at one place of the tree.
struct Site {
  /// The declaration or reference that stands here, and the declaration that it means.
  const Step* written = nullptr;
  const Step* step = nullptr;
  Site* parent = nullptr;
  /// The parent's; null for the root.
  const Connector* connector = nullptr;
  /// One for each connector of `step`, null where that has no step. None if it recurses.
  std::vector<Site*> children;
  /// The ancestor that it is another instance of.
  Site* recursesTo = nullptr;
  /// Whether a descendant calls it again, with nothing in between that needs the call unrolled.
  bool isProcedure = false;
  /// Whether such a call can happen while it is under way.
  bool spansCall = false;
  bool isAbortable = false;
  bool isImported = false;
  /// Who fills each of its resources; `agent` is among them.
  std::map<std::string, std::string> resources;
  ir::Id element = ir::none;
  /// What its substeps and reactions raise, and what leaves it.
  Thrown raised;
  Thrown thrown;

  /// The site whose children it has.
  const Site& body() const { return recursesTo != nullptr ? *recursesTo : *this; }
  const std::string& agent() const { return resources.at("agent"); }
  const Site* child(const Connector& its) const { return children[&its - step->connectors.data()]; }
  std::vector<Site*> substeps() const;
  /// Its connector's.
  const std::vector<Binding>& bindings() const;
  /// Whether it has state that other threads share, which a stack cannot hold.
  bool unrollsRecursion() const;
  /// The nearest site, from this one up, that declares the channel; null if there is none.
  const Site* ownerOfChannel(const std::string& name) const;
};

/// The root comes first, and each site before its children.
using Tree = std::deque<Site>;

/// The most steps that a process may have once references, cardinalities and recursion are expanded.
inline constexpr std::size_t mostSteps = 50'000;

Tree expand(const Step& root, const StepNames& names);

/// The parameter that `name` or `name[]` speaks of.
std::string withoutIndex(const std::string& name);

} // namespace lowerc::jil
