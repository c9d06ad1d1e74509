// Every reader gives the result of the clean file, however that was saved and whatever script its names are in.
#include "ir/core/source.h"
#include "tests/support/conversations.h"
#include "tests/support/processes.h"
#include "tests/support/steps.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <zip.h>

namespace lowerc::test {
namespace {

using SavedFiles = std::map<std::string, std::string>;

/// Files in which `§` ends each name, and what a command makes of them.
struct Scene {
  const char* command;
  SavedFiles files;
  /// Those that the command line names.
  std::vector<std::string> given;
  const char* failures;
};

std::vector<Scene> scenesOfEveryReader() {
  const std::string process = R"(<process name="p§" targetNamespace="urn:p" xmlns:t§="urn:t"
      xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
    <import namespace="urn:t" location="s.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
    <partnerLinks><partnerLink name="client§" partnerLinkType="t§:Link§" myRole="shop§"/></partnerLinks>
    <variables><variable name="v§" messageType="t§:Order§"/></variables>
    <sequence><receive partnerLink="client§" operation="buy§" variable="v§" createInstance="yes"/>
      <if><condition>$v§.body§/t§:count§ &gt; 5</condition><empty name="Many§"/></if></sequence></process>)";
  const std::string service = R"(<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:t="urn:t"
      targetNamespace="urn:t" xmlns:link="http://docs.oasis-open.org/wsbpel/2.0/plnktype">
    <types><schema xmlns="http://www.w3.org/2001/XMLSchema"><import namespace="urn:t" schemaLocation="t.xsd"/></schema></types>
    <message name="Order§"><part name="body§" element="t:order§"/></message>
    <portType name="Port§"><operation name="buy§"><input message="t:Order§"/></operation></portType>
    <link:partnerLinkType name="Link§"><link:role name="shop§" portType="t:Port§"/></link:partnerLinkType></definitions>)";
  const SavedFiles ofService = {
      {"p.bpel", process},
      {"s.wsdl", service},
      {"t.xsd", schemaOf(recordElement("order§", "\n<element name='count§' type='int'/>"))},
      {"p.props",
       "property never_: never completed(Many§)\nproperty large§: AG (completed(Many§) -> $v§.body§/count§ > 5)"},
      {"p.scenario", "send client§.buy§(body§/count§ = 6)\nexpect end\n"},
      {"c.wscl", R"(<Conversation initialInteraction="Buy§" finalInteraction="Buy§"><ConversationInteractions>
          <Interaction id="Buy§" interactionType="Receive"><InboundXMLDocument id="Order§"/></Interaction>
          </ConversationInteractions></Conversation>)"},
      {"c.clix", clixOf("<rule id='few§' on:message='Order§'><less op1='$message/count§ + 1' op2='3'/></rule>")},
      {"sent/1.xml", "<order§ xmlns='urn:t'>\n<count§>5</count§></order§>"}};
  const auto only = [&](const std::vector<std::string>& names) {
    SavedFiles files = {{"s.wsdl", service}, {"t.xsd", ofService.at("t.xsd")}};
    for (const std::string& name : names) {
      files[name] = ofService.at(name);
    }
    return files;
  };
  return {
      {"check", only({"p.bpel", "p.props"}), {"p.bpel", "p.props"}, "never_"},
      {"run", only({"p.bpel", "p.scenario"}), {"p.bpel", "p.scenario"}, ""},
      {"run", only({"c.wscl", "c.clix", "sent/1.xml"}), {"s.wsdl", "c.wscl", "c.clix", "sent"}, "run"},
      {"check",
       {{"m.ljx", module(step("sequential", "Main§", leaf("Pay§")))}, {"m.props", "property p: never started(Pay§)"}},
       {"m.ljx", "m.props"},
       "p"},
      {"check",
       {{"u.usage", "nu n§. new(n§) .\n once[ read§(n§) . read§(n§) ]"},
        {"u.policy", "name: once\nstates: a§ b§ c§\nstart: a§\nfinal: c§\ntrans:\n"
                     "a§ -- read§(x§) --> b§\nb§ -- read§(x§) --> c§"}},
       {"u.usage", "u.policy"},
       "once"},
      {"check",
       {{"s.sess", "archetype A§ {\n states a§, b§ a§ -> b§ }\nagent x§: A§ pattern p { y§: A§ at b§ }"}},
       {"s.sess"},
       "p"},
      {"check",
       {{"n.spec", "vars a§ b§\nrules a§ >= 1 -> a§' = a§ - 1, b§' = b§ + 1;\ninit a§ = 2, b§ = 0 target b§ >= 2"}},
       {"n.spec"},
       "target-unreachable"},
      {"check",
       {{"m.ispl",
         "Agent Lamp§ Vars: x§: {on§, off§}; end Vars Actions = {go§};\nProtocol: Other: {go§}; end Protocol\n"
         "Evolution: x§ = on§ if Action = go§; end Evolution end Agent\n"
         "Evaluation lit§ if Lamp§.x§ = on§; end Evaluation InitStates Lamp§.x§ = off§; end InitStates\n"
         "Formulae AF lit§; lit§; end Formulae"}},
       {"m.ispl"},
       "formula-2"},
      {"check",
       {{"m.lir", "lir 1 model m§ object o§ { field b§: bool }\nrule r§ { do o§.b§ := true } query q = AG not o§.b§"}},
       {"m.lir"},
       "q"}};
}

