// Each model uses only a few of the constructs, and those often, as in the swarm testing of Groce and others: one that
// used them all would leave an optimisation nothing to do.
//
// A thread's rules are written once, with `$w` for the thread and `$o` for another, `$me` and `$you` for the values
// that stand for them in data, and then spelled out in one of the ways that front ends have.
#include "tests/support/random_threads.h"

#include "ir/core/diagnostics.h"
#include "ir/semantics/interpreter.h"
#include "tests/support/program.h"
#include "tests/support/random_queries.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::test {
namespace {

class ThreadsWriter {
public:
  ThreadsWriter(Family family, unsigned seed) : family_(family), random_(seed) {
    threads_.resize(family != Family::Frames && oneIn(family == Family::Agents ? 5 : 3) ? 3 : 2);
    locations_ = 3 + below(threads_.size() == 3 ? 2 : 3);
    spelling_ = static_cast<Spelling>(below(4));
    identity_ = static_cast<Identity>(below(hasOneClass() ? 3 : 2));
    hasAgents_ = family == Family::Agents || (family == Family::Threads && oneIn(10));
    isInexact_ = family != Family::Agents && oneIn(4);
    hasBoss_ = family == Family::Frames || oneIn(3);
    isLopsided_ = oneIn(3);
    halts_ = oneIn(6);
  }

  std::string run() {
    addRules();
    addAtoms();
    addMonitors();
    text_ = "lir 1\nmodel threads" + std::string(halts_ ? " halts\n" : "\n");
    declarations();
    threadRules();
    otherRules();
    queries();
    if (family_ != Family::Agents) {
      aimedQueries();
    }
    return text_;
  }

private:
  enum class Spelling {
    Parameters, ///< One class, and rules for any object of it.
    Unrolled,   ///< One class, and rules for each object.
    Copies,     ///< A class for each object, all alike.
    Unrelated,  ///< A class for each, with rules of its own.
  };
  /// What stands for a thread in data.
  enum class Identity { Index, Name, Reference };
  /// A rule of one thread.
  struct Pattern {
    std::string body;
    /// Whether its guard reads only what the thread's agent sees.
    bool isOwn = false;
  };
  using Options = std::vector<std::string>;

  std::size_t below(std::size_t count) { return random_() % count; }
  bool oneIn(std::size_t count) { return below(count) == 0; }
  bool hasOneClass() const { return spelling_ == Spelling::Parameters || spelling_ == Spelling::Unrolled; }
  std::string expand(const std::string& text) { return Expander(grammar_, random_()).expand(text); }
  std::string perhaps(std::size_t odds, const std::string& text) { return oneIn(odds) ? expand(text) : ""; }
  std::string newName(const std::string& stem) { return stem + std::to_string(++names_); }
  static std::string location(std::size_t index) { return "l" + std::to_string(index); }

  /// `count` of the options, some perhaps twice.
  Options some(std::size_t count, const Options& options) {
    Options kept(count);
    for (std::string& each : kept) {
      each = options[below(options.size())];
    }
    return kept;
  }

  std::string identityOf(std::size_t thread) const {
    return identity_ == Identity::Index ? std::to_string(thread + 1)
                                        : (identity_ == Identity::Name ? "Name::" : "") + threads_[thread];
  }

  std::string nobody() const {
    return identity_ == Identity::Index ? "0" : identity_ == Identity::Name ? "Name::nobody" : "null";
  }

  std::string identitySort() const {
    return identity_ == Identity::Index  ? "0.." + std::to_string(threads_.size())
           : identity_ == Identity::Name ? "Name"
                                         : "ref W";
  }

  std::string forThreads(std::string text, std::size_t self, std::size_t other) const {
    text = replaceAll(replaceAll(text, "$me", identityOf(self)), "$you", identityOf(other));
    return replaceAll(replaceAll(text, "$w", threads_[self]), "$o", threads_[other]);
  }

  std::string forVariables(std::string text, const std::string& self, const std::string& other) const {
    const std::string id = identity_ == Identity::Reference ? "" : ".id";
    text = replaceAll(replaceAll(text, "$me", self + id), "$you", other + id);
    return replaceAll(replaceAll(text, "$w", self), "$o", other);
  }

