#include "frontends/properties/lookup.h"

#include "frontends/properties/processes.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::props {

using namespace ir;

namespace {

using Mistake = std::optional<Diagnostic>;

Diagnostic mistakeAt(const char* code, const Place& place, std::string message) {
  return {Severity::Error, code, place, std::move(message)};
}

Diagnostic tooManyArguments(const WrittenEvent& written, std::size_t most) {
  WrittenEvent nearest = written;
  nearest.arguments.resize(most);
  const std::string count = most == 0 ? "no argument" : most == 1 ? "1 argument" : std::to_string(most) + " arguments";
  return mistakeAt(code::sortMismatch, written.arguments[most].place,
                   inQuotes(written.name) + " has " + count + ", and is given " +
                       std::to_string(written.arguments.size()) + "; did you mean " + inQuotes(nearest.str()) + "?");
}

/// The end of a message that gives the nearest of `known`.
std::string suggestionFor(const std::string& name, const std::vector<std::string>& known) {
  return unknownNameMessage("", name, known).substr(unknownNameMessage("", name, {}).size());
}

bool isText(const Expr& argument) {
  return argument.isConstant() && argument.value().isString();
}

/// The words for what these arguments of shapes can be, as far as that can be listed.
std::vector<std::string> wordsAmong(const Events& events, const std::vector<Expr>& arguments) {
  std::set<std::string> words;
  for (const Expr& argument : arguments) {
    for (const Expr& outcome : outcomesOf(argument)) {
      words.insert(wordFor(events.model(), outcome.value()));
    }
    if (argument.is(Op::Variable)) {
      llvm::copy_if(wordsFor(events.model(), argument.sort()), std::inserter(words, words.end()),
                    [&](const std::string& word) { return events.valueFor(word, argument).has_value(); });
    }
  }
  return {words.begin(), words.end()};
}

/// Checks one event that is not a named one, against the shapes that the model declares for its name.
class EventCheck {
public:
  EventCheck(const Events& events, WrittenEvent written)
      : events_(events), model_(events.model()), shapes_(events.declared(written.name)), selection_{std::move(written)},
        written_(selection_.written) {}

  const Selection& selection() const { return selection_; }

  Mistake run(const NamedEvents& named) {
    if (shapes_.empty()) {
      std::vector<std::string> known = events_.names();
      llvm::append_range(known, llvm::make_first_range(named));
      return mistakeAt(code::unknownName, written_.place, unknownNameMessage("event", written_.name, known));
    }
    std::size_t most = 0;
    for (const EventShape& shape : shapes_) {
      most = std::max(most, shape.event.arguments.size());
    }
    if (written_.arguments.size() > most) {
      return tooManyArguments(written_, most);
    }
    std::erase_if(shapes_,
                  [&](const EventShape& shape) { return shape.event.arguments.size() < written_.arguments.size(); });
    Mistake mistake = followPath();
    for (std::size_t position = 0; !mistake && position < written_.arguments.size(); ++position) {
      mistake = inArgument(position);
    }
    if (mistake) {
      return mistake;
    }
    keepThoseWithArguments();
    mistake = inPartnerLink();
    if (!mistake) {
      mistake = inAgent();
    }
    return mistake ? mistake : inException();
  }

private:
  bool canHave(std::size_t position, const std::string& text) const {
    return llvm::any_of(
        shapes_, [&](const EventShape& shape) { return events_.valueFor(text, shape.event.arguments[position]); });
  }

  /// A first argument that the event has as it stands is no path, so an outline only adds to what can be named.
  Mistake followPath() {
    if (written_.arguments.empty() || !written_.arguments.front().isConstant()) {
      return std::nullopt;
    }
    WrittenEvent::Argument& subject = written_.arguments.front();
    const bool isLiteral = canHave(0, subject.text);
    std::vector<Id> matches = events_.activities().called(subject.text);
    if (events_.namesSites()) {
      std::erase_if(matches, [&](Id site) {
        return llvm::none_of(shapes_, [&](const EventShape& shape) { return shape.site == site; });
      });
      if (!isLiteral && !matches.empty()) {
        selection_.sites.emplace(matches.begin(), matches.end());
        subject = {};
      }
      return std::nullopt;
    }
    const auto hasLabel = [&](Id element) {
      return llvm::any_of(shapes_, [&](const EventShape& shape) {
        return shape.event.arguments.front() == Expr::string(model_.outline[element].label);
      });
    };
    std::erase_if(matches, std::not_fn(hasLabel));
    if (matches.size() > 1) {
      return mistakeAt(code::duplicateName, subject.place, events_.activities().ambiguity(subject.text, matches));
    }
    if (!isLiteral && !matches.empty()) {
      subject.text = model_.outline[matches.front()].label;
    }
    return std::nullopt;
  }

