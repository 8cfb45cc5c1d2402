-- Runs, their findings, violation history, waivers and tokens. Times are Unix seconds.

-- The runs that history compares with one another.
CREATE TABLE scope (
    id          INTEGER PRIMARY KEY,
    project     TEXT NOT NULL,
    branch      TEXT NOT NULL,
    checker     TEXT NOT NULL,
    suite       TEXT NOT NULL,
    narrowing   TEXT NOT NULL, -- the options that narrow the check, or ''
    current_run INTEGER,       -- the last run that moved its violations
    UNIQUE (project, checker, suite, narrowing, branch)
) STRICT;

CREATE TABLE run (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    project         TEXT NOT NULL,
    branch          TEXT NOT NULL,
    commit_id       TEXT,
    suite           TEXT NOT NULL,
    testbed         TEXT,
    build_url       TEXT,
    base            TEXT,
    base_commit     TEXT,
    gate_on         TEXT NOT NULL,
    checker         TEXT NOT NULL,
    target          TEXT NOT NULL,
    time            INTEGER NOT NULL, -- when it was built or measured
    created         INTEGER NOT NULL,
    status          TEXT NOT NULL,
    excluded        INTEGER NOT NULL DEFAULT 0,
    -- Past retention: hidden, and kept only as a label for measurements and events.
    retired         INTEGER NOT NULL DEFAULT 0,
    -- Digests. That of the request is salted with the key, since a request may hold a secret.
    idempotency_key TEXT,
    request_digest  TEXT,

    -- The rest is set when the run ends.
    finished        INTEGER,
    error           TEXT,
    errors          INTEGER NOT NULL DEFAULT 0,
    warnings        INTEGER NOT NULL DEFAULT 0,
    truncated       INTEGER NOT NULL DEFAULT 0,
    new_count       INTEGER NOT NULL DEFAULT 0,
    fixed_count     INTEGER NOT NULL DEFAULT 0,
    waived_count    INTEGER NOT NULL DEFAULT 0,
    gate_passed     INTEGER NOT NULL DEFAULT 0,
    baseline        INTEGER, -- stays when that run is removed
    baseline_exact  INTEGER NOT NULL DEFAULT 0,
    scope           INTEGER REFERENCES scope, -- NULL for status error
    arrival         INTEGER                   -- the order in which its scope's runs ended
) STRICT;
CREATE INDEX run_by_time ON run (time) WHERE NOT retired;
CREATE INDEX run_by_project ON run (project, time) WHERE NOT retired;
CREATE INDEX run_by_scope ON run (scope, time);
CREATE INDEX run_by_arrival ON run (scope, arrival);
CREATE UNIQUE INDEX run_by_key ON run (project, idempotency_key) WHERE idempotency_key IS NOT NULL;

-- Runs that have not ended. What they were asked to check is in the spool, not here.
CREATE TABLE queue (
    run          INTEGER PRIMARY KEY REFERENCES run ON DELETE CASCADE,
    spool        TEXT NOT NULL, -- the name of its folder
    spool_bytes  INTEGER NOT NULL,
    attempts     INTEGER NOT NULL DEFAULT 0,
    branch_given INTEGER NOT NULL,
    suite_given  INTEGER NOT NULL,
    time_given   INTEGER NOT NULL
) STRICT;

-- Bytes that many runs share, each stored once as a zstd frame.
CREATE TABLE content (
    id     INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE, -- SHA-256 of the bytes before compression
    bytes  BLOB NOT NULL
) STRICT;

-- A run reuses the rows of its baseline and its predecessor, so only a change adds one.
CREATE TABLE finding (
    id            INTEGER PRIMARY KEY,
    fingerprint   TEXT NOT NULL,
    rule          TEXT NOT NULL,
    severity      TEXT NOT NULL,
    path          TEXT NOT NULL,
    line_number   INTEGER NOT NULL, -- 0 for none
    column_number INTEGER NOT NULL,
    count         INTEGER NOT NULL,
    subject       TEXT NOT NULL,
    message       TEXT NOT NULL
) STRICT;

CREATE TABLE report (
    run      INTEGER PRIMARY KEY REFERENCES run ON DELETE CASCADE,
    options  TEXT NOT NULL,                       -- JSON
    summary  INTEGER NOT NULL REFERENCES content, -- JSON
    -- Finding ids in report order, each less the one before, as 64-bit little-endian integers.
    findings INTEGER NOT NULL REFERENCES content,
    marks    INTEGER NOT NULL REFERENCES content, -- a byte a finding: 1 new, 2 waived
    coverage INTEGER NOT NULL REFERENCES content  -- what the run could have seen
) STRICT;
CREATE INDEX report_by_summary ON report (summary);
CREATE INDEX report_by_findings ON report (findings);
CREATE INDEX report_by_marks ON report (marks);
CREATE INDEX report_by_coverage ON report (coverage);

-- Derived from the runs: replaying a scope rebuilds these two tables' rows for it.
CREATE TABLE violation (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    scope       INTEGER NOT NULL REFERENCES scope,
    fingerprint TEXT NOT NULL,
    finding     INTEGER NOT NULL, -- as last seen
    open        INTEGER NOT NULL,
    first_run   INTEGER NOT NULL, -- which opened it
    last_run    INTEGER,          -- NULL while that is the scope's current run
    reopened    INTEGER NOT NULL,
    UNIQUE (fingerprint, scope)
) STRICT;
CREATE INDEX violation_by_scope ON violation (scope, open);

-- What happened to a violation after first_run.
CREATE TABLE event (
    id        INTEGER PRIMARY KEY,
    violation INTEGER NOT NULL REFERENCES violation ON DELETE CASCADE,
    run       INTEGER NOT NULL,
    kind      TEXT NOT NULL CHECK (kind IN ('fixed', 'reopened'))
) STRICT;
CREATE INDEX event_by_violation ON event (violation);
CREATE INDEX event_by_run ON event (run);

CREATE TABLE waiver (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    project     TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    reason      TEXT NOT NULL,
    author      TEXT, -- the token's name
    created     INTEGER NOT NULL,
    expires     INTEGER
) STRICT;
CREATE INDEX waiver_by_fingerprint ON waiver (project, fingerprint);

CREATE TABLE token (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    digest  TEXT NOT NULL UNIQUE,
    name    TEXT NOT NULL,
    role    TEXT NOT NULL CHECK (role IN ('read', 'write', 'admin')),
    project TEXT,
    initial INTEGER NOT NULL, -- the one that the first start wrote to admin.token
    created INTEGER NOT NULL,
    revoked INTEGER
) STRICT;
