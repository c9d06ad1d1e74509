// The counter abstraction of Pnueli, Xu and Zuck, applied to a stack. It is enough to know that a frame which holds a
// monitor's witness is resumed once, and only after it was saved.
#include "passes/lower/frames/saved_frames.h"

#include "ir/analysis/population.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/semantics/values.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

constexpr std::size_t mostKinds = 24;
constexpr int several = 2;

std::optional<SavedFrames> SavedFrames::make(const Model& model, const CallGraph& graph, Id owner, Builder& builder,
                                             Id holder) {
  SavedFrames saved(model);
  const EffectSummary effects(model);
  const std::vector<std::set<Id>> live = liveFields(model, owner);
  for (const CallSite& site : graph.sites()) {
    if (site.caller() != owner || !graph.isRecursive(site)) {
      continue;
    }
    std::set<Id> fields;
    for (const auto& exit : site.call->exits) {
      fields.insert(live[exit.second].begin(), live[exit.second].end());
    }
    std::vector<std::vector<std::pair<Id, Expr>>> domains;
    for (const Id field : fields) {
      const Sort& sort = model.fields[field].sort;
      if (!isSmall(sort, mostKinds) || (sort.is(Sort::Kind::Ref) && effects.mayAppear(sort.id))) {
        return std::nullopt;
      }
      domains.emplace_back();
      for (const Value& value : fieldValuesOf(model, sort)) {
        domains.back().emplace_back(field, value == Value(ObjectRef{}) ? Expr::object(none, none)
                                                                       : Expr::constant(value, sort));
      }
    }
    forEachCombination(domains, [&](const std::vector<std::pair<Id, Expr>>& values) {
      saved.kinds_.push_back({&site, values});
      return saved.kinds_.size() <= mostKinds;
    });
    if (site.callee() != owner || saved.kinds_.size() > mostKinds) {
      return std::nullopt;
    }
  }
  for (Kind& kind : saved.kinds_) {
    kind.count = builder.addField(holder, "saved", Sort::range(0, several), {});
  }
  return saved;
}

Expr SavedFrames::hasAny() const {
  return anyOf(mapToVector(kinds_, [](const Kind& kind) { return !equal(kind.count, Expr::number(0)); }));
}

void SavedFrames::push(Rule& rule, const CallSite& site) const {
  for (const Kind& kind : llvm::make_filter_range(kinds_, [&](const Kind& each) { return each.site == &site; })) {
    Expr isOfKind;
    for (const auto& [field, value] : kind.values) {
      isOfKind = isOfKind &&
                 equal(pendingValue(rule, Expr::field(site.call->object, field, model_->fields[field].sort)), value);
    }
    const Expr more = ifThenElse(equal(kind.count, Expr::number(0)), Expr::number(1), Expr::number(several));
    assign(rule, kind.count, ifThenElse(isOfKind, more, kind.count));
  }
}

std::vector<Rule> SavedFrames::pops(const Rule& rule, const CallSite& site, const Expr& frame) const {
  std::vector<Rule> rules;
  for (const Kind& kind : llvm::make_filter_range(kinds_, [&](const Kind& each) { return each.site == &site; })) {
    Rule& pop = rules.emplace_back(rule);
    const Expr left = addParameter(pop, {"frames left", kind.count.sort()});
    pop.guard = pop.guard && !equal(kind.count, Expr::number(0)) &&
                equal(equal(left, Expr::number(0)), equal(kind.count, Expr::number(1)));
    assign(pop, kind.count, left);
    for (const auto& [field, value] : kind.values) {
      assign(pop, Expr::field(frame, field, model_->fields[field].sort), value);
    }
  }
  return rules;
}

} // namespace lowerc::passes