  std::vector<std::string> wordsAt(std::size_t position) const {
    const auto argumentOf = [&](const EventShape& shape) { return shape.event.arguments[position]; };
    return wordsAmong(events_, mapToVector(shapes_, argumentOf));
  }

  std::string unknownSubject(const std::string& subject) const {
    const auto isUnused = [&](const Element& each) { return each.shape == Shape::Unused && each.name == subject; };
    if (llvm::any_of(model_.outline, isUnused)) {
      return "the step " + inQuotes(subject) + " is not under the root " + inQuotes(model_.name) + "; see --root";
    }
    std::vector<std::string> known = wordsAt(0);
    if (subject.find('/') != std::string::npos) {
      llvm::append_range(known, events_.activities().paths());
      llvm::erase_value(known, subject);
    }
    if (!events_.isLifeCycle(written_.name)) {
      return unknownNameMessage("subject of " + inQuotes(written_.name), subject, known);
    }
    return unknownNameMessage(events_.namesSites() ? "step" : "activity", subject, known);
  }

  Mistake inArgument(std::size_t position) const {
    const WrittenEvent::Argument& argument = written_.arguments[position];
    if (!argument.isConstant() || canHave(position, argument.text)) {
      return std::nullopt;
    }
    const auto hasSubject = [](const EventShape& shape) { return isText(shape.event.arguments.front()); };
    if (position == 0 && llvm::any_of(shapes_, hasSubject)) {
      return mistakeAt(code::unknownName, argument.place, unknownSubject(argument.text));
    }
    const std::string where = "argument " + std::to_string(position + 1) + " of " + inQuotes(written_.name);
    if (const std::vector<std::string> known = wordsAt(position); !known.empty()) {
      return mistakeAt(code::unknownName, argument.place,
                       where + " is never " + inQuotes(argument.text) + suggestionFor(argument.text, known));
    }
    const Sort& sort = shapes_.front().event.arguments[position].sort();
    const std::string what = sort.is(Sort::Kind::Ref) ? "an object that is made during the run, and has no name"
                                                      : "a number of the sort " + ExprPrinter(model_).sort(sort);
    return mistakeAt(code::sortMismatch, argument.place,
                     where + " is " + what + ", so it cannot be " + inQuotes(argument.text));
  }

  /// Arguments that each occur, but never together, are no mistake: to ask that they never do is a fair property.
  void keepThoseWithArguments() {
    Selection plain = selection_;
    plain.written.exception = {};
    const auto differs = [&](const EventShape& shape) { return events_.match(plain, shape).empty(); };
    if (!llvm::all_of(shapes_, differs)) {
      std::erase_if(shapes_, differs);
    }
  }

  Mistake inPartnerLink() {
    const WrittenEvent::Argument& link = written_.partnerLink;
    if (!link.isConstant()) {
      return std::nullopt;
    }
    const auto isCalledSo = [&](Id each) { return isPartnerLinkCalled(model_, each, link.text); };
    const std::vector<Id> all = partnerLinksOf(model_);
    if (all.empty() || !isAboutMessage(model_.roleOf(written_.name))) {
      return mistakeAt(code::sortMismatch, link.place,
                       "'on' names a partner link, and " + inQuotes(written_.name) +
                           " has none; in BPEL, events such as 'invoke', 'response', 'receive' and 'reply' have");
    }
    if (llvm::none_of(all, isCalledSo)) {
      const std::vector<std::string> known = mapToVector(all, [&](Id each) {
        return link.text.find('.') == std::string::npos ? model_.outline[each].name : nameOfPartnerLink(model_, each);
      });
      return mistakeAt(code::unknownName, link.place, unknownNameMessage("partner link", link.text, known));
    }
    std::set<std::string> used;
    for (const EventShape& shape : shapes_) {
      if (shape.partnerLink != none) {
        used.insert(inQuotes(nameOfPartnerLink(model_, shape.partnerLink)));
      }
    }
    std::erase_if(shapes_, [&](const EventShape& shape) { return !isCalledSo(shape.partnerLink); });
    if (!shapes_.empty()) {
      return std::nullopt;
    }
    return mistakeAt(code::unknownName, link.place,
                     "this " + inQuotes(written_.name) + " is never on " + inQuotes(link.text) +
                         (used.empty() ? "" : ", only on " + join({used.begin(), used.end()}, " and ")));
  }

