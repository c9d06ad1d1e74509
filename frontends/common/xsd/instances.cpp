#include "frontends/common/xsd/instances.h"

#include "frontends/common/xsd/facets.h"
#include "frontends/common/xsd/validity.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace lowerc::xml {

using namespace ir;

namespace {

constexpr int deepestFilling = 48;

QName nameAdmittedBy(const Wildcard& wildcard) {
  return {wildcard.isNegated || wildcard.spaces.empty() ? "urn:lowerc:any" : *wildcard.spaces.begin(), "any"};
}

Markup fillerFor(const Wildcard& wildcard) {
  Markup filler{nameAdmittedBy(wildcard)};
  // Strict processing takes an element that has no declaration if it names its type.
  if (wildcard.processing == Wildcard::Processing::Strict) {
    filler.type = {schemaNamespace, "string"};
  }
  return filler;
}

/// A pattern may ask for leading zeros.
std::string paddedFor(const SimpleType& type, const std::string& numeral) {
  constexpr std::size_t mostZeros = 32;
  for (std::size_t zeros = 0; zeros < mostZeros; ++zeros) {
    if (std::string padded = std::string(zeros, '0') + numeral; isSurelyValid(type, padded)) {
      return padded;
    }
  }
  return numeral;
}

/// Null if the sketch does not mention the name.
const Sketch* sketchOfItem(const Sketch& parent, const QName& name, std::size_t index) {
  static const Sketch any;
  const auto items = parent.lists.find(name);
  if (items == parent.lists.end()) {
    return nullptr;
  }
  return index < items->second.known.size() ? &items->second.known[index] : &any;
}

} // namespace

std::vector<const Type*> InstanceWriter::variantsFor(const Type& type, const Sketch& sketch) {
  std::vector<const Type*> variants = contents_.variantsOf(type);
  if (const std::string wanted = sketch.type.value_or(""); !wanted.empty()) {
    std::erase_if(variants, [&](const Type* each) { return each->name.local != wanted; });
    llvm::append_range(variants, contents_.schemas().simpleVariantsCalled(type, wanted));
  } else if (sketch.type && type.name.empty()) {
    std::erase(variants, &type);
  }
  return variants.empty() ? std::vector{&type} : variants;
}

void InstanceWriter::addAdmitted(const Type& variant, const QName& name, Particle& particle) {
  for (Particle& part : particle.parts) {
    addAdmitted(variant, name, part);
  }
  const Type* type = particle.kind == Particle::Kind::Any ? contents_.admission(variant, particle, name).type : nullptr;
  if (type != nullptr) {
    Particle wildcard = particle;
    wildcard.least = wildcard.most = 1;
    const Particle named{.kind = Particle::Kind::Element, .name = name, .wildcard = particle.wildcard, .type = type};
    particle = {
        .kind = Particle::Kind::Choice, .least = particle.least, .most = particle.most, .parts = {wildcard, named}};
  }
}

const Particle& InstanceWriter::contentFor(const Type& variant, const Counts& counts) {
  const Particle* content = &contents_.of(variant);
  for (const auto& [name, count] : counts) {
    if (count <= occurrencesOf(*content, name).most) {
      continue;
    }
    Particle& wider = widened_.emplace_back(*content);
    content = &wider;
    if (variant.opaque) {
      wider.parts.push_back({.kind = Particle::Kind::Element,
                             .least = 0,
                             .most = count,
                             .name = name,
                             .type = &contents_.schemas().anyType()});
    } else if (!isAttribute(name)) {
      addAdmitted(variant, name, wider);
    } else if (const Type* type = contents_.admissionOfAttribute(variant, name).type) {
      wider.parts.push_back({.kind = Particle::Kind::Element,
                             .least = 0,
                             .name = name,
                             .wildcard = variant.attributeWildcard,
                             .type = type});
    }
  }
  return *content;
}

std::optional<InstanceWriter::Layout> InstanceWriter::layoutOf(const std::vector<const Type*>& variants,
                                                               const Counts& counts, int depth) {
  // Made-up content for a wildcard is the last resort.
  constexpr int depthOfWildcards = 8;
  const auto isUsable = [&](const Particle& leaf) {
    if (leaf.kind == Particle::Kind::Any) {
      return depth >= depthOfWildcards;
    }
    return contents_.typeOf(leaf).nillable || fitsIn(contents_.typeOf(leaf), depth - 1);
  };
  for (const Type* variant : variants) {
    if (std::optional<Children> children = arrange(contentFor(*variant, counts), counts, isUsable)) {
      return Layout{variant, std::move(*children)};
    }
  }
  return std::nullopt;
}

std::optional<InstanceWriter::Layout> InstanceWriter::layoutOfNil(const std::vector<const Type*>& variants,
                                                                  const Counts& counts) {
  for (const Type* variant : variants) {
    Children attributes;
    int chosen = 0;
    for (const Particle& each : contentFor(*variant, counts).parts) {
      const bool isMentioned = counts.contains(each.name);
      if (isAttribute(each.name) && (isMentioned ? counts.at(each.name) : each.least) > 0) {
        attributes.push_back(&each);
        chosen += isMentioned ? 1 : 0;
      }
    }
    if (chosen == llvm::count_if(counts, [](const auto& entry) { return entry.second > 0; })) {
      return Layout{variant, attributes};
    }
  }
  return std::nullopt;
}

