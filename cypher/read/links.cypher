// A row per parent that has links: its children best first, ties in index order. A catalogue link scores 1.
UNWIND range(toInteger($start), toInteger($end) - 1) AS index
MATCH (parent:HorotoneEntity {horotoneId: toInteger($firstId) + index})
CALL {
  WITH parent
  MATCH (parent)-[link]->(child:HorotoneEntity) WHERE type(link) IN $types
  WITH child.horotoneId - $firstId AS child, coalesce(link.score, 1.0) AS score
  ORDER BY score DESC, child
  RETURN collect(child) AS children, collect(score) AS scores
}
WITH * WHERE size(children) > 0
RETURN index AS parent, children, scores
