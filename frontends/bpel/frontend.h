#pragma once

#include "frontends/xml/document.h"
#include "ir/model.h"

#include <string>
#include <vector>

namespace lowerc::bpel {

struct Options {
  /// WSDL and XSD files to read besides those that the process imports.
  std::vector<std::string> definitionFiles;
  /// Source names that must have fields even if the process does not use them.
  std::vector<std::string> namedData;
  /// Whether properties ask what agents know, which depends on all that their messages hold.
  bool asksKnowledge = false;
};

/// Lowers a WS-BPEL 2.0 process, with its built-in properties. Throws a located `ir::Error`.
ir::Model lowerProcess(const xml::Node& document, const Options& options, ir::Warnings& warnings);

} // namespace lowerc::bpel
