#pragma once

#include "backends/common/engine.h"
#include "passes/common/pass.h"
#include "passes/common/statistics.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::frontends {
struct Frontend;
}

namespace lowerc::driver {

enum class Command { Certify, Check, Emit, Lint, Match, Run };
enum class Format { Text, Json, Sarif, Html };
/// Each fails on all that the one before does.
enum class FailOn { Never, Violated, Unknown, Bounded, Warning };

struct Options {
  /// Help or version text, to be shown instead of doing anything.
  std::string message;
  Command command = Command::Check;
  /// The kind of output of `Command::Emit`.
  std::string emit;
  std::vector<std::string> files;
  std::string output;
  /// The language that `--from` names, if any.
  const frontends::Frontend* frontend = nullptr;
  std::vector<std::string> properties;
  std::optional<int> level;
  std::optional<std::vector<std::string>> passes;
  bool printAfterAll = false;
  /// With `--stats`, where every pipeline of the command notes its work; else null.
  std::shared_ptr<std::vector<passes::PassStatistics>> passStatistics;
  Format format = Format::Text;
  bool showsProgress = true;
  /// Properties, and codes of diagnostics, that do not count towards the exit status.
  std::vector<std::string> skipped;
  /// The baseline to read, and the one to write.
  std::string baseline;
  std::string newBaseline;
  FailOn failOn = FailOn::Bounded;
  /// Whether every file is a model of its own.
  bool each = false;
  std::string engine = "auto";
  /// Whether results say what was tried.
  bool explains = false;
  /// Whether the flavers engine adds constraints by itself.
  bool refines = true;
  bool hasUniformStrategies = false;
  bool showsStrategies = false;
  /// The file of proofs that `check` writes and `certify` reads.
  std::string certificate;
  /// The most objects on a path of one of the cover engine's patterns.
  int longestPath = backends::Settings().longestPath;
  /// The most steps of a run that the smt engine looks for.
  int history = backends::Settings().history;
  /// Its memory is the limit for the whole process, until a check has set the engines' share.
  backends::Resources resources;
  /// For each model.
  std::optional<std::chrono::milliseconds> timeLimit;
  bool hasMemoryLimit = false;
  passes::Bounds bounds;
  /// The values of those given options that belong to some language.
  std::map<std::string, std::vector<std::string>> languageOptions;
  /// The folder into which `check` writes the messages of runs.
  std::string messages;
  /// The bounds that the command line sets.
  std::map<std::string, int> givenBounds;
  /// For `run`: the seed of its random choices, and the most steps to take.
  std::optional<std::uint64_t> seed;
  std::optional<std::size_t> steps;
  bool isInteractive = false;

  bool isAuto() const { return engine == "auto"; }
  backends::Settings settings() const {
    return {.resources = resources,
            .reduces = level != 0,
            .refines = refines,
            .showsStrategies = showsStrategies,
            .wantsCertificate = !certificate.empty(),
            .history = history,
            .longestPath = longestPath};
  }
  bool hasManyModels() const { return each || command == Command::Lint || command == Command::Match; }
  /// Sets the deadline, from now.
  void startClock() {
    resources.deadline = timeLimit ? std::chrono::steady_clock::now() + *timeLimit : backends::Resources().deadline;
  }
};

/// The least strict setting under which that verdict or severity fails. Throws an `ir::Error` for an unknown level.
FailOn failOnNamed(const std::string& level);
/// The largest value that `--bound` takes for this name, or 0.
int mostOfBound(const std::string& name);

/// Throws an `ir::Error` for a bad command line.
Options parseOptions(const std::vector<std::string>& arguments);
/// The format that is asked for, even on a command line that is otherwise wrong.
Format formatIn(const std::vector<std::string>& arguments);

} // namespace lowerc::driver
