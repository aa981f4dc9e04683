MATCH (entity:HorotoneEntity)
WHERE toInteger($firstId + $start) <= entity.horotoneId < toInteger($firstId + $end)
REMOVE entity:Format:Station:Genre:Artist:Track
