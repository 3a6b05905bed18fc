# Where the executive is.
uint8 IDLE=0
uint8 DISCOVER=1
uint8 CLUSTER=2
uint8 RECOMBINE=3
uint8 BABBLE=4
uint8 LEARN_WORDS=5
uint8 NAME=6
uint8 stage  # One of the constants.
string step  # The name of the step of its course.
int64 done  # Pieces of work finished in this step.
int64 total  # Pieces of work in this step.
