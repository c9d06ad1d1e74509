#include "frontends/bpel/lower/data/contents.h"

#include "frontends/bpel/lower/data/searches.h"
#include "frontends/common/trees/texts.h"
#include "frontends/common/xsd/validity.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using Keeps = Writer::Keeps;

namespace {

Piece* counterpart(const Piece& target, const Store& from) {
  const std::vector<Piece*> sources = from.parts();
  if (sources.size() == 1 && target.store->parts().size() == 1) {
    return sources.front();
  }
  for (const auto& [step, part] : target.store->root->children) {
    if (part == &target && step.isPart && from.root->children.contains(step)) {
      return from.root->children.at(step);
    }
  }
  return nullptr;
}

} // namespace

Replacement Replacement::text(const xml::Lexical& text) {
  return {xml::textTree(text), Keeps::Attributes};
}

Replacement Replacement::textOf(const xml::TreePtr& source, const xml::Approximator& approximate) {
  if (DataReader::pieceOf(*source) != nullptr && !source->mayHaveElements()) {
    return {source, Keeps::Attributes};
  }
  return {xml::textTree([source, approximate](xml::Use use) { return xml::stringValue(*source, use, approximate); }),
          Keeps::Attributes};
}

xpath::NodePtr Contents::nodeOf(Piece& piece) {
  holders_[&piece] = &piece;
  return xpath::rootElement(piece.rootName(), reader_.treeOf(piece), &piece);
}

Piece* Contents::holderOf(const xpath::NodePtr& node) const {
  return lookupOr(holders_, xpath::lineageOf(node).front()->owner, nullptr);
}

void Contents::commit(Writer& writer, const Store& store, const Expr& when) {
  writer.commit(when);
  forgetSearches(store, transaction_);
  for (const auto& [observed, observer] : llvm::make_range(pieces_.observers.equal_range(&store))) {
    observer(transaction_);
  }
}

void Contents::replace(Piece& target, const Replacement& content, const Expr& when) {
  Writer writer(reader_);
  writer.fill(target, content.tree.get(), {}, content.keeps);
  transaction_.noteWrite(target, when.isTrue());
  commit(writer, *target.store, when);
}

void Contents::writeWithin(Piece& piece, llvm::ArrayRef<xpath::NodePtr> path, const Write& write, const Expr& when) {
  using Kind = xpath::Node::Kind;
  const xpath::Node* node = path.empty() ? nullptr : path.front().get();
  if (node == nullptr || node->is(Kind::Unknown) || node->is(Kind::Text)) {
    write(piece, path, when);
    return;
  }
  Piece& first = pieces_.child(piece, {node->name});
  for (const auto& [step, item] : std::map(piece.children)) {
    if (step.name != node->name) {
      continue;
    }
    if (step.position == Step::anyItem) {
      // Even an item that the cursor does not hold changes what is true of every item.
      reader_.claimCursor(first, Expr::number(0));
      const Expr isHeld = first.needs.cursor && first.hasFields()
                              ? equal(transaction_.read(pieces_.cursor(first)), node->position)
                              : Expr::boolean(false);
      writeWithin(*item, path.drop_front(), write, when && isHeld);
    } else if (const Expr isIt = equal(node->position, Expr::number(step.position));
               !isIt.isFalse() && step.position > node->skipped) {
      writeWithin(*item, path.drop_front(), write, when && isIt);
    }
  }
}

const Store& Contents::writeTo(const xpath::Member& target, const Write& write) {
  Piece& holder = *holderOf(target.node);
  const std::vector<xpath::NodePtr> lineage = xpath::lineageOf(target.node);
  const bool isLost = lineage.size() > 1 && lineage[1]->is(xpath::Node::Kind::Unknown);
  const auto path = llvm::ArrayRef<xpath::NodePtr>(lineage).drop_front(isLost || lineage.size() == 1 ? 1 : 2);
  writeWithin(holder, path, write, target.condition);
  transaction_.noteWrite(holder, target.condition.isTrue());
  return *holder.store;
}

