// Runs lowerc as a user does, on files in a scratch folder.
#pragma once

#include "ir/core/model.h"

#include <doctest/doctest.h>

#include <cstdint>
#include <map>
#include <ostream>
#include <string>
#include <vector>

namespace lowerc::test {

struct Output {
  int status = 0;
  std::string out;
  std::string err;
};

Output runLowerc(const std::vector<std::string>& arguments, const std::string& typed = "");

/// The JSON report of a run, with each value under a path such as `results.0.trace.2.event`.
class Checked {
public:
  explicit Checked(std::vector<std::string> arguments);

  int status() const { return output_.status; }
  const std::string& text() const { return output_.out; }
  /// Empty if there is no such value; for an array, its length.
  std::string operator[](const std::string& path) const;
  /// A value within the result of a property.
  std::string of(const std::string& property, const std::string& path) const;
  std::string verdict(const std::string& property) const { return of(property, "verdict"); }
  std::vector<std::string> verdicts() const;
  /// The properties that do not hold, as `name` if violated and `name?` if unknown, with spaces between.
  std::string failures() const;
  /// The steps of a property's trace, as `event(arguments)` with spaces between.
  std::string events(const std::string& property) const;
  /// The codes of the diagnostics, with spaces between.
  std::string codes() const;

private:
  Output output_;
  std::map<std::string, std::string> values_;
};

/// A folder that is removed with its files.
class Scratch {
public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const;
  std::string path(const std::string& name) const { return folder_ + "/" + name; }

private:
  std::string folder_;
};

ir::Model parseLir(const std::string& text);
/// Checks a model that is given without its first two lines.
Checked checkLir(const std::string& declarations, const std::vector<std::string>& options = {});
/// The message with which reading such a model fails.
std::string lirError(const std::string& declarations);

bool contains(const std::string& text, const std::string& part);
std::string replaceAll(std::string text, const std::string& from, const std::string& to);
std::string projectPath(const std::string& relative);
/// A path in the shared material beside the checkout.
std::string sharedPath(const std::string& relative);
bool hasShared();
/// Under the sanitizers, which are too slow for a search of many states.
constexpr bool isSanitized() {
#ifdef __SANITIZE_ADDRESS__
  return true;
#else
  return false;
#endif
}
/// LOWERC_RANDOM_ROUNDS if it is set, for a longer hunt or a quicker run, and else `usual`.
/// A test that asserts how many outcomes it has met names the `least` rounds with which it does.
int randomRounds(int usual, int least = 0);

} // namespace lowerc::test
