# A synthesiser's parameters, each of which runs from -1 to 1.
uint8 ARTICULATOR=0
uint8 VOICING=1
uint8 PITCH=2
uint8 NASALITY=3
string identity  # Names the model and every setting that changes what a pattern sounds like.
string[] names  # The name of each parameter.
uint8[] roles  # What each parameter moves: one of the constants.
float32[] rest  # A relaxed, open, voiced posture with the nose shut.
float32[] effort  # The relative cost of moving each parameter.
