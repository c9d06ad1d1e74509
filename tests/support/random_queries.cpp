#include "tests/support/random_queries.h"

namespace lowerc::test {

Grammar withQueries(Grammar grammar) {
  grammar.insert({
      {"RARE", {"({ATOM} and {ATOM})", "({ATOM} and not {ATOM})", "({ATOM} and {ATOM} and {ATOM})", "{ATOM}"}},
      {"INVARIANT", {"AG not {RARE}", "AG not {RARE}", "AG ({ATOM} -> {ATOM})"}},
      {"GOAL", {"EF {RARE}", "EF {RARE}", "EF {ATOM} and EF {RARE}", "not EF {RARE}"}},

      {"F", {"{ATOM}", "not {ATOM}", "({F} and {F})", "({F} or {F})", "({F} -> {F})", "not {M}", "{M}", "{M}"}},
      {"M",
       {"EF {ATOM}", "AF {ATOM}", "AG {F}", "AF {F}", "EF {F}", "EG {F}", "A({F} U {F})", "E({F} U {F})", "AG EF {F}"}},
      {"NEXT", {"AX {F}", "EX {F}", "EX EX {ATOM}", "AX AX {ATOM}", "AX EX AX {ATOM}"}},
      {"BRANCHING",
       {"{M}", "{M}", "AG ({ATOM} -> {M})", "EF ({ATOM} and {M})", "AG EF {ATOM}", "AF {ATOM}", "EG {ATOM}", "{F}",
        "{NEXT}", "AG ({ATOM} -> {NEXT})", "EF ({ATOM} and {NEXT})"}},

      {"LTL",
       {"{ATOM}", "F {ATOM}", "G {LTL}", "G F {ATOM}", "({ATOM} U {ATOM})", "({ATOM} -> {LTL})", "not {LTL}",
        "X {ATOM}"}},
      {"STATE", {"{ATOM}", "not {ATOM}", "A[{LTL}]", "E[{LTL}]", "EF {ATOM}"}},
      {"RUN", {"F {STATE}", "G {STATE}", "({STATE} U {LTL})", "({LTL} or F {STATE})", "X {STATE}", "not {RUN}"}},
      {"LINEAR",
       {"A[{LTL}]", "A[G {LTL}]", "A[F G {ATOM}]", "A[G ({ATOM} -> F {ATOM})]", "A[F {LTL}]", "E[{LTL}]", "A[{RUN}]",
        "E[{RUN}]"}},
      {"FAIR", {"{ATOM}", "not {ATOM}", "{ATOM}, not {ATOM}"}},
      {"FAIRLY",
       {"fair(AG ({ATOM} -> AF {ATOM}) | {FAIR})", "fair({M} | {FAIR})", "fair(A[F {LTL}] | {FAIR})",
        "fair({INVARIANT} | {FAIR})"}},

      {"GROUPS", {"group ga { a }\ngroup gab { a, b }\ngroup gae { a, Environment }\n"}},
      {"G", {"ga", "gab", "gae"}},
      {"KNOWN", {"K(a, {F})", "K(b, {F})", "GK({G}, {F})", "DK({G}, {F})", "GCK({G}, {F})", "K(a, not {KNOWN})"}},
      {"EPISTEMIC",
       {"AG ({ATOM} -> {KNOWN})", "EF ({ATOM} and {KNOWN})", "AF {KNOWN}", "A[G F {KNOWN}]",
        "fair(EX {KNOWN} | {FAIR})"}},
      {"CAN", {"<{G}> X {F}", "<{G}> F {F}", "<{G}> G {F}", "<{G}> ({F} U {F})", "<{G}> F {KNOWN}", "<{G}> X {CAN}"}},
      {"STRATEGIC", {"{CAN}", "{CAN}", "AG ({ATOM} -> {CAN})", "EF ({ATOM} and {CAN})"}},
  });
  return grammar;
}

} // namespace lowerc::test
