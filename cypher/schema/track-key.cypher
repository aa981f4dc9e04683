// For analysts' look-ups. The product itself never reads by public label.
CREATE INDEX horotone_track_key IF NOT EXISTS FOR (node:Track) ON (node.key)
