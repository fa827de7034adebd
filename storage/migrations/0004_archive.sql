-- Finds an imported game by the digest of its summary.
CREATE INDEX matches_by_origin ON matches (json_extract(setup, '$.options.origin.summary'))
WHERE rules_version = 0;

-- Objects that no longer match the database. Triggers feed it whether or not the archive is on, so no
-- writer can forget to, and switching the archive on later catches up. An empty id stands for the roster.
CREATE TABLE archive_queue (
    id TEXT NOT NULL,
    day TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    failures INTEGER NOT NULL DEFAULT 0,
    UNIQUE (id, day)
);
CREATE INDEX archive_queue_in_order ON archive_queue (failures);

-- The bucket that holds everything that is not queued.
CREATE TABLE archive_bucket (address TEXT NOT NULL);

-- Insert a match's number here to queue it if it is over, or NULL to queue the roster.
CREATE VIEW archive_changes (number) AS SELECT NULL;
CREATE TRIGGER archive_change INSTEAD OF INSERT ON archive_changes BEGIN
    INSERT INTO archive_queue (id, day)
    SELECT id, substr(started_at, 1, 10) FROM matches
    WHERE number = NEW.number AND status NOT IN ('pending', 'running')
    UNION ALL SELECT '', '' WHERE NEW.number IS NULL
    ON CONFLICT (id, day) DO UPDATE SET revision = revision + 1;
END;

INSERT INTO archive_changes SELECT number FROM matches UNION ALL SELECT NULL;

CREATE TRIGGER archive_match_added AFTER INSERT ON matches
BEGIN INSERT INTO archive_changes VALUES (NEW.number); END;
CREATE TRIGGER archive_match_changed AFTER UPDATE ON matches
BEGIN INSERT INTO archive_changes VALUES (NEW.number); END;
CREATE TRIGGER archive_match_deleted BEFORE DELETE ON matches
BEGIN INSERT INTO archive_changes VALUES (OLD.number); END;

-- Not for a seat's rating before and after, which a recalculation rewrites and no object holds.
CREATE TRIGGER archive_seat_changed
AFTER UPDATE OF name, role, competitor, stand_in, forfeit, won, counted, tallies ON seats
BEGIN INSERT INTO archive_changes VALUES (NEW.match); END;

CREATE TRIGGER archive_event_added AFTER INSERT ON events
BEGIN INSERT INTO archive_changes VALUES (NEW.match); END;
CREATE TRIGGER archive_event_changed AFTER UPDATE ON events
BEGIN INSERT INTO archive_changes VALUES (NEW.match); END;
CREATE TRIGGER archive_event_deleted AFTER DELETE ON events
BEGIN INSERT INTO archive_changes VALUES (OLD.match); END;

CREATE TRIGGER archive_step_added AFTER INSERT ON steps
BEGIN INSERT INTO archive_changes VALUES (NEW.match); END;
CREATE TRIGGER archive_step_changed AFTER UPDATE ON steps
BEGIN INSERT INTO archive_changes VALUES (NEW.match); END;
CREATE TRIGGER archive_step_deleted AFTER DELETE ON steps
BEGIN INSERT INTO archive_changes VALUES (OLD.match); END;

CREATE TRIGGER archive_competitor_added AFTER INSERT ON competitors
BEGIN INSERT INTO archive_changes VALUES (NULL); END;
CREATE TRIGGER archive_competitor_changed AFTER UPDATE ON competitors
WHEN NEW.kind != 'person' OR NEW.server IS NOT OLD.server OR NEW.status != OLD.status
BEGIN INSERT INTO archive_changes VALUES (NULL); END;
CREATE TRIGGER archive_competitor_deleted AFTER DELETE ON competitors
BEGIN INSERT INTO archive_changes VALUES (NULL); END;
CREATE TRIGGER archive_season_added AFTER INSERT ON seasons
BEGIN INSERT INTO archive_changes VALUES (NULL); END;
CREATE TRIGGER archive_season_changed AFTER UPDATE ON seasons
BEGIN INSERT INTO archive_changes VALUES (NULL); END;
