// The candidates that got no link, as parallel lists. They are apart from the parent so that returning it stays small.
UNWIND $rows AS row
MERGE (rejected:HorotoneRejected {parentId: toInteger($firstId + row.parent)})
SET rejected.childIds = [child IN row.children | toInteger($firstId + child)],
    rejected.hits = toIntegerList(row.hits),
    rejected.exposures = row.exposure,
    rejected.scores = row.scores,
    rejected.artistIds = [artist IN row.artists | toInteger($firstId + artist)],
    rejected.artistScores = row.artistScores,
    rejected.prunedIds = [child IN row.pruned | toInteger($firstId + child)]
