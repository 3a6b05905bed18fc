# A node announces itself, and whom it has heard from. Once all know all, no message is lost.
string node  # Its name.
uint64 instance  # Drawn afresh each time that it starts.
bool essential  # Whether a lesson must be taken up again from memory when this node restarts.
uint64[] knows  # The instances that it has heard from, its own included.
