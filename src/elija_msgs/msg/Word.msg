# An entry of the word lexicon.
string object_id  # The object that it names; its key.
int64 turn  # The turn in which the caregiver last said it.
int64 action  # The id of Elija's latest try, or -1 if there is none.
bool accepted  # Whether the caregiver accepted that try.
