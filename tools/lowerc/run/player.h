// Plays the partners of a scenario. After each thing that they do, the process runs until it needs them or the clock.
#pragma once

#include "ir/core/diagnostics.h"
#include "tools/lowerc/run/observer.h"

#include <list>

namespace lowerc::driver {

/// Ends a run that is certainly not the one that its scenario describes.
class Mismatch : public ir::Error {
public:
  Mismatch(ir::Place place, std::string message) : Error("mismatch", std::move(place), std::move(message)) {}
};

class Player {
public:
  Player(const scenario::Scenario& scenario, const scenario::Ports& ports, backends::Simulator& simulator);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;

  /// Throws a `Mismatch`, or `Undecided` if the run cannot go on. Returns any taint that concerns only this statement.
  backends::Taint play(const scenario::Statement& statement);
  /// The same for the end of the scenario, where a fault that nothing expected is a mismatch.
  void finish();

private:
  /// An invoke that waits for its answer.
  struct Call {
    Observation invoke;
    /// Null if an `answer` statement has to give one.
    const scenario::Message* answer = nullptr;
    ir::Number due;
    /// About whether that standing answer is the one that fits.
    backends::Taint taint;
  };

  void note(const Observation& seen);
  /// Runs the process, and gives the standing answers that are due, until nothing moves.
  void settle();
  /// Lets time pass until `isDone`. Returns false if that is not so within `seconds`, or never will be.
  bool waitUntil(const std::function<bool()>& isDone, const std::optional<ir::Number>& seconds);
  void requireCertainRest() const;
  bool isAwaited(const Call& call) const;
  void give(const Call& call, const scenario::Message& answer);
  void send(const scenario::Statement& statement);
  void answer(const scenario::Statement& statement);
  backends::Taint expect(const scenario::Statement& statement);
  backends::Taint expectNone(const scenario::Statement& statement);
  const scenario::Port* portOf(const scenario::Statement& expectation) const;
  /// What the process does instead of moving.
  std::string describeRest() const;

  const scenario::Scenario& scenario_;
  const scenario::Ports& ports_;
  backends::Simulator& simulator_;
  Observer observer_;
  /// What no expectation has taken yet, oldest first.
  std::list<Observation> unclaimed_;
  std::list<Call> calls_;
  std::optional<Observation> lastEnding_;
};

} // namespace lowerc::driver
