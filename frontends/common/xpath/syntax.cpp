#include "frontends/common/xpath/syntax.h"

#include "frontends/common/xml/library.h"
#include "grammars/parse.h"
#include "ir/core/doubles.h"
#include "ir/core/ranges.h"

#include <XPath2Lexer.h>
#include <XPath2Parser.h>
#include <llvm/ADT/STLExtras.h>

#include <array>
#include <set>

namespace lowerc::xml {
namespace {

using Grammar = grammars::XPath2Parser;

constexpr std::array axes = {
    "ancestor",  "ancestor-or-self",  "attribute", "child",  "descendant", "descendant-or-self",
    "following", "following-sibling", "namespace", "parent", "preceding",  "preceding-sibling",
    "self"};

class TreeBuilder {
public:
  TreeBuilder(const Node& holder, const Text& text)
      : holder_(holder), parse_(text.value, [&text](std::size_t offset) { return text.placeAt(offset); }) {}

  XPath run() { return build(parse_.parser().main()->sequence()); }

private:
  XPath operation(std::string name, antlr4::ParserRuleContext* context) {
    // Chains of operators deepen the tree without nesting in the text.
    if (++operators_ > ir::limits::expressionDepth) {
      throw ir::Error(ir::code::limit, parse_.place(context),
                      "an expression has more than " + std::to_string(ir::limits::expressionDepth) + " operators");
    }
    return {XPath::Kind::Operator, parse_.place(context), std::move(name)};
  }

  template <class Context>
  XPath list(const std::string& name, const std::vector<Context*>& parts) {
    if (parts.size() == 1) {
      return build(parts.front());
    }
    XPath result = operation(name, parts.front());
    result.operands = ir::mapToVector(parts, [&](Context* part) { return build(part); });
    return result;
  }

  template <class Context>
  XPath chain(const std::vector<Context*>& parts, const std::vector<antlr4::Token*>& operators) {
    XPath result = build(parts.front());
    for (std::size_t index = 1; index < parts.size(); ++index) {
      XPath joined = operation(operators[index - 1]->getText(), parts.front());
      joined.operands.push_back(std::move(result));
      joined.operands.push_back(build(parts[index]));
      result = std::move(joined);
    }
    return result;
  }

  XPath build(Grammar::SequenceContext* context) { return list(",", context->expr()); }

  XPath build(Grammar::ExprContext* context) {
    if (context->binder != nullptr) {
      return binding(context, 0);
    }
    if (context->test == nullptr) {
      return list("or", context->conjunction());
    }
    XPath choice = list("if", context->cases);
    choice.operands.insert(choice.operands.begin(), build(context->test));
    return choice;
  }

  XPath binding(Grammar::ExprContext* context, std::size_t index) {
    if (index == context->binding().size()) {
      return build(context->body);
    }
    Grammar::BindingContext* own = context->binding(index);
    XPath result = operation(context->binder->getText(), context);
    result.function.local = own->VARIABLE()->getText().substr(1);
    result.operands.push_back(build(own->expr()));
    locals_.push_back(result.function.local);
    result.operands.push_back(binding(context, index + 1));
    locals_.pop_back();
    return result;
  }

  XPath build(Grammar::ConjunctionContext* context) { return list("and", context->equality()); }
  XPath build(Grammar::EqualityContext* context) { return chain(context->relation(), context->ops); }
  XPath build(Grammar::RelationContext* context) { return chain(context->range(), context->ops); }
  XPath build(Grammar::RangeContext* context) { return chain(context->sum(), context->ops); }
  XPath build(Grammar::SumContext* context) { return chain(context->product(), context->ops); }
  XPath build(Grammar::ProductContext* context) { return chain(context->cast(), context->ops); }
  XPath build(Grammar::IntersectionContext* context) { return chain(context->path(), context->ops); }

  XPath build(Grammar::CastContext* context) {
    if (context->how == nullptr) {
      return build(context->unary());
    }
    const bool admitsEmpty = context->getStop()->getText() == "?";
    XPath result = operation(admitsEmpty ? "castable?" : "castable", context);
    result.function = holder_.nameIn(context->qName()->getText());
    XPath operand = build(context->unary());
    if (context->how->getText() == "cast") {
      result.kind = XPath::Kind::Call;
      result.text = context->qName()->getText();
      if (!admitsEmpty) {
        operand = callOf("exactly-one", {std::move(operand)}, result.place);
      }
    }
    result.operands.push_back(std::move(operand));
    return result;
  }

  XPath build(Grammar::UnaryContext* context) {
    XPath result = list("|", context->intersection());
    for (antlr4::Token* sign : llvm::reverse(context->signs)) {
      XPath withSign = operation(sign->getText(), context);
      withSign.operands.push_back(std::move(result));
      result = std::move(withSign);
    }
    return result;
  }

  XPath startingAt(XPath operand, antlr4::ParserRuleContext* context) {
    XPath path{XPath::Kind::Path, parse_.place(context)};
    path.operands.push_back(std::move(operand));
    return path;
  }

  static XPath withoutEmptyPath(XPath path) {
    return path.steps.empty() && !path.operands.empty() ? std::move(path.operands.front()) : std::move(path);
  }

