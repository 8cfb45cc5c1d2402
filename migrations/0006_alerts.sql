-- Each change of an alert is acknowledged, and recovers, on its own. An alert's `acknowledged` now
-- says that all of it was, so that the changes which join it later are too.
ALTER TABLE alert_change ADD COLUMN acknowledged INTEGER NOT NULL DEFAULT 0;
ALTER TABLE alert_change ADD COLUMN recovery INTEGER; -- the first result at the old level again
-- The last of the new level's first few measurements. A change that shares none of them is another.
ALTER TABLE alert_change ADD COLUMN reach_time INTEGER NOT NULL DEFAULT 0;
ALTER TABLE alert_change ADD COLUMN reach_run INTEGER NOT NULL DEFAULT 0;
UPDATE alert_change AS c SET
    acknowledged = (SELECT acknowledged FROM alert WHERE id = c.alert),
    reach_time = coalesce((SELECT time FROM measurement AS m WHERE m.series = c.series
        AND (m.time, m.run) >= (c.time, c.run) ORDER BY m.time, m.run LIMIT 1 OFFSET 2), time),
    reach_run = coalesce((SELECT run FROM measurement AS m WHERE m.series = c.series
        AND (m.time, m.run) >= (c.time, c.run) ORDER BY m.time, m.run LIMIT 1 OFFSET 2), run);
CREATE INDEX alert_change_acknowledged ON alert_change (alert) WHERE acknowledged;

-- Whether some change had not recovered when the alert was last settled; NULL until it first is.
ALTER TABLE alert ADD COLUMN standing INTEGER;
ALTER TABLE alert ADD COLUMN unsettled INTEGER NOT NULL DEFAULT 0; -- its changes have changed since
CREATE INDEX alert_to_settle ON alert (id) WHERE unsettled;
UPDATE alert SET standing = EXISTS (SELECT 1 FROM alert_change
    WHERE alert_change.alert = alert.id AND NOT vanished);

-- Their next analysis finds those that have recovered.
UPDATE series SET revision = revision + 1 WHERE id IN (SELECT series FROM alert_change);

-- A run that only sent files again shares their results, so that excluding it excludes them.
-- From now on measurement.excluded is 1 for an excluded run, plus 2 if it was excluded by itself.
CREATE TABLE resend (
    result INTEGER NOT NULL REFERENCES result ON DELETE CASCADE,
    run    INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    PRIMARY KEY (result, run)
) STRICT, WITHOUT ROWID;
CREATE INDEX resend_by_run ON resend (run);
