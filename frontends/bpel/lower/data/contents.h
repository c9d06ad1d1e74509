#pragma once

#include "frontends/bpel/lower/data/writer.h"
#include "frontends/common/xpath/values.h"

#include <llvm/ADT/ArrayRef.h>

namespace lowerc::bpel {

/// What a copy puts in place of a node's content.
struct Replacement {
  xml::TreePtr tree;
  Writer::Keeps keeps = Writer::Keeps::Name;

  /// Text leaves attributes alone.
  static Replacement text(const xml::Lexical& text);
  /// The string value of a tree.
  static Replacement textOf(const xml::TreePtr& source, const xml::Approximator& approximate);
};

/// Reads and writes whole variables and records, and the nodes within them.
class Contents {
public:
  Contents(Transaction& transaction, xml::Schemas& schemas, const ir::Place& place = {})
      : transaction_(transaction), pieces_(transaction.pieces()), schemas_(schemas), reader_(transaction, place) {}

  DataReader& reader() { return reader_; }
  /// The root element of a variable or part, as XPath sees it.
  xpath::NodePtr nodeOf(Piece& piece);
  /// The variable or part that the node lies in; null if it is in none.
  Piece* holderOf(const xpath::NodePtr& node) const;

  /// Replaces the content of a variable or part, which is there afterwards, if `when` holds.
  void replace(Piece& target, const Replacement& content, const ir::Expr& when = {});
  /// The same for each node, all within variables, under its condition.
  void replace(const xpath::Sequence& targets, const Replacement& content);
  /// Adds empty children to an element, until it has `count` of this name, which is at most `most`.
  void grow(const xpath::Member& element, const xml::QName& name, const ir::Expr& count, int most);
  /// Whether an element that is about to be written can ever have two children of this name. It reads no field.
  bool mayHaveSeveral(const xpath::NodePtr& element, const xml::QName& name);
  /// The same as `replace`, but by the engine, so that no activity writes.
  void supply(Piece& target, const xml::TreePtr& content, const ir::Expr& when);
  /// Gives a variable or part any valid content.
  void choose(Piece& target, const ir::Expr& when = {});
  void clear(Store& store);
  /// Takes the value of a variable or part away, if `when` holds.
  void unset(Piece& unit, const ir::Expr& when);
  /// Gives a variable any content, if `when` holds.
  void scramble(Store& variable, const ir::Approximation& why, const ir::Place& place, const ir::Expr& when = {});
  /// The same, or leaves it as it is.
  void mayScramble(Store& variable, const xml::Unknown& unknown, const ir::Expr& when = {});
  void dropHeaders(Store& store) { copyHeaders(store, nullptr); }
  /// Fills a partner's record with any valid message.
  void chooseMessage(Store& record);
  /// Copies a message that is whole. Either side may be a variable of the element of its only part. A part that
  /// the other side lacks is unknown.
  void copyMessage(Store& to, Store& from);
  /// Copies a record of the same type, which may be empty.
  void copyRecord(Store& to, Store& from);
  /// Copies a variable to one of its type as it is, initialised or not. No activity reads or writes by this.
  void copyVariable(Store& to, Store& from);
  /// Copies a message variable of which some parts may be uninitialised, if `when` holds.
  void copyPartialMessage(Store& to, Store& from, const ir::Expr& when);
  /// Fails where the variable does not keep to its type.
  void validate(Store& variable, const ir::Place& place);
  /// All that the store holds, as a string; unknown where that is more than one text.
  ir::Expr wholeText(Store& store, const ir::Place& place);

private:
  /// Writes to the piece that holds a node, if the condition holds. `rest` leads on to the node where that has no
  /// piece.
  using Write = std::function<void(Piece&, llvm::ArrayRef<xpath::NodePtr> rest, const ir::Expr& when)>;

  /// Returns the store that it writes to.
  const Store& writeTo(const xpath::Member& target, const Write& write);
  void writeWithin(Piece& piece, llvm::ArrayRef<xpath::NodePtr> path, const Write& write, const ir::Expr& when);
  void chooseHeaders(Store& record);
  /// `from` is null for no headers at all.
  void copyHeaders(Store& to, Store* from, const ir::Expr& when = {});
  void commit(Writer& writer, const Store& store, const ir::Expr& when = {});

  Transaction& transaction_;
  Pieces& pieces_;
  xml::Schemas& schemas_;
  DataReader reader_;
  std::map<const void*, Piece*> holders_;
};

} // namespace lowerc::bpel
