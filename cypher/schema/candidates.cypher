CREATE CONSTRAINT horotone_candidates IF NOT EXISTS FOR (node:HorotoneCandidates) REQUIRE node.id IS UNIQUE
