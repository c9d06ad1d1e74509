// Strong bisimulation of locations by refining signatures, after Blom and Orzan. Steps count as the same only if their
// rules are written alike. A location that a condition names is like no other.
#include "ir/analysis/subterms.h"
#include "ir/core/walk.h"
#include "ir/core/work_budget.h"
#include "ir/logic/observation.h"
#include "passes/optimise/editing.h"
#include "passes/optimise/optimise.h"
#include "passes/optimise/retracing.h"

#include <llvm/ADT/STLExtras.h>

#include <set>
#include <unordered_map>

namespace lowerc::passes {

using namespace ir;

namespace {

class Merger {
public:
  explicit Merger(const Model& model) : model_(model), observation_(model) {
    for (const Class& owner : model.classes) {
      firstPlace_.push_back(countOf(exits_));
      exits_.resize(exits_.size() + owner.locations.size());
    }
    for (Id id = 0; id < countOf(model.rules); ++id) {
      shapes_.push_back(shapeOf(id));
      addExits(id);
    }
    separateByLooks();
  }

  Transformed run() {
    refine();
    Model merged = model_;
    const std::vector<std::vector<bool>> isKept = redirect(merged);
    std::map<Key, Id> positions;
    std::vector<std::vector<Id>> alike;
    std::vector<Rule> all = std::exchange(merged.rules, {});
    for (Id id = 0; id < countOf(all); ++id) {
      const auto [entry, isNew] = positions.try_emplace(keyOf(all[id], shapes_[id], none), countOf(alike));
      if (isNew) {
        alike.emplace_back();
        merged.rules.push_back(std::move(all[id]));
      }
      alike[entry->second].push_back(id);
    }
    keepLocations(merged, isKept);
    if (alike.size() == all.size()) {
      return {std::move(merged)};
    }
    const auto lift = [before = std::make_shared<const Model>(model_), alike = std::move(alike)](const Trace& trace) {
      const auto takeOne = [&](Retracing& run, const Step& step) {
        return llvm::any_of(alike[step.rule], [&](Id rule) { return run.fire({rule, step.arguments, step.choices}); });
      };
      return Retracing(*before, trace, takeOne).finish();
    };
    return {std::move(merged), lift};
  }

private:
  using Key = std::vector<Id>;

  static Id numberIn(std::map<Key, Id>& numbers, Key key) {
    return numbers.try_emplace(std::move(key), countOf(numbers)).first->second;
  }
  Id numberOf(const Expr& expr) { return exprs_.try_emplace(expr, countOf(exprs_)).first->second; }
  Id placeOf(const Expr& object, Id location) const { return firstPlace_[object.sort().id] + location; }

  /// Equal for rules that differ at most in their locations. One that reports can name is like no other.
  Id shapeOf(Id id) {
    const Rule& rule = model_.rules[id];
    if (rule.marksBound() || rule.isApproximate() || observation_.watchesAnEventOf(rule, true)) {
      return numberIn(keys_, {none, id});
    }
    Key key = {numberOf(rule.guard), countOf(rule.parameters), countOf(rule.moves), countOf(rule.effects)};
    for (const Parameter& parameter : rule.parameters) {
      key.push_back(numberOf(parameter.expr()));
    }
    for (const Move& move : rule.moves) {
      key.push_back(numberOf(move.object));
    }
    forEachEffect(rule.effects, [&](const Effect& effect) {
      key.insert(key.end(), {static_cast<Id>(effect.kind), numberOf(effect.object), effect.field, effect.owner,
                             numberOf(effect.value), numberOf(Expr::string(effect.name)), countOf(effect.body)});
    });
    for (const Event& event : rule.events) {
      if (observation_.watches(event)) {
        key.insert(key.end(),
                   {numberOf(Expr::string(event.name)), numberOf(event.condition), countOf(event.arguments)});
        for (const Expr& argument : event.arguments) {
          key.push_back(numberOf(argument));
        }
      }
    }
    return numberIn(keys_, std::move(key));
  }

