# A one-target action that babbles and words are made of.
int64 action  # The action's id; its key.
float64 confirmed  # The evidence for it, from the caregiver's verdicts.
float64 refuted  # The evidence against it.
