// Writes a tree into the fields of a piece, and teaches the piece the facts of that tree.
#pragma once

#include "frontends/bpel/lower/data/stored.h"

namespace lowerc::bpel {

class Writer {
public:
  /// What a copy leaves of its target.
  enum class Keeps { Nothing, Name, Attributes };

  explicit Writer(DataReader& reader) : reader_(reader), transaction_(reader.transaction()), pieces_(reader.pieces()) {}

  /// Gives the piece the content of `source`, and says that it is there if `present` holds. A null source empties it.
  void fill(Piece& target, xml::Tree* source, const ir::Expr& present, Keeps keeps = Keeps::Nothing);
  /// Gives a variable or part any content that is valid for the type.
  void fillWithInput(Piece& target, const xml::Type& type, xml::Schemas& schemas);
  /// Fills a piece that is there already. With `Keeps::Attributes` it takes only the source's own text.
  void refill(Piece& target, xml::Tree& source, Keeps keeps);
  /// Adds empty items at the end of a piece, until its list of this name has `count`, which is at most `most`.
  void grow(Piece& parent, const xml::QName& name, const ir::Expr& count, int most, const ir::Expr& when);
  /// Makes the writes so far apply only if the condition holds, and holds them back further.
  void restrict(const ir::Expr& when);
  /// Nothing is written until this, since the source and the target of a copy may overlap.
  void commit(const ir::Expr& when = {});

private:
  struct Write {
    ir::Expr field;
    ir::Expr value;
    ir::Expr when;
  };

  void fillContent(Piece& target, xml::Tree* source, const ir::Expr& present, Keeps keeps);
  void learnOfLastChild(Piece& parent, const xml::QName& name);
  void learnFacts(Piece& target, xml::Tree& source, bool takesOnlyText);
  std::optional<xml::Lexical> textFor(Piece& target, xml::Tree& source);
  void fillText(Piece& target, xml::Tree* source, const ir::Expr& present);
  void fillList(Piece& first, xml::List* source, const ir::Expr& present);
  void fillItem(Piece& item, xml::List* source, const ir::Expr& present);
  void write(const Piece& piece, const std::function<ir::Expr()>& field, const ir::Expr& value);

  DataReader& reader_;
  Transaction& transaction_;
  Pieces& pieces_;
  std::vector<Write> pending_;
  /// How many of them have their final condition.
  std::size_t restricted_ = 0;
  /// Whether a piece above the one being filled is known to be a copy of another.
  bool isWithinCopy_ = false;
  /// Whether the source is read only for its facts.
  bool isRehearsing_ = false;
  bool isInput_ = false;
};

} // namespace lowerc::bpel
