// Setting the revision locks the state node until the commit, so editors on all servers take turns.
// The entries are stored only if no rule has been made or undone since the caller read them. Each takes one revision.
// Where they exist already, the answer is true and nothing changes, which makes a retry harmless.
MERGE (state:HorotoneState {id: 'state'})
SET state.editorialRevision = coalesce(state.editorialRevision, 0)
WITH state, state.editorialRevision AS before
WITH state, before, EXISTS { (:HorotoneAudit {id: $entries[0].entry.id}) } AS wasStored,
     COUNT { (:HorotoneRule) } + COUNT {
       MATCH (rule:HorotoneRule) MATCH (:HorotoneAudit {id: rule.id + ':undo'})
     } = $changesSeen AS isCurrent
FOREACH (at IN CASE WHEN isCurrent AND NOT wasStored THEN range(0, size($entries) - 1) ELSE [] END |
  SET state.editorialRevision = before + at + 1
  CREATE (entry:HorotoneAudit)
  SET entry = $entries[at].entry, entry.revision = before + at + 1
  FOREACH (properties IN $entries[at].rules |
    CREATE (rule:HorotoneRule)
    SET rule = properties, rule.revision = before + at + 1, rule.formatVersion = toInteger($formatVersion)
  )
)
RETURN isCurrent OR wasStored AS stored
