// What property files see of messages: the arguments of events, and the parts of the last message of each type.
#include "frontends/common/xpath/named_values.h"
#include "frontends/conversation/lower/history_document.h"
#include "frontends/conversation/lower/sending.h"

#include <llvm/ADT/StringRef.h>

namespace lowerc::conversation {

using namespace ir;
using xml::Particle;

namespace {

void addLeadingParts(Histories& histories, Part& part, std::size_t count, std::vector<Expr>& found) {
  if (part.type->text) {
    part.isObserved = true;
    found.push_back(histories.valueOf(part).parameter());
  }
  // The attributes of a type that `xsi:type` may put in its place are no arguments.
  if (part.type->simple) {
    return;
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
      for (Part& slot : family.slots) {
        if (slot.index + 1 == position) {
          child = &slot;
        }
      }
    }
  });
  return child != nullptr ? partAt(histories, *child, path.split('/').second) : nullptr;
}

/// Evaluates a property's path on the message that is being sent.
class SentMessage : public HistoryDocument {
public:
  SentMessage(Histories& histories, History& history, Warnings& warnings)
      : HistoryDocument(histories, warnings), history_(history) {}

  xpath::Sequence variable(const xml::XPath& expr, const xpath::Context& /*context*/) override {
    if (!expr.text.empty()) {
      throw Error(code::unknownVariable, {}, "a path of a property cannot use " + inQuotes("$" + expr.text));
    }
    return {{messageOf({}, history_)}};
  }

private:
  History& history_;
};

} // namespace

std::vector<Expr> leadingParts(Histories& histories, History& history, std::size_t count) {
  std::vector<Expr> found;
  if (count > 0) {
    addLeadingParts(histories, history.message, count, found);
  }
  return found;
}

std::vector<Reflection> reflect(const std::vector<std::string>& names, Histories& histories, Builder& builder,
                                Id conversation, Warnings& warnings) {
  std::vector<Reflection> reflections;
  for (History& history : histories.all()) {
    const auto add = [&](const std::string& name, const Expr& isThere, const std::optional<Expr>& value) {
      const Origin origin{history.type->place,
                          builder.addElement("variable", name, history.type->place, none, Shape::Variable)};
      const Expr bit = builder.addField(conversation, name + "?", Sort::boolean(), origin);
      reflections.push_back({&history, bit, isThere});
      if (value) {
        const Expr field = builder.addField(conversation, name, value->sort(), origin);
        builder.model().fields[field.id()].definedWhen = bit;
        reflections.push_back({&history, field, *value});
      }
    };
    const std::string& type = history.type->name;
    std::set<std::string> plain(names.begin(), names.end());
    for (const xpath::NamedValue& named : xpath::namedValues(names, {type})) {
      plain.erase(named.name);
      SentMessage message(histories, history, warnings);
      locatedAt(history.type->place, [&] {
        const xpath::NamedValue::Result result = named.evaluate(message);
        const std::optional<Expr> value = named.use ? std::optional(result.text(*named.use).value) : std::nullopt;
        message.requireNamesFound();
        add(named.name, result.isThere, value);
      });
    }
    for (const std::string& name : plain) {
      const bool isOfType = name == type || name.starts_with(type + ".");
      Part* part =
          isOfType ? partAt(histories, history.message, llvm::StringRef(name).substr(type.size() + 1)) : nullptr;
      if (part != nullptr && part->type->text) {
        part->isObserved = true;
        add(name, histories.hasContent({}, *part), histories.valueOf(*part).parameter());
      } else if (part != nullptr) {
        add(name, histories.isPresent({}, *part), std::nullopt);
      }
    }
  }
  return reflections;
}

} // namespace lowerc::conversation
