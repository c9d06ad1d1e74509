// The parts of the explicit engine, each against the plainest way to do the same.
#include "backends/common/budget.h"
#include "backends/engines/explicit/states/state_store.h"
#include "backends/engines/explicit/states/stepper.h"
#include "tests/support/expander.h"
#include "tests/support/program.h"

#include <random>
#include <set>

namespace lowerc::test {
namespace {

using backends::StateId;
using backends::StateStore;
using Words = std::vector<backends::Word>;

/// A walk in which each state differs in one word from an earlier one, and many come again.
std::vector<std::pair<Words, std::size_t>> wanderingStates(const Words& used, std::size_t count) {
  std::mt19937_64 random(used.size());
  std::vector<std::pair<Words, std::size_t>> states = {{Words(used.size()), 0}};
  while (states.size() < count) {
    const std::size_t from = random() % states.size();
    Words next = states[from].first;
    const std::size_t word = random() % used.size();
    if (random() % 3 != 0) {
      next[word] = (random() % 2 == 0 ? random() : random() % 4) & used[word];
    }
    states.emplace_back(std::move(next), from);
  }
  return states;
}

/// In batches as a search does, with keys made on several threads. A state's parent is its position in the walk.
void storeAll(const std::vector<std::pair<Words, std::size_t>>& states, StateStore& store) {
  for (std::size_t first = 0, end = 1; first < states.size();
       first = std::exchange(end, std::min(4 * end, states.size()))) {
    std::vector<backends::Letter> letters(end - first);
    backends::parallelFor(letters.size(), 3, [&](std::size_t index) {
      const auto& [state, from] = states[first + index];
      StateStore::Unfolded near;
      if (from < first) {
        store.load(store.find(states[from].first.data()), near);
      }
      letters[index] = {store.keyOf(state.data(), from < first ? &near : nullptr), static_cast<StateId>(first + index)};
    });
    store.tidy();
    std::vector<std::vector<backends::Letter>> byShard(StateStore::shardCount);
    for (const backends::Letter& letter : letters) {
      byShard[store.shardFor(states[letter.parent].first.data())].push_back(letter);
    }
    backends::parallelFor(byShard.size(), 3, [&](std::size_t shard) { store.insert(shard, byShard[shard]); });
  }
}

TEST_CASE("the store keeps exactly the states that it is given, each with its first parent") {
  for (const std::size_t length : {1, 2, 3, 5, 12, 70}) {
    CAPTURE(length);
    Words used(length, ~backends::Word{0});
    used.back() = 0x1FFFFFFFFF;
    // Few own bits put many states into each shard, so that pages fill up and lanes widen.
    Words own(length);
    own.front() = length % 2 == 0 ? 1 : used.front();
    own.back() |= 2;
    const auto states = wanderingStates(used, 20'000);
    StateStore store(used, own);
    storeAll(states, store);

    std::map<Words, std::size_t> firsts;
    std::set<std::pair<backends::Word, backends::Word>> views;
    std::size_t wrong = 0;
    for (std::size_t index = 0; index < states.size(); ++index) {
      const Words& state = states[index].first;
      const std::size_t first = firsts.emplace(state, index).first->second;
      const StateId id = store.find(state.data());
      if (StateStore::Unfolded near; length > backends::Key::words) {
        const backends::Word* before = store.load(store.find(states[states[index].second].first.data()), near);
        const backends::WordSet changed = backends::differingWords(state.data(), before, length);
        wrong += store.shardFor(state.data(), near, changed) == StateStore::shardOf(id) ? 0 : 1;
      }
      wrong += store[id] == state && store.parentOf(id) == first ? 0 : 1;
      views.emplace(state.front() & own.front(), state.back() & own.back());
    }
    CHECK(wrong == 0);
    CHECK(store.size() == firsts.size());
    CHECK(store.countOwn(2) == views.size());
  }
}

/// Narrow and wide variables over several words, and more rules than fit one block of the sieve.
std::string modelOfManyGuards(unsigned seed, int objects) {
  Grammar grammar = {
      {"narrow", {"{o}.small", "{o}.signed", "{o}.fixed"}},
      {"number",
       {"{narrow}", "{constant}", "{o}.wide", "({number} + {number})", "({narrow} * {narrow})",
        "({number} mod {narrow})", "(if {test} then {number} else {number})"}},
      {"constant", {"0", "1", "2", "3", "260"}},
      {"order", {"=", "!=", "<", "<=", ">", ">="}},
      {"test",
       {"{o}.flag", "{narrow} {order} {constant}", "{o}.wide = {constant}", "{number} {order} {number}", "not ({test})",
        "({test} or {test})", "({test} and {test})"}},
  };
  std::string text = "lir 1 model m class C { location here location there field flag: bool field small: 0..4 "
                     "field signed: -3..3 field fixed: 1..1 = 1 field wide: 0..600 }\n"
                     "rule assign(c: C) { do c.flag := true do c.fixed := 1 do c.wide := 260 }\n";
  for (int object = 0; object < objects; ++object) {
    text += "object " + grammar["o"].emplace_back("o" + std::to_string(object)) + ": C\n";
  }
  Expander expander(grammar, seed);
  for (int rule = 0; rule < 150; ++rule) {
    text += expander.expand("rule r# { ");
    text += expander.expand(rule % 3 == 0 ? "" : rule % 3 == 1 ? "{o}: here -> there " : "{o}: there -> here ");
    text += expander.expand("when {test} when {test} do {o}.small := {number} do {o}.signed := {narrow} }\n");
  }
  return text;
}

using Successors = std::map<std::uint32_t, Words>;

Successors successorsByFolding(const backends::Stepper& stepper, const Words& state) {
  const backends::FlatModel& flat = stepper.flat();
  std::map<ir::Id, ir::Expr> values;
  for (ir::Id id = 0; id < ir::countOf(flat.variables()); ++id) {
    values[id] = ir::Expr::constant(stepper.layout().valueOf(id, state.data()), flat.variables()[id].sort);
  }
  Successors successors;
  for (std::uint32_t id = 0; id < flat.transitions.size(); ++id) {
    if (backends::substitute(flat.transitions[id].isPossible(), values).isTrue()) {
      Words& next = successors[id] = state;
      for (const auto& [variable, value] : flat.transitions[id].assignments) {
        stepper.layout()[variable].store(next.data(), backends::codeOf(backends::substitute(value, values).value()));
      }
    }
  }
  return successors;
}

Successors successorsFromMemory(const backends::Stepper& stepper, const Words& state,
                                backends::GuardIndex::Memory& memory) {
  Successors successors;
  const auto take = [&](std::uint32_t transition) {
    Words& next = successors[transition] = state;
    if (state.size() > backends::Key::words) {
      stepper.fire(transition, state.data(), next.data());
      CHECK((backends::differingWords(state.data(), next.data(), state.size()) & ~stepper.writtenBy(transition)) == 0);
    } else {
      const backends::Key key =
          stepper.fireShort(transition, state.data(), backends::Key::of(state.data(), state.size()));
      next.back() = key.high;
      next.front() = key.low;
    }
  };
  stepper.forEachEnabled(state.data(), memory, take, [](std::uint32_t /*transition*/, ir::Id /*variable*/) {});
  return successors;
}

TEST_CASE("successors are those that folding the expressions gives, whatever state came before") {
  for (int seed = 0; seed < randomRounds(6); ++seed) {
    CAPTURE(seed);
    const ir::Model model = parseLir(modelOfManyGuards(seed, 2 + seed % 3 * 4));
    const backends::FlatModel flat = backends::flatten(model, {});
    const backends::Stepper stepper(flat, 1);
    backends::GuardIndex::Memory memory = stepper.memory();
    std::mt19937 random(seed);
    Words state(stepper.layout().words());
    Words next = state;
    std::size_t seen = 0;
    for (int step = 0; step < 80; ++step) {
      const auto variable = static_cast<ir::Id>(random() % flat.variables().size());
      const std::vector<ir::Value> values = flat.grounding.valuesOf(variable);
      const std::size_t choice = values.size() > 260 ? random() % 2 * 260 + random() % 3 : random() % values.size();
      stepper.layout()[variable].store(state.data(), backends::codeOf(values[choice]));

      const Successors expected = successorsByFolding(stepper, state);
      Successors afresh;
      stepper.forEachSuccessor(state.data(), next.data(), [&](std::uint32_t transition) { afresh[transition] = next; });
      REQUIRE(afresh == expected);
      REQUIRE(successorsFromMemory(stepper, state, memory) == expected);
      CHECK(expected.size() <= stepper.mostEnabled());
      seen += expected.size();
    }
    CHECK(seen > 200);
  }
}

TEST_CASE("a search of long states has the same count and the same shortest trace on any number of threads") {
  std::string model =
      "lir 1 model m class Dial { field wide: 0..2000000000 field turns: 0..2 }\n"
      "rule turn(d: Dial) { when d.turns < 2 do d.turns := d.turns + 1 do d.wide := d.wide + 999999999 }\n"
      "query short = AG count(d: Dial | d.wide > 1000000000) < 7\n";
  for (int dial = 0; dial < 10; ++dial) {
    model += "object d" + std::to_string(dial) + ": Dial\n";
  }
  const Scratch scratch;
  const std::string path = scratch.write("dials.lir", model);
  const Checked one({"check", "-O0", "--threads=1", path});
  CHECK(one["stats.states"] == "59049");
  CHECK(one["stats.transitions"] == "393660");
  CHECK(one.of("short", "trace") == "14");
  CHECK(Checked({"check", "-O0", "--threads=5", path}).text() == one.text());
}

} // namespace
} // namespace lowerc::test
