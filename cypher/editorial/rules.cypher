// Every rule, oldest first, as one row. A rule never changes: its undo is an entry in the audit trail.
MATCH (rule:HorotoneRule)
OPTIONAL MATCH (undo:HorotoneAudit {id: rule.id + ':undo'})
WITH rule, undo ORDER BY rule.revision, rule.id
RETURN coalesce(max(rule.formatVersion), 0) AS formatVersion,
       collect([rule.id, rule.revision, rule.action, rule.author, rule.reason, rule.createdAt, rule.startsAt, rule.expiresAt, undo.at]) AS rules
