-- Written by release 0.2.0, a project for each history that the next format treats differently.
-- testbeds: on A the errors a, gone and shared; on A a and shared; on B b and shared. Then a is waived.
-- voted: main, release, and a pull request into release.  oldest: trunk, then feature.
-- chosen: main and next, and an admin chooses next.  trial: one trial, with an error.
-- based: main with the error x, develop the same with base=main, and a pull request into develop.
PRAGMA auto_vacuum = 2;
PRAGMA application_id = 1262969204;
PRAGMA user_version = 8;
BEGIN TRANSACTION;
CREATE TABLE alert (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    project      TEXT NOT NULL,
    branch       TEXT NOT NULL,
    run          INTEGER NOT NULL,
    time         INTEGER NOT NULL,
    result       INTEGER NOT NULL, -- which has its commit
    acknowledged INTEGER NOT NULL DEFAULT 0
, standing INTEGER, unsettled INTEGER NOT NULL DEFAULT 0) STRICT;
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
, acknowledged INTEGER NOT NULL DEFAULT 0, recovery INTEGER, reach_time INTEGER NOT NULL DEFAULT 0, reach_run INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE TABLE benchmark (
    id        INTEGER PRIMARY KEY,
    project   TEXT NOT NULL,
    branch    TEXT NOT NULL,
    testbed   TEXT NOT NULL,
    name      TEXT NOT NULL,
    last_time INTEGER, -- of its newest trend row that is not excluded
    UNIQUE (project, name, testbed, branch)
) STRICT;
CREATE TABLE content (
    id     INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE, -- SHA-256 of the bytes before compression
    bytes  BLOB NOT NULL
) STRICT;
INSERT INTO "content" VALUES(1,X'605390E5A369EE568B19EAD1733AF824C7C1D286D7D24B86283238FC44A99334',X'28B52FFD2018A5000060010001000100000000000000020060E0016001');
INSERT INTO "content" VALUES(2,X'75C8FD04AD916AEC3E3D5CB76A452B116B3D4D0912A0A485E9FB8E3D240E210C',X'28B52FFD2003190000010101');
INSERT INTO "content" VALUES(3,X'CC4DE2E5379526FE1830ADCE9B56428F70A86CFD7A13BC7D02398AEAF91A0BD3',X'28B52FFD600D002D0500824A201C70A76D03E861AABD4DF4D462BAFF3F5B6E0155A5FA21582CFEFFC30885C260EEBC8011F6951A22A459D3F593375035B93AE81BDA89D8224CB6455A2E521EC577EAB26AE708694F5AE2CAB01A6F127816D51A8AE76C56B4014C06483AAE04986B3DC197FA8F2B02E6381BE92B8339A6F660C8D9E968D755F22B00E6D8798923040C003D11748308110F1FE7E1A292E1345AD4643BAC2A61809EA5A8CA58B44B4101');
INSERT INTO "content" VALUES(4,X'E3B0C44298FC1C149AFBF4C8996FB92427AE41E4649B934CA495991B7852B855',X'28B52FFD2000010000');
INSERT INTO "content" VALUES(5,X'263E157CA7469A3BBFC6B284C47B2B86F395D715A1BA58677144CD7FD49BA349',X'28B52FFD201CE100007B22676678393432223A7B224E4E5F48484848223A5B342C305D7D7D');
INSERT INTO "content" VALUES(6,X'8E8F6841378F772C40DB2F07E876776D50C481ED7329EBCAB75312E3B1FA7807',X'28B52FFD201081000001000000000000000300000000000000');
INSERT INTO "content" VALUES(7,X'96A296D224F285C67BEE93C30F8A309157F0DAA35DC5B87E410B78630A09CFC7',X'28B52FFD20021100000000');
INSERT INTO "content" VALUES(8,X'01A460E68DF5A06ED788909BD4242AF9E12BFB17ABC4CC561A83F0A17BE16F35',X'28B52FFD600D002D0500824A201C70A76D03E861AABD4DF4D462BAFF3F5B6E0155A5AF503916FFFF610485C260EEBC8011F6951A22A459D3F593375035B93AE81BDA89D8224CB6455A2E521EC577EAB26AE708694F5AE2CAB01A6F127816D51A8AE76C56B4014C06483AAE04986B3DC197FA8F2B02E6381BE92B8339A6F660C8D9E968D755F22B00E6D8798923040C003D11748308110F1FE7E1A292E1345AD4643BAC2A61809EA5A8CA58B44B4101');
INSERT INTO "content" VALUES(9,X'8DBBD83D4B757E82B431B56D114F152DFCD50106418BBA57113C951AB51B4E0A',X'28B52FFD201CE100007B22676678393432223A7B224E4E5F48484848223A5B332C305D7D7D');
INSERT INTO "content" VALUES(10,X'07AADFD4518588C286151DE4D5FFFD25D74F30354C0D3D73280CA05A52EBE9F7',X'28B52FFD20108100000500000000000000FFFFFFFFFFFFFFFF');
INSERT INTO "content" VALUES(11,X'47DC540C94CEB704A23875C11273E16BB0B8A87AED84DE911F2133568115F254',X'28B52FFD20021100000100');
INSERT INTO "content" VALUES(12,X'02D3BE7AF7D96AE81A3DDC943EF424B76947F8D54ADF89372367B7302438ABA3',X'28B52FFD600D000D0500E2491E1B80A76903CFE263D046845A7A3BC4AC4D9275D02400940B38222B1A85025194F9802E7CB4C994A53921BAB9238638F829E823D8A7702A769CC7A61E7B06ED7D987A9229C2A6D9346A2050D23CC34CDA4904ED7ACD470AB025583669BCC0D1F913BD5EBA06A2283E99B0E9F55E49F433780D0045F1358D22040E003D11748308110F1FE7E1A292E1345AD4643BAC2A61809EA5546527A82B2C8D8008AA0C');
INSERT INTO "content" VALUES(13,X'6F0E56363575D4CEEFD56B1093F8445634C8637ABA00C276C01AC1F13B273CFF',X'28B52FFD201CE100007B22676678393432223A7B224E4E5F48484848223A5B312C305D7D7D');
INSERT INTO "content" VALUES(14,X'23D7F42B1CDC1F0D492EBD756ED0FE8003995DDA554D99418D47A81813650207',X'28B52FFD20084100000600000000000000');
INSERT INTO "content" VALUES(15,X'4BF5122F344554C53BDE2EBB8CD2B7E3D1600AD631C385A5D7CCE23C7785459A',X'28B52FFD200109000001');
INSERT INTO "content" VALUES(16,X'C923E1FDF6B786E71DF3209AB6970B87410044585607B288D5BC387779C7CC38',X'28B52FFD600D001D0500324A1F1C70A76D03E861AABD4DF4F2FBBAFF3F5B6E0155C52DC48C85AAEA190185C240D8F9C02AEA89D7254AAB95E9077F5CE67254D03FB231519A1C2A3558D7603C796F4C5DB48E11580F6B6166486B158B3B7A488FBC2FB63256C03181C248E7059ED08F9801206CB195363310A69022EA169B9F683A5A6E664098FA6A61840D003D11748308110F1FE7E1A292E1345AD4643BAC2A61809EA55465C7E54AB4564101');
INSERT INTO "content" VALUES(17,X'7731FE78A48A8FFED2AB092BC2B2D87046724B4ACA8DAE8A40981311FAD24CAB',X'28B52FFD201CE100007B22676678393432223A7B224E4E5F48484848223A5B322C305D7D7D');
INSERT INTO "content" VALUES(18,X'6E340B9CFFB37A989CA544E6BB780A2C78901D3FB33738768511A30617AFA01D',X'28B52FFD200109000000');
INSERT INTO "content" VALUES(19,X'AAE89FC0F03E2959AE4D701A80CC3915918C950B159F6ABB6C92C1433B1A8534',X'28B52FFD20084100000700000000000000');
CREATE TABLE dropped_list (
    content INTEGER PRIMARY KEY REFERENCES content,
    project TEXT NOT NULL
) STRICT;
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
CREATE TABLE event (
    id        INTEGER PRIMARY KEY,
    violation INTEGER NOT NULL REFERENCES violation ON DELETE CASCADE,
    run       INTEGER NOT NULL,
    kind      TEXT NOT NULL CHECK (kind IN ('fixed', 'reopened'))
) STRICT;
INSERT INTO "event" VALUES(1,2,2,'fixed');
INSERT INTO "event" VALUES(2,1,3,'fixed');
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
, origin TEXT) STRICT;
INSERT INTO "finding" VALUES(1,'588a74693186df6a8f543b188e3e698c6eb7720c4f1d6933ca443fb5ce4fd446','logic.marked-invalid','error','a.yaml',7,0,1,'a','solution 0: Valid is false (line 13); expected true',NULL);
INSERT INTO "finding" VALUES(2,'5f948ad8487d7475b072bf0d82edf523defcb3c81fbd4977d966320540ccc874','logic.marked-invalid','error','a.yaml',15,0,1,'gone','solution 1: Valid is false (line 21); expected true',NULL);
INSERT INTO "finding" VALUES(3,'8f02c0f1ea9b0103166c47db396e21c0a1df6cd7ba94b9d8586bb24dca66ccff','logic.marked-invalid','error','a.yaml',23,0,1,'shared','solution 2: Valid is false (line 29); expected true',NULL);
INSERT INTO "finding" VALUES(4,'8f02c0f1ea9b0103166c47db396e21c0a1df6cd7ba94b9d8586bb24dca66ccff','logic.marked-invalid','error','a.yaml',15,0,1,'shared','solution 1: Valid is false (line 21); expected true',NULL);
INSERT INTO "finding" VALUES(5,'cb6f877b4ffd854dbea2929305467ff702872b5cb8385008c2f9266ba525de8e','logic.marked-invalid','error','a.yaml',7,0,1,'b','solution 0: Valid is false (line 13); expected true',NULL);
INSERT INTO "finding" VALUES(6,'2a0b82f17f1fe40f659b643b1c337843a7c58b3f0d456144373c4145870fa314','logic.marked-invalid','error','a.yaml',7,0,1,'x','solution 0: Valid is false (line 13); expected true',NULL);
INSERT INTO "finding" VALUES(7,'2a0b82f17f1fe40f659b643b1c337843a7c58b3f0d456144373c4145870fa314','logic.marked-invalid','error','a.yaml',7,0,1,'x','solution 0: Valid is false (line 13); expected true',NULL);
CREATE TABLE finding_counter (last INTEGER NOT NULL) STRICT;
INSERT INTO "finding_counter" VALUES(7);
CREATE TABLE further_baseline (
    run      INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    rank     INTEGER NOT NULL,
    baseline INTEGER NOT NULL,
    PRIMARY KEY (run, rank)
) STRICT, WITHOUT ROWID;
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
INSERT INTO "notice" VALUES(1,1798730135,'testbeds','main','failing',NULL,1,'tensile-logic: 3 open errors on A, such as logic.marked-invalid');
INSERT INTO "notice" VALUES(2,1798730136,'based','main','failing',NULL,11,'tensile-logic: 1 open error, logic.marked-invalid');
CREATE TABLE project (
    name           TEXT PRIMARY KEY,
    default_branch TEXT,                      -- NULL unless an administrator has set it
    told           TEXT,                      -- the state when it was last settled; NULL at first
    review_at      INTEGER,                   -- its tallies hold until then, when a waiver expires
    removing       INTEGER NOT NULL DEFAULT 0 -- its rows are being deleted
) STRICT, WITHOUT ROWID;
INSERT INTO "project" VALUES('based',NULL,'failing',NULL,0);
INSERT INTO "project" VALUES('chosen','next','passing',NULL,0);
INSERT INTO "project" VALUES('oldest',NULL,'passing',NULL,0);
INSERT INTO "project" VALUES('testbeds',NULL,'failing',NULL,0);
INSERT INTO "project" VALUES('trial',NULL,NULL,NULL,0);
INSERT INTO "project" VALUES('voted',NULL,'passing',NULL,0);
CREATE TABLE queue (
    run          INTEGER PRIMARY KEY REFERENCES run ON DELETE CASCADE,
    spool        TEXT NOT NULL, -- the name of its folder
    spool_bytes  INTEGER NOT NULL,
    attempts     INTEGER NOT NULL DEFAULT 0,
    branch_given INTEGER NOT NULL,
    suite_given  INTEGER NOT NULL,
    time_given   INTEGER NOT NULL
, turn INTEGER NOT NULL DEFAULT 0, finds_suite INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE TABLE receiver (
    digest TEXT PRIMARY KEY,
    served INTEGER NOT NULL -- the last notice that it needs no more
) STRICT, WITHOUT ROWID;
CREATE TABLE report (
    run      INTEGER PRIMARY KEY REFERENCES run ON DELETE CASCADE,
    options  TEXT NOT NULL,                       -- JSON
    summary  INTEGER NOT NULL REFERENCES content, -- JSON
    -- Finding ids in report order, each less the one before, as 64-bit little-endian integers.
    findings INTEGER NOT NULL REFERENCES content,
    marks    INTEGER NOT NULL REFERENCES content, -- a byte a finding: 1 new, 2 waived
    coverage INTEGER NOT NULL REFERENCES content  -- what the run could have seen
, inventory INTEGER REFERENCES content, changes TEXT, timing TEXT, timed_series INTEGER REFERENCES content) STRICT;
INSERT INTO "report" VALUES(1,'{}',3,1,2,4,5,NULL,NULL,NULL);
INSERT INTO "report" VALUES(2,'{}',8,6,7,4,9,'{"architectures":{"added":[],"removed":[]},"problem_types":{"added":0,"removed":0},"solutions":-1,"sizes":0}',NULL,NULL);
INSERT INTO "report" VALUES(3,'{}',8,10,11,4,9,'{"architectures":{"added":[],"removed":[]},"problem_types":{"added":0,"removed":0},"solutions":0,"sizes":0}',NULL,NULL);
INSERT INTO "report" VALUES(4,'{}',12,4,4,4,13,NULL,NULL,NULL);
INSERT INTO "report" VALUES(5,'{}',12,4,4,4,13,NULL,NULL,NULL);
INSERT INTO "report" VALUES(6,'{}',12,4,4,4,13,'{"architectures":{"added":[],"removed":[]},"problem_types":{"added":0,"removed":0},"solutions":0,"sizes":0}',NULL,NULL);
INSERT INTO "report" VALUES(7,'{}',12,4,4,4,13,NULL,NULL,NULL);
INSERT INTO "report" VALUES(8,'{}',12,4,4,4,13,NULL,NULL,NULL);
INSERT INTO "report" VALUES(9,'{}',12,4,4,4,13,NULL,NULL,NULL);
INSERT INTO "report" VALUES(10,'{}',12,4,4,4,13,NULL,NULL,NULL);
INSERT INTO "report" VALUES(11,'{}',16,14,15,4,17,NULL,NULL,NULL);
INSERT INTO "report" VALUES(12,'{}',16,14,18,4,17,'{"architectures":{"added":[],"removed":[]},"problem_types":{"added":0,"removed":0},"solutions":0,"sizes":0}',NULL,NULL);
INSERT INTO "report" VALUES(13,'{}',16,14,18,4,17,'{"architectures":{"added":[],"removed":[]},"problem_types":{"added":0,"removed":0},"solutions":0,"sizes":0}',NULL,NULL);
INSERT INTO "report" VALUES(14,'{}',16,19,15,4,17,NULL,NULL,NULL);
CREATE TABLE resend (
    result INTEGER NOT NULL REFERENCES result ON DELETE CASCADE,
    run    INTEGER NOT NULL REFERENCES run ON DELETE CASCADE,
    PRIMARY KEY (result, run)
) STRICT, WITHOUT ROWID;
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
, part_count INTEGER NOT NULL DEFAULT 0, part_of INTEGER REFERENCES run, folder TEXT, place_time INTEGER, place_run INTEGER, relative INTEGER NOT NULL DEFAULT 0, baseline_note TEXT, job INTEGER, narrowing TEXT, time_given INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "run" VALUES(1,'testbeds','main',NULL,'','A',NULL,NULL,NULL,'error','tensile-logic','.',1798730135,1798730135,'failed',0,0,NULL,NULL,1798730135,NULL,3,0,0,3,0,0,0,NULL,0,1,1,0,NULL,'.',1798730135,1,0,NULL,365053139,'',0);
INSERT INTO "run" VALUES(2,'testbeds','main',NULL,'','A',NULL,NULL,NULL,'error','tensile-logic','.',1798730135,1798730135,'failed',0,0,NULL,NULL,1798730135,NULL,2,0,0,0,1,0,0,1,0,1,2,0,NULL,'.',1798730135,2,0,NULL,365053139,'',0);
INSERT INTO "run" VALUES(3,'testbeds','main',NULL,'','B',NULL,NULL,NULL,'error','tensile-logic','.',1798730135,1798730135,'failed',0,0,NULL,NULL,1798730135,NULL,2,0,0,1,1,0,0,2,0,1,3,0,NULL,'.',1798730135,3,0,NULL,2214164339,'',0);
INSERT INTO "run" VALUES(4,'voted','main',NULL,'',NULL,NULL,NULL,NULL,'error','tensile-logic','.',1798730135,1798730135,'passed',0,0,NULL,NULL,1798730135,NULL,0,0,0,0,0,0,1,NULL,0,2,1,0,NULL,'.',1798730135,4,0,NULL,3032728165,'',0);
INSERT INTO "run" VALUES(5,'voted','release',NULL,'',NULL,NULL,NULL,NULL,'error','tensile-logic','.',1798730135,1798730135,'passed',0,0,NULL,NULL,1798730135,NULL,0,0,0,0,0,0,1,NULL,0,3,1,0,NULL,'.',1798730135,5,0,NULL,1307178232,'',0);
INSERT INTO "run" VALUES(6,'voted','pr/1',NULL,'',NULL,NULL,'release',NULL,'error','tensile-logic','.',1798730135,1798730135,'passed',0,0,NULL,NULL,1798730135,NULL,0,0,0,0,0,0,1,5,0,4,1,0,NULL,'.',1798730135,6,1,NULL,1198960266,'',0);
INSERT INTO "run" VALUES(7,'oldest','trunk',NULL,'',NULL,NULL,NULL,NULL,'error','tensile-logic','.',1767225600,1798730136,'passed',0,0,NULL,NULL,1798730136,NULL,0,0,0,0,0,0,1,NULL,0,5,1,0,NULL,'.',1767225600,7,0,NULL,789649488,'',1);
INSERT INTO "run" VALUES(8,'oldest','feature',NULL,'',NULL,NULL,NULL,NULL,'error','tensile-logic','.',1798730136,1798730136,'passed',0,0,NULL,NULL,1798730136,NULL,0,0,0,0,0,0,1,NULL,0,6,1,0,NULL,'.',1798730136,8,0,NULL,2502353547,'',0);
INSERT INTO "run" VALUES(9,'chosen','main',NULL,'',NULL,NULL,NULL,NULL,'error','tensile-logic','.',1798730136,1798730136,'passed',0,0,NULL,NULL,1798730136,NULL,0,0,0,0,0,0,1,NULL,0,7,1,0,NULL,'.',1798730136,9,0,NULL,2490871043,'',0);
INSERT INTO "run" VALUES(10,'chosen','next',NULL,'',NULL,NULL,NULL,NULL,'error','tensile-logic','.',1798730136,1798730136,'passed',0,0,NULL,NULL,1798730136,NULL,0,0,0,0,0,0,1,NULL,0,8,1,0,NULL,'.',1798730136,10,0,NULL,992736825,'',0);
INSERT INTO "run" VALUES(11,'based','main',NULL,'',NULL,NULL,NULL,NULL,'error','tensile-logic','.',1798730136,1798730136,'failed',0,0,NULL,NULL,1798730136,NULL,1,0,0,1,0,0,0,NULL,0,9,1,0,NULL,'.',1798730136,11,0,NULL,1795303089,'',0);
INSERT INTO "run" VALUES(12,'based','develop',NULL,'',NULL,NULL,'main',NULL,'error','tensile-logic','.',1798730136,1798730136,'failed',0,0,NULL,NULL,1798730136,NULL,1,0,0,0,0,0,0,11,0,10,1,0,NULL,'.',1798730136,12,1,NULL,576303463,'',0);
INSERT INTO "run" VALUES(13,'based','pr/1',NULL,'',NULL,NULL,'develop',NULL,'error','tensile-logic','.',1798730136,1798730136,'failed',0,0,NULL,NULL,1798730136,NULL,1,0,0,0,0,0,0,12,0,11,1,0,NULL,'.',1798730136,13,1,NULL,3079935962,'',0);
INSERT INTO "run" VALUES(14,'trial','pr/trial',NULL,'',NULL,NULL,NULL,NULL,'error','tensile-logic','.',1798730136,1798730136,'failed',0,0,NULL,NULL,1798730136,NULL,1,0,0,1,0,0,0,NULL,0,12,1,0,NULL,'.',1798730136,14,0,NULL,4243305348,'',0);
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
INSERT INTO "scope" VALUES(1,'testbeds','main','tensile-logic','','',3);
INSERT INTO "scope" VALUES(2,'voted','main','tensile-logic','','',4);
INSERT INTO "scope" VALUES(3,'voted','release','tensile-logic','','',5);
INSERT INTO "scope" VALUES(4,'voted','pr/1','tensile-logic','','',6);
INSERT INTO "scope" VALUES(5,'oldest','trunk','tensile-logic','','',7);
INSERT INTO "scope" VALUES(6,'oldest','feature','tensile-logic','','',8);
INSERT INTO "scope" VALUES(7,'chosen','main','tensile-logic','','',9);
INSERT INTO "scope" VALUES(8,'chosen','next','tensile-logic','','',10);
INSERT INTO "scope" VALUES(9,'based','main','tensile-logic','','',11);
INSERT INTO "scope" VALUES(10,'based','develop','tensile-logic','','',12);
INSERT INTO "scope" VALUES(11,'based','pr/1','tensile-logic','','',13);
INSERT INTO "scope" VALUES(12,'trial','pr/trial','tensile-logic','','',14);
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
CREATE TABLE session (
    id      INTEGER PRIMARY KEY,
    digest  TEXT NOT NULL UNIQUE, -- of the cookie's value
    token   INTEGER NOT NULL REFERENCES token ON DELETE CASCADE,
    expires INTEGER NOT NULL
) STRICT;
CREATE TABLE slowdown (
    id            INTEGER PRIMARY KEY,
    run           INTEGER NOT NULL REFERENCES run,
    fingerprint   TEXT NOT NULL,
    message       TEXT NOT NULL,
    seconds       REAL,
    least_seconds REAL -- the time, less what noise could have added
) STRICT;
CREATE TABLE tally (
    scope      INTEGER PRIMARY KEY REFERENCES scope ON DELETE CASCADE,
    violations INTEGER NOT NULL,
    errors     INTEGER NOT NULL, -- those that are not waived
    waived     INTEGER NOT NULL, -- the other errors
    run        INTEGER,          -- the last that saw one of `errors`; NULL for the current run
    rule       TEXT,             -- which most of them break
    testbeds   TEXT              -- where they were seen
) STRICT;
INSERT INTO "tally" VALUES(1,2,2,0,NULL,'logic.marked-invalid','B');
INSERT INTO "tally" VALUES(2,0,0,0,NULL,NULL,NULL);
INSERT INTO "tally" VALUES(3,0,0,0,NULL,NULL,NULL);
INSERT INTO "tally" VALUES(5,0,0,0,NULL,NULL,NULL);
INSERT INTO "tally" VALUES(7,0,0,0,NULL,NULL,NULL);
INSERT INTO "tally" VALUES(8,0,0,0,NULL,NULL,NULL);
INSERT INTO "tally" VALUES(9,1,1,0,NULL,'logic.marked-invalid',NULL);
INSERT INTO "tally" VALUES(10,0,1,0,NULL,'logic.marked-invalid',NULL);
INSERT INTO "tally" VALUES(12,1,1,0,NULL,'logic.marked-invalid',NULL);
CREATE TABLE token (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    digest  TEXT NOT NULL UNIQUE,
    name    TEXT NOT NULL,
    role    TEXT NOT NULL CHECK (role IN ('read', 'write', 'admin')),
    project TEXT,
    initial INTEGER NOT NULL, -- the one that the first start wrote to admin.token
    created INTEGER NOT NULL,
    revoked INTEGER
, expires INTEGER, pull_requests_only INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "token" VALUES(1,'88f0bb4fbab28fffce6e2f556bcefc38e844351956a29f2f9889a44ca8395691','admin','admin',NULL,1,1798730135,NULL,NULL,0);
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
CREATE TABLE violation (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    scope       INTEGER NOT NULL REFERENCES scope,
    fingerprint TEXT NOT NULL,
    finding     INTEGER NOT NULL, -- as last seen
    open        INTEGER NOT NULL,
    first_run   INTEGER NOT NULL, -- which opened it
    last_run    INTEGER,          -- NULL while that is the scope's current run
    reopened    INTEGER NOT NULL, alias TEXT,
    UNIQUE (fingerprint, scope)
) STRICT;
INSERT INTO "violation" VALUES(1,1,'588a74693186df6a8f543b188e3e698c6eb7720c4f1d6933ca443fb5ce4fd446',1,0,1,2,0,NULL);
INSERT INTO "violation" VALUES(2,1,'5f948ad8487d7475b072bf0d82edf523defcb3c81fbd4977d966320540ccc874',2,0,1,1,0,NULL);
INSERT INTO "violation" VALUES(3,1,'8f02c0f1ea9b0103166c47db396e21c0a1df6cd7ba94b9d8586bb24dca66ccff',4,1,1,NULL,0,NULL);
INSERT INTO "violation" VALUES(4,1,'cb6f877b4ffd854dbea2929305467ff702872b5cb8385008c2f9266ba525de8e',5,1,3,NULL,0,NULL);
INSERT INTO "violation" VALUES(5,9,'2a0b82f17f1fe40f659b643b1c337843a7c58b3f0d456144373c4145870fa314',6,1,11,NULL,0,NULL);
INSERT INTO "violation" VALUES(6,12,'2a0b82f17f1fe40f659b643b1c337843a7c58b3f0d456144373c4145870fa314',7,1,14,NULL,0,NULL);
CREATE TABLE waiver (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    project     TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    reason      TEXT NOT NULL,
    author      TEXT, -- the token's name
    created     INTEGER NOT NULL,
    expires     INTEGER
, identity TEXT NOT NULL DEFAULT '', count INTEGER, severity TEXT, group_id INTEGER, withdrawn INTEGER, withdrawn_by TEXT, seconds REAL) STRICT;
INSERT INTO "waiver" VALUES(1,'testbeds','588a74693186df6a8f543b188e3e698c6eb7720c4f1d6933ca443fb5ce4fd446','known','admin',1798730135,NULL,'588a74693186df6a8f543b188e3e698c6eb7720c4f1d6933ca443fb5ce4fd446',1,'error',NULL,NULL,NULL,NULL);
CREATE INDEX run_by_time ON run (time) WHERE NOT retired;
CREATE INDEX run_by_project ON run (project, time) WHERE NOT retired;
CREATE INDEX run_by_arrival ON run (scope, arrival);
CREATE UNIQUE INDEX run_by_key ON run (project, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX report_by_summary ON report (summary);
CREATE INDEX report_by_findings ON report (findings);
CREATE INDEX report_by_marks ON report (marks);
CREATE INDEX report_by_coverage ON report (coverage);
CREATE INDEX violation_by_scope ON violation (scope, open);
CREATE INDEX event_by_violation ON event (violation);
CREATE INDEX event_by_run ON event (run);
CREATE INDEX waiver_by_fingerprint ON waiver (project, fingerprint);
CREATE INDEX benchmark_by_branch ON benchmark (project, branch, last_time);
CREATE INDEX series_to_analyse ON series (id) WHERE analysed != revision;
CREATE INDEX result_by_file ON result (benchmark, digest, time);
CREATE INDEX result_by_run ON result (run);
CREATE INDEX trend_by_benchmark ON trend (benchmark, time);
CREATE INDEX trend_by_run ON trend (run);
CREATE INDEX alert_by_run ON alert (run, time);
CREATE INDEX alert_by_project ON alert (project);
CREATE INDEX alert_change_by_alert ON alert_change (alert, vanished, run, time);
CREATE INDEX alert_change_by_series ON alert_change (series);
CREATE INDEX run_by_whole ON run (part_of) WHERE part_of IS NOT NULL;
CREATE INDEX run_by_place ON run (scope, place_time, place_run, time);
CREATE INDEX run_by_commit ON run (scope, commit_id);
CREATE INDEX report_by_inventory ON report (inventory) WHERE inventory IS NOT NULL;
CREATE INDEX violation_by_alias ON violation (alias, scope) WHERE alias IS NOT NULL;
CREATE INDEX violation_by_first_run ON violation (first_run);
CREATE INDEX violation_by_last_run ON violation (last_run) WHERE last_run IS NOT NULL;
CREATE INDEX waiver_by_identity ON waiver (project, identity);
CREATE INDEX waiver_by_group ON waiver (group_id) WHERE group_id IS NOT NULL;
CREATE INDEX session_by_token ON session (token);
CREATE INDEX alert_change_acknowledged ON alert_change (alert) WHERE acknowledged;
CREATE INDEX alert_to_settle ON alert (id) WHERE unsettled;
CREATE INDEX resend_by_run ON resend (run);
CREATE INDEX run_by_job ON run (job) WHERE job IS NOT NULL;
CREATE INDEX run_unchecked ON run (project, branch) WHERE status = 'error';
CREATE INDEX run_with_base ON run (project, time, base, branch)
    WHERE base != branch AND finished IS NOT NULL AND NOT excluded;
CREATE INDEX scope_by_branch ON scope (project, branch);
CREATE TRIGGER alert_change_deleted AFTER DELETE ON alert_change BEGIN
    UPDATE alert SET unsettled = true WHERE id = old.alert AND NOT unsettled;
END;
CREATE INDEX report_by_timed_series ON report (timed_series) WHERE timed_series IS NOT NULL;
CREATE INDEX result_by_commit ON result (benchmark, commit_id, time);
CREATE INDEX slowdown_by_run ON slowdown (run);
CREATE INDEX slowdown_by_fingerprint ON slowdown (fingerprint);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('token',1);
INSERT INTO "sqlite_sequence" VALUES('run',14);
INSERT INTO "sqlite_sequence" VALUES('violation',6);
INSERT INTO "sqlite_sequence" VALUES('notice',2);
INSERT INTO "sqlite_sequence" VALUES('waiver',1);
COMMIT;
