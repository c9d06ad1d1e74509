#include "frontends/littlejil/lower/lowering.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::jil {

using namespace ir;

namespace {

std::optional<Expr> fieldOf(const Activation* step, const Declaration* parameter) {
  const auto found = step->parameters.find(parameter);
  return found == step->parameters.end() ? std::nullopt : std::optional(found->second);
}

/// Null if no step above declares it.
const Channel* channelOf(const Activation& step, const Binding& binding) {
  for (const Activation* above = step.parent; above != nullptr; above = above->parent) {
    if (const Channel* found = lookupOrNull(above->channels, above->step().find(binding.other))) {
      return found;
    }
  }
  return nullptr;
}

bool isTakenFrom(const Tree& tree, const Declaration& channel) {
  return llvm::any_of(tree, [&](const Site& site) {
    return llvm::any_of(site.bindings(), [&](const Binding& binding) {
      return binding.kind == Binding::Kind::Take && binding.other == channel.name;
    });
  });
}

/// Returns the oldest item, or the sort's default if there is none.
std::optional<Expr> receive(Rule& rule, const Channel& channel, const Binding& binding) {
  const Expr length = pendingValue(rule, channel.length);
  const Expr hasItem = compared(length, Op::Greater, 0);
  std::optional<Expr> oldest;
  if (!channel.items.empty()) {
    oldest = pendingValue(rule, channel.items.front());
  }
  if (binding.waits) {
    rule.guard = rule.guard && hasItem;
  }
  if (binding.kind == Binding::Kind::Take) {
    assign(rule, channel.length, ifThenElse(hasItem, compared(length, Op::Subtract, 1), Expr::number(0)));
    for (std::size_t slot = 0; slot < channel.items.size(); ++slot) {
      const bool isLast = slot + 1 == channel.items.size();
      assign(rule, channel.items[slot],
             isLast ? defaultFor(channel.items[slot]) : pendingValue(rule, channel.items[slot + 1]));
    }
  }
  return oldest;
}

Expr send(Rule& rule, const Channel& channel, const std::optional<Expr>& item) {
  const Expr length = pendingValue(rule, channel.length);
  if (item) {
    for (int slot = 0; slot < countOf(channel.items); ++slot) {
      assign(rule, channel.items[slot],
             ifThenElse(compared(length, Op::Equal, slot), *item, pendingValue(rule, channel.items[slot])));
    }
  }
  raise(rule, channel.length, Expr::number(1));
  return channel.isTakenFrom ? compared(length, Op::Less, static_cast<int>(channel.length.sort().high)) : Expr();
}

void copyFromScope(Rule& rule, const Activation& step, const Binding& binding) {
  const std::optional<Expr> own = fieldOf(&step, step.step().find(binding.inChild));
  if (own && binding.kind == Binding::Kind::Constant && binding.constant.scalar) {
    assign(rule, *own, Expr::constant(*binding.constant.scalar));
  } else if (const std::optional<Expr> given = fieldOf(step.parent, farEndOf(step.site, binding));
             own && given && binding.copiesIn()) {
    assign(rule, *own, *given);
  }
}

class ConditionLowering {
public:
  ConditionLowering(Code& code, Rule& rule, const Activation& step, const Place& place)
      : code_(code), rule_(rule), step_(step), place_(place) {}

  Expr truth(const Condition& condition) {
    if (condition.kind == Condition::Kind::Apply && isConnective(condition.op)) {
      return Expr::apply(condition.op, mapToVector(condition.operands, [&](const auto& each) { return truth(each); }));
    }
    const std::optional<Expr> known =
        condition.kind == Condition::Kind::Apply ? comparison(condition) : value(condition);
    if (known && known->sort().is(Sort::Kind::Bool)) {
      return *known;
    }
    return getOrCreate(unknowns_, condition.text, [&] { return unknown(condition); });
  }

private:
  std::optional<Expr> value(const Condition& operand) const {
    if (operand.kind == Condition::Kind::Literal) {
      return Expr::constant(operand.literal);
    }
    return operand.kind == Condition::Kind::Name ? fieldOf(&step_, step_.step().find(operand.text)) : std::nullopt;
  }

  std::optional<Expr> comparison(const Condition& condition) const {
    const std::optional<Expr> left = value(condition.operands[0]);
    const std::optional<Expr> right = value(condition.operands[1]);
    if (!left || !right || left->sort() != right->sort() || (!isEquality(condition.op) && !left->sort().isNumeric())) {
      return std::nullopt;
    }
    return Expr::apply(condition.op, {*left, *right});
  }

