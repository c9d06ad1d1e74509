// The values of a model by the words that properties have for them.
#pragma once

#include "ir/analysis/population.h"

#include <set>

namespace lowerc::props {

/// The word for a reference to no object.
inline constexpr const char* noneWord = "none";

/// The value of that sort that `text` spells, if there is one.
std::optional<ir::Expr> constantOf(const ir::Model& model, const std::string& text, const ir::Sort& sort);
std::string wordFor(const ir::Model& model, const ir::Value& value);
/// The words for a bool, an enumeration or the static objects of a class; nothing for other sorts.
std::vector<std::string> wordsFor(const ir::Model& model, const ir::Sort& sort);

/// The constants that an expression can come to, if it is one or a conditional over such; else nothing.
std::vector<ir::Expr> outcomesOf(const ir::Expr& expr);

/// Which classes have objects that come or go during a run.
class Lifetimes {
public:
  explicit Lifetimes(const ir::Model& model);

  bool isMadeByNew(ir::Id owner) const { return effects_.made.contains(owner); }
  bool isCalled(ir::Id owner) const { return effects_.called.contains(owner); }
  bool isMade(ir::Id owner) const { return effects_.mayAppear(owner); }
  /// That the object which a constant or variable stands for exists now; true of any other value.
  ir::Expr isLive(const ir::Expr& object) const;
  /// Whether a reference in the rule can be one of the objects that are there from the start, and have names.
  bool mayBeNamed(const ir::Expr& reference, const ir::Rule& rule) const;

private:
  ir::EffectSummary effects_;
  /// The fields that can come to refer to a named object.
  std::set<ir::Id> holdersOfNames_;
};

} // namespace lowerc::props
