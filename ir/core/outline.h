// The tree of source elements. It lets reports, pictures and property files speak in source terms, and no pass or
// engine decides anything by it.
#pragma once

#include "ir/core/source.h"
#include "ir/core/value.h"

#include <string>
#include <utility>
#include <vector>

namespace lowerc::ir {

/// What an element is, whatever its language calls it.
enum class Shape {
  Plain,

  Process,  ///< A root that is drawn as an activity diagram.
  Step,     ///< A node of a tree of steps, and drawn as such.
  Scope,    ///< Has one body, and may have handlers.
  Sequence, ///< Runs its children in order.
  Parallel, ///< Runs all its children, and completes once they have.
  Choice,   ///< Runs the first child whose condition holds, if any does.
  Case,     ///< A later child of a choice, which is tried only once those before it have failed.
  Select,   ///< Waits for the first of its children's events.
  Loop,
  FaultHandler, ///< Its parent can complete through it.
  Handler,      ///< Any other handler, which runs beside or after its parent.
  Request,      ///< Calls an operation, and takes any answer.
  Reply,        ///< Answers a call.
  Abort,        ///< Is meant to end its branch with a fault or an exit.

  Variable,   ///< Its fields go by their own names.
  Link,       ///< The same, for a dependency between two elements within its parent.
  Partner,    ///< A connection to another party.
  Operation,  ///< Of a partner.
  Message,    ///< A type of message, whose children are its parts.
  Constraint, ///< A rule on the model, which is in force while its bool field is true.
  Unused,     ///< The source has it, but the model does not use it.
};

/// The keys of the attributes that are read outside a front end. docs/ir.md gives their meaning.
namespace attribute {
inline constexpr const char* agent = "agent";
inline constexpr const char* badge = "badge";
inline constexpr const char* branch = "branch";
inline constexpr const char* connector = "connector";
inline constexpr const char* input = "inputVariable";
inline constexpr const char* interface = "interface";
inline constexpr const char* operation = "operation";
inline constexpr const char* output = "outputVariable";
inline constexpr const char* partner = "partner";
inline constexpr const char* recursion = "recursion";
inline constexpr const char* role = "role";
inline constexpr const char* source = "source";
inline constexpr const char* target = "target";
inline constexpr const char* type = "type";
inline constexpr const char* variable = "variable";
} // namespace attribute

struct Element {
  /// The source's word for it, which is only ever shown.
  std::string kind;
  std::string name;
  /// Unique in the model, where names need not be.
  std::string label;
  Place place;
  /// Precedes this element in the outline.
  Id parent = none;
  Shape shape = Shape::Plain;
  std::vector<std::pair<std::string, std::string>> attributes;

  /// The first value under this key, or empty.
  std::string attribute(const std::string& key) const;
};

} // namespace lowerc::ir
