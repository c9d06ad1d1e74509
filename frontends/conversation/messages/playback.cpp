#include "frontends/common/xsd/validity.h"
#include "frontends/conversation/messages/messages.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace lowerc::conversation {

using namespace ir;

namespace {

constexpr const char* brokenRule = "broken-rule";
constexpr const char* unexpectedMessage = "unexpected-message";

class RecordingPlayer {
public:
  explicit RecordingPlayer(Automaton& automaton)
      : automaton_(automaton), model_(automaton.model), interpreter_(model_) {}

  frontends::Playback run(const std::vector<RecordedMessage>& messages) {
    Ways ways = {&visits_.emplace_back(Visit{nullptr, {.state = interpreter_.initialStates().front()}})};
    for (const RecordedMessage& message : messages) {
      const std::string file = std::filesystem::path(message.payload().place.file->name()).filename().string();
      subject_ = "message " + std::to_string(&message - messages.data() + 1) + " (" + file + ")";
      place_ = message.payload().place;
      Ways next = afterMessage(withSilentSteps(ways), message);
      if (next.empty()) {
        return resultAt(*ways.front());
      }
      ways = std::move(next);
    }
    const Ways ends = withSilentSteps(ways);
    const auto* ended = findOrNull(ends, [&](const Visit* each) { return interpreter_.isFinal(each->outcome.state); });
    playback_.hasEnded = ended != nullptr;
    playback_.breach.reset();
    if (!playback_.hasEnded) {
      subject_ = "the end of the conversation";
      blameSilentStep([&](Id stage) { return stages()[stage].final; });
    }
    return resultAt(ended != nullptr ? **ended : *ways.front());
  }

private:
  struct Visit {
    const Visit* before;
    Outcome outcome;
    /// Of its message.
    Place place;
  };
  using Ways = std::vector<const Visit*>;

  const std::vector<Location>& stages() const {
    return model_.classes[model_.objects[automaton_.conversation].owner].locations;
  }
  Id stageOf(const Visit& visit) const { return visit.outcome.state.objects.at(automaton_.conversation).location; }

  /// The rules that leave the stage, either with a message or without.
  std::vector<Id> rulesFrom(Id stage, bool send) const {
    std::vector<Id> rules;
    for (Id rule = 0; rule < countOf(automaton_.sources); ++rule) {
      if (model_.rules[rule].moves.front().from == stage && (automaton_.sources[rule].exchange != nullptr) == send) {
        rules.push_back(rule);
      }
    }
    return rules;
  }

  bool take(const Visit& from, const Step& step, const Place& place, Ways& ways) {
    std::optional<Outcome> outcome = interpreter_.fire(from.outcome.state, step);
    if (outcome && llvm::none_of(ways, [&](const Visit* known) { return known->outcome.state == outcome->state; })) {
      constexpr std::size_t mostWays = 2000;
      if (ways.size() >= mostWays) {
        throw Error(code::limit, place_,
                    "the messages so far can be read in more than " + std::to_string(mostWays) + " ways");
      }
      ways.push_back(&visits_.emplace_back(Visit{&from, *outcome, place}));
    }
    return outcome.has_value();
  }

  Ways withSilentSteps(Ways ways) {
    blocked_.clear();
    for (std::size_t next = 0; next < ways.size(); ++next) {
      const Visit& visit = *ways[next];
      for (const Id rule : rulesFrom(stageOf(visit), false)) {
        if (!take(visit, {rule}, {}, ways)) {
          blocked_.emplace_back(&visit, rule);
        }
      }
    }
    return ways;
  }

  Diagnostic breachOf(const Visit& from, const Step& step) {
    const RuleSource& source = automaton_.sources[step.rule];
    const Bindings arguments = bindAll(model_.rules[step.rule].parameters, step.arguments);
    const History* sent =
        source.exchange != nullptr ? &automaton_.histories->of(*source.exchange->document->type) : nullptr;
    std::vector<std::string> reasons;
    for (const auto& [constraint, guard] : source.guards) {
      if (!evaluate(model_, from.outcome.state, guard, arguments).truth()) {
        const std::string facts =
            join(evidenceAgainst(guard, from.outcome.state, arguments, sent, *automaton_.histories), ", ");
        reasons.push_back("the rule " + inQuotes(constraint->name) + " (" + constraint->place.str() + ")" +
                          (facts.empty() ? "" : ", since " + facts));
      }
    }
    const std::string what = sent != nullptr ? ", of the type " + sent->type->name + ","
                                             : ", by the step " + inQuotes(model_.rules[step.rule].name) + ",";
    return {Severity::Error, brokenRule, place_, subject_ + what + " breaks " + join(reasons, "; and ")};
  }

