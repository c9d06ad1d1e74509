// Turns CLiX formulas into conditions on the history and on the message that is being sent.
#pragma once

#include "frontends/conversation/lower/history_document.h"
#include "frontends/conversation/read/clix.h"

namespace lowerc::conversation {

/// What `$message` and `$request` mean in one step. Either is null where the step has none.
struct Situation {
  History* message = nullptr;
  /// Null also where it is the message itself.
  History* request = nullptr;
  /// False for a rule about the whole history, which cannot use either.
  bool isStep = true;
};

class Evaluator : public HistoryDocument {
public:
  Evaluator(Histories& histories, const RuleSet& rules, ir::Warnings& warnings)
      : HistoryDocument(histories, warnings), rules_(rules) {}

  /// Throws a located `ir::Error`.
  ir::Expr lower(const Formula& formula, const Situation& situation);
  /// After everything has been lowered.
  void finish() const;

  xpath::Sequence variable(const xml::XPath& path, const xpath::Context& context) override;
  bool mayBeTruthValue(const xml::XPath& variable) const override;

private:
  ir::Expr holds(const Formula& formula, const xpath::Context& context);
  ir::Expr quantified(const Formula& formula, const xpath::Context& context);
  ir::Expr shareNode(const Formula& formula, const xpath::Context& context);

  const RuleSet& rules_;
  Situation situation_;
  /// For each `$message` and `$request`, whether it has stood for a message in some step.
  std::map<const xml::XPath*, bool> hasMessage_;
};

} // namespace lowerc::conversation
