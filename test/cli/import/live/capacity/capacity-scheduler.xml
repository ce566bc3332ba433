<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>batch,adhoc,ml</value></property>
  <property><name>yarn.scheduler.capacity.root.accessible-node-labels.gpu.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.capacity</name><value>55.5</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.maximum-capacity</name><value>80</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.queues</name><value>etl,reports</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.etl.capacity</name><value>60</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.etl.user-limit-factor</name><value>1.5</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.etl.maximum-am-resource-percent</name><value>0.3</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.reports.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.reports.ordering-policy</name><value>fair</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.reports.minimum-user-limit-percent</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.reports.maximum-allocation-mb</name><value>4096</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.reports.max-parallel-apps</name><value>3</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.capacity</name><value>34.5</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.maximum-applications</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.acl_submit_applications</name><value>alice,bob analysts</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.capacity</name><value>10</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.accessible-node-labels</name><value>gpu</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.default-node-label-expression</name><value>gpu</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.accessible-node-labels.gpu.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.ml.accessible-node-labels.gpu.maximum-am-resource-percent</name><value>0.5</value></property>
</configuration>
