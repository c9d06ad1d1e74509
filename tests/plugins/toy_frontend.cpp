// A language in one file. A line `FROM EVENT TO` is a transition, and `never STATE NAME` a property.
#include "ir/build/builder.h"
#include "tests/plugins/toys.h"

#include <sstream>

namespace lowerc::test {
namespace {

frontends::Lowered lowerAutomaton(const frontends::Request& request, ir::Warnings& /*warnings*/) {
  const ir::Source source = request.source();
  ir::Model model{.name = "automaton"};
  ir::Builder builder(model);
  const ir::Id object = builder.addSingleton("automaton", {source->placeAt(0)});
  const auto locationNamed = [&](const std::string& name) {
    const ir::Id known = ir::findNamed(model.classes[model.objects[object].owner].locations, name);
    return known != ir::none ? known : builder.addLocation(object, name);
  };
  std::istringstream text(source->text());
  std::string first;
  std::string second;
  std::string third;
  for (int line = 1; text >> first >> second >> third; ++line) {
    const ir::Origin origin{{source, line, 1}};
    if (first == "never") {
      const ir::Expr isThere = ir::Expr::at(model.objectExpr(object), locationNamed(second));
      model.queries.push_back({third, ir::FairFormula{ir::Formula::apply(ir::AG, {!isThere})}, origin});
    } else {
      const ir::Move move{model.objectExpr(object), locationNamed(first), locationNamed(third)};
      builder.addRule({.name = second, .moves = {move}, .events = {{second}}, .origin = origin});
    }
  }
  return {std::move(model)};
}

} // namespace

frontends::Frontend toyFrontend() {
  return {.names = {"toy"}, .description = "this is a toy", .extensions = {".toy"}, .lower = lowerAutomaton};
}

} // namespace lowerc::test
