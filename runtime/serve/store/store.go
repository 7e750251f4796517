// Package store keeps a server's waiting runs: where each stands, what its turns gave, its
// journal, and the texts that it began with. The same SQL serves SQLite and PostgreSQL.
//
// Any number of servers may share a database. Each write of a run names the one before it, and
// fails if another has come between. So of two servers that take one turn, only one can go on.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"bgltools/runtime/journal"
	entries "bgltools/runtime/journal/store"
)

// Times are in milliseconds since 1970. A run's turn 0 holds how it began.
var tables = []string{
	`CREATE TABLE IF NOT EXISTS served_texts (version TEXT PRIMARY KEY, used BIGINT NOT NULL, content BYTEA NOT NULL)`,
	`CREATE TABLE IF NOT EXISTS served_runs (id TEXT PRIMARY KEY, scope TEXT NOT NULL, secret TEXT NOT NULL, version TEXT NOT NULL, stamp BIGINT NOT NULL,
		question BIGINT NOT NULL, answer TEXT NOT NULL, holder TEXT NOT NULL, lease BIGINT NOT NULL, expires BIGINT NOT NULL, size BIGINT NOT NULL)`,
	`CREATE TABLE IF NOT EXISTS served_turns (run TEXT NOT NULL, question BIGINT NOT NULL, answer TEXT NOT NULL, reply BYTEA NOT NULL, PRIMARY KEY (run, question))`,
}

// Run is where a run stands.
type Run struct {
	ID string
	// Scope is the board or tool that its tokens are for, Secret signs them, and Version names its texts.
	Scope, Secret, Version string
	// Question is the number of the one that it waits at. Answer stands for the answer to that, once a turn has begun.
	Question int
	Answer   string
	// PasswordHolder names the one server that can go on with it, if it was given a password.
	PasswordHolder string
	// Lease is when a server that takes its turn counts as dead.
	Lease, Expires time.Time
	// Size is about how many bytes it has stored.
	Size int64

	// stamp is a random number that names the last write, and savedSize is the Size of that.
	stamp, savedSize int64
}

// Turn is one that has ended.
type Turn struct {
	Question int
	Answer   string
	Reply    []byte
}

// Options say where a store is.
type Options struct {
	// Open is called when the store is first needed, and again if that fails.
	Open func() (*sql.DB, error)
	// Writers is how many transactions may write at once.
	Writers int
	// Patience is how long a failed statement is tried again, as while the database restarts.
	Patience time.Duration
	// MaxSize is the number of bytes beyond which no new run is taken.
	MaxSize int64
}

// Store is safe for concurrent use.
type Store struct {
	options Options
	writes  chan *write
	// size is that of all runs, as last counted, with this server's writes since.
	size atomic.Int64
	// textsUsed holds, by version, when this server last said that it uses those texts.
	textsUsed sync.Map
	// prepared holds statements by their text.
	prepared sync.Map

	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup

	opening sync.Mutex
	db      *sql.DB
}

// New opens nothing yet.
func New(options Options) *Store {
	s := &Store{options: options, writes: make(chan *write)}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Open opens the database now, and makes its tables.
func (s *Store) Open() error {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.db != nil || s.life.Err() != nil {
		return s.life.Err()
	}
	db, err := s.options.Open()
	if err != nil {
		return err
	}
	// Of two servers that make a table at once, PostgreSQL fails one. That can happen for each table.
	const journalTables = 2
	for range 1 + journalTables + len(tables) {
		if err = prepare(s.life, db); err == nil {
			break
		}
	}
	if err == nil {
		err = s.sweep(db, time.Now())
	}
	if err != nil {
		return errors.Join(err, db.Close())
	}
	s.db = db
	s.background.Go(s.keepSweeping)
	for range s.options.Writers {
		s.background.Go(s.keepWriting)
	}
	return nil
}

func prepare(ctx context.Context, db *sql.DB) error {
	if err := entries.Prepare(ctx, db); err != nil {
		return err
	}
	for _, table := range tables {
		if _, err := db.ExecContext(ctx, table); err != nil {
			return err
		}
	}
	return nil
}

// Close fails the writes that are under way.
func (s *Store) Close() error {
	s.end()
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.db == nil {
		return nil
	}
	s.background.Wait()
	return s.db.Close()
}

// IsFull reports whether a new run would be refused.
func (s *Store) IsFull() bool { return s.size.Load() > s.options.MaxSize }

// patiently tries until it succeeds, finds no row, or runs out of patience.
func (s *Store) patiently(ctx context.Context, try func() error) error {
	for deadline := time.Now().Add(s.options.Patience); ; {
		err := try()
		if err == nil || errors.Is(err, sql.ErrNoRows) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (s *Store) read(ctx context.Context, try func() error) error {
	if err := s.Open(); err != nil {
		return err
	}
	return s.patiently(ctx, try)
}

// Find returns nil for a run that is not there.
func (s *Store) Find(ctx context.Context, id string) (*Run, error) {
	r := &Run{ID: id}
	var lease, expires int64
	err := s.read(ctx, func() error {
		row := s.db.QueryRowContext(ctx, `SELECT scope, secret, version, stamp, question, answer, holder, lease, expires, size FROM served_runs WHERE id = $1`, id)
		return row.Scan(&r.Scope, &r.Secret, &r.Version, &r.stamp, &r.Question, &r.Answer, &r.PasswordHolder, &lease, &expires, &r.Size)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	r.Lease, r.Expires, r.savedSize = time.UnixMilli(lease), time.UnixMilli(expires), r.Size
	return r, err
}

// Turn returns the turn that answered that question.
func (s *Store) Turn(ctx context.Context, id string, question int) (*Turn, error) {
	t := &Turn{Question: question}
	return t, s.read(ctx, func() error {
		row := s.db.QueryRowContext(ctx, `SELECT answer, reply FROM served_turns WHERE run = $1 AND question = $2`, id, question)
		return row.Scan(&t.Answer, &t.Reply)
	})
}

// Start returns the Start of a run's first Change.
func (s *Store) Start(ctx context.Context, id string) ([]byte, error) {
	first, err := s.Turn(ctx, id, 0)
	return first.Reply, err
}

// Entries returns a run's journal.
func (s *Store) Entries(ctx context.Context, id string) (past []journal.Entry, err error) {
	err = s.read(ctx, func() error {
		past, err = entries.Load(ctx, s.db, id, 0)
		return err
	})
	return past, err
}

// Texts returns the Texts of the first Change of the runs of that version.
func (s *Store) Texts(ctx context.Context, version string) (content []byte, err error) {
	err = s.read(ctx, func() error {
		return s.db.QueryRowContext(ctx, `SELECT content FROM served_texts WHERE version = $1`, version).Scan(&content)
	})
	if err != nil {
		return nil, fmt.Errorf("reading the texts of an earlier deployment: %w", err)
	}
	return content, nil
}
