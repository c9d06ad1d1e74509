// The operations that vendors add to an assign, which put nodes in, take them out, or change their names.
#include "frontends/bpel/lower/data/assignments.h"
#include "frontends/bpel/lower/data/expressions.h"
#include "frontends/common/xpath/edits.h"
#include "frontends/common/xpath/node_sets.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using xpath::Member;
using xpath::NodePtr;
using xpath::Sequence;

namespace {

Sequence thoseOfKind(const Sequence& members, xpath::Node::Kind kind) {
  return filterToVector(members, [&](const Member& each) { return each.is(kind); });
}

bool isRoot(const Member& member) {
  return xpath::lineageOf(member.node).size() <= 2;
}

/// The targets that have one parent.
struct Siblings {
  NodePtr parent;
  Sequence children;
};

class NodeOperation {
public:
  using Kind = xpath::Node::Kind;
  using Change = std::pair<Member, xml::TreePtr>;

  NodeOperation(const Operand& target, Transaction& transaction, const Variables& variables, Expr when)
      : spec_(target), transaction_(transaction), variables_(variables),
        evaluator_(transaction, variables, target.place), when_(std::move(when)),
        targets_(evaluator_.select(target, true, when_)) {}

  void append(const Sequence& sources) {
    if (spec_.expression) {
      evaluator_.requireOne(targets_, spec_.expression->tree, when_);
    }
    requireElements(false);
    std::vector<Change> changes;
    for (Member target : xpath::candidatesForOnly(thoseOfKind(targets_, Kind::Element))) {
      // All else has failed, so a lone candidate is the target.
      if (targets_.size() == 1) {
        target.condition = Expr();
      }
      changes.emplace_back(target, areNodes(sources)
                                       ? xpath::withInserted(evaluator_, target.node, xpath::Where::Last, {}, sources)
                                       : unknownContent());
    }
    apply(changes);
  }

  void insert(xpath::Where where, const Sequence& sources) {
    requireSome();
    requireElements(true);
    std::vector<Siblings> groups = siblings();
    if (where == xpath::Where::After) {
      std::reverse(groups.begin(), groups.end());
    }
    std::vector<Change> changes;
    Expr isFirst;
    for (const auto& [parent, children] : groups) {
      const Expr hasAny = groups.size() == 1 ? Expr() : xpath::isNonEmpty(children);
      changes.emplace_back(Member{parent, isFirst && hasAny},
                           areNodes(sources) ? xpath::withInserted(evaluator_, parent, where, children, sources)
                                             : unknownContent());
      isFirst = isFirst && !hasAny;
    }
    apply(changes);
  }

  void replaceList(const Sequence& sources) {
    requireSome();
    const auto has = [](const Sequence& members, Kind kind) { return xpath::isNonEmpty(thoseOfKind(members, kind)); };
    transaction_.failIf((has(sources, Kind::Element) && has(targets_, Kind::Attribute)) ||
                            (has(sources, Kind::Attribute) && has(targets_, Kind::Element)),
                        "mismatchedAssignmentFailure", "elements and attributes cannot replace each other",
                        spec_.place);
    const std::vector<Siblings> groups = siblings();
    std::vector<Change> changes;
    Expr hasEarlier = Expr::boolean(false);
    for (const auto& [parent, children] : groups) {
      const Expr hasAny = groups.size() == 1 ? Expr() : xpath::isNonEmpty(children);
      transaction_.mayFailIf(hasEarlier && hasAny, "selectionFailure",
                             {"the targets of this list are no siblings", spec_.place, true});
      changes.emplace_back(Member{parent, hasAny},
                           areNodes(sources) ? xpath::withReplacedChildren(evaluator_, parent, children, sources)
                                             : unknownContent());
      hasEarlier = hasEarlier || hasAny;
    }
    approximateRoots();
    apply(changes);
  }

