// Whether a tree is valid. All that is unknown counts for or against validity alike, so one approximate value serves.
#include "frontends/common/xsd/validity.h"

#include "frontends/common/trees/texts.h"
#include "frontends/common/xsd/identity.h"
#include "frontends/common/xsd/input.h"
#include "frontends/common/xsd/projection.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

/// Of a list whose length is not a constant, so many items are looked at one by one.
constexpr int exactItems = 2;
constexpr int deepestLevel = 12;
constexpr int deepestCertainLevel = 100;
constexpr int mostChecks = 5000;
/// Of elements that may be there or not, each of which costs the model fields.
constexpr int mostUncertainChecks = 300;

/// A tree, with the answers that it has given, since several types may ask the same.
struct Examined {
  struct Children {
    ListPtr list;
    /// So many are looked at one by one.
    int listed = 0;
    /// By position; the one after the listed stands for all the rest.
    std::map<int, std::unique_ptr<Examined>> items;
  };

  TreePtr owner;
  Tree* tree = nullptr;
  int depth = 0;
  const Examined* parent = nullptr;
  /// Whether it is there whenever the root is.
  bool isCertain = true;
  std::optional<std::vector<QName>> names;
  std::map<QName, Children> children;
  std::map<const Type*, Expr> verdicts;
  /// The first that it has been checked against.
  const Type* type = nullptr;
  Expr isNil = Expr::boolean(false);
  bool isSkipped = false;
};

bool holdsQNames(const SimpleType& type) {
  return type.builtIn == "QName" || type.builtIn == "NOTATION" || llvm::any_of(type.members, holdsQNames);
}

class TreeCheck {
public:
  TreeCheck(std::string subject, Place place, Schemas& schemas, Choices& choices)
      : subject_(std::move(subject)), place_(std::move(place)), schemas_(schemas), contents_(schemas.contents()),
        choices_(choices) {}

  Expr run(Tree& tree, const Type& type) {
    Examined root{.tree = &tree};
    const Expr valid = withSubstitutes(root, type);
    Occurrence whole;
    describe(root, whole);
    const Facet identity = identityOf(whole, Rest::IsGiven, schemas_);
    return valid && identity.possible && orUnknown(identity.sure == identity.possible ? Expr() : identity.sure);
  }

private:
  Expr orUnknown(const Expr& sure) {
    if (!sure.isTrue() && !approximation_) {
      approximation_ =
          choices_.approximate(Sort::boolean(), {"whether " + inQuotes(subject_) + " is valid is taken as unknown",
                                                 place_, !sure.isFalse()});
    }
    return sure.isTrue() ? sure : sure || approximation_.value_or(Expr());
  }
  Expr unknown() { return orUnknown(Expr::boolean(false)); }

  static const std::vector<QName>& namesOf(Examined& node) {
    if (!node.names) {
      node.names = node.tree->names();
    }
    return *node.names;
  }

  static Examined::Children& childrenOf(Examined& node, const QName& name) {
    const auto [entry, isNew] = node.children.try_emplace(name);
    if (isNew) {
      List& list = *(entry->second.list = node.tree->list(name));
      entry->second.listed = std::min(list.most(), exactItems);
      if (list.most() > exactItems && list.count().isConstant()) {
        entry->second.listed =
            static_cast<int>(std::min<std::int64_t>(list.count().value().number().toInt64().value_or(0), mostChecks));
      }
    }
    return entry->second;
  }

  static Expr atLeast(Examined& node, const QName& name, int count) {
    const Examined::Children& children = childrenOf(node, name);
    if (count > children.list->most()) {
      return Expr::boolean(false);
    }
    return count <= children.listed ? children.list->has(count)
                                    : ir::atLeast(children.list->count(), Expr::number(count));
  }

  /// Does not ask for what the tree cannot have.
  static Expr has(Examined& node, const QName& name) {
    const QName& other = isAttribute(name) ? names::otherAttributes : names::otherElements;
    const bool isOpen = name != names::nil && name != names::type && llvm::is_contained(namesOf(node), other);
    return isOpen || llvm::is_contained(namesOf(node), name) ? atLeast(node, name, 1) : Expr::boolean(false);
  }

  static bool mayHave(Examined& node, const QName& marker) { return node.tree->list(marker)->most() > 0; }

  static Examined& itemOf(Examined& node, const QName& name, int position) {
    Examined::Children& children = childrenOf(node, name);
    std::unique_ptr<Examined>& item = children.items[position];
    if (item == nullptr) {
      const TreePtr tree =
          position <= children.listed ? children.list->item(position) : children.list->anyAfter(children.listed);
      item = std::make_unique<Examined>(
          Examined{tree, tree.get(), node.depth + 1, &node, node.isCertain && atLeast(node, name, position).isTrue()});
    }
    return *item;
  }

