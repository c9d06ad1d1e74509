// Gives any bytes to one reader, and follows what it accepts through the lowering, the verifier and the IR's text.
#pragma once

#include <string>
#include <vector>

namespace lowerc::fuzz {

struct Outcome {
  /// The code of the error with which the input is refused, or empty.
  std::string refusal;
  /// What lowerc has done wrong, or empty.
  std::string finding;
};

struct Setting {
  /// Where the input is written, since most readers take a path.
  std::string folder;
  /// For the WSDL and XSD files that inputs import.
  std::vector<std::string> searchFolders;
};

std::vector<std::string> readerNames();
/// An input that the reader accepts, from the project's examples.
std::string sampleFor(const std::string& reader);
Outcome exercise(const std::string& reader, const std::string& bytes, const Setting& setting);

} // namespace lowerc::fuzz
