-- Derived: what made the terms in `search`. Format 1 did not say, so its index is built anew.
CREATE TABLE search_version (version TEXT NOT NULL);
INSERT INTO search_version VALUES ('');
