// Run on the system database. A row means that the default database has failed, and only a restart will mend it.
SHOW DEFAULT DATABASE YIELD statusMessage WHERE statusMessage <> ''
RETURN statusMessage AS reason
