<?xml version="1.0"?>
<configuration>
  <property>
    <name>mapred.jobtracker.taskScheduler</name>
    <value>org.apache.hadoop.mapred.CapacityTaskScheduler</value>
  </property>
  <property>
    <name>mapred.queue.names</name>
    <value>research,production</value>
  </property>
  <property>
    <name>mapred.acls.enabled</name>
    <value>true</value>
  </property>
</configuration>
