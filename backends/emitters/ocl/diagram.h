// The Constraint Diagram of Cacciagrano, Corradini, Culmone and Vito: a class for each type of message, and an
// association wherever one message can follow another.
#pragma once

#include "ir/build/builder.h"

#include <map>
#include <set>

namespace lowerc::backends::ocl {

struct Attribute {
  std::string name;
  std::string type;
};

struct DiagramClass {
  std::string name;
  /// "message", "part" for what a message brings along, or "step" for a guarded step that sends nothing.
  std::string stereotype;
  std::vector<Attribute> attributes;
  /// The rules that send it, or the one that it is.
  std::vector<ir::Id> rules;
  ir::UniqueNames attributeNames{"_"};
};

struct Diagram {
  /// In an association, these stand where a class would.
  static constexpr ir::Id start = -2;
  static constexpr ir::Id end = -3;

  const ir::Model& model;
  std::vector<DiagramClass> classes;
  /// By the model's class, rule, field and enumeration.
  std::map<ir::Id, ir::Id> classOf;
  std::map<ir::Id, ir::Id> classOfRule;
  std::map<ir::Id, std::string> attributeOf;
  std::map<ir::Id, std::string> enumerations;
  /// For each rule, the attribute that holds each of its parameters.
  std::map<ir::Id, std::map<std::string, std::string>> argumentsOf;
  /// From a class to the next, by way of these rules of the next.
  std::map<std::pair<ir::Id, ir::Id>, std::set<ir::Id>> associations;
  /// The rules that assign each field of a static object.
  std::map<ir::Cell, std::map<ir::Id, ir::Expr>> writers;
  ir::UniqueNames typeNames{"_"};
  std::map<ir::Cell, std::string> definitionNames;

  /// Declares an enumeration when it is first asked for.
  std::string typeOf(const ir::Sort& sort);
  /// Of the derived attribute for a field of a static object. No class has another of that name.
  std::string definitionName(const ir::Cell& cell);
  std::string member(const ir::EnumMember& member) const;
};

/// An identifier that is no keyword of OCL or PlantUML.
std::string identifier(const std::string& name);
/// Throws an `Error`, which its caller locates.
[[noreturn]] void refuse(const std::string& feature);
/// The effect that makes the rule's message, if it has one.
const ir::Effect* messageOf(const ir::Model& model, const ir::Rule& rule);

Diagram diagramOf(const ir::Model& model);

} // namespace lowerc::backends::ocl
