// Fields for what properties compute from a variable or message, such as `count(order.body/line)`. Each step that
// writes to the data evaluates the path again.
#include "frontends/bpel/lower/data/expressions.h"
#include "frontends/bpel/lower/data/named_data.h"
#include "frontends/common/xpath/named_values.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using xml::XPath;

namespace {

using Roots = std::map<std::string, Piece*>;

/// The variables and parts that a path can start from, by their names in a property.
Roots rootsOf(Pieces& pieces) {
  Roots roots;
  for (auto& [name, store] : pieces.stores()) {
    for (Piece* part : store.parts()) {
      if (part->declared != nullptr) {
        roots[store.qualifier + part->name] = part;
      }
    }
  }
  return roots;
}

class ViewEvaluator : public xpath::Host {
public:
  ViewEvaluator(Transaction& transaction, xml::Schemas& schemas, const Roots& roots, const Place& at)
      : transaction_(transaction), roots_(roots), contents_(transaction, schemas, at) {
    place = at;
    // A property moves no cursor.
    contents_.reader().freeze();
  }

  void update(Piece& view, const xpath::NamedValue& named) {
    const xpath::NamedValue::Result result = named.evaluate(*this);
    Expr isThere = result.isThere;
    for (Piece* root : llvm::make_second_range(roots_)) {
      isThere = transaction_.isInitialised(root->unit()) && isThere;
    }
    Writer writer(contents_.reader());
    writer.fill(view, xml::textTree(result.text).get(), isThere);
    writer.commit();
  }

  xml::Choices& choices() override { return transaction_; }
  int width() override { return transaction_.pieces().width(); }
  void fail(const Expr& /*condition*/, const std::string& why) override { throw Error(code::unsupported, place, why); }
  void mayFail(const Expr& condition, const std::string& why) override { fail(condition, why); }

  xpath::Sequence variable(const XPath& expr, const xpath::Context& context) override {
    Piece& piece = *roots_.at(expr.text);
    return piece.isSimple() && !expr.text.empty() ? simpleValue(*this, contents_.reader(), piece, context)
                                                  : xpath::Sequence{{contents_.nodeOf(piece)}};
  }

private:
  Transaction& transaction_;
  const Roots& roots_;
  Contents contents_;
};

/// Nothing if the path names a variable that is not there, which the property's reader reports.
std::optional<Roots> rootsUsedBy(const xpath::NamedValue& named, const Roots& all) {
  Roots used = {{"", all.at(named.root)}};
  bool areKnown = true;
  xml::forEachPart(named.path, [&](const XPath& part) {
    if (part.kind == XPath::Kind::Variable && !part.text.empty()) {
      areKnown = areKnown && all.contains(part.text);
      used[part.text] = areKnown ? all.at(part.text) : nullptr;
    }
  });
  return areKnown ? std::optional(used) : std::nullopt;
}

/// A property takes a truth value as a condition, also where the process reads its spelling.
std::vector<std::string> withTruthValues(Pieces& pieces, std::vector<std::string> names) {
  for (const std::string& name : std::vector(names)) {
    const Piece* piece = pieces.named(name);
    const xml::SimpleType* type = piece != nullptr ? piece->facts.textType.value_or(nullptr) : nullptr;
    const bool isSpelled =
        type != nullptr && type->base == xml::SimpleType::Base::Boolean && piece->facts.kind == TextKind::String;
    if (isSpelled || isView(pieces, "boolean(" + name + ")")) {
      names.push_back("boolean(" + name + ")");
    }
  }
  return names;
}

} // namespace

void addViews(Pieces& pieces, Id object, xml::Schemas& schemas, const std::vector<std::string>& names) {
  const Roots roots = names.empty() ? Roots() : rootsOf(pieces);
  for (const xpath::NamedValue& named : xpath::namedValues(withTruthValues(pieces, names), keysOf(roots))) {
    const std::optional<Roots> used = rootsUsedBy(named, roots);
    if (!used) {
      continue;
    }
    const Place& place = roots.at(named.root)->store->origin.place;
    Piece& view = *pieces
                       .view(named.name, object,
                             {place, pieces.builder().addElement("variable", named.name, place, none, Shape::Variable)})
                       .root;
    pieces.learnShape(view.needs.isNamed);
    pieces.learn(view.facts.mayBeBlank);
    if (named.use) {
      pieces.needText(view, *named.use);
    }
    std::set<const Store*> stores;
    for (const auto& entry : *used) {
      stores.insert(entry.second->store);
    }
    for (const Store* store : stores) {
      pieces.observers.emplace(store, [&view, &schemas, named, used = *used, place](Transaction& transaction) {
        ViewEvaluator(transaction, schemas, used, place).update(view, named);
      });
    }
  }
}

bool isView(Pieces& pieces, const std::string& name) {
  const auto found = pieces.stores().find(name.substr(0, name.size() - (name.ends_with('?') ? 1 : 0)));
  return found != pieces.stores().end() && found->second.message == nullptr && found->second.root->declared == nullptr;
}

} // namespace lowerc::bpel
