<?xml version="1.0"?>
<!-- An infant's head, in metres: x forward, z up. head.yaml ties its joints to the articulators. -->
<robot name="elija_head">
  <material name="skin"><color rgba="0.93 0.76 0.62 1"/></material>
  <material name="lip"><color rgba="0.8 0.36 0.38 1"/></material>
  <material name="eye"><color rgba="0.15 0.13 0.12 1"/></material>

  <link name="head">
    <visual>
      <origin xyz="0 0 0.05"/>
      <geometry><sphere radius="0.07"/></geometry>
      <material name="skin"/>
    </visual>
    <visual>
      <origin xyz="0.06 0.025 0.06"/>
      <geometry><sphere radius="0.008"/></geometry>
      <material name="eye"/>
    </visual>
    <visual>
      <origin xyz="0.06 -0.025 0.06"/>
      <geometry><sphere radius="0.008"/></geometry>
      <material name="eye"/>
    </visual>
    <visual>
      <origin xyz="-0.02 0 -0.04"/>
      <geometry><cylinder radius="0.022" length="0.07"/></geometry>
      <material name="skin"/>
    </visual>
  </link>

  <link name="jaw_link">
    <visual>
      <origin xyz="0.03 0 -0.016"/>
      <geometry><box size="0.06 0.055 0.016"/></geometry>
      <material name="skin"/>
    </visual>
  </link>
  <joint name="jaw" type="revolute">
    <parent link="head"/>
    <child link="jaw_link"/>
    <origin xyz="0 0 -0.005"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.35" effort="1" velocity="10"/>
  </joint>

  <link name="lower_lip_link">
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.004" length="0.03"/></geometry>
      <material name="lip"/>
    </visual>
  </link>
  <joint name="lower_lip" type="prismatic">
    <parent link="jaw_link"/>
    <child link="lower_lip_link"/>
    <origin xyz="0.062 0 -0.006"/>
    <axis xyz="0 0 1"/>
    <limit lower="-0.006" upper="0.004" effort="1" velocity="0.5"/>
  </joint>

  <link name="upper_lip_link">
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.004" length="0.03"/></geometry>
      <material name="lip"/>
    </visual>
  </link>
  <joint name="upper_lip" type="prismatic">
    <parent link="head"/>
    <child link="upper_lip_link"/>
    <origin xyz="0.058 0 0.001"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.002" upper="0.008" effort="1" velocity="0.5"/>
  </joint>

  <link name="tongue_body_link">
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.012"/></geometry>
      <material name="lip"/>
    </visual>
  </link>
  <joint name="tongue_body" type="prismatic">
    <parent link="jaw_link"/>
    <child link="tongue_body_link"/>
    <origin xyz="0.022 0 -0.008"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.008" upper="0.008" effort="1" velocity="0.5"/>
  </joint>

  <link name="tongue_tip_link">
    <visual>
      <origin xyz="0.01 0 0"/>
      <geometry><box size="0.02 0.016 0.005"/></geometry>
      <material name="lip"/>
    </visual>
  </link>
  <joint name="tongue_tip" type="revolute">
    <parent link="tongue_body_link"/>
    <child link="tongue_tip_link"/>
    <origin xyz="0.008 0 0.002"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="0.3" effort="1" velocity="10"/>
  </joint>

  <link name="larynx_link">
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.007"/></geometry>
      <material name="skin"/>
    </visual>
  </link>
  <joint name="larynx" type="prismatic">
    <parent link="head"/>
    <child link="larynx_link"/>
    <origin xyz="0 0 -0.05"/>
    <axis xyz="0 0 1"/>
    <limit lower="-0.005" upper="0.005" effort="1" velocity="0.5"/>
  </joint>
</robot>
