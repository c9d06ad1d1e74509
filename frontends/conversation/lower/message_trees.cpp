// The parts of one message as a tree for XPath. Each element has as many items as it has slots.
#include "frontends/common/trees/lists.h"
#include "frontends/conversation/lower/history_document.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

namespace lowerc::conversation {

using namespace ir;
using xml::Particle;

namespace {

class Slots : public xml::List {
public:
  Slots(Histories& histories, Holder holder, Family& family)
      : histories_(histories), holder_(std::move(holder)),
        slots_(mapToVector(family.slots, [](Part& slot) { return &slot; })) {}

  int most() override { return countOf(slots_); }
  Expr has(int position) override {
    return position <= most() ? histories_.isPresent(holder_, *slots_[position - 1]) : Expr::boolean(false);
  }
  Expr count() override {
    std::vector<Expr> terms;
    for (int position = 1; position <= most(); ++position) {
      terms.push_back(oneIf(has(position)));
    }
    return xml::sumOf(terms);
  }
  xml::TreePtr item(int position) override {
    return std::make_shared<PartTree>(histories_, holder_, *slots_.at(position - 1));
  }
  xml::TreePtr anyAfter(int /*skipped*/) override {
    throw Error(code::unsupported, {}, "this needs an item of a message's list at a position that is not known");
  }

private:
  Histories& histories_;
  Holder holder_;
  std::vector<Part*> slots_;
};

} // namespace

xml::Lexical PartTree::text(xml::Use /*use*/) {
  return {histories_.read(holder_, histories_.valueOf(part_), *part_.history)};
}

xml::ListPtr PartTree::list(const xml::QName& name) {
  if (xml::occurrencesOf(histories_.contents().ofAnyVariant(*part_.type), name).most == 0) {
    return xml::noItems();
  }
  return std::make_shared<Slots>(histories_, holder_, histories_.family(part_, name));
}

std::vector<xml::QName> PartTree::names() {
  std::vector<xml::QName> found;
  xml::forEachLeaf(histories_.contents().ofAnyVariant(*part_.type), [&](const Particle& leaf) {
    if (leaf.kind == Particle::Kind::Element) {
      addOnce(found, leaf.name);
    }
  });
  return found;
}

bool PartTree::mayPrecede(const xml::QName& first, const xml::QName& second) {
  // NOLINTNEXTLINE(readability-suspicious-call-argument): it asks about the opposite order.
  return !xml::alwaysPrecedes(histories_.contents().ofAnyVariant(*part_.type), second, first);
}

bool PartTree::mayHold(const xml::NameTest& test) {
  return histories_.contents().mayHold(*part_.type, [&](const Particle& leaf) { return test.accepts(leaf.name); });
}

} // namespace lowerc::conversation
