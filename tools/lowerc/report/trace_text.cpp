#include "tools/lowerc/report/trace_text.h"

#include "backends/emitters/common/infix.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace lowerc::driver {

using namespace ir;
using backends::Diagram;

namespace {

/// Of many agents, only those are named that act otherwise than in the step before.
std::string jointAction(const SourceStep& step, const SourceStep* before, const std::string& indent) {
  constexpr std::size_t fewAgents = 8;
  constexpr std::size_t lineWidth = 100;
  const bool abridges =
      before != nullptr && before->actions.size() == step.actions.size() && step.actions.size() > fewAgents;
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < step.actions.size(); ++index) {
    const auto& [agent, action] = step.actions[index];
    if (!abridges || action.value != before->actions[index].second.value) {
      parts.push_back(oneLine(agent) + ": " + action.text());
    }
  }
  if (parts.size() < step.actions.size()) {
    parts.emplace_back(parts.empty() ? "all as before" : "the others as before");
  }
  std::vector<std::string> lines;
  for (const std::string& part : parts) {
    if (lines.empty() || lines.back().size() + part.size() > lineWidth) {
      lines.push_back(part);
    } else {
      lines.back() += ", " + part;
    }
  }
  return join(lines, ",\n" + indent);
}

/// A fault's second argument is a sentence, which would push the place out of its column.
bool hasExplanation(const SourceStep& step) {
  return namesFault(step.role) && step.arguments.size() == 2;
}

/// How many steps to leave out because they stand above. The last one is always shown.
std::size_t sharedSteps(const SourceTrace& trace, const SourceTrace& above) {
  constexpr std::size_t fewestWorthEliding = 3;
  std::size_t count = 0;
  while (count + 1 < trace.steps.size() && count < above.steps.size() &&
         formatStep(trace.steps[count], count) == formatStep(above.steps[count], count)) {
    ++count;
  }
  return count < fewestWorthEliding ? 0 : count;
}

/// Of a long trace, the first steps and the last.
std::string stepsFrom(std::size_t first, const SourceTrace& trace) {
  constexpr std::size_t longest = 300;
  constexpr std::size_t atEachEnd = 30;
  const std::size_t count = trace.steps.size();
  const std::size_t resumed = trace.gap && trace.gap->isToEnd ? count
                              : count - first > longest       ? count - atEachEnd
                                                              : first;
  const std::size_t paused = std::min(first + atEachEnd, resumed);
  const std::uint64_t missing = trace.gap ? trace.gap->count : 0;
  std::string lines;
  for (std::size_t index = first; index < paused; ++index) {
    lines += formatStep(trace.steps[index], index + 1, index > first ? &trace.steps[index - 1] : nullptr);
  }
  if (trace.gap && trace.gap->isToEnd) {
    const bool isCounted = missing + count < std::numeric_limits<std::uint64_t>::max();
    return lines + "       (the shortest such run has " + (isCounted ? "" : "at least ") +
           std::to_string(missing + count) + " steps, too many to replay)\n";
  }
  lines += resumed > first ? "       (" + std::to_string(resumed - paused + missing) + " more steps)\n" : "";
  for (std::size_t index = resumed; index < count; ++index) {
    lines += formatStep(trace.steps[index], index + 1 + missing, index > resumed ? &trace.steps[index - 1] : nullptr);
  }
  return lines;
}

std::string headingOf(const Resident& object) {
  return object.name + (object.state.empty() ? "" : " at " + object.state);
}

std::string configurationLines(const std::vector<Resident>& configuration) {
  std::string lines = configuration.empty() ? "" : "  The configuration is then:\n";
  for (const Resident& object : configuration) {
    std::vector<std::string> parts =
        mapToVector(object.references, [](const auto& each) { return oneLine(each.first + " = " + each.second); });
    for (const auto& [name, value] : object.values) {
      parts.push_back(valueLine(name, value));
    }
    lines += "    " + oneLine(headingOf(object)) + (parts.empty() ? "" : ": " + join(parts, ", ")) + "\n";
  }
  return lines;
}

std::string pathLine(const std::vector<SourceTrace::Visit>& path) {
  constexpr std::size_t shown = 12;
  if (path.size() < 2) {
    return "";
  }
  const std::size_t first = path.size() > shown ? path.size() - shown + 1 : 1;
  std::string line = "  Its automaton goes " + oneLine(path.front().state) + (first > 1 ? " -> ..." : "");
  for (std::size_t index = first; index < path.size(); ++index) {
    line += " -> " + oneLine(path[index].state) + " (step " + std::to_string(path[index].step) + ")";
  }
  return line + ".\n";
}

} // namespace

std::string valueLine(const std::string& name, const Shown& value) {
  const bool* present = value.presenceOf.empty() ? nullptr : std::get_if<bool>(&value.value);
  if (present != nullptr) {
    return oneLine(value.presenceOf) + (*present ? " is there" : " is not there");
  }
  if (value.isName && std::holds_alternative<std::monostate>(value.value)) {
    return oneLine(name) + " is gone";
  }
  return oneLine(name) + " = " + value.text(true);
}

