// The write takes the node's lock, so nobody else can claim the lease until this transaction ends.
MERGE (lease:HorotoneLease {id: 'build'})
SET lease.inspectedAt = timestamp()
RETURN lease.holder AS holder, lease.host AS host, lease.processSpace AS processSpace, lease.pid AS pid,
       lease.since AS since, coalesce(lease.expiresAt, 0) - timestamp() AS remainingMs
