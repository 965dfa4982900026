-- Version 1. A change to a released table needs a new version and a migration in database.py.
CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);
