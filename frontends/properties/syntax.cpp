#include "frontends/properties/syntax.h"

#include "frontends/properties/lookup.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::props {

using namespace ir;

namespace {

[[noreturn]] void refuseDataAsArgument(const std::string& data, const Place& place) {
  throw Error(code::sortMismatch, place,
              "data cannot be an argument; give the event a parameter, and compare that with " + data);
}

WrittenEvent::Argument argumentOf(const Parse& parse, Grammar::TermContext* term,
                                  const std::vector<std::string>& parameters) {
  using enum WrittenEvent::Argument::Kind;
  const std::string text = term->getText();
  const Place place = parse.place(term);
  if (term->PATH() != nullptr) {
    refuseDataAsArgument(text, place);
  }
  if (term->name() == nullptr) {
    return {Constant, term->STRING() != nullptr ? unquoted(text) : text, place};
  }
  if (text == "_") {
    return {Anything, "", place};
  }
  const std::string name = nameOf(term->name());
  if (llvm::is_contained(parameters, name)) {
    return {Variable, name, place};
  }
  return {Constant, name, place, term->name()->QUOTED() == nullptr ? text : ""};
}

/// Free text can be anything, so the model cannot show that such a word is a mistake.
void refuseWordForText(const WrittenEvent::Argument& argument, const std::vector<std::string>& parameters) {
  if (argument.word.starts_with('$')) {
    refuseDataAsArgument(argument.word, argument.place);
  }
  const std::size_t mostSlips = std::max<std::size_t>(1, argument.word.size() / 3);
  for (const std::string& parameter : parameters) {
    if (llvm::StringRef(argument.word).edit_distance(parameter, true, mostSlips) <= mostSlips) {
      throw Error(code::unknownName, argument.place,
                  unknownNameMessage("parameter", argument.word, parameters) + " If it is a text, put it in quotes");
    }
  }
}

} // namespace

std::vector<std::string> parameterNames(const Parse& parse, Grammar::ParametersContext* context) {
  std::vector<std::string> names;
  if (context == nullptr) {
    return names;
  }
  for (Grammar::NameContext* name : context->name()) {
    if (llvm::is_contained(names, nameOf(name))) {
      throw Error(code::duplicateName, parse.place(name),
                  "the parameter " + inQuotes(nameOf(name)) + " is listed twice");
    }
    names.push_back(nameOf(name));
  }
  return names;
}

WrittenEvent readEvent(const Parse& parse, Grammar::NameContext* name, Grammar::ArgumentsContext* arguments,
                       const std::vector<Grammar::NarrowingContext*>& narrowings,
                       const std::vector<std::string>& parameters) {
  WrittenEvent event{nameOf(name), parse.place(name)};
  if (arguments != nullptr) {
    event.arguments = mapToVector(arguments->term(), [&](auto* term) { return argumentOf(parse, term, parameters); });
  }
  for (Grammar::NarrowingContext* each : narrowings) {
    const std::string how = each->how->getText();
    const Place place = parse.place(each->getStop());
    const std::string text = each->name() != nullptr ? nameOf(each->name()) : unquoted(each->STRING()->getText());
    const bool isParameter = each->name() != nullptr && llvm::is_contained(parameters, text);
    if (isParameter && how != "by") {
      throw Error(code::unknownName, place,
                  inQuotes(text) + " is a parameter, but " + inQuotes(how) + " takes the name of " +
                      (how == "on" ? "a partner link" : "an exception") + "; put such a name in quotes");
    }
    using enum WrittenEvent::Argument::Kind;
    event.narrow(how, {isParameter ? Variable : Constant, text, place});
  }
  return event;
}

std::vector<Selection> select(const EventScope& scope, const WrittenEvent& written,
                              const std::vector<std::string>& parameters) {
  Lookup found = lookUp(scope.events, written, scope.named);
  if (found.mistake && found.selections.empty() && scope.isContract &&
      (scope.events.has(written.name) || scope.named.contains(written.name))) {
    for (WrittenEvent& each : expand(written, scope.named)) {
      found.selections.push_back({std::move(each)});
    }
    return std::move(found.selections);
  }
  if (found.mistake) {
    throw Error({*found.mistake});
  }
  for (const Selection& selection : found.selections) {
    for (const WrittenEvent::Argument& argument : wordsForFreeText(scope.events, selection)) {
      refuseWordForText(argument, parameters);
    }
  }
  return std::move(found.selections);
}

} // namespace lowerc::props
