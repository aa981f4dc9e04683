// Each station's prior, how it was fitted, and how many of its tracks passed.
MATCH (station:Station), (rejected:HorotoneRejected {parentId: station.horotoneId})
RETURN station.name AS station, station.priorFit AS fit, station.priorAlpha AS alpha, station.priorBeta AS beta,
       station.priorAlpha / station.priorBeta AS meanSpinsADay, station.trackThreshold AS threshold,
       COUNT { (station)-[:SPINS_TRACK]->() } AS linked, size(rejected.childIds) AS rejected
ORDER BY station LIMIT /* $limit */ 1000
