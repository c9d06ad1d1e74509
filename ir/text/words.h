// How `.lir` spells the roles of events and the shapes of elements.
#pragma once

#include "ir/core/model.h"

#include <algorithm>

namespace lowerc::ir {

template <class Meaning>
struct Word {
  std::string name;
  Meaning meaning;
};

const std::vector<Word<EventRole>>& roleWords();
const std::vector<Word<Shape>>& shapeWords();

template <class Meaning>
const std::string& wordFor(Meaning meaning, const std::vector<Word<Meaning>>& words) {
  const auto isIt = [&](const Word<Meaning>& word) { return word.meaning == meaning; };
  return words.at(std::ranges::find_if(words, isIt) - words.begin()).name;
}

} // namespace lowerc::ir
