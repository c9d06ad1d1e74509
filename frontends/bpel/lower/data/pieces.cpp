#include "frontends/bpel/lower/data/pieces.h"

#include "ir/build/expressions.h"
#include "ir/core/limits.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lowerc::bpel {

using namespace ir;

namespace {

std::string suffixOf(const Step& step) {
  if (step.isPart) {
    return "." + step.name.local;
  }
  if (step.position == 1) {
    return "/" + step.name.local;
  }
  return "/" + step.name.local + "[" + (step.position == Step::anyItem ? "n" : std::to_string(step.position)) + "]";
}

/// A type for which the texts of both are valid, or null.
const xml::SimpleType* commonType(const xml::SimpleType* left, const xml::SimpleType* right) {
  const auto includes = [](const xml::SimpleType& wide, const xml::SimpleType& narrow) {
    return wide.builtIn == narrow.builtIn && !wide.builtIn.empty() &&
           wide.restrictions.size() <= narrow.restrictions.size() &&
           std::equal(wide.restrictions.begin(), wide.restrictions.end(), narrow.restrictions.begin()) &&
           (wide.enumeration.empty() || wide.enumeration == narrow.enumeration);
  };
  if (left == nullptr || right == nullptr) {
    return nullptr;
  }
  if (left == right || includes(*left, *right)) {
    return left;
  }
  return includes(*right, *left) ? right : nullptr;
}

} // namespace

Sort sortOf(TextKind kind) {
  switch (kind) {
  case TextKind::Boolean:
    return Sort::boolean();
  case TextKind::Integer:
    return Sort::integer();
  case TextKind::Decimal:
    return Sort::decimal();
  default:
    return Sort::string();
  }
}

TextKind kindOf(const Sort& sort) {
  if (sort.isNumeric()) {
    return sort.isWhole() ? TextKind::Integer : TextKind::Decimal;
  }
  return sort.is(Sort::Kind::Bool) ? TextKind::Boolean : TextKind::String;
}

bool Piece::hasFields() const {
  return parent == nullptr || ((step.position != Step::anyItem || first().needs.cursor) && parent->hasFields());
}

bool Piece::hasBit() const {
  if (isUnit || (needs.isNamed && !needs.text)) {
    return true;
  }
  return needs.presence && facts.mayExist && facts.mayLack && !first().needs.count && step.position != Step::anyItem;
}

xml::QName Piece::rootName() const {
  return element.empty() ? xml::QName{"", step.isPart ? step.name.local : name} : element;
}

std::vector<Piece*> Store::parts() const {
  if (message == nullptr) {
    return {root};
  }
  return mapToVector(message->parts, [&](const xml::Part& each) { return &part(each); });
}

std::vector<Expr> Store::fields() const {
  std::vector<Expr> all;
  for (std::vector<const Piece*> pending = {root}; !pending.empty();) {
    const Piece* piece = pending.back();
    pending.pop_back();
    for (const std::optional<Expr>& field :
         {piece->bitField, piece->textField, piece->countField, piece->cursorField}) {
      if (field) {
        all.push_back(*field);
      }
    }
    llvm::append_range(pending, llvm::make_second_range(piece->children));
  }
  return all;
}

void Pieces::measureAtLeast(const std::string& what, int count) {
  if (int& known = measures_[what]; known < count) {
    known = count;
    ++lessons_;
  }
}

void Pieces::beginRound(Builder& builder) {
  builder_ = &builder;
  lessonsAtStart_ = lessons_;
  shapeChanged_ = false;
  observers.clear();
  for (auto& [key, search] : searches_) {
    search.firstUse = nullptr;
    search.fields.reset();
  }
  for (Piece& piece : pieces_) {
    piece.bitField.reset();
    piece.textField.reset();
    piece.countField.reset();
    piece.cursorField.reset();
  }
}

bool Pieces::endRound() {
  for (std::size_t before = lessonsAtStart_; before != lessons_;) {
    before = lessons_;
    for (const auto& [to, from, isDeep] : llvm::reverse(copies_)) {
      if (isDeep) {
        mirror(*to, *from);
      } else {
        mirrorText(*to, *from);
      }
    }
  }
  for (Piece& piece : pieces_) {
    if (shapeChanged_) {
      // These were concluded from pieces that had not been written yet.
      piece.facts.mayLack = false;
      piece.facts.mayBeEmpty = false;
      piece.facts.kind = TextKind::None;
      piece.facts.textType.reset();
    } else if (piece.textField) {
      const Expr defined = presence(piece);
      builder_->model().fields[piece.textField->id()].definedWhen = defined;
    }
  }
  if (shapeChanged_) {
    measures_.clear();
  }
  return lessons_ == lessonsAtStart_;
}

