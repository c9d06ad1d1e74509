// Values as messages, in cereal's binary form. All ranks run one build, so that form is the same on each.
#pragma once

#include "backends/common/cluster.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace lowerc::backends {

template <class... Values>
Message pack(const Values&... values) {
  std::stringstream bytes;
  cereal::BinaryOutputArchive{bytes}(values...);
  Message message((bytes.view().size() + sizeof(Message::value_type) - 1) / sizeof(Message::value_type));
  bytes.view().copy(reinterpret_cast<char*>(message.data()), bytes.view().size());
  return message;
}

/// The values with which the message begins. Throws if it is too short.
template <class... Values>
std::tuple<Values...> unpack(const Message& message) {
  std::istringstream bytes({reinterpret_cast<const char*>(message.data()), message.size() * sizeof(message[0])});
  std::tuple<Values...> values;
  std::apply(cereal::BinaryInputArchive(bytes), values);
  return values;
}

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
