"""What binds a ROS-free core to the graph: conversion, services, topics and the base node."""
