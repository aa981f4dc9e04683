MATCH (lease:HorotoneLease {id: 'build', holder: $holder})
SET lease = {id: 'build'}
