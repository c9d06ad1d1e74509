#pragma once

#include "tools/lowerc/report/report.h"

#include <map>
#include <vector>

namespace lowerc::driver {

/// A finding or an unreached goal that reports list under another.
struct Consequence {
  const Result* result = nullptr;
  const Mark* mark = nullptr;
  /// A clause that says what happens, or never does.
  std::string what;
  ir::Place place;
  std::string path;
  /// Of a goal.
  ir::Id element = ir::none;
  /// Whether it only says that the fault which it is listed under leaves the process.
  bool isEscape = false;
};

/// Works out which findings and unreached goals, of any property, are only the consequences of another. They go by
/// their marks. What is not accepted is never listed under what is, so that whatever fails the check is shown.
class Causes {
public:
  /// It points into the results.
  explicit Causes(const std::vector<Result>& results);

  bool isConsequence(const Mark& mark) const { return causes_.contains(&mark); }
  /// Whether the result has findings or goals, and all are consequences.
  bool isConsequence(const Result& result) const;
  /// What it is listed under, or itself.
  const Mark& rootOf(const Mark& mark) const { return isConsequence(mark) ? rootOf(*causes_.at(&mark)) : mark; }
  /// All that follows from it, directly or not. What becomes of its own fault comes first, and dead code last. Of goals
  /// within one another, only the outermost is listed.
  std::vector<Consequence> consequencesOf(const Mark& root) const;
  /// What the goal asks for, and how many within it go with it.
  std::string inWords(const Result::Unreached& goal) const;

private:
  void linkFindings(const std::vector<const Result*>& results);
  void nestGoals(const Result& result);
  void linkGoals(const Result& result, const std::vector<const Result::Finding*>& findings);

  std::map<const Mark*, const Mark*> causes_;
  std::map<const Mark*, std::vector<Consequence>> consequences_;
  std::map<const Mark*, std::size_t> innerGoals_;
};

} // namespace lowerc::driver
