package save

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"bgltools/runtime/host/har"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func TestAnyEntriesCanBeKept(t *testing.T) {
	const count = 3
	for kept := range 1 << count {
		path, used, want := filepath.Join(t.TempDir(), "a.har"), map[int]bool{}, []value.Value{}
		for i := range count {
			if err := AddEntries(path, []har.Entry{{JSON: `{"n": ` + strconv.Itoa(i) + `}`}}); err != nil {
				t.Fatal(err)
			}
			if kept&(1<<i) != 0 {
				used[i+1], want = true, append(want, value.ObjectOf("n", float64(i)))
			}
		}
		dropped, err := KeepEntries(path, used)
		text, _ := os.ReadFile(path)
		root, faults := jsontree.Parse(string(text))
		if err != nil || len(faults) > 0 || dropped != count-len(want) || !value.Equal(root.Find("/log/entries").Value(), want) {
			t.Errorf("keeping %v dropped %d (%v), and left %s", used, dropped, err, text)
		}
	}
}
