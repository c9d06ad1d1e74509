// A saved trace names source steps, not rules, so that it outlives changes to the model and to its lowering. To replay
// it is a search, best first, for a run that shows those steps: it has to find the machinery between them, and to tell
// apart steps that look alike.
#include "ir/core/diagnostics.h"
#include "tools/lowerc/report/trace_text.h"
#include "tools/lowerc/run/steered.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <deque>
#include <set>

namespace lowerc::driver {

using namespace ir;

namespace {

bool isUnknown(const Shown& value) {
  return value.value == unknownValue().value;
}

bool agree(const Shown& saved, const Shown& shown) {
  return isUnknown(saved) || saved.text() == shown.text();
}

const Shown* valueNamed(const NamedValues& values, const std::string& name) {
  const auto found = llvm::find_if(values, [&](const auto& each) { return each.first == name; });
  return found != values.end() ? &found->second : nullptr;
}

bool isSameEvent(const SourceStep& saved, const SourceStep& shown) {
  const auto lastName = [](llvm::StringRef path) { return path.substr(path.rfind('/') + 1); };
  // A fault's second argument is a sentence, which may be reworded.
  const std::size_t compared = namesFault(shown.role) ? 1 : saved.arguments.size();
  const auto arguments = [&](const SourceStep& step) {
    return llvm::makeArrayRef(step.arguments).take_front(compared);
  };
  return saved.event == shown.event && (saved.path.empty() || lastName(saved.path) == lastName(shown.path)) &&
         (saved.agent.empty() || saved.agent == shown.agent) &&
         std::equal(arguments(saved).begin(), arguments(saved).end(), arguments(shown).begin(), arguments(shown).end(),
                    agree);
}

class Replayer {
public:
  /// `hurries` takes forced machinery at once, which is far quicker and all but always right.
  Replayer(const Walker& walker, const SourceTrace& saved, bool hurries)
      : walker_(walker), saved_(saved.steps), hurries_(hurries) {}

  Replayed run(const State& initial, const backends::Resources& resources) {
    const std::size_t mostNodes = 20'000 + 20 * saved_.size();
    add({.advance = {.to = walker_.at(initial)}});
    while (!open_.empty() && best_->matched < saved_.size() && nodes_.size() < mostNodes && !resources.isOver()) {
      expand(nodes_[std::get<2>(open_.extract(open_.begin()).value())]);
    }
    Replayed replayed{.initial = initial};
    for (const Node* node = best_; node->parent != nullptr; node = node->parent) {
      replayed.steps.push_back(node->advance);
    }
    std::reverse(replayed.steps.begin(), replayed.steps.end());
    if (best_->matched < saved_.size()) {
      const std::string step =
          "step " + std::to_string(best_->matched + 1) + ", " + oneLine(headOf(saved_[best_->matched]));
      replayed.verdict = open_.empty() ? Verdict::Violated : Verdict::Unknown;
      replayed.reason = (resources.isOver() ? resources.whyOver().value_or(backends::Stop()).reason + " before "
                         : open_.empty()    ? "the model cannot take "
                                            : "no way was found to take ") +
                        step + (conflicts_.contains(best_->matched) ? ": " + conflicts_.at(best_->matched) : "");
    }
    return replayed;
  }

private:
  struct Node {
    Advance advance;
    const Node* parent = nullptr;
    /// The saved steps that lie behind it.
    std::size_t matched = 0;
    /// How much it has had to guess since the last of them.
    int cost = 0;
  };

  void add(Node node) {
    if (seen_.emplace(node.matched, node.advance.to.state).second) {
      open_.emplace(saved_.size() - node.matched, node.cost, nodes_.size());
      nodes_.push_back(std::move(node));
      if (best_ == nullptr || nodes_.back().matched > best_->matched) {
        best_ = &nodes_.back();
      }
    }
  }

  /// How much the step differs from the saved one in what may differ; nothing if it gives data another value.
  std::optional<int> distanceOf(std::size_t index, const SourceStep& shown, const Position& after) {
    const SourceStep& saved = saved_[index];
    int distance = (saved.path != shown.path ? 2 : 0) + (saved.place.line != shown.place.line ? 1 : 0);
    std::optional<NamedValues> all;
    for (const auto& [name, value] : saved.changes) {
      const Shown* own = valueNamed(shown.changes, name);
      distance += own == nullptr ? 4 : 0;
      if (own == nullptr) {
        own = valueNamed(all ? *all : all.emplace(after.writer->show(after.state)), name);
      }
      if (own != nullptr && !agree(value, *own)) {
        conflicts_[index] = "it gives " + valueLine(name, *own) + ", and the trace has " + value.text(true);
        return std::nullopt;
      }
    }
    for (const auto& change : shown.changes) {
      distance += valueNamed(saved.changes, change.first) == nullptr ? 4 : 0;
    }
    return distance;
  }

