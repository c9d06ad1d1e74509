// The rules of docs/sessions.md, one at a time, and what is said of files that break them.
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

Checked checkSessions(const std::string& text, std::vector<std::string> options = {}) {
  const Scratch scratch;
  options.insert(options.begin(), {"check", scratch.write("m.sess", text)});
  return Checked(options);
}

/// Whether the shape can occur, by both engines.
bool occurs(const std::string& system, const std::string& shape, const std::string& kind = "pattern") {
  const std::string text = system + "\n" + kind + " p { " + shape + " }";
  const Checked covered = checkSessions(text, {"--engine=cover"});
  INFO(covered.text());
  REQUIRE((covered.verdict("p") == "holds" || covered.verdict("p") == "violated"));
  CHECK((checkSessions(text, {"--engine=explicit"}).verdict("p") == "violated") ==
        (covered.verdict("p") == "violated"));
  return covered.verdict("p") == "violated";
}

std::string meeting(const std::string& host, const std::string& guest, const std::string& actions = "",
                    const std::string& start = "arrive Host, Guest") {
  return "archetype Host { states h0, h1, h2 var x: bool ref k: Guest " + host + " }\n" +
         "archetype Guest { states g0, g1, g2 var y: bool ref k: Host " + guest + " }\n" +
         "protocol M { roles host: Host, guest: Guest states m0, m1, m2 " + actions + " }\n" + start;
}

constexpr const char* spawns = "h0 -> h1: spawn M as host";
constexpr const char* joins = "g0 -> g1: join M as guest";

TEST_CASE("Join lets an agent go on, and Bjoin does not") {
  const std::string wentOn = "g: Guest at g2 r: join M as guest by g";
  CHECK(occurs(meeting(spawns, std::string(joins) + " g1 -> g2"), wentOn));
  const std::string blocking = meeting(spawns, "g0 -> g1: bjoin M as guest g1 -> g2");
  CHECK_FALSE(occurs(blocking, wentOn));
  CHECK(occurs(blocking, "g: Guest at g2"));
  CHECK_FALSE(occurs(blocking, "g: Guest m: M where m.guest = g and g.blocked"));
}

TEST_CASE("Query waits for a session that fits") {
  const std::string asks = "g0 -> g1: query M at m1 where host.x g1 -> g2";
  CHECK(occurs(meeting(spawns, asks, "m0 -> m1: go(host) do host.x := any"), "g: Guest at g2"));
  CHECK_FALSE(occurs(meeting(spawns, asks, "m0 -> m1: go(host)"), "g: Guest at g2"));
  CHECK_FALSE(occurs(meeting(spawns, asks, "m0 -> m2: go(host) do host.x := true"), "g: Guest at g2"));
  CHECK_FALSE(occurs(meeting(spawns, "g0 -> g1: query M where not guest.y g1 -> g2"), "g: Guest at g2"));
}

TEST_CASE("Kill takes the sessions that the agent owns, and no others") {
  const std::string system = meeting("h0 -> h0: spawn M as host h0 -> h1: kill M", joins);
  CHECK_FALSE(occurs(system, "h: Host at h1 m: M by h"));
  CHECK(occurs(system, "m: M h: Host at h0 then h: Host at h1 m: M", "wall"));
  CHECK_FALSE(occurs(system, "h: Host m: M by h then h: Host at h1 m: M", "wall"));
}

TEST_CASE("a constraint binds those who join later, and a request's own is checked too") {
  const std::string start = "agent h: Host (k = liked) agent liked: Guest arrive Guest";
  const std::string stranger = "m: M where m.guest != liked";
  CHECK(occurs(meeting(spawns, joins, "", start), stranger));
  const std::string picky = meeting(std::string(spawns) + " where guest = self.k", joins, "", start);
  CHECK_FALSE(occurs(picky, stranger));
  CHECK(occurs(picky, "m: M where m.guest = liked"));
  CHECK_FALSE(
      occurs(meeting(spawns, std::string(joins) + " where host.k != self", "", start), "m: M where m.guest = liked"));
}

TEST_CASE("the constraint of one who has joined binds a third") {
  const std::string system = R"(archetype A { states a a -> a: spawn T as x }
    archetype B { states b b -> b: join T as y where not z.shady }
    archetype C { states c var shady: bool c -> c: join T as z }
    protocol T { roles x: A, y: B, z: C states t, u t -> u when z = none: go(y) }
    agent a: A agent b: B agent honest: C agent crook: C (shady = true))";
  CHECK(occurs(system, "t: T where t.z = crook"));
  CHECK(occurs(system, "t: T at u where t.z = honest"));
  CHECK_FALSE(occurs(system, "t: T where t.y = b and t.z = crook"));
}

