#include "frontends/properties/paths.h"
#include "frontends/properties/terms.h"
#include "frontends/properties/written_term.h"
#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::props {

using namespace ir;

namespace {

std::vector<std::string> parametersAround(const Parse& parse, antlr4::tree::ParseTree* node) {
  for (; node != nullptr; node = node->parent) {
    if (auto* property = dynamic_cast<Grammar::PropertyContext*>(node)) {
      return parameterNames(parse, property->parameters());
    }
  }
  return {};
}

class DataCollector {
public:
  DataCollector(const Parse& parse, const std::vector<std::string>& predicates)
      : parse_(parse), predicates_(predicates) {}

  std::vector<std::string> take() { return std::move(names_); }

  void collect(antlr4::tree::ParseTree* tree) {
    auto* unary = dynamic_cast<Grammar::UnaryContext*>(tree);
    if (unary != nullptr && bracketsOf(unary) == nullptr && addAtom(unary)) {
      return;
    }
    for (antlr4::tree::ParseTree* child : tree->children) {
      collect(child);
    }
  }

private:
  /// False if the formula has others within it.
  bool addAtom(Grammar::UnaryContext* context) {
    if (context->unary() != nullptr || context->until() != nullptr || context->knower != nullptr) {
      return false;
    }
    parameters_ = parametersAround(parse_, context);
    const std::vector<WrittenTerm> sides = sidesOf(parse_, context);
    if (sides.size() == 2) {
      add(sides[0], sides[1].isNone());
      add(sides[1], sides[0].isNone());
    } else if (sides.size() == 1) {
      addCondition(sides[0]);
    } else if (Grammar::TermContext* subject = subjectOf(context)) {
      if (nameOf(context->test) == "present") {
        add(readSubject(parse_, subject), true);
      } else if (prefixOfCtlStar(context->test->getText())) {
        addCondition(readTerm(parse_, subject));
      }
    }
    return true;
  }

  void addCondition(const WrittenTerm& term) {
    if (!term.isName() || !llvm::is_contained(predicates_, term.str())) {
      add(term, true);
    }
  }

  bool isData(const WrittenTerm& term) const { return term.isName() && !llvm::is_contained(parameters_, term.text); }

  void add(const WrittenTerm& term, bool asksPresence = false) {
    if (isData(term)) {
      names_.push_back(datumName(term.text));
      if (asksPresence && term.kind == WrittenTerm::Kind::Query) {
        names_.push_back(datumName(term.text) + "?");
      }
    }
    const Signature* signature = term.kind == WrittenTerm::Kind::Call ? signatureOf(term.text) : nullptr;
    for (std::size_t position = 0; position < term.operands.size(); ++position) {
      const WrittenTerm& operand = term.operands[position];
      const auto takes = signature != nullptr && isData(operand) ? signature->at(position) : Signature::Takes::Number;
      if (takes == Signature::Takes::Path) {
        names_.push_back(nameOfCall(term.text, operand.text));
        continue;
      }
      add(operand);
      if (takes == Signature::Takes::String) {
        names_.push_back(nameOfCall("string", datumName(operand.text)));
      }
    }
  }

  const Parse& parse_;
  const std::vector<std::string>& predicates_;
  /// Those around the atom that is being read.
  std::vector<std::string> parameters_;
  std::vector<std::string> names_;
};

} // namespace

std::vector<std::string> dataNamedIn(const Parse& parse, Grammar::FileContext* file,
                                     const std::vector<std::string>& predicates) {
  DataCollector collector(parse, predicates);
  collector.collect(file);
  return collector.take();
}

} // namespace lowerc::props
