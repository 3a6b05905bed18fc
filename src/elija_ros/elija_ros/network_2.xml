<?xml version="1.0" encoding="UTF-8"?>
<!-- network.xml as Fast DDS 2 (Jazzy) spells it. That version has no type propagation. -->
<dds xmlns="http://www.eprosima.com">
  <profiles>
    <data_writer profile_name="prompt" is_default_profile="true">
      <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
      <times><heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod></times>
    </data_writer>
  </profiles>
</dds>
