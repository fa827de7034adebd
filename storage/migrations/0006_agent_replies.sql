-- What models told a submitted agent, kept while its match runs so that a restart needn't ask again.
CREATE TABLE agent_replies (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat TEXT NOT NULL,
    request TEXT NOT NULL,
    reply TEXT NOT NULL,
    PRIMARY KEY (match, seat, request)
);

CREATE TRIGGER forget_agent_replies AFTER UPDATE OF status ON matches WHEN new.status != 'running'
BEGIN
    DELETE FROM agent_replies WHERE match = new.number;
END;
