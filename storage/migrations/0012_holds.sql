-- The most that an account's calls under way could cost. It is stored before each is sent, so if the process
-- is killed, those that the provider may have billed still count toward the caps.
ALTER TABLE spending ADD COLUMN held_usd REAL NOT NULL DEFAULT 0;
ALTER TABLE spending ADD COLUMN held_tokens INTEGER NOT NULL DEFAULT 0;
