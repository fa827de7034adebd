-- A forensic report. While it is being made, the row has no report, and says who is making it.
CREATE TABLE reports (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    labeller TEXT NOT NULL,
    report TEXT,
    owner TEXT,
    account TEXT,
    PRIMARY KEY (match, labeller)
);

CREATE INDEX matches_by_game ON matches (game, status);
