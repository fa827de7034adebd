CREATE TABLE lobbies (
    id TEXT PRIMARY KEY,
    lobby JSON TEXT NOT NULL
);

-- Where a match is shown, and how far.
CREATE TABLE threads (
    match TEXT PRIMARY KEY REFERENCES matches (id) ON DELETE CASCADE,
    server TEXT NOT NULL,
    channel INTEGER NOT NULL,
    thread INTEGER NOT NULL,
    host TEXT,
    plan JSON TEXT NOT NULL,
    cursor INTEGER,
    done INTEGER NOT NULL
);
CREATE INDEX threads_unfinished ON threads (done) WHERE NOT done;

-- Members who asked for a direct message on their turn.
CREATE TABLE reminders (
    member TEXT PRIMARY KEY
);
