// Vectors are arrays, since a JSON object takes kilobytes of memory and a proof can have a million vectors.
#include "backends/engines/cover/counters/evidence.h"

namespace lowerc::backends::counters {

namespace json = llvm::json;

namespace {

json::Array written(const Net& net, const Box& box) {
  json::Array entries;
  for (const auto& [place, count] : box.low) {
    const std::string& name = net.places[place].name;
    if (entryOf(box.high, place) != nullptr) {
      continue;
    }
    if (count == 1) {
      entries.push_back(name);
    } else {
      entries.push_back(json::Array{name, count == omega ? json::Value("any") : json::Value(count)});
    }
  }
  for (const auto& [place, high] : box.high) {
    entries.push_back(json::Array{net.places[place].name, countAt(box.low, place), high});
  }
  return entries;
}

json::Object exclusionsOf(const Net& net, const Pairs& pairs) {
  json::Object exclusions;
  for (ir::Id place = 0; place < pairs.size(); ++place) {
    json::Array others;
    for (ir::Id other = place; other < pairs.size(); ++other) {
      if (!pairs.partnersOf(place).test(other)) {
        others.push_back(net.places[other].name);
      }
    }
    if (!others.empty()) {
      exclusions[net.places[place].name] = std::move(others);
    }
  }
  return exclusions;
}

} // namespace

json::Object certificateOf(const Net& net, const std::vector<std::string>& removed, const Pairs& pairs,
                           const Conclusion& proof) {
  json::Object certificate{{"empty", removed}};
  certificate["exclusive"] = exclusionsOf(net, pairs);
  json::Array vectors;
  if (const auto* forward = std::get_if<ForwardProof>(&proof)) {
    for (ir::Id id = 0; id < forward->markings.size(); ++id) {
      vectors.push_back(written(net, {forward->markings.at(id)}));
    }
    certificate["reachable"] = std::move(vectors);
    return certificate;
  }
  json::Array invariants;
  for (const Invariant& invariant : std::get<BackwardProof>(proof).invariants) {
    invariants.push_back(json::Object{{"weights", written(net, {invariant.weights})}, {"at_most", invariant.bound}});
  }
  for (const Box& box : std::get<BackwardProof>(proof).basis) {
    vectors.push_back(written(net, box));
  }
  certificate["invariants"] = std::move(invariants);
  certificate["basis"] = std::move(vectors);
  return certificate;
}

} // namespace lowerc::backends::counters
