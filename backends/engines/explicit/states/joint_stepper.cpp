#include "backends/engines/explicit/states/joint_stepper.h"

#include "backends/common/stop.h"
#include "ir/core/ranges.h"

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr std::uint64_t mostJointActions = 1U << 16U;

bool readsInput(const Expr& expr) {
  return expr.contains(isInput);
}

/// Moves on to the next way to take an item from each list. Returns false after the last.
template <class Item>
bool advance(std::vector<std::size_t>& positions, const std::vector<std::vector<Item>>& lists) {
  for (std::size_t index = positions.size(); index-- > 0;) {
    if (++positions[index] < lists[index].size()) {
      return true;
    }
    positions[index] = 0;
  }
  return false;
}

template <class Item>
double combinationsOf(const std::vector<std::vector<Item>>& lists, std::size_t count) {
  double product = 1;
  for (std::size_t index = 0; index < count; ++index) {
    product *= static_cast<double>(lists[index].size());
  }
  return product;
}

} // namespace

/// The lists are never made shorter, so that they keep their memory.
struct JointStepper::Scratch {
  Firing firing;
  std::vector<std::vector<Word>> values;
  std::vector<std::vector<Id>> cases;
  std::vector<std::size_t> valuePositions;
  std::vector<std::size_t> casePositions;
};

JointStepper::JointStepper(const FlatModel& flat, std::uint32_t transition, const Layout& layout, Program& program,
                           std::uint64_t widest)
    : flat_(&flat), id_(transition), layout_(&layout), program_(&program), widest_(std::min(widest, mostJointActions)),
      words_(2 * layout.words() + flat.grounding.inputs().size()) {
  const Transition& open = flat.transitions[transition];
  std::vector<Expr> conjuncts = open.guard.conjuncts();
  for (const Transition::Input& input : open.inputs) {
    inputs_.push_back({layout.slotOf(input.variable).word, offersFor(input.variable, conjuncts, program)});
  }
  const auto onState = std::stable_partition(conjuncts.begin(), conjuncts.end(), readsInput);
  guard_ = program.compile(allOf({conjuncts.begin(), onState}));
  stateGuard_ = program.compile(allOf({onState, conjuncts.end()}));
  inRange_ = program.compile(open.inRange);
  choices_ = mapToVector(open.choices, [&](const std::vector<Case>& cases) { return compile(cases, program); });
  writes_ = compile(open.assignments, program);
}

/// Takes from `conjuncts` one whose alternatives each say something of the state, and something of this input alone.
std::vector<JointStepper::Offer> JointStepper::offersFor(const Expr& input, std::vector<Expr>& conjuncts,
                                                         Program& program) const {
  const auto alternativesOf = [](const Expr& expr) { return expr.is(Op::Or) ? expr.operands() : std::vector{expr}; };
  const auto isIt = [&](const Expr& node) { return node == input; };
  const auto isOther = [&](const Expr& node) { return node.is(Op::Variable) && node != input; };
  const auto isMixed = [&](const Expr& part) { return readsInput(part) && part.contains(isOther); };
  const auto found = llvm::find_if(conjuncts, [&](const Expr& conjunct) {
    return conjunct.contains(isIt) && llvm::none_of(alternativesOf(conjunct), [&](const Expr& alternative) {
             return llvm::any_of(alternative.conjuncts(), isMixed);
           });
  });
  const std::vector<Expr> alternatives = alternativesOf(found == conjuncts.end() ? Expr() : *found);
  if (found != conjuncts.end()) {
    conjuncts.erase(found);
  }
  const std::int64_t high = flat_->grounding.highestCode(input.sort());
  if (layout_->spanOf(input) >= mostJointActions) {
    throw Error(code::limit, {}, "a parameter has too many values for the explicit engine; try --engine=symbolic");
  }
  std::vector<Offer> offers;
  std::vector<Word> words(words_);
  for (const Expr& alternative : alternatives) {
    std::vector<Expr> parts = alternative.conjuncts();
    const auto onState = std::stable_partition(parts.begin(), parts.end(), readsInput);
    const Program::Entry allows = program.compile(allOf({parts.begin(), onState}));
    Offer& offer = offers.emplace_back(Offer{program.compile(allOf({onState, parts.end()}))});
    for (std::int64_t code = input.sort().low; code <= high; ++code) {
      layout_->slotOf(input).store(words.data(), code);
      if (program.test(allows, words.data())) {
        offer.values.push_back(code);
      }
    }
  }
  return offers;
}

JointStepper::Choice JointStepper::compile(const std::vector<Case>& cases, Program& program) const {
  Choice choice;
  std::vector<Expr> keys;
  for (Id id = 0; id < countOf(cases); ++id) {
    Option& option = choice.options.emplace_back(Option{program.compile(cases[id].when)});
    option.writes = compile(cases[id].assignments, program);
    for (const auto& [variable, fits] : cases[id].fits) {
      option.fits.emplace_back(variable, program.compile(fits));
    }
    std::optional<std::pair<Expr, std::int64_t>> key;
    for (const Expr& conjunct : cases[id].when.conjuncts()) {
      const auto equality = asEquality(conjunct);
      if (equality && layout_->spanOf(equality->first) < mostJointActions &&
          (!key || layout_->spanOf(equality->first) > layout_->spanOf(key->first))) {
        key = equality;
      }
    }
    if (!key) {
      choice.unindexed.push_back(id);
      continue;
    }
    const auto& [variable, code] = *key;
    const std::size_t position = llvm::find(keys, variable) - keys.begin();
    if (position == keys.size()) {
      keys.push_back(variable);
      const Slot slot = layout_->slotOf(variable);
      choice.indexes.push_back({slot, variable.sort().low - slot.low});
      choice.indexes.back().cases.resize(layout_->spanOf(variable) + 1);
    }
    choice.indexes[position].cases.at(code - variable.sort().low).push_back(id);
  }
  return choice;
}

