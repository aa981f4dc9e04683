CREATE CONSTRAINT horotone_entity IF NOT EXISTS FOR (node:HorotoneEntity) REQUIRE node.id IS UNIQUE