  Expr withSubstitutes(Examined& root, const Type& type) {
    const Node* head = type.declaration;
    const std::vector<const Node*> members =
        head != nullptr && head->parent->name.local == "schema" ? schemas_.substitutesOf(*head) : std::vector{head};
    const Expr isSubstitute = members == std::vector{head} ? Expr::boolean(false) : atLeast(root, names::substitute, 1);
    std::vector<Expr> ways;
    for (const Node* member : members) {
      if (member == head) {
        ways.push_back(!isSubstitute && element(root, type));
      } else if (!isSubstitute.isFalse()) {
        const Expr name = itemOf(root, names::substitute, 1).tree->text(Use::Spelling).value;
        const Expr isIt = isSubstitute && sameText(name, Expr::string(schemas_.nameOf(*member).str()));
        ways.push_back(isIt.isFalse() ? isIt : isIt && element(root, schemas_.typeOfDeclaration(member)));
      }
    }
    return anyOf(ways);
  }

  bool isBeyondBudget(const Examined& node, const Type& type) {
    int recursions = 0;
    for (const Examined* outer = node.parent; outer != nullptr; outer = outer->parent) {
      recursions += type.definition != nullptr && outer->type->definition == type.definition ? 1 : 0;
    }
    if (!node.isCertain && (recursions > 1 || node.depth > deepestLevel || ++uncertainChecks_ > mostUncertainChecks)) {
      return true;
    }
    return node.depth > deepestCertainLevel || ++checks_ > mostChecks;
  }

  Expr element(Examined& node, const Type& declared) {
    if (!node.verdicts.contains(&declared)) {
      if (node.type == nullptr) {
        node.type = &declared;
      }
      node.isSkipped = declared.isUnknown || isBeyondBudget(node, declared);
      const Expr verdict = node.isSkipped ? unknown() : withVariants(node, declared);
      node.verdicts[&declared] = verdict;
    }
    return node.verdicts.at(&declared);
  }

  /// Trees do not keep the prefixes of a document, so `xsi:type` goes by its local name.
  static Expr namesType(const Expr& text, const std::string& local) {
    if (text.is(Op::IfThenElse)) {
      return ifThenElse(text[0], namesType(text[1], local), namesType(text[2], local));
    }
    std::string escaped;
    for (const char each : local) {
      escaped += each == '.' ? std::string("\\.") : std::string{each};
    }
    return matchesRegex(asString(text), "[ \t\r\n]*(.*[:}])?" + escaped + "[ \t\r\n]*");
  }

  Expr withVariants(Examined& node, const Type& declared) {
    const Expr isRetyped = has(node, names::type);
    Expr asDeclared = isRetyped.isTrue() || declared.isAbstract ? Expr::boolean(false) : ofType(node, declared);
    if (declared.blocked.restriction && declared.text && !asDeclared.isFalse() && mayHave(node, names::simpleVariant)) {
      asDeclared = asDeclared && unknown();
    }
    if (isRetyped.isFalse()) {
      return asDeclared;
    }
    const Expr written = itemOf(node, names::type, 1).tree->text(Use::TypedValue).value;
    std::vector<const Type*> variants = schemas_.variantsOf(declared);
    if (written.isConstant()) {
      const std::string name = trimmed(asString(written).value().string());
      llvm::append_range(variants, schemas_.simpleVariantsCalled(declared, name.substr(name.find_last_of(":}") + 1)));
    }
    std::vector<Expr> named;
    std::vector<Expr> valid;
    for (const Type* variant : variants) {
      const std::string local = variant->opaque && variant->name.empty() ? "anyType" : variant->name.local;
      named.push_back(local.empty() ? Expr::boolean(false) : namesType(written, local));
      if (!named.back().isFalse()) {
        valid.push_back(named.back() &&
                        (variant == &declared && !isRetyped.isTrue() ? asDeclared : ofType(node, *variant)));
      }
    }
    if (declared.opaque || (declared.simple && !written.isConstant())) {
      valid.push_back(!anyOf(named) && orUnknown(anyOf(named)));
    }
    return ifThenElse(isRetyped, anyOf(valid), asDeclared);
  }

