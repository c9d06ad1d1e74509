// A Little-JIL module as its file has it.
#pragma once

#include "ir/core/expr.h"
#include "ir/core/ranges.h"
#include "ir/core/source.h"

#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::jil {

/// An `external-object`: a Java class with some of its fields, or plain text.
struct Descriptor {
  std::string type;
  std::map<std::string, std::string> fields;
  /// Its one truth value, integer or string, if that is all there is to it.
  std::optional<ir::Value> scalar;

  /// The class without its package.
  std::string simpleName() const { return type.substr(type.find_last_of(".$") + 1); }
  auto operator<=>(const Descriptor& other) const = default;
};

struct Declaration {
  enum class Kind { In, Out, InOut, Local, Exception, Message, Channel, Resource, ResourceUse };

  Kind kind = Kind::Local;
  std::string name;
  Descriptor object;
  ir::Place place;

  bool isParameter() const { return kind <= Kind::Local; }
  bool isResource() const { return kind >= Kind::Resource; }
  bool comesIn() const { return kind == Kind::In || kind == Kind::InOut; }
  bool goesOut() const { return kind == Kind::Out || kind == Kind::InOut; }
};

struct Binding {
  enum class Kind { CopyIn, CopyOut, CopyBoth, Constrain, Constant, Read, Take, Write };

  Kind kind = Kind::CopyIn;
  std::string inChild;
  /// The parent's parameter, or the channel.
  std::string other;
  /// Whether an empty channel holds up the posting.
  bool waits = false;
  Descriptor constant;
  ir::Place place;

  bool usesScope() const { return kind <= Kind::Constrain; }
  bool usesChannel() const { return kind >= Kind::Read; }
  bool copiesIn() const { return kind == Kind::CopyIn || kind == Kind::CopyBoth; }
  bool copiesOut() const { return kind == Kind::CopyOut || kind == Kind::CopyBoth; }
  bool receives() const { return kind == Kind::Read || kind == Kind::Take; }
};

/// A predicate, or a part of one.
struct Condition {
  enum class Kind { Unknown, Name, Literal, Apply };

  Kind kind = Kind::Unknown;
  /// The parameter's name; for what is unknown, its text.
  std::string text;
  ir::Value literal;
  ir::Op op = ir::Op::Not;
  std::vector<Condition> operands;
};

enum class Continuation { Continue, Complete, Restart, Rethrow };

struct Step;

struct Connector {
  enum class Role { Substep, Prerequisite, Postrequisite, Handler, Reaction };
  static constexpr int unbounded = std::numeric_limits<int>::max();

  Role role = Role::Substep;
  ir::Place place;
  /// Null for a bare handler or a simple requisite.
  const Step* step = nullptr;
  std::vector<Binding> bindings;
  int lower = 1;
  int upper = 1;
  std::optional<Condition> predicate;
  /// The collection that has an instance for each of its elements.
  std::string control;
  Continuation continuation = Continuation::Rethrow;
  /// What a handler catches, a reaction reacts to, or a simple requisite throws.
  Descriptor subject;
  /// The parameter that receives the exception or message.
  std::string parameter;

  bool isRequisite() const { return role == Role::Prerequisite || role == Role::Postrequisite; }
  /// Whether its agent may decline an instance.
  bool isOptional() const { return upper > lower && control.empty(); }
  /// Whether something other than the agent may leave an instance out.
  bool isConditional() const { return predicate || (upper > lower && !control.empty()); }
};

struct Step {
  enum class Kind { Leaf, Sequential, Parallel, Choice, Try, Reference };

  Kind kind = Kind::Leaf;
  /// A reference has its target's.
  std::string name;
  ir::Place place;
  int module = 0;
  std::vector<Declaration> declarations;
  std::vector<Connector> connectors;
  ir::Place aborter;
  /// Where the nested dialect's `transitionTo` stands.
  ir::Place jump;
  /// The nested dialect's labels.
  std::string labels;

  /// The parameter, resource or channel of that name, or null.
  const Declaration* find(const std::string& wanted) const {
    using enum Declaration::Kind;
    return ir::findOrNull(declarations, [&](const Declaration& each) {
      return each.name == wanted && each.kind != Exception && each.kind != Message;
    });
  }
  bool has(Declaration::Kind wanted) const {
    return llvm::any_of(declarations, [&](const Declaration& each) { return each.kind == wanted; });
  }
  bool has(Connector::Role wanted) const {
    return llvm::any_of(connectors, [&](const Connector& each) { return each.role == wanted; });
  }
  bool isLeaf() const { return kind == Kind::Leaf || kind == Kind::Reference; }
};

struct Mention {
  std::string name;
  ir::Place place;
};

/// The modules that are given together.
struct Program {
  /// In document order. Connectors point into it.
  std::deque<Step> steps;
  std::vector<const Step*> topLevel;
  std::vector<Mention> exports;
  std::vector<Mention> imports;
  /// A package's.
  std::optional<Mention> entryPoint;
  int modules = 0;
};

} // namespace lowerc::jil
