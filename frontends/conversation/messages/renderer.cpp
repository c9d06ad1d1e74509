#include "frontends/conversation/messages/messages.h"

namespace lowerc::conversation {

using namespace ir;

xml::Sketch Renderer::sketchOf(const Part& part, const Bindings& choices) const {
  const Model& model = histories_.model();
  xml::Sketch sketch;
  if (!evaluate(model, {}, histories_.hasContent({}, part), choices).truth()) {
    sketch.nil = "true";
  } else if (part.value != nullptr) {
    const Value value = evaluate(model, {}, part.value->parameter(), choices);
    sketch.text = value.isMember() ? model.enumerations[value.member().enumeration].members[value.member().index]
                                   : xml::spellValue(xml::domainOf(part.textType()), value);
    sketch.isNumber = value.isNumber();
  }
  for (const Family& family : part.families) {
    xml::Sketch::Items& items = sketch.lists[family.name];
    for (const Part& slot : family.slots) {
      if (evaluate(model, {}, histories_.isPresent({}, slot), choices).truth()) {
        items.known.push_back(sketchOf(slot, choices));
      }
    }
    items.least = items.most = countOf(items.known);
  }
  return sketch;
}

std::string Renderer::render(const Document& document, const Bindings& choices, Warnings& warnings) {
  const MessageType& type = *document.type;
  for (const auto& [name, value] : choices) {
    if (value.isNumber() ? !value.number().isDecimal() : value.isString() && !xml::isXmlText(value.string())) {
      warnings.add(code::approximation, type.place,
                   "a run gives " + inQuotes(name) + " of " + type.name +
                       " a value that XML cannot spell; the nearest is shown");
    }
  }
  const std::optional<xml::Markup> markup = writer_.write(
      document.root, *type.type, sketchOf(histories_.of(type).message, choices), type.name, type.place, warnings);
  return markup ? xml::writeMarkup(*markup) : "";
}

} // namespace lowerc::conversation
