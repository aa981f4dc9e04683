// How many relationships there are of each type, and from how many parents.
MATCH (parent:HorotoneEntity&(Format|Station|Genre|Artist|Track))-[link]->()
RETURN type(link) AS type, count(link) AS links, count(DISTINCT parent) AS parents
ORDER BY links DESC, type
