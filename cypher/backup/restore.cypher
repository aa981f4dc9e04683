// Adds what is missing and changes nothing that is there. The new revision makes every server reload its rules.
MERGE (state:HorotoneState {id: 'state'})
SET state.registryOwner = $registryOwner,
    state.registryCoversIds = coalesce(state.nextId, 0),
    state.editorialRevision = 1 + reduce(latest = coalesce(state.editorialRevision, 0), entry IN $audit |
      CASE WHEN entry.revision > latest THEN toInteger(entry.revision) ELSE latest END)
WITH [row IN $rules WHERE NOT EXISTS { (:HorotoneRule {id: row.id}) }] AS rules,
     [row IN $audit WHERE NOT EXISTS { (:HorotoneAudit {id: row.id}) }] AS audit
FOREACH (row IN rules |
  CREATE (rule:HorotoneRule)
  SET rule = row, rule.revision = toInteger(row.revision), rule.formatVersion = toInteger(row.formatVersion))
FOREACH (row IN audit | CREATE (entry:HorotoneAudit) SET entry = row, entry.revision = toInteger(row.revision))
RETURN size(rules) AS rules, size(audit) AS auditEntries
