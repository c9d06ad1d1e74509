<?xml version="1.0" encoding="UTF-8"?>
<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
  <soap:Body>
    <welcome xmlns="urn:example:login" session="1">
      <username>ada</username>
    </welcome>
  </soap:Body>
</soap:Envelope>
