// What libFuzzer calls. It leaves the options that start with two dashes to us:
//   --reader=NAME  --folder=SCRATCH  --search=FOLDER
#include "tests/fuzz/pieces.h"
#include "tests/fuzz/readers.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): the signatures are libFuzzer's.
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

namespace {

using namespace lowerc::fuzz;

std::string chosenReader;
Setting chosenSetting;

std::string garbled(std::string text) {
  constexpr std::size_t growth = 32;
  const std::size_t size = text.size();
  text.resize(size + growth);
  text.resize(LLVMFuzzerMutate(text.data(), size, text.size()));
  return text;
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const std::string& argument : std::vector<std::string>(*arguments, *arguments + *count)) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--reader=")) {
      chosenReader = value;
    } else if (argument.starts_with("--folder=")) {
      chosenSetting.folder = value;
    } else if (argument.starts_with("--search=")) {
      chosenSetting.searchFolders.push_back(value);
    }
  }
  const std::vector<std::string> names = readerNames();
  if (std::find(names.begin(), names.end(), chosenReader) == names.end() || chosenSetting.folder.empty()) {
    std::fputs("give --reader=NAME and --folder=SCRATCH, or use tools/fuzz.sh\n", stderr);
    std::exit(2);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const Outcome outcome = exercise(chosenReader, {data, size}, chosenSetting);
  if (!outcome.finding.empty()) {
    std::fprintf(stderr, "finding: %s\n", outcome.finding.c_str());
    std::abort();
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed) {
  constexpr unsigned oneIn = 8;
  const std::string text(data, size);
  return (seed % oneIn == 0 ? garbled(text) : withPieceChanged(text, text, seed, garbled)).copy(data, room);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* data, std::size_t size, const char* donor,
                                                 std::size_t donorSize, char* result, std::size_t room, unsigned seed) {
  const auto unchanged = [](std::string text) { return text; };
  return withPieceChanged({data, size}, {donor, donorSize}, seed, unchanged).copy(result, room);
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