  void offer(const Node& node, Advance advance) {
    const std::size_t count = std::min(advance.shown.size(), saved_.size() - node.matched);
    int cost = count == 0 ? node.cost + 1 : 0;
    for (std::size_t index = 0; index < count; ++index) {
      const std::optional<int> distance = isSameEvent(saved_[node.matched + index], advance.shown[index])
                                              ? distanceOf(node.matched + index, advance.shown[index], advance.to)
                                              : std::nullopt;
      if (!distance) {
        return;
      }
      cost += *distance;
    }
    add({std::move(advance), &node, node.matched + count, cost});
  }

  void expand(const Node& node) {
    constexpr std::size_t mostWays = 256;
    const Position& from = node.advance.to;
    if (std::optional<Advance> forced = hurries_ ? walker_.forcedAdvance(from) : std::nullopt) {
      add({std::move(*forced), &node, node.matched, node.cost});
      return;
    }
    const SourceStep& wanted = saved_[node.matched];
    NamedValues wishes = wanted.choices;
    std::erase_if(wishes, [](const auto& wish) { return isUnknown(wish.second); });
    for (const Id id : walker_.rulesAt(from)) {
      const Rule& rule = walker_.model().rules[id];
      const bool mayShow = rule.name == wanted.event || findNamed(rule.events, wanted.event) != none;
      const bool mayHide = llvm::none_of(rule.events, [](const Event& event) { return event.condition.isTrue(); });
      if (rule.marksBound() || (!mayShow && !mayHide)) {
        continue;
      }
      for (Advance& advance : walker_.advances(from, id, mayShow ? wishes : NamedValues(), mostWays)) {
        offer(node, std::move(advance));
      }
    }
  }

  const Walker& walker_;
  const std::vector<SourceStep>& saved_;
  bool hurries_;
  std::deque<Node> nodes_;
  /// The saved steps that are left, the cost, and the node.
  std::set<std::tuple<std::size_t, int, std::size_t>> open_;
  std::set<std::pair<std::size_t, State>> seen_;
  const Node* best_ = nullptr;
  /// By saved step, why one that looked like it would not do.
  std::map<std::size_t, std::string> conflicts_;
};

std::optional<State> startFor(const Walker& walker, const NamedValues& saved) {
  const Model& model = walker.model();
  State named;
  for (Id object = 0; object < countOf(model.objects); ++object) {
    named.objects[object].owner = model.objects[object].owner;
  }
  const Position anywhere = walker.at(named);
  std::vector<std::pair<Cell, Value>> values;
  for (Id object = 0; object < countOf(model.objects); ++object) {
    for (const Id field : model.classes[model.objects[object].owner].fields) {
      if (model.initialValue({object, field})) {
        continue;
      }
      const Sort& sort = model.fields[field].sort;
      const Shown* shown = valueNamed(saved, model.sourceName(model.objects[object].name, field));
      const std::optional<Value> value =
          shown != nullptr ? walker.valueOf(*shown, sort, anywhere) : Value::defaultOf(sort);
      if (!value) {
        return std::nullopt;
      }
      values.emplace_back(Cell{object, field}, *value);
    }
  }
  return Interpreter(model).start(values);
}

} // namespace

Replayed replaySaved(const Walker& walker, const SourceTrace& saved, const backends::Resources& resources) {
  const std::optional<State> initial = startFor(walker, saved.start);
  if (!initial) {
    return {Verdict::Violated, "the model cannot start with the trace's values"};
  }
  Replayed hurried = Replayer(walker, saved, true).run(*initial, resources);
  if (hurried.verdict == Verdict::Holds) {
    return hurried;
  }
  Replayed careful = Replayer(walker, saved, false).run(*initial, resources);
  if (careful.verdict == Verdict::Unknown && hurried.steps.size() > careful.steps.size()) {
    hurried.verdict = Verdict::Unknown;
    return hurried;
  }
  return careful;
}

} // namespace lowerc::driver