Expr Pieces::presence(Piece& piece) {
  if (piece.hasBit()) {
    return bit(piece);
  }
  if (piece.parent == nullptr) {
    return {};
  }
  Piece& first = child(*piece.parent, {piece.step.name, 1, piece.step.isPart});
  if (piece.step.position == Step::anyItem) {
    return !equal(cursor(first), Expr::number(0));
  }
  if (first.needs.count) {
    return atLeast(count(first), Expr::number(piece.step.position));
  }
  return Expr::boolean(piece.facts.mayExist) && presence(*piece.parent);
}

Store& Pieces::variable(const Variable& declared, const std::string& name, Id object, const Origin& origin) {
  return open(
      {.message = declared.message, .isVariable = true, .object = object, .origin = origin, .declared = &declared},
      name, declared.type, declared.element);
}

Store& Pieces::record(const xml::Message& message, const std::string& name, Id object, const Origin& origin) {
  return open({nullptr, &message, false, builder_->model().objects[object].name + ".", object, origin}, name, nullptr,
              {});
}

Store& Pieces::recordLike(const Store& other, const std::string& name, Id object, const Origin& origin) {
  return open({nullptr, other.message, false, builder_->model().objects[object].name + ".", object, origin}, name,
              other.root->declared, other.root->element);
}

Store& Pieces::view(const std::string& name, Id object, const Origin& origin) {
  return open({nullptr, nullptr, true, "", object, origin}, name, nullptr, {});
}

Store& Pieces::open(Store store, const std::string& name, const xml::Type* type, const xml::QName& element) {
  Store& kept = stores_[store.qualifier + name];
  store.root = kept.root;
  kept = std::move(store);
  const bool isNew = kept.root == nullptr;
  if (isNew) {
    const bool isUnit = !kept.isVariable || kept.message == nullptr;
    kept.root = &pieces_.emplace_back(
        Piece{static_cast<unsigned>(pieces_.size()), name, &kept, nullptr, {}, 0, type, element, isUnit});
  }
  if (isNew && kept.message != nullptr) {
    for (const xml::Part& part : kept.message->parts) {
      Piece& piece = child(*kept.root, Step::part(part.name));
      piece.declared = part.type;
      piece.element = part.element;
      piece.isUnit = kept.isVariable;
    }
    for (const xml::Header& header : kept.message->headers) {
      Piece& piece = child(*kept.root, Step::part(header.part.name));
      piece.declared = header.part.type;
      piece.isUnit = piece.facts.mayBeUnset = true;
    }
  }
  declareFields(*kept.root);
  return kept;
}

void Pieces::declareFields(Piece& piece) {
  if (!piece.hasFields()) {
    return;
  }
  if (piece.hasBit()) {
    bit(piece);
  }
  if (piece.needs.count) {
    count(piece);
  }
  if (piece.needs.cursor) {
    cursor(piece);
  }
  if (piece.needs.text && (piece.facts.kind != TextKind::None || piece.needs.isNamed)) {
    text(piece);
  }
  for (const auto& [step, below] : piece.children) {
    declareFields(*below);
  }
}

const Piece* Pieces::named(const std::string& name) const {
  return findOrNull(pieces_,
                    [&](const Piece& each) { return each.needs.isNamed && each.store->qualifier + each.name == name; });
}

Piece& Pieces::child(Piece& parent, const Step& step) {
  constexpr std::size_t mostPieces = 200'000;
  if (const auto found = parent.children.find(step); found != parent.children.end()) {
    return *found->second;
  }
  if (pieces_.size() >= mostPieces || parent.depth >= limits::nesting) {
    throw Error(code::limit, parent.store->origin.place, "the process names too many, or too deep, pieces of XML");
  }
  if (step.position != 1) {
    child(parent, {step.name});
  } else if (!step.isPart) {
    parent.lists.push_back(step.name);
  }
  Piece& made = pieces_.emplace_back(Piece{static_cast<unsigned>(pieces_.size()), parent.name + suffixOf(step),
                                           parent.store, &parent, step, parent.depth + 1});
  parent.children[step] = &made;
  shapeChanged_ = true;
  ++lessons_;
  return made;
}

