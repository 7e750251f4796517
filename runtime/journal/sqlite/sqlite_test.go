package sqlite

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/runtime/journal"
	"bgltools/runtime/journal/store"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func filled(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "my run?#%20.db")
	file := must(Create(path))
	for i := range 50 {
		check(file.Write([]journal.Entry{{Key: fmt.Sprint(i), Data: make([]byte, 500)}}, false))
	}
	check(file.Close())
	return path
}

func execute(path, statement string) {
	db := must(connect(path, ""))
	must(db.Exec(statement))
	check(db.Close())
}

func TestUnfitFileIsNamedAndLeftAsItIs(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(string) {
		return func(path string) { check(os.WriteFile(path, change(must(os.ReadFile(path))), 0o600)) }
	}
	for name, c := range map[string]struct {
		spoil func(path string)
		want  string
	}{
		"text":             {rewrite(func([]byte) []byte { return []byte(`{"nodes": []}`) }), "not a journal"},
		"empty":            {rewrite(func([]byte) []byte { return nil }), "not a journal"},
		"another database": {func(path string) { execute(path, "PRAGMA application_id = 0") }, "not a journal"},
		"cut short":        {rewrite(func(data []byte) []byte { return data[:len(data)/2] }), "damaged"},
		"a page wiped":     {rewrite(func(data []byte) []byte { clear(data[len(data)-4096:]); return data }), "damaged"},
		"newer":            {func(path string) { execute(path, "UPDATE journal_format SET format = 2") }, "format 2, from a newer release"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filled(t)
			c.spoil(path)
			before := must(os.ReadFile(path))
			if _, err := Open(path); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
			if !bytes.Equal(before, must(os.ReadFile(path))) || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
				t.Error("the file or its folder has changed")
			}
		})
	}
}

func TestOneRunHasOneUser(t *testing.T) {
	path := filled(t)
	first := must(Open(path))
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("got %v", err)
	}
	check(first.Close())
	second := must(Open(path))
	defer second.Close()
	if got := len(must(second.ReadLine(0))); got != 50 {
		t.Errorf("got %d entries", got)
	}
}

func TestFullDiskLosesNothingThatWasWritten(t *testing.T) {
	file := must(Open(filled(t)))
	defer file.Close()
	must(file.db.Exec("PRAGMA max_page_count = 1")) // That is, as many as it has.
	err := file.Write([]journal.Entry{{Key: "small", Data: []byte{1}}, {Key: "large", Data: make([]byte, 100_000)}}, true)
	if got := len(must(file.ReadLine(0))); err == nil || err.Error() != "the disk is full" || got != 50 {
		t.Errorf("got %v, and %d entries", err, got)
	}
}

func TestSharedFileKeepsRunsApart(t *testing.T) {
	path, ctx := filepath.Join(t.TempDir(), "runs.db"), t.Context()
	servers := []*sql.DB{must(OpenShared(path)), must(OpenShared(path))}
	for i, db := range servers {
		defer db.Close()
		check(store.Append(ctx, db, fmt.Sprint(i), []journal.Entry{{Key: "k", Data: []byte("old")}, {Key: "k", Data: fmt.Append(nil, "new ", i)}}))
	}
	check(store.Delete(ctx, servers[1], "0"))
	gone, kept := must(store.Load(ctx, servers[0], "0", 0)), must(store.Load(ctx, servers[0], "1", 0))
	if len(gone) != 0 || len(kept) != 1 || string(kept[0].Data) != "new 1" {
		t.Errorf("got %v and %v", gone, kept)
	}
}
