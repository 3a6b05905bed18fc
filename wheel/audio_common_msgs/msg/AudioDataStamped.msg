std_msgs/Header header
AudioData audio
