// The parts of one message as a tree for XPath. Each element has as many items as it has slots.
#pragma once

#include "frontends/common/trees/tree.h"
#include "frontends/conversation/lower/parts.h"

namespace lowerc::conversation {

class PartTree : public xml::Tree {
public:
  PartTree(Histories& histories, Holder holder, Part& part)
      : histories_(histories), holder_(std::move(holder)), part_(part) {}

  const Holder& holder() const { return holder_; }
  Part& part() const { return part_; }

  /// The value, in the sort of the part's type.
  xml::Lexical text(xml::Use use) override;
  xml::ListPtr list(const xml::QName& name) override;
  std::vector<xml::QName> names() override;
  bool mayHaveElements() override { return !part_.type->text && !part_.type->opaque; }
  bool mayPrecede(const xml::QName& first, const xml::QName& second) override;
  bool mayHold(const xml::NameTest& test) override;

private:
  Histories& histories_;
  Holder holder_;
  Part& part_;
};

} // namespace lowerc::conversation
