// No proof rests on the wording of a reason, except as the IR defines it for parameters.
#include "ir/text/lir.h"
#include "passes/lower/lower.h"
#include "tests/support/program.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::test {
namespace {

TEST_CASE("only the pass can say that a return is forgetful") {
  const ir::Model forgotten = passes::forgetStack(parseLir(R"(
    object o { location l location w final location z } class Fr { location s location t }
    rule r { o: l -> w do call f: Fr from o { ok -> z } }
    rule deeper(f: Fr) { f: s -> t do call g: Fr from f { ok -> s } }
    rule back(f: Fr) { f: s -> s do return ok from f })"))
                                  .model;
  const auto isForgetful = [](const ir::Rule& rule) {
    return rule.approximation().kind == ir::Approximation::Kind::Return;
  };
  const auto forgetful = llvm::find_if(forgotten.rules, isForgetful);
  REQUIRE(forgetful != forgotten.rules.end());
  CHECK(llvm::none_of(parseLir(ir::print(forgotten)).rules, isForgetful));
  CHECK(checkLir("object p { location a final location b } query d = deadlock_free rule go { approximate \"" +
                 forgetful->approximate.reason + "\" p: a -> b }")
            .verdict("d") == "unknown");
}

TEST_CASE("unknown values are one only if both name and reason agree") {
  const auto verdict = [](const std::string& first, const std::string& second) {
    return checkLir("object p { location a final location b } query d = deadlock_free rule yes(" + first +
                    " } rule no(" + second + " }")
        .verdict("d");
  };
  CHECK(verdict(R"(v: bool approximate "c") { p: a -> b when v)",
                R"(v: bool approximate "c") { p: a -> b when not v)") == "holds");
  CHECK(verdict(R"(v: bool approximate "b\nc") { p: a -> b when v)",
                R"(`v\nb`: bool approximate "c") { p: a -> b when not `v\nb`)") == "unknown");
}

TEST_CASE("guesses that are quoted alike are not one value in the lowered model") {
  const std::string text(130, 'x');
  const Scratch scratch;
  const std::string path = scratch.write("m.lir", R"(lir 1 model m
    object p { location a location b final location c field s: string } query d = deadlock_free
    rule read(v: string) { p: a -> b do p.s := v }
    rule yes { p: b -> c when length(concat(")" + text +
                                                      R"(", concat(p.s, p.s))) > 140 }
    rule no { p: b -> c when not (length(concat(")" + text +
                                                      R"(", concat(p.s, p.s))) > 135) })");
  const Output lowered = runLowerc({"--emit=ir", "--passes=abstract-data", path});
  REQUIRE(contains(lowered.out, "approximate"));
  CHECK(checkLir(lowered.out).verdict("d") == "unknown");
}

} // namespace
} // namespace lowerc::test