  Expr ofType(Examined& node, const Type& type) {
    const Expr hasNil = has(node, names::nil);
    const Expr fitsAnyway = attributes(node, type) && orUnknown(Expr::boolean(type.unmodelled.empty()));
    if (hasNil.isFalse() || !type.nillable) {
      // Only a declaration can forbid `xsi:nil`.
      const bool isUndeclared = type.opaque && type.declaration == nullptr;
      return (isUndeclared ? Expr() : !hasNil) && fitsAnyway && elements(node, type) && text(node, type);
    }
    const Lexical nil = itemOf(node, names::nil, 1).tree->text(Use::Truth);
    node.isNil = hasNil && spellsTrue(nil.value);
    std::vector<Expr> isEmpty = {isEmptyText(node.tree->text(Use::Emptiness).value)};
    for (const QName& name : namesOf(node)) {
      isEmpty.push_back(isAttribute(name) ? Expr() : !atLeast(node, name, 1));
    }
    return fitsAnyway && (!hasNil || isValidText(nil, schemas_.builtInText("boolean"), place_, choices_)) &&
           ifThenElse(node.isNil, allOf(isEmpty), elements(node, type) && text(node, type));
  }

  Expr simpleText(Tree& tree, const SimpleType& type, bool mayBeEmpty) {
    if (isNarrower(schemas_.builtInText("string"), type)) {
      return {};
    }
    Lexical text = tree.text(Use::Copy);
    if (text.type != nullptr && isNarrower(*text.type, type)) {
      return {};
    }
    // Between types of one kind, all the spellings of a value fare alike.
    const bool goesByValue = text.type != nullptr && domainOf(*text.type) == domainOf(type) &&
                             domainOf(type) != Domain::Text && patternsOf(type).empty();
    if (!text.value.isConstant() || !text.value.sort().isNumeric() || text.type != nullptr) {
      text = tree.text(goesByValue ? Use::TypedValue : Use::Spelling);
    }
    Expr valid = isValidText(text, type, place_, choices_);
    if (holdsQNames(type) && (text.type == nullptr || !holdsQNames(*text.type)) && !valid.isFalse()) {
      // Trees do not keep which prefixes are declared.
      valid = valid && orUnknown(!Expr::apply(Op::Contains, {asString(text.value), Expr::string(":")}));
    }
    return mayBeEmpty ? isEmptyText(text.value) || valid : valid;
  }

  Expr text(Examined& node, const Type& type) {
    if (type.text) {
      return simpleText(*node.tree, *type.text, type.valueIfEmpty.has_value());
    }
    if (type.mixed || type.opaque) {
      return {};
    }
    return type.hasElements() ? simpleText(*node.tree, whiteSpaceType(), false)
                              : isEmptyText(node.tree->text(Use::Emptiness).value);
  }

  /// The names that the tree may have. What stands for other names may be any that the type declares.
  std::vector<QName> namesToCheck(Examined& node, const Type& type, bool wantsAttributes) {
    std::vector<QName> names;
    std::set<QName> seen = {names::nil, names::type};
    for (const QName& name : llvm::concat<const QName>(namesOf(node), contents_.namesIn(type))) {
      if (isAttribute(name) == wantsAttributes && names::isOfNodes(name) && seen.insert(name).second &&
          !has(node, name).isFalse()) {
        names.push_back(name);
      }
    }
    return names;
  }

  Expr attributes(Examined& node, const Type& type) {
    std::vector<Expr> conditions = mapToVector(type.attributes, [&](const AttributeUse& use) {
      return use.required ? has(node, attributeName(use.name)) : Expr();
    });
    for (const QName& name : namesToCheck(node, type, true)) {
      const Admission admitted = contents_.admissionOfAttribute(type, name);
      if (admitted.type == nullptr) {
        conditions.push_back(!has(node, name));
      } else if (name == names::otherAttributes) {
        const bool isFree = takesAll(type.opaque ? Wildcard() : type.attributeWildcard, node, names::skippedAttributes);
        conditions.push_back(isFree ? Expr() : orUnknown(!has(node, name)));
      } else if (admitted.isUnsure || !admitted.type->text) {
        conditions.push_back(orUnknown(!has(node, name)));
      } else {
        Examined& item = itemOf(node, name, 1);
        item.type = admitted.type;
        conditions.push_back(!has(node, name) || simpleText(*item.tree, *admitted.type->text, false));
      }
    }
    return allOf(conditions);
  }

  /// Of the nodes that are not listed by name. A lax wildcard applies declarations that these may never have met.
  static bool takesAll(const Wildcard& wildcard, Examined& node, const QName& skipped) {
    return wildcard.isNegated && wildcard.spaces.empty() && !wildcard.isUnknown &&
           (wildcard.processing == Wildcard::Processing::Skip ||
            (wildcard.processing == Wildcard::Processing::Lax && !mayHave(node, skipped)));
  }

