#pragma once

#include "frontends/bpel/read/reading.h"

namespace lowerc::bpel {

/// Reads the text of `holder`, and turns BPEL's own functions into paths. Without a holder, the value is opaque.
Expression readExpression(Reading& reading, const xml::Node* holder, const ir::Place& place);
Expression readExpressionIn(Reading& reading, const xml::Node& element, const xml::Attribute& attribute);
/// Whether that is the language of the text in `holder`.
bool isJavaScript(const xml::Node& holder);
/// Whether the query begins `/message/PART`, which only ODE gives a meaning.
bool startsAtMessageElement(const xml::XPath& query, const std::string& part);
/// An expression that raises this standard fault.
Expression failure(const std::string& fault, const std::string& why, const ir::Place& place);
Expression readJoinCondition(Reading& reading, const xml::Node& holder, const std::vector<const Link*>& incoming);

/// The variable, or its part if one is named.
Reference referenceTo(Reading& reading, const Variable& variable, const std::string& part, const ir::Place& place);

/// Where `property` lies in a message, or in a variable of an element or type. Nothing, after a finding, if no alias
/// says so.
std::optional<Alias> findAlias(Reading& reading, const xml::QName& property, const Variable& holder,
                               const ir::Place& place);
/// The expression that selects the property of the variable.
Expression selectProperty(Reading& reading, const Variable& variable, const xml::QName& property,
                          const ir::Place& place);

/// The path that the arguments `(variable, part?, path?)` stand for. The last may be put together by `concat`. Nothing
/// if they are computed in any other way.
std::optional<xml::XPath> selectedBy(Reading& reading, const xml::Node& holder,
                                     const std::vector<xml::XPath>& arguments);

/// For Oracle's `countNodes` and `getElement`, and for the settings and ids that an instance keeps, each of which gets
/// a variable. Nothing for any other call.
std::optional<xml::XPath> oracleVariableCall(Reading& reading, const xml::Node& holder, const xml::XPath& call,
                                             Expression& expression);

} // namespace lowerc::bpel
