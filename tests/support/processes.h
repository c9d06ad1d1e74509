// Small BPEL processes over one WSDL, tests/models/shop.wsdl, and other generated inputs.
#pragma once

#include "tests/support/program.h"

namespace lowerc::test {

/// A process that takes `$order` from `client`, does `activities`, and replies with `$receipt`, which is 'ok' at first.
/// It has the partner links `client` and `bank`, and the further variables `$n` (int), `$s` (string), `$answer` (the
/// bank's) and `$copy` (an order). `handlers` go into the process's fault handlers.
std::string shopProcess(const std::string& activities, const std::string& handlers = "");

/// Checks a process beside shop.wsdl, with a property file if `properties` is not empty.
Checked checkProcess(const std::string& process, const std::string& properties = "",
                     const std::vector<std::string>& options = {});
inline Checked checkShop(const std::string& activities, const std::string& properties = "") {
  return checkProcess(shopProcess(activities), properties);
}

/// Such a process with the prefixes `bpelx`, `ora`, `oraext`, `xp20` and `dvm`, which make it Oracle's.
std::string oracleProcess(const std::string& activities, const std::string& handlers = "");

/// An `if` that throws `t:untrue` unless the condition holds.
std::string expecting(const std::string& condition);
/// What ends a process: "nothing", "unknown", or the name of the fault in the trace of `no-unhandled-fault`.
std::string faultOf(const Checked& checked);

std::string assign(const std::string& from, const std::string& to);
/// An `if` around an activity, by default an `empty` named Then.
std::string when(const std::string& condition, const std::string& activity = "<empty name='Then'/>");

std::string manyConditionalAssignments();

} // namespace lowerc::test
