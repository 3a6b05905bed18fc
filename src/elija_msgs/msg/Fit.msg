# A model, and how it explains each stretch: the part of one answer that goes with one unit.
AcousticModel model  # Fitted to the answers.
int32[] hmms  # Each stretch's own HMM, in the order of the answers and of their units.
int32[] frames  # The fewest that any of its states has; 0 if the unit went unheard.
Matrix distances  # (stretches, units by id): squared, from each HMM of the same position.
float32[] agreement  # From 0 to 1: whether no other HMM is much nearer than its own.