  /// `exists`, `forall` or `count` over the threads, spelled out where they have no class in common.
  std::string over(const std::string& quantifier, const std::string& condition) const {
    if (spelling_ == Spelling::Parameters) {
      return quantifier + "(each: W | " + forVariables(condition, "each", "each") + ")";
    }
    Options parts;
    for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
      const std::string part = "(" + forThreads(condition, thread, thread) + ")";
      parts.push_back(quantifier == "count" ? "(if " + part + " then 1 else 0)" : part);
    }
    return "(" + ir::join(parts, quantifier == "count" ? " + " : quantifier == "exists" ? " or " : " and ") + ")";
  }

  void addRules() {
    for (std::size_t index = 0; index < locations_; ++index) {
      grammar_["L"].push_back(location(index));
    }
    grammar_["CMP"] = {"=", "!=", "<", "<=", ">", ">="};
    grammar_["NOBODY"] = {nobody()};
    grammar_["SMALL"] = {"0", "1", "-1", "2", "s.n + 1", "s.n * s.n mod 3", "(if s.flag then 1 else -s.n)", "s.k"};
    grammar_["COLOUR"] = {"Colour::red", "Colour::green", "Colour::blue"};
    // `k` never changes, nothing reads `log`, `t` is read seldom, and `wide` and `i` take few of their values.
    grammar_["OWN_TEST"] = some(3, {"$w.x {CMP} 1", "$w.x = 0", "$w.t", "not $w.t", "$w.k = 1", "$w.k = 2",
                                    "$w.wide < 3", "$w.x != $w.k", "($w.t or $w.x > 0)", "$w.peer = {NOBODY}"});
    grammar_["OWN_WRITE"] = some(
        3, {"do $w.x := $w.x + 1", "do $w.x := ($w.x + 1) mod 3", "do $w.x := $v", "do $w.x := 0", "do $w.t := true",
            "do $w.t := not $w.t", "do $w.t := $v = 1", "do $w.t := $w.x > 0 do $w.x := $w.k", "do $w.k := 1",
            "do $w.log := $w.x", "do $w.log := $w.log + 1", "do $w.wide := $w.x + 2", "do $w.wide := 3 - $w.wide",
            "do $w.x := $w.wide", "do choose { when $w.t { $w.x := 0 } when $w.x < 2 { $w.x := $w.x + 1 } }"});
    if (family_ != Family::Agents && oneIn(8)) {
      hasCounter_ = true;
      grammar_["OWN_WRITE"].emplace_back("do $w.i := if $w.i < 2 then $w.i + 1 else 0");
      grammar_["OWN_TEST"].emplace_back("$w.i {CMP} 1");
    }
    grammar_["SHARED_TEST"] =
        some(3, {"s.flag", "not s.flag", "s.n {CMP} {SMALL}", "s.colour != {COLOUR}", "s.owner = {NOBODY}",
                 "s.owner = $me", "s.owner != $me", "s.k = 1", "$w.x {CMP} s.n", "$w.peer = s.owner", "s.n != $v"});
    grammar_["SHARED_WRITE"] =
        some(3, {"do s.flag := true", "do s.flag := false", "do s.flag := not s.flag", "do s.flag := $w.t",
                 "do s.n := s.n + 1", "do s.n := {SMALL}", "do s.n := $w.x - 1", "do s.n := $v", "do s.owner := $me",
                 "do s.owner := $me", "do s.owner := {NOBODY}", "do $w.peer := s.owner do s.owner := $me",
                 "do s.colour := if {SHARED_TEST} then {COLOUR} else {COLOUR}", "do s.log := $w.x",
                 "do choose { when s.flag { s.n := 0 } when s.n < 1 { s.n := 1, $w.x := 1 } }"});
    Options tests = {"$o at {L}",
                     "not $o at {L}",
                     "$o.x {CMP} $w.x",
                     "$o.t",
                     "s.owner = $you",
                     "$o.peer != $me",
                     over("forall", "$w.x < 2"),
                     over("exists", "$w at {L}"),
                     over("count", "$w at {L}") + " < 2"};
    Options writes = {"", "", "do $o.x := 0", "do $o.t := $w.t", "do $o.peer := $me", "do s.owner := $you"};
    if (identity_ == Identity::Reference) {
      llvm::append_range(tests, Options{"s.owner.x = 0", "not s.owner at {L}", "$w.peer.peer != $w"});
      llvm::append_range(writes, Options{"do s.owner.x := 1", "do $w.peer.t := true"});
    } else if (identity_ == Identity::Index && isLopsided_) {
      llvm::append_range(tests, Options{"$me < $you", "s.owner < $me", "s.owner = 1"});
      writes.push_back("do s.owner := (s.owner + 1) mod " + std::to_string(threads_.size() + 1));
    }
    if (hasOneClass()) {
      writes.emplace_back("do forall u: W where u != $w { u.x := 0 }");
    }
    grammar_["OTHERS_TEST"] = some(2, tests);
    grammar_["OTHERS_WRITE"] = some(2, writes);
    grammar_["EVENT"] = some(3, {"tick($me)", "tick($me)", "tock($w.x)", "tock(1)", "tock($v, $me)", "bad",
                                 "tick(s.owner), tock(s.n)", "bad if $w.t", "tock(1) if s.flag, tick($me)"});
  }