Expr Pieces::declare(std::optional<Expr>& field, const Piece& piece, const std::string& name, const Sort& sort) {
  if (!field) {
    field = builder_->addField(piece.store->object, name, sort, piece.store->origin);
  }
  return *field;
}

Expr Pieces::bit(Piece& piece) {
  return piece.bitField ? *piece.bitField : declare(piece.bitField, piece, piece.name + "?", Sort::boolean());
}

Expr Pieces::text(Piece& piece) {
  return declare(piece.textField, piece, piece.name, sortOf(piece.facts.kind));
}

Expr Pieces::count(Piece& first) {
  return declare(first.countField, first, first.parent->name + "/count(" + first.step.name.local + ")",
                 Sort::integer());
}

Expr Pieces::cursor(Piece& first) {
  return declare(first.cursorField, first, first.name + "[n]/position()", Sort::integer());
}

void Pieces::learnShape(bool& flag) {
  shapeChanged_ = shapeChanged_ || !flag;
  learn(flag);
}

void Pieces::learn(bool& flag) {
  lessons_ += flag ? 0 : 1;
  flag = true;
}

void Pieces::needText(Piece& piece, xml::Use use) {
  if (!piece.needs.text || *piece.needs.text < use) {
    piece.needs.text = use;
    shapeChanged_ = true;
    ++lessons_;
  }
  needPresence(piece);
}

void Pieces::needPresence(Piece& piece) {
  for (Piece* each = &piece; each->parent != nullptr && !each->step.isPart && !each->needs.presence;
       each = each->parent) {
    learnShape(each->needs.presence);
  }
}

void Pieces::widen(Piece& piece, TextKind kind) {
  const auto [lower, higher] = std::minmax(piece.facts.kind, kind);
  const TextKind both = lower == TextKind::Boolean && higher != lower ? TextKind::String : higher;
  lessons_ += both == piece.facts.kind ? 0 : 1;
  piece.facts.kind = both;
}

void Pieces::learnText(Piece& piece, const xml::Lexical& text) {
  widen(piece, kindOf(text.value.sort()));
  const xml::SimpleType* type = commonType(piece.facts.textType.value_or(text.type), text.type);
  lessons_ += piece.facts.textType == type ? 0 : 1;
  piece.facts.textType = type;
  if (text.mayRound) {
    learn(piece.facts.mayRound);
  }
}

void Pieces::learnMost(Piece& first, int most) {
  // A list that grows in a loop would otherwise take a round for each item.
  constexpr int mostGrowths = 3;
  if (most > first.facts.most) {
    first.facts.most = ++growths_[first.id] > mostGrowths ? xml::unbounded : most;
    shapeChanged_ = true;
    ++lessons_;
  }
}

void Pieces::noteCopy(Piece& to, Piece& from, bool deep) {
  if (knownCopies_.emplace(to.id, from.id, deep).second) {
    copies_.emplace_back(&to, &from, deep);
    ++lessons_;
  }
}

/// Both ends of a copy share one sort, so that no conversion hides from `abstract-data` that it is only a copy.
void Pieces::mirrorText(Piece& to, Piece& from) {
  if (to.needs.emptiness) {
    learnShape(from.needs.emptiness);
  }
  if (!to.needs.text) {
    return;
  }
  needText(from, *to.needs.text);
  widen(to, from.facts.kind);
  widen(from, to.facts.kind);
  if (to.facts.mayBeBlank || from.facts.mayBeBlank) {
    learn(to.facts.mayBeBlank);
    learn(from.facts.mayBeBlank);
  }
}

/// A demand would otherwise go back along one copy in each round.
void Pieces::mirror(Piece& to, Piece& from) {
  mirrorText(to, from);
  for (const auto flag : {&Requirements::hasElements, &Requirements::names}) {
    if (to.needs.*flag) {
      learnShape(from.needs.*flag);
    }
  }
  if (from.depth >= deepestCopy) {
    return;
  }
  for (const auto& [step, below] : std::map(to.children)) {
    // The first item tells of any other where there is no other.
    const bool isSingle = step.position == Step::anyItem && child(from, {step.name}).facts.most <= 1;
    Piece& source = child(from, isSingle ? Step{step.name} : step);
    if (below->needs.presence) {
      needPresence(source);
    }
    if (below->needs.count) {
      learnShape(source.needs.count);
    }
    mirror(*below, source);
  }
}

} // namespace lowerc::bpel
