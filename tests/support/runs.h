// What a process can do, found by the reference interpreter on the IR as the front end makes it.
#pragma once

#include <set>
#include <string>

namespace lowerc::test {

/// Each way for the process to end: the names of the `empty` activities that ran, if they are single letters, and then
/// nothing if it completed, `!fault`, `!exit`, `!stuck`, or `!bound` where the model stops short.
std::set<std::string> waysOf(const std::string& process, const std::string& option = "");

/// The ways of a process without partners, with spaces between them. It has the int variables `$n` and `$m`.
std::string runsOf(const std::string& activities, const std::string& option = "");
std::string closedProcess(const std::string& activities);

/// An `empty` for each letter, in sequence.
std::string marks(const std::string& letters);
std::string element(const std::string& tag, const std::string& content);

} // namespace lowerc::test
