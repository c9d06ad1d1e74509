#include "tests/support/steps.h"

#include <random>

namespace lowerc::test {
namespace {

class ProcessMaker {
public:
  explicit ProcessMaker(unsigned seed) : random_(seed) {}

  JilProcess run() {
    add(0);
    return process_;
  }

  bool oneIn(unsigned count) { return random_() % count == 0; }
  std::string oneOf(const std::vector<std::string>& words) { return words[random_() % words.size()]; }

private:
  std::string exception() { return oneOf({"E", "E", "F", "G"}); }

  void link(int owner, JilStep::Link made, int depth) {
    made.declares = !oneIn(7);
    made.step = made.declares ? add(depth + 1) : static_cast<int>(random_() % process_.size());
    process_[owner].links.push_back(made);
  }

  int add(int depth) {
    const int id = static_cast<int>(process_.size());
    process_.push_back({"S" + std::to_string(id)});
    const bool isLeaf = depth > 0 && (depth >= 3 || id > 7 || !oneIn(3));
    for (const char* role : {"pre", "post"}) {
      if (depth < 3 && oneIn(8)) {
        link(id, {role}, 2);
      }
    }
    if (isLeaf) {
      while (oneIn(2)) {
        process_[id].exceptions.push_back(exception());
      }
      process_[id].hasDeadline = oneIn(10);
      return id;
    }
    process_[id].kind = oneOf({"sequential", "sequential", "parallel", "parallel", "choice", "try"});
    const std::vector<std::pair<int, int>> cardinalities = {{0, 1}, {2, 2}, {1, 2}, {0, 2}, {0, JilStep::unbounded}};
    for (unsigned count = oneIn(15) ? 0 : 2 + random_() % 4 / 3; count > 0; --count) {
      const auto [lower, upper] = oneIn(5) ? cardinalities[random_() % cardinalities.size()] : std::pair(1, 1);
      link(id, {"sub", -1, true, lower, upper}, depth);
    }
    while (!oneIn(2) || oneIn(4)) {
      const JilStep::Link made{.role = oneOf({"continue", "continue", "complete", "restart", "rethrow"}),
                               .exception = oneIn(6) ? oneOf({"NoMoreAlternatives", "DeadlineExpired"}) : exception()};
      if (oneIn(2)) {
        link(id, made, 2);
      } else {
        process_[id].links.push_back(made);
      }
    }
    return id;
  }

