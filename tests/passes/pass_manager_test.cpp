// The pass manager holds each pass to what the pass declares.
#include "passes/registry.h"
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

using passes::Direction;
using passes::Pass;

Pass passThat(const std::function<void(ir::Rule&)>& change) {
  return {"meddle", "changes the first rule", [change](ir::Model model, const passes::Bounds& /*bounds*/) {
            change(model.rules.front());
            return passes::Transformed{std::move(model)};
          }};
}

/// The log of the pass on a model with this query, or the code of the error.
std::string outcomeOf(const Pass& pass, const std::string& query) try {
  const std::string model =
      "lir 2 model m object o { field p: bool } agent a observes o.p rule r { do o.p := true } query q = ";
  return passes::runPass(parseLir(model + query), pass).log.front();
} catch (const ir::Error& error) {
  return error.diagnostic().code;
}

TEST_CASE("a pass runs only where it preserves what the queries observe") {
  const std::vector<std::pair<const char*, ir::Aspects>> needs = {{"deadlock_free", {ir::Aspect::Ends}},
                                                                  {"AG EF o.p", {ir::Aspect::Branching}},
                                                                  {"AX o.p", {ir::Aspect::Steps}},
                                                                  {"A[G F o.p]", {ir::Aspect::Paths}},
                                                                  {"AG K(a, o.p)", {ir::Aspect::Knowledge}}};
  Pass pass = passThat([](ir::Rule& /*rule*/) {});
  CHECK(outcomeOf(pass, "AG o.p") == "meddle");
  for (const auto& [query, aspects] : needs) {
    pass.role = Pass::Role::Lowering;
    pass.preserves = ir::aspectsOfFormulas;
    CHECK(outcomeOf(pass, query) == "meddle");
    pass.preserves = ir::aspectsOfFormulas - aspects;
    CHECK(outcomeOf(pass, query) == ir::code::unsupported);
    pass.role = Pass::Role::Optimising;
    CHECK(outcomeOf(pass, query).starts_with("meddle (skipped: it does not preserve "));
  }
}

TEST_CASE("a pass that approximates in a direction which it has not declared is an internal error") {
  Pass adds = passThat([](ir::Rule& rule) { rule.approximate = {"it is made up"}; });
  CHECK(outcomeOf(adds, "AG o.p") == ir::code::internal);
  adds.direction = Direction::Over;
  CHECK(outcomeOf(adds, "AG o.p") == "meddle");

  Pass cuts = passThat([](ir::Rule& rule) { rule = {.name = "r", .bound = {"there is no room"}}; });
  cuts.direction = Direction::Over;
  CHECK(outcomeOf(cuts, "AG o.p") == ir::code::internal);
  cuts.direction = Direction::Bounded;
  CHECK(outcomeOf(cuts, "AG o.p") == "meddle");
}

} // namespace
} // namespace lowerc::test
