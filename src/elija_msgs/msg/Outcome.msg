# How a request ended. The rest of a reply is valid only with OK.
uint8 OK=0
uint8 BAD_REQUEST=1
uint8 FAILED=2
uint8 INTERRUPTED=3
uint8 NOT_READY=4  # The caregiver can't answer yet.
uint8 status  # BAD_REQUEST is the caller's mistake, FAILED the node's; INTERRUPTED may be retried.
string detail  # One line that names the cause; empty with OK.
uint64 instance  # As in Presence. If it changes, the node has forgotten what it was told.
