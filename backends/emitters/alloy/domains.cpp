#include "backends/emitters/alloy/domains.h"

#include "backends/emitters/alloy/normaliser.h"
#include "backends/emitters/alloy/string_kinds.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"
#include "ir/core/source.h"

namespace lowerc::backends::alloy {

using namespace ir;

namespace {

/// Alloy has an atom for every `Int`.
constexpr int mostBits = 12;

std::string shown(const Model& model, const Expr& expr) {
  return asUtf8(ExprPrinter(model, ExprPrinter::Names::Source)(expr));
}

std::string literal(std::int64_t number) {
  return number < 0 ? "(" + std::to_string(number) + ")" : std::to_string(number);
}

} // namespace

void approximate(const Place& place, const std::string& why, Text& text, Warnings& warnings) {
  const std::size_t known = warnings.all().size();
  warnings.add(code::approximation, place, "Alloy's answers may differ: " + why);
  if (warnings.all().size() > known) {
    text.comment("approximate: " + place.str() + ": " + why);
  }
}

Domains::Domains(const Machine& machine, const Data& data, Names& names)
    : machine_(machine), data_(data), names_(names) {
  for (Id id = 0; id < countOf(data.families()); ++id) {
    if (const Family& family = data.families()[id]; family.kind != Sort::Kind::String) {
      locatedAt(family.place, [&] {
        ranks_[id] = ranksOf(family);
        bits_ = std::max(bits_, ranks_[id].bits());
        if (bits_ > mostBits) {
          refuse("numbers that need more than " + std::to_string(mostBits) + " bits; lower --bound history");
        }
      });
    }
  }
}

std::string Domains::constant(const Value& value, Id family) const {
  if (value.isBool()) {
    return value.truth() ? "True" : "False";
  }
  if (value.isMember()) {
    return names_.member(value.member());
  }
  if (value.isRef()) {
    return "Null";
  }
  if (value.isNumber()) {
    if (const std::int64_t rank = ranks_.at(family).ofConstants.at(value.number()); value.number() == rank) {
      return literal(rank);
    }
  }
  return names_.constant(family, value);
}

std::string Domains::type(const Sort& sort, Id family) const {
  switch (sort.kind) {
  case Sort::Kind::Bool:
    return "Bool";
  case Sort::Kind::Enum:
    return names_.enumeration(sort.id);
  case Sort::Kind::String:
    return names_.family(family);
  case Sort::Kind::Ref:
    return names_.signature(sort.id);
  default:
    return "Int";
  }
}

std::string Domains::fieldType(Id field) const {
  const Sort& sort = machine_.model.fields[field].sort;
  const std::string values = type(sort, data_.familyOfField(field));
  return sort.is(Sort::Kind::Ref) ? "(" + values + " + Null)" : values;
}

std::string Domains::choices(const Sort& sort, Id family) const {
  return isData(sort) ? names_.partOf(names_.family(family), "choices") : type(sort, family);
}

std::string Domains::everything(const Sort& sort, Id family) const {
  return sort.isNumeric() ? names_.partOf(names_.family(family), "all") : type(sort, family);
}

Id Domains::familyOf(const Expr& variable) const {
  return isData(variable.sort()) ? data_.familyOf(variable) : none;
}

void Domains::write(Text& text, Warnings& warnings) {
  text.enumeration("Bool", {"True", "False"});
  text.line("one sig Null {}");
  for (Id id = 0; id < countOf(machine_.model.enumerations); ++id) {
    const std::vector<std::string> members = mapToVector(idsOf(machine_.model.enumerations[id].members),
                                                         [&](Id index) { return names_.member({id, index}); });
    text.enumeration(names_.enumeration(id), members);
  }
  for (Id id = 0; id < countOf(data_.families()); ++id) {
    if (ranks_.contains(id)) {
      writeNumbers(id, text);
    } else {
      writeStrings(id, text, warnings);
    }
  }
  writeGuesses(text, warnings);
  scopes_.push_back(std::to_string(bits_) + " Int");
}

void Domains::writeStrings(Id id, Text& text, Warnings& warnings) {
  const Family& family = data_.families()[id];
  const std::string name = names_.family(id);
  text.blankLine();
  text.comment("The strings that meet " + inQuotes(family.name) + ".");
  text.line("abstract sig " + name + " {}");

  // A kind that a run could use up has an atom for each of its strings.
  const std::size_t plenty = family.chosen + family.spare + family.constants.size() + 1;
  const auto kinds = stringKinds(family.tests, plenty);
  std::set<Value> named = family.constants;
  std::map<StringKind, std::string> examples;
  if (kinds) {
    for (const auto& [kind, members] : *kinds) {
      if (members.size() < plenty) {
        named.insert(members.begin(), members.end());
      } else {
        examples[kind] = members.back();
      }
    }
  } else {
    approximate(family.place, "which strings pass the tests on " + inQuotes(family.name) + " is not known", text,
                warnings);
  }

  std::vector<std::vector<std::string>> passing(family.tests.size());
  std::vector<std::string> atoms;
  for (const Value& value : named) {
    atoms.push_back(names_.constant(id, value));
    text.comment(shown(machine_.model, Expr::constant(value)));
    text.line("one sig " + atoms.back() + " extends " + name + " {}");
    const StringKind kind = kindOf(value.string(), family.tests);
    for (std::size_t index = 0; index < kind.size(); ++index) {
      if (kind[index]) {
        passing[index].push_back(atoms.back());
      }
    }
  }
  const std::string other = names_.partOf(name, "other");
  text.line("sig " + other + " extends " + name + " {}");
  scopes_.push_back("exactly " + std::to_string(family.chosen) + " " + other);
  text.line("fun " + choices(Sort::string(), id) + ": set " + name + " { " + unionOf(atoms) + " + " + other + " }");
  for (Id index = 0; index < countOf(family.tests); ++index) {
    const std::string test = names_.test(id, index);
    text.comment(shown(machine_.model, family.tests[index]));
    text.line("sig " + test + " in " + name + " {}");
    text.line("fact { " + test + " & (" + choices(Sort::string(), id) + " - " + other +
              ") = " + unionOf(passing[index]) + " }");
  }
  writeOtherStrings(id, examples, text);
}

void Domains::writeOtherStrings(Id id, const std::map<StringKind, std::string>& examples, Text& text) {
  const Family& family = data_.families()[id];
  const std::string name = names_.family(id);
  std::vector<std::string> possible;
  for (const auto& [kind, example] : examples) {
    std::string members = name;
    for (Id index = 0; index < countOf(kind); ++index) {
      members = "(" + members + (kind[index] ? " & " : " - ") + names_.test(id, index) + ")";
    }
    possible.push_back(members);
    std::vector<std::string> spares;
    spares.reserve(family.spare);
    for (int count = 0; count < family.spare; ++count) {
      spares.push_back(names_.declare(name + " unused"));
    }
    if (!spares.empty()) {
      text.comment("Strings like " + shown(machine_.model, Expr::string(std::string(firstCharacters(example, 60)))) +
                   " that the run has not used.");
      text.line("one sig " + join(spares, ", ") + " extends " + name + " {}");
      text.line("fact { " + unionOf(spares) + " in " + members + " }");
    }
  }
  if (!possible.empty() && !family.tests.empty()) {
    text.comment("No other string passes another combination of the tests.");
    text.line("fact { " + names_.partOf(name, "other") + " in " + unionOf(possible) + " }");
  }
}

void Domains::writeNumbers(Id id, Text& text) {
  const Family& family = data_.families()[id];
  const Ranks& ranks = ranks_.at(id);
  std::vector<std::string> lines;
  for (const auto& [number, rank] : ranks.ofConstants) {
    if (number != rank) {
      lines.push_back("fun " + names_.constant(id, number) + ": Int { " + literal(rank) + " }");
    }
  }
  if (family.chosen + family.spare > 0 || !family.name.empty()) {
    const auto between = [](std::int64_t low, std::int64_t high) {
      return ": set Int { {n: Int | n >= " + literal(low) + " and n <= " + literal(high);
    };
    const std::string step = ranks.stride > 1 ? " and rem[n, " + literal(ranks.stride) + "] = 0" : "";
    lines.push_back("fun " + choices(Sort::integer(), id) + between(ranks.low, ranks.high) + step + "} }");
    lines.push_back("fun " + everything(Sort::integer(), id) + between(ranks.lowest, ranks.highest) + "} }");
  }
  if (!lines.empty()) {
    text.blankLine();
    text.comment("The numbers that meet " + (family.name.empty() ? "a result" : inQuotes(family.name)) +
                 ", in their order, with as much room between constants as a run can use.");
  }
  for (const std::string& line : lines) {
    text.line(line);
  }
}

void Domains::writeGuesses(Text& text, Warnings& warnings) {
  if (data_.guesses().empty()) {
    return;
  }
  text.blankLine();
  text.open("one sig Guess");
  for (Id id = 0; id < countOf(data_.guesses()); ++id) {
    const Guess& guess = data_.guesses()[id];
    const std::vector<std::string> columns = mapToVector(
        guess.families, [&](const Id family) { return ranks_.contains(family) ? "Int" : names_.family(family); });
    approximate(guess.place, "the test " + shown(machine_.model, guess.shape) + " is guessed", text, warnings);
    text.line(names_.guess(id) + (columns.size() == 1 ? ": set " : ": ") + join(columns, " -> ") +
              (id + 1 < countOf(data_.guesses()) ? "," : ""));
  }
  text.close();
}

} // namespace lowerc::backends::alloy
