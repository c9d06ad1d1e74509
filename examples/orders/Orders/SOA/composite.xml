<?xml version="1.0" encoding="UTF-8"?>
<composite name="Orders" xmlns="http://xmlns.oracle.com/sca/1.0" xmlns:ui="http://xmlns.oracle.com/soa/designer/">
  <import namespace="urn:example:orders" location="WSDLs/orders.wsdl" importType="wsdl"/>
  <service name="orders_ep" ui:wsdlLocation="WSDLs/orders.wsdl">
    <interface.wsdl interface="urn:example:orders#wsdl.interface(Ordering)"/>
    <binding.ws port="urn:example:orders#wsdl.endpoint(orders_ep/Ordering)"/>
  </service>
  <component name="PlaceOrder" version="2.0">
    <implementation.bpel src="BPEL/PlaceOrder.bpel"/>
    <componentType>
      <service name="client" ui:wsdlLocation="WSDLs/orders.wsdl">
        <interface.wsdl interface="urn:example:orders#wsdl.interface(Ordering)"/>
      </service>
      <reference name="credit" ui:wsdlLocation="WSDLs/orders.wsdl">
        <interface.wsdl interface="urn:example:orders#wsdl.interface(Credit)"/>
      </reference>
      <reference name="bank" ui:wsdlLocation="WSDLs/orders.wsdl">
        <interface.wsdl interface="urn:example:orders#wsdl.interface(Payments)"/>
      </reference>
    </componentType>
  </component>
  <component name="CheckCredit" version="2.0">
    <implementation.bpel src="BPEL/CheckCredit.bpel"/>
    <componentType>
      <service name="client" ui:wsdlLocation="WSDLs/orders.wsdl">
        <interface.wsdl interface="urn:example:orders#wsdl.interface(Credit)"/>
      </service>
    </componentType>
    <property name="bpel.preference.mode">strict</property>
  </component>
  <reference name="Bank" ui:wsdlLocation="WSDLs/orders.wsdl">
    <interface.wsdl interface="urn:example:orders#wsdl.interface(Payments)"/>
    <binding.ws port="urn:example:orders#wsdl.endpoint(Bank/Payments)"/>
  </reference>
  <wire>
    <source.uri>orders_ep</source.uri>
    <target.uri>PlaceOrder/client</target.uri>
  </wire>
  <wire>
    <source.uri>PlaceOrder/credit</source.uri>
    <target.uri>CheckCredit/client</target.uri>
  </wire>
  <wire>
    <source.uri>PlaceOrder/bank</source.uri>
    <target.uri>Bank</target.uri>
  </wire>
</composite>
