#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace lowerc::ir {

class SourceFile;

/// A position in a user's file. Lines and columns count from 1, columns in characters.
struct Place {
  std::shared_ptr<const SourceFile> file;
  int line = 0;
  int column = 0;

  explicit operator bool() const { return file != nullptr; }
  /// `file:line:column`, or the file alone where there is no line.
  std::string str() const;
  /// The source from here to the end of the line, cut to a readable length.
  std::string excerpt() const;
};

/// The UTF-8 text of one input. A file that is known only by name has no text.
class SourceFile : public std::enable_shared_from_this<SourceFile> {
public:
  explicit SourceFile(std::string name, std::string text = {});

  const std::string& name() const { return name_; }
  /// The name without its folder and extension.
  std::string stem() const;
  const std::string& text() const { return text_; }
  Place placeAt(std::size_t offset) const;
  std::size_t offsetOf(int line, int column) const;
  std::string_view line(int number) const;

private:
  std::size_t continuationsBefore(std::size_t offset) const;

  std::string name_;
  std::string text_;
  std::vector<std::size_t> lineStarts_;
  /// Offsets of the bytes that start no character, so that columns are cheap even on very long lines.
  std::vector<std::size_t> continuations_;
};

using Source = std::shared_ptr<const SourceFile>;

/// A place that names a file and no line.
Place wholeFile(const std::string& name);
std::string readBytes(const std::string& path);

/// While it exists, notes each file that `readBytes` opens on this thread, imports included.
class FilesRead {
public:
  FilesRead();
  FilesRead(const FilesRead&) = delete;
  FilesRead& operator=(const FilesRead&) = delete;
  ~FilesRead();

  std::vector<std::string> paths;
  /// The one that existed before, and notes them too.
  FilesRead* outer;
};

/// Decodes `bytes` and drops a byte-order mark.
Source decodeSource(const std::string& name, std::string bytes, const std::string& encoding = "UTF-8");
/// What is not UTF-8 becomes U+FFFD.
std::string asUtf8(const std::string& text);
/// For a language in which only comments can be other than ASCII: it decodes `asUtf8(bytes)`.
Source decodeLeniently(const std::string& name, const std::string& bytes);
/// Throws if `text` starts with U+FFFD.
void refuseUndecoded(std::string_view text, const Place& place);
/// The first `count` characters of `text`.
std::string_view firstCharacters(std::string_view text, std::size_t count);
std::size_t characterCount(std::string_view text);
/// `text` with control characters as spaces, for a line of output that user text must not break.
std::string oneLine(std::string_view text);

} // namespace lowerc::ir
