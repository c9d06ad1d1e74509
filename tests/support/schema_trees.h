// Schemas, documents and choices for tests of frontends/xml/xsd that need no front end.
#pragma once

#include "frontends/common/trees/texts.h"
#include "frontends/common/xsd/input.h"
#include "frontends/common/xsd/validity.h"
#include "ir/semantics/state.h"
#include "tests/support/conversations.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::test {

/// The declarations of `schemaOf`, with further files beside them.
class TestSchema {
public:
  explicit TestSchema(const std::string& declarations, const std::map<std::string, std::string>& others = {})
      : path(scratch.write("main.xsd", schemaOf(declarations))), library(path, {}, warnings) {
    for (const auto& file : others) {
      scratch.write(file.first, file.second);
    }
    library.addFile(path);
  }

  const xml::Type& element(const std::string& name = "r") {
    return schemas.typeOfDeclaration(library.find("element", {"urn:t", name}));
  }

  Scratch scratch;
  std::string path;
  ir::Warnings warnings;
  xml::Library library;
  xml::Schemas schemas{library};
};

/// Keeps the choices, so that a test can try all their values.
class ListedChoices : public xml::Choices {
public:
  ir::Expr choose(const std::string& name, const ir::Sort& sort) override {
    names.push_back(name);
    return variables_.emplace_back(ir::Expr::variable(std::to_string(variables_.size()), sort));
  }
  ir::Expr approximate(const ir::Sort& sort, const xml::Unknown& /*unknown*/) override {
    ++guesses;
    return choose("guess", sort);
  }
  void assume(const ir::Expr& condition) override { assumed.push_back(condition); }

  /// What the expressions can be together, each time with spaces between. Unbounded choices take the `samples`.
  std::set<std::string> outcomes(const std::vector<ir::Expr>& expressions,
                                 const std::vector<std::string>& samples = {}) const {
    std::set<std::string> found;
    ir::Bindings bindings;
    addOutcomes(expressions, samples, bindings, found);
    return found;
  }

  std::vector<std::string> names;
  std::vector<ir::Expr> assumed;
  int guesses = 0;

private:
  static std::vector<ir::Value> valuesOf(const ir::Sort& sort, const std::vector<std::string>& samples) {
    if (sort.is(ir::Sort::Kind::Bool)) {
      return {ir::Value(false), ir::Value(true)};
    }
    std::vector<ir::Value> values;
    for (std::int64_t each = sort.low; sort.is(ir::Sort::Kind::Range) && each <= sort.high; ++each) {
      values.emplace_back(ir::Number(each));
    }
    for (const std::string& sample : samples) {
      const ir::Value value = sort.isNumeric() ? xml::textConstant(sample).value() : ir::Value(sample);
      if (sort.isUnbounded() && value.fits(sort)) {
        values.push_back(value);
      }
    }
    return values;
  }

  void addOutcomes(const std::vector<ir::Expr>& expressions, const std::vector<std::string>& samples,
                   ir::Bindings& bindings, std::set<std::string>& found) const {
    if (bindings.size() < variables_.size()) {
      const ir::Expr& variable = variables_[bindings.size()];
      for (const ir::Value& value : valuesOf(variable.sort(), samples)) {
        bindings.emplace_back(variable.name(), value);
        addOutcomes(expressions, samples, bindings, found);
        bindings.pop_back();
      }
      return;
    }
    static const ir::Model model;
    if (ir::evaluate(model, {}, ir::allOf(assumed), bindings).truth()) {
      std::vector<std::string> values;
      values.reserve(expressions.size());
      for (const ir::Expr& each : expressions) {
        values.push_back(ir::evaluate(model, {}, xml::asString(each), bindings).string());
      }
      found.insert(ir::join(values, " "));
    }
  }

  std::vector<ir::Expr> variables_;
};

/// An element of a document, or just a text.
class WrittenTree : public xml::Tree {
public:
  WrittenTree(const xml::Node* node, std::string text) : node_(node), text_(std::move(text)) {}

  xml::Lexical text(xml::Use /*use*/) override { return {ir::Expr::string(text_)}; }
  xml::ListPtr list(const xml::QName& name) override {
    auto items = std::make_shared<Items>();
    for (const auto& [own, tree] : children()) {
      if (own == name) {
        items->trees.push_back(tree);
      }
    }
    return items;
  }
  std::vector<xml::QName> names() override {
    std::set<xml::QName> all;
    for (const auto& child : children()) {
      all.insert(child.first);
    }
    return {all.begin(), all.end()};
  }
  bool mayHaveElements() override { return node_ != nullptr && !node_->children.empty(); }
  bool mayPrecede(const xml::QName& first, const xml::QName& second) override {
    bool hasFirst = false;
    return llvm::any_of(children(), [&](const auto& child) {
      hasFirst = hasFirst || child.first == first;
      return hasFirst && child.first == second;
    });
  }
  bool mayHold(const xml::NameTest& /*test*/) override { return node_ != nullptr; }

private:
  struct Items : xml::List {
    int most() override { return static_cast<int>(trees.size()); }
    ir::Expr has(int position) override { return ir::Expr::boolean(position <= most()); }
    ir::Expr count() override { return ir::Expr::number(most()); }
    xml::TreePtr item(int position) override { return trees.at(position - 1); }
    xml::TreePtr anyAfter(int skipped) override { return trees.at(skipped); }

    std::vector<xml::TreePtr> trees;
  };

  std::vector<std::pair<xml::QName, xml::TreePtr>> children() const {
    std::vector<std::pair<xml::QName, xml::TreePtr>> all;
    if (node_ != nullptr) {
      for (const xml::Attribute& each : node_->attributes) {
        all.emplace_back(xml::attributeName(each.name), std::make_shared<WrittenTree>(nullptr, each.value));
      }
      for (const std::unique_ptr<xml::Node>& each : node_->children) {
        all.emplace_back(each->name, std::make_shared<WrittenTree>(each.get(), each->text.value));
      }
    }
    return all;
  }

  const xml::Node* node_;
  std::string text_;
};

inline std::string withNamespaces(std::string document) {
  return document.insert(
      document.find_first_of(" />"),
      " xmlns='urn:t' xmlns:t='urn:t' xmlns:o='urn:o' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'");
}

/// `valid`, `invalid` or `unknown`, for a document whose root lacks only the declarations of its namespaces.
inline std::string validityOfDocument(TestSchema& schema, const std::string& document) {
  const std::unique_ptr<xml::Node> root = xml::parseDocument("document.xml", withNamespaces(document));
  WrittenTree tree(root.get(), root->text.value);
  ListedChoices choices;
  const ir::Expr valid = xml::isValid(tree, schema.element(root->name.local), "it", {}, schema.schemas, choices);
  const std::set<std::string> outcomes = choices.outcomes({valid});
  return outcomes.size() > 1 ? "unknown" : outcomes.contains("true") ? "valid" : "invalid";
}

/// Valid input for the element `r`.
struct TestInput {
  TestInput(TestSchema& schema, const xml::Needs& needs)
      : tree(xml::validInput(schema.element(), {"urn:t", "r"}, {"r"}, schema.schemas, choices)) {
    tree->expect(needs);
  }

  ListedChoices choices;
  std::shared_ptr<xml::ValidInput> tree;
};

} // namespace lowerc::test
