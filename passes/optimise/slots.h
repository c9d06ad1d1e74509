#pragma once

#include "ir/core/model.h"
#include "ir/core/work_budget.h"

#include <optional>
#include <set>

namespace lowerc::passes {

/// That a slot has a value, by its number within the sort or among the locations.
struct Setting {
  ir::Id slot = ir::none;
  ir::Id code = ir::none;
  auto operator<=>(const Setting& other) const = default;
};

/// Numbers the parts of a state: each field, and then the location of each class. A slot is plain if it belongs to one
/// object, which is always named directly, and no `choose` or `forall` assigns it.
class Slots {
public:
  Slots(const ir::Model& model, ir::WorkBudget& budget);

  ir::Id count() const { return ir::countOf(objects_); }
  bool isLocation(ir::Id slot) const { return slot >= ir::countOf(model_.fields); }
  bool isPlain(ir::Id slot) const { return objects_[slot] != ir::none; }
  ir::Id locationOf(ir::Id owner) const { return ir::countOf(model_.fields) + owner; }
  ir::Id ownerOf(ir::Id slot) const { return isLocation(slot) ? slot - locationOf(0) : model_.fields[slot].owner; }
  ir::Id of(const ir::Move& move) const { return locationOf(move.object.sort().id); }
  /// The slot that this node itself reads, or `none`.
  ir::Id of(const ir::Expr& node) const;

  /// Through predicates too.
  std::set<ir::Id> readBy(const ir::Expr& expr) const;
  std::set<ir::Id> writtenBy(const ir::Rule& rule) const;

  /// How many values a slot has; 0 for references, unbounded sorts and vast ranges.
  ir::Id codeCount(ir::Id slot) const;
  /// `none` if the expression is no constant that fits the field.
  ir::Id codeOf(ir::Id field, const ir::Expr& value) const;
  ir::Expr valueOf(const Setting& setting) const;

  // The rest is for plain slots.
  ir::Cell cellOf(ir::Id slot) const { return {objects_[slot], isLocation(slot) ? ir::none : slot}; }
  /// `none` if it is arbitrary.
  ir::Id initialCode(ir::Id slot) const;
  ir::Expr testOf(const Setting& setting) const;
  /// The inverse of `testOf`.
  std::optional<Setting> settingOf(const ir::Expr& test) const;
  /// What a node that reads the setting's slot comes to.
  ir::Expr read(const ir::Expr& node, const Setting& setting) const;
  ir::Expr given(const ir::Expr& expr, const Setting& setting) const;

private:
  void noteAccess(ir::Id slot, const ir::Expr& object);

  const ir::Model& model_;
  ir::WorkBudget& budget_;
  /// For each plain slot, its object.
  std::vector<ir::Id> objects_;
  std::vector<std::set<ir::Id>> readByPredicate_;
};

/// Whether the value certainly fits a field of the sort.
bool alwaysFits(const ir::Sort& sort, const ir::Expr& value);
/// Whether some value that the rule assigns may not.
bool mayOverflow(const ir::Model& model, const ir::Rule& rule);
/// For each class, its static object if it has exactly one; else `none`.
std::vector<ir::Id> soleObjectsOf(const ir::Model& model);
/// For each class and each of its locations, whether an object starts there.
std::vector<std::vector<bool>> startingLocations(const ir::Model& model);

} // namespace lowerc::passes
