-- Version 2. A change to a released table or record needs a new version, and a step in migrations/web_database.py.
CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE decks (
    id TEXT PRIMARY KEY, visitor TEXT NOT NULL, name TEXT NOT NULL, deck TEXT NOT NULL, revision INTEGER NOT NULL
);
CREATE INDEX decks_by_visitor ON decks (visitor);
CREATE TABLE rules (key TEXT PRIMARY KEY, description BLOB NOT NULL);
CREATE TABLE matches (
    id TEXT PRIMARY KEY, rules TEXT NOT NULL REFERENCES rules, record BLOB NOT NULL, deal BLOB NOT NULL
);
CREATE TABLE members (
    visitor TEXT, match TEXT REFERENCES matches ON DELETE CASCADE, PRIMARY KEY (match, visitor)
) WITHOUT ROWID;
CREATE INDEX members_by_visitor ON members (visitor);
CREATE TABLE moves (
    match TEXT REFERENCES matches ON DELETE CASCADE, number INTEGER, command BLOB NOT NULL,
    checksum INTEGER NOT NULL, round INTEGER, made REAL NOT NULL, PRIMARY KEY (match, number)
) WITHOUT ROWID;
CREATE TABLE chat (
    id INTEGER PRIMARY KEY, match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat INTEGER NOT NULL, text TEXT NOT NULL
);
CREATE INDEX chat_by_match ON chat (match);
