// A scenario's messages against a running model: writing those that partners send, and reading those that they get.
#pragma once

#include "backends/simulation/simulator.h"
#include "frontends/scenario/ports.h"

#include <map>
#include <optional>
#include <string>

namespace lowerc::driver {

/// A piece of a message as it was when the message was sent.
struct SeenPiece {
  backends::Estimate isThere;
  std::optional<backends::Estimate> text;
};

/// By path.
using Content = std::map<std::string, SeenPiece>;

Content readMessage(const backends::Simulator& simulator, const scenario::Record& record);

/// How something that happened compares with what was expected. It fits if neither is set.
struct Comparison {
  /// What certainly differs.
  std::string difference;
  backends::Taint taint;

  bool fits() const { return difference.empty() && !taint; }
  void add(const Comparison& other);
};

Comparison compare(const std::string& what, const backends::Estimate& seen, ir::Op op, const ir::Value& expected);
Comparison compare(const Content& content, const std::vector<scenario::Datum>& pattern);

/// A partner's step with a given message, if the process can take that now.
struct Offer {
  std::optional<backends::Choice> choice;
  /// Where the process waits only for messages with other correlation values: what it waits for.
  std::string wanted;
};

/// `request` is what echoes repeat. Throws an `ir::Error` if the message is not valid for its schema.
Offer writeMessage(const backends::Simulator& simulator, ir::Id rule, const scenario::Record& record,
                   const scenario::Message& message, const Content& request = {});

} // namespace lowerc::driver
