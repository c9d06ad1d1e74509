// Which exceptions arise where, and which handlers take them.
#pragma once

#include "frontends/littlejil/analyse/tree.h"

namespace lowerc::jil {

/// A way in which a step fails by itself.
struct Failure {
  enum class Moment {
    Starting, ///< As it acquires its resources.
    Started,  ///< While its agent works on it.
    Anytime,  ///< Posted or started, and not by its agent's choice.
  };

  ir::Id exception;
  Moment moment;
  /// Why it may not be able to happen; empty if it can.
  std::string approximate;
};

class Throws {
public:
  /// Fills in what each site raises and throws.
  explicit Throws(Tree& tree);

  const std::vector<Descriptor>& all() const { return all_; }
  const std::vector<Failure>& failuresOf(const Site& site) const { return failures_.at(&site.body()); }
  /// What a simple requisite throws.
  ir::Id thrownBy(const Connector& requisite) const { return ofRequisites_.at(&requisite); }
  /// What a choice or try step throws once nothing is left to try; `none` if that cannot happen to it.
  ir::Id exhaustionOf(const Site& site) const;
  /// The handlers that match it most closely.
  std::vector<const Connector*> handlersOf(const Step& step, ir::Id exception) const;
  bool declares(const Step& step, ir::Id exception) const;
  /// Whether a `continue` handler can follow the substep's failure.
  bool mayContinueAfter(const Site& substep) const;
  /// Whether its parent can get past the substep without its completing.
  bool mayBePassedOver(const Site& substep) const;
  /// How many occurrences at once are worth telling apart, since each runs a handler step of its own. Where there is
  /// no limit, that is one more than `bound`.
  int mostAtOnce(ir::Id exception, int bound) const;

private:
  ir::Id idOf(const Descriptor& exception);
  void findFailures(const Site& site);
  void addWithVariants(const Descriptor& declared, const std::vector<const Connector*>& around, const Failure& how,
                       std::vector<Failure>& failures);
  Thrown raisedIn(const Site& site) const;
  Thrown escaping(const Site& site) const;
  /// Returns whether anything has changed.
  bool update(Site& site) const;

  std::vector<Descriptor> all_;
  std::map<const Site*, std::vector<Failure>> failures_;
  std::map<const Connector*, ir::Id> ofRequisites_;
  ir::Id noMoreAlternatives_ = ir::none;
  /// For each exception, how many occurrences reach each step that has a handler step for it.
  std::map<ir::Id, std::set<int>> handledAtOnce_;
};

/// Whether a handler or reaction for `wanted` takes `actual`.
bool covers(const Descriptor& wanted, const Descriptor& actual);

} // namespace lowerc::jil
