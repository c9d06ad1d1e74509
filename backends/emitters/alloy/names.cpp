#include "backends/emitters/alloy/names.h"

#include "ir/core/ranges.h"

namespace lowerc::backends::alloy {

using namespace ir;

namespace {

constexpr const char* takenWords =
    // The language's own.
    "abstract after all always and as assert before but check disj disjoint else enum eventually exactly exh "
    "exhaustive expect extends fact for fun historically iden iff implies in int Int let lone module no none not once "
    "one open or part partition pred private releases run seq set sig since some steps String sum this Time triggered "
    "univ until var "
    // Those of util/integer and util/ordering.
    "add div elem2int eq first gt gte int2elem integer larger last lt lte max min minus mul neg negate next nexts "
    "nonneg nonpos Ord ordering plus pos prev prevs rem signum smaller sub util zero "
    // The encoding's.
    "Bool False follow Guess Mode Null s start State step Step stuck t trace True edges now n x runs";

} // namespace

Names::Names(const Machine& machine, const Data& data)
    : machine_(machine), model_(machine.model), data_(data), declared_(identifiersOtherThan(takenWords)) {
  for (const Rule& rule : model_.rules) {
    for (const Parameter& parameter : rule.parameters) {
      suffixes_.emplace(parameter.name, presenceSuffix(parameter));
    }
  }
  // What users look for first keeps its name, should there be a collision.
  for (const Id owner : machine.histories) {
    signature(owner);
  }
}

std::string Names::known(const std::string& scope, const std::string& key, const std::string& wanted) {
  return getOrCreate(known_, {scope, key}, [&] { return declare(wanted); });
}

std::string Names::field(Id field) {
  const Field& declared = model_.fields[field];
  return known("field", std::to_string(field),
               signature(declared.owner) + " " + declared.name + presenceSuffix(declared));
}

std::string Names::cell(const Cell& cell) {
  const std::string& object = model_.objects[cell.object].name;
  return known(
      "cell of " + object, std::to_string(cell.field),
      object + " " +
          (cell.field == none ? "at" : model_.fields[cell.field].name + presenceSuffix(model_.fields[cell.field])));
}

std::string Names::location(Id object, Id location) {
  const Object& declared = model_.objects[object];
  return known("location of " + declared.name, std::to_string(location),
               model_.classes[declared.owner].locations[location].name);
}

std::string Names::member(const EnumMember& member) {
  const std::string owner = enumeration(member.enumeration);
  return known("member of " + owner, std::to_string(member.index),
               owner + " " + model_.enumerations[member.enumeration].members[member.index]);
}

std::string Names::family(Id id) {
  const Family& declared = data_.families()[id];
  const char* kind = declared.kind == Sort::Kind::String ? "Text " : "number ";
  return known("family", std::to_string(id), kind + declared.name);
}

std::string Names::constant(Id id, const Value& value) {
  const std::string text = value.isString() ? value.string() : value.number().str();
  const bool isNegative = value.isNumber() && value.number() < 0;
  const std::string words = text.empty() ? "empty" : (isNegative ? "minus " : "is ") + text;
  return known("constant of " + family(id), text, family(id) + " " + words);
}

std::string Names::watcher(Id id) {
  return known("watcher", std::to_string(id), "watch " + machine_.watchers[id].monitor->name);
}

std::string Names::mode(Id id, Id state) {
  const Monitor& monitor = *machine_.watchers[id].monitor;
  return known("mode of " + watcher(id), std::to_string(state), monitor.name + " " + monitor.states[state]);
}

} // namespace lowerc::backends::alloy
