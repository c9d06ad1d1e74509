#pragma once

#include "tools/lowerc/reports/report.h"

#include <map>
#include <utility>
#include <vector>

namespace lowerc::driver {

/// Works out which findings, of any property, are only the consequences of another.
class Causes {
public:
  using Entry = std::pair<const Result*, const Result::Finding*>;

  explicit Causes(const std::vector<Result>& results);

  bool isConsequence(const Result::Finding& finding) const { return causes_.contains(&finding); }
  /// All that follows from it, directly or not. What becomes of its own fault comes first.
  std::vector<Entry> consequencesOf(const Result::Finding& root) const;

private:
  const Result::Finding* rootOf(const Result::Finding* finding) const;
  const Result::Finding* findCause(const Result::Finding& finding) const;

  std::vector<Entry> all_;
  std::map<const Result::Finding*, const Result::Finding*> causes_;
};

} // namespace lowerc::driver