  /// Its predicates count among all the operand's nodes, unlike a step's.
  XPath filter(Grammar::FilterContext* context) {
    XPath path = startingAt(build(context->primary()), context);
    if (!context->predicate().empty()) {
      path.steps.push_back({"filter", "node", {}, predicates(context->predicate())});
    }
    return path;
  }

  static void addDescent(XPath& path, const antlr4::Token* separator) {
    if (separator != nullptr && separator->getText() == "//") {
      path.steps.push_back({"descendant-or-self", "node"});
    }
  }

  XPath build(Grammar::PathContext* context) {
    XPath path{XPath::Kind::Path, parse_.place(context), context->root != nullptr ? "/" : ""};
    if (context->filter() != nullptr) {
      path = filter(context->filter());
    } else if (context->step() != nullptr) {
      addDescent(path, context->root);
      path.steps.push_back(step(context->step()));
    }
    for (Grammar::NextContext* next : context->next()) {
      addDescent(path, next->separator);
      if (next->step() != nullptr) {
        path.steps.push_back(step(next->step()));
      } else {
        XPath mapping = operation("/", context);
        mapping.operands.push_back(withoutEmptyPath(std::move(path)));
        mapping.operands.push_back(withoutEmptyPath(filter(next->filter())));
        path = startingAt(std::move(mapping), context);
      }
    }
    return withoutEmptyPath(std::move(path));
  }

  std::vector<XPath> predicates(const std::vector<Grammar::PredicateContext*>& contexts) {
    return ir::mapToVector(contexts, [&](Grammar::PredicateContext* context) { return build(context->sequence()); });
  }

  XPathStep step(Grammar::StepContext* context) {
    if (context->dots != nullptr) {
      return {context->dots->getText() == "." ? "self" : "parent", "node", {}, predicates(context->predicate())};
    }
    XPathStep built{context->attribute != nullptr ? "attribute" : "child", "*", {}, predicates(context->predicate())};
    if (context->axis != nullptr) {
      built.axis = context->axis->getText();
      if (!llvm::is_contained(axes, built.axis)) {
        throw ir::Error(ir::code::syntax, parse_.place(context),
                        ir::unknownNameMessage("axis", built.axis, {axes.begin(), axes.end()}));
      }
    }
    Grammar::NodeTestContext* test = context->nodeTest();
    if (test->qName() != nullptr) {
      built.test = "name";
      built.name = holder_.resolve(test->getText(), parse_.place(test), false);
    } else if (test->kind != nullptr) {
      built.test = test->kind->getText();
    } else if (const std::string written = test->getText(); written.starts_with("*:")) {
      built.test = "local";
      built.name.local = written.substr(2);
    } else if (written != "*") {
      built.test = "namespace";
      built.name.space = holder_.resolve(written, parse_.place(test), false).space;
    }
    return built;
  }

  XPath build(Grammar::PrimaryContext* context) {
    if (context->open != nullptr) {
      return context->group != nullptr ? build(context->group) : operation(",", context);
    }
    const std::string token = context->getStart()->getText();
    XPath result{.place = parse_.place(context)};
    if (context->function != nullptr) {
      result.kind = XPath::Kind::Call;
      result.text = token;
      // Engines know the prefixes of their own functions, so files often leave them undeclared.
      result.function = token.find(':') == std::string::npos ? QName{"", token} : holder_.nameIn(token);
      result.operands = ir::mapToVector(context->arguments, [&](Grammar::ExprContext* each) { return build(each); });
    } else if (context->VARIABLE() != nullptr) {
      result.text = token.substr(1);
      result.kind = llvm::is_contained(locals_, result.text) ? XPath::Kind::Local : XPath::Kind::Variable;
    } else if (context->NUMBER() != nullptr) {
      result.kind = XPath::Kind::Number;
      result.text = token;
      result.number = ir::locatedAt(result.place, [&] { return ir::readNumeral(token).value_or(0); });
    } else {
      // A quotation mark within the literal is doubled.
      for (std::size_t index = 1; index + 1 < token.size(); index += token[index] == token.front() ? 2 : 1) {
        result.text += token[index];
      }
    }
    return result;
  }

  const Node& holder_;
  grammars::Parse<grammars::XPath2Lexer, Grammar> parse_;
  int operators_ = 0;
  std::vector<std::string> locals_;
};

} // namespace

XPath parseXPath(const Node& holder, const Text& text) {
  return TreeBuilder(holder, text).run();
}

XPath callOf(const std::string& name, std::vector<XPath> operands, const ir::Place& place) {
  return {
      .kind = XPath::Kind::Call, .place = place, .text = name, .function = {"", name}, .operands = std::move(operands)};
}

bool needsXPath2(const XPath& expr) {
  static const std::set<std::string> first = {"or", "and", "=", "!=", "<",   "<=",  ">",
                                              ">=", "+",   "-", "*",  "div", "mod", "|"};
  bool needs = false;
  forEachPart(expr, [&](const XPath& part) {
    needs = needs || (part.kind == XPath::Kind::Operator && !first.contains(part.text)) ||
            (part.kind == XPath::Kind::Call && isSchemaNamespace(part.function.space));
  });
  return needs;
}

} // namespace lowerc::xml
