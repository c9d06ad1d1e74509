#include "frontends/registry.h"
#include "ir/core/diagnostics.h"
#include "tools/lowerc/cli/option_table.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::driver {

namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

constexpr const char* purpose = "verify and translate service and process models";

std::string aboutFiles() {
  std::string text = "The files form one model: ";
  std::vector<std::string> single;
  for (const frontends::Frontend& frontend : frontends::registry()) {
    if (frontend.composes) {
      text += frontend.filesInHelp + ", ";
    } else {
      llvm::append_range(single, frontend.extensions);
    }
  }
  return text + "or an " + alternatives(single) +
         " model; and any .props and .policy files. 'run' also takes a .scenario, a .json report to replay, or a "
         "folder of messages.";
}

Rows synopses() {
  Rows rows;
  for (const CommandEntry& each : commandTable()) {
    rows.emplace_back("lowerc " + each.name + " " + each.operands, each.help);
  }
  rows.emplace_back("lowerc --emit=KIND FILE...", "translate");
  return rows;
}

Rows examples() {
  return {{"lowerc check loan.bpel loan.props", "a process against its properties"},
          {"lowerc check loan.bpel loan.props --format=html -o loan.html", "the same as a page, with a stepper"},
          {"lowerc check shop.bpel client.bpel --bound instances=2", "two processes together"},
          {"lowerc check crossing.ispl --show-strategies", "in place of MCMAS"},
          {"lowerc check --each processes/ --write-baseline known.json", "accept what is wrong today"},
          {"lowerc check --each processes/ --baseline known.json --format=sarif", "then fail only on what is new"},
          {"lowerc run loan.bpel --interactive", "step through it by hand"},
          {"lowerc --emit=ispl loan.bpel loan.props -o loan.ispl", "translate for MCMAS"},
          {"lowerc --emit=ir loan.bpel", "see the translation"}};
}

Rows statuses() {
  return {{"0", "success, and every property holds"},
          {"1", "a property is violated, lint has found an error, or a run does not go as written"},
          {"2", "a bad command line, or input that cannot be read or is not supported"},
          {"3", "none is violated, but one is bounded or unknown, or the work was interrupted"}};
}

Rows rowsOf(const OptionGroup& group) {
  Rows rows;
  for (const OptionEntry& each : group.options) {
    const std::string words = each.words.empty() ? "" : ". One of " + ir::join(each.words, ", ");
    rows.emplace_back(each.name + (each.value.empty() ? "" : " " + each.value),
                      each.help + words + (each.isRepeatable ? ". Repeatable" : ""));
  }
  return rows;
}

/// Continues a line that is `indent` long already.
std::string wrapped(const std::string& text, std::size_t indent) {
  constexpr std::size_t width = 100;
  std::string lines;
  std::size_t column = indent;
  for (const llvm::StringRef word : llvm::split(text, ' ')) {
    if (column > indent) {
      const bool fits = column + 1 + word.size() <= width;
      lines += fits ? " " : "\n" + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    lines += word;
    column += word.size();
  }
  return lines + "\n";
}

std::string inColumns(const Rows& rows, std::size_t indent) {
  std::string text;
  for (const auto& [left, right] : rows) {
    text += "  " + left + std::string(indent - std::min(indent - 1, left.size() + 2), ' ') + wrapped(right, indent);
  }
  return text;
}

std::string inRoff(const std::string& text) {
  std::string escaped = "\\&";
  for (const char each : text) {
    escaped += each == '-' ? "\\-" : std::string{each};
  }
  return escaped + "\n";
}

std::string taggedParagraphs(const Rows& rows) {
  std::string text;
  for (const auto& [tag, body] : rows) {
    text += ".TP\n.B " + inRoff(tag) + inRoff(body);
  }
  return text;
}

} // namespace

std::string alternatives(std::vector<std::string> words) {
  const std::string last = words.back();
  words.pop_back();
  return words.empty() ? last : ir::join(words, ", ") + " or " + last;
}

std::string helpText() {
  std::string text =
      std::string("lowerc: ") + purpose + "\n\n" + inColumns(synopses(), 34) + "\n" + wrapped(aboutFiles(), 0);
  for (const OptionGroup& group : optionTable()) {
    text += "\n" + group.title + ":\n" + inColumns(rowsOf(group), 28);
  }
  text += "\nExamples:\n";
  for (const auto& [command, why] : examples()) {
    text += "  # " + why + "\n  " + command + "\n";
  }
  return text + "\nExit status:\n" + inColumns(statuses(), 5);
}

std::string manPage() {
  std::string text = ".TH LOWERC 1 \"\" \"lowerc " LOWERC_VERSION "\" \"User Commands\"\n.SH NAME\nlowerc \\- " +
                     std::string(purpose) + "\n.SH SYNOPSIS\n" + taggedParagraphs(synopses()) + ".SH DESCRIPTION\n" +
                     inRoff(aboutFiles()) + ".PP\n" +
                     inRoff("Each property gets a verdict: holds, violated, bounded or unknown. A violation comes with "
                            "a run in source steps wherever one run can show it.") +
                     ".SH OPTIONS\n";
  for (const OptionGroup& group : optionTable()) {
    text += ".SS " + inRoff(group.title) + taggedParagraphs(rowsOf(group));
  }
  return text + ".SH EXIT STATUS\n" + taggedParagraphs(statuses()) + ".SH ENVIRONMENT\n" +
         taggedParagraphs({{"NO_COLOR", "If it is not empty, a terminal gets no colour either."}}) + ".SH EXAMPLES\n" +
         taggedParagraphs(examples()) + ".SH SEE ALSO\n" +
         inRoff("The manual and the examples are in share/doc/lowerc, beside the folder of the program.");
}

} // namespace lowerc::driver
