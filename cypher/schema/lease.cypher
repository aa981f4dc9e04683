CREATE CONSTRAINT horotone_lease IF NOT EXISTS FOR (node:HorotoneLease) REQUIRE node.id IS UNIQUE
