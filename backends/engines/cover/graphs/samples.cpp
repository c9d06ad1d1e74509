#include "backends/engines/cover/graphs/samples.h"

#include "ir/core/ranges.h"
#include "ir/semantics/values.h"

namespace lowerc::backends::graphs {

using namespace ir;

Samples::Samples(const Preimages& preimages)
    : schema_(preimages.schema()), interpreter_(schema_.model()), holders_(schema_.model().classes.size()) {}

Id Samples::add(State state, Id parent, Step step) {
  std::optional<Pattern> pattern = patternOf(schema_, state);
  if (!pattern) {
    return none;
  }
  for (Id node = 0; node < pattern->size(); ++node) {
    std::vector<Mask> cells;
    for (const Attribute& attribute : schema_.attributes(pattern->classOf(node))) {
      const Mask cell = pattern->cell(node, cells.size());
      cells.push_back(attribute.isReference() && cell != nullBit ? ~nullBit : cell);
    }
    llvm::BitVector& holders = holders_[pattern->classOf(node)][cells];
    holders.resize(size() + 1);
    holders.set(size());
  }
  samples_.push_back({std::move(state), std::move(*pattern), parent, std::move(step)});
  return size() - 1;
}

Id Samples::find(const Pattern& pattern, Id from) const {
  llvm::BitVector candidates(size(), true);
  candidates.reset(0, from);
  for (Id node = 0; node < pattern.size() && candidates.any(); ++node) {
    llvm::BitVector withNode(size());
    for (const auto& [cells, holders] : holders_[pattern.classOf(node)]) {
      if (pattern.overlaps(node, cells)) {
        withNode |= holders;
      }
    }
    candidates &= withNode;
  }
  for (const unsigned sample : candidates.set_bits()) {
    if (embed(schema_, pattern, samples_[sample].pattern)) {
      return static_cast<Id>(sample);
    }
  }
  return none;
}

Id Samples::start(const StartValues& values) {
  std::optional<State> state = interpreter_.start(values);
  const Id sample = state ? add(std::move(*state), none, {}) : none;
  if (sample != none) {
    samples_[sample].start = values;
  }
  return sample;
}

Id Samples::advance(Id sample, const Predecessor& predecessor) {
  const Sample& before = samples_[sample];
  const std::optional<Embedding> embedding = embed(schema_, predecessor.pattern, before.pattern);
  if (!embedding) {
    return none;
  }
  Step step = predecessor.step;
  for (Value& argument : step.arguments) {
    if (argument.isRef()) {
      argument = ObjectRef{std::next(before.state.objects.begin(), (*embedding)[argument.object()])->first};
    }
  }
  std::optional<Outcome> outcome = interpreter_.fire(before.state, step);
  return outcome ? add(std::move(outcome->state), sample, std::move(step)) : none;
}

/// A step that makes objects is the less likely the more there are, so that the states stay small and those that are
/// there get on.
std::optional<Step> Samples::randomStep(const State& state) {
  const Model& model = schema_.model();
  const auto oneOf = [&](const auto& options) { return options[random_() % options.size()]; };
  Step step{static_cast<Id>(random_() % model.rules.size())};
  const Rule& rule = model.rules[step.rule];
  for (const Effect& effect : llvm::make_filter_range(rule.effects, std::mem_fn(&Effect::creates))) {
    constexpr std::size_t crowd = 3;
    const std::size_t made = llvm::count_if(argumentValuesOf(model, state, Sort::ref(effect.owner)),
                                            [&](const Value& each) { return each.object() >= countOf(model.objects); });
    if (made >= crowd || random_() % (1 + made * made) != 0) {
      return std::nullopt;
    }
  }
  for (const Parameter& parameter : rule.parameters) {
    const std::vector<Value> values = argumentValuesOf(model, state, parameter.sort);
    if (values.empty()) {
      return std::nullopt;
    }
    step.arguments.push_back(oneOf(values));
  }
  step.choices = mapToVector(choicesOf(rule), oneOf);
  return step;
}

void Samples::wander(Id sample, int tries) {
  for (; tries > 0 && sample != none && !schema_.model().rules.empty(); --tries) {
    const State& state = samples_[sample].state;
    const std::optional<Step> step = randomStep(state);
    std::optional<Outcome> outcome = step ? interpreter_.fire(state, *step) : std::nullopt;
    if (!outcome || outcome->state == state) {
      continue;
    }
    const std::optional<Pattern> pattern = patternOf(schema_, outcome->state);
    if (!pattern) {
      return;
    }
    const Id known = find(*pattern);
    const bool isKnown = known != none && samples_[known].pattern.size() == pattern->size();
    sample = isKnown ? known : add(std::move(outcome->state), sample, outcome->step);
  }
}

std::vector<Id> Samples::wayTo(Id sample) const {
  std::vector<Id> way;
  for (; sample != none; sample = samples_[sample].parent) {
    way.push_back(sample);
  }
  return {way.rbegin(), way.rend()};
}

Trace Samples::traceTo(Id sample) const {
  const std::vector<Id> way = wayTo(sample);
  Trace trace{samples_[way.front()].start};
  for (const Id each : llvm::drop_begin(way)) {
    trace.steps.push_back(samples_[each].step);
  }
  return trace;
}

} // namespace lowerc::backends::graphs
