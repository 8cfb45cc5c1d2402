-- The comparison of a run's times with its base branch.

ALTER TABLE report ADD COLUMN timing TEXT;                             -- JSON, with a few series
ALTER TABLE report ADD COLUMN timed_series INTEGER REFERENCES content; -- all of them
CREATE INDEX report_by_timed_series ON report (timed_series) WHERE timed_series IS NOT NULL;

CREATE INDEX result_by_commit ON result (benchmark, commit_id, time);

-- How slow each `change.slower` finding was. A waiver keeps `seconds`, and covers a later finding
-- whose `least_seconds` is no more than that.
CREATE TABLE slowdown (
    id            INTEGER PRIMARY KEY,
    run           INTEGER NOT NULL REFERENCES run,
    fingerprint   TEXT NOT NULL,
    message       TEXT NOT NULL,
    seconds       REAL,
    least_seconds REAL -- the time, less what noise could have added
) STRICT;
CREATE INDEX slowdown_by_run ON slowdown (run);
CREATE INDEX slowdown_by_fingerprint ON slowdown (fingerprint);
ALTER TABLE waiver ADD COLUMN seconds REAL;
