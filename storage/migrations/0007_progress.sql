-- The Discord message that follows a tournament, until it shows the tournament's end.
CREATE TABLE progress_messages (
    tournament TEXT PRIMARY KEY REFERENCES tournaments ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    message INTEGER NOT NULL
);
