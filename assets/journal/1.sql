-- Format 1. Each later file takes the format before it one step on, and a released file never changes.

CREATE TABLE runs (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE
);

CREATE TABLE events (
  number INTEGER PRIMARY KEY,
  run TEXT NOT NULL REFERENCES runs (id),
  target TEXT NOT NULL, -- empty for an event of the whole run
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  kind TEXT NOT NULL,
  data TEXT NOT NULL -- JSON
);
CREATE INDEX events_of_run ON events (run);

-- Files of the user's that are replaced at this moment. Rows here after a crash are put back by the next command.
CREATE TABLE swaps (
  number INTEGER PRIMARY KEY,
  path TEXT NOT NULL,
  found BLOB, -- NULL where there is no file, here and below
  installed BLOB,
  existing_folder TEXT NOT NULL
);

CREATE TABLE landings (
  number INTEGER PRIMARY KEY,
  run TEXT NOT NULL REFERENCES runs (id),
  target TEXT NOT NULL,
  undone INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE landed_files (
  landing INTEGER NOT NULL REFERENCES landings (number),
  path TEXT NOT NULL,
  before BLOB,
  after BLOB,
  PRIMARY KEY (landing, path)
);
