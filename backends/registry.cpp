#include "backends/registry.h"

#include "backends/engines/cover/engine.h"
#include "backends/engines/explicit/engine.h"
#include "backends/engines/smt/engine.h"
#include "ir/text/lir.h"

namespace lowerc::backends {

std::vector<Engine>& engines() {
  static std::vector<Engine> all = {explicitEngine(), symbolicEngine(), flaversEngine(), bpaEngine(),
                                    coverEngine(),    smtEngine(),      concreteEngine()};
  return all;
}

std::vector<Emitter>& emitters() {
  const ir::Fragment finite{ir::finiteFeatures};
  static std::vector<Emitter> all = {
      {"ir", "the model in the text form of the IR", finite,
       [](const Translation& task) { return ir::print(task.source); }, Emitter::Shows::Optimised},
      {"ispl", "input for MCMAS", finite, emitIspl},
      {"promela", "input for SPIN", finite, emitPromela},
      {"bsts", "BPEL state transition systems", finite, [](const Translation& task) { return emitBsts(task.source); },
       Emitter::Shows::Lowered},
      {"bpa", "equations in Basic Process Algebra", bpaEngine().accepts, emitBpa},
      {"alloy", "input for Alloy", finite,
       [](const Translation& task) { return emitAlloy(task.source, task.settings.history, task.warnings); }},
      {"ocl", "a Constraint Diagram with OCL", finite,
       [](const Translation& task) { return emitOcl(task.source, task.warnings); }},
      {"tfg", "trace flow graphs", finite, emitTraceFlowGraphs},
      {"dot", "trace flow graphs, or patterns of objects, for Graphviz", finite, emitDot}};
  return all;
}

Engine engineNamed(const std::string& name) {
  return engines().at(ir::findNamed(engines(), name));
}

Emitter emitterNamed(const std::string& name) {
  return emitters().at(ir::findNamed(emitters(), name));
}

} // namespace lowerc::backends
