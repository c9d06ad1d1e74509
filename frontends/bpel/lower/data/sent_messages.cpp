#include "frontends/bpel/lower/data/sent_messages.h"

#include "frontends/common/trees/texts.h"
#include "frontends/common/xsd/instances.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;

namespace {

class RecordReader {
public:
  RecordReader(const Model& model, const State& state, xml::Schemas& schemas)
      : model_(model), state_(state), schemas_(schemas) {}

  std::optional<xml::Markup> partOf(const Piece& part, Warnings& warnings) const {
    xml::QName name = part.rootName();
    const xml::Type* type = part.declared;
    if (!part.element.empty() && type->declaration != nullptr) {
      const std::optional<xml::Sketch> substitute = markerOf(part, xml::names::substitute);
      const std::string wanted = substitute ? substitute->text.value_or("") : name.str();
      const std::vector<const xml::Node*> members = schemas_.substitutesOf(*type->declaration);
      const auto named =
          llvm::find_if(members, [&](const xml::Node* each) { return schemas_.nameOf(*each).str() == wanted; });
      // An abstract head is not among them.
      if (const xml::Node* member = named != members.end() ? *named : members.empty() ? nullptr : members.back()) {
        name = schemas_.nameOf(*member);
        if (member != type->declaration) {
          type = &schemas_.typeOfDeclaration(member);
        }
      }
    }
    return xml::InstanceWriter(schemas_.contents())
        .write(name, *type, sketchOf(part), part.store->message->name.local, part.store->origin.place, warnings);
  }

private:
  Value valueOf(const Expr& field) const { return evaluate(model_, state_, field); }

  xml::Sketch::Items itemsOf(const Piece& parent, const xml::QName& name) const {
    const Piece& first = *parent.children.at({name});
    xml::Sketch::Items items;
    if (first.countField) {
      items.least = items.most =
          static_cast<int>(valueOf(*first.countField).number().toInt64().value_or(xml::unbounded));
    }
    for (const auto& [step, item] : parent.children) {
      if (step.name != name || step.position == Step::anyItem || !item->needs.presence) {
        continue;
      }
      const bool isThere = first.countField ? step.position <= items.least
                           : item->bitField ? valueOf(*item->bitField).truth()
                                            : item->facts.mayExist;
      if (!isThere) {
        items.most = std::min(items.most, step.position - 1);
      } else {
        items.least = std::max(items.least, step.position);
        items.known.resize(step.position);
        items.known.back() = sketchOf(*item);
      }
    }
    return items;
  }

  std::optional<xml::Sketch> markerOf(const Piece& piece, const xml::QName& name) const {
    const xml::Sketch::Items items = piece.children.contains({name}) ? itemsOf(piece, name) : xml::Sketch::Items();
    return items.least == 0 ? std::nullopt : std::optional(items.known.empty() ? xml::Sketch() : items.known.front());
  }

  xml::Sketch sketchOf(const Piece& piece) const {
    xml::Sketch sketch;
    if (piece.textField) {
      sketch.text = valueOf(xml::asString(*piece.textField)).string();
      sketch.isNumber = piece.textField->sort().isNumeric();
    }
    sketch.isTextSplit = markerOf(piece, xml::names::splitText).has_value();
    if (const std::optional<xml::Sketch> nil = markerOf(piece, xml::names::nil)) {
      sketch.nil = nil->text.value_or(sketch.text == "" ? "true" : "false");
    }
    if (const std::optional<xml::Sketch> type = markerOf(piece, xml::names::type)) {
      const std::string written = type->text.value_or("");
      sketch.type = written.substr(written.find(':') + 1);
    }
    for (const xml::QName& name : piece.lists) {
      if (!xml::names::isOfNodes(name) || name == xml::names::nil || name == xml::names::type) {
        continue;
      }
      if (xml::Sketch::Items items = itemsOf(piece, name); items.least > 0 || items.most < xml::unbounded) {
        sketch.lists[name] = std::move(items);
      }
    }
    return sketch;
  }

  const Model& model_;
  const State& state_;
  xml::Schemas& schemas_;
};

bool isSentBy(const Store& record, const Rule& rule) {
  const std::optional<Expr>& isThere = record.root->bitField;
  const auto fills = [&](const Effect& each) {
    return each.kind == Effect::Kind::Assign && each.field == isThere->id();
  };
  return record.isSeenByPartner && record.root->name.starts_with("sent.") && isThere &&
         llvm::any_of(rule.effects, fills);
}

} // namespace

std::string writeSentMessage(Pieces& pieces, const SchemasOfObjects& schemas, const Model& model, const Rule& rule,
                             const State& after, Warnings& warnings) {
  if (llvm::none_of(rule.events, [](const Event& each) { return each.name == "send" || each.name == "answer"; })) {
    return "";
  }
  const auto found = llvm::find_if(pieces.stores(), [&](const auto& each) { return isSentBy(each.second, rule); });
  if (found == pieces.stores().end()) {
    return "";
  }
  const Store& record = found->second;
  const RecordReader reader(model, after, *schemas.at(record.object));
  const std::vector<Piece*> parts = record.parts();
  xml::Markup whole{record.message->name};
  for (const Piece* part : parts) {
    const std::optional<xml::Markup> markup = reader.partOf(*part, warnings);
    if (!markup) {
      return "";
    }
    whole.children.push_back(*markup);
  }
  return xml::writeMarkup(parts.size() == 1 && !parts.front()->element.empty() ? whole.children.front() : whole);
}

} // namespace lowerc::bpel
