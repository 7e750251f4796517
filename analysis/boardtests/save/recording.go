package save

import (
	"errors"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/host/har"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// AddEntries adds one or more entries to a recording, and changes nothing else in it. It starts one where there is none.
func AddEntries(path string, entries []har.Entry) error {
	items := make([]value.Value, len(entries))
	for i, entry := range entries {
		items[i], _ = jsontree.Parse(entry.JSON)
	}
	return disk.Rewrite(path, func(text string) (string, error) {
		if strings.TrimSpace(text) == "" {
			text = har.Empty
		}
		list, err := entryList(text)
		if err != nil {
			return "", err
		}
		return edit.Apply(text, []edit.Edit{edit.InsertItem(text, list, len(list.Children()), items...)}), nil
	})
}

// KeepEntries leaves in a recording only the entries whose numbers, from 1, are used. It returns how many it dropped.
func KeepEntries(path string, used map[int]bool) (dropped int, err error) {
	err = disk.Rewrite(path, func(text string) (string, error) {
		if strings.TrimSpace(text) == "" {
			return text, nil
		}
		list, err := entryList(text)
		if err != nil {
			return "", err
		}
		unused := map[*jsontree.Node]bool{}
		for i := range list.Children() {
			unused[&list.Children()[i]] = !used[i+1]
		}
		edits := edit.RemoveAll(text, list, func(entry *jsontree.Node) bool { return unused[entry] })
		dropped = len(edits)
		return edit.Apply(text, edits), nil
	})
	return dropped, err
}

func entryList(text string) (*jsontree.Node, error) {
	root, faults := jsontree.Parse(text)
	if len(faults) > 0 {
		return nil, faults[0].Explain(text)
	}
	list := root.Get("log").Get("entries")
	if !list.Is(jsontree.Array) {
		return nil, errors.New("it is not a HAR file: it has no log.entries")
	}
	return list, nil
}
