#pragma once

#include "frontends/bpel/read/findings.h"
#include "frontends/common/xml/document.h"

namespace lowerc::bpel {

bool isActivity(const xml::Node& node);
/// Whether an element of this name has an activity in it.
bool holdsActivity(const std::string& name);
/// The standard writes `yes`, and people also `true`.
inline bool isYes(const std::string& value) {
  return value == "yes" || value == "true";
}

/// Reports every element, attribute and text of a normalised process that the reader would pass over.
void checkVocabulary(const xml::Node& process, Findings& findings);

} // namespace lowerc::bpel
