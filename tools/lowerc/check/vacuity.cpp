// Vacuity after Beer, Ben-David, Eisner and Rodeh: a formula that still holds with a part made false does not depend
// on that part. Only the right sides of implications are tried, and only where making them false asks for more.
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr_printer.h"
#include "ir/logic/formulas.h"
#include "tools/lowerc/check/check.h"

#include <algorithm>
#include <numeric>

namespace lowerc::driver {

using namespace ir;

namespace {

struct Variant {
  Formula formula;
  /// The left side of the implication.
  Formula premise;
};

std::vector<Variant> strengthenings(const Model& model, const Expr& condition, bool positive) {
  if (condition.is(Op::Predicate)) {
    return strengthenings(model, model.expandPredicates(condition), positive);
  }
  std::vector<Variant> variants;
  if (condition.is(Op::Implies) && positive && !condition[1].isFalse()) {
    variants.push_back({!condition[0], condition[0]});
  }
  for (std::size_t index = 0; isConnective(condition.op()) && index < condition.operands().size(); ++index) {
    const bool flips = condition.is(Op::Not) || (condition.is(Op::Implies) && index == 0);
    for (const Variant& inner : strengthenings(model, condition[index], positive != flips)) {
      std::vector<Expr> operands = condition.operands();
      operands[index] = inner.formula.condition();
      variants.push_back({Expr::apply(condition.op(), operands), inner.premise});
    }
  }
  return variants;
}

std::vector<Variant> strengthenings(const Model& model, const Formula& formula, bool positive) {
  if (formula.isAtom()) {
    return strengthenings(model, formula.condition(), positive);
  }
  std::vector<Variant> variants;
  if (formula.is(Connective::Implies) && positive && !formula[1].condition().isFalse()) {
    variants.push_back({!formula[0], formula[0]});
  }
  for (std::size_t index = 0; index < formula.operands().size(); ++index) {
    for (const Variant& inner : strengthenings(model, formula[index], positive != flipsOperand(formula, index))) {
      std::vector<Formula> operands = formula.operands();
      operands[index] = inner.formula;
      variants.push_back({Formula::apply(formula.op(), operands, formula.subject()), inner.premise});
    }
  }
  return variants;
}

/// Whether the monitor would have something to say if it left its start.
bool waitsForTrigger(const Monitor& monitor) {
  if (monitor.kind != Monitor::Kind::Never) {
    return monitor.kind == Monitor::Kind::Accept && monitor.states.size() > monitor.offending.size() + 1;
  }
  return llvm::any_of(idsOf(monitor.states), [&](Id state) { return state != 0 && !monitor.isMarked(state); });
}

} // namespace

std::vector<VacuityProbe> addVacuityProbes(Model& model) {
  UniqueNames names;
  for (const auto& list : {namesOf(model.queries), namesOf(model.monitors)}) {
    for (const std::string& name : list) {
      names.reserve(name);
    }
  }
  const ExprPrinter print(model, ExprPrinter::Names::Source);
  std::vector<VacuityProbe> probes;
  for (Id id = 0, count = countOf(model.queries); id < count; ++id) {
    Query probe = model.queries[id];
    probe.isProbe = true;
    const std::string name = probe.name + " vacuity";
    if (auto* fair = std::get_if<FairFormula>(&probe.claim)) {
      for (const Variant& variant : strengthenings(model, fair->formula, true)) {
        probe.name = names.take(name);
        fair->formula = variant.formula;
        probes.push_back({id, append(model.queries, probe),
                          "it holds whatever follows " + inQuotes(print(variant.premise) + " ->")});
      }
    }
    if (probe.monitor() != none && waitsForTrigger(model.monitors[probe.monitor()])) {
      Monitor stirs = model.monitors[probe.monitor()];
      probe.name = stirs.name = names.take(name);
      stirs.kind = Monitor::Kind::Never;
      stirs.offending.clear();
      stirs.condition = {};
      stirs.marked.resize(stirs.states.size() - 1);
      std::iota(stirs.marked.begin(), stirs.marked.end(), 1);
      probe.claim = MonitorClaim{append(model.monitors, stirs)};
      probes.push_back(
          {id, append(model.queries, probe), "its monitor never leaves " + inQuotes(stirs.states.front())});
    }
  }
  return probes;
}

} // namespace lowerc::driver
