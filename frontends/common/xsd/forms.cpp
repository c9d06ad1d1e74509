// The forms in which the values of XML Schema's built-in types are written.
#include "frontends/common/xml/schema.h"
#include "frontends/common/xsd/patterns.h"

namespace lowerc::xml {

namespace {

using Forms = std::map<std::string, std::string>;

Forms calendarForms() {
  const std::string zone = R"((Z|[+\-](0[0-9]|1[0-3]):[0-5][0-9]|[+\-]14:00)?)";
  const std::string year = "([1-9][0-9]{3,}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])";
  const std::string month = "(0[1-9]|1[0-2])";
  const std::string day = month + "-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31";
  const std::string multipleOfFour = "(0[48]|[2468][048]|[13579][26])";
  const std::string leapYear =
      "(([1-9][0-9]*)?[0-9]{2}" + multipleOfFour + "|([1-9][0-9]*)?" + multipleOfFour + "00|[1-9][0-9]*0000)";
  const std::string date = "-?(" + year + "-(" + day + ")|" + leapYear + "-02-29)";
  const std::string time = R"((([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]+)?|24:00:00(\.0+)?))";
  const std::string seconds = R"([0-9]+(\.[0-9]+)?S)";
  const std::string hours = "T([0-9]+H([0-9]+M)?(" + seconds + ")?|[0-9]+M(" + seconds + ")?|" + seconds + ")";
  return {{"date", date + zone},
          {"time", time + zone},
          {"dateTime", date + "T" + time + zone},
          {"duration", "-?P(([0-9]+Y([0-9]+M)?([0-9]+D)?|[0-9]+M([0-9]+D)?|[0-9]+D)(" + hours + ")?|" + hours + ")"},
          {"gYear", "-?" + year + zone},
          {"gYearMonth", "-?" + year + "-" + month + zone},
          {"gMonth", "--" + month + zone},
          {"gDay", "---(0[1-9]|[12][0-9]|3[01])" + zone},
          {"gMonthDay", "--(" + day + "|02-29)" + zone}};
}

std::map<std::string, Pattern> readForms() {
  const std::string name = R"([\i-[:]][\c-[:]]*)";
  const std::string decimal = R"([+\-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))";
  const std::string floating = decimal + R"(([eE][+\-]?[0-9]+)?|-?INF|NaN)";
  Forms forms = {{"boolean", "true|false|1|0"},
                 {"decimal", decimal},
                 {"integer", R"([+\-]?[0-9]+)"},
                 {"float", floating},
                 {"double", floating},
                 {"language", "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*"},
                 {"Name", R"(\i\c*)"},
                 {"NMTOKEN", R"(\c+)"},
                 {"NMTOKENS", R"(\c+( \c+)*)"},
                 {"NCName", name},
                 {"IDREFS", name + "( " + name + ")*"},
                 {"ENTITIES", name + "( " + name + ")*"},
                 {"QName", name + "(:" + name + ")?"},
                 {"NOTATION", name + "(:" + name + ")?"},
                 {"hexBinary", "([0-9a-fA-F]{2})*"},
                 {"base64Binary", "([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=|[A-Za-z0-9+/][AQgw]==)?"}};
  forms.merge(calendarForms());
  std::map<std::string, Pattern> patterns;
  for (const auto& [builtIn, form] : forms) {
    patterns.emplace(builtIn, parsePattern(form, {}));
  }
  return patterns;
}

} // namespace

const Pattern* formOf(const std::string& builtIn) {
  static const std::map<std::string, Pattern> forms = readForms();
  if (forms.contains(builtIn)) {
    return &forms.at(builtIn);
  }
  return builtIn.empty() ? nullptr : formOf(builtInBaseOf(builtIn));
}

} // namespace lowerc::xml