void Contents::replace(const xpath::Sequence& targets, const Replacement& content) {
  Writer writer(reader_);
  const auto write = [&](Piece& piece, llvm::ArrayRef<xpath::NodePtr> rest, const Expr& when) {
    const bool isText = !rest.empty() && rest.front()->is(xpath::Node::Kind::Text);
    if (rest.empty() || (isText && !rest.front()->parent->tree->mayHaveElements())) {
      writer.refill(piece, *content.tree, content.keeps);
    } else {
      const xml::Approximator approximate{&transaction_,
                                          {"what is written to this node is taken as unknown", reader_.place()}};
      const xml::TreePtr unknown = xml::unknownTree(approximate);
      const auto anyText = [unknown](xml::Use use) { return unknown->text(use); };
      writer.refill(piece, isText ? *xml::withText(reader_.treeOf(piece), anyText) : *unknown, Keeps::Name);
    }
    writer.restrict(when);
  };
  std::set<const Store*> stores;
  for (const xpath::Member& target : targets) {
    stores.insert(&writeTo(target, write));
  }
  for (const Store* store : stores) {
    commit(writer, *store);
  }
}

void Contents::grow(const xpath::Member& element, const xml::QName& name, const Expr& count, int most) {
  Writer writer(reader_);
  commit(writer, writeTo(element, [&](Piece& piece, llvm::ArrayRef<xpath::NodePtr> /*rest*/, const Expr& when) {
           writer.grow(piece, name, count, most, when);
         }));
}

bool Contents::mayHaveSeveral(const xpath::NodePtr& element, const xml::QName& name) {
  bool mayHave = false;
  writeTo({element, Expr::boolean(false)},
          [&](Piece& piece, llvm::ArrayRef<xpath::NodePtr> /*rest*/, const Expr& /*when*/) {
            mayHave = mayHave || pieces_.child(piece, {name}).facts.most > 1;
          });
  return mayHave;
}

void Contents::supply(Piece& target, const xml::TreePtr& content, const Expr& when) {
  Writer writer(reader_);
  writer.fill(target, content.get(), {});
  commit(writer, *target.store, when);
}

void Contents::choose(Piece& target, const Expr& when) {
  Writer writer(reader_);
  writer.fillWithInput(target, *target.declared, schemas_);
  transaction_.noteWrite(target, when.isTrue());
  commit(writer, *target.store, when);
}

void Contents::scramble(Store& variable, const ir::Approximation& why, const Place& place, const Expr& when) {
  for (Piece* part : variable.parts()) {
    replace(*part, {xml::unknownTree({&transaction_, {why, place}})}, when);
  }
}

void Contents::mayScramble(Store& variable, const xml::Unknown& unknown, const Expr& when) {
  scramble(variable, unknown.why, unknown.place, when && transaction_.approximate(Sort::boolean(), unknown));
}

void Contents::chooseHeaders(Store& record) {
  for (const xml::Header& header : record.message->headers) {
    Piece& piece = record.part(header.part);
    const xml::Unknown unknown{"whether " + inQuotes(piece.name) + " can be left out is not known",
                               record.origin.place};
    const Expr isThere = header.isOptional ? transaction_.choose(header.part.name + "?", Sort::boolean())
                                           : transaction_.approximate(Sort::boolean(), unknown);
    Writer writer(reader_);
    writer.fill(piece, nullptr, Expr::boolean(false));
    writer.commit();
    choose(piece, isThere);
  }
}

void Contents::copyHeaders(Store& to, Store* from, const Expr& when) {
  if (to.message == nullptr || to.message->headers.empty()) {
    return;
  }
  Writer writer(reader_);
  for (const xml::Header& header : to.message->headers) {
    Piece& target = to.part(header.part);
    if (from == nullptr || from->message == nullptr) {
      writer.fill(target, nullptr, Expr::boolean(false));
    } else if (from->root->children.contains(target.step)) {
      Piece& source = from->part(header.part);
      writer.fill(target, reader_.treeOf(source).get(), transaction_.isInitialised(source));
    } else {
      const xml::Approximator approximate{&transaction_,
                                          {"a header that the sender passes on is not known", to.origin.place}};
      writer.fill(target, xml::unknownTree(approximate).get(), approximate());
    }
  }
  commit(writer, to, when);
}

