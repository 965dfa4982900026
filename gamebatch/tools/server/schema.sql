-- Version 1. A change to a released table needs a new version and a migration in database.py.
CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE decks (
    id TEXT PRIMARY KEY, visitor TEXT NOT NULL, name TEXT NOT NULL, deck TEXT NOT NULL, revision INTEGER NOT NULL
);
CREATE INDEX decks_by_visitor ON decks (visitor);
