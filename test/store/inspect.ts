import { runCypher } from "../support/neo4j.js";

/** What an analyst sees: for each public label, which nodes have it and how many relationships leave them. */
export function publicView() {
  return runCypher(
    `MATCH (n:Format|Station|Genre|Artist|Track)
     RETURN [label IN labels(n) WHERE label <> 'HorotoneEntity'] AS labels, count(n) AS nodes,
            min(n.horotoneId) AS first, max(n.horotoneId) AS last, sum(COUNT { (n)-->() }) AS links
     ORDER BY labels`,
  );
}

/** The labels of nodes that belong to no finished build. */
export function leftovers() {
  return runCypher(
    `MATCH (n) WHERE NOT n:HorotoneState|HorotoneLease AND NOT EXISTS {
       MATCH (build:HorotoneBuild {status: 'finished'})
       WHERE n = build OR build.id IN split(n.id, '/')
          OR build.firstId <= coalesce(n.horotoneId, n.parentId) < build.firstId + build.entityCount
     }
     RETURN DISTINCT labels(n) AS labels`,
  );
}
