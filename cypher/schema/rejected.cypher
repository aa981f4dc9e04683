CREATE CONSTRAINT horotone_rejected IF NOT EXISTS FOR (node:HorotoneRejected) REQUIRE node.parentId IS UNIQUE
