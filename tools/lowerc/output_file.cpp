#include "tools/lowerc/output_file.h"

#include "ir/diagnostics.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>

namespace lowerc::driver {

using namespace ir;

namespace {

[[noreturn]] void refuseToWrite(const std::string& path, const std::error_code& cause) {
  throw Error(code::unwritableFile, wholeFile(path), "cannot write the file: " + cause.message());
}

std::error_code writeAndClose(int descriptor, const std::string& text) {
  llvm::raw_fd_ostream stream(descriptor, true);
  stream << text;
  stream.close();
  const std::error_code problem = stream.error();
  stream.clear_error();
  return problem;
}

std::error_code replace(const std::filesystem::path& target, const std::string& text) {
  llvm::SmallString<128> draft;
  llvm::sys::fs::createUniquePath(".lowerc-%%%%%%%%", draft, false);
  const std::filesystem::path beside = target.parent_path() / draft.c_str();
  int descriptor = -1;
  if (const auto problem = llvm::sys::fs::openFileForWrite(beside.string(), descriptor, llvm::sys::fs::CD_CreateNew)) {
    return problem;
  }
  std::error_code ignored;
  if (const std::filesystem::file_status old = std::filesystem::status(target, ignored); exists(old)) {
    std::filesystem::permissions(beside, old.permissions(), ignored);
  }
  std::error_code problem = writeAndClose(descriptor, text);
  if (!problem) {
    std::filesystem::rename(beside, target, problem);
  }
  std::filesystem::remove(beside, ignored);
  return problem;
}

} // namespace

void requireWritable(const std::string& path, const std::vector<std::string>& inputs) {
  std::error_code problem;
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(input, path, problem)) {
      throw Error(code::unwritableFile, wholeFile(path), "this is one of the inputs, and is not overwritten");
    }
  }
  if (std::filesystem::is_directory(path, problem)) {
    refuseToWrite(path, std::make_error_code(std::errc::is_a_directory));
  }
  if (!std::filesystem::is_directory(std::filesystem::absolute(path, problem).parent_path(), problem)) {
    refuseToWrite(path, std::make_error_code(std::errc::no_such_file_or_directory));
  }
}

void writeWhole(const std::string& path, const std::string& text) {
  std::error_code problem;
  const std::filesystem::file_status status = std::filesystem::status(path, problem);
  if (exists(status) && (!is_regular_file(status) || path.starts_with("/dev/"))) {
    // A device, a pipe or a name for an open file cannot be replaced.
    int descriptor = -1;
    problem = llvm::sys::fs::openFileForWrite(path, descriptor);
    problem = problem ? problem : writeAndClose(descriptor, text);
  } else if (exists(status) && !llvm::sys::fs::can_write(path)) {
    problem = std::make_error_code(std::errc::permission_denied);
  } else {
    const std::filesystem::path target = std::filesystem::weakly_canonical(path, problem);
    problem = problem ? problem : replace(target, text);
  }
  if (problem) {
    refuseToWrite(path, problem);
  }
}

} // namespace lowerc::driver
