#pragma once

#include "ir/core/model.h"
#include "tools/lowerc/report/report.h"

#include <functional>

namespace lowerc::driver {

/// Is told the result for the query at a position as soon as that is safe to report, should the check be cut short.
using OnResult = std::function<void(std::size_t, Result)>;

/// What is known about each query, from all attempts so far. A decided verdict never changes.
class Ledger {
public:
  /// Whose runs are shown first, and whose reason is given while a query is undecided.
  enum class Rank {
    Supplementary, ///< It only adds to what is known.
    Main,          ///< It is preferred to an earlier result that says no more.
    Leading,       ///< The same, and its undecided result is the one that is reported unless the query gets decided.
  };

  Ledger(const ir::Model& model, OnResult onResult);

  const Result& operator[](ir::Id query) const { return entries_[query].known; }
  /// For changes to what a result shows, never to its verdict.
  Result& details(ir::Id query) { return entries_[query].known; }
  bool hasLeadingResult(ir::Id query) const { return entries_[query].leading.has_value(); }

  /// Throws an `internal-error` if one result holds and the other is violated.
  void add(ir::Id query, Result further, Rank rank);
  void note(ir::Id query, Result::Attempt attempt) { entries_[query].attempts.push_back(std::move(attempt)); }
  /// Once no attempt is left for the query, an undecided result is safe to report too.
  void close(ir::Id query);
  /// With the attempts that were noted.
  Result resultOf(ir::Id query) const;

private:
  struct Entry {
    Result known;
    std::optional<Result> leading;
    std::vector<Result::Attempt> attempts;
  };

  void publish(ir::Id query, bool isClosed) const;

  const ir::Model& model_;
  OnResult onResult_;
  std::vector<Entry> entries_;
};

/// Equal for findings of which a report needs only one.
std::string keyOf(const EventSite& violation, const std::optional<EventSite>& cause);
/// Puts the findings in order, and drops the unconfirmed sites that one of them confirms.
void tidyFindings(Result& result);

} // namespace lowerc::driver
