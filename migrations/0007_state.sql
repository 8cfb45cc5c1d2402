-- A project's state, and the events that tell of it.

-- Names lose the white space around them. Where that would merge two projects, it is made visible.
CREATE TEMP TABLE renaming AS
WITH known AS (
    SELECT project AS name, trim(project, char(32, 9, 10, 13)) AS bare FROM (
        SELECT project FROM run UNION SELECT project FROM waiver
        UNION SELECT project FROM token WHERE project IS NOT NULL))
SELECT name, iif(bare != '' AND (SELECT count(*) FROM known AS other WHERE other.bare = known.bare) = 1, bare,
    replace(replace(replace(replace(name, ' ', '␣'), char(9), '␉'), char(10), '␊'), char(13), '␍')) AS renamed
FROM known WHERE name != bare;
UPDATE run SET project = renamed FROM renaming WHERE project = renaming.name;
UPDATE scope SET project = renamed FROM renaming WHERE project = renaming.name;
UPDATE waiver SET project = renamed FROM renaming WHERE project = renaming.name;
UPDATE token SET project = renamed FROM renaming WHERE project = renaming.name;
UPDATE benchmark SET project = renamed FROM renaming WHERE project = renaming.name;
UPDATE alert SET project = renamed FROM renaming WHERE project = renaming.name;
DROP TABLE renaming;

CREATE TABLE project (
    name           TEXT PRIMARY KEY,
    default_branch TEXT,                      -- NULL unless an administrator has set it
    told           TEXT,                      -- the state when it was last settled; NULL at first
    review_at      INTEGER,                   -- its tallies hold until then, when a waiver expires
    removing       INTEGER NOT NULL DEFAULT 0 -- its rows are being deleted
) STRICT, WITHOUT ROWID;
INSERT INTO project (name, review_at) SELECT DISTINCT project, 0 FROM run;

-- What a request asked for, so that a later attempt at the same job can be recognised even if this
-- one never learnt its checker, suite or branch. `job` and `narrowing` are NULL for older runs.
ALTER TABLE run ADD COLUMN job INTEGER;
ALTER TABLE run ADD COLUMN narrowing TEXT;
ALTER TABLE run ADD COLUMN time_given INTEGER NOT NULL DEFAULT 0;
CREATE INDEX run_by_job ON run (job) WHERE job IS NOT NULL;
CREATE INDEX run_unchecked ON run (project, branch) WHERE status = 'error';
CREATE INDEX run_with_base ON run (project, time, base, branch)
    WHERE base != branch AND finished IS NOT NULL AND NOT excluded;
CREATE INDEX scope_by_branch ON scope (project, branch);

-- The sums of a scope's open violations. It is only a cache: without a row they are counted.
CREATE TABLE tally (
    scope      INTEGER PRIMARY KEY REFERENCES scope ON DELETE CASCADE,
    violations INTEGER NOT NULL,
    errors     INTEGER NOT NULL, -- those that are not waived
    waived     INTEGER NOT NULL, -- the other errors
    run        INTEGER,          -- the last that saw one of `errors`; NULL for the current run
    rule       TEXT,             -- which most of them break
    testbeds   TEXT              -- where they were seen
) STRICT;

-- An event for the webhooks, written in the transaction that causes it.
CREATE TABLE notice (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    created INTEGER NOT NULL,
    project TEXT NOT NULL,
    branch  TEXT NOT NULL,
    state   TEXT NOT NULL, -- the new state of the project, or of the alert
    alert   INTEGER,       -- NULL if it tells of the project's state
    run     INTEGER,       -- the one to blame; NULL for an alert that is no longer listed
    detail  TEXT NOT NULL
) STRICT;

-- An alert resolves when its series are deleted too, so it must be looked at again then.
CREATE TRIGGER alert_change_deleted AFTER DELETE ON alert_change BEGIN
    UPDATE alert SET unsettled = true WHERE id = old.alert AND NOT unsettled;
END;

-- How far each webhook has got. Its URL is a secret, so it is known by a digest.
CREATE TABLE receiver (
    digest TEXT PRIMARY KEY,
    served INTEGER NOT NULL -- the last notice that it needs no more
) STRICT, WITHOUT ROWID;
