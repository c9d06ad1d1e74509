// The generalising search is the one that scales. The exact one finds shorter runs, and is certain to end: patterns
// whose undirected simple paths are bounded are well-quasi-ordered under embedding, by a theorem of Ding. So they take
// turns, counted in work rather than time.
#include "backends/engines/cover/graphs/engine.h"

#include "backends/engines/cover/graphs/saturation.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr_printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

namespace lowerc::backends {

using namespace ir;
using namespace graphs;

namespace {

constexpr const char* methodOfPatterns = "backward search over patterns";

class GraphCover {
public:
  explicit GraphCover(const CoverQuestion& question)
      : question_(question), schema_(question.model), preimages_(schema_, question.settings.resources),
        local_(preimages_), generalising_(preimages_, local_, question.target, Saturation::Strategy::Generalising,
                                          question.settings.longestPath),
        exact_(preimages_, local_, question.target, Saturation::Strategy::Exact, question.settings.longestPath) {}

  Answer run() {
    constexpr std::size_t firstShare = 20'000;
    for (std::size_t share = firstShare;; share *= 2) {
      if (const Outcome outcome = generalising_.run(share); outcome != Outcome::Paused) {
        return outcome == Outcome::Closed ? proof(generalising_) : withSecondOpinion(outcome, share);
      }
      if (const Outcome outcome = exact_.run(share); outcome != Outcome::Paused && outcome != Outcome::Spurious) {
        return resultOf(exact_, outcome);
      }
    }
  }

private:
  using Outcome = Saturation::Outcome;

  /// The exact search may find a shorter run, or get by without the long or spurious pattern that a generalisation has
  /// led to.
  Answer withSecondOpinion(Outcome generalised, std::size_t share) {
    Answer first = resultOf(generalising_, generalised);
    try {
      const Outcome outcome = exact_.run(share);
      Answer second = resultOf(exact_, outcome);
      const bool isDecided = outcome == Outcome::Closed || outcome == Outcome::Reached;
      const bool isBetter = !first.trace || (second.trace && second.trace->steps.size() < first.trace->steps.size());
      return isDecided && isBetter ? std::move(second) : std::move(first);
    } catch (const OutOfBudget&) {
      return first;
    }
  }

  Answer resultOf(Saturation& search, Outcome outcome) const {
    const int path = question_.settings.longestPath;
    switch (outcome) {
    case Outcome::Closed:
      return proof(search);
    case Outcome::Reached:
      return {.resolution = Resolution::Refuted, .trace = search.trace(), .method = methodOfPatterns};
    case Outcome::ClosedToPath:
      return {.stop = Stop::at(Bound::raisedBy("path", path,
                                               "the search left out patterns with a chain of more than " +
                                                   std::to_string(path) + " objects")),
              .method = methodOfPatterns};
    default:
      return {
          .stop = {.reason =
                       "only a run that may be spurious was found: patterns cannot say that there is no such object"},
          .method = methodOfPatterns};
    }
  }

  llvm::json::Array spelled(const std::vector<Pattern>& patterns, bool isNegated) const {
    const ExprPrinter print(question_.model);
    llvm::json::Array conditions;
    for (const Pattern& pattern : patterns) {
      const Expr condition = conditionOf(schema_, pattern);
      conditions.push_back(print(isNegated ? !condition : condition));
    }
    return conditions;
  }

  Answer proof(const Saturation& search) const {
    const std::vector<Pattern> basis = search.basis();
    Answer found{.resolution = Resolution::Proved,
                 .method = std::string(methodOfPatterns) + ", for any number of objects, with a basis of " +
                           std::to_string(basis.size())};
    if (question_.settings.wantsCertificate) {
      found.certificate = std::make_shared<llvm::json::Object>(llvm::json::Object{
          {"kind", "patterns"}, {"basis", spelled(basis, false)}, {"invariants", spelled(local_.exclusions(), true)}});
    }
    return found;
  }

  const CoverQuestion& question_;
  Schema schema_;
  Preimages preimages_;
  LocalStates local_;
  Saturation generalising_;
  Saturation exact_;
};

} // namespace

Answer coverGraphs(const CoverQuestion& question) try {
  return GraphCover(question).run();
} catch (const OutOfBudget& limit) {
  return {.stop = limit.stop(), .method = methodOfPatterns};
}

std::vector<Diagram> drawPatterns(const Model& model, const Expr& condition, const std::vector<Parameter>& objects,
                                  const Resources& resources) {
  const Schema schema(model);
  std::vector<Predecessor> minimal;
  for (Predecessor& found : Preimages(schema, resources).patternsFor(condition, objects)) {
    const auto has = [&](const Predecessor& general, const Predecessor& specific) {
      return embed(schema, general.pattern, specific.pattern).has_value();
    };
    if (llvm::none_of(minimal, [&](const Predecessor& known) { return has(known, found); })) {
      std::erase_if(minimal, [&](const Predecessor& known) { return has(found, known); });
      minimal.push_back(std::move(found));
    }
  }
  std::vector<Diagram> diagrams;
  for (const auto& [pattern, step] : minimal) {
    diagrams.push_back(diagramOf(schema, pattern));
    for (const auto& [object, node] : llvm::zip(objects, step.arguments)) {
      diagrams.back().nodes[node.object()].lines.front() += " (" + object.name + ")";
    }
  }
  return diagrams;
}

} // namespace lowerc::backends