  Mistake inAgent() {
    const WrittenEvent::Argument& agent = written_.agent;
    if (!agent.isConstant()) {
      return std::nullopt;
    }
    const std::vector<std::string> emitters = mapToVector(shapes_, &EventShape::agent);
    if (llvm::is_contained(emitters, agent.text)) {
      std::erase_if(shapes_, [&](const EventShape& shape) { return shape.agent != agent.text; });
      return std::nullopt;
    }
    const auto isOnIt = [&](const EventShape& shape) {
      return isPartnerLinkCalled(model_, shape.partnerLink, agent.text);
    };
    if (llvm::any_of(shapes_, isOnIt)) {
      return mistakeAt(code::unknownName, agent.place,
                       inQuotes(agent.text) + " never emits this " + inQuotes(written_.name) + "; did you mean " +
                           inQuotes("on " + agent.text) + "?");
    }
    if (findNamed(model_.agents, agent.text) == none) {
      return mistakeAt(code::unknownName, agent.place, unknownNameMessage("agent", agent.text, namesOf(model_.agents)));
    }
    return mistakeAt(code::unknownName, agent.place,
                     inQuotes(agent.text) + " never emits this " + inQuotes(written_.name) +
                         suggestionFor(agent.text, emitters));
  }

  /// An exception that is thrown within a step counts too, since it is fair to ask that it never gets out.
  Mistake inException() const {
    const WrittenEvent::Argument& exception = written_.exception;
    if (!exception.isConstant()) {
      return std::nullopt;
    }
    std::set<Id> sites;
    llvm::transform(shapes_, std::inserter(sites, sites.end()), std::mem_fn(&EventShape::site));
    std::vector<EventShape> sources = shapes_;
    llvm::copy_if(events_.shapes(), std::back_inserter(sources), [&](const EventShape& shape) {
      return shape.event.name == written_.name &&
             llvm::any_of(sites, [&](Id site) { return model_.isWithin(shape.site, site); });
    });
    std::vector<std::string> known;
    for (const EventShape& shape : sources) {
      for (const auto& [position, thrown] : events_.exceptionsOf(shape)) {
        if (events_.isCalled(thrown, exception.text)) {
          return std::nullopt;
        }
        known.push_back(wordFor(model_, thrown.value()));
      }
    }
    return mistakeAt(code::unknownName, exception.place,
                     "for this " + inQuotes(written_.name) + ", " +
                         unknownNameMessage("exception", exception.text, known) +
                         (known.empty() ? "; it never has one" : ""));
  }

  const Events& events_;
  const Model& model_;
  /// Those that the checks so far have left.
  std::vector<EventShape> shapes_;
  Selection selection_;
  WrittenEvent& written_;
};

Mistake inUseOf(const NamedEvent& definition, const WrittenEvent& use) {
  if (use.arguments.size() > definition.parameters.size()) {
    return tooManyArguments(use, definition.parameters.size());
  }
  for (std::size_t index = 0; index < use.arguments.size(); ++index) {
    const auto isParameter = [&](const WrittenEvent::Argument& each) {
      return each.isVariable(definition.parameters[index]);
    };
    const auto hasIt = [&](const WrittenEvent& event) { return llvm::any_of(event.argumentsAndAgent(), isParameter); };
    if (use.arguments[index].isConstant() && llvm::none_of(definition.events, hasIt)) {
      return mistakeAt(code::unknownName, use.arguments[index].place,
                       "no event of " + inQuotes(use.name) + " has the parameter " +
                           inQuotes(definition.parameters[index]));
    }
  }
  return std::nullopt;
}

} // namespace

