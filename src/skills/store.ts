import { tables } from '../platform/database.ts'

export const store = tables('skills', [
  `CREATE TABLE skill_picks (id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, query TEXT NOT NULL UNIQUE, name TEXT NOT NULL);
   CREATE INDEX skill_picks_by_name ON skill_picks (name, id);
   CREATE TABLE skill_decisions (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, query TEXT NOT NULL, route TEXT NOT NULL)`,
])
