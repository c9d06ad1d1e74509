// libxml2 and libxslt, as oracles.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::test {

/// The prefix `t` stands for `urn:t`, `$v` and `$in.body` for the root element, and `$i` for `index`.
class OracleDocument {
public:
  explicit OracleDocument(const std::string& text);

  bool truthOf(const std::string& expression) const;
  double numberOf(const std::string& expression) const;
  std::string stringOf(const std::string& expression) const;
  /// The names on the way from the root element to each element and attribute below it, as in `/t:item/@k`.
  std::vector<std::string> paths() const;

  /// Does as a copy of WS-BPEL to an element. Returns false unless both paths select one node.
  bool copy(const std::string& from, const std::string& to);
  /// The result as text, or nothing after an error. The values of `parameters` are expressions.
  std::optional<std::string> transformed(const std::string& stylesheet,
                                         const std::map<std::string, std::string>& parameters) const;
  /// Why it is not valid; empty if it is.
  std::string breachOf(const std::string& schema) const;

  int index = 1;

private:
  struct Parsed;
  std::shared_ptr<Parsed> parsed_;
};

} // namespace lowerc::test
