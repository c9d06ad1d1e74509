#include "tools/lowerc/report/advice.h"

namespace lowerc::driver {

namespace {

std::string adviceOnBound(const ir::Bound& bound) {
  const std::string accept = "--fail-on=unknown lets a bounded verdict pass";
  const auto& [reason, name, value] = bound;
  if (name.empty()) {
    return "raise that bound in the model; " + accept;
  }
  const int larger = std::min(value < 4 ? value + 1 : 2 * value, mostOfBound(name));
  return larger > value ? "check with --bound " + name + "=" + std::to_string(larger) + "; " + accept
                        : "that bound goes no higher; " + accept;
}

/// Ways to make a search smaller.
std::string savings(const Options& options) {
  std::vector<std::string> ways;
  if (!options.isAuto()) {
    ways.emplace_back("leave out --engine");
  }
  if (options.level == 0) {
    ways.emplace_back("leave out -O0");
  }
  if (!options.givenBounds.empty()) {
    ways.emplace_back("lower a --bound");
  }
  if (options.properties.size() != 1) {
    ways.emplace_back("check one --property at a time");
  }
  return ways.empty() ? "" : ", or " + ir::join(ways, ", or ");
}

std::string adviceOnUnknown(const Result& result, const Options& options) {
  using Cause = backends::Stop::Cause;
  if (result.isAtLimit()) {
    return (result.cause == Cause::Time     ? "raise --time-limit"
            : result.cause == Cause::Memory ? "raise --memory-limit"
                                            : "let it run for longer") +
           savings(options);
  }
  if (options.command == Command::Certify) {
    return "write the certificate again, with 'lowerc check --certificate'";
  }
  if (!options.isAuto() || options.passes) {
    return std::string("leave out ") + (options.passes ? "--passes" : "--engine") +
           ", so that lowerc picks what can decide it";
  }
  if (!result.approximation.advice.empty()) {
    return result.approximation.advice;
  }
  if (!result.approximation.empty() || !result.unconfirmed.empty()) {
    return "try real values with 'lowerc run --interactive', or rewrite what is approximated there";
  }
  return options.properties.size() == 1 ? "simplify the property or the model at that point"
                                        : "check it alone with --property, or simplify it or the model at that point";
}

} // namespace

void addAdvice(const Options& options, std::vector<Result>& results) {
  for (Result& result : results) {
    if (result.verdict == Verdict::Bounded) {
      result.advice = adviceOnBound(result.bound);
    } else if (result.verdict == Verdict::Unknown) {
      result.advice = adviceOnUnknown(result, options);
    }
  }
}

} // namespace lowerc::driver
