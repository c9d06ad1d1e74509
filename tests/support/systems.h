// Small ISPL files, of which a test changes the parts that it is about.
#pragma once

#include "tests/support/program.h"

namespace lowerc::test {

/// Its one agent is `Ag`.
struct System {
  std::string before;
  std::string variables = "x : 0..3; y : 0..3; b : boolean; e : {u, v};";
  std::string red;
  std::string protocol = "Other : {stay};";
  std::string evolution = "x = x + 1 if x < 2;";
  std::string atoms = "p if Ag.x = 0; q if Ag.x = 1; r if Ag.x = 2;";
  std::string start = "Ag.x = 0 and Ag.y = 0 and Ag.b = true and Ag.e = u";
  std::string fairness;
  std::string formulas = "p;";

  std::string text() const {
    return before + "\nAgent Ag\nVars: " + variables + " end Vars\nRedStates: " + red +
           " end RedStates\nActions = {stay, go};\nProtocol: " + protocol + " end Protocol\nEvolution: " + evolution +
           " end Evolution\nend Agent\nEvaluation " + atoms + " end Evaluation\nInitStates " + start +
           "; end InitStates\nGroups g = {Ag}; end Groups\nFairness " + fairness + " end Fairness\nFormulae " +
           formulas + " end Formulae\n";
  }
};

inline Checked checkIspl(const std::string& text, std::vector<std::string> options = {}) {
  const Scratch scratch;
  options.insert(options.begin(), {"check", scratch.write("m.ispl", text)});
  return Checked(options);
}

/// T or F for each result, and ? for any other verdict.
inline std::string lettersOf(const Checked& checked) {
  std::string letters;
  for (const std::string& verdict : checked.verdicts()) {
    letters += verdict == "holds" ? 'T' : verdict == "violated" ? 'F' : '?';
  }
  return letters;
}

} // namespace lowerc::test
