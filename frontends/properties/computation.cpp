#include "frontends/properties/computation.h"

#include "frontends/properties/paths.h"
#include "ir/core/ranges.h"

namespace lowerc::props {

using namespace ir;

namespace {

void requireArity(const WrittenTerm& call, const Signature& signature) {
  const std::size_t given = call.operands.size();
  if (given >= signature.least && given <= signature.most) {
    return;
  }
  std::string count = std::to_string(signature.least);
  if (signature.most > signature.least) {
    count += " or " + (signature.most == signature.least + 1 ? std::to_string(signature.most) : "more");
  }
  throw Error(code::sortMismatch, call.place,
              inQuotes(call.text) + " takes " + count + (signature.most == 1 ? " argument" : " arguments") +
                  ", and is given " + std::to_string(given));
}

} // namespace

std::optional<Term> Computation::valueOf(const WrittenTerm& written) const {
  return locatedAt(written.place, [&] { return evaluate(written); });
}

std::optional<Term> Computation::presenceOf(const WrittenTerm& written) const {
  if (written.kind == WrittenTerm::Kind::Query) {
    if (std::optional<Term> bit = terms_.presenceOf(datumName(written.text))) {
      return bit;
    }
  }
  return valueOf(written);
}

std::optional<Term> Computation::evaluate(const WrittenTerm& written) const {
  switch (written.kind) {
  case WrittenTerm::Kind::Truth:
    return Term{Expr::boolean(written.text == "true")};
  case WrittenTerm::Kind::Number:
    return Term{Expr::number(Number::parse(written.text).value_or(0))};
  case WrittenTerm::Kind::String:
    return Term{Expr::string(written.text)};
  case WrittenTerm::Kind::Operator: {
    const auto asNumber = [&](const WrittenTerm& each) { return operand(each, Signature::Takes::Number); };
    return applyOperator(written.text, mapToVector(written.operands, asNumber));
  }
  case WrittenTerm::Kind::Call:
    return call(written);
  default:
    return terms_.find(written.text, parameters_);
  }
}

Term Computation::operand(const WrittenTerm& written, Signature::Takes takes) const {
  const bool isString = takes == Signature::Takes::String;
  std::optional<Term> term;
  if (isString && written.isName() && findNamed(parameters_, written.text) == none) {
    term = terms_.field(nameOfCall("string", datumName(written.text)));
  }
  if (!term) {
    term = valueOf(written);
  }
  if (!term) {
    throw Error(code::unknownName, written.place, terms_.unknownName(written.text, parameters_, {}));
  }
  return locatedAt(written.place, [&] { return isString ? stringOf(model_, *term) : numberOf(model_, *term); });
}

Term Computation::call(const WrittenTerm& written) const {
  const Signature* signature = signatureOf(written.text);
  if (signature == nullptr) {
    throw Error(code::unknownName, written.place,
                unknownNameMessage("function", written.text, functionNames()) +
                    " (an event, 'at' or 'present' has no value, and no computed argument)");
  }
  requireArity(written, *signature);
  if (signature->takesPath()) {
    return aggregate(written);
  }
  std::vector<Term> operands;
  operands.reserve(written.operands.size());
  for (const WrittenTerm& each : written.operands) {
    operands.push_back(operand(each, signature->at(operands.size())));
  }
  return callFunction(written.text, operands);
}

Term Computation::aggregate(const WrittenTerm& call) const {
  const WrittenTerm& path = call.operands.front();
  if (!path.isName()) {
    throw Error(code::sortMismatch, path.place, inQuotes(call.text) + " takes a path, such as $order.body/line");
  }
  if (std::optional<Term> found = terms_.field(nameOfCall(call.text, path.text))) {
    return *found;
  }
  if (terms_.find(path.text, parameters_)) {
    throw Error(code::unknownName, path.place,
                "the model has no " + inQuotes(nameOfCall(call.text, path.text)) +
                    "; only XML has lists, and a .lir model has only the data that it was compiled with");
  }
  throw Error(code::unknownName, path.place, terms_.unknownName(path.text, parameters_, {}));
}

} // namespace lowerc::props
