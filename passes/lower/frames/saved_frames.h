#pragma once

#include "ir/build/builder.h"
#include "passes/lower/frames/call_graph.h"

#include <optional>

namespace lowerc::passes {

/// The frames of one self-recursive class that lie under the topmost, without their order: for each call, and each
/// value of the fields that are read after it, whether there are none, one or several.
class SavedFrames {
public:
  /// Adds the counts to `holder`. Nothing if the class is part of a larger cycle, if it would need too many, or if a
  /// saved field can refer to an object that is made during the run.
  static std::optional<SavedFrames> make(const ir::Model& model, const CallGraph& graph, ir::Id owner,
                                         ir::Builder& builder, ir::Id holder);

  ir::Expr hasAny() const;
  /// Makes the rule count the frame that makes the call.
  void push(ir::Rule& rule, const CallSite& site) const;
  /// For each kind of frame that the call can have saved, a copy of `rule` that puts one back into `frame`.
  std::vector<ir::Rule> pops(const ir::Rule& rule, const CallSite& site, const ir::Expr& frame) const;

private:
  struct Kind {
    const CallSite* site;
    /// Fields, and their values.
    std::vector<std::pair<ir::Id, ir::Expr>> values;
    ir::Expr count;
  };

  explicit SavedFrames(const ir::Model& model) : model_(&model) {}

  const ir::Model* model_;
  std::vector<Kind> kinds_;
};

} // namespace lowerc::passes
