# What the caregiver conveys without speaking, in reply to an ASK or TRY cue.
uint8 NONE=0
uint8 SHOW=1
uint8 FINISH=2
uint8 ACCEPT=3
uint8 REJECT=4
uint8 AGAIN=5
uint8 SKIP=6
uint8 CHOOSE=7
uint8 UNDO=8
int64 turn  # The turn of the cue.
uint8 signal  # One of the constants.
string object_id  # With SHOW, the object that the caregiver holds up.
int64 choice  # With CHOOSE, the try that the caregiver wants to hear.
