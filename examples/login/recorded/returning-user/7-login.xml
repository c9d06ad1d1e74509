<?xml version="1.0" encoding="UTF-8"?>
<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
  <soap:Body>
    <login xmlns="urn:example:login">
      <username>ada</username>
      <password>engine</password>
    </login>
  </soap:Body>
</soap:Envelope>
