-- History goes by evidence: the files that a run had, the places of an error, the testbed, and a
-- default branch that is stored.

ALTER TABLE report ADD COLUMN presence INTEGER REFERENCES content;
CREATE INDEX report_by_presence ON report (presence) WHERE presence IS NOT NULL;
ALTER TABLE finding ADD COLUMN places TEXT;
ALTER TABLE waiver ADD COLUMN places TEXT; -- those that it covers; NULL until it has met any

-- A waiver names its finding, which need not be a violation. These are NULL until it has met one.
ALTER TABLE waiver ADD COLUMN rule TEXT;
ALTER TABLE waiver ADD COLUMN path TEXT;
ALTER TABLE waiver ADD COLUMN subject TEXT;
UPDATE waiver SET rule = f.rule, path = f.path, subject = f.subject
FROM (SELECT fingerprint, rule, path, subject FROM finding
    WHERE fingerprint IN (SELECT fingerprint FROM waiver) GROUP BY fingerprint) AS f
WHERE f.fingerprint = waiver.fingerprint;

-- The `change.*` findings of each run, since most are no violations.
CREATE TABLE change_finding (
    fingerprint TEXT NOT NULL,
    run         INTEGER NOT NULL REFERENCES report ON DELETE CASCADE,
    finding     INTEGER NOT NULL,
    PRIMARY KEY (fingerprint, run)
) STRICT, WITHOUT ROWID;
CREATE INDEX change_finding_by_run ON change_finding (run);

-- The default branch is the first of `default_branch` and these three that is set.
ALTER TABLE project ADD COLUMN named_branch TEXT;  -- the last that a request gave as `default-branch`
ALTER TABLE project ADD COLUMN usual_branch TEXT;  -- the first of main, master and develop to have a run
ALTER TABLE project ADD COLUMN oldest_branch TEXT; -- the first with a run that is no pull request or tag
ALTER TABLE queue ADD COLUMN default_branch TEXT;

-- A text report ends with upstream's lines only if its request named the checker.
ALTER TABLE run ADD COLUMN checker_named INTEGER NOT NULL DEFAULT 1;

-- Each project keeps the default branch that format 8 worked out for it.
CREATE TEMP TABLE checked AS
SELECT project, branch, min(time) AS time FROM (
    SELECT project, branch, (SELECT min(place_time) FROM run WHERE run.scope = scope.id) AS time
    FROM scope WHERE current_run
    UNION ALL SELECT project, branch, time FROM run AS own
    WHERE status = 'error' AND NOT excluded AND NOT retired AND NOT EXISTS (
        SELECT 1 FROM run WHERE job = own.job AND id > own.id AND finished AND NOT excluded
        AND part_of IS NOT own.id))
WHERE branch NOT GLOB 'pr/*' GROUP BY project, branch;
CREATE TEMP TABLE target AS
SELECT project, base AS branch, row_number() OVER (PARTITION BY project
    ORDER BY sum(branch GLOB 'pr/*') DESC, count(*) DESC, base != 'main', base) AS rank
FROM (SELECT DISTINCT project, base, branch FROM (
    SELECT project, base, branch, row_number() OVER (PARTITION BY project ORDER BY time DESC) AS age
    FROM run WHERE base != branch AND finished IS NOT NULL AND NOT excluded) WHERE age <= 1000)
WHERE base NOT GLOB 'pr/*' AND base NOT GLOB 'tag/*' AND branch NOT GLOB 'tag/*'
    AND branch NOT IN ('main', 'pr/trial') GROUP BY project, base;
UPDATE project SET
    default_branch = iif(default_branch GLOB 'pr/*', NULL, default_branch),
    usual_branch = coalesce(
        (SELECT branch FROM target JOIN checked USING (project, branch) WHERE project = name
            ORDER BY rank),
        (SELECT branch FROM checked WHERE project = name AND branch IN ('main', 'master')
            ORDER BY branch)),
    oldest_branch = coalesce(
        (SELECT branch FROM checked WHERE project = name ORDER BY branch GLOB 'tag/*', time, branch),
        (SELECT branch FROM target WHERE project = name ORDER BY rank));
UPDATE project SET usual_branch = oldest_branch WHERE usual_branch IS NULL
    AND EXISTS (SELECT 1 FROM checked WHERE project = name AND branch = 'develop');
DROP TABLE checked;
DROP TABLE target;
DROP INDEX run_with_base;
CREATE INDEX run_by_base_commit ON run (scope, base_commit) WHERE base_commit IS NOT NULL;

-- A trial has no scope, and so no violations.
CREATE TEMP TABLE trial AS SELECT id FROM scope WHERE branch = 'pr/trial';
DELETE FROM event WHERE violation IN (SELECT id FROM violation WHERE scope IN trial);
DELETE FROM violation WHERE scope IN trial;
UPDATE run SET scope = NULL WHERE scope IN trial;
DELETE FROM scope WHERE id IN trial;
DROP TABLE trial;

-- A scope gets the testbed of its newest run, and each other testbed gets a scope of its own.
CREATE TABLE new_scope (
    id          INTEGER PRIMARY KEY,
    project     TEXT NOT NULL,
    branch      TEXT NOT NULL,
    checker     TEXT NOT NULL,
    suite       TEXT NOT NULL,
    narrowing   TEXT NOT NULL,              -- the options that narrow the check, or ''
    testbed     TEXT NOT NULL,              -- the request's, or ''
    current_run INTEGER,                    -- the newest that is not excluded
    outdated    INTEGER NOT NULL DEFAULT 0, -- the daemon replays its runs when it next starts
    UNIQUE (project, checker, suite, narrowing, branch, testbed)
) STRICT;
INSERT INTO new_scope SELECT id, project, branch, checker, suite, narrowing, coalesce((SELECT testbed FROM run
    WHERE id = coalesce(current_run, (SELECT max(id) FROM run WHERE run.scope = scope.id))), ''),
    current_run, false FROM scope;
