package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"sync"

	"bgltools/runtime/journal"
	"bgltools/runtime/journal/store"
)

// File is the journal of one run. No other process can open it meanwhile.
type File struct {
	mutex sync.Mutex
	db    *cachingDB
}

// Create makes a file, which must not exist.
func Create(path string) (*File, error) {
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	file, err := open(path, true)
	if err != nil {
		_ = os.Remove(path)
	}
	return file, err
}

// Open opens a file that Create has made, and checks all of it.
func Open(path string) (*File, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, errNoJournal
	}
	return open(path, false)
}

func open(path string, isNew bool) (*File, error) {
	db, err := connect(path, "_pragma=locking_mode(EXCLUSIVE)&_synchronous=NORMAL&_txlock=exclusive")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // The one connection holds the lock.
	err = prepare(db, isNew)
	verdict := "ok"
	if err == nil && !isNew {
		err = db.QueryRow("PRAGMA integrity_check(1)").Scan(&verdict)
	}
	if err != nil || verdict != "ok" {
		_ = db.Close()
		return nil, explain(cmp.Or(err, journal.ErrDamaged))
	}
	return &File{db: &cachingDB{db, map[string]*sql.Stmt{}}}, nil
}

// ReadLine is that of journal.Options.
func (f *File) ReadLine(line int) ([]journal.Entry, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	entries, err := store.Load(context.Background(), f.db, "", line)
	return entries, explain(err)
}

// Write is that of journal.Options. What is not durable still outlasts the process, and costs no wait for the disk.
func (f *File) Write(entries []journal.Entry, durable bool) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if !durable {
		return explain(f.commit(entries))
	}
	// A pragma acts when it is compiled, so these pass the cache by.
	_, err := f.db.Exec("PRAGMA synchronous = FULL")
	if err == nil {
		err = f.commit(entries)
	}
	if err == nil {
		_, err = f.db.Exec("PRAGMA synchronous = NORMAL")
	}
	return explain(err)
}

func (f *File) commit(entries []journal.Entry) error {
	ctx := context.Background()
	if _, err := f.db.ExecContext(ctx, "BEGIN"); err != nil {
		return err
	}
	err := store.Append(ctx, f.db, "", entries)
	if err == nil {
		_, err = f.db.ExecContext(ctx, "COMMIT")
	}
	if err != nil {
		_, _ = f.db.ExecContext(ctx, "ROLLBACK") // It fails if SQLite has done so already.
	}
	return err
}

// Close makes all that was written durable, in the one file.
func (f *File) Close() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var err error
	for _, statement := range f.db.statements {
		err = errors.Join(err, statement.Close())
	}
	return explain(errors.Join(err, f.db.Close()))
}

// cachingDB compiles each statement once.
type cachingDB struct {
	*sql.DB
	statements map[string]*sql.Stmt
}

func (db *cachingDB) compiled(query string) (statement *sql.Stmt, err error) {
	if statement = db.statements[query]; statement == nil {
		if statement, err = db.Prepare(query); err == nil {
			db.statements[query] = statement
		}
	}
	return statement, err
}

func (db *cachingDB) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := db.compiled(query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (db *cachingDB) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := db.compiled(query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}
