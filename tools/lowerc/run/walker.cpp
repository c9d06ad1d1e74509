#include "tools/lowerc/run/walker.h"

#include "backends/simulation/solver.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::driver {

using namespace ir;

namespace {

/// A numeral, or a quotient of two.
std::optional<Number> numberIn(const std::string& text) {
  const auto [above, below] = llvm::StringRef(text).split('/');
  const std::optional<Number> numerator = Number::parse(above);
  const std::optional<Number> denominator = below.empty() ? Number(1) : Number::parse(below);
  return numerator && denominator && *denominator != 0 ? std::optional(*numerator / *denominator) : std::nullopt;
}

/// Judged by classes where the objects are parameters.
bool mayMoveSameObject(const Rule& left, const Rule& right) {
  return llvm::any_of(left.moves, [&](const Move& one) {
    return llvm::any_of(right.moves, [&](const Move& other) {
      const bool areNamed = one.object.isConstant() && other.object.isConstant();
      return areNamed ? one.object == other.object : one.object.sort() == other.object.sort() && one.from == other.from;
    });
  });
}

} // namespace

Position Walker::at(const State& initial) const {
  return {initial, std::make_shared<TraceWriter>(model_, initial, none, std::vector<Value>())};
}

std::vector<Id> Walker::rulesAt(const Position& from) const {
  return filterToVector(idsOf(model_.rules),
                        [&](Id rule) { return interpreter_.mightFire(from.state, model_.rules[rule]); });
}

std::optional<Value> Walker::valueOf(const Shown& shown, const Sort& sort, const Position& where) const {
  const std::string text = shown.text();
  if (sort.is(Sort::Kind::String)) {
    const auto* string = std::get_if<std::string>(&shown.value);
    return string != nullptr ? *string : text;
  }
  if (sort.isNumeric()) {
    const std::optional<Number> number = numberIn(text);
    return number && Value(*number).fits(sort) ? std::optional<Value>(*number) : std::nullopt;
  }
  std::vector<Value> values;
  if (sort.is(Sort::Kind::Ref)) {
    values.emplace_back(ObjectRef{});
    for (const auto& [id, object] : where.state.objects) {
      values.emplace_back(ObjectRef{object.owner == sort.id ? id : none});
    }
  } else {
    values = model_.valuesOf(sort);
  }
  const auto found = llvm::find_if(values, [&](const Value& each) { return where.writer->show(each).text() == text; });
  return found != values.end() ? std::optional(*found) : std::nullopt;
}

std::vector<Advance> Walker::advances(const Position& from, Id rule, const NamedValues& wishes,
                                      std::size_t most) const {
  const std::vector<Parameter>& parameters = model_.rules[rule].parameters;
  backends::GivenArguments given(parameters.size());
  for (const auto& [name, value] : wishes) {
    if (const Id index = findNamed(parameters, name); index != none) {
      given[index] = valueOf(value, parameters[index].sort, from);
      if (!given[index]) {
        return {};
      }
    }
  }
  std::vector<Advance> found;
  for (Outcome& outcome : backends::outcomesOf(model_, from.state, rule, given, most)) {
    const bool makesObjects = outcome.state.nextObject != from.state.nextObject;
    const auto writer = makesObjects ? std::make_shared<TraceWriter>(*from.writer) : from.writer;
    std::vector<SourceStep> shown = writer->describe(from.state, outcome);
    found.push_back({rule, std::move(shown), {std::move(outcome.state), writer}});
  }
  return found;
}

std::optional<Advance> Walker::forcedAdvance(const Position& from) const {
  const std::vector<Id> rules = rulesAt(from);
  for (const Id id : rules) {
    const Rule& rule = model_.rules[id];
    const bool isSurelySeen = llvm::any_of(rule.events, [](const Event& event) { return event.condition.isTrue(); });
    if (isSurelySeen || rule.moves.empty() || rule.marksBound()) {
      continue;
    }
    const auto competes = [&](Id other) {
      return other != id && mayMoveSameObject(rule, model_.rules[other]) && !advances(from, other, {}, 1).empty();
    };
    std::vector<Advance> own = advances(from, id, {}, 2);
    if (own.size() == 1 && own.front().shown.empty() && llvm::none_of(rules, competes)) {
      return std::move(own.front());
    }
  }
  return std::nullopt;
}

SourceTrace Walker::traceOf(const State& initial, const std::vector<Advance>& steps) const {
  const Position end = steps.empty() ? at(initial) : steps.back().to;
  SourceTrace trace = TraceWriter(*end.writer).finish(end.state);
  for (const Advance& each : steps) {
    llvm::append_range(trace.steps, each.shown);
  }
  trace.controlLocations = controlLocationsIn(model_, end.state);
  return trace;
}

} // namespace lowerc::driver
