#include "frontends/xml/xpath/syntax.h"

#include "grammars/parse.h"

#include <XPath1Lexer.h>
#include <XPath1Parser.h>

#include <algorithm>
#include <array>
#include <map>

namespace lowerc::xml {
namespace {

using Grammar = grammars::XPath1Parser;

constexpr std::array axes = {
    "ancestor",  "ancestor-or-self",  "attribute", "child",  "descendant", "descendant-or-self",
    "following", "following-sibling", "namespace", "parent", "preceding",  "preceding-sibling",
    "self"};

class TreeBuilder {
public:
  TreeBuilder(const Node& holder, const Text& text)
      : holder_(holder), parse_(text.value, [&text](std::size_t offset) { return text.placeAt(offset); }) {}

  XPath run() { return build(parse_.parser().main()->expr()); }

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
    for (Context* part : parts) {
      result.operands.push_back(build(part));
    }
    return result;
  }

  template <class Context>
  XPath chain(const std::vector<Context*>& parts, const std::vector<antlr4::Token*>& operators) {
    static const std::map<std::string, std::string> symbols = {{"eq", "="},  {"ne", "!="}, {"lt", "<"},
                                                               {"le", "<="}, {"gt", ">"},  {"ge", ">="}};
    XPath result = build(parts.front());
    for (std::size_t index = 1; index < parts.size(); ++index) {
      const std::string word = operators[index - 1]->getText();
      XPath joined = operation(symbols.contains(word) ? symbols.at(word) : word, parts.front());
      joined.operands.push_back(std::move(result));
      joined.operands.push_back(build(parts[index]));
      result = std::move(joined);
    }
    return result;
  }

  XPath build(Grammar::ExprContext* context) {
    return context->cases.empty() ? list("or", context->conjunction()) : list("if", context->cases);
  }
  XPath build(Grammar::ConjunctionContext* context) { return list("and", context->equality()); }
  XPath build(Grammar::EqualityContext* context) { return chain(context->relation(), context->ops); }
  XPath build(Grammar::RelationContext* context) { return chain(context->sum(), context->ops); }
  XPath build(Grammar::SumContext* context) { return chain(context->product(), context->ops); }
  XPath build(Grammar::ProductContext* context) { return chain(context->unary(), context->ops); }

  XPath build(Grammar::UnaryContext* context) {
    XPath result = list("|", context->path());
    for (std::size_t sign = 0; sign < context->signs.size(); ++sign) {
      XPath negated = operation("-", context);
      negated.operands.push_back(std::move(result));
      result = std::move(negated);
    }
    return result;
  }

  XPath build(Grammar::PathContext* context) {
    const std::vector<Grammar::StepContext*> steps = context->step();
    if (context->primary() != nullptr && steps.empty() && context->predicate().empty()) {
      return build(context->primary());
    }
    XPath path{XPath::Kind::Path, parse_.place(context), context->root != nullptr ? "/" : ""};
    std::vector<antlr4::Token*> separators = context->separators;
    if (context->primary() != nullptr) {
      path.operands.push_back(build(context->primary()));
    } else {
      separators.insert(separators.begin(), context->root);
    }
    if (!context->predicate().empty()) {
      path.steps.push_back({"self", "node", {}, predicates(context->predicate())});
    }
    for (std::size_t index = 0; index < steps.size(); ++index) {
      if (separators[index] != nullptr && separators[index]->getText() == "//") {
        path.steps.push_back({"descendant-or-self", "node"});
      }
      path.steps.push_back(step(steps[index]));
    }
    return path;
  }

  std::vector<XPath> predicates(const std::vector<Grammar::PredicateContext*>& contexts) {
    std::vector<XPath> built;
    built.reserve(contexts.size());
    for (Grammar::PredicateContext* context : contexts) {
      built.push_back(build(context->expr()));
    }
    return built;
  }

  XPathStep step(Grammar::StepContext* context) {
    if (context->dots != nullptr) {
      return {context->dots->getText() == "." ? "self" : "parent", "node"};
    }
    XPathStep built{context->attribute != nullptr ? "attribute" : "child", "*", {}, predicates(context->predicate())};
    if (context->axis != nullptr) {
      built.axis = context->axis->getText();
      if (std::find(axes.begin(), axes.end(), built.axis) == axes.end()) {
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
    }
    return built;
  }

  XPath build(Grammar::PrimaryContext* context) {
    if (context->group != nullptr) {
      return build(context->group);
    }
    const std::string token = context->getStart()->getText();
    XPath result{.place = parse_.place(context)};
    if (context->function != nullptr) {
      result.kind = XPath::Kind::Call;
      result.text = token;
      // Engines know the prefixes of their own functions, so files often leave them undeclared.
      result.function = token.find(':') == std::string::npos ? QName{"", token} : holder_.nameIn(token);
      for (Grammar::ExprContext* argument : context->arguments) {
        result.operands.push_back(build(argument));
      }
    } else if (context->VARIABLE() != nullptr) {
      result.kind = XPath::Kind::Variable;
      result.text = token.substr(1);
    } else if (context->NUMBER() != nullptr) {
      result.kind = XPath::Kind::Number;
      result.number = ir::locatedAt(result.place, [&] { return ir::Number::parse(token).value_or(0); });
    } else {
      result.text = token.substr(1, token.size() - 2);
    }
    return result;
  }

  const Node& holder_;
  grammars::Parse<grammars::XPath1Lexer, Grammar> parse_;
  int operators_ = 0;
};

} // namespace

XPath parseXPath(const Node& holder, const Text& text) {
  return TreeBuilder(holder, text).run();
}

} // namespace lowerc::xml
