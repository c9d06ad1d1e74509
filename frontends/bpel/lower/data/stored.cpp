#include "frontends/bpel/lower/data/stored.h"

#include "frontends/bpel/lower/data/writer.h"
#include "frontends/common/xsd/validity.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using xml::Lexical;
using xml::QName;
using xml::TreePtr;
using xml::Use;

namespace {

/// A list that is tested for more items than this is counted.
constexpr int highestUncounted = 32;

bool isElementList(const QName& name) {
  return xml::names::isOfNodes(name) && !xml::isAttribute(name);
}

/// What the facts of a piece tell, with or without its fields.
class PieceTree : public xml::Tree {
public:
  PieceTree(DataReader& reader, Piece& piece) : reader_(reader), piece_(piece) {}

  Lexical text(Use use) override {
    Pieces& pieces = reader_.pieces();
    if (use == Use::Emptiness) {
      pieces.learnShape(piece_.needs.emptiness);
      if (!piece_.facts.mayBeEmpty) {
        return {Expr::number(0)};
      }
    }
    pieces.needText(piece_, use);
    pieces.learn(piece_.facts.mayBeBlank);
    if (reader_.useForStrings == use) {
      pieces.widen(piece_, TextKind::String);
    }
    return ownText();
  }

  std::vector<QName> names() override {
    reader_.pieces().learnShape(piece_.needs.names);
    return filterToVector(
        piece_.lists, [&](const QName& name) { return xml::names::isOfNodes(name) && firstOf(name).facts.most > 0; });
  }

  bool mayHaveElements() override {
    reader_.pieces().learnShape(piece_.needs.hasElements);
    return piece_.facts.hasElements;
  }

  bool mayPrecede(const QName& first, const QName& second) override {
    return reader_.pieces().ask(piece_.facts.order, {first, second});
  }

  bool mayHold(const xml::NameTest& test) override { return reader_.pieces().ask(piece_.facts.holds, test); }

protected:
  virtual Lexical ownText() = 0;

  DataReader& reader() const { return reader_; }
  Piece& piece() const { return piece_; }
  Piece& firstOf(const QName& name) const { return reader_.pieces().child(piece_, {name}); }

  /// Null unless a copy has come too far down.
  xml::ListPtr listBeyondLimit(const QName& name) const {
    if (!reader_.isCopying || piece_.depth < Pieces::deepestCopy) {
      return nullptr;
    }
    const std::string why =
        "what is copied from more than " + std::to_string(Pieces::deepestCopy) + " levels down is taken as unknown";
    return xml::unknownList(name, {&reader_.transaction(), {why, reader_.place()}});
  }

private:
  DataReader& reader_;
  Piece& piece_;
};

class PieceList : public xml::List {
public:
  PieceList(DataReader& reader, Piece& first) : reader_(reader), first_(first) {}

  int most() override { return first_.facts.most; }

  Expr has(int position) override {
    if (position > most()) {
      return Expr::boolean(false);
    }
    if (position > highestUncounted) {
      return xml::isAtLeast(count(), position);
    }
    Piece& item = itemPiece(position);
    reader_.pieces().needPresence(item);
    return item.facts.mayExist && item.facts.mayLack ? isThere(item) : Expr::boolean(item.facts.mayExist);
  }

  TreePtr anyAfter(int skipped) override;

protected:
  /// For an item that may or may not be there.
  virtual Expr isThere(Piece& item) = 0;

  DataReader& reader() const { return reader_; }
  Piece& first() const { return first_; }
  Piece& itemPiece(int position) const { return reader_.pieces().child(*first_.parent, {first_.step.name, position}); }

private:
  DataReader& reader_;
  Piece& first_;
};

/// Any content that agrees with the facts of a piece.
class SummaryTree : public PieceTree {
public:
  using PieceTree::PieceTree;

  xml::ListPtr list(const QName& name) override;

private:
  Lexical ownText() override {
    const Facts& facts = piece().facts;
    const xml::Approximator approximate = reader().laterItems();
    const xml::SimpleType* type = facts.textType.value_or(nullptr);
    if (facts.kind == TextKind::None) {
      return {Expr::number(0), &xml::unknownTextType()};
    }
    if (!text_ && type != nullptr) {
      text_ = xml::approximateValidText(*type, piece().needs.text.value_or(Use::Copy), facts.kind == TextKind::String,
                                        approximate.unknown, *approximate.choices);
    } else if (!text_) {
      text_ = {approximate(sortOf(facts.kind)), nullptr, facts.mayRound};
    }
    return *text_;
  }

  std::optional<Lexical> text_;
  std::map<QName, xml::ListPtr> lists_;
};

class SummaryList : public PieceList {
public:
  using PieceList::PieceList;

