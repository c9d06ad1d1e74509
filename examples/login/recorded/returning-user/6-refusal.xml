<?xml version="1.0" encoding="UTF-8"?>
<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
  <soap:Body>
    <soap:Fault>
      <faultcode>soap:Client</faultcode>
      <faultstring>The login has failed.</faultstring>
      <detail>
        <refusal xmlns="urn:example:login">
          <reason>unknown name or wrong password</reason>
        </refusal>
      </detail>
    </soap:Fault>
  </soap:Body>
</soap:Envelope>
