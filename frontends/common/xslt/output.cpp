#include "frontends/common/xslt/output.h"

#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xslt {

using namespace ir;
using xml::Lexical;
using xml::QName;

namespace {

class ConstructedTree : public xml::Tree {
public:
  ConstructedTree(xpath::Host& host, std::function<Outputs()> content, bool indents)
      : host_(host), place_(host.place), content_(std::move(content)), indents_(indents) {}

  void expect(const xml::Needs& needs) override { llvm::append_range(asked_, llvm::make_first_range(needs.lists)); }

  Lexical text(xml::Use use) override {
    std::vector<const Output*> texts = outputsWhere([](const Output& each) { return each.list == nullptr; });
    const bool isOrdered = use == xml::Use::Emptiness || sort(texts);
    Lexical whole;
    for (const Output* each : texts) {
      const Lexical own = each->text(texts.size() == 1 || use <= xml::Use::Copy ? use : xml::Use::Spelling);
      whole = texts.size() == 1 ? own : Lexical{xml::joinedTexts(whole.value, own.value)};
    }
    if (!isOrdered || (indents_ && mayHaveElements())) {
      const Expr isKnown =
          isOrdered ? approximator("the white space of indented output")() : xml::isEmptyText(whole.value);
      return xml::eitherText(isKnown, whole,
                             {approximator("text that a stylesheet makes in an unknown order")(Sort::string())});
    }
    return whole;
  }

  xml::ListPtr list(const QName& name) override {
    return getOrCreate(lists_, name, [&] { return gather(name); });
  }

  std::vector<QName> names() override {
    std::vector<QName> found;
    for (const Output& each : outputs()) {
      if (each.list != nullptr) {
        addOnce(found, each.name);
      }
    }
    return found;
  }

  bool mayHaveElements() override {
    return llvm::any_of(outputs(),
                        [](const Output& each) { return each.list != nullptr && !xml::isAttribute(each.name); });
  }

  bool mayPrecede(const QName& first, const QName& second) override {
    const std::vector<const Output*> seconds = outputsCalled(second);
    return llvm::any_of(outputsCalled(first), [&](const Output* one) {
      return llvm::any_of(seconds, [&](const Output* other) { return !surelyPrecedes(*other, *one); });
    });
  }

  bool mayHold(const xml::NameTest& test) override {
    // Copies of recursive content go on for ever.
    constexpr int mostEvaluations = 20'000;
    constexpr int cost = 100;
    host_.evaluations += cost;
    return host_.evaluations > mostEvaluations || xml::mayHoldAmongLists(*this, test);
  }

private:
  xml::Approximator approximator(const std::string& what) {
    return host_.approximator(xml::Unknown{what + " is taken as unknown", place_});
  }

  const Outputs& outputs() {
    if (content_) {
      outputs_ = std::exchange(content_, nullptr)();
    }
    return outputs_;
  }

  std::vector<const Output*> outputsWhere(const std::function<bool(const Output&)>& test) {
    std::vector<const Output*> found;
    for (const Output& each : outputs()) {
      if (test(each)) {
        found.push_back(&each);
      }
    }
    return found;
  }

  /// With those whose name is not known.
  std::vector<const Output*> outputsCalled(const QName& name) {
    const QName& other = xml::isAttribute(name) ? xml::names::otherAttributes : xml::names::otherElements;
    return outputsWhere(
        [&](const Output& each) { return each.list != nullptr && (each.name == name || each.name == other); });
  }

  bool surelyPrecedes(const Output& left, const Output& right) {
    for (const auto& [one, other] : llvm::zip(left.ranks, right.ranks)) {
      if (one.isUnordered && (one.index != other.index || one.repeats)) {
        return false;
      }
      if (one.index != other.index) {
        const bool areNodes = one.node != nullptr && other.node != nullptr;
        return areNodes ? xpath::precedes(host_, one.node, other.node).isTrue() : one.index < other.index;
      }
      if (one.repeats) {
        return false;
      }
    }
    return false;
  }

  /// Returns whether that is the only order that they can have.
  bool sort(std::vector<const Output*>& outputs) {
    std::vector<const Output*> sorted;
    for (const Output* each : outputs) {
      const auto comesLater = [&](const Output* other) { return surelyPrecedes(*each, *other); };
      sorted.insert(llvm::find_if_not(llvm::reverse(sorted), comesLater).base(), each);
    }
    outputs = sorted;
    const auto isOpen = [&](const Output* one, const Output* next) { return !surelyPrecedes(*one, *next); };
    return std::adjacent_find(sorted.begin(), sorted.end(), isOpen) == sorted.end();
  }

