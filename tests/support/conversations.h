// Small conversations, written out from their few interesting parts.
#pragma once

#include "tests/support/program.h"

namespace lowerc::test {

/// A service in the namespace `urn:t` that receives each of the `elements` by a one-way operation of the same name.
std::string wsdlReceiving(const std::vector<std::string>& elements, const std::string& schema);
/// A schema whose default namespace is XSD's, so that own types are named with the prefix `t`.
std::string schemaOf(const std::string& declarations);
/// An element with a sequence of the particles, and then the attributes.
std::string recordElement(const std::string& name, const std::string& particles, const std::string& attributes = "");
/// A CLiX file in which the prefix `on` attaches rules.
std::string clixOf(const std::string& rules);
/// `lowerc run` on the files, with the messages as a recording. Their namespace is `urn:t` unless they declare one.
Checked runRecorded(std::vector<std::string> files, const std::vector<std::string>& messages);
/// Whether `xmllint` finds all the files valid. It explains to standard error why not.
bool passesXmllint(const std::string& schemaFile, const std::vector<std::string>& files);

} // namespace lowerc::test
