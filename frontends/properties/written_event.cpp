#include "frontends/properties/written_event.h"

#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::props {

using namespace ir;

namespace {

std::string textOf(const WrittenEvent::Argument& argument) {
  if (!argument.isConstant()) {
    return argument.kind == WrittenEvent::Argument::Kind::Variable ? argument.text : "_" + argument.text;
  }
  const bool isPlain = !argument.text.empty() && !argument.text.starts_with('_') &&
                       argument.text.find_first_of(",)") == std::string::npos;
  return isPlain ? argument.text : "\"" + argument.text + "\"";
}

/// `given` in place of the parameter. A parameter that stands twice ties its places together, even if given as `_`.
void substitute(const std::string& parameter, WrittenEvent::Argument given, const std::string& tie,
                const WrittenEvent& definition, WrittenEvent& event) {
  const auto isParameter = [&](const WrittenEvent::Argument& each) { return each.isVariable(parameter); };
  if (isParameter(definition.agent)) {
    if (given.kind == WrittenEvent::Argument::Kind::Anything && llvm::any_of(definition.arguments, isParameter)) {
      throw Error(code::unsupported, definition.agent.place,
                  inQuotes(parameter) + " is both an argument and the agent, so each use of this event has to give it");
    }
    event.agent = given;
  }
  if (given.kind == WrittenEvent::Argument::Kind::Anything && llvm::count_if(definition.arguments, isParameter) > 1) {
    given.text = tie;
  }
  for (const auto& [declared, argument] : llvm::zip(definition.arguments, event.arguments)) {
    if (isParameter(declared)) {
      argument = given;
    }
  }
}

} // namespace

void WrittenEvent::narrow(const std::string& how, const Argument& narrowing) {
  if (narrowing.kind == Argument::Kind::Anything) {
    return;
  }
  Argument& own = how == "by" ? agent : how == "on" ? partnerLink : exception;
  if (own.kind != Argument::Kind::Anything) {
    throw Error(code::syntax, narrowing.place, "an event has only one " + inQuotes(how));
  }
  own = narrowing;
}

std::vector<WrittenEvent::Argument> WrittenEvent::argumentsAndAgent() const {
  std::vector<Argument> all = arguments;
  all.push_back(agent);
  return all;
}

std::string WrittenEvent::str() const {
  const std::vector<std::string> texts = mapToVector(arguments, textOf);
  std::string text = texts.empty() ? name : name + "(" + join(texts, ", ") + ")";
  text += partnerLink.isConstant() ? " on " + partnerLink.text : "";
  text += agent.kind != Argument::Kind::Anything ? " by " + agent.text : "";
  text += exception.isConstant() ? " with " + exception.text : "";
  return text;
}

std::vector<WrittenEvent> expand(const WrittenEvent& use, const NamedEvents& named) {
  const auto found = named.find(use.name);
  if (found == named.end()) {
    return {use};
  }
  const NamedEvent& definition = found->second;
  std::vector<WrittenEvent> events;
  for (const WrittenEvent& declared : definition.events) {
    WrittenEvent& event = events.emplace_back(declared);
    for (std::size_t index = 0; index < definition.parameters.size(); ++index) {
      const std::string& parameter = definition.parameters[index];
      substitute(parameter, index < use.arguments.size() ? use.arguments[index] : WrittenEvent::Argument(),
                 use.name + "." + parameter, declared, event);
    }
    event.narrow("by", use.agent);
    event.narrow("with", use.exception);
    event.narrow("on", use.partnerLink);
  }
  return events;
}

void requireFewEvents(std::size_t count, const Place& place) {
  constexpr std::size_t mostAlternatives = 10'000;
  if (count > mostAlternatives) {
    throw Error(code::limit, place, "this stands for more than " + std::to_string(mostAlternatives) + " events");
  }
}

} // namespace lowerc::props
