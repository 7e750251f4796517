package main

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"bgltools/cmd/internal/cli"
	"bgltools/runtime"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/session"
	"bgltools/schema/value"
)

func calling(reference string) string {
	return fmt.Sprintf(`{"nodes": [{"id": "c", "type": "invoke", "configuration": {"$board": %q}}, {"id": "o", "type": "output"}],
		"edges": [{"from": "c", "out": "*", "to": "o"}]}`, reference)
}

func saying(word string) string {
	return fmt.Sprintf(`{"nodes": [{"id": "o", "type": "output", "configuration": {"word": %q}}], "edges": []}`, word)
}

// site serves files by path. A file that starts with "/" redirects there.
type site struct {
	*httptest.Server
	files    map[string]string
	requests atomic.Int32
}

func serve(t *testing.T, files map[string]string) *site {
	s := &site{files: files}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		switch file := s.files[r.URL.Path]; {
		case file == "":
			http.NotFound(w, r)
		case file[0] == '/':
			http.Redirect(w, r, file, http.StatusFound)
		default:
			fmt.Fprint(w, file)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// folder is where the site's files are saved.
func (s *site) folder() string {
	return "third_party/" + strings.ReplaceAll(s.Listener.Addr().String(), ":", "_")
}

func inProject(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		_ = os.MkdirAll(filepath.Dir(name), 0o777)
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// onDisk returns the project's files, and its folders with no content.
func onDisk() map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(".", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		files[filepath.ToSlash(path)] = string(content)
		return nil
	})
	return files
}

func get(t *testing.T, code int, args ...string) string {
	t.Helper()
	var printed strings.Builder
	if got := run(append(args, "--allow-host", "127.0.0.1"), &printed, &printed); got != code {
		t.Fatalf("exit %d, want %d: %s", got, code, &printed)
	}
	return printed.String()
}

// said runs a board with no grant, so that it fails if it needs the site.
func said(t *testing.T, name string) (word string) {
	t.Helper()
	path, _ := filepath.Abs(name)
	s, err := session.New(session.Options{Source: session.Source{Files: disk.Files{}, Path: path}, Emit: func(e session.Event) { word = value.Text(e.Values.Get("word")) }})
	if err != nil {
		t.Fatal(err)
	}
	if result := s.Run(t.Context()); result.Reason != runtime.Done {
		t.Fatal(result.Message)
	}
	return word
}

func TestBoardsRunWithNoFurtherDownload(t *testing.T) {
	s := serve(t, map[string]string{
		"/latest/a.json": "/v2/lib/a.json", "/b c.json": "/v2/b%20c.json",
		"/v2/lib/a.json": calling("../b%20c.json"), "/v2/b c.json": saying("first"),
	})
	inProject(t, map[string]string{"boards/top.bgl.json": calling("near.json"), "boards/near.json": calling(s.URL + "/latest/a.json")})
	before := onDisk()
	if printed := get(t, 0, "--dry-run"); !strings.Contains(printed, s.URL+"/latest/a.json") || !maps.Equal(before, onDisk()) || s.requests.Load() > 0 {
		t.Errorf("a dry run made %d requests, and printed %s", s.requests.Load(), printed)
	}
	if printed := get(t, 0, "boards/top.bgl.json"); !strings.Contains(printed, "/b%20c.json -> ") || !strings.Contains(printed, "now local code") {
		t.Errorf("it printed %s", printed)
	}
	if boards, _ := boardsAt(disk.Files{}, cli.Absolute(".")); len(boards) != 2 {
		t.Errorf("a search of the folder finds %d boards, the downloaded ones among them", len(boards))
	}
	s.files["/v2/b c.json"] = saying("second")
	if printed := get(t, 0); printed != "Nothing is lacking.\n" || said(t, "boards/top.bgl.json") != "first" {
		t.Errorf("a second time it printed %s", printed)
	}
	if get(t, 0, "--update"); said(t, "boards/top.bgl.json") != "second" {
		t.Error("--update kept the old file")
	}
}

func TestAnAgentsToolsAreDownloaded(t *testing.T) {
	s := serve(t, map[string]string{"/a.json": calling("b.json"), "/b.json": saying("hi")})
	inProject(t, map[string]string{"top.bgl.json": `{"nodes": [{"id": "a", "type": "agent", "configuration": {"tools": ["` + s.URL + `/a.json"]}}], "edges": []}`})
	if printed := get(t, 0); !strings.Contains(printed, "/a.json -> ") || !strings.Contains(printed, "/b.json -> ") {
		t.Errorf("it printed %s", printed)
	}
}

func TestConfigKeepsItsLayout(t *testing.T) {
	s := serve(t, map[string]string{"/a.json": saying("hi"), "/k/my.kit.json": `{"url": "k", "nodes": {"human": ` + calling("../a.json") + `}}`})
	inProject(t, map[string]string{
		"bgl.config.json": "\uFEFF{\r\n\t\"kits\": [],\r\n\t\"types\":  [\"mine\"]\r\n}\r\n",
		"top.bgl.json":    strings.Replace(calling(s.URL+"/a.json"), `"nodes": [`, `"nodes": [{"id": "h", "type": "human"}, `, 1),
	})
	get(t, 0, "--kit", s.URL+"/k/my.kit.json")
	want := fmt.Sprintf("\uFEFF{\r\n\t\"kits\": [\"%s/k/my.kit.json\"],\r\n\t\"types\":  [\"mine\"],\r\n\t\"replace\": { \"%s/\": \"%[1]s/\" }\r\n}\r\n", s.folder(), s.URL)
	if got := onDisk()["bgl.config.json"]; got != want || said(t, "top.bgl.json") != "hi" {
		t.Errorf("the config is %q, want %q", got, want)
	}
}

func TestFailureLeavesEveryFileAsItWas(t *testing.T) {
	for want, second := range map[string]string{
		"404":                         "",
		"not valid JSON":              "<html>",
		"not a board":                 "{}",
		"outside the downloaded ones": calling("../../../top.bgl.json"),
		"/b.json names /c.json":       calling("/c.json"),
		`would give "file:" URLs`:     `{"nodes": [{"id": "r", "type": "resolve"}], "edges": []}`,
		"b.json/c.json":               calling("b.json/c.json"), // It cannot be saved, since b.json is a file.
	} {
		s := serve(t, map[string]string{"/a.json": calling("b.json"), "/b.json": second, "/c.json": saying("c"), "/b.json/c.json": saying("c")})
		inProject(t, map[string]string{"top.bgl.json": calling(s.URL + "/a.json")})
		before := onDisk()
		if printed := get(t, 1); !strings.Contains(filepath.ToSlash(printed), want) || !maps.Equal(before, onDisk()) {
			t.Errorf("want %q: it printed %s, and left %v", want, printed, slices.Sorted(maps.Keys(onDisk())))
		}
	}
}

func TestHostsAreTestedAsInARun(t *testing.T) {
	s := serve(t, nil)
	inProject(t, map[string]string{"top.bgl.json": calling(s.URL + "/a.json")})
	var printed strings.Builder
	if code := run(nil, &printed, &printed); code != 1 || !strings.Contains(printed.String(), "--allow-host "+s.Listener.Addr().String()) || s.requests.Load() > 0 {
		t.Errorf("exit %d: %s", code, &printed)
	}
}

func TestUsersOwnReplacementIsNeverWritten(t *testing.T) {
	s := serve(t, map[string]string{"/a.json": saying("theirs")})
	inProject(t, map[string]string{
		"bgl.config.json": fmt.Sprintf(`{"replace": {%q: "fork"}}`, s.URL), "fork/a.json": saying("mine"), "top.bgl.json": calling(s.URL + "/a.json"),
	})
	if get(t, 0, "--update"); said(t, "top.bgl.json") != "mine" {
		t.Error("it replaced the user's own copy")
	}
}

func TestURLWithAQueryStaysRemoteBesideADownload(t *testing.T) {
	s := serve(t, map[string]string{"/lib/a.json": saying("plain")})
	inProject(t, map[string]string{"1.bgl.json": calling(s.URL + "/lib/a.json"), "2.bgl.json": calling(s.URL + "/lib/a.json?v=2")})
	if printed := get(t, 0); !strings.Contains(printed, "stays remote") {
		t.Errorf("printed %s", printed)
	}
	path, _ := filepath.Abs("2.bgl.json")
	asking, err := session.New(session.Options{Source: session.Source{Files: disk.Files{}, Path: path}, Emit: func(session.Event) {}})
	if err != nil {
		t.Fatal(err)
	}
	if result := asking.Run(t.Context()); !strings.Contains(result.Message, "not granted") {
		t.Errorf("the run should ask the site, and ended %s %s", result.Reason, result.Message)
	}
}

func TestRedirectedBoardTakesNoOtherURLsPlace(t *testing.T) {
	s := serve(t, map[string]string{"/lib/a.json": "/new/a.json", "/new/a.json": calling("part.json"), "/new/part.json": saying("new"), "/lib/part.json": saying("old")})
	inProject(t, map[string]string{"top.bgl.json": calling(s.URL + "/lib/a.json")})
	if printed := get(t, 1); !strings.Contains(printed, "name the board as "+s.URL+"/new/a.json") {
		t.Errorf("printed %s", printed)
	}
}

func TestTwoBoardsNeverShareACopy(t *testing.T) {
	s := serve(t, map[string]string{"/a/b.json": saying("one"), `/a\b.json`: saying("two")})
	inProject(t, map[string]string{"1.bgl.json": calling(s.URL + "/a/b.json"), "2.bgl.json": calling(s.URL + "/a%5Cb.json")})
	if printed := get(t, 1); !strings.Contains(printed, "the same file as") {
		t.Errorf("printed %s", printed)
	}
}

func TestBoardsThatAModuleNamesAreTaken(t *testing.T) {
	const code = `import invoke from "@invoke"; import describe from "@describe";
		// Not {$board: "old.json"}.
		const unused = () => describe({url: 'c.json'});
		const board = "b.json";
		export default () => invoke({$board: board, url: "no.json", path: "no.json"});`
	const library = "import {invoke as call} from 'breadboard:capabilities'; export function help() { return call({path: `d.json`}) }"
	module := value.JSON(value.ObjectOf("main", "m", "modules", value.ObjectOf("m", value.ObjectOf("code", code), "lib", value.ObjectOf("code", library))))
	s := serve(t, map[string]string{"/a.json": module, "/b.json": saying("hi"), "/c.json": saying("c"), "/d.json": saying("d")})
	inProject(t, map[string]string{"top.bgl.json": calling(s.URL + "/a.json")})
	if printed := get(t, 0); !strings.Contains(printed, "Downloaded 4 files") || said(t, "top.bgl.json") != "hi" {
		t.Errorf("printed %s", printed)
	}
}
