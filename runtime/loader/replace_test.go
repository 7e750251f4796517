package loader_test

import (
	"path/filepath"
	"testing"

	"bgltools/runtime/loader"
)

func TestReplacementsPath(t *testing.T) {
	replace := loader.Replacements{"https://boards.test/": "/all", "https://boards.test/lib/": "/lib"}
	for location, want := range map[string]string{
		"https://boards.test/a.json":                   "/all/a.json",
		"https://BOARDS.test:443/lib/x/a%20b.json?v=1": "/lib/x/a b.json",
		"https://boards.test/library/a.json":           "/all/library/a.json",
		"https://boards.test/lib/../../../a.json":      "/all/a.json",
		"https://boards.test/lib/%2e%2e/%2e%2e/a.json": "refused",
		"https://boards.test/lib/..%2f..%2fa.json":     "refused",
		`https://boards.test/lib/..%5c..%5ca.json`:     "refused",
		"https://boards.test.evil.test/a.json":         "",
		"http://boards.test/a.json":                    "",
		"/all/a.json":                                  "",
	} {
		path, err := replace.Path(location)
		if err != nil {
			path = "refused"
		}
		if filepath.ToSlash(path) != want {
			t.Errorf("%s is read from %q, want %q", location, path, want)
		}
	}
}