  /// The rule with the locations of all its moves but one.
  static Key keyOf(const Rule& rule, Id shape, Id leftOut) {
    Key key = {shape, leftOut};
    for (Id index = 0; index < countOf(rule.moves); ++index) {
      if (index != leftOut) {
        key.insert(key.end(), {rule.moves[index].from, rule.moves[index].to});
      }
    }
    return key;
  }

  void addExits(Id id) {
    // The labels of a wide join would take space in the square of its width.
    constexpr std::size_t mostMoves = 32;
    const Rule& rule = model_.rules[id];
    for (Id index = 0; index < countOf(rule.moves); ++index) {
      if (const Move& move = rule.moves[index]; move.from != none) {
        Key label = rule.moves.size() > mostMoves ? Key{none, id, index} : keyOf(rule, shapes_[id], index);
        exits_[placeOf(move.object, move.from)].emplace_back(numberIn(labels_, std::move(label)),
                                                             placeOf(move.object, move.to));
      }
    }
  }

  void separateByLooks() {
    std::vector<bool> isNamed(exits_.size());
    forEachSubterm(model_, [&](const Expr& node) {
      if (node.is(Op::At)) {
        isNamed[placeOf(node[0], node.id())] = true;
      }
    });
    std::map<Key, Id> firstAlike;
    for (Id owner = 0; owner < countOf(model_.classes); ++owner) {
      for (const Location& location : model_.classes[owner].locations) {
        const Id place = countOf(leaders_);
        const Key looks = {owner, static_cast<Id>(location.final)};
        leaders_.push_back(isNamed[place] ? place : firstAlike.try_emplace(looks, place).first->second);
      }
    }
  }

  /// A great chain of like steps needs a round for each, and has nothing to merge. So the budget is for few rounds.
  void refine() {
    constexpr Work forAnyModel = 250'000 * cost::make;
    constexpr Work rounds = 20;
    WorkBudget budget(forAnyModel + rounds * (exits_.size() + model_.rules.size()) * cost::make);
    std::vector<Id> open = idsOf(exits_);
    while (true) {
      std::map<std::set<std::pair<Id, Id>>, Id> firstAlike;
      std::vector<std::pair<Id, Id>> changes;
      std::set<Id> shared;
      for (const Id place : open) {
        budget.spend((1 + exits_[place].size()) * cost::make);
        std::set<std::pair<Id, Id>> signature = {{none, leaders_[place]}};
        for (const auto& exit : exits_[place]) {
          signature.emplace(exit.first, leaders_[exit.second]);
        }
        const Id leader = firstAlike.try_emplace(std::move(signature), place).first->second;
        if (leader != leaders_[place]) {
          changes.emplace_back(place, leader);
        }
        if (leader != place) {
          shared.insert(leader);
        }
      }
      if (changes.empty()) {
        return;
      }
      for (const auto& change : changes) {
        leaders_[change.first] = change.second;
      }
      std::erase_if(open, [&](Id place) { return !shared.contains(leaders_[place]); });
    }
  }

  /// Puts leaders in the place of their followers, and returns which locations are leaders.
  std::vector<std::vector<bool>> redirect(Model& merged) const {
    std::vector<std::vector<Id>> leaders(merged.classes.size());
    std::vector<std::vector<bool>> isLeader(merged.classes.size());
    for (Id owner = 0; owner < countOf(merged.classes); ++owner) {
      for (Id location = 0; location < countOf(merged.classes[owner].locations); ++location) {
        leaders[owner].push_back(leaders_[firstPlace_[owner] + location] - firstPlace_[owner]);
        isLeader[owner].push_back(leaders[owner].back() == location);
      }
    }
    relocate(merged, leaders);
    return isLeader;
  }

  const Model& model_;
  Observation observation_;
  std::unordered_map<Expr, Id, ExprHash> exprs_;
  std::map<Key, Id> keys_;
  std::map<Key, Id> labels_;
  std::vector<Id> shapes_;
  /// Places number the locations of all classes.
  std::vector<Id> firstPlace_;
  /// For each place, the label and the target of each way out.
  std::vector<std::vector<std::pair<Id, Id>>> exits_;
  /// For each place, the first that is not known to differ from it.
  std::vector<Id> leaders_;
};

} // namespace

Transformed merge(const Model& model) {
  return Merger(model).run();
}

} // namespace lowerc::passes
