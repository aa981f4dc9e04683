CREATE CONSTRAINT horotone_chunk IF NOT EXISTS FOR (node:HorotoneChunk) REQUIRE node.id IS UNIQUE