  /// A condition on one thread as one on the state.
  std::string aboutThreads(const std::string& local) {
    if (namesThreads_) {
      return "(" + forThreads(local, below(threads_.size()), 0) + ")";
    }
    return oneIn(3) ? "(" + over("count", local) + " > 1)" : over(oneIn(3) ? "forall" : "exists", local);
  }

  void addAtoms() {
    grammar_["LOCAL"] = some(3, {"$w at {L}", "$w at {L}", "$w at {L}", "$w at {L}", "$w.x {CMP} 1", "$w.t",
                                 "$w.wide = 3", "s.owner = $me", "$w at {L} and $w.x > 0"});
    Options atoms = some(2, {"s.flag", "(s.n {CMP} {SMALL})", "(s.colour = {COLOUR})", "(s.owner = {NOBODY})"});
    namesThreads_ = oneIn(3);
    for (int made = 0; made < 3; ++made) {
      atoms.push_back(aboutThreads(expand("{LOCAL}")));
    }
    if (hasBoss_) {
      atoms.emplace_back(oneIn(2) ? "(m at m1)" : "(m at m2)");
    }
    if (family_ == Family::Frames) {
      atoms.push_back(some(1, {"exists(f: Job | true)", "exists(f: Job | f at j1)", "(m.made = 2)"}).front());
    }
    predicate_ = expand(atoms.back());
    atoms.back() = "watched";
    grammar_["ATOM"] = atoms;
    grammar_ = withQueries(grammar_);
  }

  void addMonitors() {
    grammar_["S"] = {"q0", "q1", "q2"};
    grammar_["KIND"] = {"never q2",
                        "never q2",
                        "never q2 while {ATOM}",
                        "accept q0",
                        "accept q0, q1 never q2",
                        "accept q2 while {ATOM}",
                        "reach q2"};
    grammar_["TRIGGER"] = {"on tick", "on tock(1)", "on tock", "on bad", "on tick when {ATOM}", "when {ATOM}"};
    grammar_["BOUND_TRIGGER"] = {"on tick(z)", "on tick(z)", "on tock(_, z)", "on tick when s.owner != z", "{TRIGGER}"};
    if (isLopsided_) {
      grammar_["TRIGGER"].push_back("on tick(" + identityOf(0) + ")");
    }
    const std::string edges = "q0 -> q1 {$} q1 -> q2 {$} {S} -> {S} {$}";
    const std::string plain = replaceAll(edges, "$", "TRIGGER");
    const std::string bound = replaceAll(edges, "$", "BOUND_TRIGGER");
    const std::string parameter = "(z: " + identitySort() + ")";
    grammar_["MONITOR"] = {
        " { states q0, q1, q2 {KIND} " + plain + " }",
        parameter + " { states q0, q1, q2 {KIND} " + bound + " }",
        " { states q0, q2 never q2 q0 -> q2 {TRIGGER} q0 -> q2 on bad }",
        " { states q0, q2 never q2 q0 -> q2 on tock when {ATOM} q0 -> q2 when {RARE} }",
        " { states q0, q1, q2 {KIND} q0 -> q2 on tock(1) q0 -> q2 when {RARE} }",
    };
    grammar_["ASSUMPTION"] = {" { states q0, q1, q2 exclude q2 " + plain + " }",
                              parameter + " { states q0, q1, q2 exclude q2 " + bound + " }",
                              " { states q0, q2 exclude q2 q0 -> q2 when {RARE} }"};
  }

