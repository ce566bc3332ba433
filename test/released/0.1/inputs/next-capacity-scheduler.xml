<?xml version="1.0"?>
<configuration>
  <property>
    <name>yarn.scheduler.capacity.resource-calculator</name>
    <value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.maximum-am-resource-percent</name>
    <value>0.5</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>default,etl,ml</value>
  </property>

  <!-- No partition of its own, but it may borrow idle ssd nodes. -->
  <property>
    <name>yarn.scheduler.capacity.root.default.capacity</name>
    <value>50</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.user-limit-factor</name>
    <value>2</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.accessible-node-labels</name>
    <value> </value>
  </property>

  <!-- Owns the ssd partition. -->
  <property>
    <name>yarn.scheduler.capacity.root.etl.capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.accessible-node-labels</name>
    <value>ssd</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.accessible-node-labels.ssd.capacity</name>
    <value>100</value>
  </property>

  <!-- Owns the gpu partition, where its jobs go unless they name another. -->
  <property>
    <name>yarn.scheduler.capacity.root.ml.capacity</name>
    <value>20</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.ml.accessible-node-labels</name>
    <value>gpu</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.ml.accessible-node-labels.gpu.capacity</name>
    <value>100</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.ml.default-node-label-expression</name>
    <value>gpu</value>
  </property>
</configuration>