TEST_CASE("an action needs its participants, and its assignments are simultaneous") {
  CHECK_FALSE(occurs(meeting(spawns, "", "m0 -> m1: go(host, guest)"), "m: M at m1"));
  CHECK(occurs(meeting(spawns, "", "m0 -> m1: go(host)"), "m: M at m1"));
  CHECK_FALSE(occurs(meeting(spawns, "", "m0 -> m1 when not guest.y: go(host)"), "m: M at m1"));
  const std::string swap = meeting(std::string(spawns) + " do x := true", joins,
                                   "m0 -> m1: go(host, guest) do host.x := guest.y, guest.y := host.x");
  CHECK(occurs(swap, "m: M at m1 where m.guest.y and not m.host.x"));
  CHECK_FALSE(occurs(swap, "m: M at m1 where m.guest.y = m.host.x"));
}

TEST_CASE("a role that has had its last action stays empty, and a session ends with its last participant") {
  const std::string system =
      meeting(spawns, joins, "m0 -> m1: leave(last guest) m1 -> m2: close(last host) m0 -> m2: stay(host)");
  CHECK(occurs(system, "m: M at m1 where m.host != none"));
  CHECK_FALSE(occurs(system, "m: M at m1 where m.guest != none"));
  CHECK_FALSE(occurs(system, "m: M at m2 where m.host = none"));
  CHECK(occurs(meeting(spawns, joins, "m0 -> m1: post(last host) m1 -> m2: read(guest)"), "m: M at m2"));
}

TEST_CASE("archetypes can share a role, and an agent plays one role in a session") {
  const std::string system =
      R"(archetype P { states idle, busy var keen: bool = true idle -> busy: spawn G as x busy -> busy: join G as y }
    archetype Q { states new, busy var keen: bool new -> busy: join G as y }
    protocol G { roles x: P, y: P | Q states g }
    arrive P, Q)";
  CHECK(occurs(system, "g: G q: Q where g.y = q"));
  CHECK(occurs(system, "g: G where g.y.keen"));
  CHECK_FALSE(occurs(system, "g: G where g.x = g.y"));
  CHECK_FALSE(occurs(system, "q: Q where q.keen"));
}

TEST_CASE("a fixed number of agents is counted, and the nodes of a pattern are distinct") {
  const std::string system = meeting("h0 -> h0: spawn M as host", joins, "", "agent h: Host agent g[2]: Guest");
  CHECK(occurs(system, "a, b: M where a.guest != none and b.guest != none"));
  CHECK_FALSE(occurs(system, "a, b, c: M where a.guest != none and b.guest != none and c.guest != none"));
  CHECK_FALSE(contains(checkSessions(system + " pattern p { a, b, c: Guest }").of("p", "method"), "patterns"));
}

TEST_CASE("the second pattern of a wall comes strictly later") {
  const std::string system = "archetype A { states a, b a -> b } agent one: A";
  CHECK_FALSE(occurs(system, "u: A at b then u: A at b", "wall"));
  CHECK(occurs(system + " arrive A", "u: A at b then u: A at b", "wall"));
  CHECK_FALSE(occurs(system + " arrive A", "u: A at b then u: A at a", "wall"));
  CHECK(occurs(system + " arrive A", "u: A at b then v: A at a", "wall"));
}

