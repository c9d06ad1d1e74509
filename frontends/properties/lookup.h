// Looks up the names in a written event, and finds the mistakes that would leave it matching nothing.
#pragma once

#include "frontends/properties/events.h"
#include "ir/core/diagnostics.h"

namespace lowerc::props {

struct Lookup {
  /// The events of which any one is meant.
  std::vector<Selection> selections;
  /// Why no event can match, with the nearest one that could; or, as `duplicate-name`, that several activities could.
  std::optional<ir::Diagnostic> mistake;
};

/// The use of a named event is a mistake only if each event that it stands for is one.
Lookup lookUp(const Events& events, const WrittenEvent& written, const NamedEvents& named);

/// The agents that the variable ranges over where it follows `by` in these events. Throws if those are both instances
/// and partners.
std::set<std::string> agentsFor(const Events& events, const std::string& variable, const std::vector<Selection>& uses);

struct Meanings {
  /// The words for the values of which any one is meant. After a mistake, the likeliest.
  std::vector<std::string> words;
  std::optional<ir::Diagnostic> mistake;
};

/// A constant that a variable is compared with means what it would mean in the variable's place in these events.
Meanings lookUpValue(const Events& events, const ir::Parameter& variable, const std::vector<Selection>& uses,
                     const WrittenEvent::Argument& constant);

/// The constants of the event that are written as words, and that only free text can match.
std::vector<WrittenEvent::Argument> wordsForFreeText(const Events& events, const Selection& selection);

} // namespace lowerc::props
