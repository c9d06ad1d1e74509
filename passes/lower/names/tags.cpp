// An object with state cannot be replaced by a witness, as a fresh name can. It gets a tag instead, guessed as it is
// made and given to no other, and a monitor compares tags where it compared objects. The idea is that of Akshay,
// Hélouët and Mukund for Chinese walls.
#include "ir/analysis/population.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/semantics/views.h"
#include "passes/lower/names/monitor_parameters.h"
#include "passes/lower/names/object_ids.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// The tags of one class: `untagged`, then one for each static object, then those that are handed out.
/// No two classes have the same, since an event can have objects of either at one position.
struct TagRange {
  int untagged = 0;
  std::vector<Id> statics;
  /// For each tag that is handed out, the flag that says that it has been.
  std::vector<Expr> isTaken;
  Id field = none;

  int lastStatic() const { return untagged + countOf(statics); }
};

struct TagRecord {
  std::map<Id, TagRange> ranges;
  /// For each added parameter of a rule: its class, and which of the rule's new objects it tags.
  std::vector<std::vector<std::pair<Id, Id>>> guesses;
  /// By monitor and parameter, its class.
  std::map<std::pair<Id, Id>, Id> classes;

  Trace lift(Trace trace, ObjectIds ids) const {
    std::map<std::int64_t, Id> bearers;
    for (const TagRange& range : llvm::make_second_range(ranges)) {
      for (Id index = 0; index < countOf(range.statics); ++index) {
        bearers[range.untagged + 1 + index] = range.statics[index];
      }
    }
    for (Step& step : trace.steps) {
      const Id firstMade = ids.next();
      const std::vector<Value> picks = ids.follow(step);
      for (const auto& [guess, pick] : llvm::zip(guesses[step.rule], picks)) {
        if (const std::int64_t number = pick.number().toInt64().value_or(0); number > 0) {
          bearers[ranges.at(guess.first).lastStatic() + number] = firstMade + guess.second;
        }
      }
    }
    for (Id index = 0; index < countOf(trace.monitorArguments); ++index) {
      if (Value& argument = trace.monitorArguments[index]; classes.contains({trace.monitor, index})) {
        const std::int64_t tag = argument.number().toInt64().value_or(0);
        argument = ObjectRef{bearers.try_emplace(tag, ids.next() + static_cast<Id>(tag)).first->second};
      }
    }
    return trace;
  }
};

class Tagger {
public:
  explicit Tagger(const Model& model) : before_(model), after_(model), population_(model) {}

  Transformed run() {
    declareTags();
    if (record_.ranges.empty()) {
      return {before_};
    }
    if (asksAboutAgents(before_)) {
      // The agent of a rule would guess the tag, by flags that it does not observe.
      throw Error(code::unsupported, {},
                  "a monitor about objects that come and go is checked apart from knowledge and strategies");
    }
    for (Id monitor = 0; monitor < countOf(after_.monitors); ++monitor) {
      rewriteMonitor(monitor);
    }
    for (Rule& rule : after_.rules) {
      record_.guesses.push_back(guessIn(rule));
    }
    Lift lift = [record = std::move(record_), ids = ObjectIds(before_, after_)](const Trace& trace) {
      return record.lift(trace, ids);
    };
    return {std::move(after_), std::move(lift)};
  }

private:
  /// By the name of a parameter or new object, the number that is its tag.
  using Tags = std::map<std::string, Expr>;

  bool needsTag(const Monitor& monitor, const Parameter& parameter) const {
    return monitor.kind != Monitor::Kind::Assume && population_.has(parameter.sort);
  }

  void declareTags() {
    std::map<Id, int> needed;
    for (const Monitor& monitor : before_.monitors) {
      std::map<Id, int> own;
      for (const Parameter& parameter : monitor.parameters) {
        if (needsTag(monitor, parameter)) {
          needed[parameter.sort.id] = std::max(needed[parameter.sort.id], ++own[parameter.sort.id]);
        }
      }
    }
    const Id ledger = needed.empty() ? none : builder_.addSingleton("tags", {});
    int next = 0;
    for (const auto& [owner, count] : needed) {
      TagRange& range = record_.ranges[owner] = {next, before_.objectsOf(owner)};
      next = range.lastStatic() + count + 1;
      range.field =
          builder_.addFieldTo(Expr::object(none, owner), "tag", Sort::range(range.untagged, next - 1), {}).id();
      for (Id index = 0; index < countOf(range.statics); ++index) {
        after_.objects[range.statics[index]].values.emplace_back(range.field, Number(range.untagged + 1 + index));
      }
      for (int tag = range.lastStatic() + 1; tag < next; ++tag) {
        range.isTaken.push_back(builder_.addField(ledger, "taken" + std::to_string(tag), Sort::boolean(), {}));
      }
    }
  }

