// Values as messages. All ranks run one build, so plain data goes as it lies in memory.
#pragma once

#include "backends/common/cluster.h"

#include <cstring>
#include <stdexcept>
#include <type_traits>

namespace lowerc::backends {

template <class Plain>
  requires std::is_trivially_copyable_v<Plain>
constexpr std::size_t wordsFor(std::size_t count) {
  return (count * sizeof(Plain) + sizeof(Message::value_type) - 1) / sizeof(Message::value_type);
}

class MessageWriter {
public:
  template <class Plain>
  MessageWriter& put(const Plain& value) {
    return write(&value, 1);
  }
  /// A string or vector.
  template <class List>
  MessageWriter& putAll(const List& items) {
    return put(items.size()).write(items.data(), items.size());
  }
  Message take() { return std::move(message_); }

private:
  template <class Plain>
  MessageWriter& write(const Plain* items, std::size_t count) {
    const std::size_t start = message_.size();
    message_.resize(start + wordsFor<Plain>(count));
    if (count > 0) {
      std::memcpy(&message_[start], items, count * sizeof(Plain));
    }
    return *this;
  }

  Message message_;
};

class MessageReader {
public:
  explicit MessageReader(Message message) : message_(std::move(message)) {}

  template <class Plain>
  Plain get() {
    Plain value{};
    read(&value, 1);
    return value;
  }
  template <class List>
  List getAll() {
    List items;
    items.resize(get<std::size_t>());
    read(items.data(), items.size());
    return items;
  }

private:
  template <class Plain>
  void read(Plain* items, std::size_t count) {
    if (wordsFor<Plain>(count) > message_.size() - position_) {
      throw std::logic_error("a message from another rank is too short");
    }
    if (count > 0) {
      std::memcpy(static_cast<void*>(items), &message_[position_], count * sizeof(Plain));
    }
    position_ += wordsFor<Plain>(count);
  }

  Message message_;
  std::size_t position_ = 0;
};

/// Sends the message from the leader to all others.
inline void broadcast(Cluster& cluster, const Message& message) {
  for (unsigned rank = 1; rank < cluster.size(); ++rank) {
    cluster.send(rank, message);
  }
  cluster.flush();
}

inline void reply(Cluster& cluster, Message message) {
  cluster.send(Cluster::leader, std::move(message));
  cluster.flush();
}

} // namespace lowerc::backends
