#include "frontends/bpel/data/schema_input.h"

#include "frontends/xml/xsd/facets.h"

#include <algorithm>

namespace lowerc::bpel {

using namespace ir;
using xml::Particle;
using Base = xml::SimpleType::Base;

namespace {

class ChildChoice {
public:
  ChildChoice(Transaction& transaction, xml::Schemas& schemas, const Piece& piece, const xml::Type& type,
              std::optional<Expr> isNil)
      : transaction_(transaction), schemas_(schemas), piece_(piece), type_(type), isNil_(std::move(isNil)) {}

  std::map<Step, Offer> run() {
    std::set<xml::QName> named;
    for (const auto& [step, child] : piece_.children) {
      if (step.kind == Step::Kind::Element) {
        named.insert(step.name);
      } else {
        offers_[step] = step.kind == Step::Kind::Rest ? Offer{Expr(), &schemas_.opaque()} : attribute(step, *child);
      }
    }
    for (const xml::QName& name : named) {
      classify(name);
    }
    walk(type_.content, Expr());
    return std::move(offers_);
  }

private:
  Expr guessPresence(const std::string& name) {
    return transaction_.choose(name + "?", Sort::boolean(),
                               "the schema leaves open what " + inQuotes(piece_.store->qualifier + piece_.name) +
                                   " holds, so any named piece of it may be there or not",
                               piece_.store->origin.place);
  }

  Offer attribute(const Step& step, const Piece& child) {
    for (const xml::AttributeUse& use : type_.attributes) {
      if (use.name == step.name) {
        return {use.required ? Expr() : transaction_.choose(nameInMessage(child) + "?", Sort::boolean()), use.type};
      }
    }
    // Only an element's declaration allows xsi:nil, but xsi:type needs none.
    const bool mayOccur = step == Step::nil()
                              ? &type_ == &schemas_.opaque()
                              : type_.opaque || type_.anyAttribute || step.name.space == instanceNamespace;
    return mayOccur ? Offer{guessPresence(nameInMessage(child)), &schemas_.opaque()} : Offer();
  }

  /// An element that is declared once is chosen exactly. For any other that can occur, every count is allowed.
  void classify(const xml::QName& name) {
    std::vector<const Particle*> declarations;
    bool wildcard = type_.opaque;
    bool rivalWildcard = false;
    xml::forEachLeaf(type_.content, [&](const Particle& leaf) {
      wildcard = wildcard || leaf.kind == Particle::Kind::Any;
      rivalWildcard = rivalWildcard || leaf.matchesSiblings;
      if (leaf.kind == Particle::Kind::Element && leaf.name == name) {
        declarations.push_back(&leaf);
      }
    });
    if (declarations.size() == 1 && !rivalWildcard) {
      exact_.insert(declarations.front());
    } else if (wildcard || !declarations.empty()) {
      offer({Particle::Kind::Element, 0, xml::unbounded, name}, Expr(), true);
    }
  }

  void offer(const Particle& element, Expr present, bool approximate) {
    int last = 0;
    for (const auto& [step, child] : piece_.children) {
      last = step.kind == Step::Kind::Element && step.name == element.name ? step.position : last;
    }
    const xml::Type& type = schemas_.typeOfDeclaration(element.declaration);
    for (int position = 1; position <= last && position <= element.most; ++position) {
      const std::string name = nameInMessage(piece_) + "/" + element.name.local +
                               (position == 1 ? "" : "[" + std::to_string(position) + "]");
      if (position > element.least) {
        present = present && (approximate ? guessPresence(name) : transaction_.choose(name + "?", Sort::boolean()));
      }
      offers_[{Step::Kind::Element, element.name, position}] = {present, &type};
    }
  }

  void walk(const Particle& particle, const Expr& active) {
    std::vector<const Particle*> wanted;
    int leaves = 0;
    xml::forEachLeaf(particle, [&](const Particle& leaf) {
      ++leaves;
      if (exact_.contains(&leaf)) {
        wanted.push_back(&leaf);
      }
    });
    if (wanted.empty() || particle.most == 0) {
      return;
    }
    if (particle.kind == Particle::Kind::Element) {
      offer(particle, active, false);
    } else if (particle.most > 1) {
      repeat(particle, wanted, leaves == 1, active);
    } else if (&particle == &type_.content && isNil_) {
      once(particle, !*isNil_);
    } else {
      once(particle, particle.least > 0
                         ? active
                         : active && transaction_.choose(nameInMessage(piece_) + " content?", Sort::boolean()));
    }
  }