  std::string members(const std::string& finals) {
    std::string text = "{\n";
    for (const std::string& name : llvm::concat<std::string>(grammar_["L"], sidings_)) {
      text += (contains(finals, name) ? "  final location " : "  location ") + name + "\n";
    }
    text += "  field x: 0..2 field t: bool" + startOfT_ + " field k: 0..3 = 1 field log: 0..2 field wide: 0..9\n";
    text += "  field peer: " + identitySort() + (hasCounter_ ? " field i: integer" : "");
    const bool hasId = spelling_ == Spelling::Parameters && identity_ != Identity::Reference;
    return text + (hasId ? " field id: " + identitySort() : "") + "\n}\n";
  }

  std::string objectOf(std::size_t thread, bool isOdd) {
    Options values;
    if (spelling_ == Spelling::Parameters && identity_ != Identity::Reference) {
      values.push_back("id := " + identityOf(thread));
    }
    if (isRing_) {
      values.push_back("peer := " + identityOf((thread + 1) % threads_.size()));
    }
    if (isOdd && oneIn(2)) {
      values.emplace_back(oneIn(2) ? "x := 1" : "k := 2");
    }
    const std::string start = isOdd && oneIn(4) ? " at l1" : "";
    const std::string owner = hasOneClass() ? "W" : "W_" + threads_[thread];
    return "object " + threads_[thread] + ": " + owner + (values.empty() ? "" : "(" + ir::join(values, ", ") + ")") +
           start + "\n";
  }

