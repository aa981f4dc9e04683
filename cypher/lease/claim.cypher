MATCH (lease:HorotoneLease {id: 'build'})
SET lease += $claim, lease.pid = toInteger($claim.pid), lease.expiresAt = timestamp() + toInteger($durationMs)
