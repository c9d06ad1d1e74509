#include "tools/lowerc/jobs/worker_result.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <sstream>

namespace cereal {

using namespace lowerc;
using namespace lowerc::driver;
using namespace lowerc::ir;

template <class Archive>
struct ArchiveWithFiles : Archive {
  ArchiveWithFiles(std::stringstream& bytes, std::vector<Source>& known) : Archive(bytes), files(known) {}

  std::vector<Source>& files;
};

// The linter sees neither that an input archive writes its arguments, nor that cereal finds these by their namespace.
// NOLINTBEGIN(misc-const-correctness,misc-use-internal-linkage)

// The binding does not compile unless it names every member, so none can be forgotten.
#define LOWERC_MEMBERS(Type, ...)                                                                                      \
  template <class Archive>                                                                                             \
  void serialize(Archive& archive, Type& whole) {                                                                      \
    auto& [__VA_ARGS__] = whole;                                                                                       \
    archive(__VA_ARGS__);                                                                                              \
  }

LOWERC_MEMBERS(WorkerResult, kind, report, position, errors, stop, filesRead)
LOWERC_MEMBERS(Report, results, diagnostics, notes, statistics, passes, output, models, matches, subjects, marks,
               isOptimised, hasBadInput, isCutShort)
LOWERC_MEMBERS(Result, property, verdict, engine, whyEngine, dataflow, reason, cause, bound, approximation, trace,
               indistinguishable, witness, strategies, unreached, findings, unconfirmed, mayHaveMore, model, witnesses,
               conflict, method, proof, place, advice, mark, attempts)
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
LOWERC_MEMBERS(SourceTrace::Gap, from, count, isToEnd)

#undef LOWERC_MEMBERS

/// Under Clang, cereal's own form does not compile for a nested class with default values.
template <class Archive, class Item>
void serialize(Archive& archive, std::optional<Item>& item) {
  bool isThere = item.has_value();
  archive(isThere);
  if (isThere) {
    archive(item ? *item : item.emplace(Item{}));
  }
}

template <class Archive>
void serialize(Archive& archive, Number& number) {
  archive(binary_data(&number, sizeof(number)));
}

template <class Archive>
void serialize(Archive& archive, Step& step) {
  archive(step.rule);
}

template <class Archive>
void serialize(Archive& archive, std::shared_ptr<const llvm::json::Object>& proof) {
  std::string text = proof ? llvm::formatv("{0}", llvm::json::Value(llvm::json::Object(*proof))).str() : "";
  archive(text);
  if (!proof && !text.empty()) {
    proof = std::make_shared<llvm::json::Object>(std::move(*llvm::cantFail(llvm::json::parse(text)).getAsObject()));
  }
}

/// Each file goes once.
template <class Archive>
void serialize(Archive& archive, Place& place) {
  std::vector<Source>& files = static_cast<ArchiveWithFiles<Archive>&>(archive).files;
  std::size_t index = std::find(files.begin(), files.end(), place.file) - files.begin();
  archive(index, place.line, place.column);
  if (index == files.size()) {
    std::string name = place ? place.file->name() : "";
    std::string text = place ? place.file->text() : "";
    archive(name, text);
    files.push_back(place ? place.file : std::make_shared<SourceFile>(std::move(name), std::move(text)));
  }
  place.file = files.at(index);
}

// NOLINTEND(misc-const-correctness,misc-use-internal-linkage)

} // namespace cereal

namespace lowerc::driver {

std::string WorkerCodec::pack(WorkerResult sent) { // NOLINT(performance-unnecessary-value-param): cereal writes to it
  std::stringstream bytes;
  cereal::ArchiveWithFiles<cereal::BinaryOutputArchive>(bytes, files_)(sent);
  return std::move(bytes).str();
}

WorkerResult WorkerCodec::unpack(std::string_view packed) {
  std::stringstream bytes{std::string(packed)};
  WorkerResult sent;
  cereal::ArchiveWithFiles<cereal::BinaryInputArchive>(bytes, files_)(sent);
  return sent;
}

} // namespace lowerc::driver
