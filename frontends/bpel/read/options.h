#pragma once

#include <string>
#include <vector>

namespace lowerc::bpel {

struct Bounds {
  /// How often each process may be started.
  int instances = 1;
  /// Messages that wait between two given processes, for each operation.
  int queue = 4;
  /// Instances of one event handler that run at once.
  int handlers = 2;
  /// Branches of a parallel `forEach` whose count is not a constant.
  int branches = 3;
  /// Completed runs of one scope in a loop that wait to be compensated.
  int compensations = 3;
  /// Items of a long list that are followed one by one.
  int repeats = 2;
};

struct Options {
  /// WSDL and XSD files to read besides those that the processes import.
  std::vector<std::string> definitionFiles;
  std::vector<std::string> searchFolders;
  /// Each is `PROCESS.LINK=PROCESS.LINK`.
  std::vector<std::string> connections;
  /// Each is `PROCESS.LINK`, whose partner is none of the given processes.
  std::vector<std::string> externalLinks;
  /// The name of an engine. Empty has it recognised.
  std::string dialect;
  /// Each is `all`, or the end of a path to an optional element or attribute that input is taken to have.
  std::vector<std::string> assumedPresent;
  Bounds bounds;
  /// Whether any invoke may raise an undeclared fault, and any callback may never come.
  bool hasUnreliablePartners = false;
  /// Source names that must have fields even if no process uses them.
  std::vector<std::string> namedData;
  /// Whether properties ask what agents know, which depends on all that their messages hold.
  bool asksKnowledge = false;
  /// Whether a fault that leaves a process says what data it carries.
  bool showsFaultData = false;
};

} // namespace lowerc::bpel
