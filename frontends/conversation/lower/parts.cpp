#include "frontends/conversation/lower/parts.h"

#include "frontends/common/xsd/facets.h"
#include "ir/core/ranges.h"

namespace lowerc::conversation {

using namespace ir;
using xml::Particle;

namespace {

std::string typeNameOf(const xml::Type& type) {
  if (type.definition != nullptr && !type.name.empty()) {
    return type.name.local;
  }
  return type.text && !type.text->builtIn.empty() ? "xsd:" + type.text->builtIn : "xsd:anyType";
}

/// Rules call their objects and bound variables so.
bool isReservedName(const std::string& name) {
  return name == "conversation" || name == "rules" ||
         (name.starts_with('m') && name.find_first_not_of("0123456789", 1) == std::string::npos);
}

std::string below(const Part& part, const std::string& step) {
  return part.path.empty() ? step : part.path + "/" + step;
}

} // namespace

Part* Part::parent() const {
  return family != nullptr ? family->parent : nullptr;
}

History& Histories::add(const Document& document) {
  const MessageType& type = *document.type;
  if (byType_.contains(&type)) {
    History& known = of(type);
    if (known.root != document.root) {
      known.root = xml::QName();
    }
    return known;
  }
  History& history = histories_.emplace_back(History{&type, document.root});
  byType_[&type] = &history;
  const Id element = builder_.addElement("message", type.name, type.place, none, Shape::Message);
  history.owner = builder_.addClass(type.name, {type.place, element});
  history.message = {.history = &history, .type = type.type, .element = element};
  return history;
}

Datum& Histories::addDatum(const Part& part, const std::string& name, const Sort& sort) {
  History& history = *part.history;
  const Expr field =
      builder_.addFieldTo(Expr::variable("m", Sort::ref(history.owner)), isReservedName(name) ? "./" + name : name,
                          sort, {builder_.model().outline[part.element].place, part.element});
  return history.data.emplace_back(Datum{builder_.model().fields[field.id()].name, sort, field.id()});
}

int Histories::slotsFor(const Family& family, const xml::Type& type) const {
  int nesting = 0;
  for (const Part* outer = family.parent; outer != nullptr; outer = outer->parent()) {
    nesting += type.definition != nullptr && outer->type->definition == type.definition ? 1 : 0;
  }
  constexpr int fewEnough = 8;
  int count = family.occurs.most <= fewEnough ? family.occurs.most : std::max(repeats_, family.occurs.least);
  count = nesting > repeats_ ? 0 : isForRecording_ ? std::min(count, 1) : count;
  for (const xml::Node* node : family.parent->recorded) {
    count = std::max(count, countOf(node->childrenCalled(family.name)));
  }
  return std::min(count, family.occurs.most);
}

void Histories::addSlot(Family& family, const xml::Type& type) {
  constexpr int mostSlots = 5000;
  if (++slots_ > mostSlots && !isForRecording_) {
    throw Error(code::limit, {},
                "the rules mention more than " + std::to_string(mostSlots) +
                    " parts of messages; lower --bound repeats, or write paths without //");
  }
  const Part& parent = *family.parent;
  const int index = countOf(family.slots);
  const std::string name = family.name.local + (family.occurs.most > 1 ? "[" + std::to_string(index + 1) + "]" : "");
  Part& slot = family.slots.emplace_back(Part{parent.history, &family, index, below(parent, name), &type});
  slot.element = builder_.addElement("part", name, family.place, parent.element);
  builder_.model().outline[slot.element].attributes = {{attribute::type, typeNameOf(type)}};
  if (index >= family.occurs.least) {
    slot.presence = &addDatum(slot, slot.path + "?", Sort::boolean());
  }
  // Nil adds nothing to a string that may be empty anyway.
  if (type.nillable && (!type.text || !xml::isSurelyValid(*type.text, ""))) {
    slot.content = &addDatum(slot, slot.path + "/node()?", Sort::boolean());
  }
  for (const xml::Node* node : parent.recorded) {
    if (const std::vector<const xml::Node*> found = node->childrenCalled(family.name); index < countOf(found)) {
      slot.recorded.push_back(found[index]);
    }
  }
}

Family& Histories::family(Part& parent, const xml::QName& name) {
  if (Family* known = findOrNull(parent.families, [&](const Family& each) { return each.name == name; })) {
    return *known;
  }
  const Particle& content = contents_.ofAnyVariant(*parent.type);
  Family& family = parent.families.emplace_back(Family{&parent, name, xml::occurrencesOf(content, name)});
  family.place = builder_.model().outline[parent.element].place;
  std::vector<const xml::Type*> types;
  xml::forEachLeaf(content, [&](const Particle& leaf) {
    if (leaf.name == name) {
      types.push_back(&contents_.typeOf(leaf));
      family.declaration = leaf.declaration;
      if (leaf.declaration != nullptr) {
        family.place = leaf.declaration->place;
      }
    }
  });
  const xml::Type& type = *types.front();
  for (const xml::Type* other : types) {
    if (other->definition != type.definition || other->name != type.name || other->nillable != type.nillable) {
      throw Error(code::unsupported, {},
                  inQuotes(name.local) + " is declared with several types here (" + family.place.str() + ")");
    }
  }
  for (int count = slotsFor(family, type); count > 0; --count) {
    addSlot(family, type);
  }
  return family;
}

Sort Histories::sortOf(const Part& part) {
  const xml::SimpleType type = part.textType();
  const xml::Domain domain = xml::domainOf(type);
  if (domain == xml::Domain::Truth) {
    return Sort::boolean();
  }
  if (domain != xml::Domain::Text) {
    return domain == xml::Domain::Integer || domain == xml::Domain::Date ? Sort::integer() : Sort::decimal();
  }
  std::vector<std::string> members;
  for (const std::string& each : type.enumeration) {
    addOnce(members, xml::normalized(type, each));
  }
  if (members.empty() || xml::hasSeveralSpellings(type)) {
    return Sort::string();
  }
  return getOrCreate(enumerations_, members, [&] {
    const bool isNamed = part.type->definition != nullptr && !part.type->name.empty();
    const std::string name = isNamed ? part.type->name.local : part.history->type->name + "/" + part.path;
    return builder_.addEnumeration(name, members);
  });
}

Datum& Histories::valueOf(Part& part) {
  if (!part.type->text && !part.type->opaque) {
    throw Error(code::unsupported, {},
                inQuotes(part.path.empty() ? part.history->type->name : part.path) +
                    " has no simple value; name an element or attribute within it");
  }
  if (part.value == nullptr) {
    part.value = &addDatum(part, part.path.empty() ? "text()" : part.path, sortOf(part));
  }
  return *part.value;
}

void Histories::addSpecialValues(Part& part) {
  const xml::SimpleType type = part.textType();
  if (isForRecording_ || xml::domainOf(type) != xml::Domain::Float) {
    return;
  }
  if (part.isNaN == nullptr && xml::mayBeValid(type, "NaN")) {
    part.isNaN = &addDatum(part, valueOf(part).name + " is NaN", Sort::boolean());
  }
  if (part.isInfinite == nullptr && (xml::mayBeValid(type, "INF") || xml::mayBeValid(type, "-INF"))) {
    part.isInfinite = &addDatum(part, valueOf(part).name + " is infinite", Sort::boolean());
  }
}

Expr Histories::read(const Holder& holder, Datum& datum, History& history) {
  if (holder.kind != Holder::Kind::Last) {
    return holder.kind == Holder::Kind::Sent ? datum.parameter() : Expr::field(holder.object, datum.field, datum.sort);
  }
  if (!datum.last) {
    datum.last = builder_.addField(conversation_, "last " + history.type->name + "/" + datum.name, datum.sort,
                                   {history.type->place});
  }
  return *datum.last;
}

Expr Histories::isPresent(const Holder& holder, const Part& part) {
  if (part.presence != nullptr) {
    return read(holder, *part.presence, *part.history);
  }
  if (part.family == nullptr) {
    return {};
  }
  // A nil element keeps its attributes.
  return xml::isAttribute(part.family->name) ? isPresent(holder, *part.parent()) : hasContent(holder, *part.parent());
}

Expr Histories::hasContent(const Holder& holder, const Part& part) {
  return part.content != nullptr ? read(holder, *part.content, *part.history) : isPresent(holder, part);
}

Expr Histories::positionOf(const Holder& holder, History& history) {
  if (!length_) {
    length_ =
        builder_.addField(conversation_, "length", Sort::integer(), {model().objects[conversation_].origin.place});
  }
  if (holder.kind == Holder::Kind::Sent) {
    return Expr::apply(Op::Add, {*length_, Expr::number(1)});
  }
  if (history.position == nullptr) {
    history.position = &addDatum(history.message, "position()", Sort::integer());
  }
  return read(holder, *history.position, history);
}

Expr Histories::totalOf(History& history, const Expr& addend) {
  for (const auto& [field, known] : history.totals) {
    if (known == addend) {
      return field;
    }
  }
  const Sort sort = addend.sort().isWhole() ? Sort::integer() : Sort::decimal();
  return history.totals
      .emplace_back(builder_.addField(conversation_, "sum " + history.type->name, sort, {history.type->place}), addend)
      .first;
}

} // namespace lowerc::conversation
