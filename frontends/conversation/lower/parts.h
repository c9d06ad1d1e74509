// The parts of messages that rules and properties mention, and their fields. Both come to be as they are asked for.
#pragma once

#include "frontends/common/xsd/content.h"
#include "frontends/common/xsd/lexical.h"
#include "frontends/conversation/read/service.h"
#include "ir/build/builder.h"

#include <list>

namespace lowerc::conversation {

/// A field of a message type's class, and the parameter of the same name of each rule that sends one.
struct Datum {
  std::string name;
  ir::Sort sort;
  ir::Id field = ir::none;
  /// Its copy in `conversation`, if something reads the last message.
  std::optional<ir::Expr> last;

  ir::Expr parameter() const { return ir::Expr::variable(name, sort); }
};

struct Family;
struct History;

/// An element or attribute of a message, or the message itself.
struct Part {
  History* history = nullptr;
  /// Null for the message.
  Family* family = nullptr;
  /// Among those of its name, from 0.
  int index = 0;
  std::string path;
  const xml::Type* type = nullptr;
  ir::Id element = ir::none;
  /// Null if it is there whenever its parent has content.
  Datum* presence = nullptr;
  /// That it is there and not nil; null if it cannot be nil.
  Datum* content = nullptr;
  /// Null unless its text is read.
  Datum* value = nullptr;
  /// Null unless a rule reads a `float` or `double` that can be such. The value then has only the sign of an infinity.
  Datum* isNaN = nullptr;
  Datum* isInfinite = nullptr;
  /// Whether a property reads the value, which knows only finite numbers.
  bool isObserved = false;
  std::list<Family> families;
  /// The elements of a recorded conversation that stand here.
  std::vector<const xml::Node*> recorded;

  Part* parent() const;
  /// That of its text, which is any string for `anyType`.
  xml::SimpleType textType() const {
    return type->text.value_or(xml::SimpleType{.builtIn = type->isUnknown ? "" : "string"});
  }
};

/// The children of one name.
struct Family {
  Part* parent = nullptr;
  xml::QName name;
  xml::Occurs occurs;
  ir::Place place;
  const xml::Node* declaration = nullptr;
  std::list<Part> slots;
  /// The places in rules that each need one of them as a witness.
  std::set<std::vector<const void*>> witnesses;
  /// Whether some rule depends on more than the witnesses that it needs.
  bool needsAll = false;
};

/// The messages of one type.
struct History {
  const MessageType* type = nullptr;
  /// The root element that all its documents have, if they agree.
  xml::QName root;
  ir::Id owner = ir::none;
  Part message;
  std::list<Datum> data;
  /// Its number among all messages, from 1. It is no parameter.
  Datum* position = nullptr;
  /// Fields of `conversation`, each with what a message adds to it in terms of its parameters.
  std::vector<std::pair<ir::Expr, ir::Expr>> totals;
};

/// One message.
struct Holder {
  enum class Kind { Sent, Earlier, Last };

  Kind kind = Kind::Sent;
  /// For `Earlier`.
  ir::Expr object;

  static Holder last() { return {Kind::Last}; }
  bool operator==(const Holder& other) const = default;
};

template <class Tree, class See>
void forEachSlot(Tree& part, const See& see) {
  see(part);
  for (auto& family : part.families) {
    for (auto& slot : family.slots) {
      forEachSlot(slot, see);
    }
  }
}

class Histories {
public:
  /// For a recording, each element has as many slots as it needs.
  Histories(ir::Builder& builder, ir::Id conversation, xml::Contents& contents, int repeats, bool isForRecording)
      : builder_(builder), conversation_(conversation), contents_(contents), repeats_(repeats),
        isForRecording_(isForRecording) {}

  int repeats() const { return repeats_; }
  History& add(const Document& document);
  History& of(const MessageType& type) { return *byType_.at(&type); }
  std::list<History>& all() { return histories_; }
  xml::Contents& contents() { return contents_; }
  const ir::Model& model() { return builder_.model(); }

  /// The content model of the part must have the name.
  Family& family(Part& parent, const xml::QName& name);
  /// Throws for an element that holds others.
  Datum& valueOf(Part& part);
  /// Adds `isNaN` and `isInfinite` where the part's type has such values.
  void addSpecialValues(Part& part);

  ir::Expr read(const Holder& holder, Datum& datum, History& history);
  ir::Expr isPresent(const Holder& holder, const Part& part);
  /// That it is there and not nil.
  ir::Expr hasContent(const Holder& holder, const Part& part);
  ir::Expr positionOf(const Holder& holder, History& history);
  /// The field that counts all messages, if positions are read.
  const std::optional<ir::Expr>& length() const { return length_; }
  /// The sum over the history of what each message adds.
  ir::Expr totalOf(History& history, const ir::Expr& addend);

private:
  Datum& addDatum(const Part& part, const std::string& name, const ir::Sort& sort);
  ir::Sort sortOf(const Part& part);
  int slotsFor(const Family& family, const xml::Type& type) const;
  void addSlot(Family& family, const xml::Type& type);

  ir::Builder& builder_;
  ir::Id conversation_;
  xml::Contents& contents_;
  int repeats_;
  bool isForRecording_;
  std::list<History> histories_;
  std::map<const MessageType*, History*> byType_;
  std::map<std::vector<std::string>, ir::Sort> enumerations_;
  std::optional<ir::Expr> length_;
  int slots_ = 0;
};

} // namespace lowerc::conversation
