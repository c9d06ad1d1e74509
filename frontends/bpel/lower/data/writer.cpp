#include "frontends/bpel/lower/data/writer.h"

#include "frontends/common/trees/texts.h"
#include "frontends/common/xsd/input.h"
#include "ir/build/expressions.h"

#include <llvm/Support/SaveAndRestore.h>

namespace lowerc::bpel {

using namespace ir;
using xml::Lexical;
using xml::QName;
using xml::Use;

namespace {

/// The items of one list, by position; the one that stands for any comes last.
std::vector<Piece*> itemsOf(const Piece& first) {
  std::vector<Piece*> items;
  const auto& siblings = first.parent->children;
  for (auto each = siblings.lower_bound({first.step.name, Step::anyItem});
       each != siblings.end() && each->first.name == first.step.name; ++each) {
    items.push_back(each->second);
  }
  if (items.front()->step.position == Step::anyItem) {
    std::rotate(items.begin(), items.begin() + 1, items.end());
  }
  return items;
}

bool isAskedMoreThanItsName(const Piece& item) {
  const Requirements& needs = item.needs;
  return needs.presence || needs.emptiness || needs.hasElements || needs.names || needs.isNamed ||
         !item.children.empty() || !item.facts.holds.empty() || !item.facts.order.empty();
}

xml::Needs needsOf(const Piece& piece) {
  xml::Needs needs{.keepsString = piece.facts.kind == TextKind::String,
                   .avoidsDefault = !piece.facts.mayBeBlank && piece.needs.text == Use::Copy};
  for (const auto& [step, child] : piece.children) {
    if (isAskedMoreThanItsName(*child)) {
      xml::Needs::OfList& list = needs.lists[step.name];
      list.positions = std::max(list.positions, step.position);
      list.count = list.count || child->needs.count;
    }
  }
  return needs;
}

bool mayBeEmpty(const Lexical& text) {
  return !xml::isEmptyText(text.value).isFalse() &&
         (text.type == nullptr || text.type->base == xml::SimpleType::Base::String);
}

} // namespace

void Writer::fill(Piece& target, xml::Tree* source, const Expr& present, Keeps keeps) {
  if (target.hasBit()) {
    write(target, [&] { return pieces_.bit(target); }, present);
  }
  fillContent(target, present.isFalse() ? nullptr : source, present, keeps);
}

void Writer::fillWithInput(Piece& target, const xml::Type& type, xml::Schemas& schemas) {
  const Store& store = *target.store;
  const std::string prefix = target.parent != nullptr ? store.root->name + "." : "";
  const xml::InputSite site{target.name.substr(target.name.starts_with(prefix) ? prefix.size() : 0),
                            store.qualifier + prefix, store.origin.place, "", target.element.local};
  const std::shared_ptr<xml::ValidInput> input = xml::validInput(type, target.element, site, schemas, transaction_);
  const llvm::SaveAndRestore<bool> isInput(isInput_, true);
  fill(target, input.get(), {});
  input->finish();
}

void Writer::refill(Piece& target, xml::Tree& source, Keeps keeps) {
  if (target.isUnit) {
    fill(target, &source, {}, keeps);
    return;
  }
  fillContent(target, &source, {}, keeps);
  for (Piece* holder = target.parent; holder != nullptr; holder = holder->parent) {
    for (auto& [test, holds] : holder->facts.holds) {
      if (!holds && keeps != Keeps::Attributes && source.mayHold(test)) {
        pieces_.learnShape(holds);
      }
    }
  }
}

void Writer::grow(Piece& parent, const QName& name, const Expr& count, int most, const Expr& when) {
  const xml::TreePtr empty = xml::emptyTree();
  Piece& first = pieces_.child(parent, {name});
  pieces_.learnMost(first, most);
  learnOfLastChild(parent, name);
  const llvm::SaveAndRestore<bool> rehearsing(isRehearsing_, !parent.hasFields());
  const xml::ListPtr old = parent.hasFields() ? reader_.treeOf(parent)->list(name) : xml::noItems();
  for (Piece* item : itemsOf(first)) {
    const int position = item->step.position;
    if (position == Step::anyItem) {
      // The cursor holds an item that was there before.
      const llvm::SaveAndRestore<bool> unseen(isRehearsing_, true);
      fill(*item, empty.get(), {});
    } else if (position <= most && isAskedMoreThanItsName(*item)) {
      fill(*item, empty.get(), {});
      // To ask whether the item is there would give it a field.
      if (restricted_ < pending_.size()) {
        restrict(when && !old->has(position) && xml::isAtLeast(count, position));
      }
    }
  }
  if (first.needs.count && parent.hasFields()) {
    write(first, [&] { return pieces_.count(first); }, count);
    restrict(when && Expr::apply(Op::Greater, {count, old->count()}));
  }
}

void Writer::learnOfLastChild(Piece& parent, const QName& name) {
  if (!xml::isAttribute(name) && parent.needs.hasElements) {
    pieces_.learnShape(parent.facts.hasElements);
  }
  for (auto& [names, mayPrecede] : parent.facts.order) {
    if (names.second == name) {
      pieces_.learnShape(mayPrecede);
    }
  }
  for (Piece* holder = &parent; holder != nullptr; holder = holder->parent) {
    for (auto& [test, holds] : holder->facts.holds) {
      if (test.accepts(name)) {
        pieces_.learnShape(holds);
      }
    }
  }
}

void Writer::restrict(const Expr& when) {
  for (; restricted_ < pending_.size(); ++restricted_) {
    pending_[restricted_].when = when;
  }
}

void Writer::commit(const Expr& when) {
  restrict(when);
  restricted_ = 0;
  for (const Write& each : std::exchange(pending_, {})) {
    if (!each.when.isFalse()) {
      transaction_.write(each.field, ifThenElse(each.when, each.value, transaction_.read(each.field)));
    }
  }
}

void Writer::write(const Piece& piece, const std::function<Expr()>& field, const Expr& value) {
  if (!isRehearsing_ && piece.hasFields()) {
    pending_.push_back({field(), value});
  }
}

void Writer::fillContent(Piece& target, xml::Tree* source, const Expr& present, Keeps keeps) {
  const llvm::SaveAndRestore<bool> copying(reader_.isCopying, true);
  Piece* stored = source != nullptr ? DataReader::pieceOf(*source) : nullptr;
  if (stored != nullptr && !isWithinCopy_) {
    pieces_.noteCopy(target, *stored, keeps != Keeps::Attributes);
  }
  const llvm::SaveAndRestore<bool> withinCopy(isWithinCopy_, stored != nullptr);
  if (source != nullptr) {
    learnFacts(target, *source, keeps == Keeps::Attributes);
    source->expect(needsOf(target));
  }
  fillText(target, source, present);
  for (const QName& name : std::vector(target.lists)) {
    Piece& first = pieces_.child(target, {name});
    if ((keeps == Keeps::Attributes && xml::isAttribute(name)) ||
        (keeps == Keeps::Name && name == xml::names::substitute)) {
      if (target.isUnit) {
        pieces_.learn(first.facts.mayLack);
      }
    } else {
      const xml::ListPtr list = source != nullptr && keeps != Keeps::Attributes ? source->list(name) : nullptr;
      fillList(first, list.get(), present);
    }
  }
}

void Writer::learnFacts(Piece& target, xml::Tree& source, bool takesOnlyText) {
  Facts& facts = target.facts;
  pieces_.learnShape(facts.mayExist);
  if (takesOnlyText) {
    return;
  }
  if (target.needs.hasElements && source.mayHaveElements()) {
    pieces_.learnShape(facts.hasElements);
  }
  if (target.needs.names) {
    for (const QName& name : source.names()) {
      pieces_.child(target, {name});
    }
  }
  for (auto& [names, mayPrecede] : facts.order) {
    if (source.mayPrecede(names.first, names.second)) {
      pieces_.learnShape(mayPrecede);
    }
  }
  for (auto& [test, holds] : facts.holds) {
    if (source.mayHold(test)) {
      pieces_.learnShape(holds);
    }
  }
}

/// Nothing if the source has never had a text.
std::optional<Lexical> Writer::textFor(Piece& target, xml::Tree& source) {
  const Use use = std::max(target.needs.text.value_or(Use::Copy), Use::Copy);
  if (Piece* stored = DataReader::pieceOf(source)) {
    pieces_.needText(*stored, use);
    return stored->facts.kind != TextKind::None ? std::optional(reader_.textOf(*stored)) : std::nullopt;
  }
  const bool wantsString = target.facts.kind == TextKind::String && target.needs.text != Use::Copy;
  const llvm::SaveAndRestore<std::optional<Use>> strings(reader_.useForStrings,
                                                         wantsString ? std::optional(use) : std::nullopt);
  Lexical text = source.text(use);
  if (text.type == &xml::unknownTextType()) {
    return std::nullopt;
  }
  const bool isBlank = !text.value.isConstant() || text.value.value() == Value::defaultOf(text.value.sort());
  if (isBlank && !isInput_) {
    pieces_.learn(target.facts.mayBeBlank);
  }
  return text;
}

void Writer::fillText(Piece& target, xml::Tree* source, const Expr& present) {
  std::optional<Lexical> text;
  if (target.needs.text && source != nullptr) {
    text = textFor(target, *source);
  }
  if (text) {
    pieces_.learnText(target, *text);
  }
  if (target.needs.emptiness && source != nullptr) {
    transaction_.rehearse([&] {
      const Piece* stored = DataReader::pieceOf(*source);
      if (stored != nullptr ? stored->facts.mayBeEmpty : mayBeEmpty(source->text(Use::Emptiness))) {
        pieces_.learn(target.facts.mayBeEmpty);
      }
    });
  }
  if (!target.needs.text || target.facts.kind == TextKind::None || !target.hasFields() || isRehearsing_) {
    return;
  }
  const Expr field = pieces_.text(target);
  // Missing data has the default value, so that equal documents are equal states.
  const Expr blank = blankOf(field);
  Expr value = text ? text->value : blank;
  if (field.sort().is(Sort::Kind::String)) {
    value = xml::asString(value);
  }
  // The sort is too narrow only in a round that has just widened it, and is discarded.
  if (!field.sort().accepts(value.sort())) {
    value = blank;
  }
  pending_.push_back({field, isWithinCopy_ ? value : ifThenElse(present, value, blank)});
}

void Writer::fillList(Piece& first, xml::List* source, const Expr& present) {
  if (source != nullptr) {
    pieces_.learnMost(first, source->most());
    if (source->most() <= 0) {
      source = nullptr;
    }
  }
  if (first.needs.count) {
    const Expr count = source != nullptr ? source->count() : Expr::number(0);
    write(
        first, [&] { return pieces_.count(first); },
        isWithinCopy_ ? count : ifThenElse(present, count, Expr::number(0)));
  }
  if (first.needs.cursor) {
    write(first, [&] { return pieces_.cursor(first); }, Expr::number(0));
  }
  for (Piece* item : itemsOf(first)) {
    if (isAskedMoreThanItsName(*item)) {
      fillItem(*item, source, present);
    }
  }
}

void Writer::fillItem(Piece& item, xml::List* source, const Expr& present) {
  const int position = item.step.position;
  if (position == Step::anyItem) {
    fill(item, nullptr, Expr::boolean(false));
    if (source != nullptr) {
      const llvm::SaveAndRestore<bool> rehearsing(isRehearsing_, true);
      transaction_.rehearse([&] { fill(item, source->anyAfter(0).get(), {}); });
    }
    return;
  }
  const Expr isThere = source != nullptr && position <= source->most() ? source->has(position) : Expr::boolean(false);
  if (!present.isFalse() && !isThere.isTrue()) {
    pieces_.learn(item.facts.mayLack);
  }
  fill(item, isThere.isFalse() ? nullptr : source->item(position).get(), present && isThere);
}

} // namespace lowerc::bpel
