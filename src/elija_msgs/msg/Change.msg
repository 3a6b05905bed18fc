# Records to store together. Each replaces any with its key, but a turn is never replaced.
Action[] actions  # The motor lexicon.
Turn[] turns  # The log of exchanges.
Association[] associations  # Ties from the caregiver's speech to actions.
Word[] words  # The word lexicon, in the order met.
Note[] notes  # Settings and progress.
Unit[] units  # The actions that babbles and words are made of.
AcousticModel[] models  # One for each front end.
Speaker[] speakers  # The voices that those models have met.
