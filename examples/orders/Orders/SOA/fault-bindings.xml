<?xml version="1.0" encoding="UTF-8"?>
<faultPolicyBindings xmlns="http://schemas.oracle.com/bpel/faultpolicy">
  <reference faultPolicy="RetryOnce"><name>Bank</name></reference>
</faultPolicyBindings>
