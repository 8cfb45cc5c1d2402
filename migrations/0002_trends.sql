-- Benchmark series, their measurements, and alerts. Times are Unix seconds.

-- One benchmark as one testbed runs it on one branch.
CREATE TABLE benchmark (
    id        INTEGER PRIMARY KEY,
    project   TEXT NOT NULL,
    branch    TEXT NOT NULL,
    testbed   TEXT NOT NULL,
    name      TEXT NOT NULL,
    last_time INTEGER, -- of its newest trend row that is not excluded
    UNIQUE (project, name, testbed, branch)
) STRICT;
CREATE INDEX benchmark_by_branch ON benchmark (project, branch, last_time);

CREATE TABLE series (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    benchmark      INTEGER NOT NULL REFERENCES benchmark,
    variant        TEXT NOT NULL,
    specialization TEXT NOT NULL,
    -- Kept up to date with its measurements that are not excluded, so that no list reads them all.
    points         INTEGER NOT NULL DEFAULT 0,
    median_noise   REAL,
    due            INTEGER,                    -- it is stale once its branch is measured later
    revision       INTEGER NOT NULL DEFAULT 0, -- counts changes to its measurements
    analysed       INTEGER NOT NULL DEFAULT 0, -- the revision that its alerts are from
    UNIQUE (benchmark, variant, specialization)
) STRICT;
CREATE INDEX series_to_analyse ON series (id) WHERE analysed != revision;

-- What result files say of the machine and the build; '' where they say nothing.
CREATE TABLE environment (
    id           INTEGER PRIMARY KEY,
    host         TEXT NOT NULL,
    architecture TEXT NOT NULL,
    pci_id       TEXT NOT NULL,
    runtime      TEXT NOT NULL,
    driver       TEXT NOT NULL,
    compiler     TEXT NOT NULL,
    UNIQUE (host, architecture, pci_id, runtime, driver, compiler)
) STRICT;

-- What one result file gave to one benchmark.
CREATE TABLE result (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    run         INTEGER NOT NULL REFERENCES run,
    benchmark   INTEGER NOT NULL REFERENCES benchmark,
    digest      BLOB NOT NULL, -- SHA-256 of the file
    time        INTEGER NOT NULL,
    commit_id   TEXT,
    format      TEXT NOT NULL,
    threshold   REAL,
    environment INTEGER NOT NULL REFERENCES environment
) STRICT;
CREATE INDEX result_by_file ON result (benchmark, digest, time);
CREATE INDEX result_by_run ON result (run);

-- Only ever reached by series. A foreign key would need a second index, and so twice the space.
CREATE TABLE measurement (
    series           INTEGER NOT NULL,
    time             INTEGER NOT NULL,
    run              INTEGER NOT NULL,
    result           INTEGER NOT NULL,
    excluded         INTEGER NOT NULL, -- as its run is
    noise_percent    REAL,
    time_seconds     REAL,
    bytes_per_second REAL,
    items_per_second REAL,
    samples          INTEGER,
    noisy            INTEGER NOT NULL,
    timed_out        INTEGER NOT NULL,
    start_celsius    REAL,
    end_celsius      REAL,
    PRIMARY KEY (series, time, run)
) STRICT, WITHOUT ROWID;

-- The noise of the measurements that one run gave to one benchmark for one time.
CREATE TABLE trend (
    id        INTEGER PRIMARY KEY,
    benchmark INTEGER NOT NULL REFERENCES benchmark,
    time      INTEGER NOT NULL,
    run       INTEGER NOT NULL REFERENCES run,
    result    INTEGER NOT NULL, -- the first that they came from
    excluded  INTEGER NOT NULL,
    noisy     INTEGER NOT NULL,
    total     INTEGER NOT NULL,
    mean      REAL,
    median    REAL,
    max       REAL
) STRICT;
CREATE INDEX trend_by_benchmark ON trend (benchmark, time);
CREATE INDEX trend_by_run ON trend (run);

-- The changes for the worse that began at one run.
CREATE TABLE alert (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    project      TEXT NOT NULL,
    branch       TEXT NOT NULL,
    run          INTEGER NOT NULL,
    time         INTEGER NOT NULL,
    result       INTEGER NOT NULL, -- which has its commit
    acknowledged INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX alert_by_run ON alert (run, time);
CREATE INDEX alert_by_project ON alert (project);

CREATE TABLE alert_change (
    id              INTEGER PRIMARY KEY,
    alert           INTEGER NOT NULL REFERENCES alert,
    series          INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    metric          TEXT NOT NULL,
    -- The first measurement of the new level, and the result of the one before it.
    time            INTEGER NOT NULL,
    run             INTEGER NOT NULL,
    result          INTEGER NOT NULL,
    previous_result INTEGER NOT NULL,
    level_before    REAL NOT NULL,
    level_after     REAL NOT NULL,
    -- One that vanishes is kept, so that it is not raised anew if it comes back.
    vanished        INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX alert_change_by_alert ON alert_change (alert, vanished, run, time);
CREATE INDEX alert_change_by_series ON alert_change (series);
