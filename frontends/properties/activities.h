// The elements of the outline that control can be in, by their names and paths.
#pragma once

#include "frontends/properties/values.h"
#include "ir/analysis/sites.h"

#include <map>

namespace lowerc::props {

class Activities {
public:
  explicit Activities(const ir::Model& model);

  const ir::Sites& sites() const { return sites_; }
  const Lifetimes& lifetimes() const { return lifetimes_; }
  /// Whether the element has locations, or holds one that has, or is a site.
  bool contains(ir::Id element) const { return isActivity_[element]; }
  /// The activity whose label is `subject`, or those whose paths end with it.
  std::vector<ir::Id> called(const std::string& subject) const;
  /// Says that `subject` could be any of these.
  std::string ambiguity(const std::string& subject, const std::vector<ir::Id>& matches) const;
  /// Ends of paths that could have been meant by one that leads nowhere.
  std::vector<std::string> paths() const;

  /// That control is at `object.location`, or within an activity. Errors carry no place.
  ir::Expr at(const std::string& subject) const;

private:
  /// By the names that follow `object.`.
  std::map<std::string, ir::Id> locationsOf(ir::Id object) const;
  std::optional<ir::Expr> atLocation(const std::string& subject) const;
  /// That an object of the class is within these activities.
  std::vector<ir::Expr> waysWithin(const std::vector<ir::Id>& activities, ir::Id owner) const;
  [[noreturn]] void refuseUnknown(const std::string& subject) const;

  /// An element that shares the first location of a class with others, from which a field tells it.
  struct SharedStart {
    ir::Id element;
    ir::Id field;
    ir::Expr value;
  };

  const ir::Model& model_;
  ir::Sites sites_;
  Lifetimes lifetimes_;
  std::vector<bool> isActivity_;
  std::vector<SharedStart> sharedStarts_;
};

} // namespace lowerc::props
