#include "frontends/common/xsd/identity.h"

#include "frontends/common/trees/texts.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

/// An occurrence, and when it is there.
struct Selected {
  const Occurrence* node;
  Expr present;
};
using Selection = std::vector<Selected>;

void addSelfAndDescendants(const Selected& from, Selection& found) {
  found.push_back(from);
  for (const Occurrence& child : from.node->children) {
    addSelfAndDescendants({&child, from.present && child.present}, found);
  }
}

Selection selfAndDescendants(const Occurrence& node) {
  Selection found;
  addSelfAndDescendants({&node}, found);
  return found;
}

Selection selectAlong(const Occurrence& start, const IdentityPaths& paths) {
  Selection all;
  std::set<const Occurrence*> seen;
  for (const IdentityPath& path : paths) {
    Selection reached = path.startsAnywhere ? selfAndDescendants(start) : Selection{{&start}};
    for (const NameTest& step : path.steps) {
      for (const Selected& from : std::exchange(reached, {})) {
        for (const Occurrence& child : from.node->children) {
          if (step.accepts(child.name)) {
            reached.push_back({&child, from.present && child.present});
          }
        }
      }
    }
    llvm::copy_if(reached, std::back_inserter(all),
                  [&](const Selected& each) { return seen.insert(each.node).second; });
  }
  return all;
}

SimpleType textTypeOf(const Occurrence& node) {
  return node.type->text.value_or(SimpleType());
}

/// A term that two texts of one type have in common only if they spell the same value.
Expr valueOfField(const Occurrence& node) {
  const SimpleType type = textTypeOf(node);
  const Domain domain = domainOf(type);
  Expr text = node.text();
  if (!text.sort().is(Sort::Kind::String)) {
    return text;
  }
  if (node.type->valueIfEmpty) {
    text = ifThenElse(isEmptyText(text), Expr::string(*node.type->valueIfEmpty), text);
  }
  if (domain == Domain::Truth) {
    return spellsTrue(text);
  }
  if (domain == Domain::Integer || domain == Domain::Decimal) {
    return Expr::apply(Op::ToNumber, {text});
  }
  return node.isSpelled && whiteSpaceOf(type) == WhiteSpace::Collapse ? Expr::apply(Op::NormalizeSpace, {text}) : text;
}

/// Values of different primitive types are never equal. Empty if it is not known.
std::string primitiveOf(const SimpleType& type) {
  std::string name = type.builtIn;
  while (!builtInBaseOf(name).empty()) {
    name = builtInBaseOf(name);
  }
  return name == "anySimpleType" ? "string" : name;
}

std::string primitiveOf(const Occurrence& node) {
  return primitiveOf(textTypeOf(node));
}

/// Nothing unless the text is written out.
std::optional<std::string> writtenKeyOf(const Occurrence& node) {
  const Expr text = node.text ? node.text() : Expr();
  if (!text.isConstant() || !text.value().isString()) {
    return std::nullopt;
  }
  const std::string& written = text.value().string();
  const std::optional<std::string> key =
      valueKey(textTypeOf(node), written.empty() ? node.type->valueIfEmpty.value_or("") : written);
  return key ? std::optional(primitiveOf(node) + " " + *key) : std::nullopt;
}

/// Whether the values are equal: `sure` that they are, and `possible`.
Facet sameValue(const Occurrence& left, const Occurrence& right) {
  if (writtenKeyOf(left) && writtenKeyOf(right)) {
    return Facet::exactly("", Expr::boolean(writtenKeyOf(left) == writtenKeyOf(right)));
  }
  const std::string primitive = primitiveOf(left);
  if (primitive != primitiveOf(right)) {
    return {"", Expr::boolean(false), Expr::boolean(primitive.empty() || primitiveOf(right).empty())};
  }
  const Expr same = sameText(valueOfField(left), valueOfField(right));
  const bool isCanonical = primitive == "decimal" || primitive == "boolean" || !hasSeveralSpellings(textTypeOf(left));
  const bool isExact = (!left.isSpelled && !right.isSpelled) || isCanonical;
  return {"", same, isExact ? same : Expr()};
}

