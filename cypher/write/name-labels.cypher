// Neo4j lists a node's labels in the order that it first met them. This makes `labels(node)[0]` the public one.
UNWIND $kinds AS label
CALL db.createLabel(label)
