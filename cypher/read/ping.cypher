// Touches the store, so it fails until the database itself is available.
MATCH (state:HorotoneState) RETURN count(state) AS found
