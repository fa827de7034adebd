-- An address to call when a match ends. The row goes once the call is answered or given up.
CREATE TABLE webhooks (
    match TEXT PRIMARY KEY REFERENCES matches (id) ON DELETE CASCADE,
    url TEXT NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    due REAL NOT NULL DEFAULT 0
);
