#include "frontends/conversation/automaton/observations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::conversation {

using namespace ir;
using xml::Particle;

namespace {

void addLeadingParts(Histories& histories, Part& part, std::size_t count, std::vector<Expr>& found) {
  if (part.type->text) {
    found.push_back(histories.valueOf(part).parameter());
  }
  const Particle& content = histories.contents().ofAnyVariant(*part.type);
  std::set<xml::QName> names;
  for (const bool wantsAttributes : {false, true}) {
    xml::forEachLeaf(content, [&](const Particle& leaf) {
      if (found.size() >= count || leaf.kind != Particle::Kind::Element ||
          xml::isAttribute(leaf.name) != wantsAttributes || xml::occurrencesOf(content, leaf.name).most != 1 ||
          !names.insert(leaf.name).second) {
        return;
      }
      const xml::Node* definition = histories.contents().typeOf(leaf).definition;
      for (const Part* outer = &part; outer != nullptr; outer = outer->parent()) {
        if (definition != nullptr && outer->type->definition == definition) {
          return;
        }
      }
      addLeadingParts(histories, histories.family(part, leaf.name).slots.front(), count, found);
    });
  }
}

/// Null if the message has no such part.
Part* partAt(Histories& histories, Part& parent, llvm::StringRef path) {
  if (path.empty()) {
    return &parent;
  }
  const std::pair<llvm::StringRef, llvm::StringRef> written = path.split('/').first.split('[');
  int position = 1;
  if (!written.second.empty() && written.second.drop_back().getAsInteger(10, position)) {
    return nullptr;
  }
  Part* child = nullptr;
  xml::forEachLeaf(histories.contents().ofAnyVariant(*parent.type), [&](const Particle& leaf) {
    if (child == nullptr && leaf.kind == Particle::Kind::Element && leaf.name.local == written.first) {
      Family& family = histories.family(parent, leaf.name);
      family.needsAll = true;
      llvm::for_each(family.slots, [&](Part& slot) { child = slot.index + 1 == position ? &slot : child; });
    }
  });
  return child != nullptr ? partAt(histories, *child, path.split('/').second) : nullptr;
}

} // namespace

std::vector<Expr> leadingParts(Histories& histories, History& history, std::size_t count) {
  std::vector<Expr> found;
  if (count > 0) {
    addLeadingParts(histories, history.message, count, found);
  }
  return found;
}

std::vector<Reflection> reflect(const std::vector<std::string>& names, Histories& histories, Builder& builder,
                                Id conversation) {
  std::vector<Reflection> reflections;
  for (const std::string& name : std::set(names.begin(), names.end())) {
    for (History& history : histories.all()) {
      const std::string& type = history.type->name;
      const bool isOfType = name == type || name.starts_with(type + ".");
      Part* part =
          isOfType ? partAt(histories, history.message, llvm::StringRef(name).substr(type.size() + 1)) : nullptr;
      if (part == nullptr) {
        continue;
      }
      const Origin origin{history.type->place, builder.addElement("variable", name, history.type->place, none)};
      const bool hasValue = part->type->text.has_value();
      const Expr isThere = builder.addField(conversation, name + "?", Sort::boolean(), origin);
      reflections.push_back(
          {&history, isThere, hasValue ? histories.hasContent({}, *part) : histories.isPresent({}, *part)});
      if (hasValue) {
        const Datum& datum = histories.valueOf(*part);
        const Expr field = builder.addField(conversation, name, datum.sort, origin);
        builder.model().fields[field.id()].definedWhen = isThere;
        reflections.push_back({&history, field, datum.parameter()});
      }
    }
  }
  return reflections;
}

} // namespace lowerc::conversation
