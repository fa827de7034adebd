-- A member who called or peeked in a match. The score is filled in when the match ends.
CREATE TABLE spectators (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    competitor TEXT NOT NULL REFERENCES competitors ON DELETE CASCADE,
    played INTEGER NOT NULL,
    peeked INTEGER NOT NULL,
    points INTEGER,
    named JSON TEXT NOT NULL,
    hits INTEGER NOT NULL,
    PRIMARY KEY (match, competitor)
) WITHOUT ROWID;
CREATE INDEX spectators_by_competitor ON spectators (competitor);

-- A spectator's call, which stands from that event until their next.
CREATE TABLE spectator_calls (
    match INTEGER NOT NULL,
    competitor TEXT NOT NULL,
    position INTEGER NOT NULL,
    seats JSON TEXT NOT NULL,
    PRIMARY KEY (match, competitor, position),
    FOREIGN KEY (match, competitor) REFERENCES spectators ON DELETE CASCADE
) WITHOUT ROWID;