  Expr tagField(const Expr& object) const {
    const Id field = record_.ranges.at(object.sort().id).field;
    return Expr::field(object, field, after_.fields[field].sort);
  }

  Expr tagOf(const Expr& object, const Tags& tags) const {
    if (object.is(Op::IfThenElse)) {
      return ifThenElse(object[0], tagOf(object[1], tags), tagOf(object[2], tags));
    }
    if (object.is(Op::Variable) && tags.contains(object.name())) {
      return tags.at(object.name());
    }
    const bool isTagged = object.sort().is(Sort::Kind::Ref) && record_.ranges.contains(object.sort().id);
    return isTagged ? throughNull(tagField(object)) : Expr::number(-1);
  }

  static bool mayBeParameter(const Expr& object, const Tags& tags) {
    return object.is(Op::IfThenElse) ? mayBeParameter(object[1], tags) || mayBeParameter(object[2], tags)
                                     : object.is(Op::Variable) && tags.contains(object.name());
  }

  Expr comparingTags(const Expr& expr, Tags tags) const {
    if (isQuantifier(expr.op())) {
      tags.erase(expr.name());
    }
    if (!isEquality(expr.op()) || !(mayBeParameter(expr[0], tags) || mayBeParameter(expr[1], tags))) {
      return expr.mapOperands([&](const Expr& operand) { return comparingTags(operand, tags); });
    }
    for (const int side : {0, 1}) {
      if (const Expr& choice = expr[side]; choice.is(Op::IfThenElse)) {
        const auto with = [&](const Expr& object) { return Expr::apply(expr.op(), {object, expr[1 - side]}); };
        return comparingTags(ifThenElse(choice[0], with(choice[1]), with(choice[2])), tags);
      }
    }
    return Expr::apply(expr.op(), {comparedTag(expr[0], tags), comparedTag(expr[1], tags)});
  }

  /// Beside a parameter, a name keeps its tag when its object is deleted.
  Expr comparedTag(const Expr& object, const Tags& tags) const {
    if (!object.isConstant() || object.value().object() == none || !record_.ranges.contains(object.sort().id)) {
      return tagOf(comparingTags(object, tags), tags);
    }
    const TagRange& range = record_.ranges.at(object.sort().id);
    return Expr::number(range.untagged + 1 +
                        (llvm::find(range.statics, object.value().object()) - range.statics.begin()));
  }

  /// What the expression gives if the variable stands for no object.
  Expr withAbsent(const Expr& expr, const Expr& variable) const {
    if (isQuantifier(expr.op()) && expr.name() == variable.name()) {
      return expr;
    }
    const Expr null = Expr::object(none, variable.sort().id);
    const Expr result =
        expr == variable ? null : expr.mapOperands([&](const Expr& operand) { return withAbsent(operand, variable); });
    return throughNull(result);
  }

  /// `.lir` cannot say of which class a null is, and so cannot read through it.
  Expr throughNull(const Expr& read) const {
    if ((!read.is(Op::Field) && !read.is(Op::At)) || !read[0].isConstant() || read[0].value().object() != none) {
      return read;
    }
    return read.is(Op::At) ? Expr::boolean(false) : Expr::constant(after_.fields[read.id()].initial, read.sort());
  }

  /// Where it reads a parameter's state, it reads that of the tag's bearer, or through null if there is none.
  Expr rewriteCondition(const Expr& written, const Monitor& original, const Tags& tags) const {
    Expr condition = comparingTags(written, tags);
    for (const Parameter& parameter : original.parameters) {
      const Expr absent = tags.contains(parameter.name) ? withAbsent(condition, parameter.expr()) : condition;
      if (absent != condition) {
        const Expr bearer = Expr::variable("bearer of " + parameter.name, parameter.sort);
        const auto someBearer = [&](const Expr& body) {
          const Expr bears = equal(tagField(bearer), tags.at(parameter.name));
          return Expr::quantifier(Op::Exists, bearer.name(), parameter.sort.id, bears && body);
        };
        // The tag has the parameter's name too, and stays where it is compared.
        const Expr& tag = tags.at(parameter.name);
        const Expr standIn = Expr::variable("tag of " + parameter.name, tag.sort());
        const Expr apart = condition.rewrite([&](const Expr& node) { return node == tag ? standIn : node; });
        const Expr present = withVariable(withVariable(apart, parameter.name, bearer), standIn.name(), tag);
        condition = someBearer(present) || (!someBearer({}) && absent);
      }
    }
    return condition;
  }