  void remove(bool mayFail) {
    if (mayFail) {
      requireSome();
      approximateRoots();
    }
    std::vector<Change> changes;
    for (const auto& [parent, children] : siblings()) {
      const Sequence nodes = filterToVector(children, [](const Member& each) { return !each.is(Kind::Text); });
      xml::TreePtr tree = xpath::withoutChildren(evaluator_, parent, nodes);
      if (nodes.size() < children.size()) {
        tree = xml::withText(tree, [](xml::Use /*use*/) { return xml::Lexical(); });
      }
      changes.emplace_back(Member{parent, xpath::isNonEmpty(children)}, tree);
    }
    apply(changes);
  }

  void castTo(const std::string& type) {
    requireSome();
    requireElements(false);
    const xml::ListPtr attribute = xml::oneItem(xml::textTree(xml::constantText(type)));
    apply(mapToVector(xpath::expanded(evaluator_, thoseOfKind(targets_, Kind::Element)), [&](const Member& target) {
      return Change(target, xml::edited(target.node->tree, {xml::names::type, attribute}));
    }));
  }

  void rename(const xml::QName& name) {
    requireSome();
    requireElements(false);
    std::vector<Change> changes;
    for (const auto& [parent, children] : siblings()) {
      Sequence renamed = children;
      for (Member& each : renamed) {
        xpath::Node node = *each.node;
        node.name = name;
        each.node = std::make_shared<const xpath::Node>(std::move(node));
      }
      const bool isKnown = llvm::none_of(children, [](const Member& each) { return each.range.has_value(); });
      changes.emplace_back(Member{parent, xpath::isNonEmpty(children)},
                           isKnown ? xpath::withReplacedChildren(evaluator_, parent, children, renamed)
                                   : unknownContent());
    }
    apply(changes);
    for (const Member& target : thoseOfKind(targets_, Kind::Element)) {
      if (isRoot(target)) {
        const xml::ListPtr own = xml::oneItem(xml::textTree(xml::constantText(name.str())));
        evaluator_.contents().replace(
            {target}, {xml::edited(target.node->tree, {xml::names::substitute, own}), Writer::Keeps::Nothing});
      }
    }
  }

  void overwrite(const xml::Approximator& approximate) {
    apply(mapToVector(xpath::expanded(evaluator_, targets_),
                      [&](const Member& target) { return Change(target, xml::unknownTree(approximate)); }));
  }

private:
  static bool areNodes(const Sequence& sources) {
    return llvm::all_of(sources, [](const Member& each) { return each.is(Kind::Element) || each.is(Kind::Attribute); });
  }

  xml::TreePtr unknownContent() {
    return xml::unknownTree(
        evaluator_.approximator("what an element holds once text, or nodes that are not known, are put in it"));
  }

  void requireSome() {
    if (spec_.expression) {
      evaluator_.requireSome(targets_, spec_.expression->tree, when_);
    }
  }

  void requireElements(bool needsParent) {
    const Sequence others = filterToVector(targets_, [&](const Member& each) {
      return each.is(Kind::Attribute) || each.is(Kind::Text) || (needsParent && each.is(Kind::Element) && isRoot(each));
    });
    transaction_.failIf(xpath::isNonEmpty(others), "selectionFailure",
                        needsParent ? "the target is no element within another" : "the target is no element",
                        spec_.place);
  }

  /// Nothing says what becomes of a variable whose own element is taken out.
  void approximateRoots() {
    if (llvm::any_of(thoseOfKind(targets_, Kind::Element), isRoot)) {
      transaction_.mayFailIf({}, "selectionFailure", {"the target is the element of its variable", spec_.place});
      isLost_ = true;
    }
  }

