package store

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"bgltools/runtime/journal"
	"bgltools/runtime/journal/sqlite"
)

func onEachDatabase(t *testing.T, test func(t *testing.T, s *Store)) {
	run := func(t *testing.T, db *sql.DB) {
		s := New(Options{Open: func() (*sql.DB, error) { return db, nil }, Writers: 1, MaxSize: 1 << 20})
		t.Cleanup(func() { _ = s.Close() })
		must(t, s.Open())
		test(t, s)
	}
	t.Run("SQLite", func(t *testing.T) {
		db, err := sqlite.OpenShared(filepath.Join(t.TempDir(), "runs.db"))
		must(t, err)
		run(t, db)
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		address := os.Getenv("BGL_TEST_POSTGRES")
		if address == "" {
			t.Skip("BGL_TEST_POSTGRES gives no address; .ci/postgres sets it")
		}
		config, err := pgx.ParseConfig(address)
		must(t, err)
		name := "test_" + strings.ToLower(rand.Text())
		config.RuntimeParams["search_path"] = name
		admin := stdlib.OpenDB(*config)
		_, err = admin.Exec("CREATE SCHEMA " + name)
		must(t, err)
		t.Cleanup(func() {
			_, err := admin.Exec("DROP SCHEMA " + name + " CASCADE")
			must(t, errors.Join(err, admin.Close()))
		})
		run(t, stdlib.OpenDB(*config))
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func begin(s *Store, id string, size int64, expires time.Time) (*Run, error) {
	r := &Run{ID: id, Version: "of " + id, Question: 1, Size: size, Expires: expires}
	return r, s.Save(r, Change{Start: []byte("start"), Texts: []byte("texts"), Entries: []journal.Entry{{Key: "k", Data: []byte{0}}}})
}

func TestOfTwoWritersOnlyTheFirstGoesOn(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *Store) {
		first, err := begin(s, "a", 0, time.Now().Add(time.Hour))
		must(t, err)
		second, err := s.Find(t.Context(), "a")
		must(t, err)
		must(t, s.Save(second, Change{}))
		err = s.Save(first, Change{Entries: []journal.Entry{{Key: "late", Data: []byte{0}}}})
		if past, _ := s.Entries(t.Context(), "a"); !errors.Is(err, ErrSuperseded) || len(past) != 1 {
			t.Errorf("got %v, and the entries %v", err, past)
		}
	})
}

func TestAWriteWhoseReplyWasLostCanBeRepeated(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *Store) {
		r, err := begin(s, "a", 0, time.Now().Add(time.Hour))
		must(t, err)
		w := &write{r, Change{Turn: &Turn{Question: 1, Reply: []byte("reply")}}, 7, make(chan error, 1)}
		for range 2 {
			s.commit([]*write{w})
			must(t, <-w.done)
		}
	})
}

func TestASweepMakesRoom(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *Store) {
		later := time.Now().Add(2 * keepTexts)
		_, err := begin(s, "kept", 0, later.Add(time.Hour))
		must(t, err)
		_, err = begin(s, "old", 1<<20, later.Add(-time.Hour))
		must(t, err)
		if _, err := begin(s, "refused", 0, later); !errors.Is(err, ErrFull) {
			t.Errorf("a full store gave %v", err)
		}
		must(t, s.sweep(s.db, later))
		for _, table := range []string{"served_runs", "served_turns", "served_texts", "journal_entries"} {
			var rows int
			must(t, s.db.QueryRow("SELECT count(*) FROM "+table).Scan(&rows))
			if rows != 1 {
				t.Errorf("%s has %d rows", table, rows)
			}
		}
		if _, err := s.Texts(t.Context(), "of kept"); err != nil || s.IsFull() {
			t.Errorf("the texts of the kept run: %v; still full: %v", err, s.IsFull())
		}
	})
}
