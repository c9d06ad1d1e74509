// Operations on a text in any of its sorts: a string, or a number or truth value that stands for its plain spelling.
#pragma once

#include "ir/core/expr.h"

namespace lowerc::xml {

ir::Expr asString(const ir::Expr& text);
/// The name of a value of the enumeration that has these members.
ir::Expr nameOfMember(const ir::Expr& value, const std::vector<std::string>& members);
ir::Expr isEmptyText(const ir::Expr& text);
ir::Expr sameText(const ir::Expr& left, const ir::Expr& right);
/// In the least sort that holds both.
ir::Expr eitherText(const ir::Expr& condition, const ir::Expr& then, const ir::Expr& otherwise);
ir::Expr joinedTexts(const ir::Expr& left, const ir::Expr& right);
/// Both are strings.
ir::Expr endsWith(const ir::Expr& text, const ir::Expr& ending);
/// That the text spells `true` as an `xsd:boolean`.
ir::Expr spellsTrue(const ir::Expr& text);
/// Written text in the least sort that gives the same spelling back.
ir::Expr textConstant(const std::string& text);

} // namespace lowerc::xml
