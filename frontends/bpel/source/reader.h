#pragma once

#include "frontends/bpel/source/findings.h"
#include "frontends/bpel/source/syntax.h"

namespace lowerc::bpel {

/// A process with the definitions that it points into.
class Document {
public:
  /// Reads a process and what it imports, and checks the static rules. Throws only where reading cannot go on.
  Document(const std::string& path, const std::vector<std::string>& definitionFiles,
           const std::vector<std::string>& searchFolders, Findings& findings);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const Process& process() const { return process_; }
  xml::Schemas& schemas() { return schemas_; }

private:
  std::unique_ptr<xml::Node> root_;
  xml::Library library_;
  xml::Schemas schemas_;
  xml::Wsdl wsdl_;
  Process process_;
};

} // namespace lowerc::bpel
