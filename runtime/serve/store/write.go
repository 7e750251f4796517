package store

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"time"

	"bgltools/runtime/journal"
	entries "bgltools/runtime/journal/store"
)

var (
	// ErrSuperseded says that the run was written by someone else since it was last read or saved.
	ErrSuperseded = errors.New("another server has taken the run")
	// ErrFull refuses a new run.
	ErrFull = errors.New("the store has reached its limit")
)

const (
	// rowSize is about what a run takes before its first turn.
	rowSize = 1 << 10
	// maxBatch is how many writes share one transaction, and so one wait for the disk.
	maxBatch = 64
	// transactionLimit gives up on a database that has fallen silent.
	transactionLimit = 30 * time.Second
)

// Change is what is saved together with a run.
type Change struct {
	// Start and Texts are set for a new run. Texts is stored once for all runs of its Version.
	Start, Texts []byte
	Entries      []journal.Entry
	Turn         *Turn
	// Ends is set once the run has ended, so that its journal is of no more use.
	Ends bool
}

type write struct {
	*Run
	Change
	newStamp int64
	done     chan error
}

// Save writes a run and a change, or neither. It returns once they are safe on disk.
func (s *Store) Save(r *Run, change Change) error {
	if err := s.Open(); err != nil {
		return err
	}
	if change.Start != nil && s.IsFull() {
		return ErrFull
	}
	if used, known := s.textsUsed.Load(r.Version); known && time.Since(used.(time.Time)) < keepTexts/2 {
		change.Texts = nil
	}
	w := &write{r, change, rand.Int64(), make(chan error, 1)}
	select {
	case s.writes <- w:
	case <-s.life.Done():
		return s.life.Err()
	}
	if err := <-w.done; err != nil {
		return err
	}
	if change.Texts != nil {
		s.textsUsed.Store(r.Version, time.Now())
	}
	if change.Start != nil {
		s.size.Add(rowSize)
	}
	s.size.Add(r.Size - r.savedSize)
	r.stamp, r.savedSize = w.newStamp, r.Size
	return nil
}

func (s *Store) keepWriting() {
	for {
		select {
		case <-s.life.Done():
			return
		case first := <-s.writes:
			s.commit(s.gather(first))
		}
	}
}

// gather adds the writes that are waiting.
func (s *Store) gather(first *write) []*write {
	batch := []*write{first}
	for len(batch) < maxBatch {
		select {
		case next := <-s.writes:
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}

func (s *Store) commit(batch []*write) {
	refusals := make([]error, len(batch))
	err := s.patiently(s.life, func() error {
		return transact(s.life, s.db, func(ctx context.Context, plain *sql.Tx) error {
			tx := preparing{plain, s}
			for i, w := range batch {
				refusals[i] = w.apply(ctx, tx)
				if refusals[i] != nil && !errors.Is(refusals[i], ErrSuperseded) {
					return refusals[i]
				}
			}
			return nil
		})
	})
	for i, w := range batch {
		if err != nil {
			refusals[i] = err
		}
		w.done <- refusals[i]
	}
}

func transact(ctx context.Context, db *sql.DB, work func(context.Context, *sql.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, transactionLimit)
	defer cancel()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(ctx, tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// preparing is a transaction that prepares each statement once. SQLite takes longer to parse one of ours than to run it.
type preparing struct {
	*sql.Tx
	store *Store
}

func (tx preparing) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, known := tx.store.prepared.Load(query)
	if !known {
		var err error
		if statement, err = tx.store.db.PrepareContext(ctx, query); err != nil {
			return nil, err
		}
		tx.store.prepared.Store(query, statement)
	}
	return tx.StmtContext(ctx, statement.(*sql.Stmt)).ExecContext(ctx, args...)
}

// apply may be repeated, since a commit can succeed and its reply be lost.
func (w *write) apply(ctx context.Context, tx preparing) error {
	changed, err := w.writeRow(ctx, tx)
	if err != nil {
		return err
	}
	if !changed {
		return w.explainNoChange(ctx, tx)
	}
	if w.Texts != nil {
		const keep = `INSERT INTO served_texts VALUES ($1, $2, $3) ON CONFLICT (version) DO UPDATE SET used = excluded.used`
		if _, err := tx.ExecContext(ctx, keep, w.Version, time.Now().UnixMilli(), w.Texts); err != nil {
			return err
		}
	}
	turn := w.Turn
	if w.Start != nil {
		turn = &Turn{Reply: w.Start}
	}
	if turn != nil {
		if _, err := tx.ExecContext(ctx, `INSERT INTO served_turns VALUES ($1, $2, $3, $4)`, w.ID, turn.Question, turn.Answer, turn.Reply); err != nil {
			return err
		}
	}
	if w.Ends {
		return entries.Delete(ctx, tx, w.ID)
	}
	return entries.Append(ctx, tx, w.ID, w.Entries)
}

func (w *write) writeRow(ctx context.Context, tx preparing) (changed bool, err error) {
	statement := `UPDATE served_runs SET stamp = $2, question = $3, answer = $4, holder = $5, lease = $6, expires = $7, size = $8 WHERE id = $1 AND stamp = $9`
	arguments := []any{w.ID, w.newStamp, w.Question, w.Answer, w.PasswordHolder, w.Lease.UnixMilli(), w.Expires.UnixMilli(), w.Size, w.stamp}
	if w.Start != nil {
		statement = `INSERT INTO served_runs (id, stamp, question, answer, holder, lease, expires, size, scope, secret, version)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT DO NOTHING`
		arguments = append(arguments[:8], w.Scope, w.Secret, w.Version)
	}
	result, err := tx.ExecContext(ctx, statement, arguments...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

// explainNoChange returns nil if an earlier try has made this very write.
func (w *write) explainNoChange(ctx context.Context, tx preparing) error {
	var stamp int64
	switch err := tx.QueryRowContext(ctx, `SELECT stamp FROM served_runs WHERE id = $1`, w.ID).Scan(&stamp); {
	case err != nil && !errors.Is(err, sql.ErrNoRows):
		return err
	case stamp != w.newStamp:
		return ErrSuperseded
	}
	return nil
}
