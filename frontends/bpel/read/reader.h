#pragma once

#include "frontends/bpel/read/options.h"
#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// A process with the definitions that it points into.
class Document {
public:
  /// Reads a process and what it imports. Throws only where reading cannot go on.
  Document(ProcessFile file, const Options& options, Findings& findings);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const ProcessFile& file() const { return file_; }
  const Process& process() const { return process_; }
  xml::Schemas& schemas() { return schemas_; }
  xml::Library& library() { return library_; }
  /// Takes over what its composite says of the process.
  void applyComposite(Findings& findings);

private:
  void readDefinitions(Reading& reading, const Options& options);

  ProcessFile file_;
  std::unique_ptr<xml::Node> root_;
  xml::Library library_;
  xml::Schemas schemas_;
  xml::Wsdl wsdl_;
  Process process_;
};

} // namespace lowerc::bpel
