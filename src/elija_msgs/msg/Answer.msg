# What the caregiver said in a turn, and the row of units that it stands for.
int64 turn  # The turn's index.
Sound sound  # The caregiver's audio.
int64[] units  # The id of each unit. Empty if they are unknown.
string shape  # A letter for each unit. V is a nucleus.
