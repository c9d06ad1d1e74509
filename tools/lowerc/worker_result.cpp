#include "tools/lowerc/worker_result.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <cstring>
#include <stdexcept>

namespace lowerc::driver {

using namespace ir;

namespace {

// The binding does not compile unless it names every member, so none can be forgotten.
#define LOWERC_MEMBERS(Type, ...)                                                                                      \
  void carry(Type& whole) {                                                                                            \
    auto& [__VA_ARGS__] = whole;                                                                                       \
    carryAll(__VA_ARGS__);                                                                                             \
  }

/// Packs and unpacks by the same code.
class Serialiser {
public:
  explicit Serialiser(std::vector<Source>& files) : files_(files) {}
  Serialiser(std::vector<Source>& files, std::string_view bytes) : isUnpacking_(true), rest_(bytes), files_(files) {}

  std::string packed;

  LOWERC_MEMBERS(WorkerResult, kind, report, position, errors, stop, filesRead)

private:
  LOWERC_MEMBERS(Report, results, diagnostics, notes, statistics, passes, output, models, matches, subjects, marks,
                 isOptimised, hasBadInput, isCutShort)
  LOWERC_MEMBERS(Result, property, verdict, engine, whyEngine, dataflow, reason, cause, bound, approximation, trace,
                 indistinguishable, witness, strategies, unreached, findings, unconfirmed, mayHaveMore, model,
                 witnesses, conflict, method, proof, place, advice, mark, attempts)
  LOWERC_MEMBERS(Result::Attempt, purpose, passes, engine, resolution, stop, verdict, reason)
  LOWERC_MEMBERS(backends::Stop, cause, reason, bound)
  LOWERC_MEMBERS(Bound, reason, option, value)
  LOWERC_MEMBERS(Approximation, reason, advice, kind)
  LOWERC_MEMBERS(Result::IndistinguishableRun, agents, trace)
  LOWERC_MEMBERS(Result::Unreached, what, place, path, lineage, causes, mark, position)
  LOWERC_MEMBERS(Result::Conflict, goal, constraints, isSmallest)
  LOWERC_MEMBERS(Result::Finding, violation, cause, trace, mark)
  LOWERC_MEMBERS(Result::Unconfirmed, violation, reason, approximation, mark)
  LOWERC_MEMBERS(Subject, name, files, picture)
  LOWERC_MEMBERS(Mark, fingerprint, acceptance)
  LOWERC_MEMBERS(Acceptance, by, reason)
  LOWERC_MEMBERS(EventSite, event, arguments, place, path, handler, role, isMissingReply, isRelayed)
  LOWERC_MEMBERS(SourceTrace, start, steps, loopStart, controlLocations, gap, monitorPath, framings, configuration)
  LOWERC_MEMBERS(SourceTrace::Visit, state, step)
  LOWERC_MEMBERS(SourceStep, event, arguments, agent, place, path, choices, actions, changes, fired, message, addressee,
                 isRelayed, element, locations, configuration, role)
  LOWERC_MEMBERS(ControlLocation, path, place)
  LOWERC_MEMBERS(Resident, name, kind, state, values, references, isPassive)
  LOWERC_MEMBERS(Shown, value, isName, presenceOf)
  LOWERC_MEMBERS(passes::PassStatistics, name, runs, seconds, removed)
  LOWERC_MEMBERS(Diagnostic, severity, code, place, message)
  LOWERC_MEMBERS(backends::Statistics, states, transitions, complete, digits, statesPerRank)
  LOWERC_MEMBERS(backends::Answer::Dataflow, nodes, edges, constraints)
  LOWERC_MEMBERS(backends::Strategy, formula, rows, isWhole)
  LOWERC_MEMBERS(backends::Strategy::Row, agent, move, when)

  void carry(Step& step) { carry(step.rule); }

  void carry(std::shared_ptr<const llvm::json::Object>& proof) {
    const std::string text =
        carried(proof ? llvm::formatv("{0}", llvm::json::Value(llvm::json::Object(*proof))).str() : "");
    if (isUnpacking_ && !text.empty()) {
      proof =
          std::make_shared<const llvm::json::Object>(std::move(*llvm::cantFail(llvm::json::parse(text)).getAsObject()));
    }
  }

  template <class... Parts>
  void carryAll(Parts&... parts) {
    (carry(parts), ...);
  }

  void carryBytes(void* bytes, std::size_t count) {
    if (!isUnpacking_) {
      packed.append(static_cast<const char*>(bytes), count);
    } else if (count <= rest_.size()) {
      std::memcpy(bytes, rest_.data(), count);
      rest_.remove_prefix(count);
    } else {
      throw std::logic_error("a model's report is cut short");
    }
  }

  template <class Plain>
    requires std::is_trivially_copyable_v<Plain>
  void carry(Plain& value) {
    carryBytes(static_cast<void*>(&value), sizeof(value));
  }

  template <class Plain>
  Plain carried(Plain value) {
    carry(value);
    return value;
  }

  void carry(std::string& text) {
    text.resize(carried(text.size()));
    carryBytes(text.data(), text.size());
  }

  template <class First, class Second>
  void carry(std::pair<First, Second>& pair) {
    carryAll(pair.first, pair.second);
  }

  template <class Item>
  void carry(std::vector<Item>& items) {
    items.resize(carried(items.size()));
    for (Item& item : items) {
      carry(item);
    }
  }

  template <class Item>
  void carry(std::map<std::string, Item>& map) {
    std::vector<std::pair<std::string, Item>> entries(map.begin(), map.end());
    carry(entries);
    map = {entries.begin(), entries.end()};
  }

  template <class Item>
  void carry(std::optional<Item>& item) {
    if (carried(item.has_value())) {
      carry(item ? *item : item.emplace(Item{}));
    }
  }

  template <class... Kinds>
  void carry(std::variant<Kinds...>& value) {
    const std::size_t index = carried(value.index());
    if (isUnpacking_) {
      value = std::array{std::variant<Kinds...>(Kinds())...}.at(index);
    }
    std::visit([this](auto& held) { this->carry(held); }, value);
  }

  /// Each file goes once.
  void carry(Place& place) {
    const std::size_t known = std::find(files_.begin(), files_.end(), place.file) - files_.begin();
    const std::size_t index = carried(known);
    if (index == files_.size()) {
      std::string name = carried(place ? place.file->name() : "");
      std::string text = carried(place ? place.file->text() : "");
      files_.push_back(isUnpacking_ ? std::make_shared<SourceFile>(std::move(name), std::move(text)) : place.file);
    }
    place.file = files_.at(index);
    carryAll(place.line, place.column);
  }

  bool isUnpacking_ = false;
  std::string_view rest_;
  std::vector<Source>& files_;
};

#undef LOWERC_MEMBERS

} // namespace

std::string WorkerCodec::pack(WorkerResult sent) {
  Serialiser serialiser(files_);
  serialiser.carry(sent);
  return std::move(serialiser.packed);
}

WorkerResult WorkerCodec::unpack(std::string_view bytes) {
  WorkerResult sent;
  Serialiser(files_, bytes).carry(sent);
  return sent;
}

} // namespace lowerc::driver
