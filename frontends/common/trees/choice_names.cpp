#include "frontends/common/trees/choice_names.h"

namespace lowerc::xml {

void declarePresenceAndLengths(ir::Model& model) {
  const auto declarePresence = [](auto& datum) {
    if (datum.name.ends_with('?') && datum.sort.is(ir::Sort::Kind::Bool)) {
      datum.presenceOf = datum.name.substr(0, datum.name.size() - 1);
    }
  };
  for (ir::Field& field : model.fields) {
    declarePresence(field);
  }
  for (ir::Rule& rule : model.rules) {
    for (ir::Parameter& parameter : rule.parameters) {
      declarePresence(parameter);
      parameter.isLength = parameter.name.starts_with("count(") && parameter.sort.isWhole();
    }
  }
}

} // namespace lowerc::xml
