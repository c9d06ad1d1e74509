// For all uses of Clang. LLVM 14's JSON.h uses a vector of a type that is not complete yet, which Clang refuses
// as long as the vector's members are constexpr. So <vector> is read without that, after the headers that it builds on.
#pragma once
#pragma clang system_header

#include <memory>
#include <string>

template <>
inline void std::__fill_a(_Bit_iterator first, _Bit_iterator last, const bool& value);

#pragma push_macro("_GLIBCXX20_CONSTEXPR")
#undef _GLIBCXX20_CONSTEXPR
#define _GLIBCXX20_CONSTEXPR
// This overload was declared constexpr before, so it has to become another function, which `__fill_a` calls.
#define __fill_a1 fillBits
#include <vector>
#undef __fill_a1
#pragma pop_macro("_GLIBCXX20_CONSTEXPR")

template <>
inline void std::__fill_a(_Bit_iterator first, _Bit_iterator last, const bool& value) {
  fillBits(first, last, value);
}
