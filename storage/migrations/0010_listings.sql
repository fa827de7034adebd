-- Each server's schedule of games without people, and how it stands.
CREATE TABLE exhibitions (
    server TEXT PRIMARY KEY,
    schedule JSON TEXT NOT NULL,
    due INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    trouble TEXT
);
CREATE INDEX exhibitions_by_due ON exhibitions (due);

-- When each server's role was last told of a lobby.
CREATE TABLE pings (
    server TEXT PRIMARY KEY,
    at INTEGER NOT NULL
);

ALTER TABLE threads ADD COLUMN report_due INTEGER NOT NULL DEFAULT FALSE;
CREATE INDEX threads_owed_reports ON threads (report_due) WHERE report_due;
CREATE INDEX threads_by_server ON threads (server, done);
