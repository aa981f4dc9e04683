CREATE CONSTRAINT horotone_build IF NOT EXISTS FOR (node:HorotoneBuild) REQUIRE node.id IS UNIQUE