  void once(const Particle& group, const Expr& active) {
    const bool chooses = group.kind == Particle::Kind::Choice && group.parts.size() > 1;
    const Expr choice =
        chooses ? transaction_.choose(nameInMessage(piece_) + " choice", Sort::range(1, countOf(group.parts))) : Expr();
    for (Id index = 0; index < countOf(group.parts); ++index) {
      walk(group.parts[index], chooses ? active && equal(choice, Expr::number(index + 1)) : active);
    }
  }

  void repeat(const Particle& group, const std::vector<const Particle*>& wanted, bool isAlone, const Expr& active) {
    const Particle& inner = group.parts.front();
    const bool exact =
        isAlone && group.parts.size() == 1 && &inner == wanted.front() && inner.least <= 1 && inner.most == 1;
    for (const Particle* leaf : wanted) {
      Particle repeated = *leaf;
      repeated.least = exact ? group.least * inner.least : 0;
      repeated.most = exact ? group.most : xml::unbounded;
      offer(repeated, active, !exact);
    }
  }

  Transaction& transaction_;
  xml::Schemas& schemas_;
  const Piece& piece_;
  const xml::Type& type_;
  std::optional<Expr> isNil_;
  std::set<const Particle*> exact_;
  std::map<Step, Offer> offers_;
};

TextKind kindOf(const xml::Type& type) {
  const Base base = type.text && !type.nillable && !type.opaque ? type.text->base : Base::String;
  switch (base) {
  case Base::Boolean:
    return TextKind::Boolean;
  case Base::Integer:
    return TextKind::Integer;
  case Base::Decimal:
    return TextKind::Decimal;
  default:
    return TextKind::String;
  }
}

/// That `value`, a string or of the type's own sort, is among the listed ones.
Expr isListed(const Expr& value, const std::vector<std::string>& listed, Base base) {
  std::vector<Expr> options;
  for (const std::string& each : listed) {
    std::string spelling = base == Base::String ? each : xml::trimmed(each);
    if (base == Base::Boolean) {
      spelling = spelling == "true" || spelling == "1" ? "true" : "false";
    } else if (const std::optional<Number> number =
                   base != Base::String ? Number::parse(spelling.substr(spelling.starts_with('+') ? 1 : 0))
                                        : std::nullopt) {
      spelling = number->str();
    }
    const Expr option = value.sort().is(Sort::Kind::String) ? Expr::string(spelling) : textConstant(spelling);
    options.push_back(option.sort().comparableWith(value.sort()) ? equal(value, option) : Expr::boolean(false));
  }
  return anyOf(options);
}

/// More than any process can hold at once.
bool hasManyValues(const xml::SimpleType& type) {
  const auto isNear = [](const std::pair<Op, Number>& bound) {
    const bool isUpper = bound.first == Op::Less || bound.first == Op::LessEqual;
    return isUpper ? bound.second < INT16_MAX : bound.second > 1;
  };
  return type.enumeration.empty() && type.base != Base::Boolean &&
         std::none_of(type.bounds.begin(), type.bounds.end(), isNear);
}

/// Whether what `isValid` leaves unchecked allows the empty string; nothing if that is not known.
std::optional<bool> allowsEmptyText(const xml::SimpleType& type) try {
  if (type.unchecked.empty()) {
    return true;
  }
  const std::vector<xml::Facet> doubts = xml::doubtsAbout(type, "");
  const auto forbids = [](const xml::Facet& facet) { return facet.possible.isFalse(); };
  if (std::any_of(doubts.begin(), doubts.end(), forbids)) {
    return false;
  }
  return doubts.empty() && !type.builtIn.empty() ? std::optional(true) : std::nullopt;
} catch (const Error&) {
  return std::nullopt; // Its pattern cannot be read.
}

} // namespace

std::string nameInMessage(const Piece& piece) {
  return piece.parent == nullptr ? piece.name : piece.name.substr(piece.store->root->name.size() + 1);
}

Expr isValid(const Expr& value, const xml::SimpleType& type) {
  const bool isSpelled = value.sort().is(Sort::Kind::String);
  if (!type.enumeration.empty()) {
    return isListed(value, type.enumeration, type.base);
  }
  if (type.base == Base::String || type.base == Base::Boolean) {
    return isSpelled && type.base == Base::Boolean ? isListed(value, {"true", "false"}, type.base) : Expr();
  }
  Expr valid = isSpelled ? Expr::apply(type.base == Base::Integer ? Op::IsInteger : Op::IsNumber, {value}) : Expr();
  for (const auto& [op, bound] : type.bounds) {
    valid = valid && Expr::apply(op, {isSpelled ? Expr::apply(Op::ToNumber, {value}) : value, Expr::number(bound)});
  }
  return type.base == Base::Float && type.bounds.empty() ? valid || equal(value, Expr::string("NaN")) : valid;
}

std::map<Step, Offer> chooseChildren(Transaction& transaction, xml::Schemas& schemas, const Piece& piece,
                                     const xml::Type& type, const std::optional<Expr>& isNil) {
  return ChildChoice(transaction, schemas, piece, type, isNil).run();
}

Expr chooseText(Transaction& transaction, Piece& piece, const xml::Type& type, const std::optional<Expr>& isNil) {
  if (!type.text && !type.opaque && !type.mixed) {
    return Expr::string("");
  }
  const TextKind own = kindOf(type);
  transaction.pieces().widen(piece, own);
  const Sort sort = piece.kind == TextKind::String ? Sort::string()
                    : own == TextKind::Boolean     ? Sort::boolean()
                    : own == TextKind::Integer     ? Sort::integer()
                                                   : Sort::decimal();
  const xml::SimpleType text =
      type.opaque ? xml::SimpleType{.unchecked = "a type that is not known"} : type.text.value_or(xml::SimpleType());
  const std::optional<bool> canBeEmpty = piece.isTestedForEmptiness ? allowsEmptyText(text) : true;
  // Where the text is only passed on, one valid text is as good as another.
  const std::string approximate = (piece.isTested || !canBeEmpty.has_value()) && !text.unchecked.empty()
                                      ? inQuotes(piece.store->qualifier + piece.name) + " is restricted by " +
                                            text.unchecked + ", which is not applied"
                                      : "";
  Expr value = transaction.choose(nameInMessage(piece), sort, approximate, piece.store->origin.place);
  const Expr valid = isValid(value, text) && (canBeEmpty.value_or(true) ? Expr() : !isEmptyText(value));
  if (isNil) {
    transaction.assume(ifThenElse(*isNil, isEmptyText(value), valid));
  } else {
    transaction.assume(type.nillable ? valid || isEmptyText(value) : valid);
  }
  if (!hasManyValues(text)) {
    transaction.pieces().learn(piece.mayBeBlank);
  } else if (!piece.mayBeBlank && !piece.isTested) {
    // Here the default is no different from any other value, but abstract-data cannot know that only missing data
    // holds it, and would try it for every such piece.
    transaction.assume(isNil.value_or(Expr::boolean(false)) || !equal(value, Expr::constant(Value::defaultOf(sort))));
  }
  return value;
}

std::vector<std::pair<Step, const xml::Type*>> declaredChildren(xml::Schemas& schemas, const xml::Type& type) {
  std::vector<std::pair<Step, const xml::Type*>> children;
  xml::forEachLeaf(type.content, [&](const Particle& leaf) {
    if (leaf.kind == Particle::Kind::Element) {
      children.emplace_back(Step{Step::Kind::Element, leaf.name}, &schemas.typeOfDeclaration(leaf.declaration));
    }
  });
  for (const xml::AttributeUse& use : type.attributes) {
    children.emplace_back(Step{Step::Kind::Attribute, use.name}, use.type);
  }
  return children;
}

} // namespace lowerc::bpel
