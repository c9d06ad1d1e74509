// A message sequence chart, cut into one strip for each step so that it can stand beside the steps.
#include "ir/core/ranges.h"
#include "tools/lowerc/page/assets.h"
#include "tools/lowerc/report/trace_text.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>
#include <map>

namespace lowerc::driver {

using namespace ir;

namespace {

/// A message or, without `to`, something that one party does by itself.
struct Stroke {
  std::string from;
  std::string to;
  std::string label;
  bool isAnswer = false;
};
using Strokes = std::vector<Stroke>;

std::string operationOf(const SourceStep& step) {
  return step.arguments.empty() ? "" : step.arguments.front().text();
}

Strokes strokesOf(const SourceStep& step, bool isAmongObjects) {
  Strokes strokes;
  for (const auto& [agent, action] : step.actions) {
    strokes.push_back({agent, "", action.text()});
  }
  if (!strokes.empty()) {
    return strokes;
  }
  // Objects that come and go take part as the first arguments.
  std::vector<std::string> objects;
  for (const Shown& argument : step.arguments) {
    const bool isThere = step.configuration && findNamed(*step.configuration, argument.text()) != none;
    if (isAmongObjects && argument.isName && (isThere || argument.text().find('#') != std::string::npos)) {
      objects.push_back(argument.text());
    }
  }
  if (!objects.empty()) {
    return {{objects.front(), objects.size() > 1 ? objects[1] : "", step.event}};
  }
  const bool isAnswer = step.role == EventRole::Reply || step.role == EventRole::PartnerReply;
  const bool isMessage = isAnswer || step.role == EventRole::Send || step.role == EventRole::PartnerSend;
  const std::string label = isMessage
                                ? operationOf(step) + (step.arguments.size() > 1 ? ": " + step.arguments[1].text() : "")
                                : step.event + (step.arguments.empty() ? "" : " " + operationOf(step));
  return {{step.agent, step.addressee, label, isAnswer}};
}

/// Where a step does not say whom its message is for, that is whoever takes it later, or has asked before.
void findAddressees(const std::vector<SourceStep>& steps, std::vector<Strokes>& strokes) {
  std::map<std::pair<EventRole, std::string>, std::deque<std::size_t>> waiting;
  std::map<std::string, std::string> askers;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const SourceStep& step = steps[index];
    Stroke& stroke = strokes[index].front();
    if (step.role == EventRole::Send) {
      askers[step.addressee] = step.agent;
    }
    if (step.role == EventRole::PartnerReply && askers.contains(step.agent)) {
      stroke.to = askers[step.agent];
    } else if (step.role == EventRole::PartnerSend && stroke.to.empty() && step.path.find('/') != std::string::npos) {
      stroke.to = step.path.substr(0, step.path.find('/'));
    }
    if (step.isRelayed || (step.role == EventRole::PartnerSend && !stroke.to.empty())) {
      waiting[{step.role == EventRole::Reply ? EventRole::ReceiveReply : EventRole::Receive, operationOf(step)}]
          .push_back(index);
    } else if (std::deque<std::size_t>& sent = waiting[{step.role, operationOf(step)}]; !sent.empty()) {
      strokes[sent.front()].front().to = step.agent;
      sent.pop_front();
    }
  }
}

class ChartDrawer {
public:
  explicit ChartDrawer(const std::vector<Strokes>& strokes) {
    for (const Strokes& row : strokes) {
      for (const Stroke& stroke : row) {
        for (const std::string& party : {stroke.from, stroke.to}) {
          addOnce(parties_, party);
        }
      }
    }
    std::erase(parties_, "");
  }

  int lifelines() const { return countOf(parties_); }

  Markup head() const {
    Markup names;
    for (const std::string& party : parties_) {
      names += tag("span", {{"title", party}}, escaped(party));
    }
    return names;
  }

  Markup strip(const Strokes& strokes) const {
    Markup shapes;
    for (const Stroke& stroke : strokes) {
      shapes += stroke.to.empty() || stroke.to == stroke.from ? action(stroke) : message(stroke);
    }
    return tag("svg", {{"width", std::to_string(lane * lifelines())}, {"height", "26"}}, shapes);
  }

private:
  /// As in the style sheet.
  static constexpr int lane = 150;

  int positionOf(const std::string& party) const {
    return static_cast<int>(llvm::find(parties_, party) - parties_.begin()) * lane + lane / 2;
  }

  static Markup text(const std::string& label, int middle, int baseline, int width) {
    constexpr int perCharacter = 6;
    const std::string_view shown = firstCharacters(label, width / perCharacter - 1);
    return tag("text", {{"x", std::to_string(middle)}, {"y", std::to_string(baseline)}},
               escaped(std::string(shown) + (shown.size() < label.size() ? "…" : "")));
  }

  Markup action(const Stroke& stroke) const {
    constexpr int width = lane - 10;
    const int middle = positionOf(stroke.from);
    return tag("rect", {{"x", std::to_string(middle - width / 2)},
                        {"y", "4"},
                        {"width", std::to_string(width)},
                        {"height", "18"},
                        {"rx", "3"}}) +
           text(stroke.label, middle, 17, width);
  }

  Markup message(const Stroke& stroke) const {
    const int from = positionOf(stroke.from);
    const int to = positionOf(stroke.to);
    const std::string tip = "M" + std::to_string(to) + " 19" + (to > from ? "l-9 -4v8z" : "l9 -4v8z");
    return tag(
        "g",
        {{"class", stroke.isAnswer ? "message answer" : "message"}, {"data-from", stroke.from}, {"data-to", stroke.to}},
        tag("line", {{"x1", std::to_string(from)}, {"x2", std::to_string(to)}, {"y1", "19"}, {"y2", "19"}}) +
            tag("path", {{"d", tip}}) + text(stroke.label, (from + to) / 2, 13, std::abs(to - from)));
  }

  std::vector<std::string> parties_;
};

} // namespace

Chart chartOf(const SourceTrace& trace) {
  const bool isAmongObjects = !trace.steps.empty() && trace.steps.front().configuration;
  std::vector<Strokes> strokes =
      mapToVector(trace.steps, [&](const SourceStep& step) { return strokesOf(step, isAmongObjects); });
  findAddressees(trace.steps, strokes);
  const ChartDrawer drawer(strokes);
  return {drawer.head(), mapToVector(strokes, [&](const Strokes& row) { return drawer.strip(row); }),
          drawer.lifelines()};
}

} // namespace lowerc::driver