std::vector<JointStepper::Write> JointStepper::compile(const std::map<Id, Expr>& assignments, Program& program) const {
  std::vector<Write> writes;
  for (const auto& [variable, value] : assignments) {
    if (const Expr target = flat_->grounding.afterStep(variable); value != target) {
      writes.push_back({layout_->slotOf(target), program.compile(value)});
    }
  }
  return writes;
}

void JointStepper::requireFew(double combinations) const {
  if (combinations > static_cast<double>(widest_)) {
    throw OutOfBudget("a state had more than " + std::to_string(widest_) +
                      " joint actions, which --engine=symbolic takes,");
  }
}

void JointStepper::listValues(Scratch& scratch) const {
  scratch.values.resize(std::max(scratch.values.size(), inputs_.size()));
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    std::vector<Word>& values = scratch.values[index];
    values.clear();
    for (const Offer& offer : inputs_[index].offers) {
      if (program_->test(offer.when, scratch.firing.words.data())) {
        llvm::append_range(values, offer.values);
      }
    }
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
  }
}

void JointStepper::listCases(Scratch& scratch) const {
  const Word* words = scratch.firing.words.data();
  scratch.cases.resize(std::max(scratch.cases.size(), choices_.size()));
  for (std::size_t position = 0; position < choices_.size(); ++position) {
    const Choice& choice = choices_[position];
    std::vector<Id>& cases = scratch.cases[position];
    const auto addIfTrue = [&](Id id) {
      if (program_->test(choice.options[id].when, words)) {
        cases.push_back(id);
      }
    };
    cases.clear();
    for (const Id each : choice.unindexed) {
      addIfTrue(each);
    }
    for (const Index& index : choice.indexes) {
      for (const Id each : index.cases[index.slot.load(words) - index.low]) {
        addIfTrue(each);
      }
    }
    if (cases.empty()) {
      cases.push_back(none);
    }
  }
}

void JointStepper::fire(Firing& firing) const {
  Word* words = firing.words.data();
  const auto write = [&](const Write& each) { each.slot.store(words, program_->run(each.value, words)); };
  copyWords(words, layout_->words(), words + layout_->words());
  firing.hasStep = false;
  firing.overflowing = none;
  for (std::size_t index = 0; index < choices_.size(); ++index) {
    if (firing.cases[index] == none) {
      continue;
    }
    const Option& option = choices_[index].options[firing.cases[index]];
    for (const auto& [variable, fits] : option.fits) {
      if (!program_->test(fits, words)) {
        firing.overflowing = variable;
        return;
      }
    }
    for (const auto& each : option.writes) {
      write(each);
    }
  }
  if (program_->test(inRange_, words)) {
    firing.hasStep = true;
    for (const auto& each : writes_) {
      write(each);
    }
  }
}

void JointStepper::forEachFiring(const Word* state, Word* next, llvm::function_ref<void(const Firing&)> see) const {
  if (!program_->test(stateGuard_, state)) {
    return;
  }
  static thread_local Scratch scratch;
  Firing& firing = scratch.firing;
  firing.words.resize(words_);
  firing.cases.resize(choices_.size());
  copyWords(state, layout_->words(), firing.words.data());
  listValues(scratch);
  const double actions = combinationsOf(scratch.values, inputs_.size());
  requireFew(actions);
  scratch.valuePositions.assign(inputs_.size(), 0);
  scratch.casePositions.assign(choices_.size(), 0);
  double outcomes = 0;
  for (bool hasMore = actions > 0; hasMore; hasMore = advance(scratch.valuePositions, scratch.values)) {
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      firing.words[inputs_[index].word] = scratch.values[index][scratch.valuePositions[index]];
    }
    if (!program_->test(guard_, firing.words.data())) {
      continue;
    }
    listCases(scratch);
    outcomes += combinationsOf(scratch.cases, choices_.size());
    requireFew(outcomes);
    do {
      for (std::size_t index = 0; index < choices_.size(); ++index) {
        firing.cases[index] = scratch.cases[index][scratch.casePositions[index]];
      }
      fire(firing);
      copyWords(&firing.words[layout_->words()], layout_->words(), next);
      see(firing);
    } while (advance(scratch.casePositions, scratch.cases));
  }
}

Step JointStepper::stepOf(const Firing& firing) const {
  const Transition& open = flat_->transitions[id_];
  Step step{open.step.rule, open.step.arguments, firing.cases};
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    const auto code = static_cast<std::int64_t>(firing.words[inputs_[index].word]);
    step.arguments[open.inputs[index].parameter] = valueOfCode(code, open.inputs[index].variable.sort());
  }
  return step;
}

} // namespace lowerc::backends
