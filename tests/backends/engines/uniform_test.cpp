// Uniform strategies in seeded random games, against trying every one of them.
#include "tests/support/systems.h"

#include <array>
#include <random>

namespace lowerc::test {
namespace {

/// A state is three bits, of which P sees the lower two and Q the highest. A set has a bit for each state.
class BlindGame {
public:
  explicit BlindGame(unsigned seed) : random_(seed), start_(someStates(2)), hold_(someStates(6)), goal_(someStates(3)) {
    for (unsigned& targets : outcomes_) {
      targets = someStates(random_() % 4 == 0 ? 2 : 1);
    }
  }

  std::string text() const {
    std::string lines;
    for (unsigned move = 0; move < outcomes_.size(); ++move) {
      for (const unsigned target : membersOf(outcomes_[move])) {
        lines += stateIs(target, "") + " if " + stateIs(move / 4, "") + " and P.Action = a" +
                 std::to_string(move / 2 % 2) + " and Q.Action = a" + std::to_string(move % 2) + ";\n";
      }
    }
    const std::string rest =
        "}; Vars: d : {one}; end Vars Actions = {a0, a1}; Protocol: Other : {a0, a1}; end Protocol "
        "Evolution: d = one if d = one; end Evolution end Agent\n";
    return "Agent Environment Vars: low : 0..3; high : 0..1; end Vars Actions = {}; Protocol: end Protocol "
           "Evolution: " +
           lines + "end Evolution end Agent Agent P Lobsvars = {low" + rest + "Agent Q Lobsvars = {high" + rest +
           "Evaluation p if " + isIn(hold_) + "; q if " + isIn(goal_) + "; end Evaluation InitStates " + isIn(start_) +
           "; end InitStates Groups one = {P}; two = {P, Q}; end Groups Formulae "
           "<one>X p; <one>G p; <one>F q; <one>(p U q); <two>X p; <two>G p; <two>F q; <two>(p U q); end Formulae";
  }

  std::string letters() const {
    std::string all;
    for (const bool withQ : {false, true}) {
      for (const char op : {'X', 'G', 'F', 'U'}) {
        const std::vector<unsigned> starts = membersOf(start_);
        const auto isWon = [&](unsigned state) { return canWinAll(lookingLike(state, withQ), op, withQ); };
        all += std::all_of(starts.begin(), starts.end(), isWon) ? 'T' : 'F';
      }
    }
    return all;
  }

private:
  static constexpr unsigned states = 8;
  static constexpr unsigned everywhere = 255;

  unsigned someStates(unsigned tries) {
    unsigned set = 0;
    for (; tries > 0; --tries) {
      set |= 1U << (random_() % states);
    }
    return set;
  }

  static std::vector<unsigned> membersOf(unsigned set) {
    std::vector<unsigned> members;
    for (unsigned state = 0; state < states; ++state) {
      if ((set >> state) % 2 == 1) {
        members.push_back(state);
      }
    }
    return members;
  }

  static std::string stateIs(unsigned state, const std::string& owner) {
    return owner + "low = " + std::to_string(state % 4) + " and " + owner + "high = " + std::to_string(state / 4);
  }

  static std::string isIn(unsigned set) {
    std::string condition;
    for (const unsigned state : membersOf(set)) {
      condition += (condition.empty() ? "(" : " or (") + stateIs(state, "Environment.") + ")";
    }
    return condition;
  }

  unsigned lookingLike(unsigned state, bool withQ) const {
    unsigned reachable = start_;
    for (unsigned move = 0; move < states * outcomes_.size(); ++move) {
      reachable |= (reachable >> (move / 4 % states)) % 2 == 1 ? outcomes_[move % outcomes_.size()] : 0;
    }
    return reachable & ((1U << state) | (withQ ? 0 : 1U << (state ^ 4U)));
  }

  /// A strategy has a bit for each of P's four views, and then for Q's two.
  unsigned forced(unsigned target, unsigned strategy, bool withQ) const {
    unsigned sources = 0;
    for (unsigned state = 0; state < states; ++state) {
      const unsigned move = 4 * state + 2 * ((strategy >> (state % 4)) % 2);
      const unsigned next =
          withQ ? outcomes_[move + (strategy >> (4 + state / 4)) % 2] : outcomes_[move] | outcomes_[move + 1];
      sources |= (next & ~target) == 0 ? 1U << state : 0;
    }
    return sources;
  }

  bool canWinAll(unsigned wanted, char op, bool withQ) const {
    for (unsigned strategy = 0; strategy < 64; ++strategy) {
      unsigned won = op == 'X' ? forced(hold_, strategy, withQ) : op == 'G' ? everywhere : 0;
      for (unsigned round = 0; op != 'X' && round <= states; ++round) {
        won = (op == 'G' ? 0 : goal_) | ((op == 'F' ? everywhere : hold_) & forced(won, strategy, withQ));
      }
      if ((wanted & ~won) == 0) {
        return true;
      }
    }
    return false;
  }

  std::mt19937 random_;
  unsigned start_;
  unsigned hold_;
  unsigned goal_;
  /// By state, P's action and Q's.
  std::array<unsigned, 32> outcomes_{};
};

TEST_CASE("a uniform strategy is found exactly if there is one") {
  for (int seed = 0; seed < randomRounds(60); ++seed) {
    const BlindGame game(seed);
    INFO("seed ", seed, "\n", game.text());
    REQUIRE(lettersOf(checkIspl(game.text(), {"--strategies=uniform", "--show-strategies"})) == game.letters());
  }
}

} // namespace
} // namespace lowerc::test
