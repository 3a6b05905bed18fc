# Ties what the caregiver said in a turn to an action.
int64 turn  # The index of the turn.
int64 action  # The id of the action.
int64 category  # The cluster of the caregiver's answers that this one is in.
float64 confirmed  # The evidence for the tie.
float64 refuted  # The evidence against it.
