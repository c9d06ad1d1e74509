<?xml version="1.0" encoding="UTF-8"?>
<register xmlns="urn:example:login">
  <username>ada</username>
  <password>engine</password>
</register>
