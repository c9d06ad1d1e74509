#pragma once

#include <utility>
#include <variant>

namespace lowerc::ir {

/// Calls the one of `cases` that takes the variant's alternative. It does not compile unless each has a case.
template <class Variant, class... Cases>
decltype(auto) match(Variant&& variant, Cases... cases) {
  struct Overloaded : Cases... {
    using Cases::operator()...;
  };
  return std::visit(Overloaded{std::move(cases)...}, std::forward<Variant>(variant));
}

} // namespace lowerc::ir