/// Requires the scene's result, and no diagnostic but that of a violation.
void requireResultOf(const Scene& scene, const std::string& ending,
                     const std::function<std::string(const std::string&)>& save, bool hasCapitals = false) {
  const Scratch scratch;
  const auto pathOf = [&](const std::string& name) {
    return "my földer (1)/" + (hasCapitals ? llvm::StringRef(name).upper() : name);
  };
  for (const auto& [name, text] : scene.files) {
    scratch.write(pathOf(name), save(replaceAll(text, "§", ending)));
  }
  std::vector<std::string> arguments = {scene.command};
  for (const std::string& name : scene.given) {
    arguments.push_back(scratch.path(pathOf(name)));
  }
  const Checked checked(arguments);
  INFO(checked.text());
  CHECK(checked.failures() == std::string(scene.failures));
  CHECK(checked.codes() == std::string(scene.files.contains("c.clix") ? "broken-rule" : ""));
}

std::string asUtf16(const std::string& text, bool isBigEndian) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String("\uFEFF" + text, units);
  std::string bytes;
  for (const llvm::UTF16 unit : units) {
    const char low = static_cast<char>(unit);
    const char high = static_cast<char>(unit >> 8U);
    bytes += isBigEndian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

std::string asItIs(const std::string& text) {
  return text;
}

std::string withoutDeclaration(const std::string& text) {
  return text.starts_with("<?xml") ? text.substr(text.find("?>") + 2) : text;
}

TEST_CASE("every reader takes names in any script") {
  for (const Scene& scene : scenesOfEveryReader()) {
    // Persian joins with U+200C, Catalan with a middle dot, and Japanese has wide digits and narrow kana.
    for (const char* ending : {"", "éЖ注ط𠮷", "e\u0301हिं\u200Cl·l１ｶ"}) {
      requireResultOf(scene, ending, asItIs);
    }
  }
}

TEST_CASE("every reader takes a byte-order mark, any line ends, and names of files in capitals") {
  for (const Scene& scene : scenesOfEveryReader()) {
    const auto asOnWindows = [](const std::string& text) { return "\uFEFF" + replaceAll(text, "\n", "\r\n"); };
    requireResultOf(scene, "é", asOnWindows, true);
    requireResultOf(scene, "", [](const std::string& text) { return replaceAll(text, "\n", "\r"); });
    requireResultOf(scene, "", [](const std::string& text) {
      return text.starts_with('<') ? text : replaceAll(text, " ", "\u00A0") + "\uFEFF\n";
    });
  }
}

TEST_CASE("every reader of XML takes its encodings, comments and a DOCTYPE") {
  const std::vector<std::function<std::string(const std::string&)>> ways = {
      [](const std::string& text) { return asUtf16(text, false); },
      [](const std::string& text) { return asUtf16(text, true); },
      [](const std::string& text) {
        return "<?xml version='1.0' encoding='Windows-1252'?>" + replaceAll(text, "š", "\x9A");
      },
      [](const std::string& text) { return "\uFEFF<?xml version='1.0' encoding='Windows-1252'?>" + text; },
      [](const std::string& text) {
        return replaceAll(replaceAll(text, "5</", "<![CDATA[0]]><!-- < -->5</"), "\n", "<!-- a --><?b c?>\n");
      },
      [](const std::string& text) {
        return "<!DOCTYPE a SYSTEM 'none.dtd' [<!-- <!ENTITY u 'no'> ] --><!ENTITY u 'u&r;:'><!ENTITY r "
               "\"r&#110;\">]>" +
               replaceAll(text, "urn:", "&u;");
      }};
  for (const Scene& scene : scenesOfEveryReader()) {
    if (scene.files.begin()->second.starts_with('<')) {
      for (const auto& way : ways) {
        requireResultOf(scene, "š", [&](const std::string& text) {
          // A line end in a tag has no room for a comment.
          return text.starts_with('<') ? way(replaceAll(withoutDeclaration(text), "\"\n", "\"")) : text;
        });
      }
    }
  }
}

std::string firstMessageAbout(const std::string& name, const std::string& bytes) {
  const Scratch scratch;
  const Checked checked({"check", scratch.write(name, bytes)});
  return checked["diagnostics.0.code"] + ": " + checked["diagnostics.0.message"];
}

TEST_CASE("a file that cannot be decoded, or has a stray character, is told why") {
  CHECK(firstMessageAbout("m.ljx", "<?xml version='1.0' encoding='utf-16'?><littlejil/>")
            .starts_with("bad-encoding: the file declares the encoding 'utf-16', but is not saved in it"));
  for (const char* name : {"m.sess", "m.usage", "m.spec", "m.ispl", "m.lir"}) {
    CAPTURE(name);
    CHECK(firstMessageAbout(name, asUtf16("a", false)).ends_with("save it as UTF-8"));
    CHECK(firstMessageAbout(name, asUtf16(" a", true).substr(2)).ends_with("if the file is UTF-16, save it as UTF-8"));
    CHECK(firstMessageAbout(name, "\x1B[1m") == "syntax-error: unexpected control character U+001B");
  }
  CHECK(firstMessageAbout("m.usage", "read（x）") == "syntax-error: unexpected character '（' (U+FF08)");
}

TEST_CASE("a line end in an attribute is a space, unless it is a reference") {
  const std::string steps = step("sequential", "Main", leaf("Pay\r\nbill") + leaf("Pay&#10;bill"));
  const Checked checked = checkSteps(steps, "property p: never started(`Pay bill`)");
  CHECK(checked.events("p").ends_with("started(Pay bill,#2)"));
}

TEST_CASE("a DOCTYPE gives attributes their defaults") {
  const std::string doctype = "<!DOCTYPE process [<!ATTLIST empty note CDATA #IMPLIED\n kind (a | b) #REQUIRED name "
                              "CDATA #FIXED 'Nameless'><!ATTLIST empty name CDATA 'Second'>]>";
  const Checked checked = checkProcess(doctype + shopProcess("<empty name='Own'/><empty/>"),
                                       "property p: completed(Own) precedes started(Nameless)");
  CHECK(checked.failures().empty());
  CHECK(checked.codes().empty());
}

TEST_CASE("no other file is loaded for an entity") {
  const Scratch scratch;
  scratch.write("name.txt", "Main");
  scratch.write("names.dtd", "<!ENTITY e 'Main'>");
  const std::string steps = withoutDeclaration(module(leaf("&e;")));
  for (const std::string doctype :
       {"[<!ENTITY e SYSTEM 'name.txt'>]", "SYSTEM 'names.dtd'", "[<!ENTITY % p SYSTEM 'names.dtd'> %p;]"}) {
    const Checked checked({"check", scratch.write("m.ljx", "<!DOCTYPE littlejil " + doctype + ">" + steps)});
    CHECK(checked["diagnostics.0.message"].starts_with("the entity 'e' has no text in this file"));
  }
  CHECK(firstMessageAbout("m.ljx", "<!DOCTYPE a [<!ENTITY e '<b/>'>]><a>&e;</a>").starts_with("unsupported"));
}

TEST_CASE("an import finds its file in any case, unless two differ only in that") {
  const Scratch scratch;
  const std::string wsdl = ir::readBytes(projectPath("tests/models/shop.wsdl"));
  const auto importing = [&](const std::string& location) {
    return Checked({"lint", scratch.write("a/p.bpel", replaceAll(shopProcess(""), "shop.wsdl", location))});
  };
  scratch.write("Все WSDL/Shop.wsdl", wsdl);
  CHECK(importing("..\\все%20wsdl\\SHOP.WSDL").codes().empty());
  scratch.write("100%25/shop.wsdl", wsdl);
  CHECK(importing("../100%25/shop.wsdl").codes().empty());
  scratch.write("Все WSDL/shop.WSDL", wsdl);
  CHECK(importing("../Все WSDL/Shop.wsdl").codes().empty());
  CHECK(contains(importing("../Все WSDL/shop.wsdl").text(), "which differ only in case"));
}

TEST_CASE("schemas that include and import one another are read once") {
  const Scratch scratch;
  scratch.write("a.xsd",
                schemaOf("<include schemaLocation='sub\\b.xsd'/>" + recordElement("m", "<element ref='t:n'/>")));
  scratch.write("sub/b.xsd", schemaOf("<include schemaLocation='../A.xsd'/><import schemaLocation='./b.xsd'/>"
                                      "<element name='n' type='int'/>"));
  const std::string service = scratch.write("s.wsdl", wsdlReceiving({"m"}, "<include schemaLocation='a.xsd'/>"));
  CHECK(runRecorded({service}, {"<m><n>1</n></m>"}).codes().empty());
  CHECK(runRecorded({service}, {"<m><n>one</n></m>"}).codes() == "invalid-message");
}

TEST_CASE("a stylesheet is found as an import is") {
  const Scratch scratch;
  scratch.write("shop.wsdl", ir::readBytes(projectPath("tests/models/shop.wsdl")));
  scratch.write("my xsl/Sheet.xsl", "<out xmlns:xsl='http://www.w3.org/1999/XSL/Transform' xsl:version='1.0'>x</out>");
  const auto verdictWith = [&](const std::string& sheet) {
    const std::string copy = assign("bpel:doXslTransform('" + sheet + "', $order.body)", "$s");
    return Checked({"check", scratch.write("p.bpel", shopProcess(copy))}).verdict("no-unhandled-fault");
  };
  CHECK(verdictWith("my xsl/other.xsl") == "violated");
  CHECK(verdictWith("my xsl/Sheet.xsl") == "holds");
  CHECK(verdictWith("my%20xsl\\sheet.XSL") == verdictWith("my xsl/Sheet.xsl"));
}

TEST_CASE("a document of a conversation is known by the file of its schema, however that is written") {
  const Scratch scratch;
  scratch.write("xsd/My Types.xsd", schemaOf("<element name='m' type='int'/>"));
  const std::string service =
      scratch.write("s.wsdl", wsdlReceiving({"m"}, "<include schemaLocation='xsd/My%20Types.xsd'/>"));
  const std::string protocol = scratch.write("c.wscl", R"(<Conversation initialInteraction="I" finalInteraction="I">
    <ConversationInteractions><Interaction id="I" interactionType="Receive">
    <InboundXMLDocument id="d" hrefSchema="xsd\my%20types.XSD"/></Interaction></ConversationInteractions></Conversation>)");
  CHECK(runRecorded({service, protocol}, {"<m>1</m>"}).failures().empty());
}

TEST_CASE("a package that was zipped on Windows gives its modules") {
  const Scratch scratch;
  const SavedFiles files = {
      {"Process\\Juliette.XML", "<program entry-point='Main'><import-module name='./my%20steps/Éa.ljx'/></program>"},
      {"Process\\My Steps\\éa.LJX", module(leaf("Main"))}};
  zip_t* archive = zip_open(scratch.path("P.JUL").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, text] : files) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
  }
  zip_close(archive);
  const std::string properties = scratch.write("p.props", "property p: never started(Main)");
  CHECK(Checked({"check", scratch.path("P.JUL"), properties}).failures() == "p");
}

} // namespace
} // namespace lowerc::test
