// Frees their locks at once. One that has begun to commit still does.
TERMINATE TRANSACTIONS $ids