std::string shortPlace(const Place& place) {
  const std::string full = oneLine(place.str());
  return full.substr(full.find_last_of('/') + 1);
}

std::string headOf(const SourceStep& step) {
  if (!step.actions.empty()) {
    return jointAction(step, nullptr, "");
  }
  const std::vector<std::string> arguments =
      mapToVector(llvm::makeArrayRef(step.arguments).drop_back(hasExplanation(step) ? 1 : 0),
                  [](const Shown& argument) { return argument.text(); });
  return (step.agent == "Environment" ? "" : oneLine(step.agent) + ": ") +
         backends::withArguments(oneLine(step.event), arguments);
}

std::vector<std::string> detailsOf(const SourceStep& step) {
  std::vector<std::string> lines;
  if (hasExplanation(step)) {
    lines.push_back(step.arguments.back().text());
  }
  if (!step.message.empty()) {
    for (const llvm::StringRef each : llvm::split(llvm::StringRef(step.message).rtrim('\n'), '\n')) {
      lines.push_back(oneLine(each));
    }
    return lines;
  }
  for (const auto& [name, value] : step.choices) {
    // Leaving an element out changes no field, yet may be the whole point.
    if (value.isAbsence()) {
      lines.push_back(valueLine(name, value));
    }
  }
  for (const auto& [name, value] : step.changes) {
    lines.push_back(valueLine(name, value));
  }
  return lines;
}

std::string formatStep(const SourceStep& step, std::uint64_t number, const SourceStep* before) {
  constexpr std::size_t numberWidth = 5;
  constexpr std::size_t placeColumn = 64;
  std::string line = std::to_string(number) + ". ";
  line.insert(0, numberWidth + 1 - std::min(numberWidth, line.size() - 1), ' ');
  if (step.actions.empty()) {
    line += headOf(step);
    line += std::string(placeColumn - std::min(placeColumn - 2, characterCount(line)), ' ') + shortPlace(step.place);
  } else {
    line += jointAction(step, before, std::string(line.size(), ' '));
  }
  for (const std::string& detail : detailsOf(step)) {
    line += "\n" + std::string(numberWidth + 4, ' ') + detail;
  }
  return line + "\n";
}

std::string formatLocations(const std::vector<ControlLocation>& locations) {
  std::string lines;
  for (const ControlLocation& each : locations) {
    lines += "    " + oneLine(each.path) + "  (" + shortPlace(each.place) + ")\n";
  }
  return lines;
}

std::string formatStart(const NamedValues& start) {
  constexpr std::size_t longest = 30;
  std::string lines;
  std::size_t zeros = 0;
  for (const auto& [name, value] : start) {
    const auto* number = std::get_if<Number>(&value.value);
    if (start.size() > longest && number != nullptr && *number == 0) {
      ++zeros;
    } else {
      lines += "  with " + valueLine(name, value) + "\n";
    }
  }
  return zeros == 0 ? lines : lines + "  with 0 for the other " + std::to_string(zeros) + " open values\n";
}

std::string formatTrace(const SourceTrace& trace, const SourceTrace* above) {
  std::string lines = formatStart(trace.start);
  const std::size_t shared = above != nullptr ? sharedSteps(trace, *above) : 0;
  if (shared > 0) {
    lines += "       (steps 1 to " + std::to_string(shared) + " as above)\n";
  }
  return lines + stepsFrom(shared, trace) + formatEnding(trace);
}

std::string formatEnding(const SourceTrace& trace) {
  std::string lines;
  if (trace.loopStart) {
    lines += *trace.loopStart == trace.steps.size()
                 ? "  Nothing more can happen.\n"
                 : "  The steps from " + std::to_string(*trace.loopStart + 1) + " on repeat for ever.\n";
  } else if (trace.steps.empty()) {
    lines += "  The initial state shows it.\n";
  }
  lines += pathLine(trace.monitorPath) + configurationLines(trace.configuration);
  constexpr std::size_t framingsShown = 3;
  for (std::size_t index = 0; index < std::min(framingsShown, trace.framings.size()); ++index) {
    const ControlLocation& framing = trace.framings[trace.framings.size() - 1 - index];
    lines += (index == 0 ? "  The framing " : "  So is ") + oneLine(framing.path) + "[...] at " +
             shortPlace(framing.place) + (index == 0 ? " is open.\n" : ".\n");
  }
  lines += trace.controlLocations.empty() ? "" : "  Control is then at:\n";
  return lines + formatLocations(trace.controlLocations);
}

Diagram diagramOf(const std::vector<Resident>& configuration, std::string title) {
  Diagram diagram{std::move(title)};
  for (const Resident& object : configuration) {
    Diagram::Node node{{headingOf(object)}, object.isPassive};
    for (const auto& [name, value] : object.values) {
      node.lines.push_back(valueLine(name, value));
    }
    for (const auto& [name, target] : object.references) {
      diagram.edges.push_back({countOf(diagram.nodes), findNamed(configuration, target), name});
    }
    diagram.nodes.push_back(std::move(node));
  }
  return diagram;
}

} // namespace lowerc::driver
