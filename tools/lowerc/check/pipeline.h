#pragma once

#include "passes/common/pass.h"
#include "tools/lowerc/cli/options.h"

#include <llvm/ADT/ArrayRef.h>

#include <map>
#include <ostream>

namespace lowerc::driver {

/// Which passes to run, unless `--passes` names them.
struct Preparation {
  ir::Fragment fragment{ir::finiteFeatures};
  /// Whether the passes that optimise follow, at `-O2`.
  bool optimises = false;
  /// Whether recursion is cut at a depth, rather than lose its stack.
  bool cutsRecursion = false;
  /// These come last. With any, `--passes` does not apply.
  std::vector<passes::Pass> further;
  /// Whether `--print-after-all` and `--stats` show them.
  bool isShown = true;
};

/// A model made ready for a back end, for some of its queries.
struct Prepared {
  /// The queries that `original` has, by their ids in the whole model.
  std::vector<ir::Id> queries;
  /// As the front end produced it.
  ir::Model original;
  /// Nothing if the passes cannot take the model for any query.
  std::optional<passes::Transformed> transformed;
  /// The same before the passes that optimise, if there are any. Its rules are at the positions that they have in
  /// `original`.
  std::optional<passes::Transformed> unoptimised;
  /// The queries that the passes cannot take, and why.
  std::map<ir::Id, ir::Diagnostic> refused;
  /// Why there is no transformed model.
  std::optional<ir::Diagnostic> failure;

  /// The transformed model. Throws the failure if there is none.
  const passes::Transformed& made() const;
  const passes::Transformed& beforeOptimising() const { return unoptimised ? *unoptimised : made(); }
};

/// Runs passes as the options ask. Past the time limit, a check leaves out those that optimise, and soon throws
/// `OutOfBudget` for the others.
class Pipeline {
public:
  /// `--print-after-all` writes to `log`.
  Pipeline(const Options& options, std::ostream& log);

  /// Whether the options and the model allow the passes that optimise.
  bool mayOptimise(const ir::Model& model) const;
  /// Throws the first refusal of a pass.
  passes::Transformed run(const ir::Model& model, const Preparation& preparation) const;
  /// A query that a pass cannot take does not cost the others their model.
  Prepared prepare(const ir::Model& model, const std::vector<ir::Id>& queries,
                   const Preparation& preparation = {}) const;
  /// Runs the passes that optimise again, unseen, on a variant of `prepared.beforeOptimising()`.
  passes::Transformed optimiseAgain(const Prepared& prepared, const ir::Model& variant) const;

private:
  passes::Transformed runEach(const ir::Model& model, llvm::ArrayRef<passes::Pass> passes, bool isShown) const;
  std::vector<passes::Pass> passesFor(const ir::Model& model, const Preparation& preparation) const;
  std::optional<ir::Diagnostic> refusal(const ir::Model& model, const std::vector<ir::Id>& queries,
                                        const Preparation& preparation) const;

  const Options& options_;
  std::ostream& log_;
  std::vector<passes::Pass> chosen_;
};

} // namespace lowerc::driver