  std::mt19937 random_;
  JilProcess process_;
};

std::string declarationOf(const JilProcess& process, const JilStep& own) {
  std::string inside = own.hasDeadline ? declare("local-parameter", "deadline") : "";
  for (const std::string& each : own.exceptions) {
    inside += throws(each);
  }
  for (const JilStep::Link& link : own.links) {
    const std::string child = link.step < 0   ? ""
                              : link.declares ? declarationOf(process, process[link.step])
                                              : reference(process[link.step].name);
    inside += link.isHandler()     ? handler(link.exception, link.role, child)
              : link.role == "sub" ? counted(link.lower, link.upper, child)
                                   : requisite(link.role, child);
  }
  return step(own.kind, own.name, inside);
}

} // namespace

JilProcess randomProcess(unsigned seed) {
  return ProcessMaker(seed).run();
}

std::string randomOrderings(const JilProcess& process, unsigned seed) {
  ProcessMaker dice(seed);
  std::vector<std::string> names;
  for (const JilStep& each : process) {
    names.push_back(each.name);
  }
  const auto event = [&](const std::string& name, const std::string& instance) {
    return dice.oneOf({"posted", "starting", "started", "started", "completing", "completed", "completed", "terminated",
                       "retracted", "optedout"}) +
           "(" + name + instance + ")";
  };
  const auto any = [&] { return event(dice.oneOf(names), ""); };
  const auto scope = [&] {
    const std::string opening = any();
    const std::string closing = any();
    return dice.oneOf({"", "", " before " + closing, " after " + opening, " between " + opening + " and " + closing,
                       " after " + opening + " until " + closing});
  };
  std::string text;
  for (const char* form : {" precedes ", " responds to "}) {
    text += "property p" + std::to_string(text.size()) + ": " + any() + form;
    text += any();
    text += scope() + "\n";
  }
  const std::string one = dice.oneOf(names);
  text += "property own(i): " + event(one, ", i") + dice.oneOf({" precedes ", " responds to "});
  text += event(one, ", i") + "\n";
  text += "property apart(i, j) where i != j: never started(" + one + ", j) after started(" + one + ", i) until " +
          event(one, ", i") + "\n";
  if (dice.oneIn(3)) {
    text += "assume plain: never " + any() + " after ";
    text += any() + "\n";
  } else if (const JilStep& last = process.back(); dice.oneIn(2) && last.links.empty()) {
    text += "assume lock(i): never posted(" + one + ") after started(" + last.name + ", i) until completed(" +
            last.name + ", i)\n";
  }
  return text;
}

std::string ljxOf(const JilProcess& process) {
  return module(declarationOf(process, process.front()));
}

std::string step(const std::string& kind, const std::string& name, const std::string& inside) {
  return "\n<step-declaration kind='" + kind + "' name='" + name + "'>" + inside + "</step-declaration>";
}

std::string leaf(const std::string& name, const std::string& inside) {
  return step("leaf", name, inside);
}

std::string reference(const std::string& name) {
  return "\n<step-reference target='" + name + "'/>";
}

std::string object(const std::string& type, const std::string& fields) {
  return "<external-object encoding='odesc'><aggregate type='" + type + "'>" + fields +
         "</aggregate></external-object>";
}

std::string declare(const std::string& kind, const std::string& name, const std::string& value) {
  return "<interface-decl kind='" + kind + "' name='" + name + "'>" + value + "</interface-decl>";
}

std::string throws(const std::string& type) {
  return declare("exception", "", object(type));
}

std::string connector(const std::string& role, const std::string& inside) {
  return "\n<connector>" + role + inside + "</connector>";
}

std::string substep(const std::string& inside) {
  return connector("<substep-connector/>", inside);
}

std::string counted(int lower, int upper, const std::string& inside, const std::string& control) {
  return connector("<substep-connector><cardinality lower-bound='" + std::to_string(lower) + "' upper-bound='" +
                       std::to_string(upper) + "'>" + control + "</cardinality></substep-connector>",
                   inside);
}

std::string guarded(const std::string& predicate, const std::string& inside) {
  return counted(1, 1, inside, "<predicate-expression expression='" + predicate + "'/>");
}

std::string requisite(const std::string& when, const std::string& inside) {
  return connector("<requisite-connector pre-or-post='" + when + "'/>", inside);
}

std::string handler(const std::string& type, const std::string& continuation, const std::string& inside) {
  return connector("<handler-connector continuation-action='" + continuation + "'>" +
                       (type.starts_with('<') ? type : object(type)) + "</handler-connector>",
                   inside);
}

std::string bound(const std::string& inChild, const std::string& kind, const std::string& other) {
  const std::string how = kind == "constant" ? "<constant-binding>" + other + "</constant-binding>"
                          : kind.starts_with("co")
                              ? "<scope-binding kind='" + kind + "' name-in-parent='" + other + "'/>"
                              : "<channel-binding kind='" + kind + "' channel-name='" + other + "'/>";
  return "<binding name-in-child='" + inChild + "'>" + how + "</binding>";
}

std::string module(const std::string& inside) {
  return "<littlejil><module>" + inside + "</module></littlejil>\n";
}

Checked checkSteps(const std::string& steps, const std::string& properties, const std::vector<std::string>& options) {
  const Scratch scratch;
  std::vector<std::string> arguments = {"check", scratch.write("m.ljx", module(steps))};
  if (!properties.empty()) {
    arguments.push_back(scratch.write(properties.starts_with("name:") ? "m.policy" : "m.props", properties));
  }
  arguments.insert(arguments.end(), options.begin(), options.end());
  return Checked(arguments);
}

} // namespace lowerc::test
