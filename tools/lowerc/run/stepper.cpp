#include "ir/core/ranges.h"
#include "tools/lowerc/report/trace_text.h"
#include "tools/lowerc/run/steered.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <istream>
#include <random>

namespace lowerc::driver {

using namespace ir;

namespace {

constexpr const char* stepperHelp = R"(  Enter             take the step that is marked with *
  N                 take step N
  N NAME=VALUE ...  the same, with these of its values; put a value with spaces in quotes
  back [N]          undo the last step, or N
  random [N]        take a step at random, or N
  state             show the data, and where control is
  trace             show the run so far
  save FILE         write it as JSON, which 'lowerc run' replays
  quit
)";

std::vector<std::string> wordsTyped(const std::string& line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

[[noreturn]] void refuseTyped(const std::string& why) {
  throw Error(code::badCommandLine, {}, why);
}

std::size_t countTyped(const std::vector<std::string>& words) {
  constexpr std::size_t most = 10'000;
  std::size_t count = 1;
  if (words.size() > 2 || (words.size() == 2 && (llvm::StringRef(words[1]).getAsInteger(10, count) || count > most))) {
    refuseTyped(inQuotes(words.front()) + " takes one number, up to " + std::to_string(most));
  }
  return count;
}

class HandStepper {
public:
  HandStepper(const Walker& walker, const State& initial, const std::vector<Advance>& guide, const Options& options,
              const Dialogue& dialogue)
      : walker_(walker), model_(walker.model()), start_(walker.at(initial)), guide_(guide), dialogue_(dialogue),
        out_(dialogue.out), random_(options.seed.value_or(0)) {}

  SourceTrace run() {
    out_ << "Type the number of a step, or 'help'.\n" << formatStart(traceSoFar().start);
    settle();
    showOffers();
    for (std::string line; out_ << "> " << std::flush, std::getline(dialogue_.in, line);) {
      const std::vector<std::string> words = wordsTyped(line);
      if (!words.empty() && (words.front() == "quit" || words.front() == "q")) {
        return traceSoFar();
      }
      try {
        obey(words);
      } catch (const Error& error) {
        out_ << oneLine(error.what()) << "\n";
      }
    }
    out_ << "\n";
    return traceSoFar();
  }

private:
  struct Offer {
    Advance advance;
    /// Whether the rule has further values than are listed.
    bool isOpen = false;
  };

  const Position& here() const { return taken_.empty() ? start_ : taken_.back().to; }
  SourceTrace traceSoFar() const { return walker_.traceOf(start_.state, taken_); }
  bool isOnGuide() const { return guided_ == taken_.size() && guided_ < guide_.size(); }

  void obey(const std::vector<std::string>& words) {
    const std::string command = words.empty() ? "1" : words.front();
    if (std::size_t number = 0; !llvm::StringRef(command).getAsInteger(10, number)) {
      takeNumbered(number, words);
    } else if (command == "back" || command == "b") {
      undo(countTyped(words));
    } else if (command == "random" || command == "r") {
      for (std::size_t left = countTyped(words); left > 0 && !offers_.empty(); --left) {
        take(offers_[random_() % offers_.size()].advance, false);
      }
    } else {
      inform(command, words);
      return;
    }
    showOffers();
  }

  void inform(const std::string& command, const std::vector<std::string>& words) const {
    if (command == "state" || command == "s") {
      for (const auto& [name, value] : here().writer->show(here().state)) {
        if (!value.isAbsence()) {
          out_ << "  " << valueLine(name, value) << "\n";
        }
      }
      for (const ControlLocation& each : controlLocationsIn(model_, here().state)) {
        out_ << "  control is at " << oneLine(each.path) << "  (" << shortPlace(each.place) << ")\n";
      }
    } else if (command == "trace" || command == "t") {
      out_ << (taken_.empty() ? "No step has been taken.\n" : formatTrace(traceSoFar()));
    } else if (command == "save" && words.size() == 2) {
      dialogue_.save(traceSoFar(), words[1]);
      out_ << "Saved.\n";
    } else {
      out_ << stepperHelp;
    }
  }

  void takeNumbered(std::size_t number, const std::vector<std::string>& words) {
    if (number < 1 || number > offers_.size()) {
      refuseTyped("there is no step " + std::to_string(number));
    }
    const Advance& offered = offers_[number - 1].advance;
    if (words.size() < 2) {
      take(offered, number == 1 && isOnGuide());
      return;
    }
    const Rule& rule = model_.rules[offered.rule];
    NamedValues wishes;
    for (const std::string& word : llvm::drop_begin(words)) {
      const auto [name, value] = llvm::StringRef(word).split('=');
      if (rule.findParameter(name.str()) == none) {
        refuseTyped(rule.parameters.empty() ? "step " + std::to_string(number) + " has no values to choose"
                                            : unknownNameMessage("value", name.str(), namesOf(rule.parameters)));
      }
      wishes.emplace_back(name.str(), Shown{value.str()});
    }
    // The values that are not named stay as they were offered, if they can.
    NamedValues all = offered.shown.empty() ? NamedValues() : offered.shown.front().choices;
    llvm::append_range(all, wishes);
    std::vector<Advance> found = walker_.advances(here(), offered.rule, all, 1);
    if (found.empty()) {
      found = walker_.advances(here(), offered.rule, wishes, 1);
    }
    if (found.empty()) {
      refuseTyped("step " + std::to_string(number) + " is not possible with those values");
    }
    take(found.front(), false);
  }

  /// By value, since the offers change.
  void take(Advance advance, bool isGuided) {
    marks_.push_back(taken_.size());
    std::size_t number = 0;
    for (const Advance& each : taken_) {
      number += each.shown.size();
    }
    for (const SourceStep& step : advance.shown) {
      out_ << formatStep(step, ++number);
    }
    if (const std::string why = model_.rules[advance.rule].approximation().reason; !why.empty()) {
      out_ << "         (this may not be possible in the source: " << oneLine(why) << ")\n";
    }
    guided_ += isGuided ? 1 : 0;
    taken_.push_back(std::move(advance));
    settle();
  }

  void undo(std::size_t count) {
    if (marks_.empty()) {
      refuseTyped("this is the start");
    }
    const std::size_t kept = marks_.size() - std::min(count, marks_.size());
    if (kept < marks_.size()) {
      taken_.resize(marks_[kept]);
      marks_.resize(kept);
      guided_ = std::min(guided_, taken_.size());
    }
    settle();
  }

  /// Goes through machinery that leaves nothing to choose, and then finds the offers.
  void settle() {
    constexpr int mostUnseen = 1000;
    for (int count = 0; count < mostUnseen; ++count) {
      std::optional<Advance> next = isOnGuide() ? guide_[guided_] : walker_.forcedAdvance(here());
      if (!next || !next->shown.empty()) {
        break;
      }
      guided_ += isOnGuide() ? 1 : 0;
      taken_.push_back(std::move(*next));
    }
    offers_.clear();
    bounds_.clear();
    if (isOnGuide()) {
      offers_.push_back({guide_[guided_]});
    }
    for (const Id rule : walker_.rulesAt(here())) {
      addOffers(rule);
    }
  }

  void addOffers(Id id) {
    constexpr std::size_t mostListed = 12;
    const Rule& rule = model_.rules[id];
    const bool hasData = llvm::any_of(rule.parameters, [](const Parameter& each) { return each.sort.isUnbounded(); });
    std::vector<Advance> found = walker_.advances(here(), id, {}, hasData ? 1 : mostListed + 1);
    if (rule.marksBound()) {
      bounds_ += found.empty() ? "" : "A bound is reached: " + oneLine(rule.bound.reason) + "\n";
      return;
    }
    const bool isOpen = hasData || found.size() > mostListed;
    found.resize(std::min(found.size(), mostListed));
    for (Advance& advance : found) {
      if (isOpen || !isOnGuide() || id != guide_[guided_].rule || advance.to.state != guide_[guided_].to.state) {
        offers_.push_back({std::move(advance), isOpen});
      }
    }
  }

  std::string wordsFor(const Offer& offer) const {
    const Rule& rule = model_.rules[offer.advance.rule];
    const std::vector<SourceStep>& shown = offer.advance.shown;
    if (shown.empty()) {
      return "(unseen) " + oneLine(rule.name) + "  " + shortPlace(rule.origin.place);
    }
    std::vector<std::string> parts = mapToVector(shown, headOf);
    const std::string text = oneLine(join(parts, ", ")) + "  " + shortPlace(shown.front().place);
    parts.clear();
    for (const auto& [name, value] : shown.front().choices) {
      if (offer.isOpen || (shown.front().actions.empty() && !value.isName)) {
        parts.push_back(oneLine(name) + "=" + value.text(true));
      }
    }
    return text + (parts.empty() ? "" : "\n         with " + join(parts, " "));
  }

  void showOffers() const {
    for (std::size_t index = 0; index < offers_.size(); ++index) {
      out_ << (index == 0 ? "* [" : "  [") << index + 1 << "] " << wordsFor(offers_[index]) << "\n";
    }
    out_ << bounds_;
    if (!guide_.empty() && guided_ == guide_.size() &&
        llvm::none_of(marks_, [&](std::size_t mark) { return mark >= guided_; })) {
      out_ << "The saved trace ends here.\n";
    }
    if (offers_.empty() && bounds_.empty()) {
      out_ << (Interpreter(model_).isFinal(here().state) ? "The run has ended.\n"
                                                         : "The run is stuck before its end.\n");
    }
  }

  const Walker& walker_;
  const Model& model_;
  Position start_;
  const std::vector<Advance>& guide_;
  const Dialogue& dialogue_;
  std::ostream& out_;
  std::mt19937_64 random_;
  std::vector<Advance> taken_;
  /// Where in `taken_` each step of the user's lies, and how many at its beginning are the guide's.
  std::vector<std::size_t> marks_;
  std::size_t guided_ = 0;
  std::vector<Offer> offers_;
  std::string bounds_;
};

} // namespace

SourceTrace stepByHand(const Walker& walker, const State& initial, const std::vector<Advance>& guide,
                       const Options& options, const Dialogue& dialogue) {
  return HandStepper(walker, initial, guide, options, dialogue).run();
}

} // namespace lowerc::driver