  bool isFromOutside(const Condition& name) const {
    const Declaration* declared = step_.step().find(name.text);
    return name.kind == Condition::Kind::Name && (declared == nullptr || code_.sorts().comesFromOutside(declared));
  }

  Expr unknown(const Condition& condition) {
    Parameter answer{condition.text, Sort::boolean()};
    if (isFromOutside(condition)) {
      code_.warnings().add(code::unknownName, place_,
                           "nothing in the process gives " + inQuotes(condition.text) +
                               " a value, so it is taken to be true or false afresh each time");
    } else {
      answer.approximate = "the predicate " + inQuotes(condition.text) + " is not followed";
      code_.warnings().add(code::approximation, place_, answer.approximate.reason + ", so it may come out either way");
    }
    // No user's name may pass for the frame's.
    answer.name = "(" + answer.name + ")";
    return addParameter(rule_, answer);
  }

  Code& code_;
  Rule& rule_;
  const Activation& step_;
  const Place& place_;
  std::map<std::string, Expr> unknowns_;
};

} // namespace

void declareData(Code& code, Activation& step) {
  for (const Declaration& each : step.step().declarations) {
    const std::optional<Sort> sort = code.sorts().of(&each);
    if (each.isParameter() && sort) {
      step.parameters.emplace(&each, code.parameterField(step, each, *sort));
    } else if (each.kind == Declaration::Kind::Channel) {
      Channel channel{.isTakenFrom = isTakenFrom(code.tree(), each)};
      const int capacity = channel.isTakenFrom ? code.options().queue : 1;
      channel.length = code.field(step, each.name + " length", Sort::range(0, capacity));
      if (sort) {
        for (int slot = 1; slot <= capacity; ++slot) {
          channel.items.push_back(code.field(step, each.name + " item " + std::to_string(slot), *sort));
        }
      }
      step.channels.emplace(&each, channel);
    }
  }
}

bool readsChannel(const Site& site) {
  return llvm::any_of(site.bindings(), std::mem_fn(&Binding::receives));
}

void copyIn(Rule& rule, const Activation& step) {
  for (const Declaration& each : step.step().declarations) {
    if (const std::optional<Expr> field = fieldOf(&step, &each)) {
      assign(rule, *field, each.object.scalar ? Expr::constant(*each.object.scalar) : defaultFor(*field));
    } else if (const auto channel = step.channels.find(&each); channel != step.channels.end()) {
      reset(rule, channel->second.length);
      for (const Expr& item : channel->second.items) {
        reset(rule, item);
      }
    }
  }
  for (const Binding& binding : step.site.bindings()) {
    const Channel* channel = binding.receives() ? channelOf(step, binding) : nullptr;
    const std::optional<Expr> own = fieldOf(&step, step.step().find(binding.inChild));
    if (channel == nullptr) {
      copyFromScope(rule, step, binding);
      continue;
    }
    const Expr hasItem = binding.waits ? Expr() : compared(pendingValue(rule, channel->length), Op::Greater, 0);
    if (const std::optional<Expr> item = receive(rule, *channel, binding); item && own) {
      assign(rule, *own, ifThenElse(hasItem, *item, pendingValue(rule, *own)));
    }
  }
}

void copyInAgain(Rule& rule, const Activation& step) {
  for (const Binding& binding : step.site.bindings()) {
    copyFromScope(rule, step, binding);
  }
}

void chooseValues(Rule& rule, const Activation& step, bool (Declaration::*isChosen)() const) {
  for (const Declaration& each : step.step().declarations) {
    if (const std::optional<Expr> field = fieldOf(&step, &each); field && (each.*isChosen)()) {
      assign(rule, *field, addParameter(rule, {step.step().name + "." + each.name, field->sort()}));
    }
  }
}

Expr copyOut(Rule& rule, const Activation& step) {
  Expr hasRoom;
  for (const Binding& binding : step.site.bindings()) {
    const Declaration* declared = step.step().find(binding.inChild);
    const std::optional<Expr> own =
        step.results.contains(declared) ? step.results.at(declared) : fieldOf(&step, declared);
    if (const Channel* channel = binding.kind == Binding::Kind::Write ? channelOf(step, binding) : nullptr) {
      hasRoom = hasRoom && send(rule, *channel, own);
    } else if (const std::optional<Expr> target = fieldOf(step.parent, farEndOf(step.site, binding));
               own && target && binding.copiesOut()) {
      assign(rule, *target, *own);
    }
  }
  return hasRoom;
}

Expr lowerCondition(Code& code, Rule& rule, const Activation& step, const Connector& connector) {
  return connector.predicate ? ConditionLowering(code, rule, step, connector.place).truth(*connector.predicate)
                             : Expr();
}

} // namespace lowerc::jil
