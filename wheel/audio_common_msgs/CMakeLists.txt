cmake_minimum_required(VERSION 3.20)
project(audio_common_msgs)

set(dependencies std_msgs)
include(../stand_in.cmake)
