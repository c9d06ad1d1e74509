// The verifier's check that agents act on what they observe.
#include "ir/analysis/population.h"
#include "ir/analysis/verifier.h"
#include "ir/core/diagnostics.h"
#include "ir/semantics/views.h"

namespace lowerc::ir {
namespace {

/// What can differ between the states of a model. The rest is common knowledge.
struct Changes : EffectSummary {
  explicit Changes(const Model& model) : EffectSummary(model), fields(assigned) {
    for (Id id = 0; id < countOf(model.fields); ++id) {
      const Field& field = model.fields[id];
      const bool mayBeNulled = field.sort.is(Sort::Kind::Ref) && mayVanish(field.sort.id);
      if (field.arbitrary || comesOrGoes(field.owner) || mayBeNulled) {
        fields.insert(id);
      }
    }
  }

  bool comesOrGoes(Id owner) const { return mayAppear(owner) || mayVanish(owner); }

  std::set<Id> fields;
};

/// Checks one agent's view of one rule.
class ChoiceCheck {
public:
  ChoiceCheck(const Model& model, const Changes& changes, const Rule& rule, const Actor& actor,
              const std::set<Cell>& observed)
      : model_(model), changes_(changes), rule_(rule), actor_(actor), observed_(observed) {}

  void run() const {
    for (const Parameter& parameter : rule_.parameters) {
      if (parameter.sort.is(Sort::Kind::Ref) && changes_.comesOrGoes(parameter.sort.id)) {
        require(parameter.expr(), none);
      }
    }
    for (const Move& move : rule_.moves) {
      const Id owner = move.object.sort().id;
      if (move.from != none || changes_.comesOrGoes(owner) || changes_.suspended.contains(owner)) {
        require(move.object, none);
        reads(move.object);
      }
    }
    reads(model_.expandPredicates(rule_.guard));
  }

private:
  void reads(const Expr& expr) const {
    expr.visit([&](const Expr& node) {
      if (node.is(Op::At)) {
        require(node[0], none);
      } else if (node.is(Op::Field) && changes_.fields.contains(node.id())) {
        require(node[0], node.id());
      } else if (isQuantifier(node.op()) && changes_.comesOrGoes(node.id())) {
        requireOfAll(node.id(), none);
      } else if (node.isConstant() && node.value().isRef() && changes_.mayVanish(node.sort().id)) {
        require(node, none);
      }
    });
  }

  /// An agent that picks an object for the rule does so by what it observes of that class.
  bool observesClass(Id owner, Id field) const {
    const auto sees = [&](Id agent) {
      const ClassView* seen = classViewOf(model_.agents[agent], owner);
      return seen != nullptr && (field == none || llvm::is_contained(seen->fields, field));
    };
    const auto isPickedBySeer = [&](const Parameter& parameter) {
      return parameter.sort == Sort::ref(owner) && parameter.chooser != none && sees(parameter.chooser);
    };
    return sees(actor_.agent) || llvm::any_of(rule_.parameters, isPickedBySeer);
  }

  /// The field `none` stands for the location, and for whether the object is there.
  void require(const Expr& object, Id field) const {
    if (object.is(Op::IfThenElse)) {
      require(object[1], field);
      require(object[2], field);
    } else if (object.isConstant()) {
      requireOfStatic({object.value().object(), field});
    } else if (actor_.self != none && object == rule_.parameters[rule_.agentParameter].expr()) {
      requireOfStatic({actor_.self, field});
    } else {
      requireOfAll(object.sort().id, field);
    }
  }

  void requireOfAll(Id owner, Id field) const {
    if (changes_.mayAppear(owner) && !observesClass(owner, field)) {
      const std::string& name = model_.classes[owner].name;
      refuse(field == none ? "the objects of the class " + inQuotes(name)
                           : "the field " + inQuotes(model_.fields[field].name) + " of the class " + inQuotes(name));
    }
    for (const Id object : model_.objectsOf(owner)) {
      requireOfStatic({object, field});
    }
  }

  void requireOfStatic(const Cell& cell) const {
    if (cell.object == none || observed_.contains(cell)) {
      return;
    }
    const Object& object = model_.objects[cell.object];
    if (observesClass(object.owner, cell.field)) {
      return;
    }
    if (cell.field != none) {
      refuse(inQuotes(model_.sourceName(object.name, cell.field)));
    }
    const Class& owner = model_.classes[object.owner];
    refuse(owner.locations.empty() ? "the objects of the class " + inQuotes(owner.name)
                                   : "the location of " + inQuotes(object.name));
  }

  [[noreturn]] void refuse(const std::string& what) const {
    throw Error(code::invalidModel, rule_.origin.place,
                "rule " + inQuotes(rule_.name) + ": it depends on " + what + ", which its agent " +
                    inQuotes(model_.agents[actor_.agent].name) +
                    " does not observe; knowledge and strategies need agents that act on what they see");
  }

  const Model& model_;
  const Changes& changes_;
  const Rule& rule_;
  Actor actor_;
  const std::set<Cell>& observed_;
};

} // namespace

void verifyObservations(const Model& model) {
  const Changes changes(model);
  std::vector<std::set<Cell>> observed;
  observed.reserve(model.agents.size());
  for (const Agent& agent : model.agents) {
    observed.emplace_back(agent.observes.begin(), agent.observes.end());
  }
  for (const Rule& rule : model.rules) {
    for (const Actor& actor : actorsOf(model, rule)) {
      if (actor.agent != environment) {
        ChoiceCheck(model, changes, rule, actor, observed[actor.agent]).run();
      }
    }
  }
}

} // namespace lowerc::ir
