#include "frontends/scenario/ports.h"

#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <set>

namespace lowerc::scenario {

using namespace ir;
using Kind = Statement::Kind;

namespace {

/// The partner that the process's rule names, or else the one whose rule it is.
Id partnerOf(const Model& model, const Rule& rule) {
  const std::string named = eventText(model, rule, EventRole::Addressee);
  return named.empty() ? model.objectOf(rule.agent) : findNamed(model.objects, named);
}

/// Nothing if no text is given, or if the text that is repeated can only be a plain number or truth value.
std::optional<std::string> spellingOf(const Datum& datum, const Record& request) {
  if (datum.kind == Datum::Kind::Compared && datum.value.isString()) {
    return datum.value.string();
  }
  const auto echoed = datum.kind == Datum::Kind::Echoed ? request.pieces.find(datum.echo.text) : request.pieces.end();
  const std::optional<Expr> text = echoed != request.pieces.end() ? echoed->second.text : std::nullopt;
  // Only a piece that keeps every spelling holds a blank.
  return text && text->sort().is(Sort::Kind::String) ? std::optional<std::string>(" ") : std::nullopt;
}

int highestPositionIn(llvm::StringRef path) {
  int highest = 1;
  while (!(path = path.split('[').second).empty()) {
    int position = 0;
    if (!path.consumeInteger(10, position)) {
      highest = std::max(highest, position);
    }
  }
  return highest;
}

template <class Entry>
std::vector<std::string> namesIn(const std::map<std::string, Entry>& table) {
  std::vector<std::string> names = keysOf(table);
  std::erase(names, "");
  return names;
}

} // namespace

struct Ports::Mention {
  const Record* record;
  Name path;
  bool needsText;
  /// For a piece that a partner sends: a text that it must be able to hold just as it is written.
  std::optional<std::string> spelling;
};

std::string eventText(const Model& model, const Rule& rule, EventRole role, std::size_t index) {
  const Event* event = model.findRole(rule.events, role);
  return event != nullptr ? event->textAt(index) : "";
}

Ports::Ports(const Model& model) : model_(model) {
  using enum EventRole;
  for (const EventRole role : {PartnerSend, Send, PartnerReply, Reply}) {
    for (Id id = 0; id < countOf(model.rules); ++id) {
      const Rule& rule = model.rules[id];
      const ir::Port* declared =
          model.findPort(partnerOf(model, rule), eventText(model, rule, role), role == PartnerSend || role == Reply);
      if (declared == nullptr) {
        continue;
      }
      Port& port = open(rule, *declared);
      if (role == PartnerSend || role == PartnerReply) {
        port.rules.push_back(id);
      }
      if (role == PartnerReply || role == Reply) {
        const std::string fault = eventText(model, rule, role, 1);
        const std::string& name = declared->response;
        port.responses.try_emplace(fault, recordAt(port.partner, fault.empty() ? name : name + "." + fault));
      }
    }
  }
}

Port& Ports::open(const Rule& rule, const ir::Port& declared) {
  if (const Port* known = find(rule, declared.operation, declared.isInbound)) {
    return ports_[known - ports_.data()];
  }
  const Object& partner = model_.objects[declared.partner];
  Port port{partner.name + "." + declared.operation, declared.partner, declared.operation, declared.isInbound,
            recordAt(declared.partner, declared.request)};
  const auto isResponse = [&](Id field) { return model_.fields[field].presenceOf == declared.response; };
  if (std::ranges::any_of(model_.classes[partner.owner].fields, isResponse)) {
    port.responses[""] = recordAt(declared.partner, declared.response);
  }
  return ports_.emplace_back(std::move(port));
}

Record Ports::recordAt(Id partner, const std::string& name) const {
  Record record{model_.objects[partner].name + "." + name + "."};
  for (const Id id : model_.classes[model_.objects[partner].owner].fields) {
    const Field& field = model_.fields[id];
    llvm::StringRef path = field.presenceOf.empty() ? field.name : field.presenceOf;
    if (!path.consume_front(name + ".")) {
      continue;
    }
    if (field.presenceOf.empty()) {
      Piece& piece = record.pieces.try_emplace(path.str(), Piece{field.definedWhen}).first->second;
      piece.text = model_.read({partner, id});
    } else {
      record.pieces[path.str()].isThere = model_.read({partner, id});
    }
  }
  return record;
}

const Port* Ports::find(const Rule& rule, const std::string& operation, bool isInbound) const {
  const Id partner = partnerOf(model_, rule);
  return findOrNull(ports_, [&](const Port& port) {
    return port.partner == partner && port.operation == operation && port.isInbound == isInbound;
  });
}

const Port& Ports::named(const Name& name, bool isInbound) const {
  std::vector<std::string> known;
  for (const Port& port : ports_) {
    if (port.isInbound != isInbound) {
      continue;
    }
    if (port.name == name.text) {
      return port;
    }
    known.push_back(port.name);
  }
  if (findNamed(ports_, name.text) != none) {
    throw Error(code::unknownName, name.place,
                isInbound ? "the process invokes " + inQuotes(name.text) + "; use 'expect invoke' and 'answer'"
                          : "the process receives " + inQuotes(name.text) + "; use 'send' and 'expect reply'");
  }
  throw Error(code::unknownName, name.place, unknownNameMessage("operation", name.text, known));
}

const Record& Ports::response(const Port& port, const Message& message) {
  if (port.responses.empty()) {
    throw Error(code::unknownName, message.port.place, inQuotes(port.name) + " is one-way, and has no response");
  }
  const auto found = port.responses.find(message.fault.text);
  if (found == port.responses.end()) {
    const std::string hint = port.isInbound ? " (these are the faults that the process replies with)"
                                            : " (a fault that is not declared needs --partners=unreliable)";
    throw Error(code::unknownName, message.fault.place,
                unknownNameMessage("fault", message.fault.text, namesIn(port.responses)) + hint);
  }
  return found->second;
}

std::vector<Ports::Mention> Ports::mentionsIn(const Scenario& scenario) const {
  std::vector<Mention> mentions;
  const auto add = [&](const Message& message, bool isInbound, bool isResponse) {
    const Port& port = named(message.port, isInbound);
    const Record& record = isResponse ? response(port, message) : port.request;
    for (const Datum& datum : message.data) {
      const bool isEcho = datum.kind == Datum::Kind::Echoed;
      mentions.push_back({&record, datum.path, isEcho || datum.kind == Datum::Kind::Compared,
                          isInbound != isResponse ? spellingOf(datum, port.request) : std::nullopt});
      if (isEcho) {
        mentions.push_back({&port.request, datum.echo, true});
      }
    }
  };
  for (const StandingAnswer& standing : scenario.standingAnswers) {
    add(standing.call, false, false);
    add(standing.answer, false, true);
  }
  for (const Statement& statement : scenario.statements) {
    const Kind kind = statement.kind;
    if (!statement.message.port.text.empty()) {
      add(statement.message, kind == Kind::Send || kind == Kind::ExpectReply,
          kind == Kind::Answer || kind == Kind::ExpectReply);
    }
  }
  return mentions;
}

std::vector<std::string> Ports::dataNamedBy(const Scenario& scenario) const {
  std::set<std::string> names;
  for (const Mention& mention : mentionsIn(scenario)) {
    names.insert(mention.record->prefix + mention.path.text + (mention.spelling ? "=" + *mention.spelling : ""));
  }
  return {names.begin(), names.end()};
}

int Ports::highestPositionNamedBy(const Scenario& scenario) const {
  int highest = 1;
  for (const Mention& mention : mentionsIn(scenario)) {
    highest = std::max(highest, highestPositionIn(mention.path.text));
  }
  return highest;
}

void Ports::requireData(const Scenario& scenario) const {
  for (const auto& [record, path, needsText, spelling] : mentionsIn(scenario)) {
    const auto piece = record->pieces.find(path.text);
    if (piece == record->pieces.end()) {
      throw Error(code::unknownName, path.place,
                  unknownNameMessage("part or element", path.text, namesIn(record->pieces)));
    }
    if (needsText && !piece->second.text) {
      throw Error(code::sortMismatch, path.place,
                  inQuotes(path.text) + " holds elements, not text; name one of them, as in " +
                      inQuotes(path.text + "/NAME"));
    }
  }
}

} // namespace lowerc::scenario
