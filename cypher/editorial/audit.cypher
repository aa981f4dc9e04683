// A page of the audit trail, newest first. The id breaks the ties that restoring a backup can make.
MATCH (entry:HorotoneAudit)
WHERE ($ruleId IS NULL OR entry.ruleId = $ruleId)
  AND ($before IS NULL OR entry.revision < $before.revision
       OR (entry.revision = $before.revision AND entry.id < $before.id))
RETURN entry.id AS id, entry.revision AS revision, entry.at AS at, entry.event AS event,
       entry.author AS author, entry.reason AS reason, entry.ruleId AS ruleId
ORDER BY revision DESC, id DESC
LIMIT toInteger($limit)