  void declarations() {
    text_ += "enum Colour { red, green, blue }\nenum Name { nobody, " + ir::join(threads_, ", ") + " }\n";
    startOfT_ = perhaps(10, " = any");
    isRing_ = oneIn(5);
    const std::string finals = location(locations_ - 1) + perhaps(2, " {L}") + perhaps(4, " twin") + perhaps(4, " l0");
    text_ += hasOneClass() ? "class W " + members(finals) : "";
    for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
      const bool isOdd = isLopsided_ && thread == 1;
      if (!hasOneClass()) {
        text_ += "class W_" + threads_[thread] + " " + members(finals + (isOdd ? perhaps(3, " {L}") : ""));
      }
      text_ += objectOf(thread, isOdd);
      text_ += hasAgents_ ? forThreads("agent $w observes $w, s\n", thread, thread) : "";
    }
    const std::string startOfFlag = perhaps(8, " = any");
    const std::string startOfN = perhaps(8, " = any");
    text_ += "object s { field flag: bool" + startOfFlag + " field n: -1..1" + startOfN + " field colour: Colour\n";
    text_ += "  field owner: " + identitySort() + perhaps(12, " = any") + " field k: 0..3 = 1 field log: 0..2 }\n";
    text_ += startOfN.empty() ? "" : perhaps(2, "initially s.n != 1 or s.flag\n");
    text_ += startOfT_.empty() ? "" : perhaps(2, "initially not " + over("forall", "$w.t") + "\n");
    text_ += "predicate watched = " + predicate_ + "\n";
    text_ += hasAgents_ ? expand("{GROUPS}") : "";
  }

  Pattern step(const std::string& from, const std::string& to) {
    std::string head = isInexact_ ? perhaps(8, "approximate \"it may not happen\" ") : "";
    head += "$w: " + from + " -> " + to;
    const std::size_t kind = below(10);
    if (kind < 2) {
      return {head, true};
    }
    const bool isPrivate = kind < 6;
    const bool isOwn = kind < 9;
    std::string body = isOwn ? "" : perhaps(3, " $o: {L} -> {L}");
    body += perhaps(3, isPrivate ? " when {OWN_TEST}" : isOwn ? " when {SHARED_TEST}" : " when {OTHERS_TEST}");
    body += isOwn ? "" : perhaps(2, " when {OTHERS_TEST}");
    body += isPrivate || oneIn(3) ? expand(" {OWN_WRITE}") : "";
    body += isPrivate ? "" : expand(isOwn ? " {SHARED_WRITE}" : " {OTHERS_WRITE}");
    body += perhaps(isPrivate ? 4 : 2, " emit {EVENT}");
    return {head + body, isOwn};
  }

  std::vector<Pattern> flowGraph() {
    std::vector<Pattern> patterns;
    const bool hasTwin = oneIn(3);
    const auto add = [&](const std::string& from, const std::string& to) {
      patterns.push_back(step(from, to));
      if (const Pattern made = patterns.back(); from == "l1" && hasTwin) {
        patterns.push_back(oneIn(6) ? step("twin", to)
                                    : Pattern{replaceAll(made.body, "$w: l1", "$w: twin"), made.isOwn});
      }
    };
    for (std::size_t index = hasBoss_ && isForked_ ? 1 : 0; index + 1 < locations_; ++index) {
      add(location(index), location(index + 1));
    }
    for (std::size_t extra = below(3); extra > 0; --extra) {
      const std::string from = expand("{L}");
      add(from, expand("{L}"));
    }
    if (oneIn(2)) {
      add(location(locations_ - 1), "l0");
    }
    if (hasTwin) {
      add(expand("{L}"), "twin");
    }
    if (oneIn(4)) {
      add("lost", expand("{L}"));
    }
    if (const std::string start = expand("{L}"); oneIn(4)) {
      patterns.push_back({"$w: " + start + " -> idle", true});
      patterns.push_back({"$w: idle -> " + (oneIn(4) ? "idle" : start), true});
    }
    if (oneIn(8)) {
      patterns.push_back({expand("$w: * -> {L} when {SHARED_TEST} {SHARED_WRITE}"), true});
    }
    if (isInexact_ && oneIn(2)) {
      patterns.push_back({expand("bound \"there is no room\" when $w at {L} and {OWN_TEST} and {SHARED_TEST}")});
    }
    return patterns;
  }

  /// The parameter `$v`, if the rule has it.
  Options valueParameter(const Pattern& pattern) {
    if (!contains(pattern.body, "$v")) {
      return {};
    }
    const std::string chooser = hasAgents_ ? perhaps(4, " by b") : "";
    return {"v: 0..1" + chooser + (isInexact_ ? perhaps(3, " approximate \"it is not known\"") : "")};
  }

  void rule(const Options& parameters, const std::string& agent, const std::string& body) {
    text_ += "rule " + newName("r") + (parameters.empty() ? "" : "(" + ir::join(parameters, ", ") + ")") +
             (hasAgents_ && !agent.empty() ? " by " + agent : "") + " { " + replaceAll(body, "$v", "v") + " }\n";
  }

  static bool involvesOther(const Pattern& pattern) {
    return contains(pattern.body, "$o") || contains(pattern.body, "$you");
  }

  void ruleForAll(const Pattern& pattern) {
    Options parameters = involvesOther(pattern) ? Options{"w: W", "o: W"} : Options{"w: W"};
    llvm::append_range(parameters, valueParameter(pattern));
    rule(parameters, pattern.isOwn ? "w" : "", forVariables(pattern.body, "w", "o"));
  }

  void rulesForOne(const Pattern& pattern, const Options& parameters, std::size_t self) {
    const std::size_t others = involvesOther(pattern) && !isRing_ ? threads_.size() - 1 : 1;
    for (std::size_t ahead = 1; ahead <= others; ++ahead) {
      rule(parameters, pattern.isOwn ? threads_[self] : "",
           forThreads(pattern.body, self, (self + ahead) % threads_.size()));
    }
  }

  void threadRules() {
    isForked_ = oneIn(2);
    for (std::size_t thread = 0; spelling_ == Spelling::Unrelated && thread < threads_.size(); ++thread) {
      for (const Pattern& each : flowGraph()) {
        rulesForOne(each, valueParameter(each), thread);
      }
    }
    if (spelling_ != Spelling::Unrelated) {
      for (const Pattern& pattern : flowGraph()) {
        if (spelling_ == Spelling::Parameters) {
          ruleForAll(pattern);
          continue;
        }
        const Options parameters = valueParameter(pattern);
        for (std::size_t thread = isLopsided_ && oneIn(8) ? 1 : 0; thread < threads_.size(); ++thread) {
          rulesForOne(pattern, parameters, thread);
        }
      }
    }
    if (isLopsided_ && oneIn(2)) {
      const Pattern odd = step("l1", expand("{L}"));
      rulesForOne(odd, valueParameter(odd), 0);
    }
  }

  std::string allMove(const std::string& from, const std::string& to) const {
    std::string moves;
    for (const std::string& thread : threads_) {
      moves += " " + thread + ": " + from + " -> " + to;
    }
    return moves;
  }

  void otherRules() {
    grammar_["PLAIN_TEST"] = {"", "", "when s.flag", "when s.n {CMP} 0", "when s.owner = {NOBODY}"};
    grammar_["PLAIN_WRITE"] = {"", "do s.flag := not s.flag", "do s.n := {SMALL}", "do s.owner := {NOBODY}"};
    grammar_["ML"] = {"m0", "m1", "m2"};
    if (oneIn(6)) {
      rule({}, "", expand("{PLAIN_TEST} {PLAIN_WRITE}"));
    }
    if (halts_ && hasAgents_) {
      text_ += expand("rule joint(u: 0..1 by a, v: 0..1 by b) halts { when u != s.n do s.flag := u = v "
                      "do choose { when u = 1 { s.n := s.n + v } when v = 0 { s.n := {SMALL} } } }\n");
    }
    if (!hasBoss_) {
      return;
    }
    text_ += "object m { location m0 location m1 final location m2 field made: 0..3 }\n";
    rule({}, "", expand("m: m0 -> m1" + (isForked_ ? allMove("l0", "l1") : "") + " {PLAIN_TEST} {PLAIN_WRITE}"));
    rule({}, "", expand("m: m1 -> {ML}" + allMove(location(locations_ - 1), expand("{L}")) + " {PLAIN_WRITE}"));
    if (oneIn(2)) {
      rule({}, "", expand("m: m1 -> m2" + perhaps(2, allMove("*", "{L}")) + " {PLAIN_TEST} emit tock(1)"));
    }
    if (family_ == Family::Frames) {
      frames();
    }
  }

  /// A count keeps them few, so that the interpreter sees every state.
  void frames() {
    grammar_["J"] = {"j0", "j1", "j2"};
    grammar_["ONE_MORE"] = {"when m.made < 2 do m.made := m.made + 1"};
    text_ += "class Job { location j0 location j1 final location j2 field up: bool }\n";
    rule({"f: Job"}, "", expand("f: j0 -> j1 {PLAIN_TEST} {PLAIN_WRITE} do f.up := not f.up emit tock(1)"));
    rule({"f: Job"}, "", expand("f: {J} -> j2 when f.up {PLAIN_WRITE}"));
    if (oneIn(3)) {
      rule({}, "", expand("m: {ML} -> {ML} {ONE_MORE} do new f: Job(up := s.flag)"));
      rule({"f: Job"}, "", expand("f: {J} -> j2 {PLAIN_TEST} do delete f emit bad if f.up"));
      return;
    }
    rule({}, "", expand("m: {ML} -> m1 {ONE_MORE} do call f: Job(up := s.flag) from m { done -> {ML}, failed -> m2 }"));
    rule({"f: Job"}, "", expand("f: j1 -> j1 {PLAIN_TEST} do return failed from f"));
    rule({"f: Job"}, "", "f: j2 -> j2 do return done from f");
    if (oneIn(2)) {
      rule({"f: Job"}, "", expand("f: {J} -> j1 {ONE_MORE} do call g: Job from f { done -> j2, failed -> {J} }"));
    }
    if (oneIn(3)) {
      text_ += "class Key { }\n";
      rule({}, "", expand("m: {ML} -> {ML} {ONE_MORE} do new key: Key emit used(key), tock(1)"));
    }
  }

  void queries() {
    const bool assumes = family_ != Family::Agents && oneIn(6);
    text_ += assumes ? expand("monitor assumed{ASSUMPTION}\n") : "";
    Options kinds = {"deadlock_free", "{INVARIANT}", "{INVARIANT}", "{GOAL}", "monitor", "monitor", "monitor"};
    if (!assumes) {
      llvm::append_range(kinds, Options{"{BRANCHING}", "{BRANCHING}", "{FAIRLY}"});
    }
    kinds.emplace_back("{LINEAR}");
    Options chosen = some(family_ == Family::Agents ? 4 : 3, kinds);
    if (hasAgents_ && !assumes) {
      llvm::append_range(chosen, Options{"{EPISTEMIC}", "{STRATEGIC}", "{BRANCHING}"});
    } else {
      text_ += perhaps(15, "fair {ATOM}\n");
    }
    for (const std::string& kind : chosen) {
      const std::string name = newName("q");
      text_ += kind == "monitor" ? expand("monitor " + name + "{MONITOR}\n") : "";
      text_ += "query " + name + " = " + (kind == "monitor" ? "monitor " + name : expand(kind)) + "\n";
    }
  }

  /// How often random walks meet each combination of the conditions, as a conjunction.
  std::map<std::string, int> hits(const Options& conditions) {
    constexpr int steps = 120;
    constexpr int longestWalk = 20;
    std::string text = text_;
    for (const std::string& each : conditions) {
      text += "predicate " + newName("p") + " = " + each + "\n";
    }
    const ir::Model model = parseLir(text);
    const ir::Interpreter interpreter(model);
    const std::vector<ir::State> starts = interpreter.initialStates();
    std::map<std::string, int> counts;
    std::vector<ir::Outcome> next;
    for (int step = 0; step < steps; ++step) {
      const bool restarts = next.empty() || step % longestWalk == 0;
      const ir::State state = restarts ? starts[below(starts.size())] : next[below(next.size())].state;
      Options literals;
      for (const auto& [condition, predicate] : llvm::zip(conditions, llvm::drop_begin(model.predicates))) {
        literals.push_back((ir::evaluate(model, state, predicate.body).truth() ? "" : "not ") + condition);
      }
      ++counts["(" + ir::join(literals, " and ") + ")"];
      next = interpreter.successors(state);
    }
    return counts;
  }

  /// A random condition is mostly met at once or never. These can be met, but only on few runs, so that the loss of
  /// one shows.
  void aimedQueries() {
    grammar_["DETAIL"] = {"$w at {L}", "$w at {L}", "{LOCAL}", "$w at {L} and {OWN_TEST}", "{OWN_TEST}"};
    for (int made = 0; made < 2; ++made) {
      Options conditions = {expand("{ATOM}")};
      for (std::size_t more = 1 + below(3); more > 0; --more) {
        conditions.push_back(aboutThreads(expand("{DETAIL}")));
      }
      const std::map<std::string, int> counts = hits(conditions);
      grammar_["AIM"] = {std::min_element(counts.begin(), counts.end(), llvm::less_second())->first};
      grammar_["AIMED"] = {"AG not {AIM}",
                           "AG not {AIM}",
                           "EF {AIM}",
                           "EF {AIM} and EF {ATOM}",
                           "AG EF {AIM}",
                           "AG ({AIM} -> EF {ATOM})",
                           "AG ({AIM} -> AF {ATOM})",
                           "AG (EF {ATOM} and EF {ATOM})"};
      text_ += "query " + newName("q") + expand(" = {AIMED}\n");
    }
  }

  Family family_;
  std::mt19937 random_;
  Options threads_ = {"a", "b", "c"};
  /// The locations off the main path: one like `l1`, one that nothing enters, and one in a loop that does nothing.
  Options sidings_ = {"twin", "lost", "idle"};
  std::size_t locations_ = 0;
  Spelling spelling_ = Spelling::Parameters;
  Identity identity_ = Identity::Index;
  bool hasAgents_ = false;
  /// Whether it may have bounds and approximations.
  bool isInexact_ = false;
  /// Whether there is the thread `m`, which ends the others, and whether it also starts them.
  bool hasBoss_ = false;
  bool isForked_ = false;
  /// Whether the threads may differ in some small way.
  bool isLopsided_ = false;
  /// Whether each thread deals only with the next.
  bool isRing_ = false;
  /// Whether queries speak of particular threads.
  bool namesThreads_ = false;
  bool halts_ = false;
  bool hasCounter_ = false;
  std::string startOfT_;
  std::string predicate_;
  Grammar grammar_;
  std::string text_;
  int names_ = 0;
};

} // namespace

std::string threadsModel(Family family, unsigned seed) {
  return ThreadsWriter(family, seed).run();
}

} // namespace lowerc::test
