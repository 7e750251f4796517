// Package sqlite keeps journals in SQLite files: one run in a file of its own, or a server's in one that they share.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"bgltools/runtime/journal"
	"bgltools/runtime/journal/store"
	"bgltools/runtime/loader"
)

// applicationID marks a database as ours. It spells "BGLj".
const applicationID = 0x42474c6a

var (
	errNoJournal = errors.New("the file is not a journal")
	errInUse     = errors.New("the journal is in use by another process")
)

// OpenShared opens a file of journals that several processes may use, and makes it if it is not there. Every commit is durable.
func OpenShared(path string) (*sql.DB, error) {
	if err := createPrivate(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errNoJournal
	}
	db, err := connect(path, "_busy_timeout=10000&_synchronous=FULL&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	if err := prepare(db, true); err != nil {
		_ = db.Close()
		return nil, explain(err)
	}
	return db, nil
}

// createPrivate makes an empty file that only its owner can read. SQLite gives the same rights to the files that it puts beside it.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func connect(path, parameters string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", loader.URL(path)+"?mode=rw&"+parameters)
}

// prepare checks that a database holds journals that this release reads. With mayBeNew, an empty one is given their tables.
func prepare(db *sql.DB, mayBeNew bool) error {
	ctx := context.Background()
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	var id, tables int
	if err := tx.QueryRow(`SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id`).Scan(&id, &tables); err != nil {
		return err
	}
	if id == applicationID {
		err = store.CheckFormat(ctx, tx)
	} else if tables > 0 || !mayBeNew {
		err = errNoJournal
	} else if _, err = tx.Exec(fmt.Sprint("PRAGMA application_id = ", applicationID)); err == nil {
		err = store.Prepare(ctx, tx)
	}
	if err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	_, err = db.Exec("PRAGMA journal_mode = WAL")
	return err
}

// explain puts SQLite's errors in the user's words.
func explain(err error) error {
	failure, isSQLite := errors.AsType[*driver.Error](err)
	if !isSQLite {
		return err
	}
	switch failure.Code() & 0xff { // The other bits give details.
	case codes.SQLITE_NOTADB:
		return errNoJournal
	case codes.SQLITE_CORRUPT, codes.SQLITE_ERROR: // The second is for a table or a column that is gone.
		return journal.ErrDamaged
	case codes.SQLITE_BUSY:
		return errInUse
	case codes.SQLITE_FULL:
		return errors.New("the disk is full")
	}
	return err
}
