-- Columns declared "JSON TEXT" are decoded on reading. Times are ISO 8601, in UTC.

CREATE TABLE competitors (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    status TEXT NOT NULL,
    vendor TEXT,
    colour TEXT,
    spec JSON TEXT NOT NULL,
    server TEXT,
    member TEXT,
    UNIQUE (server, member)
);

CREATE TABLE seasons (
    name TEXT PRIMARY KEY,
    current INTEGER NOT NULL
);
CREATE UNIQUE INDEX one_current_season ON seasons (current) WHERE current;
INSERT INTO seasons VALUES ('1', 1);

CREATE TABLE matches (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    game TEXT NOT NULL,
    variant TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    setup JSON TEXT NOT NULL,
    season TEXT NOT NULL REFERENCES seasons,
    status TEXT NOT NULL,
    rated INTEGER NOT NULL,
    reason TEXT,
    ending TEXT,
    summary TEXT,
    winner TEXT,
    server TEXT,
    private INTEGER NOT NULL,
    watched INTEGER NOT NULL,
    tournament TEXT,
    started_at TEXT NOT NULL,
    finished_at TEXT,
    result_order INTEGER UNIQUE,
    owner TEXT
);
CREATE INDEX matches_by_status ON matches (status);
CREATE INDEX matches_by_server ON matches (server) WHERE server IS NOT NULL;

CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    competitor TEXT NOT NULL REFERENCES competitors,
    stand_in INTEGER NOT NULL,
    forfeit INTEGER NOT NULL,
    won INTEGER,
    counted INTEGER NOT NULL,
    tallies JSON TEXT NOT NULL,
    mu_before REAL,
    mu_after REAL,
    PRIMARY KEY (match, position)
) WITHOUT ROWID;
CREATE INDEX seats_by_competitor ON seats (competitor);

CREATE TABLE steps (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    position INTEGER NOT NULL,
    step TEXT NOT NULL,
    PRIMARY KEY (match, position)
) WITHOUT ROWID;

CREATE TABLE events (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    position INTEGER NOT NULL,
    chapter TEXT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (match, position)
) WITHOUT ROWID;

CREATE TABLE ratings (
    season TEXT NOT NULL REFERENCES seasons,
    game TEXT NOT NULL,
    competitor TEXT NOT NULL REFERENCES competitors,
    role TEXT NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    tallies JSON TEXT NOT NULL,
    PRIMARY KEY (season, game, competitor, role)
) WITHOUT ROWID;

-- An account is whatever spends: a match, under its id, or a one-off such as trying a model.
-- Its rows outlive a deleted match, since the money stays spent.
CREATE TABLE spending (
    account TEXT NOT NULL,
    day TEXT NOT NULL,
    server TEXT,
    member TEXT,
    tournament TEXT,
    spent_usd REAL NOT NULL DEFAULT 0,
    spent_tokens INTEGER NOT NULL DEFAULT 0,
    reserved_usd REAL NOT NULL DEFAULT 0,
    reserved_tokens INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (account, day)
);
CREATE INDEX spending_by_payer ON spending (tournament, day, server);
CREATE INDEX spending_by_member ON spending (tournament, day, member) WHERE member IS NOT NULL;

-- What is spent or set aside in each tournament with a budget, and otherwise on each day. Starting a match
-- reads this, and so takes no longer after a million others.
CREATE TABLE spending_totals (pot TEXT PRIMARY KEY, usd REAL NOT NULL, tokens INTEGER NOT NULL);
CREATE TRIGGER spending_changed
AFTER UPDATE OF spent_usd, spent_tokens, reserved_usd, reserved_tokens ON spending BEGIN
    INSERT INTO spending_totals VALUES (
        coalesce(NEW.tournament, NEW.day),
        max(NEW.spent_usd, NEW.reserved_usd) - max(OLD.spent_usd, OLD.reserved_usd),
        max(NEW.spent_tokens, NEW.reserved_tokens) - max(OLD.spent_tokens, OLD.reserved_tokens)
    )
    ON CONFLICT (pot) DO UPDATE SET usd = usd + excluded.usd, tokens = tokens + excluded.tokens;
END;

CREATE TABLE calls (
    account TEXT NOT NULL,
    seat TEXT,
    competitor TEXT,
    served TEXT,
    input_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    usd REAL,
    seconds REAL NOT NULL,
    error TEXT
);
CREATE INDEX calls_by_account ON calls (account);

CREATE TABLE servers (
    id TEXT PRIMARY KEY,
    settings JSON TEXT NOT NULL
);
