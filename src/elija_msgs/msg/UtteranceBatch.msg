# What many patterns sound and feel like. Item i of each field belongs to pattern i.
# In trajectory, a single item stands for all.
SoundBatch sound  # The sound at the lips and nose.
MatrixBatch touch  # 100 rows a second, a column a place from glottis to lips; 0 is open, 1 contact.
MatrixBatch trajectory  # 100 rows a second, a column a motor parameter, from -1 to 1.
