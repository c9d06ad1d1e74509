// XPath's strings, numbers and truth values, as expressions of the IR.
#pragma once

#include "frontends/xml/xsd/lexical.h"
#include "ir/model.h"

namespace lowerc::conversation {

struct Scalar {
  ir::Expr value;
  xml::Domain domain = xml::Domain::Text;
  /// False for NaN, and for the value of a node that is nil or not there.
  ir::Expr isKnown;
  /// Whether it is the value of a node, whose text is empty where it is not known.
  bool isNode = false;

  static Scalar truth(ir::Expr holds) { return {std::move(holds), xml::Domain::Truth}; }
  static Scalar number(ir::Expr value, ir::Expr isKnown = {}) {
    return {std::move(value), xml::Domain::Decimal, std::move(isKnown)};
  }
  bool isNumber() const { return domain != xml::Domain::Text && domain != xml::Domain::Truth; }
};

/// Its errors have no place.
class Scalars {
public:
  explicit Scalars(const ir::Model& model) : model_(model) {}

  ir::Expr text(const Scalar& scalar) const;
  Scalar number(const Scalar& scalar) const;
  ir::Expr truth(const Scalar& scalar) const;
  ir::Expr compare(ir::Op op, const Scalar& left, const Scalar& right) const;
  /// An operator of arithmetic, by its XPath name.
  Scalar calculate(const std::string& name, const std::vector<Scalar>& operands) const;
  /// A function of XPath that needs no nodes.
  Scalar call(const std::string& name, const std::vector<Scalar>& arguments) const;

private:
  /// What `use` makes of the text. For an enumeration that is worked out for each member, so that no string remains.
  ir::Expr byCases(const Scalar& scalar, const std::function<ir::Expr(const ir::Expr&)>& use) const;
  ir::Expr areEqual(const Scalar& left, const Scalar& right) const;
  Scalar substring(const std::vector<Scalar>& arguments) const;
  std::optional<Scalar> callOnNumber(const std::string& name, const Scalar& argument) const;

  const ir::Model& model_;
};

} // namespace lowerc::conversation
