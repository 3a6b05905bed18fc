# What to favour in decoding. Costs are squared distances between features.
float32[] priors  # The cost of using each HMM.
float64 insertion  # The cost of every unit.
Matrix biases  # (frames, HMMs), or empty: an extra cost for each frame that an HMM explains.
