-- Findings that move, commits that are run again, branches that hold only their difference, and
-- waivers with bounds.

-- A scope's runs are in the order of (place_time, place_run, time, id). The place is the time and
-- id of the scope's first run of the same commit.
ALTER TABLE run ADD COLUMN place_time INTEGER;
ALTER TABLE run ADD COLUMN place_run INTEGER;
UPDATE run SET place_time = time, place_run = id WHERE scope IS NOT NULL;
DROP INDEX run_by_scope;
CREATE INDEX run_by_place ON run (scope, place_time, place_run, time);
CREATE INDEX run_by_commit ON run (scope, commit_id);
-- It was compared with another branch, so only its new findings are violations of its own.
ALTER TABLE run ADD COLUMN relative INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN baseline_note TEXT;

ALTER TABLE report ADD COLUMN inventory INTEGER REFERENCES content; -- JSON
ALTER TABLE report ADD COLUMN changes TEXT;                         -- JSON
CREATE INDEX report_by_inventory ON report (inventory) WHERE inventory IS NOT NULL;

-- Where a run's testbeds or shards found their baselines in several runs, those after the first.
CREATE TABLE further_baseline (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    rank     INTEGER NOT NULL,
    baseline INTEGER NOT NULL,
    PRIMARY KEY (run, rank)
) STRICT, WITHOUT ROWID;

-- The fingerprint that it had before it first moved; NULL if that is its own.
ALTER TABLE finding ADD COLUMN origin TEXT;

-- No finding's id is used twice, so that unused rows can be found without the write lock.
CREATE TABLE finding_counter (last INTEGER NOT NULL) STRICT;
INSERT INTO finding_counter SELECT coalesce(max(id), 0) FROM finding;

-- The lists of removed reports, until the findings that only they used have been removed too.
CREATE TABLE dropped_list (
    content INTEGER PRIMARY KEY REFERENCES content,
    project TEXT NOT NULL
) STRICT;

-- `fingerprint` is now the one that a violation had first, and `alias` the one that it has since it
-- moved. One that only excluded runs saw keeps its id, with first_run 0.
ALTER TABLE violation ADD COLUMN alias TEXT;
CREATE INDEX violation_by_alias ON violation (alias, scope) WHERE alias IS NOT NULL;
CREATE INDEX violation_by_first_run ON violation (first_run);
CREATE INDEX violation_by_last_run ON violation (last_run) WHERE last_run IS NOT NULL;

-- Projects take turns in the queue.
ALTER TABLE queue ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;

-- A waiver follows its finding's first fingerprint, and covers it up to a count and a severity.
-- Those two are NULL if the finding had not been seen.
ALTER TABLE waiver ADD COLUMN identity TEXT NOT NULL DEFAULT '';
ALTER TABLE waiver ADD COLUMN count INTEGER;
ALTER TABLE waiver ADD COLUMN severity TEXT;
ALTER TABLE waiver ADD COLUMN group_id INTEGER; -- the first id of those that were made together
ALTER TABLE waiver ADD COLUMN withdrawn INTEGER;
ALTER TABLE waiver ADD COLUMN withdrawn_by TEXT;
-- 'error' sorts before 'warning'.
UPDATE waiver SET identity = fingerprint, (count, severity) = (
    SELECT max(finding.count), min(finding.severity) FROM violation
    JOIN scope ON scope.id = violation.scope JOIN finding ON finding.id = violation.finding
    WHERE violation.fingerprint = waiver.fingerprint AND scope.project = waiver.project);
CREATE INDEX waiver_by_identity ON waiver (project, identity);
CREATE INDEX waiver_by_group ON waiver (group_id) WHERE group_id IS NOT NULL;
