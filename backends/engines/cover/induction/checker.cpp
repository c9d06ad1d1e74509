// A certificate is read as plain conditions of the IR, and checked as an inductive invariant by Z3. It shares no code
// with the search, and knows nothing of patterns or their embedding.
#include "backends/engines/cover/induction/checker.h"

#include "backends/common/budget.h"
#include "backends/engines/cover/induction/worlds.h"
#include "ir/analysis/verifier.h"
#include "ir/core/diagnostics.h"
#include "ir/core/spelling.h"
#include "ir/text/lir.h"

#include <llvm/Support/JSON.h>

namespace lowerc::backends {

using namespace ir;
using namespace induction;

namespace {

struct Claim {
  std::string name;
  Expr condition;
};

Expr conditionOf(const Query& query) {
  const Formula& formula = std::get<FairFormula>(query.claim).formula;
  if (!formula.isAtom()) {
    throw Error(code::badCertificate, {}, "an entry is more than a condition");
  }
  return formula.condition();
}

/// The conditions are read as queries of the printed model, so that they can use its names.
std::pair<Model, std::vector<Claim>> withClaims(Model model, const Expr& target,
                                                const llvm::json::Object& certificate) {
  model.queries = {{.name = "target", .claim = FairFormula{target}}};
  const std::string printed = print(model);
  std::string text = printed;
  std::vector<Claim> claims;
  for (const std::string part : {"invariants", "basis"}) {
    const llvm::json::Array* conditions = certificate.getArray(part);
    if (conditions == nullptr) {
      throw Error(code::badCertificate, {}, "the proof has no list " + inQuotes(part));
    }
    for (std::size_t index = 0; index < conditions->size(); ++index) {
      claims.push_back({"entry " + std::to_string(index + 1) + " of " + inQuotes(part)});
      text += "\nquery " + spellName(claims.back().name) + (part == "basis" ? " = not (" : " = (") +
              oneLine((*conditions)[index].getAsString().getValueOr("")) + "\n)";
    }
  }
  try {
    Model read = readModel(decodeSource("certificate", text));
    verify(read);
    Model rest = read;
    rest.queries.resize(1);
    // An entry must not smuggle in declarations.
    if (read.queries.size() != claims.size() + 1 ||
        print(rest) != print(readModel(decodeSource("certificate", printed)))) {
      throw Error(code::badCertificate, {}, "an entry is more than a condition");
    }
    for (std::size_t index = 0; index < claims.size(); ++index) {
      claims[index].condition = conditionOf(read.queries[index + 1]);
    }
    return {std::move(rest), std::move(claims)};
  } catch (const Error& error) {
    throw Error(code::badCertificate, {}, "the proof does not fit the model: " + error.diagnostic().message);
  }
}

class InductionChecker {
public:
  InductionChecker(const Model& model, const std::vector<Claim>& claims, const Resources& resources)
      : model_(model), claims_(claims), resources_(resources) {}

  void run() {
    for (const Claim& claim : claims_) {
      refute(logic_.isInitial(), !logic_.translate(claim.condition, logic_.any()), claim.name + " fails at the start");
    }
    z3::expr assumed = context_.bool_val(true);
    for (const Claim& claim : claims_) {
      assumed = assumed && logic_.translate(claim.condition, logic_.any());
    }
    refute(assumed, logic_.translate(conditionOf(model_.queries.front()), logic_.any()),
           "it does not exclude a violation");
    for (const Rule& rule : model_.rules) {
      const Transition step(logic_, rule);
      for (const Claim& claim : claims_) {
        refute(assumed && step.isPossible(), !logic_.translate(claim.condition, step.after()),
               "the rule " + inQuotes(rule.name) + " does not keep " + claim.name);
      }
    }
  }

private:
  void refute(const z3::expr& premise, const z3::expr& denial, const std::string& otherwise) {
    constexpr unsigned mostEffort = 50'000'000;
    if (!z3::eq(premise, premise_)) {
      solver_ = z3::solver(context_, z3::solver::simple());
      solver_.set("rlimit", mostEffort);
      solver_.set("ctrl_c", false);
      solver_.add(wellFormed_ && (premise_ = premise));
    }
    solver_.push();
    solver_.add(denial);
    const std::stop_callback interruption(resources_.end(), [&] { context_.interrupt(); });
    const z3::check_result result = resources_.isOver() ? z3::unknown : solver_.check();
    checkBudget(resources_);
    solver_.pop();
    if (result != z3::unsat) {
      throw Error(code::badCertificate, {},
                  (result == z3::sat ? "the proof is wrong: " : "the checker could not rule out that ") + otherwise);
    }
  }

  const Model& model_;
  const std::vector<Claim>& claims_;
  const Resources& resources_;
  z3::context context_;
  Logic logic_{context_, model_};
  z3::expr wellFormed_ = logic_.isWellFormed();
  z3::expr premise_ = context_.bool_val(false);
  z3::solver solver_{context_, z3::solver::simple()};
};

} // namespace

void checkPatternCertificate(const Model& model, const Expr& target, const llvm::json::Object& certificate,
                             const Resources& resources) {
  const auto [read, claims] = withClaims(model, target, certificate);
  InductionChecker(read, claims, resources).run();
}

} // namespace lowerc::backends
