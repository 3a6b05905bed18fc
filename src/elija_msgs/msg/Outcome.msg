# How a request ended. The rest of a reply is valid only with OK.
uint8 OK=0
uint8 BAD_REQUEST=1
uint8 FAILED=2
uint8 status  # BAD_REQUEST is the caller's mistake; FAILED is the node's, or its machine's.
string detail  # One line that names the cause; empty with OK.