  std::vector<Siblings> siblings() {
    std::vector<Siblings> groups;
    for (const Member& target : targets_) {
      if (target.node == nullptr || target.node->is(Kind::Unknown) || isRoot(target)) {
        continue;
      }
      const NodePtr& parent = target.node->parent;
      const auto same = llvm::find_if(groups, [&](const Siblings& each) {
        return each.parent == parent || xpath::isSame(evaluator_, each.parent, parent).isTrue();
      });
      (same != groups.end() ? *same : groups.emplace_back(Siblings{parent})).children.push_back(target);
    }
    return groups;
  }

  /// Each node gets the content, under its condition.
  void apply(const std::vector<Change>& changes) {
    Contents& contents = evaluator_.contents();
    const auto isUnknown = [&](const Member& each) {
      return each.node == nullptr || each.node->is(Kind::Unknown) || contents.holderOf(each.node) == nullptr;
    };
    // A change around another would undo that one.
    const auto isAtOtherDepth = [&](const auto& change) {
      return xpath::lineageOf(change.first.node).size() != xpath::lineageOf(changes.front().first.node).size();
    };
    if (isLost_ || llvm::any_of(targets_, isUnknown) || llvm::any_of(changes, isAtOtherDepth)) {
      if (const Variable* variable = startOf(spec_).variable) {
        contents.mayScramble(variables_[variable], {"where this operation writes is taken as unknown", spec_.place},
                             when_);
      }
      return;
    }
    if (changes.size() > 1) {
      contents.reader().freeze();
    }
    for (const auto& [target, content] : changes) {
      contents.replace({{target.node, when_ && target.condition}}, {content});
    }
  }

  const Operand& spec_;
  Transaction& transaction_;
  const Variables& variables_;
  Evaluator evaluator_;
  Expr when_;
  Sequence targets_;
  bool isLost_ = false;
};

} // namespace

void operateOnNodes(const Copy& operation, Transaction& transaction, const Variables& variables) {
  Evaluator reading(transaction, variables, operation.from.place);
  const bool hasSource = operation.kind != Copy::Kind::Remove && operation.kind != Copy::Kind::Rename;
  const Sequence sources = hasSource ? reading.select(operation.from, false, {}) : Sequence();
  if (readsItsTarget(operation)) {
    reading.contents().reader().freeze();
  }
  createMissingTarget(operation, {}, transaction, variables);
  const Expr happens = hasSource && operation.ignoresMissingData ? xpath::isNonEmpty(sources) : Expr();
  const auto begin = [&] { return NodeOperation(operation.to, transaction, variables, happens); };
  switch (operation.kind) {
  case Copy::Kind::Append:
    begin().append(sources);
    break;
  case Copy::Kind::InsertBefore:
  case Copy::Kind::InsertAfter:
    begin().insert(operation.kind == Copy::Kind::InsertBefore ? xpath::Where::Before : xpath::Where::After, sources);
    break;
  case Copy::Kind::CopyList:
    begin().replaceList(sources);
    break;
  case Copy::Kind::Remove:
    begin().remove(true);
    break;
  default:
    if (!operation.typeName.empty()) {
      begin().castTo(operation.typeName);
    }
    if (!operation.name.empty()) {
      begin().rename(operation.name);
    }
  }
}

void removeNodes(const Operand& target, const Expr& when, Transaction& transaction, const Variables& variables) {
  NodeOperation(target, transaction, variables, when).remove(false);
}

void overwrite(const Copy& operation, Transaction& transaction, const Variables& variables) {
  const xml::Approximator approximate{&transaction, {operation.whyUnknown, operation.to.place}};
  const Expr when = operation.isUncertain ? approximate() : Expr();
  if (operation.isUncertain) {
    transaction.approximateAccesses(operation.whyUnknown);
  }
  if (operation.to.reference.isMessage()) {
    Contents(transaction, *variables.schemas)
        .scramble(variables[operation.to.reference.variable], operation.whyUnknown, operation.to.place, when);
    return;
  }
  createMissingTarget(operation, when, transaction, variables);
  NodeOperation(operation.to, transaction, variables, when).overwrite(approximate);
}

} // namespace lowerc::bpel