TEST_CASE("ill-formed files get an error at the place") {
  const auto error = [](const std::string& text) {
    const Checked checked = checkSessions(text);
    REQUIRE(checked.status() == 2);
    const std::string last = "diagnostics." + std::to_string(std::stoi(checked["diagnostics"]) - 1);
    return checked[last + ".line"] + ": " + checked[last + ".message"];
  };
  const std::string base = meeting(spawns, joins, "m0 -> m1: go(last host, last guest)");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {meeting("h0 -> h9", ""), "1: unknown state 'h9'"},
      {meeting("h0 -> h1: spawn N as host", ""), "1: unknown type 'N'"},
      {meeting("h0 -> h1: spawn Guest as host", ""), "1: 'Guest' is no protocol"},
      {meeting("h0 -> h1: spawn M as hots", ""), "1: unknown role 'hots'"},
      {meeting("h0 -> h1: spawn M as guest", ""), "1: the role 'guest' of M is for an agent of Guest"},
      {meeting(spawns, "g0 -> g1: kill M"), "2: an agent kills only the sessions that it owns"},
      {meeting("h0 -> h1 when k", ""), "1: this is an agent of Guest, where a truth value is needed"},
      {meeting("h0 -> h1 when k.y", ""), "1: only a pattern can read 'y'"},
      {meeting("h0 -> h1 when k = self", ""), "1: an agent of Guest is compared with an agent of Host"},
      {meeting("h0 -> h1 do k := self", ""), "1: this is an agent of Host, where an agent of Guest is needed"},
      {meeting("h0 -> h1 do k := any", ""), "1: a reference cannot take 'any'"},
      {meeting("h0 -> h1 do x := true, self.x := false", ""), "1: 'x' is assigned twice"},
      {meeting("h0 -> h1 do blocked := true", ""), "1: only 'bjoin' and 'query' set 'blocked'"},
      {meeting("var x: bool", ""), "1: the variable 'x' is declared twice"},
      {meeting("var v: Guest", ""), "1: a 'var' is a bool or of one enum"},
      {meeting("ref r: bool", ""), "1: 'bool' is no archetype"},
      {meeting(spawns, "", "m0 -> m1: go(host, host)"), "3: the participant 'host' is declared twice"},
      {meeting(spawns, "", "m0 -> m1: go(host) do guest.y := true"),
       "3: an action assigns only to variables of the roles that take part"},
      {meeting(spawns, "", "m0 -> m1: go(last host) m1 -> m2: on(host)"),
       "3: 'host' has had its last action on every way to 'm1'"},
      {meeting(spawns, "", "m0 -> m1: go()"), "3: unexpected ')'"},
      {meeting(spawns, "", "", "agent a: Host agent a: Guest"), "4: the agent or session 'a' is declared twice"},
      {meeting(spawns, "", "", "agent a[0]: Host"), "4: the number of agents is from 1"},
      {meeting(spawns, "", "", "agent a[2]: Guest agent h: Host (k = a)"), "4: 'a' stands for several agents"},
      {meeting(spawns, "", "", "agent h: Host (x = true, x = false)"), "4: 'x' is given twice"},
      {meeting(spawns, "", "", "agent h: Host session s: M by h (guest = h)"), "4: this is an agent of Host"},
      {meeting(spawns, "", "", "agent h[2]: Host session s: M by h"), "4: 'h' stands for several agents"},
      {meeting(spawns, "", "", "session s: M by nobody"), "4: unknown name 'nobody'"},
      {base + "\npattern p { }", "5: an empty pattern"},
      {base + "\npattern p { a: Host a: Guest }", "5: the node 'a' is declared twice"},
      {base + "\npattern p { m: M at m1 }", "5: no session is ever at 'm1'"},
      {base + "\npattern p { g: Guest m: M by g }", "5: an agent of Guest never spawns M"},
      {base + "\npattern p { g: Guest q: query M by g }", "5: an agent of Guest never makes such a request"},
      {base + "\npattern p { r: join M as guest }", "5: say whose request it is"},
      {base + "\npattern p { a: Host | Guest where a.x }",
       "5: this may be an agent of Guest, which has no variable 'x'"},
      {base + "\npattern p { a: Host } pattern p { a: Guest }", "5: the property 'p' is declared twice"},
      {base + "\nwall p { a: Host then a: Guest }", "5: 'a' is the same on both sides of a wall"},
      {"archetype A { }", "1: 'A' has no states"},
      {"archetype A { states a } protocol P { states p }", "1: 'P' has no roles"},
      {"sess 2 archetype A { states a }", "1: this lowerc reads session systems of version 1"},
      {"", ": the file declares no archetype"}};
  for (const auto& [text, expected] : cases) {
    CHECK(error(text).substr(0, expected.size()) == expected);
  }
}

TEST_CASE("what would make a pattern hold for no good reason gets a warning") {
  CHECK(contains(checkSessions(meeting(spawns, joins, "m0 -> m1: a(host) m1 -> m2: b(host)", "arrive Host")).text(),
                 "no agent of Guest ever exists"));
  CHECK(contains(checkSessions(meeting("", joins)).text(), "no session of M ever exists"));
  CHECK(contains(checkSessions(meeting(spawns, joins)).text(), "nothing leads from 'h0' to 'h2'"));
  CHECK(contains(
      checkSessions(meeting(spawns, joins, "m0 -> m1: go(last guest)") + " pattern p { m: M at m1 where m.guest.y }")
          .text(),
      "the role 'guest' is always empty in that state"));
}

TEST_CASE("enum members are told apart by what they are compared with") {
  const std::string system = R"(enum Mood { calm, unknown } enum Risk { low, unknown }
    archetype A { states a var mood: Mood = unknown var risk: Risk a -> a when unknown = mood do risk := unknown, mood := calm }
    arrive A)";
  CHECK(occurs(system, "u: A where u.risk = unknown"));
  CHECK_FALSE(occurs(system, "u: A where u.risk = unknown and u.mood = unknown"));
}

} // namespace
} // namespace lowerc::test
