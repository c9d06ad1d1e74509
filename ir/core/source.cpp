#include "ir/core/source.h"

#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"

#include <iconv.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <utility>

namespace lowerc::ir {
namespace {

thread_local FilesRead* filesRead = nullptr;

bool continuesCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

} // namespace

std::string Place::str() const {
  if (line == 0) {
    return file ? file->name() : "";
  }
  return file->name() + ":" + std::to_string(line) + ":" + std::to_string(column);
}

std::string Place::excerpt() const {
  constexpr std::size_t longest = 100;
  if (!file || file->line(line).empty()) {
    return "";
  }
  const std::string_view rest = std::string_view(file->text()).substr(file->offsetOf(line, column));
  std::string_view shown = firstCharacters(rest, longest);
  shown = shown.substr(0, shown.find_first_of("\r\n"));
  std::string text = oneLine(shown);
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

SourceFile::SourceFile(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {
  lineStarts_.push_back(0);
  for (std::size_t offset = 0; offset < text_.size(); ++offset) {
    const bool loneReturn = text_[offset] == '\r' && text_[offset + 1] != '\n';
    if (text_[offset] == '\n' || loneReturn) {
      lineStarts_.push_back(offset + 1);
    } else if (continuesCharacter(text_[offset])) {
      continuations_.push_back(offset);
    }
  }
}

std::string SourceFile::stem() const {
  return std::filesystem::path(name_).stem().string();
}

std::size_t SourceFile::continuationsBefore(std::size_t offset) const {
  return std::lower_bound(continuations_.begin(), continuations_.end(), offset) - continuations_.begin();
}

Place SourceFile::placeAt(std::size_t offset) const {
  offset = std::min(offset, text_.size());
  const auto next = std::upper_bound(lineStarts_.begin(), lineStarts_.end(), offset);
  const std::size_t start = *(next - 1);
  const std::size_t characters = offset - start - (continuationsBefore(offset) - continuationsBefore(start));
  return {shared_from_this(), static_cast<int>(next - lineStarts_.begin()), static_cast<int>(characters + 1)};
}

std::size_t SourceFile::offsetOf(int line, int column) const {
  if (line < 1 || static_cast<std::size_t>(line) > lineStarts_.size()) {
    return text_.size();
  }
  const std::size_t start = lineStarts_[line - 1];
  std::size_t offset = start + column - 1;
  for (std::size_t next = continuationsBefore(start); next < continuations_.size() && continuations_[next] <= offset;
       ++next) {
    ++offset;
  }
  return std::min(offset, text_.size());
}

std::string_view SourceFile::line(int number) const {
  const std::size_t start = offsetOf(number, 1);
  std::string_view text = std::string_view(text_).substr(start, offsetOf(number + 1, 1) - start);
  while (text.ends_with('\n') || text.ends_with('\r')) {
    text.remove_suffix(1);
  }
  return text;
}

Place wholeFile(const std::string& name) {
  return {std::make_shared<SourceFile>(name)};
}

FilesRead::FilesRead() : outer(std::exchange(filesRead, this)) {}

FilesRead::~FilesRead() {
  filesRead = outer;
}

std::string readBytes(const std::string& path) {
  for (FilesRead* each = filesRead; each != nullptr; each = each->outer) {
    each->paths.push_back(path);
  }
  std::error_code problem;
  if (std::filesystem::is_directory(path, problem)) {
    throw Error(code::unreadableFile, wholeFile(path), "this is a folder, not a file");
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    const std::error_code cause(errno, std::generic_category());
    throw Error(code::unreadableFile, wholeFile(path), "cannot read the file: " + cause.message());
  }
  std::string bytes;
  std::string block(std::size_t{1} << 16U, '\0');
  while (stream.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
    bytes.append(block, 0, stream.gcount());
    if (bytes.size() > limits::fileMegabytes << 20U) {
      throw Error(code::limit, wholeFile(path),
                  "the file is larger than " + std::to_string(limits::fileMegabytes) + " MB");
    }
  }
  return bytes;
}

Source decodeSource(const std::string& name, std::string bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error(code::badEncoding, {wholeFile(name).file, 1, 1}, "unknown encoding " + inQuotes(encoding));
  }
  std::string text(bytes.size() * 4, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t inLeft = bytes.size();
  std::size_t outLeft = text.size();
  iconv(converter, &in, &inLeft, &out, &outLeft);
  iconv_close(converter);
  text.resize(text.size() - outLeft);
  // iconv lets through numbers beyond the last character of Unicode.
  std::size_t valid = text.size();
  const bool isWhole = llvm::json::isUTF8(text, &valid) && inLeft == 0;
  text.resize(valid);
  if (text.starts_with("\xEF\xBB\xBF")) {
    text.erase(0, 3);
  }
  text.shrink_to_fit();
  Source source = std::make_shared<SourceFile>(name, std::move(text));
  if (!isWhole) {
    throw Error(code::badEncoding, source->placeAt(source->text().size()),
                "the file is not valid " + encoding + " from here on; save it as UTF-8");
  }
  return source;
}

std::string asUtf8(const std::string& text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

Source decodeLeniently(const std::string& name, const std::string& bytes) {
  return decodeSource(name, asUtf8(bytes));
}

void refuseUndecoded(std::string_view text, const Place& place) {
  if (text.starts_with("\uFFFD")) {
    throw Error(code::badEncoding, place, "the file is not valid UTF-8 here; save it as UTF-8");
  }
}

std::string_view firstCharacters(std::string_view text, std::size_t count) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (!continuesCharacter(text[offset]) && count-- == 0) {
      return text.substr(0, offset);
    }
  }
  return text;
}

std::size_t characterCount(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continuesCharacter);
}

std::string oneLine(std::string_view text) {
  std::string line(text);
  const auto isControl = [](unsigned char byte) { return byte < ' ' || byte == 0x7F; };
  std::replace_if(line.begin(), line.end(), isControl, ' ');
  return line;
}

} // namespace lowerc::ir
