# What Elija is doing in a turn, as a caregiver would see from where it looks.
uint8 QUIET=0
uint8 BABBLE=1
uint8 ASK=2
uint8 TRY=3
uint8 NAME=4
int64 turn  # Counts every turn that this memory has had.
uint8 kind  # One of the constants. ASK and TRY wait for a Gesture.
string object_id  # The object that it asks or tries the word for; empty asks for a new one.
int64 objects_met  # How many objects Elija has been shown.
int64 tries  # In a TRY, how many tries Elija has ready for the caregiver to choose from.
int64 choice  # Which of them it is saying, from 0.
