#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

namespace lowerc::test {

/// Each `{NAME}` becomes one of its alternatives; deep down, only one of the first two, which must not recurse.
using Grammar = std::map<std::string, std::vector<std::string>>;

class Expander {
public:
  Expander(Grammar grammar, unsigned seed, int deepest = 5)
      : grammar_(std::move(grammar)), random_(seed), deepest_(deepest) {}

  std::string expand(const std::string& text, int depth = 0) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const std::size_t end = text.find('}', at);
      const auto rule = text[at] == '{' ? grammar_.find(text.substr(at + 1, end - at - 1)) : grammar_.end();
      if (rule == grammar_.end()) {
        result += text[at] == '#' ? std::to_string(++counter_) : std::string(1, text[at]);
        continue;
      }
      const std::size_t choices =
          depth < deepest_ ? rule->second.size() : std::min<std::size_t>(2, rule->second.size());
      result += expand(rule->second[random_() % choices], depth + 1);
      at = end;
    }
    return result;
  }

private:
  Grammar grammar_;
  std::mt19937 random_;
  int deepest_;
  int counter_ = 0;
};

} // namespace lowerc::test
