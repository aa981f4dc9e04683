// Only ours: someone else's index may take hours to fill.
UNWIND ['horotone_state', 'horotone_lease', 'horotone_build', 'horotone_entity_id', 'horotone_rejected', 'horotone_chunk'] AS name
CALL db.awaitIndex(name, 300)
