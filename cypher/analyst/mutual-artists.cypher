// The pairs of artists that each do well on the other's station.
MATCH (one:Artist)-[there:FEATURES_ARTIST]->(other:Artist)-[back:FEATURES_ARTIST]->(one) WHERE one.key < other.key
RETURN one.name AS artist, other.name AS otherArtist, there.score AS scoreThere, back.score AS scoreBack
ORDER BY scoreThere * scoreBack DESC, artist, otherArtist LIMIT /* $limit */ 20
