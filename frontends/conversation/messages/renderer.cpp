#include "frontends/conversation/messages/renderer.h"

#include "frontends/xml/xsd/examples.h"
#include "frontends/xml/xsd/facets.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace lowerc::conversation {

using namespace ir;
using xml::Particle;

namespace {

constexpr int deepestFilling = 48;

Markup fillerFor(const xml::Wildcard& wildcard) {
  Markup filler{{wildcard.isNegated || wildcard.spaces.empty() ? "urn:lowerc:any" : *wildcard.spaces.begin(), "any"}};
  // Strict processing takes an element that has no declaration if it names its type.
  if (wildcard.processing == xml::Wildcard::Processing::Strict) {
    filler.type = {xml::schemaNamespace, "string"};
  }
  return filler;
}

/// A pattern may ask for leading zeros.
std::string spelledFor(const xml::SimpleType& type, const Value& value) {
  constexpr std::size_t mostZeros = 32;
  std::string plain = xml::spellValue(domainOf(type), value);
  for (std::size_t zeros = 0; value.isNumber() && zeros < mostZeros; ++zeros) {
    if (std::string padded = std::string(zeros, '0') + plain; xml::doubtsAbout(type, padded).empty()) {
      return padded;
    }
  }
  return plain;
}

const Part* slotOf(const Part* parent, const xml::QName& name, int index) {
  if (parent == nullptr) {
    return nullptr;
  }
  const auto family = llvm::find_if(parent->families, [&](const Family& each) { return each.name == name; });
  return family != parent->families.end() ? &*std::next(family->slots.begin(), index) : nullptr;
}

} // namespace

std::optional<Renderer::Layout> Renderer::layoutOf(const xml::Type& type, const xml::Counts& counts, int depth) {
  // Made-up content for a wildcard is the last resort.
  constexpr int depthOfWildcards = 8;
  const auto isUsable = [&](const Particle& leaf) {
    if (leaf.kind == Particle::Kind::Any) {
      return depth >= depthOfWildcards;
    }
    return contents_.typeOf(leaf).nillable || fitsIn(contents_.typeOf(leaf), depth - 1);
  };
  const std::vector<const xml::Type*> variants = contents_.variantsOf(type);
  for (const xml::Type* variant : variants.empty() ? std::vector{&type} : variants) {
    if (std::optional<xml::Children> children = xml::arrange(contents_.of(*variant), counts, isUsable)) {
      return Layout{variant, std::move(*children)};
    }
  }
  return std::nullopt;
}

std::optional<Renderer::Layout> Renderer::layoutOfNil(const xml::Type& type, const xml::Counts& counts) {
  for (const xml::Type* variant : contents_.variantsOf(type)) {
    xml::Children attributes;
    int chosen = 0;
    for (const Particle& each : contents_.of(*variant).parts) {
      const bool isMentioned = counts.contains(each.name);
      if (xml::isAttribute(each.name) && (isMentioned ? counts.at(each.name) : each.least) > 0) {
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

xml::Counts Renderer::chosenCounts(const Part& part) const {
  xml::Counts counts;
  for (const Family& family : part.families) {
    const auto isThere = [&](const Part& slot) { return isChosen(histories_.isPresent({}, slot)); };
    counts[family.name] = static_cast<int>(llvm::count_if(family.slots, isThere));
  }
  return counts;
}

bool Renderer::fitsIn(const xml::Type& type, int depth) {
  if (type.simple || depth < 0) {
    return type.simple;
  }
  if (!fits_.contains({&type, depth})) {
    const bool fits = layoutOf(type, {}, depth).has_value();
    fits_[{&type, depth}] = fits;
  }
  return fits_.at({&type, depth});
}

bool Renderer::isChosen(const Expr& condition) const {
  return evaluate(histories_.model(), {}, condition, choices_).truth();
}

std::string Renderer::textOf(const xml::Type& type, const Part* part) {
  if (part != nullptr && part->value != nullptr) {
    const Value value = evaluate(histories_.model(), {}, part->value->parameter(), choices_);
    const std::string text =
        value.isMember() ? histories_.model().enumerations[value.member().enumeration].members[value.member().index]
                         : spelledFor(part->textType(), value);
    return *taken_[&type].insert(text).first;
  }
  if (!type.text) {
    return "";
  }
  if (type.text->builtIn == "ID" && type.text->restrictions.empty()) {
    return "id" + std::to_string(++identifiers_);
  }
  if (!examples_.contains(&type)) {
    examples_[&type] = xml::exampleText(*type.text);
  }
  if (constraints_ == 0) {
    return examples_.at(&type);
  }
  std::set<std::string>& taken = taken_[&type];
  return *taken.insert(xml::exampleBeside(*type.text, taken).value_or(examples_.at(&type))).first;
}

void Renderer::addChildren(const xml::Children& children, const Part* part, int depth, Markup& parent) {
  xml::Counts used;
  for (const Particle* leaf : children) {
    const Part* slot = slotOf(part, leaf->name, used[leaf->name]++);
    if (leaf->kind == Particle::Kind::Any) {
      parent.children.push_back(fillerFor(leaf->wildcard));
    } else if (xml::isAttribute(leaf->name)) {
      parent.attributes.emplace_back(xml::QName{leaf->name.space, leaf->name.local.substr(1)},
                                     textOf(contents_.typeOf(*leaf), slot));
    } else {
      parent.children.push_back(element(leaf->name, contents_.typeOf(*leaf), slot, depth - 1));
    }
  }
}

Markup Renderer::element(const xml::QName& name, const xml::Type& type, const Part* part, int depth) {
  constexpr int mostElements = 200'000;
  if (++elements_ > mostElements) {
    throw Error(code::limit, {}, "it needs more than " + std::to_string(mostElements) + " elements");
  }
  Markup markup{name};
  const bool isNil = part != nullptr ? !isChosen(histories_.hasContent({}, *part)) : !fitsIn(type, depth);
  const xml::Counts counts = part != nullptr ? chosenCounts(*part) : xml::Counts();
  std::optional<Layout> layout = isNil ? layoutOfNil(type, counts) : std::nullopt;
  for (depth = -1; !layout && depth < deepestFilling;) {
    layout = layoutOf(type, counts, ++depth);
  }
  if (!layout) {
    throw Error(code::invalidDocument, {}, "its schema allows no finite " + inQuotes(name.local));
  }
  markup.type = layout->variant != &type ? layout->variant->name : xml::QName();
  const llvm::SaveAndRestore<int> within(constraints_, constraints_ + (xml::hasIdentityConstraints(type) ? 1 : 0));
  addChildren(layout->children, part, depth, markup);
  if (isNil) {
    markup.attributes.emplace_back(xml::QName{instanceNamespace, "nil"}, "true");
  } else {
    markup.text = textOf(*layout->variant, part);
  }
  return markup;
}

std::string Renderer::render(const Document& document, const Bindings& choices, Warnings& warnings) {
  choices_ = choices;
  identifiers_ = 0;
  taken_.clear();
  elements_ = 0;
  const MessageType& type = *document.type;
  for (const auto& [name, value] : choices) {
    if (value.isNumber() ? !value.number().isDecimal() : value.isString() && !isXmlText(value.string())) {
      warnings.add(code::approximation, type.place,
                   "a run gives " + inQuotes(name) + " of " + type.name +
                       " a value that XML cannot spell; the nearest is shown");
    }
  }
  return writeMarkup(element(document.root, *type.type, &histories_.of(type).message, 0));
}

} // namespace lowerc::conversation
