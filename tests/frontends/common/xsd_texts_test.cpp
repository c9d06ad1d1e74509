// Simple types: which texts are valid, and which are offered as input.
#include "tests/support/schema_trees.h"

namespace lowerc::test::xsd_texts {
namespace {

using ir::Expr;
using Texts = std::vector<std::string>;
using Outcomes = std::set<std::string>;

std::string restricted(const std::string& base, const std::string& facets) {
  return "<restriction base='" + base + "'>" + facets + "</restriction>";
}

std::string elementOf(const std::string& derivation) {
  return "<element name='r'><simpleType>" + derivation + "</simpleType></element>";
}

struct Sample {
  std::string derivation;
  Texts valid;
  Texts invalid;
};

std::vector<Sample> samples() {
  return {
      {restricted("boolean", ""), {"true", "0", " 1\n"}, {"", "TRUE", "2"}},
      {restricted("boolean", "<pattern value='0|1'/>"), {"0", " 1"}, {"true"}},
      {restricted("byte", ""), {"7", "007", "+7", "-128"}, {"128", "7.0", "1e1", "", "7 7"}},
      {restricted("int", "<pattern value='\\d{3}'/>"), {"007", " 123 "}, {"7", "1234"}},
      {restricted("int", "<pattern value='.{3}'/>"), {"+12", " 123"}, {" 7 "}},
      {restricted("int",
                  "<enumeration value='1'/><enumeration value='03'/><enumeration value='9'/><maxExclusive value='9'/>"),
       {"01", "3"},
       {"2", "9"}},
      {restricted("decimal", "<totalDigits value='3'/><fractionDigits value='2'/>"),
       {"9.90", "009.990", "123", "12.3", ".5", "1."},
       {"1234", "12.34", "0.001", "1e1"}},
      {restricted("decimal", "<enumeration value='1.0'/>"), {"1", "1.0", "+01.00"}, {"1.1"}},
      {restricted("double", ""), {"1.0E7", "INF", "-INF", "NaN", " 1 "}, {"inf", "", "1e"}},
      {restricted("float", "<minInclusive value='0'/>"), {"0", "1e2", "INF"}, {"-1", "-INF"}},
      {restricted("string", "<minLength value='1'/><maxLength value='2'/>"),
       {" ", "\xC3\xA9\xC3\xA9"},
       {"", "abc", " a "}},
      {restricted("string", "<enumeration value='A'/>"), {"A"}, {" A"}},
      {restricted("token", "<enumeration value='A'/><enumeration value='B c.'/>"),
       {" A ", "B \n c."},
       {"Bc.", "B cd", ""}},
      {restricted("token", "<length value='3'/>"), {" a  b ", "abc"}, {" a ", "a  bc"}},
      {restricted("token", "<pattern value='a b'/>"), {"a b", " a\t b"}, {"ab"}},
      {restricted("normalizedString", "<pattern value='a b'/>"), {"a b", "a\tb"}, {"a  b", " a b"}},
      {restricted("string", "<whiteSpace value='collapse'/><pattern value='[A-Z]+'/>"), {" AB "}, {"A B"}},
      {restricted("string", "<pattern value='\\d'/>"), {"7", "\xD9\xA3"}, {"a", "\xC3\xA9"}},
      {restricted("string", "<pattern value='[^b]{2,4000}'/>"), {"aa"}, {"\xC3\xA9", "ab"}},
      {restricted("NCName", ""), {"a.b", " \xCE\xB1 "}, {"1a", "a:b", ""}},
      {restricted("hexBinary", "<enumeration value='0A'/>"), {"0A", "0a"}, {"0B"}},
      {restricted("hexBinary", "<maxLength value='1'/>"), {"", "ff"}, {"f", "ffff"}},
      {restricted("base64Binary", "<length value='2'/>"), {"AAA="}, {"?AA="}},
      {restricted("base64Binary", ""), {"", "AAAA\nAA= = "}, {"AA", "AAAA A"}},
      {restricted("date", ""),
       {"2024-02-29", "2000-02-29Z", "12024-01-31+14:00"},
       {"2023-02-29", "1900-02-29", "2024-04-31", "2024-01-01+14:30"}},
      {restricted("date", "<minExclusive value='2020-06-15'/>"),
       {"2020-06-16", "2021-01-01Z"},
       {"2020-05-31", "1999-12-31Z"}},
      {restricted("date", "<enumeration value='2020-06-15'/>"), {"2020-06-15"}, {"2020-06-16", "2020-06-15Z"}},
      {restricted("dateTime", ""),
       {"2024-01-01T24:00:00", "2024-01-01T10:00:00.5-05:00"},
       {"2024-01-01", "2024-01-01T25:00:00"}},
      {restricted("duration", "<minInclusive value='PT0S'/>"), {"PT0S", "P1Y2M", "PT1.5S"}, {"P", "PT", "P1S", "-P1D"}},
      {restricted("gMonthDay", ""), {"--02-29"}, {"--02-30"}},
      {"<list itemType='boolean'/>", {"", " true  0 "}, {"true yes"}},
      {"<list itemType='int'/>", {"", "1 200"}, {"1 a"}},
      {"<restriction><simpleType><list itemType='NCName'/></simpleType><length value='2'/></restriction>",
       {"a  b "},
       {"a", "a b c", "a 1"}},
      {"<union memberTypes='positiveInteger boolean'/>", {"+7", "false", "0"}, {"-1", "no"}},
  };
}

TEST_CASE("a text is valid or not alike as a constant, as a value of a variable and as input") {
  for (const Sample& sample : samples()) {
    CAPTURE(sample.derivation);
    TestSchema schema(elementOf(sample.derivation));
    ListedChoices choices;
    const Expr text = choices.choose("text", ir::Sort::string());
    const Expr isValid = xml::isValidText({text}, schema.element().text.value_or(xml::SimpleType()), {}, choices);
    const TestInput input(schema, {});
    const Expr offered = input.tree->text(xml::Use::Spelling).value;
    for (const std::string& each : llvm::concat<const std::string>(sample.valid, sample.invalid)) {
      CAPTURE(each);
      const bool expected = llvm::is_contained(sample.valid, each);
      CHECK(validityOfDocument(schema, "<r>" + each + "</r>") == (expected ? "valid" : "invalid"));
      CHECK(choices.outcomes({isValid}, {each}) == Outcomes{expected ? "true" : "false"});
      CHECK(input.choices.outcomes({offered}, {each}).contains(each) == expected);
    }
  }
}

TEST_CASE("libxml2 agrees on the valid texts") {
  for (const Sample& sample : samples()) {
    CAPTURE(sample.derivation);
    const TestSchema schema(elementOf(sample.derivation));
    Texts files;
    for (const std::string& each : sample.valid) {
      files.push_back(schema.scratch.write(std::to_string(files.size()) + ".xml", "<r xmlns='urn:t'>" + each + "</r>"));
    }
    CHECK(passesXmllint(schema.path, files));
  }
}

TEST_CASE("every use is offered some text, and only valid ones") {
  for (const Sample& sample : samples()) {
    CAPTURE(sample.derivation);
    TestSchema schema(elementOf(sample.derivation));
    Texts texts = {"1", "0", "9.9", "true", "A", "a b"};
    llvm::append_range(texts, llvm::concat<const std::string>(sample.valid, sample.invalid));
    llvm::append_range(texts, Texts{"AB", "a"});
    for (const xml::Use use :
         {xml::Use::Emptiness, xml::Use::Copy, xml::Use::Truth, xml::Use::Number, xml::Use::TypedValue}) {
      CAPTURE(static_cast<int>(use));
      for (const bool keepsString : {false, true}) {
        const TestInput input(schema, {.keepsString = keepsString});
        const Outcomes offered = input.choices.outcomes({input.tree->text(use).value}, texts);
        CHECK(!offered.empty());
        CHECK((use >= xml::Use::Truth || input.choices.guesses == 0));
        if (input.choices.guesses == 0) {
          for (const std::string& each : offered) {
            CAPTURE(each);
            CHECK(validityOfDocument(schema, "<r>" + each + "</r>") == "valid");
          }
        }
      }
    }
  }
}

Outcomes offeredFor(const std::string& declaration, xml::Use use, const Texts& texts) {
  TestSchema schema(declaration);
  const TestInput input(schema, {});
  return input.choices.outcomes({input.tree->text(use).value}, texts);
}

TEST_CASE("other spellings are offered only where a text is read as a string") {
  const Texts numerals = {"7", "007", "+7", "", "NaN", "INF"};
  CHECK(offeredFor("<element name='r' type='int'/>", xml::Use::TypedValue, numerals) == Outcomes{"7"});
  CHECK(offeredFor("<element name='r' type='int'/>", xml::Use::Spelling, numerals) == Outcomes{"7", "007", "+7"});
  CHECK(offeredFor("<element name='r' type='boolean'/>", xml::Use::Number, {"1", "true"}) == Outcomes{"1", "true"});
  CHECK(offeredFor("<element name='r' type='double'/>", xml::Use::Number, numerals) == Outcomes{"7", "NaN"});
  CHECK(offeredFor("<element name='r' type='double'/>", xml::Use::TypedValue, numerals) == Outcomes{"7", "NaN", "INF"});
}

TEST_CASE("a closer look at a truth value loses no spelling") {
  const Texts words = {"1", "true"};
  for (const xml::Use use : {xml::Use::Number, xml::Use::TypedValue, xml::Use::Spelling}) {
    CHECK(offeredFor("<element name='r' type='boolean'/>", use, words) == Outcomes{"1", "true"});
    CHECK(offeredFor(elementOf("<union memberTypes='boolean date'/>"), use, words) == Outcomes{"1", "true"});
  }
  CHECK(offeredFor("<element name='r' type='boolean'/>", xml::Use::Truth, words) == Outcomes{"false", "true"});
}

TEST_CASE("an element with a default or fixed value, or that may be nil, may be empty") {
  for (const std::string attribute : {"default='7'", "fixed='7'", "nillable='true'"}) {
    CHECK(offeredFor("<element name='r' type='int' " + attribute + "/>", xml::Use::Number, {"7", "", "x"}) ==
          Outcomes{"7", ""});
  }
  CHECK(offeredFor("<element name='r' type='int' fixed='7'/>", xml::Use::Number, {"7", "8"}) == Outcomes{"7"});
}

TEST_CASE("a number is valid as its plain spelling is") {
  const auto outcomesFor = [](const std::string& derivation) {
    TestSchema schema(elementOf(derivation));
    ListedChoices choices;
    const Expr number = choices.choose("number", ir::Sort::decimal());
    const Expr isValid = xml::isValidText({number}, schema.element().text.value_or(xml::SimpleType()), {}, choices);
    return choices.outcomes({number, isValid}, {"1", "1.5", "300"});
  };
  CHECK(outcomesFor(restricted("byte", "")) == Outcomes{"1 true", "1.5 false", "300 false"});
  CHECK(outcomesFor(restricted("boolean", "")) == Outcomes{"1 true", "1.5 false", "300 false"});
  CHECK(outcomesFor(restricted("string", "<length value='3'/>")) == Outcomes{"1 false", "1.5 true", "300 true"});
}

TEST_CASE("a guessed text is valid whatever is guessed, and assumes nothing") {
  TestSchema schema(elementOf(restricted("int", "<minInclusive value='5'/><maxInclusive value='6'/>")));
  ListedChoices choices;
  const xml::Lexical text = xml::approximateValidText(schema.element().text.value_or(xml::SimpleType()),
                                                      xml::Use::Number, false, {}, choices);
  CHECK(choices.assumed.empty());
  CHECK(choices.outcomes({text.value}, {"4", "5", "6", "7"}) == Outcomes{"5", "6"});
}

TEST_CASE("a facet that is not understood makes a text approximate only where it is tested") {
  for (const std::string facet : {"<pattern value='(?i)a'/>", "<assertion test='$value = 1'/>"}) {
    TestSchema schema(elementOf(restricted("string", facet)));
    TestInput copied(schema, {});
    copied.tree->text(xml::Use::Copy);
    CHECK(copied.choices.guesses == 0);
    TestInput tested(schema, {});
    tested.tree->text(xml::Use::Spelling);
    CHECK(tested.choices.guesses == 1);
    CHECK(validityOfDocument(schema, "<r>A</r>") == "unknown");
  }
}

TEST_CASE("only a value that a double cannot stand for may round") {
  const auto mayRound = [](const std::string& derivation) {
    TestSchema schema(elementOf(derivation));
    return TestInput(schema, {}).tree->text(xml::Use::Number).mayRound;
  };
  CHECK(mayRound(restricted("decimal", "<maxExclusive value='1'/>")));
  CHECK(mayRound(restricted("long", "<enumeration value='9007199254740993'/>")));
  CHECK(!mayRound(restricted("decimal", "<minExclusive value='0'/>")));
  CHECK(!mayRound(restricted("decimal", "<maxExclusive value='1'/><fractionDigits value='2'/>")));
  CHECK(!mayRound(restricted("long", "<minExclusive value='5'/>")));
}

} // namespace
} // namespace lowerc::test::xsd_texts
