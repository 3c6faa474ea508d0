BEGIN TRANSACTION;
CREATE TABLE events (
  number INTEGER PRIMARY KEY,
  run TEXT NOT NULL REFERENCES runs (id),
  target TEXT NOT NULL, -- empty for an event of the whole run
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  kind TEXT NOT NULL,
  data TEXT NOT NULL -- JSON
);
INSERT INTO "events" VALUES(1,'20261226-091811-9bbd','','2026-12-26T09:18:11.053Z','run_started','{"arguments":["migrate",".","notes","--model=replay/replies.jsonl","--max-requests=1"],"folder":".","model":"replay/replies.jsonl","recipe":".","targets":["notes/a.txt","notes/b.txt"]}');
INSERT INTO "events" VALUES(2,'20261226-091811-9bbd','notes/a.txt','2026-12-26T09:18:11.137Z','baseline','{"remaining":[{"check":"match","detail":"","line":1,"message":"`old` is still there.","path":"notes/a.txt"}],"report":"","tests":null}');
INSERT INTO "events" VALUES(3,'20261226-091811-9bbd','notes/a.txt','2026-12-26T09:18:11.137Z','conversation','{"fingerprint":"8e0dcd09d2f194c2","system":"You are a careful engineer who carries out one migration, a file at a time.\n\n# The task\nSay new.\n\n# Musts\n- Change only what the task asks for. Behaviour, names, comments and layout stay as they are.\n- Keep every test and every assertion. Skip none, and add no comment that silences a linter or a type checker.\n- Leave nothing out with a remark such as \"the rest is unchanged\".\n- If the file cannot be migrated honestly, give up and say why.\n\n# How to reply\nWork by calling the tools; code in plain text changes nothing. The files in the first message are current, so edit at\nonce unless you need to see more. Put all the edits of one fix into one reply: they are made together, the checks then\nrun by themselves, and you are told what they found.\n","tools":["see_file","search","modify_code","write_file","refactor","run_tests","give_up"]}');
INSERT INTO "events" VALUES(4,'20261226-091811-9bbd','notes/a.txt','2026-12-26T09:18:11.137Z','asked','{"results":[],"text":"Migrate notes/a.txt. You may edit: notes/a.txt\n\n## notes/a.txt (edit this)\n```\nold a\n```\n\n## What remains\n- notes/a.txt:1: `old` is still there.\n"}');
INSERT INTO "events" VALUES(5,'20261226-091811-9bbd','notes/a.txt','2026-12-26T09:18:11.137Z','answered','{"reply":{"calls":[{"arguments":"{\"path\":\"notes/a.txt\",\"content\":\"new a\\n\"}","id":"regreen_1_0","name":"write_file"}],"ending":"complete","native":"","text":"","usage":{"cached_tokens":0,"cost_usd":0.0,"input_tokens":0,"output_tokens":0,"requests":1}}}');
INSERT INTO "events" VALUES(6,'20261226-091811-9bbd','notes/a.txt','2026-12-26T09:18:11.174Z','judged','{"by":"model","diff":"--- a/notes/a.txt\n+++ b/notes/a.txt\n@@ -1 +1 @@\n-old a\n+new a\n","figures":{},"objections":[],"remaining":[],"tests":null}');
INSERT INTO "events" VALUES(7,'20261226-091811-9bbd','notes/a.txt','2026-12-26T09:18:11.175Z','kept','{"change":{"notes/a.txt":{"after":"6e657720610a","before":"6f6c6420610a"}},"ended":{"after":null,"attempts":1,"before":null,"by":"model","caveats":["the recipe has no checks, so nothing was run"],"diff":"--- a/notes/a.txt\n+++ b/notes/a.txt\n@@ -1 +1 @@\n-old a\n+new a\n","evidence":["nothing matches the recipe''s pattern any more"],"exhibit":"","figures":{},"landed":false,"patch":"","reasons":[],"seconds":0.121657649,"spent_elsewhere":{"cached_tokens":0,"cost_usd":0.0,"input_tokens":0,"output_tokens":0,"requests":0},"status":"accepted"}}');
INSERT INTO "events" VALUES(8,'20261226-091811-9bbd','notes/b.txt','2026-12-26T09:18:11.175Z','baseline','{"remaining":[{"check":"match","detail":"","line":1,"message":"`old` is still there.","path":"notes/b.txt"}],"report":"","tests":null}');
INSERT INTO "events" VALUES(9,'20261226-091811-9bbd','notes/b.txt','2026-12-26T09:18:11.175Z','conversation','{"fingerprint":"7447bc093a352c53","system":"You are a careful engineer who carries out one migration, a file at a time.\n\n# The task\nSay new.\n\n# Musts\n- Change only what the task asks for. Behaviour, names, comments and layout stay as they are.\n- Keep every test and every assertion. Skip none, and add no comment that silences a linter or a type checker.\n- Leave nothing out with a remark such as \"the rest is unchanged\".\n- If the file cannot be migrated honestly, give up and say why.\n\n# How to reply\nWork by calling the tools; code in plain text changes nothing. The files in the first message are current, so edit at\nonce unless you need to see more. Put all the edits of one fix into one reply: they are made together, the checks then\nrun by themselves, and you are told what they found.\n","tools":["see_file","search","modify_code","write_file","refactor","run_tests","give_up"]}');
INSERT INTO "events" VALUES(10,'20261226-091811-9bbd','notes/b.txt','2026-12-26T09:18:11.175Z','task_ended','{"after":null,"attempts":0,"before":null,"by":"","caveats":[],"diff":"","evidence":[],"exhibit":"","figures":{},"landed":false,"patch":"","reasons":[{"check":"budget","detail":"","line":0,"message":"The cap of 1 request was reached.","path":""},{"check":"match","detail":"","line":1,"message":"`old` is still there.","path":"notes/b.txt"}],"seconds":0.000519144,"spent_elsewhere":{"cached_tokens":0,"cost_usd":0.0,"input_tokens":0,"output_tokens":0,"requests":0},"status":"pending"}');
INSERT INTO "events" VALUES(11,'20261226-091811-9bbd','notes/a.txt','2026-12-26T09:18:11.215Z','task_ended','{"after":null,"attempts":1,"before":null,"by":"model","caveats":["the recipe has no checks, so nothing was run"],"diff":"--- a/notes/a.txt\n+++ b/notes/a.txt\n@@ -1 +1 @@\n-old a\n+new a\n","evidence":["nothing matches the recipe''s pattern any more"],"exhibit":"","figures":{},"landed":true,"patch":"","reasons":[],"seconds":0.121657649,"spent_elsewhere":{"cached_tokens":0,"cost_usd":0.0,"input_tokens":0,"output_tokens":0,"requests":0},"status":"accepted"}');
CREATE TABLE landed_files (
  landing INTEGER NOT NULL REFERENCES landings (number),
  path TEXT NOT NULL,
  before BLOB,
  after BLOB, existing_folder TEXT,
  PRIMARY KEY (landing, path)
);
INSERT INTO "landed_files" VALUES(1,'notes/a.txt',X'6F6C6420610A',X'6E657720610A','notes');
CREATE TABLE landings (
  number INTEGER PRIMARY KEY,
  run TEXT NOT NULL REFERENCES runs (id),
  target TEXT NOT NULL,
  undone INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "landings" VALUES(1,'20261226-091811-9bbd','notes/a.txt',0);
CREATE TABLE runs (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE
);
INSERT INTO "runs" VALUES(1,'20261226-091811-9bbd');
CREATE TABLE swaps (
  number INTEGER PRIMARY KEY,
  path TEXT NOT NULL,
  found BLOB, -- NULL where there is no file, here and below
  installed BLOB,
  existing_folder TEXT NOT NULL
);
CREATE INDEX events_of_run ON events (run);
COMMIT;
PRAGMA user_version = 2;