  Expr count() override {
    if (!count_) {
      int least = 0;
      while (least < std::min(most(), reader().pieces().width()) && has(least + 1).isTrue()) {
        ++least;
      }
      const Expr counted =
          reader().laterItems().between(Expr::number(std::max(least, 1)), Expr::number(std::max(most(), 1)));
      count_ = ifThenElse(has(1), counted, Expr::number(0));
    }
    return *count_;
  }

  TreePtr item(int position) override {
    return getOrCreate(items_, position, [&] { return std::make_shared<SummaryTree>(reader(), itemPiece(position)); });
  }

private:
  Expr isThere(Piece& item) override {
    const int position = item.step.position;
    return getOrCreate(presences_, position, [&] {
      const Expr hasEarlier = position == 1 ? Expr() : has(position - 1);
      return hasEarlier && reader().laterItems()();
    });
  }

  std::optional<Expr> count_;
  std::map<int, Expr> presences_;
  std::map<int, TreePtr> items_;
};

xml::ListPtr SummaryTree::list(const QName& name) {
  return getOrCreate(lists_, name, [&] {
    const xml::ListPtr unknown = listBeyondLimit(name);
    return unknown != nullptr ? unknown : std::make_shared<SummaryList>(reader(), firstOf(name));
  });
}

TreePtr PieceList::anyAfter(int /*skipped*/) {
  return most() <= 1 ? item(1) : std::make_shared<SummaryTree>(reader_, itemPiece(Step::anyItem));
}

class StoredList : public PieceList {
public:
  using PieceList::PieceList;

  Expr count() override {
    if (most() <= 1 && !first().needs.count) {
      return oneIf(has(1));
    }
    reader().pieces().learnShape(first().needs.count);
    reader().pieces().needPresence(first());
    return reader().read(reader().pieces().count(first()));
  }

  TreePtr item(int position) override { return reader().treeOf(itemPiece(position)); }

  TreePtr itemAfter(int skipped, const Expr& position) override {
    if (most() <= 1 || !reader().claimCursor(first(), position)) {
      return anyAfter(skipped);
    }
    Transaction& transaction = reader().transaction();
    transaction.pieces().learnShape(first().needs.cursor);
    const Expr cursor = transaction.pieces().cursor(first());
    const Expr before = transaction.read(cursor);
    Piece& held = itemPiece(Step::anyItem);
    const Expr isElsewhere = xml::isAtLeast(position, skipped + 1) && !equal(before, position);
    // Where this statement has moved the cursor already, it is at the position.
    if (!(before.is(Op::IfThenElse) && before[1] == position) && !isElsewhere.isFalse()) {
      Writer writer(reader());
      writer.fill(held, anyAfter(skipped).get(), {});
      writer.commit(isElsewhere);
      // NOLINTNEXTLINE(readability-suspicious-call-argument): `position` only looks like `condition`.
      transaction.write(cursor, ifThenElse(isElsewhere, position, before));
    }
    return reader().treeOf(held);
  }

private:
  Expr isThere(Piece& item) override {
    return first().needs.count ? xml::isAtLeast(count(), item.step.position)
                               : reader().read(reader().pieces().bit(item));
  }
};

class StoredTree : public PieceTree {
public:
  using PieceTree::piece;
  using PieceTree::PieceTree;

  xml::ListPtr list(const QName& name) override {
    const xml::ListPtr unknown = listBeyondLimit(name);
    return unknown != nullptr ? unknown : std::make_shared<StoredList>(reader(), firstOf(name));
  }

  bool mayHaveElements() override {
    const auto isFilled = [&](const QName& name) { return isElementList(name) && firstOf(name).facts.most > 0; };
    return PieceTree::mayHaveElements() || llvm::any_of(piece().lists, isFilled);
  }

private:
  Lexical ownText() override { return reader().textOf(piece()); }
};

} // namespace

TreePtr DataReader::treeOf(Piece& piece) {
  return std::make_shared<StoredTree>(*this, piece);
}

Piece* DataReader::pieceOf(const xml::Tree& tree) {
  const auto* stored = dynamic_cast<const StoredTree*>(&tree);
  return stored != nullptr ? &stored->piece() : nullptr;
}

Lexical DataReader::textOf(Piece& piece) const {
  // A piece that never gets text is never there; a number as its text widens nothing that it is copied to.
  if (piece.facts.kind == TextKind::None) {
    return {Expr::number(0)};
  }
  // Beside tests of its spelling, the nearest double could not stand in for a numeral.
  return {read(pieces().text(piece)), piece.facts.textType.value_or(nullptr),
          piece.facts.mayRound || (piece.needs.text == Use::Spelling && piece.facts.kind == TextKind::String)};
}

void DataReader::freeze() {
  if (!snapshot_) {
    snapshot_.emplace(transaction_);
  }
}

bool DataReader::claimCursor(const Piece& first, const Expr& position) {
  return !snapshot_ && cursors_.try_emplace(&first, position).first->second == position;
}

} // namespace lowerc::bpel
