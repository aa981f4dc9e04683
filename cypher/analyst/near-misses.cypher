// The candidates that came closest to a link without getting one.
WITH /* $parent */ null AS parentName
MATCH (parent:Station|Artist) WHERE parentName IS NULL OR parentName IN [parent.name, parent.key]
MATCH (rejected:HorotoneRejected {parentId: parent.horotoneId})
WITH parent, rejected.scores AS scores, rejected.childIds AS ids, rejected.hits AS hits, rejected.exposures AS exposures
UNWIND range(0, size(ids) - 1) AS at
WITH parent, ids[at] AS id, scores[at] AS score, hits[at] AS hits, exposures[at] AS exposure
WHERE score <= parent.trackThreshold
WITH *, 1 - score / parent.trackThreshold AS shortfall ORDER BY shortfall, parent.key, id LIMIT /* $limit */ 20
MATCH (child:HorotoneEntity {horotoneId: id})
RETURN parent.name AS parent, child.name AS child, parent.source AS source, hits, exposure,
       score, parent.trackThreshold AS threshold, shortfall
ORDER BY shortfall, parent, child
