// Renews only an ageing lease, so that parallel batches do not queue for its lock. Times are the server's.
MATCH (lease:HorotoneLease {id: 'build', holder: $holder})
FOREACH (_ IN CASE WHEN lease.expiresAt - timestamp() < $durationMs - $renewAfterMs THEN [1] ELSE [] END |
  SET lease.expiresAt = timestamp() + toInteger($durationMs))
RETURN lease.holder AS holder
