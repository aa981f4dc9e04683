CREATE CONSTRAINT horotone_rule IF NOT EXISTS FOR (rule:HorotoneRule) REQUIRE rule.id IS UNIQUE
