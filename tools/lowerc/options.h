#pragma once

#include "backends/answer.h"
#include "frontends/bpel/options.h"
#include "frontends/conversation/options.h"
#include "frontends/littlejil/options.h"
#include "passes/pass.h"
#include "tools/lowerc/checking/pass_statistics.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::driver {

enum class Command { Certify, Check, Emit, Lint, Match, Run };
enum class Engine { Auto, Explicit, Symbolic, Flavers, Bpa, Cover, Smt };
enum class Language { Bpel, LittleJil, Sessions, Usage, Net, Conversation, Ispl, Lir };

struct Options {
  /// Help or version text, to be shown instead of doing anything.
  std::string message;
  Command command = Command::Check;
  /// The kind of output of `Command::Emit`.
  std::string emit;
  std::vector<std::string> files;
  std::string output;
  std::optional<Language> language;
  std::vector<std::string> properties;
  std::optional<int> level;
  std::optional<std::vector<std::string>> passes;
  bool printAfterAll = false;
  /// With `--stats`, where every pipeline of the command notes its work; else null.
  std::shared_ptr<std::vector<PassStatistics>> passStatistics;
  bool json = false;
  /// Whether every file is a model of its own.
  bool each = false;
  Engine engine = Engine::Auto;
  /// Whether the flavers engine adds constraints by itself.
  bool refines = true;
  bool hasUniformStrategies = false;
  bool showsStrategies = false;
  /// The file of proofs that `check` writes and `certify` reads.
  std::string certificate;
  /// The most objects on a path of one of the cover engine's patterns.
  int longestPath = 8;
  /// The most steps of a run that the smt engine looks for.
  int history = 12;
  backends::Resources resources;
  passes::Bounds bounds;
  bpel::Options bpel;
  jil::Options jil;
  conversation::Options conversation;
  /// The folder into which `check` writes the messages of a conversation's runs.
  std::string messages;
  /// The bounds that the command line sets.
  std::map<std::string, int> givenBounds;
  /// For `run`: the seed of its random choices, and the most steps to take.
  std::optional<std::uint64_t> seed;
  std::optional<std::size_t> steps;
};

std::string nameOf(Engine engine);

/// Throws an `ir::Error` for a bad command line.
Options parseOptions(const std::vector<std::string>& arguments);
/// Whether JSON is asked for, even on a command line that is otherwise wrong.
bool wantsJson(const std::vector<std::string>& arguments);

} // namespace lowerc::driver
