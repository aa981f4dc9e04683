// The links that cleared their threshold by the least, and so are the likeliest to go in the next build.
WITH /* $parent */ null AS parentName
MATCH (parent:Station|Artist)-[link:SPINS_TRACK|SPINS_ARTIST|FEATURES_TRACK|FEATURES_ARTIST]->(child:HorotoneEntity)
WHERE parentName IS NULL OR parentName IN [parent.name, parent.key]
RETURN parent.name AS parent, type(link) AS type, child.name AS child,
       link.score AS score, link.threshold AS threshold, link.score / link.threshold - 1 AS margin
ORDER BY margin, parent, child LIMIT /* $limit */ 20
