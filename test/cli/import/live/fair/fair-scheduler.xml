<?xml version="1.0"?>
<allocations>
  <queue name="batch">
    <weight>3</weight>
    <queue name="etl">
      <weight>2</weight>
      <maxResources>8192 mb, 8 vcores</maxResources>
    </queue>
    <queue name="reports">
      <schedulingPolicy>fifo</schedulingPolicy>
      <maxRunningApps>3</maxRunningApps>
    </queue>
  </queue>
  <queue name="adhoc">
    <maxAMShare>0.25</maxAMShare>
    <aclSubmitApps>alice,bob analysts</aclSubmitApps>
  </queue>
  <queue name="ml">
    <weight>0.5</weight>
    <minResources>4096 mb, 2 vcores</minResources>
  </queue>
</allocations>
