#pragma once

#include "frontends/bpel/lower/data/contents.h"
#include "frontends/bpel/lower/data/variables.h"
#include "frontends/common/xpath/host.h"

namespace lowerc::bpel {

/// Evaluates the expressions and queries of one statement within a transaction. Its values last as long as it does.
class Evaluator : public xpath::Host {
public:
  Evaluator(Transaction& transaction, const Variables& variables, const ir::Place& at = {})
      : transaction_(transaction), variables_(variables), contents_(transaction, *variables.schemas, at) {
    place = at;
  }

  Contents& contents() { return contents_; }

  ir::Expr condition(const Expression& expression);
  xml::Lexical text(const Expression& expression, xml::Use use);
  xpath::Atom number(const Expression& expression);
  /// For a from-spec or to-spec, which is evaluated only if `reached` holds. A query starts from `context`. A lone
  /// variable is its node here, whatever its type, and a target need not be initialised.
  xpath::Sequence operand(const Expression& expression, const xml::XPath& tree, Piece* context, bool isTarget,
                          const ir::Expr& reached);
  /// All that a from-spec or to-spec selects. It is no partner link and no whole message.
  xpath::Sequence select(const Operand& spec, bool isTarget, const ir::Expr& reached);
  /// The value of a predicate that needs no context node, if that is a number.
  std::optional<xpath::Atom> position(const Expression& expression, const xml::XPath& predicate);
  void requireSome(const xpath::Sequence& items, const xml::XPath& path, const ir::Expr& reached);
  /// Fails unless there is exactly one item. Returns that there is none if that `isAllowed`.
  ir::Expr requireOne(const xpath::Sequence& items, const xml::XPath& path, const ir::Expr& reached,
                      bool isAllowed = false);
  /// What a path of the last expression names, and the variable or part that it starts from.
  std::pair<std::string, const Piece*> describe(const xml::XPath& path) const;

  xml::Choices& choices() override { return transaction_; }
  int width() override { return transaction_.pieces().width(); }
  xpath::Sequence variable(const xml::XPath& expr, const xpath::Context& context) override;
  std::optional<xpath::Sequence> call(const xml::XPath& expr, const xpath::Context& context) override;
  void fail(const ir::Expr& condition, const std::string& why) override;
  void mayFail(const ir::Expr& condition, const std::string& why) override;
  xpath::Sequence startOfPath(const xpath::NodePtr& document, const xml::XPathStep* first) override;
  void remember(const xpath::PathSoFar& path, xpath::Sequence& found, const xpath::Context& context) override;

private:
  xpath::Context begin(const Expression& expression, const xml::XPath& tree);
  xpath::Sequence transform(const xml::XPath& expr, const xpath::Context& context);

  Transaction& transaction_;
  const Variables& variables_;
  Contents contents_;
  const Expression* expression_ = nullptr;
  Piece* context_ = nullptr;
  /// The variables that stand for their nodes whatever their types, and the one that is being written.
  std::set<const xml::XPath*> asNodes_;
  const xml::XPath* lone_ = nullptr;
  const xml::XPath* target_ = nullptr;
};

/// What XPath sees of a variable or part of a simple type.
xpath::Sequence simpleValue(xpath::Host& host, DataReader& reader, Piece& piece, const xpath::Context& context);
/// For an expression that is a statement of its own.
ir::Expr evaluateCondition(const Expression& condition, Transaction& transaction, const Variables& variables);

/// The text of a duration or deadline, which fails the transaction if it is neither.
ir::Expr evaluateTime(const Expression& time, bool isDeadline, Transaction& transaction, const Variables& variables);
/// The same for the duration between repetitions, which must be more than zero.
ir::Expr evaluateInterval(const Expression& interval, Transaction& transaction, const Variables& variables);

/// Whether an alarm for the constant duration or deadline `first` is due before one for `second` that is set no
/// earlier. A duration and a deadline have no order, since the time of day is not known.
bool isDueEarlier(const std::string& first, const std::string& second);

} // namespace lowerc::bpel