INSERT OR IGNORE INTO new_scope (project, branch, checker, suite, narrowing, testbed)
SELECT DISTINCT s.project, s.branch, s.checker, s.suite, s.narrowing, coalesce(testbed, '')
FROM scope AS s JOIN run ON run.scope = s.id;
CREATE TEMP TABLE moving (run INTEGER PRIMARY KEY, source INTEGER, destination INTEGER);
INSERT INTO moving SELECT run.id, s.id, n.id FROM scope AS s JOIN run ON run.scope = s.id
JOIN new_scope AS n ON (n.project, n.checker, n.suite, n.narrowing, n.branch, n.testbed) =
    (s.project, s.checker, s.suite, s.narrowing, s.branch, coalesce(run.testbed, ''))
WHERE n.id != s.id;
UPDATE run SET scope = destination FROM moving WHERE moving.run = run.id;
UPDATE new_scope SET outdated = true WHERE id IN (SELECT source FROM moving UNION SELECT destination FROM moving);
-- A violation goes with the run that saw it last, and keeps its id. The replay gives it its events.
DELETE FROM event WHERE violation IN (SELECT id FROM violation WHERE scope IN (SELECT source FROM moving));
UPDATE violation SET scope = coalesce((SELECT destination FROM moving WHERE run = last_run), scope),
    open = false, first_run = 0, last_run = NULL, reopened = 0
WHERE scope IN (SELECT source FROM moving);
DROP TABLE moving;
DROP TABLE tally;
DROP TABLE scope;
ALTER TABLE new_scope RENAME TO scope;
CREATE INDEX scope_by_branch ON scope (project, branch);

-- Only a pull request now holds just its difference, a lost architecture is a violation, and the
-- order of runs no longer heeds excluded ones.
UPDATE scope SET outdated = true WHERE id IN (SELECT scope FROM run
    WHERE (relative AND branch NOT GLOB 'pr/*') OR place_run != id)
    OR current_run IN (SELECT run FROM report WHERE json_array_length(changes, '$.architectures.removed'));
UPDATE run SET relative = false WHERE relative AND branch NOT GLOB 'pr/*';

-- The sums of a scope's open violations, by the run that shows them. It is only a cache.
CREATE TABLE scope_sum (
    scope      INTEGER NOT NULL REFERENCES scope ON DELETE CASCADE,
    run        INTEGER NOT NULL,
    violations INTEGER NOT NULL,
    errors     INTEGER NOT NULL, -- those that are not waived
    waived     INTEGER NOT NULL, -- the other errors
    rule       TEXT,             -- which most of them break
    PRIMARY KEY (scope, run)
) STRICT, WITHOUT ROWID;
UPDATE project SET review_at = 0;

-- A measurement knows its kernel and its library's version, and a benchmark whether it counts FLOPS.
CREATE TABLE kernel (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;
ALTER TABLE measurement ADD COLUMN kernel INTEGER;
ALTER TABLE benchmark ADD COLUMN counts_flops INTEGER NOT NULL DEFAULT 0;
CREATE TABLE new_environment (
    id           INTEGER PRIMARY KEY,
    host         TEXT NOT NULL,
    architecture TEXT NOT NULL,
    pci_id       TEXT NOT NULL,
    runtime      TEXT NOT NULL,
    driver       TEXT NOT NULL,
    compiler     TEXT NOT NULL,
    library      TEXT NOT NULL,
    UNIQUE (host, architecture, pci_id, runtime, driver, compiler, library)
) STRICT;
INSERT INTO new_environment SELECT *, '' FROM environment;
DROP TABLE environment;
ALTER TABLE new_environment RENAME TO environment;

-- The latest time of a series, over the median of the others among its last 20 points.
ALTER TABLE series ADD COLUMN time_change REAL;
UPDATE series SET time_change = (
    SELECT max(iif(age = 1, seconds, NULL)) / avg(iif(age > 1 AND abs(2 * rank - count - 1) <= 1, seconds, NULL))
    FROM (SELECT seconds, age, row_number() OVER (PARTITION BY age > 1 ORDER BY seconds) AS rank,
            count(*) OVER (PARTITION BY age > 1) AS count
        FROM (SELECT seconds, row_number() OVER (ORDER BY time DESC, run DESC) AS age
            FROM (SELECT time_seconds AS seconds, time, run FROM measurement WHERE measurement.series = series.id
                AND NOT excluded ORDER BY time DESC, run DESC LIMIT 20) WHERE seconds IS NOT NULL)));

-- measurement.excluded gets the flag 4 for a point that went with its night, which used to be 2 too.
UPDATE measurement SET excluded = (excluded & ~2) | 4 WHERE excluded & 2 AND (series, time, run) IN
    (SELECT series.id, time, run FROM trend JOIN series USING (benchmark) WHERE trend.excluded);

-- A change now vanishes only with its points. Those that the search had dropped would come back as alerts.
DELETE FROM alert_change AS c WHERE vanished AND EXISTS
    (SELECT 1 FROM measurement WHERE (series, time, run) = (c.series, c.time, c.run) AND NOT excluded);
