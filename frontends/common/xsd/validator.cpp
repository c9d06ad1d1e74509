// Checks documents against their schemas.
#include "frontends/common/xsd/identity.h"
#include "frontends/common/xsd/validity.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

constexpr const char* invalidMessage = "invalid-message";

/// Follows a content model through the children of one element, along all ways at once.
class ContentMatcher {
public:
  using Positions = std::set<std::size_t>;

  explicit ContentMatcher(const Node& parent) : children_(parent.children), declared_(children_.size()) {}

  Positions after(const Particle& particle, Positions starts) {
    if (particle.isBarred()) {
      return {};
    }
    for (int round = 0; round < particle.least && !starts.empty(); ++round) {
      if (std::exchange(starts, afterOne(particle, starts)) == starts) {
        break;
      }
    }
    Positions ends = starts;
    for (int round = particle.least; round < particle.most && !starts.empty(); ++round) {
      starts = afterOne(particle, starts);
      std::erase_if(starts, [&](std::size_t position) { return !ends.insert(position).second; });
    }
    return ends;
  }

  /// How many children some way has got through, and the names that could come next there.
  std::size_t furthest() const { return furthest_; }
  const std::vector<std::string>& expected() const { return expected_; }
  /// The declaration or, if there is none, the wildcard that takes a child before the furthest.
  const Particle* leafOf(std::size_t child) const { return declared_[child]; }

private:
  bool takes(const Particle& leaf, std::size_t position) {
    const bool isElement = leaf.kind == Particle::Kind::Element;
    const Node* child = position < children_.size() ? children_[position].get() : nullptr;
    if (child != nullptr && (isElement ? child->name == leaf.name : leaf.wildcard.admits(child->name.space))) {
      if (isElement || declared_[position] == nullptr) {
        declared_[position] = &leaf;
      }
      if (position >= furthest_) {
        furthest_ = position + 1;
        expected_.clear();
      }
      return true;
    }
    const bool differsInNamespace = child != nullptr && child->name.local == leaf.name.local;
    const std::string name =
        inQuotes(differsInNamespace ? "{" + leaf.name.space + "}" + leaf.name.local : leaf.name.local);
    if (position == furthest_ && isElement) {
      addOnce(expected_, name);
    }
    return false;
  }

  std::optional<std::size_t> afterAll(const Particle& all, std::size_t position) {
    std::map<const Particle*, int> counts;
    for (bool hasMoved = true; std::exchange(hasMoved, false);) {
      for (const Particle& part : all.parts) {
        const auto takesNext = [&](const Particle& leaf) { return !leaf.isBarred() && takes(leaf, position); };
        if (counts[&part] < part.most && (part.parts.empty() ? takesNext(part) : llvm::any_of(part.parts, takesNext))) {
          ++counts[&part];
          ++position;
          hasMoved = true;
        }
      }
    }
    const bool isComplete = llvm::all_of(all.parts, [&](const Particle& part) { return counts[&part] >= part.least; });
    return isComplete ? std::optional(position) : std::nullopt;
  }

  Positions afterOne(const Particle& particle, const Positions& starts) {
    Positions ends;
    if (particle.kind == Particle::Kind::Choice) {
      for (const Particle& part : particle.parts) {
        ends.merge(after(part, starts));
      }
    } else if (particle.kind == Particle::Kind::Sequence && !particle.isUnordered) {
      ends = starts;
      for (const Particle& part : particle.parts) {
        ends = after(part, ends);
      }
    } else {
      for (const std::size_t start : starts) {
        const std::optional<std::size_t> end = particle.isUnordered     ? afterAll(particle, start)
                                               : takes(particle, start) ? std::optional(start + 1)
                                                                        : std::nullopt;
        if (end) {
          ends.insert(*end);
        }
      }
    }
    return ends;
  }

  const std::vector<std::unique_ptr<Node>>& children_;
  std::vector<const Particle*> declared_;
  std::size_t furthest_ = 0;
  std::vector<std::string> expected_;
};

class Validator {
public:
  explicit Validator(Contents& contents) : contents_(contents) {}

  Validation result;

  void element(const Node& node, const Type& declared, Occurrence& occurrence) {
    occurrence.type = &declared;
    occurrence.isSpelled = true;
    occurrence.text = [&node] { return Expr::string(node.text.value); };
    const Type& type = *variantOf(node, declared);
    if (type.isUnknown) {
      return;
    }
    judge({type.unmodelled, Expr::boolean(type.unmodelled.empty()), Expr()}, inQuotes(node.name.local), node.place);
    attributes(node, type, occurrence);
    if (isNil(node) && (!type.opaque || declared.declaration != nullptr)) {
      occurrence.isNil = Expr();
      if (!declared.nillable || !node.children.empty() || !node.text.value.empty()) {
        fail(node.place,
             inQuotes(node.name.local) + (declared.nillable ? " is nil but has content" : " cannot be nil"));
      }
      return;
    }
    children(node, type, occurrence);
    if (type.text) {
      text(node.name.local, textOrDefault(node, declared.declaration), *type.text, node.place);
    } else if (!type.mixed && !type.opaque && !node.text.isBlank()) {
      fail(node.place, inQuotes(node.name.local) + " cannot hold text");
    }
  }

