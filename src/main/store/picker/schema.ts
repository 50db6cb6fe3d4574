/** Raise it when the schema, or what goes into it, changes. */
export const SCHEMA_VERSION = 11;

export const SCHEMA = `
  CREATE TABLE threads (
    id TEXT PRIMARY KEY,
    log_mark TEXT NOT NULL,
    user_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    client_thread_id TEXT,
    pinned INTEGER NOT NULL,
    archived INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    prompted INTEGER NOT NULL,
    unindexed INTEGER NOT NULL,
    project TEXT,
    visible TEXT NOT NULL,
    label INTEGER NOT NULL UNIQUE,
    shard INTEGER
  );
  CREATE UNIQUE INDEX threads_by_activity ON threads (updated, id);
  CREATE UNIQUE INDEX threads_by_owner ON threads (user_id, updated, id, label);
  CREATE INDEX threads_by_project ON threads (user_id, pinned, project, prompted, id) WHERE NOT archived;
  CREATE INDEX threads_archived ON threads (user_id, updated, id) WHERE archived;
  CREATE INDEX threads_marks ON threads (id, log_mark);
  CREATE INDEX threads_by_client ON threads (user_id, client_thread_id) WHERE client_thread_id IS NOT NULL;
  CREATE INDEX threads_by_shard ON threads (shard, updated, user_id);
  CREATE INDEX threads_unindexed ON threads (updated) WHERE unindexed;

  CREATE TABLE bookmarks (thread_id TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id TEXT NOT NULL,
    first_seq INTEGER NOT NULL,
    agent TEXT NOT NULL,
    project TEXT,
    earliest INTEGER NOT NULL,
    latest INTEGER NOT NULL,
    lines TEXT NOT NULL
  );
  CREATE UNIQUE INDEX passages_by_thread ON passages (thread_id, first_seq);
  -- Each has an FTS5 table of its own: see text/shards.ts.
  CREATE TABLE shards (id INTEGER PRIMARY KEY, characters INTEGER NOT NULL, times_emptied INTEGER NOT NULL);

  -- Titles are kept out of threads so that they can be scrubbed: see scrubbing.ts. A search reads every label, so
  -- the rest of a thread's description is in details.
  CREATE TABLE labels (label INTEGER PRIMARY KEY AUTOINCREMENT, folded_title TEXT, folded_project TEXT);
  CREATE TABLE details (label INTEGER PRIMARY KEY, json TEXT);
  CREATE TABLE upkeep AS SELECT 0 AS blank_bytes, 0 AS scrubs_requested, 0 AS scrubs_done;

  PRAGMA user_version = ${SCHEMA_VERSION};
`;
