// LocUsT's regularisation, which keeps a framing from being entered twice. Here a flag says whether one is open: its
// frame sets the flag, and on return puts back what it found, so only the outermost ever closes it.
#include "ir/build/builder.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "passes/lower/frames/call_graph.h"
#include "passes/lower/lower.h"
#include "passes/lower/names/object_ids.h"

namespace lowerc::passes {

using namespace ir;

namespace {

bool asksForAny(const Expr& node) {
  return node.is(Op::Exists) && node[0].isTrue();
}

class Regulariser {
public:
  explicit Regulariser(const Model& model) : before_(model), after_(model), graph_(model) {}

  Model run() {
    forEachSpecificationExpr(after_, [&](Expr& expr, const Place& /*place*/) { expr = withFlags(expr); });
    for (const CallSite& site : graph_.sites()) {
      Rule& rule = after_.rules[site.rule];
      const std::size_t position = site.call - before_.rules[site.rule].effects.data();
      for (const auto& [flag, found] : saved_[site.callee()]) {
        const Expr callee = Expr::variable(site.call->name, Sort::ref(site.callee()));
        rule.effects[position].body.push_back(Effect::assign(Expr::field(callee, found, Sort::boolean()), flag));
        assign(rule, flag, Expr());
      }
    }
    for (Id id = 0; id < countOf(before_.rules); ++id) {
      if (const Effect* leaves = returnOf(before_.rules[id])) {
        for (const auto& [flag, found] : saved_[leaves->object.sort().id]) {
          assign(after_.rules[id], flag, Expr::field(leaves->object, found, Sort::boolean()));
        }
      }
    }
    return std::move(after_);
  }

private:
  /// The classes of one disjunction share a flag.
  Expr withFlags(const Expr& expr) {
    std::set<Id> classes;
    std::vector<Expr> others;
    for (const Expr& part : expr.is(Op::Or) ? expr.operands() : std::vector{expr}) {
      if (asksForAny(part) && graph_.classes().contains(part.id())) {
        classes.insert(part.id());
      } else {
        others.push_back(part);
      }
    }
    if (classes.empty()) {
      return expr.mapOperands([&](const Expr& operand) { return withFlags(operand); });
    }
    return flagFor(classes) || withFlags(anyOf(others));
  }

  Expr flagFor(const std::set<Id>& classes) {
    return getOrCreate(flags_, classes, [&] {
      if (holder_ == none) {
        holder_ = builder_.addSingleton("open", {});
      }
      Expr flag = builder_.addField(holder_, before_.classes[*classes.begin()].name, Sort::boolean(), {});
      for (const Id owner : classes) {
        const Expr found = builder_.addFieldTo(Expr::variable("", Sort::ref(owner)), "was open", Sort::boolean(), {});
        saved_[owner].emplace_back(flag, found.id());
      }
      return flag;
    });
  }

  const Model& before_;
  Model after_;
  Builder builder_{after_};
  CallGraph graph_;
  Id holder_ = none;
  std::map<std::set<Id>, Expr> flags_;
  /// For each class, its flags, each with the field for what it was at the call.
  std::map<Id, std::vector<std::pair<Expr, Id>>> saved_;
};

} // namespace

bool asksForFrames(const Model& model) {
  bool asks = false;
  forEachSpecificationExpr(model,
                           [&](const Expr& expr, const Place& /*place*/) { asks = asks || expr.contains(asksForAny); });
  return asks;
}

Transformed regularise(const Model& model) {
  Model after = Regulariser(model).run();
  Lift lift = renumbering(model, after);
  return {std::move(after), std::move(lift)};
}

} // namespace lowerc::passes
