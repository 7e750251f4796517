package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	entries "bgltools/runtime/journal/store"
)

const (
	sweepInterval = time.Minute
	// keepTexts is how long texts that no run has are kept. A server that still uses them says so twice in that time.
	keepTexts = 24 * time.Hour
	// sweepBatch is how many runs one transaction deletes, so that turns get their writes in between.
	sweepBatch = 100
)

func (s *Store) keepSweeping() {
	for ticks := time.Tick(sweepInterval); ; {
		select {
		case <-s.life.Done():
			return
		case now := <-ticks:
			_ = s.sweep(s.db, now) // What is left is met again in the next one.
		}
	}
}

// sweep deletes what has expired, and counts what is left.
func (s *Store) sweep(db *sql.DB, now time.Time) error {
	for more := true; more; {
		err := transact(s.life, db, func(ctx context.Context, tx *sql.Tx) (err error) {
			more, err = deleteExpired(ctx, tx, now)
			return err
		})
		if err != nil {
			return err
		}
	}
	const unused = `DELETE FROM served_texts WHERE used < $1 AND version NOT IN (SELECT version FROM served_runs)`
	if _, err := db.ExecContext(s.life, unused, now.Add(-keepTexts).UnixMilli()); err != nil {
		return err
	}
	var size int64
	if err := db.QueryRowContext(s.life, `SELECT CAST(COALESCE(SUM(size + $1), 0) AS BIGINT) FROM served_runs`, rowSize).Scan(&size); err != nil {
		return err
	}
	s.size.Store(size)
	return nil
}

func deleteExpired(ctx context.Context, tx *sql.Tx, now time.Time) (more bool, err error) {
	const expired = `DELETE FROM served_runs WHERE expires < $1 AND id IN (SELECT id FROM served_runs WHERE expires < $1 AND lease < $1 LIMIT $2) RETURNING id`
	rows, err := tx.QueryContext(ctx, expired, now.UnixMilli(), sweepBatch)
	if err != nil {
		return false, err
	}
	var ids []string
	for err == nil && rows.Next() {
		var id string
		err = rows.Scan(&id)
		ids = append(ids, id)
	}
	if err := errors.Join(err, rows.Err(), rows.Close()); err != nil {
		return false, err
	}
	for _, id := range ids {
		if _, err := tx.ExecContext(ctx, `DELETE FROM served_turns WHERE run = $1`, id); err != nil {
			return false, err
		}
		if err := entries.Delete(ctx, tx, id); err != nil {
			return false, err
		}
	}
	return len(ids) == sweepBatch, nil
}