  Expr numbers(Examined& node, const Type& type, const std::vector<QName>& names) {
    constexpr int mostCounted = 30;
    Question question{.isClosed = true};
    for (const QName& name : names) {
      question.names[name] = {std::clamp(childrenOf(node, name).listed, exactItems, mostCounted) + 1, true};
    }
    const Projection projection = project(type, question, contents_);
    const auto occurs = [&](const QName& name, int count) { return atLeast(node, name, count); };
    std::vector<Expr> sure = {Expr::boolean(!projection.isVague)};
    for (const QName& name : projection.capped) {
      sure.push_back(!occurs(name, question.names.at(name).cap));
    }
    for (const QName& name : projection.unsure) {
      sure.push_back(!occurs(name, 1));
    }
    const Expr possible = allows(projection.shape, question, occurs);
    return possible.isFalse() ? possible : possible && orUnknown(allOf(sure));
  }

  Expr order(Examined& node, const Type& type, const QName& first, const QName& second) {
    const Order allowed = contents_.order(type, first, second);
    if (allowed == Order::Always || !node.tree->mayPrecede(first, second)) {
      return {};
    }
    Expr isApart = !atLeast(node, first, 1) || !atLeast(node, second, 1);
    if (allowed == Order::OnceEach) {
      return orUnknown(isApart || (!atLeast(node, first, 2) && !atLeast(node, second, 2)));
    }
    if (allowed == Order::Never &&
        // NOLINTNEXTLINE(readability-suspicious-call-argument): it asks about the opposite order.
        (!node.tree->mayPrecede(second, first) || contents_.order(type, second, first) == Order::Never)) {
      return isApart;
    }
    return orUnknown(isApart);
  }

  Expr items(Examined& node, const Type& type, const QName& name) {
    if (name == names::otherElements) {
      const auto restricts = [&](const Particle& leaf) {
        return leaf.kind == Particle::Kind::Any && !takesAll(leaf.wildcard, node, names::skippedElements);
      };
      return anyLeaf(contents_.of(type), restricts) ? orUnknown(!atLeast(node, name, 1)) : Expr();
    }
    const int listed = childrenOf(node, name).listed;
    std::vector<Expr> conditions;
    for (int position = 1; position <= std::min(listed + 1, contents_.occurrences(type, name).most); ++position) {
      const Expr isThere = atLeast(node, name, position);
      if (isThere.isFalse()) {
        break;
      }
      const std::vector<Expr> verdicts = mapToVector(
          contents_.typesOfItems(type, name, position, position > listed ? unbounded : position),
          [&](const Type* own) { return own->isSkipped ? Expr() : element(itemOf(node, name, position), *own); });
      // One item stands for all the rest, and for one of several types.
      const Expr possible = anyOf(verdicts);
      const Expr sure = position <= listed || allOf(verdicts).isTrue() ? allOf(verdicts) : Expr::boolean(false);
      conditions.push_back(!isThere || (sure == possible ? sure : possible && orUnknown(sure)));
    }
    return allOf(conditions);
  }

  Expr elements(Examined& node, const Type& type) {
    const std::vector<QName> names = namesToCheck(node, type, false);
    std::vector<Expr> conditions = {numbers(node, type, names)};
    if (conditions.front().isFalse()) {
      return conditions.front();
    }
    for (const QName& name : names) {
      conditions.push_back(items(node, type, name));
      for (const QName& other : names) {
        conditions.push_back(other != name ? order(node, type, name, other) : Expr());
      }
    }
    return allOf(conditions);
  }

  void describe(Examined& node, Occurrence& occurrence) {
    occurrence.type = node.type != nullptr ? node.type : &schemas_.anyType();
    occurrence.isNil = node.isNil;
    occurrence.text = [&node] { return node.tree->text(Use::Spelling).value; };
    occurrence.isSpelled = true;
    occurrence.hasMore = Expr::boolean(node.isSkipped);
    for (auto& [name, children] : node.children) {
      for (const auto& [position, item] : children.items) {
        if (position > children.listed) {
          occurrence.hasMore = occurrence.hasMore || atLeast(node, name, position);
        } else if (item->type != nullptr) {
          describe(*item, occurrence.children.emplace_back(Occurrence{name, atLeast(node, name, position)}));
        }
      }
      if (name == names::otherElements) {
        occurrence.hasMore = occurrence.hasMore || atLeast(node, name, 1);
      }
    }
  }

  std::string subject_;
  Place place_;
  Schemas& schemas_;
  Contents& contents_;
  Choices& choices_;
  std::optional<Expr> approximation_;
  int checks_ = 0;
  int uncertainChecks_ = 0;
};

} // namespace

Expr isValid(Tree& tree, const Type& type, const std::string& subject, const Place& place, Schemas& schemas,
             Choices& choices) {
  return TreeCheck(subject, place, schemas, choices).run(tree, type);
}

} // namespace lowerc::xml
