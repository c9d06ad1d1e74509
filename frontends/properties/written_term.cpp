#include "frontends/properties/written_term.h"

#include "frontends/properties/paths.h"
#include "frontends/properties/terms.h"
#include "ir/core/ranges.h"

namespace lowerc::props {

using namespace ir;

namespace {

/// Null if the formula has a connective.
Grammar::UnaryContext* soleUnaryOf(Grammar::FormulaContext* formula) {
  Grammar::DisjunctionContext* disjunction = formula->disjunction();
  const bool isSole = formula->children.size() == 1 && disjunction->children.size() == 1 &&
                      disjunction->conjunction(0)->children.size() == 1;
  return isSole ? disjunction->conjunction(0)->unary(0) : nullptr;
}

class WrittenTermReader {
public:
  explicit WrittenTermReader(const Parse& parse) : parse_(parse) {}

  std::vector<WrittenTerm> sides(Grammar::UnaryContext* context) {
    std::vector<WrittenTerm> found = all(context->sum());
    llvm::append_range(found, all(context->term()));
    if (isCallOfFunction(context)) {
      found.push_back(
          {Kind::Call, context->test->getText(), parse_.place(context), context, all(context->arguments()->term())});
    }
    return found;
  }

private:
  using Kind = WrittenTerm::Kind;

  template <class Context>
  std::vector<WrittenTerm> all(const std::vector<Context*>& contexts) {
    return mapToVector(contexts, [&](Context* context) { return read(context); });
  }

  WrittenTerm operation(const antlr4::Token* sign, antlr4::ParserRuleContext* context) {
    const Place place = parse_.place(sign);
    // Chains of operators deepen the tree without nesting in the text.
    if (++operators_ > limits::expressionDepth) {
      throw Error(code::limit, place,
                  "a comparison has more than " + std::to_string(limits::expressionDepth) + " operators");
    }
    if (sign->getText() == "/") {
      throw Error(code::syntax, place, "unexpected '/'; to divide, write 'div'");
    }
    return {Kind::Operator, sign->getText(), place, context};
  }

  template <class Context, class Operand>
  WrittenTerm chain(Context* context, const std::vector<Operand*>& operands) {
    WrittenTerm result = read(operands.front());
    for (std::size_t index = 1; index < operands.size(); ++index) {
      WrittenTerm joined = operation(context->ops[index - 1], context);
      joined.operands.push_back(std::move(result));
      joined.operands.push_back(read(operands[index]));
      result = std::move(joined);
    }
    return result;
  }

  WrittenTerm read(Grammar::TermContext* context) const { return readTerm(parse_, context); }
  WrittenTerm read(Grammar::SumContext* context) { return chain(context, context->product()); }
  WrittenTerm read(Grammar::ProductContext* context) { return chain(context, context->factor()); }

  WrittenTerm read(Grammar::FactorContext* context) {
    if (context->term() != nullptr) {
      return read(context->term());
    }
    if (context->function != nullptr) {
      return {Kind::Call, context->function->getText(), parse_.place(context), context, all(context->sum())};
    }
    if (context->factor() != nullptr) {
      WrittenTerm negation = operation(context->getStart(), context);
      negation.operands.push_back(read(context->factor()));
      return negation;
    }
    Grammar::UnaryContext* inner = context->isUntil == nullptr ? soleUnaryOf(context->formula(0)) : nullptr;
    std::vector<WrittenTerm> within = inner != nullptr ? sides(inner) : std::vector<WrittenTerm>();
    if (within.size() != 1) {
      throw Error(code::sortMismatch, parse_.place(context),
                  "this is a formula, which has no value to compare or compute with");
    }
    return std::move(within.front());
  }

  const Parse& parse_;
  int operators_ = 0;
};

} // namespace

std::string WrittenTerm::str() const {
  const antlr4::Token* first = context->getStart();
  return first->getInputStream()->getText(
      antlr4::misc::Interval(first->getStartIndex(), context->getStop()->getStopIndex()));
}

WrittenTerm readTerm(const Parse& parse, Grammar::TermContext* context) {
  using enum WrittenTerm::Kind;
  const std::string text = context->getText();
  const Place place = parse.place(context);
  if (context->name() != nullptr) {
    return {text.starts_with('$') ? Data : Word, nameOf(context->name()), place, context};
  }
  if (context->PATH() != nullptr) {
    const std::size_t start = place.file->offsetOf(place.line, place.column);
    const std::string path =
        canonicalPath(text, [&](std::size_t offset) { return place.file->placeAt(start + offset); });
    return {isPlainPath(datumName(path)) ? Data : Query, path, place, context};
  }
  if (context->STRING() != nullptr) {
    return {String, unquoted(text), place, context};
  }
  return {context->truth != nullptr ? Truth : Number, text, place, context};
}

WrittenTerm readSubject(const Parse& parse, Grammar::TermContext* context) {
  WrittenTerm subject = readTerm(parse, context);
  if (!subject.isName()) {
    subject.kind = WrittenTerm::Kind::Word;
  }
  return subject;
}

std::vector<WrittenTerm> sidesOf(const Parse& parse, Grammar::UnaryContext* context) {
  return WrittenTermReader(parse).sides(context);
}

Grammar::TermContext* subjectOf(Grammar::UnaryContext* test) {
  Grammar::ArgumentsContext* arguments = test->arguments();
  return arguments != nullptr && arguments->term().size() == 1 ? arguments->term(0) : nullptr;
}

Grammar::FactorContext* bracketsOf(Grammar::UnaryContext* context) {
  Grammar::SumContext* sum = context->op == nullptr ? context->sum(0) : nullptr;
  if (sum == nullptr || !sum->ops.empty() || !sum->product(0)->ops.empty()) {
    return nullptr;
  }
  Grammar::FactorContext* factor = sum->product(0)->factor(0);
  return factor->formula(0) != nullptr ? factor : nullptr;
}

bool isCallOfFunction(Grammar::UnaryContext* test) {
  return test->arguments() != nullptr && test->narrowing().empty() && signatureOf(test->test->getText()) != nullptr;
}

} // namespace lowerc::props
