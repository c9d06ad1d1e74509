#pragma once

#include "ir/diagnostics.h"
#include "passes/pass.h"
#include "tools/lowerc/options.h"

#include <map>
#include <optional>
#include <ostream>

namespace lowerc::driver {

/// A model made ready for a back end, for some of its queries.
struct Prepared {
  /// The queries that `selected` has, by their ids in the whole model.
  std::vector<ir::Id> queries;
  /// As the front end produced it.
  ir::Model selected;
  /// Nothing if the passes cannot take the model for any query.
  std::optional<passes::Transformed> transformed;
  /// The queries that the passes cannot take, and why.
  std::map<ir::Id, ir::Diagnostic> refused;
  /// Why there is no transformed model.
  std::optional<ir::Diagnostic> failure;
};

/// Chooses and runs the passes that the options ask for.
class Pipeline {
public:
  /// `--print-after-all` writes to `log`.
  Pipeline(const Options& options, std::ostream& log);

  /// The same passes, except that recursion is cut at a depth, and its stack is not forgotten.
  Pipeline bounded() const;
  /// The passes for an engine that takes calls.
  Pipeline keepingStack() const;
  /// The depth at which recursion is cut.
  int depth() const;

  passes::Transformed run(const ir::Model& model) const;
  Prepared prepare(const ir::Model& model, const std::vector<ir::Id>& queries) const;

private:
  std::vector<passes::Pass> passesFor(const ir::Model& model) const;
  std::optional<ir::Diagnostic> refusal(const ir::Model& model, const std::vector<ir::Id>& queries) const;

  const Options& options_;
  std::ostream& log_;
  std::vector<passes::Pass> chosen_;
  enum class Stack { Forgotten, Cut, Kept } stack_ = Stack::Forgotten;
};

} // namespace lowerc::driver
