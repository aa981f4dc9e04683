UNWIND $parents AS row
MATCH (parent:HorotoneEntity {horotoneId: toInteger($firstId + row.parent)})
SET parent += row.properties, parent.windowFrom = $window.from, parent.windowTo = $window.to
