<?xml version="1.0"?>
<configuration>
  <property>
    <name>mapred.queue.research.acl-submit-job</name>
    <value>*</value>
  </property>
  <property>
    <name>mapred.queue.research.acl-administer-jobs</name>
    <value>ops</value>
  </property>
  <property>
    <name>mapred.queue.production.acl-submit-job</name>
    <value>ops finance</value>
  </property>
  <property>
    <name>mapred.queue.production.acl-administer-jobs</name>
    <value>ops</value>
  </property>
</configuration>
