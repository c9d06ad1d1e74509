// SPIN copies the names of variables and claims into C, where any word may be a macro of the verifier or of the C
// library, so those get a prefix. The names of values stay in Promela, and need only avoid its own words.
#include "backends/emitters/promela/vocabulary.h"

#include "backends/emitters/common/identifiers.h"
#include "backends/emitters/common/infix.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::promela {

using namespace ir;

namespace {

/// Promela's words, the macros that its preprocessor starts with, and the emitter's own words.
constexpr const char* reservedWords =
    "active assert atomic bit bool break byte c_code c_decl c_expr c_state c_track chan d_proctype D_proctype d_step "
    "do else empty enabled eval false fi for full get_priority goto hidden if in init inline int len local ltl mtype "
    "nempty never nfull notrace np_ od of pc_value pid print printf printm priority proctype provided return run "
    "select set_priority short show skip STDIN timeout trace true typedef unless unsigned xr xs always eventually "
    "until stronguntil weakuntil release next implies equivalent "
    "defined linux unix i386 mips sparc powerpc vector pixel "
    "system end end_no_start ended at_bound excluded moves null COUNTING";

std::string identifierFor(const std::string& words) {
  // SPIN copies names into buffers of fixed sizes, the least of which has 64 bytes.
  constexpr std::size_t longest = 50;
  const std::string clean = cleanIdentifier(words);
  return clean.size() <= longest ? clean
                                 : clean.substr(0, longest / 2 - 1) + "_" + clean.substr(clean.size() - longest / 2);
}

std::string sourceNameOf(const Grounding& grounding, Id variable) {
  const Variable& each = grounding.variables()[variable];
  return each.cell.object == none ? each.name : grounding.nameOf(variable);
}

void requireWithin32Bits(const Interval<Number>& interval, const std::string& what) {
  if (interval.low < -INT32_MAX || interval.high > INT32_MAX) {
    throw Error(code::limit, {}, what + " may need more than the 32 bits that SPIN computes with");
  }
}

} // namespace

Vocabulary::Vocabulary(const FlatModel& flat) : flat_(flat), taken_(identifiersOtherThan(reservedWords)) {
  for (Id id = 0; id < countOf(flat.variables()); ++id) {
    const Variable& each = flat.variables()[id];
    const std::string source = sourceNameOf(flat.grounding, id);
    if (each.cell.object != none && each.cell.field == none) {
      declarations_.push_back({variableName(source + " at"), each.sort, "where " + source + " is"});
      continue;
    }
    std::string meaning = (each.cell.object == none ? "the monitor's " : "") + source;
    if (each.sort.is(Sort::Kind::Range)) {
      meaning += ": " + std::to_string(each.sort.low) + ".." + std::to_string(each.sort.high);
      locatedAt(each.cell.object == none ? Place() : flat.model().fields[each.cell.field].origin.place,
                [&] { requireWithin32Bits({each.sort.low, each.sort.high}, inQuotes(source)); });
    }
    const std::string suffix = each.cell.object == none ? "" : presenceSuffix(flat.model().fields[each.cell.field]);
    declarations_.push_back({variableName(source + suffix), each.sort, meaning});
  }
}

std::string Vocabulary::variableName(const std::string& wanted) {
  return taken_.take("v_" + identifierFor(wanted));
}

std::string Vocabulary::claimName(const std::string& wanted) {
  return taken_.take("p_" + identifierFor(wanted));
}

std::string Vocabulary::scratch(const std::string& name, const Sort& sort) {
  requireWithin32Bits({sort.low, sort.high}, inQuotes(name));
  const bool isSymbol = sort.is(Sort::Kind::Enum) || sort.is(Sort::Kind::Ref);
  return getOrCreate(scratch_, {name, isSymbol ? "" : typeOf(sort)}, [&] {
    declarations_.push_back({variableName(name), sort, "used within a step, and zero between steps"});
    return declarations_.back().name;
  });
}

void Vocabulary::nameInput(const Expr& input, const std::string& parameter) {
  inputs_[input.id()] = scratch("chosen " + parameter, input.sort());
}

std::string Vocabulary::nextOf(Id variable) {
  return scratch("next " + declarations_[variable].name.substr(2), flat_.variables()[variable].sort);
}

Expr Vocabulary::flag(const std::string& name, const std::string& meaning) {
  declarations_.push_back({variableName(name), Sort::boolean(), meaning});
  return word(declarations_.back().name);
}

