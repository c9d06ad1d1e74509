// Random schemas with valid documents, and random expressions of XPath 1.0 that select something in them.
#pragma once

#include "tests/support/expander.h"
#include "tests/support/libxml.h"
#include "tests/support/probes.h"

namespace lowerc::test {

/// LOWERC_RANDOM_SEED if it is set, so that a hunt can go on where another has ended, and else 0.
int firstRandomSeed();

/// Only the declarations and the message are set.
Probe randomMessage(unsigned seed);

/// `{truth}`, `{number}`, `{whole}`, `{string}` and `{set}` need no context node, and the same with a `~` do. `{path}`
/// and `{element}` lead to what the document has. `root` stands for its root element.
Grammar xpathGrammar(const OracleDocument& document, const std::string& root);

/// Gives the probe a condition on the document under `root`, and returns its value.
bool addRandomCondition(Probe& probe, const OracleDocument& document, const std::string& root, unsigned seed);

/// Holds the claims about many probes against their real outcomes.
class Tally {
public:
  void check(const Probe& probe, const std::string& outcome);
  /// Of those that have been checked.
  int percentDecided() const;

private:
  int checked_ = 0;
  int decided_ = 0;
};

} // namespace lowerc::test
