-- Tokens that expire or are held to pull requests, browsers' sessions, and uploads that look for
-- their suite.

ALTER TABLE token ADD COLUMN expires INTEGER;
ALTER TABLE token ADD COLUMN pull_requests_only INTEGER NOT NULL DEFAULT 0;

-- A browser that has signed in. It is good only while its token is.
CREATE TABLE session (
    id      INTEGER PRIMARY KEY,
    digest  TEXT NOT NULL UNIQUE, -- of the cookie's value
    token   INTEGER NOT NULL REFERENCES token ON DELETE CASCADE,
    expires INTEGER NOT NULL
) STRICT;
CREATE INDEX session_by_token ON session (token);

ALTER TABLE queue ADD COLUMN finds_suite INTEGER NOT NULL DEFAULT 0;
