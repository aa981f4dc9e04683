CREATE CONSTRAINT horotone_audit IF NOT EXISTS FOR (entry:HorotoneAudit) REQUIRE entry.id IS UNIQUE
