// The Constraint Diagram: classes, associations and OCL invariants.
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

Output diagramOfLir(const std::string& declarations) {
  const Scratch scratch;
  return runLowerc({"--emit=ocl", scratch.write("m.lir", "lir 1\nmodel m\n" + declarations)});
}

/// The text with its broken lines of OCL joined.
std::string unwrapped(const std::string& diagram) {
  return replaceAll(replaceAll(diagram, "\n    ->", "->"), "\n    ", " ");
}

constexpr const char* shopConversation = R"(
  outline { message Order { part item part remark (type = "xsd:string") } message Receipt
            constraint `same-item` constraint `no-repeat` }
  class Order in Order { field item: string in item }
  class Receipt in Receipt { }
  object c { location fresh location ordered location served location again final location over field last: string }
  object rules { field same: bool = true in `same-item` field once: bool = true in `no-repeat` }
  rule first(item: string, n: 1..5) { c: fresh -> ordered when length(item) >= 3
    do new m: Order(item := item) do c.last := item }
  rule more(item: string, n: 1..5) { c: again -> ordered when length(item) >= 3
    when not rules.once or not exists(o: Order | o.item = item) do new m: Order(item := item) do c.last := item }
  rule serve(item: string) { c: ordered -> served when not rules.same or item = c.last do new m: Receipt }
  rule back { c: served -> again }
  rule leave { c: served -> over when count(o: Order | true) > 1 }
)";

TEST_SUITE("ocl") {

  TEST_CASE("each message type is a class with its attributes, mentioned by a rule or not") {
    const Output emitted = diagramOfLir(shopConversation);
    CHECK(emitted.err.empty());
    CHECK(contains(emitted.out, "class Order <<message>> {\n  item : String\n  n : Integer\n  remark : xsd_string\n"));
  }

  TEST_CASE("associations join the messages that can follow one another, also through silent steps") {
    CHECK(contains(diagramOfLir(shopConversation).out, R"(
"Start" --> "Order" : via 'first'
"Order" --> "Receipt"
"Receipt" --> "End"
"Receipt" --> "Order" : via 'more'
"Receipt" ..> "leave"

)"));
  }

  TEST_CASE("guards are invariants that are named after their rules") {
    const std::string text = unwrapped(diagramOfLir(shopConversation).out);
    CHECK(contains(text, "inv item_facets: self.item.size() >= 3\n"));
    CHECK(contains(text, "inv n_facets: self.n >= 1 and self.n <= 5\n"));
    CHECK(contains(text, "inv no_repeat: (self.via = 'more') implies (not Order.allInstances()"
                         "->select(position < self.position)->exists(o | o.item = self.item))\n"));
    CHECK(contains(text, "inv same_item: self.item = self.last\n"));
    CHECK(contains(text, "in if sent->isEmpty() then '' else sent->last().item endif\n"));
    CHECK(contains(text, "context leave\n  inv guard: Order.allInstances()"));
  }

  TEST_CASE("source names and strings stay text") {
    const Output emitted = diagramOfLir(R"(
      class `end note\n!include x` { field self: string } object c { location l }
      rule r(v: string) { c: l -> l when v = "'\nend note\n%date() <b>**" do new m: `end note\n!include x`(self := v) })");
    CHECK(contains(emitted.out, "class end_note_include_x <<message>> {\n  self_ : String\n"));
    CHECK(contains(emitted.out, R"(self.self_ = '\x27\x0Aend note\x0A\x25date() \x3Cb>\x2A*')"));
  }

  TEST_CASE("a running total is a sum over the earlier messages") {
    const Output emitted = diagramOfLir(R"(
      class Paid { field amount: decimal } object c { location l field total: decimal }
      rule r(v: decimal) { c: l -> l when c.total < 9.5 do new m: Paid(amount := v) do c.total := c.total + v })");
    CHECK(contains(unwrapped(emitted.out), "def: total : Real = 0 + Paid.allInstances()"
                                           "->select(position < self.position)->collect(sent | sent.amount)->sum()"));
  }

  TEST_CASE("state that no message holds is refused at the rule that reads it") {
    const Output emitted = diagramOfLir("class Sent { } object c { location l field n: 0..3 }\n"
                                        "rule r { c: l -> l when c.n < 2 do new m: Sent do c.n := 1 - c.n }");
    CHECK(emitted.status == 2);
    CHECK(contains(emitted.err, "m.lir:4:1: error: a Constraint Diagram cannot show the field 'n'"));
  }

  TEST_CASE("the login example has the paper's diagram") {
    const std::string folder = projectPath("examples/login/");
    const Output emitted =
        runLowerc({"--emit=ocl", folder + "login.wsdl", folder + "login.wscl", folder + "login.clix"});
    for (const char* association : {R"("Start" --> "LoginRQ")", R"("Start" --> "RegistrationRQ")",
                                    R"("LoginRQ" --> "InvalidLoginRS")", R"("RegistrationRS" --> "LoginRQ")"}) {
      CHECK(contains(emitted.out, association));
    }
    CHECK_FALSE(contains(emitted.out, R"("RegistrationRS" --> "RegistrationRQ")"));
    CHECK(contains(emitted.out, "InvalidLoginRS.allInstances()"));
  }

} // TEST_SUITE

} // namespace
} // namespace lowerc::test
