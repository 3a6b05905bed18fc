-- What format 3 adds to format 2. docs/memory.md describes them all.
CREATE TABLE checksums (
  name TEXT NOT NULL,  -- of a table
  key TEXT NOT NULL,   -- of a row in it
  crc INTEGER,         -- NULL if the row is to be taken as it is
  PRIMARY KEY (name, key)
) WITHOUT ROWID;
CREATE TABLE prosodies (
  front_end TEXT PRIMARY KEY,
  accents INTEGER NOT NULL,
  weights BLOB NOT NULL  -- float32 (cues, accents)
);
