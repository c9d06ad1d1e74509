#include "tests/support/round_trip.h"

#include <sstream>

namespace lowerc::test {

std::vector<std::string> linesAfter(const std::string& text, const std::string& marker) {
  std::vector<std::string> found;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (contains(line, marker)) {
      found.push_back(line.substr(line.find(marker) + marker.size()));
    }
  }
  return found;
}

std::size_t requireRoundTrip(const std::vector<std::string>& arguments, const std::string& engine) {
  std::vector<std::string> command = arguments;
  command.insert(command.begin(), "check");
  const Checked direct(command);
  command.front() = "--emit=ispl";
  const Output emitted = runLowerc(command);
  REQUIRE(emitted.status == 0);
  const Scratch scratch;
  const Checked read({"check", scratch.write("model.ispl", emitted.out), "--engine", engine});
  INFO(emitted.out, read.text());
  const std::vector<std::string> properties = linesAfter(emitted.out, "  -- property: ");
  REQUIRE(read.verdicts().size() == properties.size());
  const bool isExact = !contains(emitted.out, "-- approximate:");
  for (std::size_t index = 0; index < properties.size(); ++index) {
    INFO(properties[index]);
    // Within a bound, a violation is still one.
    if (isExact || read.verdicts()[index] == "violated") {
      REQUIRE(read.verdicts()[index] == direct.verdict(properties[index]));
    }
  }
  return properties.size();
}

} // namespace lowerc::test
