#pragma once

#include "frontends/bpel/options.h"
#include "frontends/bpel/source/reading.h"

namespace lowerc::bpel {

/// A process with the definitions that it points into.
class Document {
public:
  /// Reads a process and what it imports, and checks the static rules. Throws only where reading cannot go on.
  Document(ProcessFile file, const Options& options, Findings& findings);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const ProcessFile& file() const { return file_; }
  const Process& process() const { return process_; }
  xml::Schemas& schemas() { return schemas_; }

private:
  void readDefinitions(Reading& reading, const Options& options);
  void applyComposite(Findings& findings);

  ProcessFile file_;
  std::unique_ptr<xml::Node> root_;
  xml::Library library_;
  xml::Schemas schemas_;
  xml::Wsdl wsdl_;
  Process process_;
};

} // namespace lowerc::bpel
