-- Format version 1, described in docs/memory.md. Blobs are little-endian.
CREATE TABLE actions (
  id INTEGER PRIMARY KEY,
  shape TEXT NOT NULL,
  targets BLOB NOT NULL,      -- float32 (targets, parameters)
  durations_s BLOB NOT NULL,  -- float32 (targets)
  betas BLOB NOT NULL,        -- float32 (targets)
  parts BLOB NOT NULL,        -- int32 action ids
  value REAL NOT NULL,
  kept INTEGER NOT NULL
);
CREATE TABLE turns (
  turn INTEGER PRIMARY KEY,
  kind INTEGER NOT NULL,
  action INTEGER NOT NULL,
  object_id TEXT NOT NULL,
  signal INTEGER NOT NULL,
  seconds REAL NOT NULL
);
CREATE TABLE sounds (
  turn INTEGER PRIMARY KEY REFERENCES turns,
  rate_hz INTEGER NOT NULL,
  samples BLOB NOT NULL       -- int16, mono
);
CREATE TABLE associations (
  turn INTEGER NOT NULL REFERENCES turns,
  action INTEGER NOT NULL REFERENCES actions,
  category INTEGER NOT NULL,
  confirmed REAL NOT NULL,
  refuted REAL NOT NULL,
  PRIMARY KEY (turn, action)
) WITHOUT ROWID;
CREATE TABLE words (
  met INTEGER PRIMARY KEY,
  object_id TEXT NOT NULL UNIQUE,
  turn INTEGER NOT NULL REFERENCES turns,
  action INTEGER NOT NULL,
  accepted INTEGER NOT NULL
);
CREATE TABLE notes (
  key TEXT PRIMARY KEY,
  text TEXT NOT NULL
);
