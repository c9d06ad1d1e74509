// Events that are selected by their partner link, and by a parameter that ranges over instances.
#include "ir/core/source.h"
#include "tests/support/processes.h"
#include "tests/support/runs.h"

namespace lowerc::test::narrowing {
namespace {

using Texts = std::vector<std::string>;

std::string call(const std::string& link) {
  return "<invoke partnerLink='" + link + "' operation='ask' inputVariable='receipt' outputVariable='answer'/>";
}

/// The shop, with a link `depot` that has the operations of `bank`, and a link `admin` that has those of `client`.
class Shop {
public:
  explicit Shop(const std::string& activities) {
    scratch_.write("shop.wsdl", ir::readBytes(projectPath("tests/models/shop.wsdl")));
    scratch_.write("shop.bpel", replaceAll(shopProcess(activities), "</partnerLinks>",
                                           "<partnerLink name='depot' partnerLinkType='t:BankLink' partnerRole='bank'/>"
                                           "<partnerLink name='admin' partnerLinkType='t:ClientLink' myRole='shop'/>"
                                           "</partnerLinks>"));
  }

  std::string path(const std::string& name = "shop.bpel") const { return scratch_.path(name); }
  std::string write(const std::string& name, const std::string& text) const { return scratch_.write(name, text); }

