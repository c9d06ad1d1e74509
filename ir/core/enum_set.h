#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace lowerc::ir {

/// A set of the members of an enumeration that has at most 32. It has no complement, so a set never takes in a new
/// member unasked.
template <class Member>
class EnumSet {
public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Member> members) {
    for (const Member member : members) {
      insert(member);
    }
  }

  constexpr void insert(Member member) { bits_ |= 1U << static_cast<unsigned>(member); }
  constexpr bool contains(Member member) const { return !(*this & EnumSet{member}).empty(); }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool isWithin(EnumSet other) const { return (*this - other).empty(); }
  /// Of a set that is not empty.
  constexpr Member first() const { return static_cast<Member>(std::countr_zero(bits_)); }

  constexpr EnumSet operator|(EnumSet other) const { return of(bits_ | other.bits_); }
  constexpr EnumSet operator&(EnumSet other) const { return of(bits_ & other.bits_); }
  constexpr EnumSet operator-(EnumSet other) const { return of(bits_ & ~other.bits_); }

private:
  static constexpr EnumSet of(std::uint32_t bits) {
    EnumSet set;
    set.bits_ = bits;
    return set;
  }

  std::uint32_t bits_ = 0;
};

} // namespace lowerc::ir
