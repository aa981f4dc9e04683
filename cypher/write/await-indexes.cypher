// Only ours: someone else's index may take hours to fill.
UNWIND ['horotone_state', 'horotone_lease', 'horotone_build', 'horotone_entity', 'horotone_candidates', 'horotone_chunk'] AS name
CALL db.awaitIndex(name, 300)