  /// Checks the property `p`.
  Checked check(const std::string& properties, Texts options = {}) const {
    options.insert(options.begin(), {"check", path(), write("p.props", properties), "--property=p"});
    return Checked(options);
  }
  std::string verdict(const std::string& body, const Texts& options = {}) const {
    return check("property p" + body, options).verdict("p");
  }
  std::string ofTwo(const std::string& body) const { return verdict(body, {"--bound=instances=2"}); }
  std::string error(const std::string& body) const {
    const Checked checked = check("property p" + body, {"--bound=instances=2"});
    CHECK(checked.status() == 2);
    return checked["diagnostics.0.message"];
  }

private:
  Scratch scratch_;
};

TEST_CASE("'on' tells operations of one name apart, in every kind of property") {
  const Shop shop(call("bank") + call("depot"));
  CHECK(shop.verdict(": never invoke(ask) after invoke(ask)") == "violated");
  CHECK(shop.verdict(": never invoke(ask) on bank after invoke(ask) on bank") == "holds");
  CHECK(shop.verdict(": response(ask) on bank precedes invoke(ask) on depot") == "holds");
  CHECK(shop.verdict(": response(ask) on depot precedes invoke on bank") == "violated");
  CHECK(shop.verdict(": answer(ask) on bank precedes answer(ask) on shop.depot") == "holds");
  CHECK(shop.verdict(": show all executions satisfy {invoke on bank}; {invoke on depot}") == "holds");
  CHECK(shop.verdict(": show all executions satisfy {invoke on depot}; {invoke on bank}") == "violated");
  CHECK(shop.verdict(": AG (invoke(ask) on depot -> response(ask) on bank)") == "holds");
  CHECK(shop.verdict(": AG (invoke(ask) on bank -> response(ask) on depot)") == "violated");
  const std::string automaton = ": automaton { start off offending bad off -> on on invoke(ask) on FIRST\n"
                                "on -> bad on invoke(ask) on bank }";
  CHECK(shop.verdict(replaceAll(automaton, "FIRST", "depot")) == "holds");
  CHECK(Shop(call("depot") + call("bank")).verdict(replaceAll(automaton, "FIRST", "depot")) == "violated");
  CHECK(shop.check("event asked = invoke(ask) property p: asked on bank precedes asked on depot").verdict("p") ==
        "holds");

  const std::string policy = "name: p states: a b bad start: a final: bad trans:\n"
                             "a -- invoke(\"ask\") on bank --> b\nb -- invoke(\"ask\") on LAST --> bad\n";
  for (const auto& [last, verdict] : {std::pair{"bank", "holds"}, {"depot", "violated"}}) {
    CHECK(Checked({"check", shop.path(), shop.write("p.policy", replaceAll(policy, "LAST", last))}).verdict("p") ==
          verdict);
  }
}

TEST_CASE("'on' selects what the process receives and replies, wherever it does") {
  const std::string second = "partnerLink='admin' operation='buy'";
  const std::string reply = "<reply " + second + " variable='receipt'/>";
  for (const std::string& activities :
       {"<receive " + second + " variable='copy'/>" + reply,
        "<pick><onMessage " + second + " variable='copy'>" + reply + "</onMessage></pick>"}) {
    const Shop shop(activities);
    CHECK(shop.verdict(": receive(buy) on client precedes receive(buy) on admin") == "holds");
    CHECK(shop.verdict(": receive(buy) on admin precedes receive(buy) on client") == "violated");
    CHECK(shop.verdict(": reply(buy) on admin precedes reply(buy) on client") == "holds");
    CHECK(shop.verdict(": never reply(buy) on client after send(buy) on admin") == "violated");
  }
  const std::string handler = "<onEvent partnerLink='admin' operation='cancel' variable='v' "
                              "messageType='t:Text'><scope><empty/></scope></onEvent>";
  CHECK(Shop(element("scope", element("eventHandlers", handler) + call("bank")))
            .verdict(": never receive(cancel) on admin") == "violated");
}

TEST_CASE("'on' takes the links of joined processes, and of a stored model") {
  const Scratch scratch;
  const Checked joined({"check", projectPath("examples/shop/shop.bpel"), projectPath("examples/shop/client.bpel"),
                        scratch.write("p.props", "property p: invoke on Client.shop precedes receive on Shop.client\n"
                                                 "property q: receive on client precedes invoke on shop")});
  CHECK(joined.verdict("p") == "holds");
  CHECK(joined.verdict("q") == "violated");

  const Shop shop(call("bank") + call("depot"));
  runLowerc({"--emit=ir", shop.path(), "--bound=instances=2", "-o", shop.path("shop.lir")});
  const std::string once = "property p(i): never invoke on bank by i after invoke on bank by i";
  CHECK(Checked({"check", shop.path("shop.lir"), shop.write("p.props", once)}).verdict("p") == "holds");
}

TEST_CASE("a mistake in a partner link is an error that says what was meant") {
  const Shop shop(call("bank") + call("depot"));
  CHECK(shop.error(": never invoke(ask) on bnak") == "unknown partner link 'bnak'; did you mean 'bank'?");
  CHECK(shop.error(": AG not response(ask) on depto") == "unknown partner link 'depto'; did you mean 'depot'?");
  CHECK(shop.error(": never invoke(ask) on client") ==
        "this 'invoke' is never on 'client', only on 'bank' and 'depot'");
  CHECK(shop.error(": never invoke(ask) by bank") == "'bank' never emits this 'invoke'; did you mean 'on bank'?");
  CHECK(contains(shop.error(": never started(Take) on client"), "'started' has none"));
  CHECK(shop.error(": never invoke on bank on depot") == "an event has only one 'on'");
  CHECK(contains(shop.error("(x): never invoke on x"), "'on' takes the name of a partner link"));
}

TEST_CASE("a parameter after 'by' ranges over the instances") {
  const Shop shop(call("bank") + call("depot"));
  const std::string once = "never invoke on bank by i after invoke on bank by i";
  CHECK(shop.ofTwo(": never invoke on bank after invoke on bank") == "violated");
  CHECK(shop.ofTwo("(i): " + once) == "holds");
  CHECK(shop.verdict("(i): " + once) == "holds");
  CHECK(shop.ofTwo("(i): never invoke(ask) by i after invoke(ask) by i") == "violated");
  CHECK(shop.ofTwo("(i): response on bank by i precedes invoke on depot by i") == "holds");
  CHECK(shop.ofTwo("(i, j): response on bank by i precedes invoke on depot by j") == "violated");
  CHECK(shop.ofTwo("(i, j) where i != j: never invoke on bank by i after invoke on bank by j") == "violated");
  CHECK(shop.verdict("(i, j) where i != j: never invoke on bank by i after invoke on bank by j") == "holds");
  CHECK(shop.ofTwo("(i): reply(buy) by i precedes ended(i)") == "holds");
  CHECK(shop.ofTwo("(i): ended(i) precedes reply(buy) by i") == "violated");
  // No value stands for an instance that the model does not have.
  CHECK(shop.ofTwo("(i): eventually reply(buy) by i") == "holds");
  CHECK(shop.ofTwo("(i): show all executions satisfy {invoke on bank by i}; {invoke on depot by i}") == "holds");
  CHECK(Shop(when("$order.body/t:stars > 2", call("bank"))).ofTwo("(i): eventually invoke by i") == "violated");

  const Checked second = shop.check("property p(i) where i != 'shop#1': never invoke by i", {"--bound=instances=2"});
  CHECK(second.of("p", "start.i") == "shop#2");
  CHECK(shop.ofTwo("(i) where i != 'shop': never invoke by i") == "holds");
}

TEST_CASE("named events, policies and assumptions range over instances too") {
  const Shop shop(call("bank") + call("depot"));
  const std::string two = "--bound=instances=2";
  const std::string named = "event paid(x) = invoke on bank by x\nevent shipped = invoke on depot\n";
  CHECK(shop.check(named + "property p(i): paid(i) precedes shipped by i", {two}).verdict("p") == "holds");
  CHECK(shop.check(named + "property p: never paid(_) after paid(_)", {two}).verdict("p") == "violated");
  const std::string policy = "name: p states: a b bad start: a final: bad trans:\n"
                             "a -- paid(x) --> b\nb -- paid(LAST) --> bad\n";
  for (const auto& [last, verdict] : {std::pair{"x", "holds"}, {"y", "violated"}}) {
    CHECK(shop.check(named, {two, shop.write("p.policy", replaceAll(policy, "LAST", last))}).verdict("p") == verdict);
  }
  const std::string inTurn = "property p: never invoke on bank after invoke on bank until invoke on depot\n";
  CHECK(shop.check(inTurn, {two}).verdict("p") == "violated");
  CHECK(shop.check(inTurn + "assume apart(i, j) where i != j: never receive by j after receive by i until reply by i",
                   {two})
            .verdict("p") == "holds");
}

TEST_CASE("what befalls an instance is by that instance, also if the environment chooses it") {
  const Shop shop("<invoke partnerLink='bank' operation='log' inputVariable='receipt'/>");
  const Texts options = {"--bound=instances=2", "--partners=unreliable"};
  CHECK(shop.verdict(": never fault(undeclared) by shop", options) == "violated");
  CHECK(shop.verdict("(i): fault by i precedes unanswered by i", options) == "holds");
  CHECK(shop.verdict("(i): never unanswered by i after fault by i", options) == "violated");
}

TEST_CASE("a parameter after 'by' is refused where it would mislead") {
  const Shop shop(call("bank"));
  CHECK(contains(shop.error("(i): answer(ask) by i precedes reply by i"), "'answer' is a partner's event"));
  const std::string policy = shop.write("p.policy", "name: p states: a b bad start: a final: bad trans:\n"
                                                    "a -- answered(x) --> b\nb -- replied(x) --> bad\n");
  CHECK(contains(shop.check("event answered(x) = answer by x event replied(x) = reply by x", {policy}).text(),
                 "'answer' is a partner's event"));
  CHECK(contains(shop.error(": never e(_)\nevent e(x) = ended(x) by x"), "both an argument and the agent"));
  CHECK(contains(shop.error("(i) where i = 'shpo': never invoke by i"), "did you mean 'shop'?"));
  CHECK(contains(shop.error("(i): automaton { start a offending b a -> b on reply by i when invoke by i }"),
                 "cannot have a parameter"));

  const std::string lir =
      shop.write("m.lir", R"(lir 1 model m class C { location a location b } object o { field n: 0..1 }
    agent clerk observes o
    rule make { do new c: C } rule act(c: C) by c { c: a -> b emit acted } rule tally by clerk { emit counted(o.n) })");
  const auto error = [&](const std::string& properties) {
    return Checked({"check", lir, shop.write("p.props", properties)})["diagnostics.0.message"];
  };
  CHECK(contains(error("property p(i): never acted by i after acted by i"), "can happen without one"));
  CHECK(contains(error("property p(i): never counted(i) by i"), "cannot be 'clerk'"));
}

TEST_CASE("every engine and translation agrees on properties of instances and partner links") {
  const std::string once = "property p(i): never invoke on bank by i after invoke on bank by i";
  const Shop kept(call("bank") + call("depot"));
  const Shop broken(call("bank") + call("bank") + call("depot"));
  for (const auto& [shop, verdict] : {std::pair{&kept, "holds"}, {&broken, "violated"}}) {
    for (const std::string option :
         {"-O0", "--engine=explicit", "--engine=symbolic", "--engine=flavers", "--engine=smt", "--engine=bpa"}) {
      INFO(option);
      CHECK(shop->check(once, {"--bound=instances=2", option}).verdict("p") == verdict);
    }
    CHECK(contains(shop->check(once, {"--bound=instances=2", "--engine=cover"}).of("p", "reason"), "an edge of 'p'"));
    for (const auto& [kind, file] : {std::pair{"ir", "out.lir"}, {"ispl", "out.ispl"}}) {
      INFO(kind);
      runLowerc({"--emit", kind, shop->path(), shop->path("p.props"), "--bound=instances=2", "--property=p", "-o",
                 shop->path(file)});
      CHECK(Checked({"check", shop->path(file)}).verdicts() == Texts{verdict});
    }
  }
}

} // namespace
} // namespace lowerc::test::narrowing
