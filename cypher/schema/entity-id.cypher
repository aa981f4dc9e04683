CREATE CONSTRAINT horotone_entity_id IF NOT EXISTS FOR (node:HorotoneEntity) REQUIRE node.horotoneId IS UNIQUE
