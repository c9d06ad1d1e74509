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

  /// The transformed model. Throws the failure if there is none.
  const passes::Transformed& made() const;
};

std::vector<ir::Id> allQueries(const ir::Model& model);

/// Chooses and runs the passes that the options ask for.
class Pipeline {
public:
  /// What the passes leave for the engine to deal with.
  enum class Keeps {
    Nothing,      ///< The model is finite, and a recursion has lost its stack.
    StackToDepth, ///< The same, but recursion is cut at a depth.
    Stack,        ///< Calls.
    Objects,      ///< Counters, and objects without limit.
    Data,         ///< Histories, and numbers and strings as they are.
  };

  /// `--print-after-all` writes to `log`.
  Pipeline(const Options& options, std::ostream& log);

  Pipeline keeping(Keeps keeps) const;
  Keeps keeps() const { return keeps_; }
  passes::Bounds bounds() const;

  passes::Transformed run(const ir::Model& model) const;
  Prepared prepare(const ir::Model& model, const std::vector<ir::Id>& queries) const;

private:
  std::vector<passes::Pass> passesFor(const ir::Model& model) const;
  std::optional<ir::Diagnostic> refusal(const ir::Model& model, const std::vector<ir::Id>& queries) const;

  const Options& options_;
  std::ostream& log_;
  std::vector<passes::Pass> chosen_;
  Keeps keeps_ = Keeps::Nothing;
};

} // namespace lowerc::driver
