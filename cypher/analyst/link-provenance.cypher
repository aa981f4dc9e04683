// Everything behind a link: counts, prior and its fit, posterior, window, source files, build and rejected siblings.
WITH /* $parent */ null AS parentName, /* $child */ null AS childName
MATCH (parent:Station|Artist)-[link:SPINS_TRACK|SPINS_ARTIST|FEATURES_TRACK|FEATURES_ARTIST]->(child:HorotoneEntity)
WHERE (parentName IS NULL OR parentName IN [parent.name, parent.key])
  AND (childName IS NULL OR childName IN [child.name, child.key])
WITH parent, link, child ORDER BY link.score DESC, parent.key, child.key LIMIT /* $limit */ 5
MATCH (rejected:HorotoneRejected {parentId: parent.horotoneId})
RETURN parent.name AS parent, type(link) AS type, child.name AS child, properties(link) AS evidence,
       parent.priorFit AS priorFit, parent.windowFrom AS windowFrom, parent.windowTo AS windowTo,
       parent.sourceFiles AS sourceFiles, parent.buildId AS build,
       size(CASE WHEN link.trackCount > 0 THEN rejected.artistIds ELSE rejected.childIds END) AS rejectedSiblings
