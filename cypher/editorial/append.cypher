// Raising the revision locks the state node until the commit, so editors on all servers take turns.
// Each entry takes one revision. An entry whose id exists stays as it is, which makes a retry harmless.
MERGE (state:HorotoneState {id: 'state'})
SET state.editorialRevision = coalesce(state.editorialRevision, 0) + size($entries)
WITH state.editorialRevision - size($entries) AS before
UNWIND range(0, size($entries) - 1) AS at
WITH $entries[at] AS row, before + at + 1 AS revision
MERGE (entry:HorotoneAudit {id: row.entry.id})
ON CREATE SET entry = row.entry, entry.revision = revision
FOREACH (properties IN row.rules |
  MERGE (rule:HorotoneRule {id: properties.id})
  ON CREATE SET rule = properties, rule.revision = revision, rule.formatVersion = toInteger($formatVersion)
)