Lookup lookUp(const Events& events, const WrittenEvent& written, const NamedEvents& named) {
  if (const auto definition = named.find(written.name); definition != named.end()) {
    if (Mistake mistake = inUseOf(definition->second, written)) {
      return {{}, std::move(mistake)};
    }
  }
  Lookup found;
  Mistake first;
  for (WrittenEvent& each : inEachInstance(events.model(), expand(written, named))) {
    EventCheck check(events, std::move(each));
    const Mistake mistake = check.run(named);
    if (!mistake || mistake->code == code::duplicateName) {
      found.selections.push_back(check.selection());
      if (mistake) {
        found.mistake = mistake;
      }
    } else if (!first) {
      first = mistake;
    }
  }
  if (found.selections.empty()) {
    found.mistake = first;
  }
  return found;
}

std::set<std::string> agentsFor(const Events& events, const std::string& variable, const std::vector<Selection>& uses) {
  const Model& model = events.model();
  const auto isProcess = [&](const std::string& agent) {
    const Id id = findNamed(model.agents, agent);
    return id != none && isInstance(model, id);
  };
  std::set<std::string> agents;
  const WrittenEvent* ofPartners = nullptr;
  for (const Selection& use : uses) {
    if (use.written.agent.isVariable(variable)) {
      std::set<std::string> emitters = events.emittersOf(use);
      if (!emitters.empty() && llvm::none_of(emitters, isProcess)) {
        ofPartners = &use.written;
      }
      agents.merge(emitters);
    }
  }
  // The partners of an instance are agents of their own, so no value of the variable would have both events.
  if (ofPartners != nullptr && llvm::any_of(agents, isProcess)) {
    throw Error(code::sortMismatch, ofPartners->agent.place,
                inQuotes(variable) + " stands for an instance of a process, but " + inQuotes(ofPartners->name) +
                    " is a partner's event; the process's are 'receive' and 'response'");
  }
  return agents;
}

Meanings lookUpValue(const Events& events, const Parameter& variable, const std::vector<Selection>& uses,
                     const WrittenEvent::Argument& constant) {
  std::set<std::pair<std::string, std::size_t>> places;
  for (const Selection& use : uses) {
    for (std::size_t position = 0; position < use.written.arguments.size(); ++position) {
      if (use.written.arguments[position].isVariable(variable.name)) {
        places.emplace(use.written.name, position);
      }
    }
  }
  const std::set<std::string> agents = agentsFor(events, variable.name, uses);
  std::set<std::string> words;
  for (const WrittenEvent& each : inEachInstance(events.model(), {{.agent = constant}})) {
    if (agents.contains(each.agent.text)) {
      words.insert(each.agent.text);
    }
  }
  Mistake ambiguity;
  for (const auto& [name, position] : places) {
    WrittenEvent filled{name, constant.place, std::vector<WrittenEvent::Argument>(position)};
    filled.arguments.push_back(constant);
    const Lookup found = lookUp(events, filled, {});
    for (const Selection& selection : found.selections) {
      // A path to a site is no value.
      if (!selection.sites) {
        words.insert(selection.written.arguments.back().text);
        if (found.mistake) {
          ambiguity = found.mistake;
        }
      }
    }
  }
  if (!words.empty()) {
    return {{words.begin(), words.end()}, ambiguity};
  }
  if (places.empty() && agents.empty()) {
    return {{constant.text}};
  }
  std::vector<std::string> known = wordsAmong(events, events.argumentsAt(variable.name, uses));
  llvm::append_range(known, agents);
  const std::string message =
      variable.sort.is(Sort::Kind::String)
          ? "for " + inQuotes(variable.name) + ", " + unknownNameMessage("value", constant.text, known)
          : inQuotes(variable.name) + " is never " + inQuotes(constant.text) + " in the events that have it" +
                suggestionFor(constant.text, known);
  return {{constant.text}, mistakeAt(code::unknownName, constant.place, message)};
}

std::vector<WrittenEvent::Argument> wordsForFreeText(const Events& events, const Selection& selection) {
  const std::vector<EventShape> shapes = events.declared(selection.written.name);
  std::vector<WrittenEvent::Argument> words;
  for (std::size_t position = 0; position < selection.written.arguments.size(); ++position) {
    const WrittenEvent::Argument& argument = selection.written.arguments[position];
    const auto namesIt = [&](const EventShape& shape) {
      return position < shape.event.arguments.size() &&
             shape.event.arguments[position] != Expr::variable("", Sort::string()) &&
             events.valueFor(argument.text, shape.event.arguments[position]);
    };
    if (!argument.word.empty() && llvm::none_of(shapes, namesIt)) {
      words.push_back(argument);
    }
  }
  return words;
}

} // namespace lowerc::props
