<?xml version="1.0" encoding="UTF-8"?>
<!-- A Fast DDS profile under which nothing is sent or received except on 127.0.0.1. -->
<dds xmlns="http://www.eprosima.com">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>loopback</transport_id>
        <type>UDPv4</type>
        <sendBufferSize>4194304</sendBufferSize>
        <receiveBufferSize>4194304</receiveBufferSize>
        <maxInitialPeersRange>32</maxInitialPeersRange>
        <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
      </transport_descriptor>
    </transport_descriptors>

    <participant profile_name="loopback" is_default_profile="true">
      <rtps>
        <userTransports><transport_id>loopback</transport_id></userTransports>
        <useBuiltinTransports>false</useBuiltinTransports>
        <builtin>
          <metatrafficUnicastLocatorList><locator><udpv4/></locator></metatrafficUnicastLocatorList>
          <initialPeersList>
            <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          </initialPeersList>
        </builtin>
        <!-- Fast DDS 3 would ask its peers about types that a node has yet to load. On a busy
             machine that can stall, and the node then never matches any topic of that type. -->
        <propertiesPolicy><properties><property>
          <name>fastdds.type_propagation</name><value>disabled</value>
        </property></properties></propertiesPolicy>
      </rtps>
    </participant>

    <!-- A fragment that a full socket dropped is sent again in milliseconds, not in 3 s. -->
    <data_writer profile_name="prompt" is_default_profile="true">
      <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
      <qos><data_sharing><kind>OFF</kind></data_sharing></qos>
      <times>
        <heartbeat_period><sec>0</sec><nanosec>100000000</nanosec></heartbeat_period>
        <nack_response_delay><sec>0</sec><nanosec>500000</nanosec></nack_response_delay>
      </times>
    </data_writer>
  </profiles>
</dds>