std::string Vocabulary::constant(const Value& value) {
  std::string label = flat_.grounding.label(value);
  if (value.isBool() || value.isNumber()) {
    return label;
  }
  const bool isNull = value.isRef() && value.object() == none;
  return getOrCreate(symbols_, isNull ? "" : "=" + label, [&] {
    const std::string wanted = identifierFor(label.starts_with('-') ? "minus " + label : label);
    // The labels of claims end in two underscores and a number, which no identifier made here does.
    return symbolsInOrder_.emplace_back(isNull ? "null" : taken_.take(wanted));
  });
}

std::string Vocabulary::variable(const Expr& expr) {
  if (isInput(expr)) {
    return inputs_.at(expr.id());
  }
  return isAfterStep(expr) ? nextOf(expr.id()) : expr.name().empty() ? declarations_[expr.id()].name : expr.name();
}

std::string Vocabulary::operand(const Expr& expr) {
  const std::string text = (*this)(expr);
  const bool isBare = expr.is(Op::Variable) || expr.is(Op::IfThenElse) || (expr.isConstant() && text.front() != '-');
  return bracketedIf(!isBare, text);
}

std::string Vocabulary::junction(const Expr& expr) {
  return infix(expr.operands(), expr.is(Op::And) ? " && " : " || ",
               [&](const Expr& part) { return part.is(Op::And) || part.is(Op::Or) ? operand(part) : (*this)(part); });
}

std::string Vocabulary::arithmetic(const Expr& expr) {
  const std::string left = operand(expr[0]);
  if (expr.is(Op::Negate)) {
    return "-" + left;
  }
  const std::string right = operand(expr[1]);
  if (!expr.is(Op::Modulo)) {
    return left + " " + (expr.is(Op::Equal) ? "==" : std::string(spelling(expr.op()))) + " " + right;
  }
  const Interval divisor = intervalOf(expr[1]);
  if (divisor.low == divisor.high && divisor.low == 0) {
    return "0";
  }
  const std::string remainder = left + " % " + right;
  return divisor.low > 0 || divisor.high < 0 ? remainder : "(" + right + " == 0 -> 0 : " + remainder + ")";
}

std::string Vocabulary::operator()(const Expr& expr) {
  if (expr.sort().isNumeric()) {
    requireWithin32Bits(intervalOf(expr), "a computation");
  }
  switch (expr.op()) {
  case Op::Constant:
    return constant(expr.value());
  case Op::Variable:
    return variable(expr);
  case Op::Not:
    return "!" + operand(expr[0]);
  case Op::And:
  case Op::Or:
    return junction(expr);
  case Op::IfThenElse: {
    std::string text = "(" + (*this)(expr[0]);
    text += " -> " + (*this)(expr[1]);
    return text + " : " + (*this)(expr[2]) + ")";
  }
  default:
    return arithmetic(expr);
  }
}

std::string Vocabulary::typeOf(const Sort& sort) const {
  if (sort.is(Sort::Kind::Bool)) {
    return "bool";
  }
  const bool isRange = sort.is(Sort::Kind::Range);
  if (!isRange && fitMtype() && !symbolsInOrder_.empty()) {
    return "mtype";
  }
  const std::int64_t high = isRange ? sort.high : countOf(symbolsInOrder_);
  return sort.low >= 0 && high <= UINT8_MAX ? "byte" : sort.low >= INT16_MIN && high <= INT16_MAX ? "short" : "int";
}

void Vocabulary::declareSymbols(Text& text) const {
  if (symbolsInOrder_.empty()) {
    return;
  }
  if (fitMtype()) {
    text.line(0, "mtype = { " + join(symbolsInOrder_, ", ") + " }");
  } else {
    text.comment(0, "These values are too many for an mtype.");
    for (const auto& each : llvm::enumerate(symbolsInOrder_)) {
      text.line(0, "#define " + each.value() + " " + std::to_string(each.index() + 1));
    }
  }
  text.append("\n");
}

void Vocabulary::declare(const std::map<Id, Expr>& start, Text& text) {
  std::map<Id, std::string> initialisers;
  for (const auto& [id, value] : start) {
    initialisers[id] = " = " + (*this)(value);
  }
  declareSymbols(text);
  for (Id id = 0; id < countOf(declarations_); ++id) {
    const Declaration& each = declarations_[id];
    text.append(typeOf(each.sort) + " " + each.name + initialisers[id] + ";");
    text.append("  /* " + harmless(each.meaning) + " */\n");
  }
}

std::size_t Vocabulary::bytesOfState() const {
  constexpr std::size_t forProcesses = 64;
  std::size_t bytes = forProcesses;
  for (const Declaration& each : declarations_) {
    const std::string type = typeOf(each.sort);
    bytes += type == "int" ? 4 : type == "short" ? 2 : 1;
  }
  return bytes;
}

} // namespace lowerc::backends::promela
