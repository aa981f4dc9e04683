// Poincaré distance in plain Cypher: the artists nearest to one artist, by default the most played.
// With t = 2|u - v|² / ((1 - |u|²)(1 - |v|²)), the distance is acosh(1 + t) = ln(1 + t + √(t(t + 2))).
WITH /* $artist */ null AS artistName
MATCH (seed:Artist:HorotoneEntity) WHERE artistName IS NULL OR artistName IN [seed.name, seed.key]
WITH seed ORDER BY seed.plays DESC, seed.key LIMIT 1
MATCH (other:Artist:HorotoneEntity) WHERE other <> seed
WITH seed, other, seed.embedding AS u, other.embedding AS v
WITH seed, other, 2 * reduce(sum = 0.0, i IN range(0, size(u) - 1) | sum + (u[i] - v[i]) ^ 2)
     / reduce(rest = 1.0, x IN u | rest - x ^ 2) / reduce(rest = 1.0, x IN v | rest - x ^ 2) AS t
RETURN seed.name AS seed, other.name AS artist, other.key AS key, log(1 + t + sqrt(t * (t + 2))) AS distance
ORDER BY distance, key LIMIT /* $limit */ 20
