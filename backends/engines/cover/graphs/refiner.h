#pragma once

#include "backends/common/answer.h"
#include "backends/engines/cover/graphs/pattern.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace lowerc::backends::graphs {

/// What a variable stands for: a node, or some of the values of an attribute.
struct Binding {
  const std::string* name = nullptr;
  ir::Id node = ir::none;
  const Attribute* attribute = nullptr;
  Mask* values = nullptr;
  const Binding* outer = nullptr;
};

/// Splits a pattern into the cases in which something is so. Each method calls its last argument once for each case,
/// with the pattern narrowed and perhaps larger, and leaves it as it was.
class Refiner {
public:
  using Then = llvm::function_ref<void()>;
  /// Takes `none` for null.
  using WithNode = llvm::function_ref<void(ir::Id)>;
  using Test = llvm::function_ref<bool(const ir::Value&)>;

  Refiner(const Schema& schema, Pattern start, const Resources& resources);

  Pattern& pattern() { return pattern_; }
  /// The `nodeBit` of each node for an object that the step is about to make. Only variables can stand for those.
  Mask& unborn() { return unborn_; }
  /// Makes every case that is still to come return at once.
  void stop() { isStopped_ = true; }

  /// What must hold of all objects is left to `finish`.
  void assume(const ir::Expr& condition, bool truth, const Binding* scope, Then then);
  /// Imposes it on the nodes that there are by now. The pattern then allows more than it should, for objects outside.
  void finish(Then then) { finishFrom(0, then); }
  void satisfy(const ir::Expr& expr, const Binding* scope, Test test, Then then);
  void pointTo(const ir::Expr& reference, const Binding* scope, Mask allowed, Then then);
  void object(const ir::Expr& reference, const Binding* scope, WithNode then);
  void staticObject(ir::Id object, WithNode then);
  /// Each node of the class, and then a new one.
  void anyObject(ir::Id owner, WithNode then);
  void newNode(ir::Id owner, WithNode then);
  void narrow(ir::Id node, std::size_t attribute, Mask allowed, Then then);
  void follow(ir::Id node, std::size_t attribute, WithNode then);

private:
  struct Universal {
    const ir::Expr* quantifier;
    bool truth;
    const Binding* scope;
  };

  Mask nodesOf(ir::Id owner) const { return pattern_.nodesOf(owner) & ~unborn_; }
  bool isThere(ir::Id node) const { return node != ir::none && (unborn_ & nodeBit(node)) == 0; }
  void narrowTo(Mask& cell, Mask narrowed, Then then);
  bool canBe(const ir::Expr& condition, bool truth, const Binding* scope);
  void assumeAll(const ir::Expr& connective, std::size_t from, bool truth, const Binding* scope, Then then);
  void assumeOne(const ir::Expr& connective, bool truth, const Binding* scope, Then then);
  void assumeComparison(const ir::Expr& comparison, bool truth, const Binding* scope, Then then);
  void assumeQuantifier(const ir::Expr& quantifier, bool truth, const Binding* scope, Then then);
  void assumeOfEach(const Universal& universal, Mask nodes, Then then);
  void finishFrom(std::size_t index, Then then);
  void value(const ir::Expr& expr, const Binding* scope, llvm::function_ref<void(const ir::Value&)> then);
  void operands(const ir::Expr& expr, const Binding* scope, std::vector<ir::Value> values,
                llvm::function_ref<void(const ir::Value&)> then);
  void eachBranch(const ir::Expr& choice, const Binding* scope, llvm::function_ref<void(const ir::Expr&)> then);
  /// The cell that a variable or field stands for. It is null for a field of no object, which has its starting value.
  void cellOf(const ir::Expr& expr, const Binding* scope, llvm::function_ref<void(Mask*, const Attribute&)> then);

  const Schema& schema_;
  const ir::Model& model_;
  const Resources& resources_;
  Pattern pattern_;
  Mask unborn_ = 0;
  std::vector<Universal> universals_;
  bool isStopped_ = false;
  std::size_t cases_ = 0;
};

} // namespace lowerc::backends::graphs
