#pragma once

#include "frontends/bpel/transaction.h"

namespace lowerc::bpel {

/// What a piece is to be filled with.
struct Content {
  enum class Kind {
    Absent,
    Copy,    ///< All that `source` holds.
    TextOf,  ///< The text of `source`, which holds no elements.
    Text,    ///< `text`.
    Literal, ///< The element `literal`.
    Input,   ///< Anything valid for `type`.
    Unknown, ///< Anything at all, because of `why`.
  };

  Kind kind = Kind::Absent;
  Piece* source = nullptr;
  ir::Expr text;
  const xml::Node* literal = nullptr;
  const xml::Type* type = nullptr;
  std::string why;
  ir::Place place;
};

/// Writes XML content into the fields of pieces.
class Contents {
public:
  Contents(Transaction& transaction, xml::Schemas& schemas)
      : transaction_(transaction), pieces_(transaction.pieces()), schemas_(schemas) {}

  /// Replaces the content of `target`, which is there afterwards, if `when` holds. Text leaves attributes alone.
  void replace(Piece& target, const Content& content, const ir::Expr& when = {});
  void clear(Store& store);
  /// Fills a partner's record with any valid message.
  void chooseMessage(Store& record);
  /// Copies a message that is whole. Either side may be a variable of the element of its only part.
  void copyMessage(Store& to, Store& from);
  /// Copies a message variable of which some parts may be uninitialised.
  void copyPartialMessage(Store& to, Store& from, const ir::Place& place);
  void requireWhole(Store& variable, const ir::Place& place);

private:
  void fill(Piece& target, const Content& content, const ir::Expr& present);
  void fillText(Piece& target, const Content& content, const ir::Expr& present);
  void fillChildren(Piece& target, const Content& content, const ir::Expr& present);
  ir::Expr textOf(Piece& target, const Content& content);
  std::pair<Content, ir::Expr> below(const Piece& target, const Content& content, const Step& step);
  void commit(const ir::Expr& when = {});

  Transaction& transaction_;
  Pieces& pieces_;
  xml::Schemas& schemas_;
  /// Held back until a whole copy has been read, since its source and target may overlap.
  std::vector<std::pair<ir::Expr, ir::Expr>> pending_;
};

} // namespace lowerc::bpel