class IdentityCheck {
public:
  IdentityCheck(Rest rest, Schemas& schemas) : rest_(rest), schemas_(schemas) {}

  Facet run(const Occurrence& root) {
    const Selection all = selfAndDescendants(root);
    for (const Selected& scope : all) {
      if (scope.node->type->declaration == nullptr) {
        continue;
      }
      for (const std::unique_ptr<Node>& child : scope.node->type->declaration->children) {
        if (child->first("selector") != nullptr) {
          name_ = "the " + child->name.local + " " + inQuotes((*child)["name"]);
          applies_ = scope.present && scope.node->hasType;
          addConstraint(*child, *scope.node);
        }
      }
    }
    name_ = "the uniqueness of IDs";
    applies_ = {};
    addIdentifiers(all);
    return broken_.empty() ? together(facets_) : Facet{broken_, Expr::boolean(false), Expr::boolean(false)};
  }

private:
  /// An element that a selector picks, with the nodes that each field picks within it.
  struct Row {
    Selected target;
    std::vector<Selection> fields;
  };
  using Key = std::vector<std::string>;

  /// Rows by their keys where those are written out, so that a long document does not have all its pairs compared.
  class Table {
  public:
    void add(const Row& row) {
      all_.push_back(&row);
      const std::optional<Key> key = keyOf(row);
      (key ? written_[*key] : others_).push_back(&row);
    }

    /// Those whose key may be that of the row.
    std::vector<const Row*> rivalsOf(const Row& row) const {
      const std::optional<Key> key = keyOf(row);
      std::vector<const Row*> rivals = key ? others_ : all_;
      if (key && written_.contains(*key)) {
        llvm::append_range(rivals, written_.at(*key));
      }
      return rivals;
    }

  private:
    static std::optional<Key> keyOf(const Row& row) {
      Key key;
      for (const Selection& field : row.fields) {
        const std::optional<std::string> own = field.size() == 1 ? writtenKeyOf(*field.front().node) : std::nullopt;
        if (!own) {
          return std::nullopt;
        }
        key.push_back(*own);
      }
      return key;
    }

    std::vector<const Row*> all_;
    std::vector<const Row*> others_;
    std::map<Key, std::vector<const Row*>> written_;
  };

  void require(const Expr& sure, const Expr& possible) {
    facets_.push_back({name_, !applies_ || sure, !applies_ || possible});
    if (facets_.back().possible.isFalse() && broken_.empty()) {
      broken_ = name_;
    }
  }
  void undecidedIf(const Expr& when) { require(!when, Expr()); }

  static Expr hasMoreWithin(const Occurrence& scope) {
    const auto hasMore = [](const Selected& each) { return each.present && each.node->hasMore; };
    return anyOf(mapToVector(selfAndDescendants(scope), hasMore));
  }

  static std::vector<Row> rowsOf(const Node& constraint, const Occurrence& scope) {
    std::vector<Row> rows;
    const std::vector<IdentityPaths> fields =
        mapToVector(constraint.all("field"), [&](const Node* field) { return readIdentityPaths(*field); });
    for (const Selected& target : selectAlong(scope, readIdentityPaths(*constraint.first("selector")))) {
      const auto select = [&](const IdentityPaths& field) { return selectAlong(*target.node, field); };
      rows.push_back({target, mapToVector(fields, select)});
    }
    return rows;
  }

  static Expr hasValue(const Selection& field) {
    return anyOf(mapToVector(field, [](const Selected& each) { return each.present && !each.node->isNil; }));
  }

  static Expr isComplete(const Row& row) {
    std::vector<Expr> conditions = {row.target.present};
    llvm::transform(row.fields, std::back_inserter(conditions), hasValue);
    return allOf(conditions);
  }

  /// A text that the model does not have differs from all others.
  static Facet haveSameKey(const Row& left, const Row& right) {
    Facet all{"", left.target.present && right.target.present, left.target.present && right.target.present};
    for (const auto& [first, second] : llvm::zip(left.fields, right.fields)) {
      Facet any{"", Expr::boolean(false), Expr::boolean(false)};
      for (const Selected& one : first) {
        for (const Selected& other : second) {
          if (one.node->text && other.node->text) {
            const Expr both = hasValue({one}) && hasValue({other});
            const Facet same = sameValue(*one.node, *other.node);
            any = {"", any.sure || (both && same.sure), any.possible || (both && same.possible)};
          }
        }
      }
      all = together({all, any});
    }
    return all;
  }

