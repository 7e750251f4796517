// Package store keeps the journals of any number of runs in a database. Its SQL is that of both SQLite and PostgreSQL.
package store

import (
	"context"
	"database/sql"
	"fmt"

	"bgltools/runtime/journal"
)

// Database is a *sql.DB, a *sql.Conn or a *sql.Tx.
type Database interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Prepare makes the tables if they are not there, and checks their format.
func Prepare(ctx context.Context, db Database) error {
	for _, statement := range []string{
		`CREATE TABLE IF NOT EXISTS journal_format (id INTEGER PRIMARY KEY, format INTEGER NOT NULL)`,
		fmt.Sprintf(`INSERT INTO journal_format VALUES (1, %d) ON CONFLICT DO NOTHING`, journal.Format),
	} {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	if err := CheckFormat(ctx, db); err != nil {
		return err
	}
	_, err := db.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS journal_entries (
		run TEXT NOT NULL, line BIGINT NOT NULL, key TEXT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (run, line, key))`)
	return err
}

// CheckFormat fails if this release cannot read the journals.
func CheckFormat(ctx context.Context, db Database) error {
	var format int
	err := db.QueryRowContext(ctx, `SELECT format FROM journal_format`).Scan(&format)
	if err == nil && format > journal.Format {
		return fmt.Errorf("the journal has format %d, from a newer release; this one reads format %d", format, journal.Format)
	}
	return err
}

// Load returns the entries of one line of a run.
func Load(ctx context.Context, db Database, run string, line int) ([]journal.Entry, error) {
	rows, err := db.QueryContext(ctx, `SELECT key, data FROM journal_entries WHERE run = $1 AND line = $2`, run, line)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var entries []journal.Entry
	for rows.Next() {
		entry := journal.Entry{Line: line}
		if err := rows.Scan(&entry.Key, &entry.Data); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, rows.Err()
}

// Append stores entries of a run. Give it a transaction, so that it stores all or none.
func Append(ctx context.Context, db Database, run string, entries []journal.Entry) error {
	const upsert = `INSERT INTO journal_entries VALUES ($1, $2, $3, $4) ON CONFLICT (run, line, key) DO UPDATE SET data = excluded.data`
	for _, entry := range entries {
		if _, err := db.ExecContext(ctx, upsert, run, entry.Line, entry.Key, entry.Data); err != nil {
			return err
		}
	}
	return nil
}

// Delete removes a run's journal.
func Delete(ctx context.Context, db Database, run string) error {
	_, err := db.ExecContext(ctx, `DELETE FROM journal_entries WHERE run = $1`, run)
	return err
}
