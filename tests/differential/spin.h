#pragma once

#include "tests/support/program.h"

#include <optional>

namespace lowerc::test {

bool hasSpin();

/// SPIN's verifier for emitted Promela, run and read as the comment at the top of that says.
class Spin {
public:
  /// With `isCounting` it can tell the number of states, and otherwise it has invalid end states.
  Spin(const std::string& promela, bool isCounting, const std::string& compilerOptions = "");

  /// What SPIN or the compiler has said, if there is no verifier.
  const std::string& failure() const { return failure_; }
  /// The properties that are not left out.
  std::vector<std::string> properties() const;

  struct Opinion {
    /// Empty if a search was not completed.
    std::string verdict;
    /// Whether it rests only on runs that were found.
    bool isByRuns = false;
  };
  Opinion opinionOf(const std::string& property) const;
  bool reachesBound() const { return mayFail("p_within_bounds"); }
  bool approximates() const { return mayFail("p_exact"); }
  std::optional<std::size_t> states() const;
  /// What the verifier prints with these options.
  std::string run(const std::string& options) const;

private:
  struct Run {
    std::string claim;
    std::string requirement;
  };

  bool mayFail(const std::string& claim) const;
  std::string shell(const std::string& command) const;

  Scratch scratch_;
  std::string promela_;
  std::string failure_;
  std::map<std::string, std::vector<Run>> runs_;
};

} // namespace lowerc::test