  xml::ListPtr gather(const QName& name) {
    const xml::Approximator later = host_.approximator(xml::unknownLaterItems(place_));
    if (!xml::names::isOfNodes(name)) {
      const bool isMixed =
          mayHaveElements() && llvm::any_of(outputs(), [](const Output& each) { return each.list == nullptr; });
      return name == xml::names::remainder || (isMixed || (indents_ && mayHaveElements()))
                 ? xml::unknownList(name, approximator("how a stylesheet's result is laid out"))
                 : xml::noItems();
    }
    std::vector<const Output*> outputs = outputsCalled(name);
    const bool isSingle = xml::isAttribute(name) && name != xml::names::otherAttributes;
    const auto hidesOrder = [&](const Rank& rank) { return rank.repeats && (rank.isUnordered || isSingle); };
    bool isOrdered = sort(outputs) &&
                     llvm::none_of(outputs, [&](const Output* each) { return llvm::any_of(each->ranks, hidesOrder); });
    // One list stands for all the nodes whose name is not known, since several would multiply at each level.
    const auto isUnnamed = [&](const Output* each) { return each->name != name; };
    std::vector<Expr> hasUnnamed;
    for (const Output* each : llvm::make_filter_range(outputs, isUnnamed)) {
      hasUnnamed.push_back(each->list->has(1));
    }
    isOrdered = isOrdered && (hasUnnamed.size() <= 1 || hasUnnamed.size() == outputs.size());
    std::vector<xml::ListPtr> lists;
    for (const Output* each : outputs) {
      if (!isUnnamed(each)) {
        lists.push_back(itemsOf(*each));
      } else if (!hasUnnamed.empty()) {
        lists.push_back(
            xml::onlyIf(anyOf(std::exchange(hasUnnamed, {})), xml::unknownList(name, approximatorOfNames())));
      }
    }
    if (isSingle) {
      // A later attribute replaces an earlier one.
      std::reverse(lists.begin(), lists.end());
    }
    const xml::ListPtr made = xml::concatenated(lists, later);
    const xml::ListPtr all = isOrdered ? made : xml::shuffled(made);
    return isSingle && all->most() > 0 ? xml::onlyIf(all->has(1), xml::oneItem(all->item(1))) : all;
  }

  xml::Approximator approximatorOfNames() { return approximator("a name that a stylesheet copies or computes"); }

  /// Those that end up in the list of the output's name.
  xml::ListPtr itemsOf(const Output& output) {
    const QName& name = output.name;
    xml::ListPtr items = output.list;
    if (name.local.ends_with('*') && mayBeListedElsewhere(name)) {
      items = xml::onlyFirst(xml::shuffled(items), approximatorOfNames().between(Expr::number(0), items->count()));
    }
    if (!xml::isAttribute(name)) {
      return items;
    }
    const Expr isLate = followsChild(output);
    return isLate.isFalse()
               ? items
               : xml::onlyIf(!isLate || approximator("whether an attribute after a child is added")(), items);
  }

  /// Whether a node whose name is not known may have the name of another list, or of another attribute.
  bool mayBeListedElsewhere(const QName& other) {
    const auto isRival = [&](const QName& name) {
      return name != other && xml::names::isOfNodes(name) && xml::isAttribute(name) == xml::isAttribute(other);
    };
    return llvm::any_of(names(), isRival) || llvm::any_of(asked_, isRival) ||
           (xml::isAttribute(other) && outputsCalled(other).size() > 1);
  }

  /// Engines may leave out an attribute that comes too late (section 7.1.3).
  Expr followsChild(const Output& attribute) {
    std::vector<Expr> ways;
    for (const Output& each : outputs()) {
      if (!xml::isAttribute(each.name) && !surelyPrecedes(attribute, each)) {
        ways.push_back(each.list != nullptr ? each.list->has(1)
                                            : !xml::isEmptyText(each.text(xml::Use::Emptiness).value));
      }
    }
    return anyOf(ways);
  }

  xpath::Host& host_;
  Place place_;
  std::function<Outputs()> content_;
  bool indents_;
  Outputs outputs_;
  std::map<QName, xml::ListPtr> lists_;
  std::vector<QName> asked_;
};

} // namespace

Outputs onlyIf(const Expr& condition, Outputs outputs) {
  if (condition.isConstant()) {
    return condition.isTrue() ? outputs : Outputs();
  }
  for (Output& each : outputs) {
    if (each.list != nullptr) {
      each.list = xml::onlyIf(condition, each.list);
    } else {
      each.text = [condition, text = each.text](xml::Use use) { return xml::eitherText(condition, text(use), {}); };
    }
  }
  return outputs;
}

void append(Outputs& whole, Outputs part, const Rank& rank) {
  for (Output& each : part) {
    each.ranks.insert(each.ranks.begin(), rank);
    whole.push_back(std::move(each));
  }
}

Outputs unknownOutputs(const xml::Approximator& approximate) {
  Outputs outputs;
  for (const QName& name : {xml::names::otherAttributes, xml::names::otherElements}) {
    outputs.push_back({name, xml::unknownList(name, approximate)});
  }
  outputs.push_back({.text = [approximate](xml::Use /*use*/) { return Lexical{approximate(Sort::string())}; }});
  return outputs;
}

xml::TreePtr constructed(xpath::Host& host, std::function<Outputs()> content, bool indents) {
  return std::make_shared<ConstructedTree>(host, std::move(content), indents);
}

} // namespace lowerc::xslt
