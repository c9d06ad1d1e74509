// The tokens of a `.spec` file. Nets are generated and run to megabytes, which is too much for ANTLR's runtime.
#pragma once

#include "ir/core/source.h"

#include <string_view>

namespace lowerc::spec {

struct Token {
  enum class Kind { Name, Keyword, Number, Symbol, End };

  Kind kind = Kind::End;
  std::string_view text;
  std::size_t offset = 0;
};

class Scanner {
public:
  explicit Scanner(const ir::SourceFile& file) : file_(file), text_(file.text()) {}

  /// Throws an `ir::Error` at a character that starts no token.
  Token next();

private:
  void skipBlanksAndComments();
  Token take(Token::Kind kind, std::size_t length);

  const ir::SourceFile& file_;
  std::string_view text_;
  std::size_t offset_ = 0;
};

} // namespace lowerc::spec
