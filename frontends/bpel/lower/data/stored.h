// Variables as trees. The first items of a list have fields of their own. Of the others, the count is kept, and the
// facts that hold of every item, as in the summary nodes of shape analysis (Sagiv, Reps and Wilhelm). A cursor
// materialises the one that a computed position has picked last, so that tests and copies of `line[$i]` agree from step
// to step.
#pragma once

#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/common/trees/trees.h"

namespace lowerc::bpel {

/// Gives the trees of one expression or copy, and must outlive them.
class DataReader {
public:
  DataReader(Transaction& transaction, ir::Place place) : transaction_(transaction), place_(std::move(place)) {}
  DataReader(const DataReader&) = delete;
  DataReader& operator=(const DataReader&) = delete;

  Transaction& transaction() const { return transaction_; }
  Pieces& pieces() const { return transaction_.pieces(); }
  const ir::Place& place() const { return place_; }
  xml::Approximator laterItems() const { return {&transaction_, xml::unknownLaterItems(place_)}; }

  xml::TreePtr treeOf(Piece& piece);
  /// Null unless the tree's fields are just those of a piece.
  static Piece* pieceOf(const xml::Tree& tree);
  /// The piece's text, for a copy that shares its requirements.
  xml::Lexical textOf(Piece& piece) const;
  ir::Expr read(const ir::Expr& field) const { return (snapshot_ ? *snapshot_ : transaction_).read(field); }

  /// From now on the trees keep their content, whatever is written.
  void freeze();
  bool isFrozen() const { return snapshot_.has_value(); }
  /// Whether the cursor of the list can be used for this position. One statement can move it only once.
  bool claimCursor(const Piece& first, const ir::Expr& position);

  /// Set while a copy reads its source.
  bool isCopying = false;
  /// Texts that are read so go to a string, and are kept as strings themselves.
  std::optional<xml::Use> useForStrings;

private:
  Transaction& transaction_;
  ir::Place place_;
  std::optional<Transaction> snapshot_;
  std::map<const Piece*, ir::Expr> cursors_;
};

} // namespace lowerc::bpel
