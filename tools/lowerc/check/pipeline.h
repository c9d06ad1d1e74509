#pragma once

#include "ir/core/diagnostics.h"
#include "passes/common/pass.h"
#include "tools/lowerc/cli/options.h"

#include <llvm/ADT/ArrayRef.h>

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
  /// The same before the optional passes, if there are any. Its rules are at the positions that they have in
  /// `selected`.
  std::optional<passes::Transformed> unoptimised;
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
  bool optimises(const ir::Model& model) const;

  passes::Transformed run(const ir::Model& model) const;
  Prepared prepare(const ir::Model& model, const std::vector<ir::Id>& queries) const;
  /// Runs the optional passes again, unseen, on a variant of a prepared model as it was before them.
  passes::Transformed optimiseAgain(const ir::Model& selected, const ir::Model& variant) const;

private:
  /// Past the time limit, a check leaves out the optional passes and soon gives up on the others.
  passes::Transformed runEach(const ir::Model& model, llvm::ArrayRef<passes::Pass> passes, bool isSeen) const;
  std::vector<passes::Pass> passesFor(const ir::Model& model) const;
  std::optional<ir::Diagnostic> refusal(const ir::Model& model, const std::vector<ir::Id>& queries) const;

  const Options& options_;
  std::ostream& log_;
  std::vector<passes::Pass> chosen_;
  Keeps keeps_ = Keeps::Nothing;
};

} // namespace lowerc::driver
