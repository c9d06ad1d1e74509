<?xml version="1.0" encoding="UTF-8"?>
<welcome xmlns="urn:example:login" session="1">
  <username>ada</username>
</welcome>