  void rewriteMonitor(Id id) {
    const Monitor& original = before_.monitors[id];
    Monitor& monitor = after_.monitors[id];
    Tags tags;
    std::map<Id, int> ranks;
    for (Id index = 0; index < countOf(monitor.parameters); ++index) {
      if (Parameter& parameter = monitor.parameters[index]; needsTag(monitor, parameter)) {
        const Id owner = record_.classes[{id, index}] = parameter.sort.id;
        const TagRange& range = record_.ranges.at(owner);
        // The tags that are handed out are alike, so the first parameter needs only the first of them.
        parameter.sort = Sort::range(range.untagged + 1, range.lastStatic() + ++ranks[owner]);
        tags[parameter.name] = parameter.expr();
      }
    }
    if (tags.empty()) {
      return;
    }
    monitor.condition = rewriteCondition(monitor.condition, original, tags);
    for (Monitor::Edge& edge : monitor.edges) {
      edge.guard = rewriteCondition(edge.guard, original, tags);
      for (const std::optional<Expr>& pattern : std::exchange(edge.arguments, {})) {
        const bool isTag = pattern && mayBeParameter(*pattern, tags);
        edge.arguments.push_back(isTag ? std::nullopt : pattern);
        edge.arguments.push_back(isTag ? std::optional(tags.at(pattern->name())) : std::nullopt);
      }
      edge.event = edge.event.empty() ? "" : taggedEvent(edge.event);
    }
  }

  /// A twin of the event, in which each argument is followed by its tag.
  std::string taggedEvent(const std::string& name) {
    const auto isInUse = [&](const std::string& twin) {
      return llvm::any_of(before_.rules, [&](const Rule& rule) { return findNamed(rule.events, twin) != none; });
    };
    const auto [entry, isNew] = twins_.try_emplace(name, name + " with tags");
    while (isNew && isInUse(entry->second)) {
      entry->second += "'";
    }
    return entry->second;
  }

  std::vector<std::pair<Id, Id>> guessIn(Rule& rule) const {
    std::vector<std::pair<Id, Id>> guesses;
    std::map<Id, std::vector<Expr>> picks;
    Tags tags;
    Id position = 0;
    for (Effect& effect : rule.effects) {
      if (effect.kind == Effect::Kind::New && record_.ranges.contains(effect.owner)) {
        const TagRange& range = record_.ranges.at(effect.owner);
        const Expr pick = addParameter(rule, {"tag of " + effect.name, Sort::range(0, countOf(range.isTaken))});
        tags[effect.name] = ifThenElse(equal(pick, Expr::number(0)), Expr::number(range.untagged),
                                       Expr::apply(Op::Add, {pick, Expr::number(range.lastStatic())}));
        effect.body.push_back(
            Effect::assign(tagField(Expr::variable(effect.name, Sort::ref(effect.owner))), tags[effect.name]));
        picks[effect.owner].push_back(pick);
        guesses.emplace_back(effect.owner, position);
      }
      position += effect.creates() ? 1 : 0;
    }
    for (const auto& [owner, each] : picks) {
      handOutOnce(record_.ranges.at(owner), each, rule);
    }
    for (const Event& event : std::vector(rule.events)) {
      if (twins_.contains(event.name)) {
        Event twin{twins_.at(event.name), {}, event.condition};
        for (const Expr& argument : event.arguments) {
          twin.arguments.insert(twin.arguments.end(), {argument, tagOf(argument, tags)});
        }
        rule.events.push_back(std::move(twin));
      }
    }
    return guesses;
  }

  static void handOutOnce(const TagRange& range, const std::vector<Expr>& picks, Rule& rule) {
    for (Id index = 0; index < countOf(range.isTaken); ++index) {
      Expr isTaken = range.isTaken[index];
      for (const Expr& pick : picks) {
        const Expr takesIt = equal(pick, Expr::number(index + 1));
        rule.guard = rule.guard && (!takesIt || !isTaken);
        isTaken = isTaken || takesIt;
      }
      assign(rule, range.isTaken[index], isTaken);
    }
  }

  const Model& before_;
  Model after_;
  Builder builder_{after_};
  Population population_;
  TagRecord record_;
  std::map<std::string, std::string> twins_;
};

} // namespace

Transformed tagObjects(const Model& model) {
  return Tagger(model).run();
}

} // namespace lowerc::passes
