// What the BPEL front end claims about one condition on one document. The process is executed symbolically with the
// partner's message pinned, so that only the model's guesses stay open.
#pragma once

#include "tests/support/program.h"

namespace lowerc::test {

/// A process that receives `$in.body`, does the activities, and tests the condition. Its other variables are `$v`, an
/// element `t:r` as the message is, the int `$i` and the string `$s`.
struct Probe {
  /// As for `schemaOf`.
  std::string declarations;
  /// With its namespaces.
  std::string message;
  std::string activities;
  std::string condition;
  /// The file `s.xsl`.
  std::string stylesheet;

  std::string str() const;
};

/// With the files that it needs. Its branches are the activities `true` and `false`. Returns its path.
std::string writeProcess(const Probe& probe, const Scratch& scratch);

enum class Claim { Certain, Possible, Impossible };

/// An outcome is `true`, `false` or the name of a fault. It is `Impossible` only if that is proved.
Claim claimAbout(const Probe& probe, const std::string& outcome);

std::string escapedForXml(const std::string& text);
std::string copyOfLiteral(const std::string& document, const std::string& to);
/// With the prefixes `xsl`, `xsi` and `t`.
std::string stylesheetOf(const std::string& declarations);

} // namespace lowerc::test
