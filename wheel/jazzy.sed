# Turns pyproject.toml's pins, which are Kilted's, into Jazzy's.
s/"\(ros-rclpy\[fastrtps\]\)==[0-9.]*/"\1==7.1.6/
s/"\(ros-\(diagnostic\|geometry\|sensor\|std\)-msgs\)==[0-9.]*/"\1==5.3.6/
s/"\(ros-action-msgs\)==[0-9.]*/"\1==2.0.3/
s/"\(ros-ament-cmake\(-include-directories\)\?\)==[0-9.]*/"\1==2.5.4/
s/"\(ros-ament-package\)==[0-9.]*/"\1==0.16.4/
s/"\(ros-rosidl-core-generators\)==[0-9.]*/"\1==0.2.0/

# Jazzy's generators look for these in its place.
/"ros-ament-cmake-ros-core==/c\
  "ros-ament-cmake-gmock==2.5.4",\
  "ros-ament-cmake-gtest==2.5.4",\
  "ros-ament-cmake-pytest==2.5.4",\
  "ros-ament-cmake-ros==0.12.0",\
  "ros-fastrtps-cmake-module==3.6.2",\
  "ros-python-cmake-module==0.11.1",
