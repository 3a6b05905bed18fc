# Many auditory spectrograms. Item i of each field belongs to sound i.
# In centres_hz, a single item stands for all.
MatrixBatch levels_db  # A row a frame and a column a band, low first; dB relative to full scale.
VectorBatch centres_hz  # The centre frequency of each band.
float64[] hop_s  # Seconds from one frame to the next.
