// Rules and audit entries are only ever added. Reading up to one revision gives the state after a whole change.
OPTIONAL MATCH (state:HorotoneState {id: 'state'})
WITH state.editorialRevision AS revision
RETURN COLLECT {
         MATCH (rule:HorotoneRule) WHERE rule.revision <= revision
         RETURN properties(rule) ORDER BY rule.revision, rule.id
       } AS rules,
       COLLECT {
         MATCH (entry:HorotoneAudit) WHERE entry.revision <= revision
         RETURN properties(entry) ORDER BY entry.revision, entry.id
       } AS audit
