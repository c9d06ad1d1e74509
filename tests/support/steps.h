// Little-JIL processes for tests: written briefly, made at random, and saved as the editor would.
#pragma once

#include "tests/support/program.h"

#include <limits>
#include <optional>

namespace lowerc::test {

struct JilStep {
  static constexpr int unbounded = std::numeric_limits<int>::max();

  struct Link {
    /// `sub`, `pre`, `post`, or a handler's continuation.
    std::string role;
    /// Its position in the process; -1 for a bare handler.
    int step = -1;
    /// Whether the step is declared here, and not only referred to.
    bool declares = true;
    int lower = 1;
    int upper = 1;
    std::string exception;

    bool isHandler() const { return !exception.empty(); }
  };

  std::string name;
  std::string kind = "leaf";
  std::vector<std::string> exceptions;
  bool hasDeadline = false;
  std::vector<Link> links;
};

/// The root comes first.
using JilProcess = std::vector<JilStep>;

JilProcess randomProcess(unsigned seed);
/// A `.props` file with a few properties, and perhaps an assumption, about the steps of that process.
std::string randomOrderings(const JilProcess& process, unsigned seed);
std::string ljxOf(const JilProcess& process);

/// Pieces of a module. `inside` is any other pieces, and `role` the XML of a connector's first child.
std::string step(const std::string& kind, const std::string& name, const std::string& inside = "");
std::string leaf(const std::string& name, const std::string& inside = "");
std::string reference(const std::string& name);
std::string object(const std::string& type, const std::string& fields = "");
std::string declare(const std::string& kind, const std::string& name, const std::string& value = "");
std::string throws(const std::string& type);
std::string connector(const std::string& role, const std::string& inside);
std::string substep(const std::string& inside);
std::string counted(int lower, int upper, const std::string& inside, const std::string& control = "");
std::string guarded(const std::string& predicate, const std::string& inside);
std::string requisite(const std::string& when, const std::string& inside);
std::string handler(const std::string& type, const std::string& continuation, const std::string& inside = "");
std::string bound(const std::string& inChild, const std::string& kind, const std::string& other);
std::string module(const std::string& inside);

/// Checks a module against a `.props` file.
Checked checkSteps(const std::string& steps, const std::string& properties,
                   const std::vector<std::string>& options = {});

} // namespace lowerc::test
