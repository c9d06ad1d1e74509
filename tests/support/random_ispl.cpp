#include "tests/support/random_ispl.h"

#include "tests/support/expander.h"

namespace lowerc::test {
namespace {

Grammar agentsOfIspl(bool isSingle) {
  return {
      {"CMP", {"=", "<>", "<", "<=", ">", ">="}},
      {"TRUTH", {"true", "false"}},
      {"COLOUR", {"red", "green", "blue"}},
      {"E.TEST",
       {"open = {TRUTH}", "tint = {COLOUR}", "n {CMP} 0", "n + n {CMP} n * n", "!({E.TEST})", "({E.TEST} or {E.TEST})",
        "open ^ hidden = true", "1 / n {CMP} n / 2"}},
      {"E.ACT", {"Action = wait", "Action = push", "P.Action = left", "Q.Action = yes", "!(P.Action = rest)"}},
      {"E.SET",
       {"open = {TRUTH}", "tint = {COLOUR}", "n = n + 1", "n = 0 - n", "n = 0", "hidden = open | hidden",
        "hidden = hidden ^ true", isSingle ? "n = (n + 1) / 2" : "n = n - 1 and open = hidden"}},
      {"E.LINE", {"{E.SET} if {E.ACT} and {E.TEST};", "{E.SET} if {E.ACT} and {E.ACT};", "{E.SET} if {E.ACT};"}},
      {"P.TEST",
       {"x {CMP} 1", "mood = {COLOUR}", "Environment.open = {TRUTH}", "x - 1 {CMP} Environment.n", "!{P.TEST}",
        "{P.TEST} and {P.TEST}", "{P.TEST} or {P.TEST}"}},
      {"P.MENU", {"left", "right", "left, right", "left, rest"}},
      {"P.ACT", {"Action = left", "Action = right", "Environment.Action = push", "Q.Action = no"}},
      {"P.SET",
       {"x = 0", "x = 2", "x = x + 1", "x = Environment.n + 1", "mood = {COLOUR}",
        isSingle ? "x = 2 - x" : "(x = 1 and mood = {COLOUR})"}},
      {"P.LINE", {"{P.SET} if {P.ACT} and ({P.TEST});", "{P.SET} if {P.ACT};", "{P.SET} if {P.ACT} and {P.ACT};"}},
      {"OTHER", {"Other : {rest};", "Other : {rest, right};", "Other : {left};", ""}},
      {"START", {"Environment.tint = red", "!(Environment.tint = blue)", "(P.x = 0 or Q.b = true)", "Q.b = false"}},
  };
}

void addFormulasOfIspl(Grammar& grammar, Logics logics) {
  const bool isFair = logics == Logics::FairRuns || logics == Logics::FairStrategies;
  const bool isOverRuns = logics == Logics::Runs || logics == Logics::FairRuns;
  grammar["ATOM"] = {"p", "q", "r", "s", "t", "P.RedStates"};
  grammar["G"] = {"gp", "gq", "gpq", "gpe", "ge"};
  grammar["WHO"] = {"P", "Q", "Environment"};
  grammar["F"] = {"{ATOM}", "!{ATOM}", "({F} and {F})", "({F} or {F})", "({F} -> {F})", "!{M}", "{M}", "{M}", "{M}"};
  grammar["M"] = {"EF {ATOM}",     "AG {ATOM}",    "AX {F}",       "EX {F}",        "AF {F}",
                  "EF {F}",        "AG {F}",       "EG {F}",       "A({F} U {F})",  "E({F} U {F})",
                  "K({WHO}, {F})", "GK({G}, {F})", "DK({G}, {F})", "GCK({G}, {F})", "O(P, {F})"};
  grammar["CAN"] = {"<{G}>F {ATOM}", "<{G}>G {ATOM}", "<{G}>X {F}", "<{G}>F {F}", "<{G}>G {F}", "<{G}>({F} U {F})"};
  grammar["L"] = {"{ATOM}", "!{ATOM}",   "G {L}",       "F {L}",       "X {L}",        "G F {L}",
                  "!{L}",   "{L} U {L}", "({L} U {L})", "{L} and {L}", "({L} or {L})", "({L} -> {L})"};
  grammar["RUN"] = {"(F {ATOM})",       "(G {ATOM})",        "(G {RUN})",         "(F {STAR})",       "(X {RUN})",
                    "({STAR} U {RUN})", "({RUN} and {RUN})", "({RUN} or {STAR})", "({RUN} -> {RUN})", "(!{RUN})"};
  grammar["STAR"] = {"{ATOM}", "(!{ATOM})", "(A {RUN})", "(E {RUN})", "K({WHO}, {STAR})"};
  grammar["SPECIAL"] = {"{CAN}", "AG ({ATOM} -> {CAN})", "EF ({ATOM} and {CAN})", "EF !{CAN}"};
  if (isOverRuns) {
    grammar["SPECIAL"] = {"LTL {L}", "LTL G ({ATOM} -> {L})", "LTL G ({ATOM} -> K({WHO}, {L}))", "CTL* E {RUN}",
                          "CTL* A {RUN}"};
  }
  grammar["CONDITION"] = {"{ATOM};", "!{ATOM};", "{ATOM} or {ATOM};", "EX {ATOM};"};
  grammar["FAIRNESS"] = {""};
  if (isFair) {
    grammar["FAIRNESS"] = {"Fairness {CONDITION} end Fairness", "Fairness {CONDITION} {CONDITION} end Fairness"};
  }
}

} // namespace

std::string randomIspl(unsigned seed, Logics logics) {
  const bool isSingle = seed % 2 == 1;
  Grammar grammar = agentsOfIspl(isSingle);
  addFormulasOfIspl(grammar, logics);
  return (isSingle ? "Semantics = SingleAssignment;" : "") + Expander(grammar, seed).expand(R"(
Agent Environment
  Obsvars: open : boolean; end Obsvars
  Vars: n : -1..2; hidden : boolean; tint : {red, green, blue}; end Vars
  Actions = {wait, push};
  Protocol: {E.TEST} : {push}; {E.TEST} : {wait, push}; Other : {wait}; end Protocol
  Evolution:
    {E.LINE}
    {E.LINE}
    {E.LINE}
  end Evolution
end Agent
Agent P
  Lobsvars = {n};
  Vars: x : 0..2; mood : {blue, green, red}; end Vars
  RedStates: {P.TEST}; end RedStates
  Actions = {left, right, rest};
  Protocol: {P.TEST} : {{P.MENU}}; {P.TEST} : {{P.MENU}}; {OTHER} end Protocol
  Evolution:
    {P.LINE}
    {P.LINE}
    {P.LINE}
  end Evolution
end Agent
Agent Q
  Vars: b : boolean; end Vars
  Actions = {yes, no};
  Protocol: b = {TRUTH} : {yes, no}; Environment.open = {TRUTH} : {yes}; Other : {no}; end Protocol
  Evolution: b = b ^ true if Action = yes and P.Action = left; b = {TRUTH} if Action = no; end Evolution
end Agent
Evaluation
  p if P.x {CMP} 1;
  q if Environment.open = {TRUTH};
  r if Environment.n + P.x {CMP} 1;
  s if Environment.tint = {COLOUR} or P.mood = {COLOUR};
  t if Q.b = true;
end Evaluation
InitStates
  Environment.n = 0 and Environment.open = false and P.mood = red and P.x = 0 and {START} and {START};
end InitStates
Groups gp = {P}; gq = {Q}; gpq = {P, Q}; gpe = {P, Environment}; ge = {Environment}; end Groups
{FAIRNESS}
Formulae
  {M};
  AG ({ATOM} -> {M});
  EF ({ATOM} and {M});
  {F};
  {SPECIAL};
  {SPECIAL};
  {SPECIAL};
  {SPECIAL};
end Formulae
)");
}

} // namespace lowerc::test
