// The transactions of this user's Horotone processes. One is busy unless Neo4j is waiting for its client.
SHOW TRANSACTIONS YIELD transactionId, metaData, status, statusDetails, currentQueryId
WHERE metaData.horotone IS NOT NULL AND (statusDetails = 'Committing' OR NOT status STARTS WITH 'Terminated')
RETURN transactionId AS id, metaData.horotone AS tag,
       currentQueryId <> '' OR statusDetails = 'Committing' OR status = 'Closing' AS busy
