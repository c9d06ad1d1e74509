// What a language gives the driver. `frontends/registry.cpp` lists the languages.
#pragma once

#include "ir/core/diagnostics.h"
#include "ir/semantics/replay.h"

#include <functional>
#include <map>

namespace lowerc::frontends {

/// One model to lower or lint.
struct Request {
  /// At least one, and only one unless the language composes.
  std::vector<std::string> files;
  /// WSDL and XSD files to read besides those that the files import.
  std::vector<std::string> definitions;
  /// What the command line sets. An option goes by its name with the dashes.
  std::map<std::string, int> bounds;
  std::map<std::string, std::vector<std::string>> options;

  /// The data that properties or a scenario name. Each needs a field, even if the source never uses it.
  std::vector<std::string> namedData;
  /// The highest position in a list that a scenario names.
  int highestPosition = 0;
  /// The most arguments that properties give each event.
  std::map<std::string, std::size_t> eventArities;
  /// Whether properties ask what agents know, which depends on all that their messages hold.
  bool asksKnowledge = false;
  /// Whether a fault that leaves a process says what data it carries.
  bool showsFaultData = false;
  /// The files of recorded messages, in order. The model is to have room for exactly those.
  std::optional<std::vector<std::string>> recording;

  /// The text of the first file.
  ir::Source source() const { return ir::decodeSource(files.front(), ir::readBytes(files.front())); }
  int bound(const std::string& name, int otherwise) const { return ir::lookupOr(bounds, name, otherwise); }
  std::vector<std::string> values(const std::string& option) const { return ir::lookupOr(options, option, {}); }
  /// Empty if the option is not given.
  std::string value(const std::string& option) const {
    return options.contains(option) ? options.at(option).front() : "";
  }
};

/// What has become of a recording.
struct Playback {
  /// As far as the messages are allowed.
  ir::Run run;
  /// For each of its steps, the message that it stands for, if any.
  std::vector<ir::Place> places;
  /// Why the next message, or the end, is not allowed.
  std::optional<ir::Diagnostic> breach;
  /// What could not be decided.
  std::optional<ir::Diagnostic> undecided;
  bool hasEnded = false;
};

struct Lowered {
  ir::Model model;
  /// Optional. The XML that each step of a run sends, or an empty text. It stops at a step that it cannot follow.
  /// It is given `model` with the properties that were added since.
  std::function<std::vector<std::string>(const ir::Model&, const std::vector<ir::Step>&, ir::Warnings&)> renderMessages;
  /// Set if the request has a recording.
  std::function<Playback()> playRecording;
};

struct Frontend {
  /// For `--from`. The help shows the first.
  std::vector<std::string> names;
  /// Begins a message that refuses an option, such as "this is BPEL".
  std::string description;

  /// Of the files that are models, in lower case and with the dot.
  std::vector<std::string> extensions;
  /// Of files that are only parts of a model.
  std::vector<std::string> partExtensions;
  /// Of files of rules, which `--each` applies to every model.
  std::vector<std::string> ruleExtensions;
  /// Whole names of files that are models.
  std::vector<std::string> fileNames;
  /// The local names of XML root elements, for files whose extension says nothing.
  std::vector<std::string> rootElements;
  /// Whether its files under a folder count as models without being named.
  bool isFoundInFolders = true;
  /// Whether several files can form one model, and what the help then calls them.
  bool composes = false;
  std::string filesInHelp;

  /// What it takes from the command line. Anything else is refused.
  bool takesDefinitions = false;
  bool takesRecordings = false;
  std::vector<std::string> bounds;
  std::vector<std::string> options;
  std::vector<std::string> dialects;
  /// The level at which its models are checked, whatever `-O` says.
  std::optional<int> level;
  /// What to do about a model without properties.
  std::string adviceOnProperties = "give a .props file";
  /// By name, a sentence that says what each claims.
  std::map<std::string, std::string> builtInProperties;

  /// Throws a located `ir::Error`.
  std::function<Lowered(const Request&, ir::Warnings&)> lower;
  /// Optional. The static checks of one file. Without it they are those of `lower`, on all files that compose.
  std::function<ir::LintReport(const Request&)> lint;
  /// Optional. Of the files of all languages under a folder, leaves those that are models of their own.
  std::function<std::vector<std::string>(const std::string& folder, std::vector<std::string> paths)> groupFiles;
};

} // namespace lowerc::frontends