  void children(const Node& node, const Type& type, Occurrence& occurrence) {
    static const Particle anything{Particle::Kind::Any, 0, unbounded};
    ContentMatcher matcher(node);
    const bool fits = matcher.after(type.opaque ? anything : type.content, {0}).contains(node.children.size());
    for (std::size_t index = 0; index < matcher.furthest(); ++index) {
      const Node& child = *node.children[index];
      const Particle* leaf = matcher.leafOf(index);
      const Type* own = contents_.admission(type, *leaf, child.name).type;
      if (own == nullptr) {
        fail(child.place, inQuotes(child.name.local) + " is abstract");
      } else if (leaf->wildcard.processing != Wildcard::Processing::Skip) {
        element(child, *own, occurrence.children.emplace_back(Occurrence{child.name}));
      }
    }
    const std::string expected = join(matcher.expected(), " or ");
    if (!fits && matcher.furthest() == node.children.size()) {
      fail(node.place, inQuotes(node.name.local) + " lacks " + (expected.empty() ? "an element" : expected));
    } else if (!fits) {
      const Node& child = *node.children[matcher.furthest()];
      fail(child.place,
           inQuotes(child.name.local) + " cannot stand here" + (expected.empty() ? "" : ", but " + expected + " can"));
    }
  }

  void judge(const Facet& facet, const std::string& subject, const Place& place) {
    if (facet.possible.isFalse()) {
      fail(place, subject + " does not meet " + facet.name);
    } else if (!facet.sure.isTrue() && !result.undecided) {
      result.undecided = {Severity::Warning, code::approximation, place,
                          "it is not known whether " + subject + " meets " + facet.name};
    }
  }

private:
  void fail(const Place& place, const std::string& message) {
    if (!result.error) {
      result.error = {Severity::Error, invalidMessage, place, message};
    }
  }

  const Type* variantOf(const Node& node, const Type& declared) {
    const Attribute* written = attributeCalled(node, names::type);
    if (written == nullptr || declared.opaque) {
      if (declared.isAbstract && written == nullptr) {
        fail(node.place, inQuotes(node.name.local) + " has an abstract type, and needs xsi:type");
      }
      return &declared;
    }
    const QName name = node.nameIn(trimmed(written->value));
    const bool isBuiltIn = isSchemaNamespace(name.space) || name.space == soapEncodingNamespace;
    std::vector<const Type*> variants = contents_.variantsOf(declared);
    llvm::append_range(variants, contents_.schemas().simpleVariantsCalled(declared, name.local));
    for (const Type* variant : variants) {
      if (variant->name == (isBuiltIn ? QName{"", name.local} : name)) {
        return variant;
      }
    }
    // SOAP's toolkits name whichever simple type they hold a value in.
    if (!declared.simple) {
      fail(node.place, inQuotes(node.name.local) + " cannot be of the type " + inQuotes(name.str()));
    }
    return &declared;
  }

  void attributes(const Node& node, const Type& type, Occurrence& occurrence) {
    for (const Attribute& attribute : node.attributes) {
      const QName name = attributeName(attribute.name);
      const Type* own = contents_.admissionOfAttribute(type, name).type;
      if (own != nullptr && own->text) {
        text(name.local, attribute.value, *own->text, attribute.place);
        occurrence.children.push_back({.name = name,
                                       .type = own,
                                       .text = [&attribute] { return Expr::string(attribute.value); },
                                       .isSpelled = true});
      } else if (own == nullptr && attribute.name.local == "href" && attribute.value.starts_with('#')) {
        throw Error(code::unsupported, attribute.place, "the references of SOAP's encoding are not followed");
      } else if (own == nullptr && attribute.name.space != instanceNamespace &&
                 attribute.name.local != "encodingStyle") {
        fail(attribute.place, inQuotes(node.name.local) + " has no attribute " + inQuotes(attribute.name.str()));
      }
    }
    for (const AttributeUse& use : type.attributes) {
      if (use.required && attributeCalled(node, attributeName(use.name)) == nullptr) {
        fail(node.place, inQuotes(node.name.local) + " lacks the attribute " + inQuotes(use.name.local));
      }
    }
  }

  void text(const std::string& name, const std::string& value, const SimpleType& type, const Place& place) {
    for (const Facet& facet : locatedAt(place, [&] { return unsureFacets(type, value); })) {
      judge(facet, name + " = " + inQuotes(value), place);
    }
  }

  Contents& contents_;
};

} // namespace

bool isNil(const Node& element) {
  const Attribute* nil = attributeCalled(element, names::nil);
  return nil != nullptr && parseValue(Domain::Truth, nil->value) == Value(true);
}

const Attribute* attributeCalled(const Node& element, const QName& name) {
  return element.attributeCalled({name.space, name.local.substr(1)});
}

std::string textOrDefault(const Node& element, const Node* declaration) {
  const bool isDefaulted = element.text.value.empty() && declaration != nullptr;
  return isDefaulted ? (*declaration)["default"] + (*declaration)["fixed"] : element.text.value;
}

Validation validate(const Node& element, const Type& type, bool isHolder, Contents& contents) {
  Validator validator(contents);
  Occurrence root{.type = &type};
  if (!isHolder) {
    validator.element(element, type, root);
  } else if (!type.opaque) {
    validator.children(element, type, root);
  }
  validator.judge(identityOf(root, Rest::IsGiven, contents.schemas()), inQuotes(element.name.local), element.place);
  return validator.result;
}

} // namespace lowerc::xml
