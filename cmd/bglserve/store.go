package main

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"bgltools/cmd/internal/cli"
	"bgltools/runtime/journal/sqlite"
	"bgltools/runtime/serve/store"
)

// openStore opens the store at once if it is named or exists, so that a mistake shows at the start.
func (c *commandLine) openStore() (*store.Store, error) {
	options := store.Options{Writers: 1, MaxSize: int64(*c.maxStore) << 20}
	name, isDue := "the store", true
	switch place := *c.store; {
	case strings.HasPrefix(place, "postgres://") || strings.HasPrefix(place, "postgresql://"):
		options.Open = func() (*sql.DB, error) { return openPostgres(place) }
		options.Writers, options.Patience = 4, 15*time.Second
	case strings.Contains(place, "://"):
		return nil, errors.New("--store takes a file, or an address that begins with postgres://")
	case place != "":
		name += " " + place
		options.Open = func() (*sql.DB, error) { return sqlite.OpenShared(cli.Absolute(place)) }
	default:
		path := defaultStore(c.paths()[0])
		name += " " + cli.ShortPath(path)
		options.Open = func() (*sql.DB, error) { return openHidden(path) }
		_, err := os.Stat(path)
		isDue = err == nil
	}
	runs := store.New(options)
	if !isDue {
		return runs, nil
	}
	if err := runs.Open(); err != nil {
		return nil, fmt.Errorf("%s cannot be opened: %w", name, err)
	}
	return runs, nil
}

func defaultStore(firstPath string) string {
	if info, err := os.Stat(firstPath); err == nil && !info.IsDir() {
		firstPath = filepath.Dir(firstPath)
	}
	return filepath.Join(firstPath, ".bgl", "runs.db")
}

// openHidden keeps the file out of Git, since it holds what callers have said.
func openHidden(path string) (*sql.DB, error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	ignore := filepath.Join(folder, ".gitignore")
	if _, err := os.Stat(ignore); err != nil {
		if err := os.WriteFile(ignore, []byte("*\n"), 0o600); err != nil {
			return nil, err
		}
	}
	return sqlite.OpenShared(path)
}

func openPostgres(address string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, errors.New("its address is not a valid PostgreSQL URL") // The library's message may quote the password.
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	db := stdlib.OpenDB(*config)
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	if err := db.Ping(); err != nil {
		_ = db.Close()
		// The library lists each attempt on a line of its own, and they mostly end alike.
		attempts := slices.Compact(strings.Split(err.Error(), "\n\t"))
		return nil, errors.New(strings.Join(attempts, " "))
	}
	return db, nil
}
