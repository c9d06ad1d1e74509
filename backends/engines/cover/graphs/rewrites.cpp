#include "backends/engines/cover/graphs/rewrites.h"

#include "ir/analysis/rules.h"
#include "ir/build/expressions.h"
#include "ir/core/diagnostics.h"
#include "ir/core/walk.h"

namespace lowerc::backends::graphs {

using namespace ir;

namespace {

class RewriteBuilder {
public:
  RewriteBuilder(const Schema& schema, Id rule, const std::vector<Id>& choices)
      : schema_(schema), rule_(schema.model().rules[rule]), made_{rule, choices} {}

  Rewrite run() {
    for (const Parameter& parameter : rule_.parameters) {
      made_.parameters.push_back(schema_.attributeFor(parameter.sort, parameter.name, rule_.origin.place));
    }
    for (const Move& move : rule_.moves) {
      made_.writes.push_back({{move.object.sort().id, move.object}, location, Expr::number(move.to)});
    }
    require(canMove(rule_) && rule_.guard);
    addAll(rule_.effects, nullptr);
    return std::move(made_);
  }

private:
  void require(const Expr& condition) { made_.guard = made_.guard && condition; }

  void addAll(const std::vector<Effect>& effects, const Effect* forAll) {
    for (const Effect& effect : effects) {
      if (forAll != nullptr && effect.object != Expr::variable(forAll->name, Sort::ref(forAll->owner))) {
        throw Error(code::unsupported, rule_.origin.place,
                    "cover takes a 'forall' only if it changes just the objects that match");
      }
      const Reach reach = forAll != nullptr ? Reach{forAll->owner, effect.object, forAll->name, forAll->value}
                                            : Reach{effect.object.sort().id, effect.object};
      if (effect.kind == Effect::Kind::Assign) {
        addWrite(effect, reach);
      } else if (effect.kind == Effect::Kind::Delete) {
        made_.deletions.push_back(reach);
      } else if (effect.kind == Effect::Kind::Choose) {
        addCase(effect, made_.choices[nextChoice_++]);
      } else {
        if (effect.kind == Effect::Kind::New) {
          made_.creations.emplace_back(effect.name, effect.owner);
        }
        addAll(effect.body, effect.kind == Effect::Kind::ForAll ? &effect : nullptr);
      }
    }
  }

  void addCase(const Effect& choice, Id taken) {
    if (taken != none) {
      require(choice.body[taken].value);
      addAll(choice.body[taken].body, nullptr);
      return;
    }
    for (const Effect& option : choice.body) {
      require(!option.value);
    }
  }

  void addWrite(const Effect& effect, const Reach& reach) {
    made_.writes.push_back({reach, schema_.positionOf(effect.field), effect.value});
    const Sort& sort = schema_.model().fields[effect.field].sort;
    if (!sort.is(Sort::Kind::Range) || effect.value.sort() == sort) {
      return;
    }
    const Expr fits = inRange(effect.value, sort);
    require(reach.variable.empty()
                ? equal(reach.object, Expr::object(none, none)) || fits
                : Expr::quantifier(Op::Forall, reach.variable, reach.owner, !reach.condition || fits));
  }

  const Schema& schema_;
  const Rule& rule_;
  Rewrite made_;
  std::size_t nextChoice_ = 0;
};

} // namespace

std::vector<Rewrite> rewritesOf(const Schema& schema) {
  constexpr std::size_t mostRewrites = 100'000;
  std::vector<Rewrite> rewrites;
  for (Id id = 0; id < countOf(schema.model().rules); ++id) {
    const Rule& rule = schema.model().rules[id];
    forEachCombination(choicesOf(rule), [&](const std::vector<Id>& choices) {
      if (rewrites.size() == mostRewrites) {
        throw Error(code::limit, rule.origin.place, "the rules have too many choices for cover");
      }
      rewrites.push_back(RewriteBuilder(schema, id, choices).run());
      return true;
    });
  }
  return rewrites;
}

} // namespace lowerc::backends::graphs
