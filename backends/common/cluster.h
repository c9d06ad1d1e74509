#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace lowerc::backends {

using Message = std::vector<std::uint64_t>;

/// Processes of one build that a launcher has started together. The first leads, and the others serve it. Messages from
/// one to another keep their order. Nothing here fails: the loss of a process or a message ends them all.
class Cluster {
public:
  static constexpr unsigned leader = 0;
  static constexpr std::size_t longestMessage = std::numeric_limits<int>::max();

  virtual ~Cluster() = default;

  virtual unsigned rank() const = 0;
  virtual unsigned size() const = 0;
  /// Returns at once.
  virtual void send(unsigned to, Message message) noexcept = 0;
  virtual Message receive(unsigned from) noexcept = 0;
  /// Waits until all that was sent is on its way. Until then a message may move only while this process is in here.
  virtual void flush() noexcept = 0;
};

} // namespace lowerc::backends
