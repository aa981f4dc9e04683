// A batch that is retried after it committed finds its first node, and adds nothing. Only parents name their build.
WITH toInteger($firstId + $start) AS first
WHERE NOT EXISTS { (:HorotoneEntity {horotoneId: first}) }
UNWIND range(0, size($keys) - 1) AS at
CREATE (:HorotoneEntity {
  horotoneId: first + at, key: $keys[at], name: $names[at], plays: toInteger($plays[at]),
  buildId: CASE WHEN $start + at < $firstTrack THEN $buildId END
})
