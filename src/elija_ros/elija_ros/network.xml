<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS's usual transports and discovery, with the rest as loopback.xml explains. -->
<dds xmlns="http://www.eprosima.com">
  <profiles>
    <participant profile_name="network" is_default_profile="true">
      <rtps>
        <propertiesPolicy><properties><property>
          <name>fastdds.type_propagation</name><value>disabled</value>
        </property></properties></propertiesPolicy>
      </rtps>
    </participant>

    <data_writer profile_name="prompt" is_default_profile="true">
      <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
      <times><heartbeat_period><sec>0</sec><nanosec>100000000</nanosec></heartbeat_period></times>
    </data_writer>
  </profiles>
</dds>
