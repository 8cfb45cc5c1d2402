-- A target with several parts is a run for the whole, which has no scope and no findings of its
-- own, and a run for each part.
ALTER TABLE run ADD COLUMN part_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN part_of INTEGER REFERENCES run;
ALTER TABLE run ADD COLUMN folder TEXT; -- where a part lies in its whole
CREATE INDEX run_by_whole ON run (part_of) WHERE part_of IS NOT NULL;
