<?xml version="1.0" encoding="UTF-8"?>
<registered xmlns="urn:example:login">
  <since>2008-11-24</since>
</registered>
