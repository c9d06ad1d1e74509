#pragma once

#include "frontends/props/events.h"
#include "ir/builder.h"

#include <map>
#include <optional>
#include <string>

namespace lowerc::props {

/// A value that a property names, and when it exists.
struct Term {
  ir::Expr value;
  ir::Expr defined;
  std::string name;
};

/// Finds source names in any model, through its outline, fields and events. Errors carry no place.
class Terms {
public:
  explicit Terms(ir::Model& model);

  ir::Builder& builder() { return builder_; }
  const Events& events() const { return events_; }

  /// A field, or the presence bit of something that has no value of its own. `others` are further suggestions.
  Term data(const std::string& name, std::vector<std::string> others = {}) const;
  /// `test(subject)`: `present` of data, `at` of an activity, or that an event has happened.
  ir::Expr test(const WrittenEvent& written);

private:
  ir::Expr at(const std::string& subject) const;
  ir::Expr happened(const WrittenEvent& written);

  ir::Model& model_;
  ir::Builder builder_;
  Events events_;
  std::map<std::string, ir::Cell> cells_;
  ir::Id history_ = ir::none;
  std::map<std::string, ir::Expr> flags_;
};

/// Compares two terms; false unless both exist. Text compares with a number as the number that it spells.
ir::Expr compare(const ir::Model& model, ir::Op op, const Term& left, const Term& right);

} // namespace lowerc::props