  void requireDistinct(const std::vector<Row>& rows) {
    Table earlier;
    for (const Row& row : rows) {
      if (isComplete(row).isFalse()) {
        continue;
      }
      for (const Row* rival : earlier.rivalsOf(row)) {
        const Facet same = haveSameKey(*rival, row);
        require(!same.possible, !same.sure);
        if (same.sure.isTrue()) {
          return;
        }
      }
      earlier.add(row);
    }
  }

  void requireFields(const Row& row, bool isKey) {
    for (const Selection& field : row.fields) {
      for (std::size_t second = 1; second < field.size(); ++second) {
        for (std::size_t first = 0; first < second; ++first) {
          const Expr isSingle = !(row.target.present && field[first].present && field[second].present);
          require(isSingle, isSingle);
        }
      }
      if (isKey && (!field.empty() || rest_ == Rest::IsGiven)) {
        const Expr isThere = !row.target.present || hasValue(field);
        require(isThere, isThere || hasMoreWithin(*row.target.node));
      }
    }
  }

  /// Null if the type declares no such child.
  const Type* typeOfChild(const Type& type, const NameTest& step) {
    for (const auto& [name, child] : declaredChildren(schemas_, type)) {
      if (step.accepts(name)) {
        return child;
      }
    }
    return nullptr;
  }

  bool hasManyKeys(const Node& constraint, const Type& target) {
    return llvm::any_of(constraint.all("field"), [&](const Node* field) {
      const IdentityPaths paths = readIdentityPaths(*field);
      const Type* type = &target;
      for (const NameTest& step : paths.front().steps) {
        type = type != nullptr ? typeOfChild(*type, step) : nullptr;
      }
      return type != nullptr && type->text && isPlentiful(*type->text);
    });
  }

