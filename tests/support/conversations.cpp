#include "tests/support/conversations.h"

#include <llvm/Support/Program.h>

#include <fstream>
#include <iostream>

namespace lowerc::test {

std::string schemaOf(const std::string& declarations) {
  return R"(<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:t" targetNamespace="urn:t")"
         R"( elementFormDefault="qualified">)" +
         declarations + "</schema>";
}

std::string wsdlReceiving(const std::vector<std::string>& elements, const std::string& schema) {
  std::string messages;
  std::string operations;
  for (const std::string& name : elements) {
    messages += replaceAll("<message name='%'><part name='body' element='t:%'/></message>\n", "%", name);
    operations += replaceAll("<operation name='%'><input message='t:%'/></operation>\n", "%", name);
  }
  return "<definitions xmlns='http://schemas.xmlsoap.org/wsdl/' xmlns:t='urn:t' targetNamespace='urn:t'>\n<types>" +
         schemaOf(schema) + "</types>\n" + messages + "<portType name='port'>\n" + operations +
         "</portType></definitions>";
}

std::string recordElement(const std::string& name, const std::string& particles, const std::string& attributes) {
  return "<element name='" + name + "'><complexType><sequence>" + particles + "</sequence>" + attributes +
         "</complexType></element>";
}

std::string clixOf(const std::string& rules) {
  return "<rules xmlns:on='urn:lowerc:conversation'>\n" + rules + "</rules>";
}

Checked runRecorded(std::vector<std::string> files, const std::vector<std::string>& messages) {
  const Scratch recording;
  for (std::size_t index = 0; index < messages.size(); ++index) {
    std::string text = messages[index];
    if (!contains(text, "xmlns=")) {
      text.insert(text.find_first_of(" />"), " xmlns='urn:t' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'");
    }
    recording.write(std::to_string(index + 1) + ".xml", text);
  }
  files.insert(files.begin(), "run");
  files.push_back(recording.path(""));
  return Checked(files);
}

bool passesXmllint(const std::string& schemaFile, const std::vector<std::string>& files) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("xmllint");
  REQUIRE_MESSAGE(static_cast<bool>(program), "install libxml2-utils");
  std::vector<llvm::StringRef> arguments = {"xmllint", "--nonet", "--noout", "--schema", schemaFile};
  arguments.insert(arguments.end(), files.begin(), files.end());
  const Scratch scratch;
  const std::string log = scratch.path("log");
  const int status =
      llvm::sys::ExecuteAndWait(*program, arguments, llvm::None, {llvm::None, llvm::None, llvm::StringRef(log)});
  if (status != 0) {
    std::cerr << std::ifstream(log).rdbuf();
  }
  return status == 0;
}

} // namespace lowerc::test