/// Breadth first, from the fewest that the sketch and the type allow of each name.
Counts InstanceWriter::countsFor(const std::vector<const Type*>& variants, const Sketch& sketch) {
  constexpr std::size_t mostTries = 200;
  std::vector<Counts> tries(1);
  std::vector<QName> open;
  for (const auto& [name, items] : sketch.lists) {
    const bool isOpen = items.least < items.most;
    const int required =
        isOpen && variants.size() == 1 ? occurrencesOf(contents_.of(*variants.front()), name).least : 0;
    tries.front()[name] = std::clamp(required, items.least, std::max(items.least, items.most));
    if (isOpen) {
      open.push_back(name);
    }
  }
  for (std::size_t next = 0; !open.empty() && next < std::min(tries.size(), mostTries); ++next) {
    const auto allows = [&](const Type* variant) {
      return arrange(contentFor(*variant, tries[next]), tries[next], [](const Particle& /*leaf*/) { return true; })
          .has_value();
    };
    if (llvm::any_of(variants, allows)) {
      return tries[next];
    }
    for (const QName& name : open) {
      Counts more = tries[next];
      if (++more[name] <= sketch.lists.at(name).most && !llvm::is_contained(tries, more)) {
        tries.push_back(std::move(more));
      }
    }
  }
  return tries.front();
}

bool InstanceWriter::fitsIn(const Type& type, int depth) {
  if (type.simple || depth < 0) {
    return type.simple;
  }
  return getOrCreate(fits_, {&type, depth}, [&] { return layoutOf(variantsFor(type, {}), {}, depth).has_value(); });
}

std::string InstanceWriter::textOf(const Type& type, const Sketch& sketch) {
  if (sketch.text) {
    return *taken_[&type]
                .insert(sketch.isNumber && type.text ? paddedFor(*type.text, *sketch.text) : *sketch.text)
                .first;
  }
  if (!type.text) {
    return "";
  }
  if (type.text->builtIn == "ID" && type.text->restrictions.empty()) {
    return "id" + std::to_string(++identifiers_);
  }
  const SimpleType& text = *type.text;
  const std::string& example = getOrCreate(examples_, &type, [&] { return exampleText(text); });
  if (constraints_ == 0) {
    return example;
  }
  std::set<std::string>& taken = taken_[&type];
  return *taken.insert(exampleBeside(text, taken).value_or(example)).first;
}

void InstanceWriter::addChildren(const Children& children, const Sketch& sketch, int depth, Markup& parent) {
  std::map<QName, std::size_t> used;
  for (const Particle* leaf : children) {
    const Sketch* own = sketchOfItem(sketch, leaf->name, used[leaf->name]++);
    const Markup filler = fillerFor(leaf->wildcard);
    const QName name = leaf->name.local.ends_with('*')
                           ? filler.name
                           : QName{leaf->name.space, leaf->name.local.substr(isAttribute(leaf->name) ? 1 : 0)};
    if (leaf->kind == Particle::Kind::Any) {
      parent.children.push_back(filler);
    } else if (isAttribute(leaf->name)) {
      parent.attributes.emplace_back(name, textOf(contents_.typeOf(*leaf), own != nullptr ? *own : Sketch()));
    } else {
      parent.children.push_back(element(name, contents_.typeOf(*leaf), own, depth - 1));
    }
  }
}

Markup InstanceWriter::element(const QName& name, const Type& type, const Sketch* sketch, int depth) {
  constexpr int mostElements = 200'000;
  if (++elements_ > mostElements) {
    throw Error(code::limit, {}, "it needs more than " + std::to_string(mostElements) + " elements");
  }
  const Sketch least{.nil = sketch == nullptr && !fitsIn(type, depth) ? std::optional("true") : std::nullopt};
  const Sketch& own = sketch != nullptr ? *sketch : least;
  const std::vector<const Type*> variants = variantsFor(type, own);
  // Where a model asks for no more than the text, an empty one stands for a nil element.
  const bool standsForNil =
      own.text == "" && type.nillable && type.text && !type.valueIfEmpty && !isSurelyValid(*type.text, "");
  const std::string nil = own.nil.value_or(standsForNil ? "true" : "");
  const bool isNil = nil == "true" || nil == "1";
  const Counts counts = countsFor(variants, own);
  std::optional<Layout> layout = isNil ? layoutOfNil(variants, counts) : std::nullopt;
  for (depth = -1; !layout && depth < deepestFilling;) {
    layout = layoutOf(variants, counts, ++depth);
  }
  if (!layout) {
    throw Error(code::invalidDocument, {}, "its schema allows no finite " + inQuotes(name.local));
  }
  Markup markup{name, layout->variant != &type || own.type ? layout->variant->name : QName()};
  const llvm::SaveAndRestore<int> within(constraints_, constraints_ + (hasIdentityConstraints(type) ? 1 : 0));
  addChildren(layout->children, own, depth, markup);
  if (!nil.empty()) {
    markup.attributes.emplace_back(QName{instanceNamespace, "nil"}, nil);
  }
  markup.text = isNil ? "" : textOf(*layout->variant, own);
  markup.isIndented = !own.text;
  markup.isTextSplit = own.isTextSplit;
  return markup;
}

std::optional<Markup> InstanceWriter::write(const QName& name, const Type& type, const Sketch& sketch,
                                            const std::string& message, const Place& place, Warnings& warnings) try {
  identifiers_ = 0;
  taken_.clear();
  widened_.clear();
  elements_ = 0;
  Markup markup = element(name, type, &sketch, 0);
  if (const Validation validation = validate(*parseDocument(message, writeMarkup(markup)), type, false, contents_);
      validation.error) {
    warnings.add(code::approximation, place,
                 "one " + message + " that is shown is not valid: " + validation.error->message);
  }
  return markup;
} catch (const Error& error) {
  warnings.add(error.diagnostic().code, place, inQuotes(message) + " cannot be written out: " + error.what());
  return std::nullopt;
}

} // namespace lowerc::xml
