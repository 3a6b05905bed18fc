"""What `ros2 launch elija_bringup` starts, from the arguments that it is given."""
