#include "frontends/common/xsd/validity.h"
#include "frontends/conversation/messages/messages.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;
using xml::Node;

namespace {

bool isEnvelope(const Node& root) {
  return root.name == xml::QName{"http://schemas.xmlsoap.org/soap/envelope/", "Envelope"} ||
         root.name == xml::QName{"http://www.w3.org/2003/05/soap-envelope", "Envelope"};
}

class ArgumentReader {
public:
  explicit ArgumentReader(const Model& model) : model_(model) {}

  std::map<std::string, Value> arguments;

  void element(const Part& part, const Node& node) {
    set(part.presence, Value(true));
    set(part.content, Value(!isNil(node)));
    if (part.value != nullptr && !node.children.empty()) {
      throw Error(code::unsupported, node.place,
                  "a rule reads the value of " + inQuotes(node.name.local) + ", which holds elements");
    }
    if (!isNil(node) || part.content == nullptr) {
      text(part, textOrDefault(node, part.family != nullptr ? part.family->declaration : nullptr), node.place);
    }
    for (const Family& family : part.families) {
      const xml::Attribute* attribute = xml::isAttribute(family.name) ? attributeCalled(node, family.name) : nullptr;
      if (attribute != nullptr) {
        set(family.slots.front().presence, Value(true));
        text(family.slots.front(), attribute->value, attribute->place);
      }
      const std::vector<const Node*> children = node.childrenCalled(family.name);
      for (const auto& [slot, child] : llvm::zip(family.slots, children)) {
        element(slot, *child);
      }
    }
  }

private:
  void set(const Datum* datum, const Value& value) {
    if (datum != nullptr) {
      arguments[datum->name] = value;
    }
  }

  void text(const Part& part, const std::string& written, const Place& place) {
    if (part.value == nullptr) {
      return;
    }
    const xml::SimpleType type = part.textType();
    std::optional<Value> value = xml::parseValue(domainOf(type), xml::normalized(type, written));
    if (!value) {
      throw Error(code::unsupported, place,
                  "a rule reads " + inQuotes(written) + ", which is beyond the numbers and dates that a model has");
    }
    if (const Sort& sort = part.value->sort; sort.is(Sort::Kind::Enum)) {
      const std::vector<std::string>& members = model_.enumerations[sort.id].members;
      value = EnumMember{sort.id, static_cast<int>(llvm::find(members, value->string()) - members.begin())};
    }
    set(part.value, *value);
  }

  const Model& model_;
};

} // namespace

RecordedMessage::RecordedMessage(const std::string& path) : root_(xml::parseFile(path)) {
  if (!isEnvelope(*root_)) {
    return;
  }
  holder_ = root_->first("Body");
  if (holder_ == nullptr) {
    throw Error(code::invalidDocument, root_->place, "the envelope has no <Body>");
  }
  if (const Node* fault = holder_->first("Fault")) {
    isFault_ = true;
    for (const std::unique_ptr<Node>& child : fault->children) {
      if (child->name.local == "detail" || child->name.local == "Detail") {
        holder_ = child.get();
      }
    }
  }
}

const Node* RecordedMessage::as(const Document& document) const {
  if (holder_ == nullptr) {
    const bool takesAny = document.isBare && document.type->type->opaque;
    return root_->name == document.root || takesAny ? root_.get() : nullptr;
  }
  if (document.isBare) {
    return document.isFault == isFault_ ? holder_ : nullptr;
  }
  const std::vector<const Node*> found = holder_->childrenCalled(document.root);
  // Only the detail of a fault, and the references of SOAP's encoding, can stand beside the message.
  const auto isOther = [](const std::unique_ptr<Node>& child) { return child->find("id") == nullptr; };
  return found.size() == 1 && (isFault_ || llvm::none_of(llvm::drop_begin(holder_->children), isOther)) ? found.front()
                                                                                                        : nullptr;
}

const Node& RecordedMessage::payload() const {
  return holder_ == nullptr ? *root_ : holder_->children.size() == 1 ? *holder_->children.front() : *holder_;
}

std::map<std::string, Value> argumentsOf(const Node& element, const History& history, const Model& model) {
  ArgumentReader reader(model);
  for (const Datum& datum : history.data) {
    reader.arguments[datum.name] = Value::defaultOf(datum.sort);
  }
  reader.element(history.message, element);
  return reader.arguments;
}

} // namespace lowerc::conversation
