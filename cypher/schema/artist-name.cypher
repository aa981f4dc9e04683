// For analysts' look-ups. The product itself never reads by public label.
CREATE INDEX horotone_artist_name IF NOT EXISTS FOR (node:Artist) ON (node.name)
