// Sets of nodes of the history, as conditions of the IR.
#pragma once

#include "frontends/conversation/automaton/parts.h"

namespace lowerc::conversation {

/// A node, or with `ranges` one in each message of a type, that belongs to the set if the condition holds.
struct Member {
  Holder holder;
  /// Null for the root, whose children are the messages.
  Part* part = nullptr;
  ir::Expr condition;
  /// Whether the holder's object is a variable that is still to be bound.
  bool ranges = false;
  /// Whether it is the part's text node.
  bool isText = false;

  /// The node as the value of a variable.
  Member bound() const { return {holder, part, {}, false, isText}; }
};

using NodeSet = std::vector<Member>;

/// That the member is in its set with `body` true of it, for some message if it ranges.
ir::Expr some(const Member& member, const ir::Expr& body);
ir::Expr every(const Member& member, const ir::Expr& body);
/// `forall`, with one quantifier for each conjunct of the body.
ir::Expr forEvery(const std::string& variable, ir::Id owner, const ir::Expr& body);
ir::Expr forSome(const std::string& variable, ir::Id owner, const ir::Expr& body);
ir::Expr sumOf(const std::vector<ir::Expr>& terms);
ir::Expr isNonEmpty(const NodeSet& set);
ir::Expr sizeOf(const NodeSet& set);

/// Compares and combines the nodes of one history.
class NodeOrder {
public:
  explicit NodeOrder(Histories& histories) : histories_(histories) {}

  /// Lets each formula number its variables from 1.
  void restartNames() { variables_ = 0; }
  /// Every message of the type so far.
  Member anyMessage(History& history);
  /// The same nodes under another variable.
  NodeSet renamed(NodeSet set);
  /// No node stands for two members of the result.
  NodeSet distinct(const NodeSet& set);
  ir::Expr isSame(const Member& left, const Member& right);
  /// In document order. Throws where the model does not know it.
  ir::Expr precedes(const Member& left, const Member& right);

private:
  ir::Expr isSameMessage(const Member& left, const Member& right);
  bool precedesWithin(const Part& left, const Part& right);

  Histories& histories_;
  int variables_ = 0;
};

} // namespace lowerc::conversation
