#include "frontends/bpel/read/project/project.h"

namespace lowerc::bpel {

namespace {

constexpr const char* runtimeFaults = R"(<definitions targetNamespace="http://schemas.oracle.com/bpel/extension"
    xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
  <message name="RuntimeFaultMessage">
    <part name="code" type="xsd:string"/>
    <part name="summary" type="xsd:string"/>
    <part name="detail" type="xsd:string"/>
  </message>
</definitions>)";

// Nothing defines `rest`, so whatever else a task holds is unknown. A task that expires may have no outcome.
constexpr const char* task = R"(<schema targetNamespace="http://xmlns.oracle.com/bpel/workflow/task"
    xmlns="http://www.w3.org/2001/XMLSchema" xmlns:t="http://xmlns.oracle.com/bpel/workflow/task"
    elementFormDefault="qualified">
  <element name="task"><complexType><sequence>
    <group ref="t:rest"/>
    <element name="systemAttributes"><complexType><sequence>
      <element name="outcome" type="string" minOccurs="0" isUnsure="true"/>
      <element name="state" type="string"/>
      <element name="taskId" type="string"/>
      <group ref="t:rest"/>
    </sequence></complexType></element>
    <group ref="t:rest"/>
  </sequence></complexType></element>
</schema>)";

constexpr const char* taskService = R"(<definitions targetNamespace="http://xmlns.oracle.com/bpel/workflow/taskService"
    xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:xsd="http://www.w3.org/2001/XMLSchema"
    xmlns:plnk="http://docs.oasis-open.org/wsbpel/2.0/plnktype"
    xmlns:s="http://xmlns.oracle.com/bpel/workflow/taskService" xmlns:t="http://xmlns.oracle.com/bpel/workflow/task">
  <types>
    <xsd:schema targetNamespace="http://xmlns.oracle.com/bpel/workflow/taskService" elementFormDefault="qualified">
      <xsd:import namespace="http://xmlns.oracle.com/bpel/workflow/task"
                  schemaLocation="oramds:/soa/shared/workflow/WorkflowTask.xsd"/>
      <xsd:complexType name="WithTask">
        <xsd:sequence><xsd:group ref="s:rest"/><xsd:element ref="t:task"/></xsd:sequence>
      </xsd:complexType>
      <xsd:element name="initiateTask" type="s:WithTask"/>
      <xsd:element name="initiateTaskResponse" type="s:WithTask"/>
      <xsd:element name="reinitiateTask" type="s:WithTask"/>
      <xsd:element name="reinitiateTaskResponse" type="s:WithTask"/>
    </xsd:schema>
  </types>
  <message name="taskMessage"><part name="payload" element="t:task"/></message>
  <message name="initiateTaskMessage"><part name="payload" element="s:initiateTask"/></message>
  <message name="initiateTaskResponseMessage"><part name="payload" element="s:initiateTaskResponse"/></message>
  <message name="reinitiateTaskMessage"><part name="payload" element="s:reinitiateTask"/></message>
  <message name="reinitiateTaskResponseMessage"><part name="payload" element="s:reinitiateTaskResponse"/></message>
  <portType name="TaskService">
    <operation name="initiateTask">
      <input message="s:initiateTaskMessage"/>
      <output message="s:initiateTaskResponseMessage"/>
    </operation>
    <operation name="reinitiateTask">
      <input message="s:reinitiateTaskMessage"/>
      <output message="s:reinitiateTaskResponseMessage"/>
    </operation>
  </portType>
  <portType name="TaskServiceCallback">
    <operation name="onTaskCompleted"><input message="s:taskMessage"/></operation>
  </portType>
  <plnk:partnerLinkType name="TaskService">
    <plnk:role name="TaskService" portType="s:TaskService"/>
    <plnk:role name="TaskServiceCallbackListener" portType="s:TaskServiceCallback"/>
  </plnk:partnerLinkType>
</definitions>)";

} // namespace

std::vector<xml::QName> runtimeFaultsOfService(const xml::QName& partnerLinkType) {
  const std::string space = "http://xmlns.oracle.com/bpel/workflow/taskService";
  if (partnerLinkType != xml::QName{space, "TaskService"}) {
    return {};
  }
  return {{space, "operationErroredFault"}, {space, "staleObjectFault"}};
}

void supplyDefinitionsOfOracle(xml::Library& library) {
  library.supply("RuntimeFault.wsdl", {runtimeFaults});
  library.supply("WorkflowTask.xsd", {.text = task, .isPartial = true});
  library.supply("TaskServiceInterface.wsdl", {.text = taskService, .isPartial = true});
}

} // namespace lowerc::bpel
