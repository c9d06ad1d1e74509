<?xml version="1.0" encoding="UTF-8"?>
<login xmlns="urn:example:login">
  <username>ada</username>
  <password>letmein</password>
</login>
