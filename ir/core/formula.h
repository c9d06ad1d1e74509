// Formulas of CTL*, with knowledge and strategies. Their atoms are conditions on one state.
#pragma once

#include "ir/core/expr.h"
#include "ir/core/match.h"

#include <optional>

namespace lowerc::ir {

struct Atom {
  bool operator==(const Atom& /*other*/) const = default;
};
enum class Connective { Not, And, Or, Implies };
/// By itself, A or E of CTL*, which ranges over endless runs.
enum class Quantifier { All, Some };
/// By itself, an operator of LTL, which speaks of one run.
enum class Temporal { Next, Eventually, Always, Until };
enum class Epistemic { Knows, EveryoneKnows, DistributedKnowledge, CommonKnowledge };
/// It differs from its form in CTL* only where a model halts.
struct Ctl {
  Quantifier quantifier;
  Temporal temporal;
  bool operator==(const Ctl& other) const = default;
};
/// What a group can enforce, as in ATL.
struct Strategic {
  Temporal temporal;
  bool operator==(const Strategic& other) const = default;
};

/// Whatever gives formulas a meaning calls `match` on this, so that a new alternative is a compile error there.
using Operator = std::variant<Atom, Connective, Ctl, Quantifier, Temporal, Epistemic, Strategic>;

// NOLINTBEGIN(readability-identifier-naming)
inline constexpr Ctl AG{Quantifier::All, Temporal::Always};
inline constexpr Ctl EF{Quantifier::Some, Temporal::Eventually};
// NOLINTEND(readability-identifier-naming)

/// How `.lir`, `.props` and ISPL write the operator. An until of CTL is written by its quantifier.
std::string spelling(const Operator& op);
/// The modality that is written `text`, which is never a strategy or an until of CTL.
std::optional<Operator> modalitySpelled(std::string_view text);

/// Immutable; copies share it. A connective over atoms alone is an atom.
class Formula {
public:
  Formula() = default;
  Formula(Expr condition) : condition_(std::move(condition)) {} // NOLINT(google-explicit-constructor)

  /// `subject` is the agent or group that a modality speaks of. Throws an `Error` for an operand that is no condition,
  /// and beyond the limits on expressions.
  static Formula apply(const Operator& op, std::vector<Formula> operands, Id subject = none);
  static Formula all(std::vector<Formula> parts) { return apply(Connective::And, std::move(parts)); }
  static Formula any(std::vector<Formula> parts) { return apply(Connective::Or, std::move(parts)); }

  const Operator& op() const;
  /// Of an atom.
  const Expr& condition() const { return condition_; }
  Id subject() const;
  const std::vector<Formula>& operands() const;
  const Formula& operator[](std::size_t index) const { return operands()[index]; }

  bool isAtom() const { return node_ == nullptr; }
  bool is(const Operator& other) const { return op() == other; }
  template <class Kind>
  bool is() const {
    return std::holds_alternative<Kind>(op());
  }
  /// Whether it is this modality over an atom.
  bool isPlain(const Operator& modality) const { return is(modality) && (*this)[0].isAtom(); }
  /// Whether an operator of this kind occurs in it.
  template <class Kind>
  bool has() const {
    return contains([](const Formula& part) { return part.is<Kind>(); });
  }

  std::size_t hash() const;
  bool operator==(const Formula& other) const;

  /// Rebuilds the tree from the atoms up, passing each node through `change`.
  Formula rewrite(const std::function<Formula(const Formula&)>& change) const;
  /// Two conjuncts that come to be alike stay two, so goals keep their positions.
  Formula mapAtoms(const std::function<Expr(const Expr&)>& change) const;
  /// Calls `see` on this and everything below it.
  void visit(const std::function<void(const Formula&)>& see) const;
  bool contains(const std::function<bool(const Formula&)>& test) const;
  std::vector<Formula> conjuncts() const;

private:
  struct Node;

  Expr condition_;
  std::shared_ptr<const Node> node_;
};

struct FormulaHash {
  std::size_t operator()(const Formula& formula) const { return formula.hash(); }
};

inline Formula operator!(const Formula& formula) {
  return Formula::apply(Connective::Not, {formula});
}
inline Formula operator&&(const Formula& left, const Formula& right) {
  return Formula::all({left, right});
}
inline Formula operator||(const Formula& left, const Formula& right) {
  return Formula::any({left, right});
}

/// A formula that is judged on the runs which meet each condition again and again.
struct FairFormula {
  Formula formula;
  std::vector<Formula> conditions;
};

} // namespace lowerc::ir
