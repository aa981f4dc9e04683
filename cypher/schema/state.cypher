CREATE CONSTRAINT horotone_state IF NOT EXISTS FOR (node:HorotoneState) REQUIRE node.id IS UNIQUE