void Contents::clear(Store& store) {
  dropHeaders(store);
  Writer writer(reader_);
  writer.fill(*store.root, nullptr, Expr::boolean(false));
  if (store.message != nullptr) {
    for (Piece* part : store.parts()) {
      writer.fill(*part, nullptr, Expr::boolean(false));
    }
  }
  commit(writer, store);
}

void Contents::unset(Piece& unit, const Expr& when) {
  pieces_.learn(unit.facts.mayBeUnset);
  Writer writer(reader_);
  writer.fill(unit, nullptr, Expr::boolean(false));
  commit(writer, *unit.store, when);
}

void Contents::chooseMessage(Store& record) {
  transaction_.write(pieces_.bit(*record.root), Expr());
  for (Piece* part : record.parts()) {
    choose(*part);
  }
  if (record.message != nullptr) {
    chooseHeaders(record);
  }
}

void Contents::copyMessage(Store& to, Store& from) {
  copyHeaders(to, &from);
  if (!to.isVariable) {
    transaction_.write(pieces_.bit(*to.root), Expr());
  }
  for (Piece* target : to.parts()) {
    if (Piece* source = counterpart(*target, from)) {
      replace(*target, {reader_.treeOf(*source), Keeps::Nothing});
    } else {
      const std::string why =
          inQuotes(target->name) + " has no counterpart in " + inQuotes(from.root->name) + ", and is taken as unknown";
      replace(*target, {xml::unknownTree({&transaction_, {why, to.origin.place}})});
    }
  }
}

void Contents::copyRecord(Store& to, Store& from) {
  copyHeaders(to, &from);
  Writer writer(reader_);
  const Expr isThere = transaction_.read(pieces_.bit(*from.root));
  for (Piece* target : to.parts()) {
    writer.fill(*target, reader_.treeOf(*counterpart(*target, from)).get(), isThere);
  }
  transaction_.write(pieces_.bit(*to.root), isThere);
  commit(writer, to);
}

void Contents::copyVariable(Store& to, Store& from) {
  copyHeaders(to, &from);
  Writer writer(reader_);
  for (Piece* target : to.parts()) {
    Piece& source = *counterpart(*target, from);
    writer.fill(*target, reader_.treeOf(source).get(), transaction_.isInitialised(source));
  }
  commit(writer, to);
}

void Contents::copyPartialMessage(Store& to, Store& from, const Expr& when) {
  copyHeaders(to, &from, when);
  Writer writer(reader_);
  for (const xml::Part& part : from.message->parts) {
    Piece& source = from.part(part);
    Piece& target = to.part(part);
    // With one part, the copy fails rather than pass on that it is not initialised.
    const Expr present = from.message->parts.size() == 1 ? Expr() : transaction_.isInitialised(source);
    if (!present.isTrue()) {
      pieces_.learn(target.facts.mayBeUnset);
    }
    writer.fill(target, reader_.treeOf(source).get(), present);
    transaction_.noteWrite(target, present.isTrue() && when.isTrue());
  }
  commit(writer, to, when);
}

void Contents::validate(Store& variable, const Place& place) {
  for (Piece* part : variable.parts()) {
    const Expr isValid =
        xml::isValid(*reader_.treeOf(*part), *part->declared, part->name, place, schemas_, transaction_);
    transaction_.noteRead(*part);
    transaction_.failIf(transaction_.isInitialised(*part) && !isValid, "invalidVariables",
                        part->name + " does not keep to its type", place);
  }
}

Expr Contents::wholeText(Store& store, const Place& place) {
  const std::vector<Piece*> parts = store.parts();
  const xml::Approximator approximate{&transaction_,
                                      {"the text of " + inQuotes(store.root->name) + " is taken as unknown", place}};
  if (parts.size() != 1) {
    return parts.empty() ? Expr::string("") : approximate(Sort::string());
  }
  return xml::asString(xml::stringValue(*reader_.treeOf(*parts.front()), xml::Use::Number, approximate).value);
}

} // namespace lowerc::bpel