  /// Looks for a step without a message that a rule has stopped, and that would have led to a stage that passes.
  void blameSilentStep(const std::function<bool(Id)>& passes) {
    for (const auto& [visit, rule] : blocked_) {
      std::vector<Id> reached = {model_.rules[rule].moves.front().to};
      for (std::size_t next = 0; next < reached.size(); ++next) {
        for (const Id onward : rulesFrom(reached[next], false)) {
          addOnce(reached, model_.rules[onward].moves.front().to);
        }
      }
      if (!playback_.breach && llvm::any_of(reached, passes)) {
        playback_.breach = breachOf(*visit, {rule});
      }
    }
  }

  void tryRule(const Visit& from, Id rule, const RecordedMessage& message, Ways& next) {
    const Document& document = *automaton_.sources[rule].exchange->document;
    const xml::Node* element = message.as(document);
    if (element == nullptr) {
      return;
    }
    xml::Validation validation =
        validate(*element, *document.type->type, message.isHolder(*element), automaton_.histories->contents());
    if (validation.error) {
      validation.error->message = subject_ + " is no valid " + document.type->name + ": " + validation.error->message;
      if (!playback_.breach) {
        playback_.breach = validation.error;
      }
      return;
    }
    const auto arguments = argumentsOf(*element, automaton_.histories->of(*document.type), model_);
    const auto argumentFor = [&](const Parameter& each) { return arguments.at(each.name); };
    const Step step{rule, mapToVector(model_.rules[rule].parameters, argumentFor)};
    if (take(from, step, element->place, next)) {
      if (!playback_.undecided) {
        playback_.undecided = validation.undecided;
      }
    } else if (!playback_.breach || playback_.breach->code != brokenRule) {
      playback_.breach = breachOf(from, step);
    }
  }

  Ways afterMessage(const Ways& ways, const RecordedMessage& message) {
    playback_.breach.reset();
    Ways next;
    std::set<std::string> expected;
    for (const Visit* visit : ways) {
      for (const Id rule : rulesFrom(stageOf(*visit), true)) {
        tryRule(*visit, rule, message, next);
        const Document& document = *automaton_.sources[rule].exchange->document;
        expected.insert(document.type->name + " <" + document.root.str() + ">");
      }
    }
    if (!next.empty()) {
      return next;
    }
    const auto fits = [&](Id rule) { return message.as(*automaton_.sources[rule].exchange->document) != nullptr; };
    blameSilentStep([&](Id stage) { return llvm::any_of(rulesFrom(stage, true), fits); });
    if (!playback_.breach) {
      constexpr std::size_t mostListed = 8;
      const std::string allowed = expected.empty() ? "nothing more can be sent"
                                  : expected.size() > mostListed
                                      ? "no operation has such a message"
                                      : "it allows " + join({expected.begin(), expected.end()}, " or ");
      playback_.breach = {Severity::Error, unexpectedMessage, place_,
                          subject_ + " is <" + message.payload().name.str() + ">, but the conversation is " +
                              stages()[stageOf(*ways.front())].name + ", where " + allowed};
    }
    return next;
  }

  frontends::Playback resultAt(const Visit& last) {
    const Visit* visit = &last;
    for (; visit->before != nullptr; visit = visit->before) {
      playback_.run.steps.push_back(visit->outcome);
      playback_.places.push_back(visit->place);
    }
    std::reverse(playback_.run.steps.begin(), playback_.run.steps.end());
    std::reverse(playback_.places.begin(), playback_.places.end());
    playback_.run.initial = visit->outcome.state;
    return std::move(playback_);
  }

  Automaton& automaton_;
  const Model& model_;
  Interpreter interpreter_;
  std::deque<Visit> visits_;
  /// The steps without a message that rules have stopped since the last one.
  std::vector<std::pair<const Visit*, Id>> blocked_;
  /// What is being played, for reports.
  std::string subject_;
  Place place_;
  frontends::Playback playback_;
};

} // namespace

frontends::Playback playRecording(const std::vector<RecordedMessage>& messages, Automaton& automaton) {
  return RecordingPlayer(automaton).run(messages);
}

} // namespace lowerc::conversation
