// Runs a body once for each item of a sequence, as `xsl:for-each` and `xsl:apply-templates` do. The first items of a
// list get a round each. For the rest, one round on an item that approximate values pick stands for any, and is run
// anew for each item of the result that is looked at.
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/node_sets.h"
#include "frontends/common/xslt/output.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xslt {

using namespace ir;
using xml::QName;
using xpath::Member;
using xpath::NodePtr;

namespace {

/// Is copied into the lists that it makes.
struct Loop {
  xpath::Host* host;
  std::shared_ptr<const xpath::Sequence> items;
  bool isSorted;
  Round round;

  Outputs runOn(const Member& item) const {
    const auto among = [*this, item] { return xpath::focusAmong(*host, item, xpath::expanded(*host, *items)); };
    const auto last = [among] { return among().last(); };
    const auto position = [*this, among, last] {
      return isSorted ? xpath::Atom::count(host->laterItems().between(Expr::number(1), last().value))
                      : among().position();
    };
    return round({{.node = item.node, .atom = item.atom}, position, last});
  }

  /// All that one round makes of a name.
  xml::ListPtr listIn(const Outputs& outputs, const QName& name) const {
    std::vector<xml::ListPtr> lists;
    for (const Output& each : outputs) {
      if (each.list != nullptr && each.name == name) {
        lists.push_back(each.list);
      }
    }
    return xml::concatenated(lists, host->laterItems());
  }

  xml::TreePtr anyItemOf(const Outputs& outputs, const QName& name) const {
    const xml::ListPtr list = listIn(outputs, name);
    return list->most() == 0 ? xml::emptyTree() : list->most() == 1 ? list->item(1) : list->anyAfter(0);
  }

  /// Where each item gives one node of each name, the lists that are made are as long as the one that is read.
  std::optional<Outputs> oneForEach(const Member& whole) const {
    Outputs outputs = runOn({xpath::anyItem(*host, whole, 0)});
    const auto isSingle = [&](const Output& each) {
      return each.list != nullptr && each.list->has(1).isTrue() && listIn(outputs, each.name)->most() == 1;
    };
    if (!llvm::all_of(outputs, isSingle)) {
      return std::nullopt;
    }
    for (Output& each : outputs) {
      each.list = xml::mapped(whole.list, [*this, whole, name = each.name](int position, int skipped) {
        const NodePtr item = position == 0 ? xpath::anyItem(*host, whole, skipped)
                                           : xpath::childOf(whole.node->parent, whole.node->name,
                                                            Expr::number(position), whole.list->item(position));
        return anyItemOf(runOn({item}), name);
      });
    }
    return onlyIf(whole.condition, outputs);
  }

  xml::ListPtr repeatedList(const Member& member, const Expr& isNonEmpty, const Outputs& sample,
                            const QName& name) const {
    const xpath::Range range = member.range.value_or(xpath::Range());
    const auto another = [*this, member] { return runOn(xpath::renewed(*host, member)); };
    xml::ListPtr own = listIn(sample, name);
    if (own->most() == 0) {
      return own;
    }
    // Each name needs a round of its own as its witness.
    const Expr makesSome = own->has(1).isConstant() ? own->has(1) : listIn(another(), name)->has(1);
    const auto count = [*this, range, own, makesSome] {
      if (range.isExact && makesSome.isTrue() && own->count().isConstant()) {
        return own->most() == 1 ? range.most() : Expr::apply(Op::Multiply, {range.most(), own->count()});
      }
      const Expr most = range.most && own->most() == 1 ? range.most() : Expr::number(xml::mostItems);
      return host->laterItems().between(Expr::number(1), most);
    };
    return xml::repeated(xml::unbounded, isNonEmpty && makesSome, count,
                         [*this, another, name] { return anyItemOf(another(), name); });
  }

  Outputs forMany(const Member& member, const Expr& isNonEmpty) const {
    const xml::Approximator approximate = host->laterItems();
    if (!xpath::liesInRange(member)) {
      return onlyIf(isNonEmpty, unknownOutputs(approximate));
    }
    const Outputs sample = runOn(xpath::renewed(*host, member));
    Outputs outputs;
    for (const Output& each : sample) {
      const auto isAlike = [&](const Output& other) { return other.name == each.name; };
      if (llvm::any_of(outputs, isAlike)) {
        continue;
      }
      if (each.list != nullptr) {
        outputs.push_back({each.name, repeatedList(member, isNonEmpty, sample, each.name)});
      } else {
        const auto text = [approximate](xml::Use /*use*/) { return xml::Lexical{approximate(Sort::string())}; };
        llvm::append_range(outputs, onlyIf(isNonEmpty, {{.text = text}}));
      }
    }
    return outputs;
  }
};

} // namespace

Outputs forEachItem(xpath::Host& host, const xpath::Sequence& items, bool isSorted, const Round& round) {
  const Loop loop{&host, std::make_shared<const xpath::Sequence>(items), isSorted, round};
  Outputs outputs;
  std::size_t index = 0;
  for (const Member& whole : items) {
    if (whole.list != nullptr && !whole.range && whole.list->most() > 1) {
      if (std::optional<Outputs> made = loop.oneForEach(whole)) {
        append(outputs, *made, {index++, xpath::anyItem(host, whole, 0), isSorted, true});
        continue;
      }
    }
    for (const Member& member : xpath::expanded(host, {whole})) {
      if (!member.range) {
        append(outputs, onlyIf(member.condition, loop.runOn(member)), {index++, member.node, isSorted});
        continue;
      }
      // Members that share a root cannot all have it as their witness.
      const auto sharesRoot = [&](const Member& other) {
        return other.range && other.range->root == member.range->root;
      };
      const bool isAlone = member.range->isExact || llvm::count_if(items, sharesRoot) <= 1;
      append(outputs, loop.forMany(member, isAlone ? member.condition : host.laterItems()()),
             {index++, member.node, isSorted || llvm::count_if(items, sharesRoot) > 1, true});
    }
  }
  return outputs;
}

} // namespace lowerc::xslt
