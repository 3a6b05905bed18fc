-- What format 2 adds to format 1. docs/memory.md describes both. Blobs are little-endian.
CREATE TABLE units (
  action INTEGER PRIMARY KEY,
  confirmed REAL NOT NULL,
  refuted REAL NOT NULL
);
CREATE TABLE models (
  front_end TEXT PRIMARY KEY,
  silence BLOB NOT NULL,          -- float32 (features)
  units BLOB NOT NULL,            -- int32 (hmms)
  positions BLOB NOT NULL,        -- int32 (hmms)
  means BLOB NOT NULL,            -- float32 (hmms * 3, features)
  confirmed BLOB NOT NULL,        -- float32 (hmms)
  refuted BLOB NOT NULL,          -- float32 (hmms)
  usual BLOB NOT NULL,            -- float32 (observations), or empty
  voiceprints BLOB NOT NULL,      -- float32 (inputs + 1, axes), or empty
  voice_variances BLOB NOT NULL   -- float32 (axes), or empty
);
CREATE TABLE layers (
  front_end TEXT NOT NULL,
  depth INTEGER NOT NULL,
  offsets BLOB NOT NULL,          -- int32 (taps)
  outputs INTEGER NOT NULL,
  weights BLOB NOT NULL,          -- float32 (taps * inputs + 1, outputs)
  PRIMARY KEY (front_end, depth)
);
CREATE TABLE speakers (
  front_end TEXT NOT NULL,
  id INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  utterances INTEGER NOT NULL,
  voiceprint BLOB NOT NULL,       -- float32 (axes)
  observation BLOB NOT NULL,      -- float32 (observations)
  occupancy BLOB NOT NULL,        -- float32 (units * 3)
  residuals BLOB NOT NULL,        -- float32 (units * 3, features)
  PRIMARY KEY (front_end, id)
);
