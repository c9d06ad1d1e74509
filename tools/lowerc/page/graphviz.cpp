#include "tools/lowerc/page/graphviz.h"

#include "ir/diagnostics.h"
#include "tools/lowerc/output_file.h"
#include "tools/lowerc/reports/json.h"

#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <array>

namespace lowerc::driver {

using namespace ir;

namespace {

/// Drops all that lies from an `opening` to its `closing`.
std::string without(llvm::StringRef text, llvm::StringRef opening, llvm::StringRef closing) {
  std::string kept;
  while (!text.empty()) {
    const auto [before, rest] = text.split(opening);
    kept += before;
    text = rest.split(closing).second;
  }
  return kept;
}

std::string runDot(const std::string& input) {
  constexpr unsigned mostSeconds = 20;
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("dot");
  if (!program) {
    throw Error(code::noPicture, {}, "the page has no pictures, since Graphviz's 'dot' is not installed");
  }
  std::array<llvm::SmallString<128>, 2> paths;
  std::array<llvm::FileRemover, 2> removers;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    if (const std::error_code problem = llvm::sys::fs::createTemporaryFile("lowerc", "", paths[index])) {
      throw Error(code::noPicture, {}, "there is no temporary file for the pictures: " + problem.message());
    }
    removers[index].setFile(paths[index]);
  }
  writeWhole(paths[0].c_str(), input);
  std::string problem;
  const int status =
      llvm::sys::ExecuteAndWait(*program, {"dot", "-Tsvg"}, llvm::None,
                                {paths[0].str(), paths[1].str(), llvm::StringRef()}, mostSeconds, 0, &problem);
  const auto output = llvm::MemoryBuffer::getFile(paths[1]);
  if (status < 0 || !output) {
    throw Error(code::noPicture, {}, "Graphviz has not laid out a picture: " + problem);
  }
  return (*output)->getBuffer().str();
}

} // namespace

std::vector<Markup> layOut(const std::vector<std::string>& graphs) {
  const std::string output = runDot(asUtf8(join(graphs, "")));
  std::vector<Markup> pictures;
  for (llvm::StringRef rest = output; rest.contains("</svg>");) {
    const auto [picture, further] = rest.split("<svg").second.split("</svg>");
    // Titles would show the nodes' inner names, and ids would clash between pictures.
    const std::string code = without(without(picture, "<title>", "</title>"), "<!--", "-->");
    pictures.push_back({"<svg" + without(code, " id=\"", "\"") + "</svg>"});
    rest = further;
  }
  if (pictures.size() != graphs.size()) {
    throw Error(code::noPicture, {}, "Graphviz has failed on a picture");
  }
  return pictures;
}

} // namespace lowerc::driver