  /// Few possible keys limit the number of rows, whether or not the model has those keys.
  void checkRoom(const Node& constraint, const std::vector<Row>& rows) {
    const auto isKnown = [](const Selection& field) { return !field.empty() && field.front().node->text; };
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const Row& row = rows[index];
      const bool needsRoom =
          row.target.node->isCounted ||
          (index > 0 && (!llvm::all_of(row.fields, isKnown) || !llvm::all_of(rows.front().fields, isKnown)));
      if (needsRoom && !hasManyKeys(constraint, *row.target.node->type)) {
        undecidedIf(row.target.present);
      }
    }
  }

  static bool isAnyTested(const std::vector<Row>& rows) {
    const auto isTested = [](const Selection& field) {
      return llvm::any_of(field, [](const Selected& each) { return each.node->isTested; });
    };
    return llvm::any_of(rows, [&](const Row& row) { return llvm::any_of(row.fields, isTested); });
  }

  /// `hasOthers` says when there may be keys that are not listed, and `canRefer` when a reference that nothing tests
  /// can be given the value of a key.
  void addReferences(const std::vector<Row>& references, const std::vector<Row>& keys, const Expr& hasOthers,
                     const Expr& canRefer) {
    Table table;
    for (const Row& key : keys) {
      table.add(key);
    }
    const bool areKeysTested = isAnyTested(keys);
    for (const Row& reference : references) {
      if (isComplete(reference).isFalse()) {
        continue;
      }
      Facet any{"", !isComplete(reference), !isComplete(reference) || hasOthers};
      for (const Row* key : table.rivalsOf(reference)) {
        any = either(any, haveSameKey(reference, *key));
      }
      if (rest_ == Rest::IsGiven) {
        require(any.sure, any.possible);
      } else if (areKeysTested || isAnyTested({reference})) {
        // A key that the model does not have may be the one, if there is room for it.
        require(any.sure, Expr());
      } else {
        undecidedIf(isComplete(reference) && !canRefer);
      }
    }
  }

  /// That the model has such rows, but none of them is there.
  static Expr lacksAll(const std::vector<Row>& rows) {
    std::vector<Expr> conditions = {Expr::boolean(!rows.empty())};
    for (const Row& row : rows) {
      conditions.push_back(!isComplete(row));
    }
    return allOf(conditions);
  }

  /// Whether a reference can have the value of any key, or a key that nothing tests that of any reference.
  static bool canShareValue(const FieldReach& reference, const FieldReach& key, bool isKeyTested) {
    return reference.areTypesKnown && key.areTypesKnown && llvm::all_of(reference.types, [&](const Type* from) {
             return llvm::all_of(key.types, [&](const Type* to) {
               return from->text && to->text && primitiveOf(*from->text) == primitiveOf(*to->text) &&
                      (isNarrower(*to->text, *from->text) || (!isKeyTested && isNarrower(*from->text, *to->text)));
             });
           });
  }

  /// Required references that the model lacks stay undecided. Returns when a free reference finds a key.
  Expr checkUnlistedReferences(const Node& keyref, const Node* key, const Occurrence& scope, bool isKeyTested) {
    const std::vector<FieldReach> references = reachOfFields(keyref, scope, schemas_);
    const std::vector<FieldReach> keys =
        key != nullptr ? reachOfFields(*key, scope, schemas_) : std::vector<FieldReach>();
    Expr canRefer = Expr::boolean(keys.size() == references.size());
    for (const auto& [from, to] : llvm::zip(references, keys)) {
      canRefer = canRefer && to.canHaveNode && Expr::boolean(canShareValue(from, to, isKeyTested));
    }
    for (const FieldReach& each : references) {
      undecidedIf(each.mayNeedUnlisted && !canRefer);
    }
    return canRefer;
  }

  void addConstraint(const Node& constraint, const Occurrence& scope) {
    const std::vector<Row> rows = rowsOf(constraint, scope);
    for (const Row& row : rows) {
      requireFields(row, constraint.name.local == "key");
    }
    if (rest_ == Rest::IsGiven) {
      undecidedIf(hasMoreWithin(scope));
    }
    if (constraint.name.local != "keyref") {
      requireDistinct(rows);
      if (rest_ == Rest::IsFree) {
        checkRoom(constraint, rows);
      }
      return;
    }
    std::vector<Row> keys;
    // The keys may be those of an element within the scope, which are not followed.
    Expr hasOthers;
    const Node* key = nullptr;
    for (const std::unique_ptr<Node>& sibling : constraint.parent->children) {
      if (sibling->first("selector") != nullptr && (*sibling)["name"] == constraint.qualified("refer").local) {
        key = sibling.get();
        keys = rowsOf(*sibling, scope);
        hasOthers = hasMoreWithin(scope);
      }
    }
    const Expr canRefer =
        rest_ == Rest::IsFree ? checkUnlistedReferences(constraint, key, scope, isAnyTested(keys)) : Expr();
    addReferences(rows, keys, hasOthers, canRefer);
  }

  void addIdentifiers(const Selection& all) {
    std::vector<Row> identifiers;
    std::vector<Row> references;
    for (const Selected& each : all) {
      const std::string builtIn = each.node->type->text ? each.node->type->text->builtIn : "";
      if (builtIn == "ID" || builtIn == "IDREF") {
        (builtIn == "ID" ? identifiers : references).push_back({each, {{{each.node}}}});
      } else if (builtIn == "IDREFS" && (rest_ == Rest::IsGiven || each.node->isTested)) {
        undecidedIf(each.present);
      }
    }
    const Expr hasMore = hasMoreWithin(*all.front().node);
    requireDistinct(identifiers);
    if (rest_ == Rest::IsGiven && (!identifiers.empty() || !references.empty())) {
      undecidedIf(hasMore);
    }
    name_ = "the rule that an IDREF names an ID";
    addReferences(references, identifiers, hasMore, !lacksAll(identifiers));
  }

  Rest rest_;
  Schemas& schemas_;
  std::vector<Facet> facets_;
  /// The first constraint that is certainly broken.
  std::string broken_;
  /// Of the constraint at hand.
  std::string name_;
  Expr applies_;
};

} // namespace

Facet identityOf(const Occurrence& root, Rest rest, Schemas& schemas) {
  return IdentityCheck(rest, schemas).run(root);
}

} // namespace lowerc::xml
