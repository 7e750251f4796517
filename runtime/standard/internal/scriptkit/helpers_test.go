package scriptkit_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema/value"
)

// texts maps names to code or to the content of files.
type texts = map[string]string

// modules returns the member "modules" of a board.
func modules(codes texts) string {
	members := value.NewObject(len(codes))
	for id, code := range codes {
		members.Set(id, value.ObjectOf("code", code))
	}
	return `"modules": ` + value.JSON(members)
}

// mainBoard returns a board that runs the module "main", with further members.
func mainBoard(codes texts, members ...string) string {
	return `{"main": "main", "nodes": [], "edges": [], ` + strings.Join(append(members, modules(codes)), ", ") + "}"
}

// nodeBoard returns a board that passes its input to the node "n", and outputs that node's results or its failure.
func nodeBoard(nodeType, configuration string, members ...string) string {
	return "{" + strings.Join(append(members, fmt.Sprintf(`
		"nodes": [
			{"id": "in", "type": "input"}, {"id": "n", "type": %q, "configuration": %s},
			{"id": "out", "type": "output"}, {"id": "failed", "type": "output"}],
		"edges": [
			{"from": "in", "to": "n", "out": "*"}, {"from": "n", "to": "out", "out": "*"},
			{"from": "n", "to": "failed", "out": "$error", "in": "failure"}]`, nodeType, configuration)), ", ") + "}"
}

// pages is a host that serves JSON by URL, and gives the secret KEY.
type pages texts

func (p pages) Fetch(_ context.Context, request *component.Request) (*component.Response, error) {
	body, found := p[request.URL.String()]
	if !found {
		return &component.Response{Status: 404, StatusText: "Not Found", Header: http.Header{}, Body: []byte("gone"), URL: request.URL}, nil
	}
	header := http.Header{"Content-Type": {"application/json"}}
	return &component.Response{Status: 200, StatusText: "OK", Header: header, Body: []byte(body), URL: request.URL}, nil
}

func (pages) Secret(_ context.Context, name string) (string, error) {
	if name != "KEY" {
		return "", fmt.Errorf("%s is not granted", name)
	}
	return "sesame", nil
}

func (pages) AdmitBoard(context.Context, *url.URL) error { return nil }

func (pages) RejectSecret(string) {}

// scenario is a run whose one answer is {"n": 3}.
type scenario struct {
	board string
	// files lie beside the board, and "kit.json" among them is loaded as a kit.
	files  texts
	pages  pages
	invoke bool
	// want has a line for each log, each output, and an end other than done. "…" stands for any text.
	want string
}

func check(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			if got := s.run(t); !matches(got, s.want) {
				t.Errorf("got\n%s\nwant\n%s", got, s.want)
			}
		})
	}
}

func matches(text, pattern string) bool {
	head, tail, wild := strings.Cut(pattern, "…")
	rest, ok := strings.CutPrefix(text, head)
	for i := 0; ok && wild && i <= len(rest); i++ {
		if matches(rest[i:], tail) {
			return true
		}
	}
	return text == pattern
}

func (s scenario) run(t *testing.T) string {
	folder := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	runner := runtime.Runner{Files: disk.Files{}, Host: s.pages}
	for name, text := range s.files {
		if path := write(name, text); name == "kit.json" {
			var err error
			runner.Kits, err = loader.LoadKits(disk.Files{}, []string{path})
			must(t, err)
		}
	}
	doc, err := disk.Files{}.Open(write("board.bgl.json", s.board))
	must(t, err)

	var lines []string
	answer := value.ObjectOf("n", 3.0)
	runner.OnInput = func(context.Context, runtime.Place, *value.Object) (*value.Object, error) { return answer, nil }
	runner.OnLog = func(at runtime.Place, level, text string) { lines = append(lines, at.ID()+" "+level+": "+text) }
	runner.OnOutput = func(at runtime.Place, values, schema *value.Object) {
		if at.ID() == "failed" {
			values = values.Object("failure").Object("error")
		}
		line := at.ID() + " " + value.JSON(values)
		if schema != nil {
			line += " as " + value.JSON(schema)
		}
		lines = append(lines, line)
	}
	var end runtime.End
	if s.invoke {
		end = runner.Invoke(t.Context(), doc.Board, answer)
	} else {
		end = runner.Run(t.Context(), doc.Board)
	}
	if end.Reason != runtime.Done {
		lines = append(lines, string(end.Reason)+": "+end.Message)
	}
	return strings.Join(lines, "\n")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
