-- What a member had spent on the day that they were forgotten, so that their cap still holds.
-- It names no game, and knows the member only by a digest of the day and their id.
CREATE TABLE carried_spending (
    digest TEXT NOT NULL,
    day TEXT NOT NULL,
    usd REAL NOT NULL,
    tokens INTEGER NOT NULL
);
CREATE TRIGGER carried_spending_expires AFTER INSERT ON spending
BEGIN DELETE FROM carried_spending WHERE day < NEW.day; END;
