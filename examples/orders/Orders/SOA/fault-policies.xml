<?xml version="1.0" encoding="UTF-8"?>
<faultPolicies xmlns="http://schemas.oracle.com/bpel/faultpolicy" xmlns:bpelx="http://schemas.oracle.com/bpel/extension">
  <faultPolicy id="RetryOnce">
    <Conditions>
      <faultName name="bpelx:remoteFault">
        <condition><action ref="retry"/></condition>
      </faultName>
    </Conditions>
    <Actions>
      <Action id="retry">
        <retry>
          <retryCount>1</retryCount>
          <retryInterval>5</retryInterval>
          <retryFailureAction ref="rethrow"/>
        </retry>
      </Action>
      <Action id="rethrow"><rethrowFault/></Action>
    </Actions>
  </faultPolicy>
</faultPolicies>
