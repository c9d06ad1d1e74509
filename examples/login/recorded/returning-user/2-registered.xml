<?xml version="1.0" encoding="UTF-8"?>
<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
  <soap:Body>
    <registered xmlns="urn:example:login">
      <since>2008-11-24</since>
    </registered>
  </soap:Body>
</soap:Envelope>
