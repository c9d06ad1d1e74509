#include "frontends/bpel/copy.h"

#include "frontends/bpel/contents.h"
#include "frontends/bpel/expressions.h"

namespace lowerc::bpel {

using namespace ir;
using Kind = Content::Kind;

namespace {

class CopyLowering {
public:
  CopyLowering(const Copy& copy, Transaction& transaction, const Variables& variables, xml::Schemas& schemas)
      : copy_(copy), transaction_(transaction), variables_(variables), contents_(transaction, schemas) {}

  void run() {
    if (copy_.from.reference.isMessage() || copy_.to.reference.isMessage()) {
      copyMessage();
      return;
    }
    const Result source = copy_.from.literal != nullptr ? Result() : select(copy_.from, false);
    const Result target = select(copy_.to, true);
    if (target.nodes.piece == nullptr) {
      throw Error("SA00033", copy_.to.place, "the target of a copy must start with a variable");
    }
    Piece& piece = *target.nodes.piece;
    if (target.nodes.exact) {
      const bool takesText = target.nodes.isText || piece.isSimple();
      contents_.replace(piece, copy_.from.literal != nullptr ? literal(piece, takesText) : content(source, takesText),
                        happens_);
      return;
    }
    const Expr there = transaction_.exists(piece) && transaction_.isInitialised(piece.unit());
    contents_.replace(piece, {.kind = Kind::Unknown, .why = target.why, .place = target.place}, happens_ && there);
  }

private:
  void copyMessage() {
    const Reference& from = copy_.from.reference;
    const Reference& to = copy_.to.reference;
    if (from.isMessage() && to.isMessage() && from.variable->message == to.variable->message) {
      contents_.copyPartialMessage(variables_[to.variable], variables_[from.variable], copy_.from.place);
    } else {
      transaction_.failIf(Expr(), "mismatchedAssignmentFailure",
                          "a message can only be copied to a variable of its type", copy_.from.place);
    }
  }

  /// Evaluates a from-spec or to-spec, which must select exactly one node if it selects nodes.
  Result select(const Operand& operand, bool isTarget) {
    Piece* start = operand.reference.variable != nullptr ? &variables_[operand.reference] : nullptr;
    if (start != nullptr && !isTarget) {
      transaction_.requireInitialised(*start, operand.place);
    }
    if (!operand.expression) {
      return {.type = Result::Type::Nodes, .nodes = {start, true}, .place = operand.place};
    }
    Evaluator evaluator(transaction_, variables_, *operand.expression, start);
    Result result = evaluator.operand(isTarget);
    if (result.type != Result::Type::Nodes) {
      result.value = result.mayBeElement ? Expr() : evaluator.toText(result);
      return result;
    }
    const Selection& nodes = result.nodes;
    if (!nodes.exact) {
      fail(transaction_.unknown(Sort::boolean(), result.place, result.why), "the path", operand);
      missing(transaction_.unknown(Sort::boolean(), result.place, result.why), "the path", operand, isTarget);
      return result;
    }
    // An uninitialised target starts as an empty element, in which a path finds nothing.
    const bool needsUnit = isTarget && (nodes.isText || !nodes.piece->isUnit);
    const Expr found =
        (needsUnit ? transaction_.isInitialised(nodes.piece->unit()) : Expr()) && evaluator.exists(nodes);
    missing(!found, nodes.piece->name, operand, isTarget);
    if (nodes.mayRepeat) {
      Piece& second = nodes.match(transaction_.pieces(), 2);
      fail(transaction_.exists(second), second.name, operand);
    }
    return result;
  }

  void fail(const Expr& condition, const std::string& what, const Operand& operand) {
    transaction_.failIf(happens_ && condition, "selectionFailure", what, operand.place);
  }

  void missing(const Expr& condition, const std::string& what, const Operand& operand, bool isTarget) {
    if (copy_.ignoresMissingData && !isTarget) {
      happens_ = !condition;
    } else {
      fail(condition, what, operand);
    }
  }

  Content literal(const Piece& target, bool takesText) {
    const xml::Node& holder = *copy_.from.literal;
    const xml::Node* element = holder.children.empty() ? nullptr : holder.children.front().get();
    if (element != nullptr && !takesText) {
      return {.kind = Kind::Literal, .literal = element};
    }
    if (element != nullptr && !element->children.empty()) {
      return {.kind = Kind::Text,
              .text = transaction_.unknown(Sort::string(), holder.place,
                                           "the string value of nested elements is taken as unknown")};
    }
    const std::string& text = (element != nullptr ? *element : holder).text.value;
    // Only strings keep white space around their value.
    const bool collapses = target.declared != nullptr && target.declared->text &&
                           target.declared->text->base != xml::SimpleType::Base::String;
    return {.kind = Kind::Text, .text = textConstant(collapses ? xml::trimmed(text) : text)};
  }

  Content content(const Result& source, bool takesText) {
    const bool isNodes = source.type == Result::Type::Nodes;
    if (source.mayBeElement || (isNodes && !source.nodes.exact)) {
      return {.kind = Kind::Unknown, .why = source.why, .place = source.place};
    }
    if (!isNodes) {
      return {.kind = Kind::Text, .text = source.value};
    }
    Piece& piece = *source.nodes.piece;
    if (!takesText && !source.nodes.isText && !piece.isSimple()) {
      return {Kind::Copy, &piece};
    }
    if (piece.mayBeComplex()) {
      return {.kind = Kind::Text, .text = transaction_.testedText(piece, source.place)};
    }
    return {Kind::TextOf, &piece};
  }

  const Copy& copy_;
  Transaction& transaction_;
  const Variables& variables_;
  Contents contents_;
  /// False where missing data is ignored.
  Expr happens_;
};

} // namespace

void performCopy(const Copy& copy, Transaction& transaction, const Variables& variables, xml::Schemas& schemas) {
  locatedAt(copy.from.place, [&] { CopyLowering(copy, transaction, variables, schemas).run(); });
}

} // namespace lowerc::bpel
