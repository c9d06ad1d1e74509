#include "frontends/bpel/lower/data/correlations.h"

#include "frontends/bpel/lower/data/expressions.h"
#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using Initiate = Correlation::Initiate;

namespace {

/// Where one property lies in a message.
class Property {
public:
  Property(Transaction& transaction, const Variables& variables, Store& message, const std::optional<Alias>& alias,
           const Place& place)
      : evaluator_(transaction, variables, place) {
    if (!alias || !message.root->children.contains(Step::part(alias->part->name))) {
      items_ = xpath::sequenceOf(xpath::Atom::unknown("the value of a property without an alias", place));
      return;
    }
    Piece& part = message.part(*alias->part);
    query_ = {alias->query.value_or(xml::XPath{xml::XPath::Kind::Path, place})};
    query_.isXPath2 = xml::needsXPath2(query_.tree);
    items_ = evaluator_.operand(query_, query_.tree, &part, false, {});
    evaluator_.place = place;
    candidates_ = xpath::candidatesForOnly(items_);
  }

  Contents& contents() { return evaluator_.contents(); }
  Expr selectsOne() { return xpath::isNonEmpty(items_) && !xpath::hasAtLeast(evaluator_, items_, 2); }
  void requireOne() { evaluator_.requireOne(items_, query_.tree, {}); }

  /// The nodes that can be given the property's value; none if it is computed.
  xpath::Sequence holders() {
    const auto holdsOnlyText = [](const xpath::Member& each) {
      return each.node != nullptr && !each.node->tree->mayHaveElements();
    };
    return llvm::all_of(candidates_, holdsOnlyText) ? candidates_ : xpath::Sequence();
  }

  Replacement value() {
    if (candidates_.size() == 1 && candidates_.front().node != nullptr) {
      // A text node has its element's text, and sharing that element's piece keeps the two of one sort.
      const xpath::NodePtr& node = candidates_.front().node;
      const bool isWholeText = node->is(xpath::Node::Kind::Text) && !node->parent->tree->mayHaveElements();
      return Replacement::textOf((isWholeText ? node->parent : node)->tree,
                                 evaluator_.approximator("the value of this property"));
    }
    const xpath::Atom atom = xpath::firstAtom(evaluator_, items_);
    return {xml::textTree([this, atom](xml::Use use) { return xpath::toText(evaluator_, atom, use); }),
            Writer::Keeps::Attributes};
  }

  Expr agreesWith(Piece& known) {
    const xml::TreePtr own = value().tree;
    // Like a copy, this gives both sides one sort.
    if (Piece* holder = DataReader::pieceOf(*own)) {
      contents().reader().pieces().noteCopy(known, *holder, false);
    }
    const Expr text = own->text(xml::Use::Number).value;
    return selectsOne() && xml::sameText(text, contents().reader().treeOf(known)->text(xml::Use::Number).value);
  }

private:
  Evaluator evaluator_;
  Expression query_;
  xpath::Sequence items_;
  xpath::Sequence candidates_;
};

Expr isInitiated(Transaction& transaction, Store& set) {
  return transaction.read(transaction.pieces().bit(*set.root));
}

} // namespace

Correlations::Correlations(const Transfer& transfer, const Variables& variables, const Activity* scope)
    : variables_(&variables) {
  for (const Correlation& each : transfer.correlations) {
    if (scope == nullptr || !llvm::is_contained(scope->correlationSets, each.set)) {
      uses_.push_back({&each, variables.sets.at(each.set)});
    }
  }
}

std::string Correlations::signature() const {
  std::set<std::string> names;
  for (const Use& use : uses_) {
    names.insert(use.set->root->name);
  }
  return join({names.begin(), names.end()}, "\n");
}

void Correlations::impose(Transaction& transaction, Store& message, const Expr& when) const {
  // For each node: that an earlier set has given it a value.
  std::map<const Piece*, Expr> imposed;
  for (const auto& [correlation, set] : uses_) {
    const std::vector<Piece*> values = set->parts();
    for (std::size_t index = 0; index < values.size(); ++index) {
      Property property(transaction, *variables_, message, correlation->aliases[index], correlation->place);
      xpath::Sequence holders = property.holders();
      if (holders.empty()) {
        continue;
      }
      if (when.isTrue()) {
        // Nothing but its schema constrains a message that initiates the set.
        transaction.assume(!isInitiated(transaction, *set) || property.selectsOne());
      }
      const Piece* holder = DataReader::pieceOf(*property.value().tree);
      const Expr isGiven = isInitiated(transaction, *set);
      const auto [earlier, isFirst] = imposed.try_emplace(holder, isGiven);
      if (holder != nullptr && !isFirst && correlation->initiate != Initiate::Yes) {
        if (when.isTrue()) {
          transaction.assume(!(earlier->second && isGiven) || property.agreesWith(*values[index]));
        } else {
          transaction.approximate("two correlation sets are taken to agree on a property", correlation->place);
        }
      }
      earlier->second = earlier->second || isGiven;
      for (xpath::Member& each : holders) {
        each.condition = when && isGiven && each.condition;
      }
      if (values[index]->facts.mayExist) {
        property.contents().replace(holders,
                                    {property.contents().reader().treeOf(*values[index]), Writer::Keeps::Attributes});
      }
    }
  }
}

Expr Correlations::match(Transaction& transaction, Store& message, const Use& use) const {
  const std::vector<Piece*> values = use.set->parts();
  std::vector<Expr> agreements;
  for (std::size_t index = 0; index < values.size(); ++index) {
    Property property(transaction, *variables_, message, use.correlation->aliases[index], use.correlation->place);
    agreements.push_back(property.agreesWith(*values[index]));
  }
  return allOf(agreements);
}

Expr Correlations::match(Transaction& transaction, Store& message) const {
  return allOf(mapToVector(
      uses_, [&](const Use& use) { return !isInitiated(transaction, *use.set) || match(transaction, message, use); }));
}

void Correlations::apply(Transaction& transaction, Store& message, bool isKnownToMatch) const {
  for (const Use& use : uses_) {
    const auto& [correlation, set] = use;
    const Expr wasInitiated = isInitiated(transaction, *set);
    const auto violation = [&](const Expr& condition, const std::string& what) {
      transaction.failIf(condition, "correlationViolation", "the set " + use.correlation->set->name + what,
                         use.correlation->place);
    };
    violation(correlation->initiate == Initiate::Yes ? wasInitiated : Expr::boolean(false), " is initiated already");
    violation(correlation->initiate == Initiate::No ? !wasInitiated : Expr::boolean(false), " is not initiated");
    const std::vector<Piece*> values = set->parts();
    std::deque<Property> properties;
    for (const std::optional<Alias>& alias : correlation->aliases) {
      properties.emplace_back(transaction, *variables_, message, alias, correlation->place).requireOne();
    }
    if (!isKnownToMatch && correlation->initiate != Initiate::Yes) {
      violation(wasInitiated && !match(transaction, message, use), " has other values than the message");
    }
    if (correlation->initiate != Initiate::No) {
      for (std::size_t index = 0; index < values.size(); ++index) {
        properties[index].contents().replace(*values[index], properties[index].value(),
                                             correlation->initiate == Initiate::Yes ? Expr() : !wasInitiated);
      }
      transaction.write(transaction.pieces().bit(*set->root), Expr());
    }
  }
}

} // namespace lowerc::bpel
