-- A board whose results were voided or deleted, and the process that is mending it.
-- The revision tells a recalculation that it was overtaken.
CREATE TABLE stale_boards (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    season TEXT NOT NULL,
    game TEXT NOT NULL,
    owner TEXT NOT NULL,
    UNIQUE (season, game)
);

-- The last fit of each view of a board, good for as long as the board's stamp is the same.
CREATE TABLE fits (
    season TEXT NOT NULL,
    game TEXT NOT NULL,
    view TEXT NOT NULL,
    stamp TEXT NOT NULL,
    fit TEXT NOT NULL,
    PRIMARY KEY (season, game, view)
);

CREATE TABLE tournaments (
    id TEXT PRIMARY KEY,
    plan JSON TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    owner TEXT
);

CREATE INDEX matches_by_board ON matches (season, game, result_order);
CREATE INDEX matches_by_tournament ON matches (tournament, status) WHERE tournament IS NOT NULL;
