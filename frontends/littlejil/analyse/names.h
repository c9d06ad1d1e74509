#pragma once

#include "frontends/littlejil/read/syntax.h"
#include "ir/core/diagnostics.h"

#include <unordered_map>

namespace lowerc::jil {

/// Finds declarations by name, across modules.
class StepNames {
public:
  StepNames(const Program& program, ir::Warnings& warnings);

  /// The declaration that a reference stands for. A declaration, and a reference to nothing, stand for themselves.
  const Step& resolve(const Step& written) const;
  bool isImported(const std::string& name) const;
  /// The step called `wanted` or, if that is empty, the entry point, the first export or the first top-level step.
  const Step& chooseRoot(const std::string& wanted) const;
  /// The steps that could be run: the entry point, the exports, and top-level declarations that nothing else refers to.
  std::vector<const Step*> possibleRoots() const;

private:
  /// Null if there is none. Those of `module` come first, and then top-level ones.
  const Step* find(const Mention& mention, int module) const;
  std::string unknownStep(const std::string& name) const;

  const Program& program_;
  ir::Warnings& warnings_;
  std::unordered_map<std::string, std::vector<const Step*>> declared_;
};

} // namespace lowerc::jil
