// Turns CLiX formulas and their XPath into conditions on the history and on the message that is being sent.
#pragma once

#include "frontends/conversation/automaton/axes.h"
#include "frontends/conversation/automaton/scalars.h"
#include "frontends/conversation/documents/clix.h"

#include <variant>

namespace lowerc::conversation {

/// What `$message` and `$request` mean in one step. Either is null where the step has none.
struct Situation {
  History* message = nullptr;
  /// Null also where it is the message itself.
  History* request = nullptr;
  /// False for a rule about the whole history, which cannot use either.
  bool isStep = true;
};

class Evaluator {
public:
  Evaluator(Histories& histories, const RuleSet& rules, ir::Warnings& warnings);

  /// Throws a located `ir::Error`.
  ir::Expr lower(const Formula& formula, const Situation& situation);
  /// After everything has been lowered.
  void finish() const;

private:
  using Operand = std::variant<NodeSet, Scalar>;
  /// How the whole rule depends on what is being worked out: it gains from more truth or more nodes, or it loses.
  enum class Polarity { Gains, Loses, Either };

  struct Focus {
    Member node;
    std::function<ir::Expr()> position;
    std::function<ir::Expr()> last;
  };

  // Formulas and expressions, in evaluator.cpp.
  ir::Expr holds(const Formula& formula, Polarity polarity);
  ir::Expr quantified(const Formula& formula, Polarity polarity);
  Operand evaluate(const xml::XPath& path, Polarity polarity);
  Operand variable(const xml::XPath& path, Polarity polarity);
  Operand operation(const xml::XPath& path, Polarity polarity);
  Scalar call(const xml::XPath& path, Polarity polarity);
  Scalar callOnNodes(const std::string& name, const NodeSet& nodes);
  ir::Expr compare(ir::Op op, const xml::XPath& left, const xml::XPath& right, Polarity polarity);
  ir::Expr truth(const xml::XPath& path, Polarity polarity);
  Scalar valueOf(const Member& node);
  /// Of a set, that of its first node.
  Scalar scalar(const Operand& operand);
  Scalar sum(const NodeSet& nodes);
  NodeSet nodes(const xml::XPath& path, Polarity polarity);
  /// Does `work` with the member bound. Where the rule loses from more of them, each needs witnesses of its own.
  ir::Expr within(const Member& member, const NodeSet& set, Polarity polarity, const std::function<ir::Expr()>& work);

  // Paths, in evaluator_paths.cpp.
  NodeSet follow(const xml::XPath& path, Polarity polarity);
  NodeSet step(const NodeSet& from, const std::function<NodeSet(const Member&)>& select, Polarity polarity);
  NodeSet descendants(const NodeSet& from, const xml::XPathStep& next, const ir::Place& place, Polarity polarity);
  NodeSet filtered(NodeSet set, const xml::XPathStep& step, Polarity polarity);
  NodeSet filtered(const NodeSet& set, const xml::XPath& predicate, bool isReversed, Polarity polarity);
  void noteUse(const Holder& holder, Family& family, const xml::XPathStep& step);

  Histories& histories_;
  const RuleSet& rules_;
  ir::Warnings& warnings_;
  NodeOrder order_;
  Axes axes_;
  Scalars scalars_;
  Situation situation_;
  /// Of the rule that is being lowered.
  int evaluations_ = 0;
  std::vector<std::pair<std::string, Member>> bindings_;
  std::vector<Focus> foci_;
  /// The references to global variables that are being expanded.
  std::vector<const void*> expansions_;
  /// The bound nodes of which there are several, and for each of which the rule must hold.
  NodeSet universals_;
  /// That of the step that is being taken.
  Polarity stepPolarity_ = Polarity::Either;
  /// For each `$message` and `$request`, whether it has stood for a message in some step.
  std::map<const xml::XPath*, bool> hasMessage_;
};

/// Whether it may be a number, or depends on the position of the node that it tests.
bool isPositional(const xml::XPath& predicate, const RuleSet& rules);

} // namespace lowerc::conversation
