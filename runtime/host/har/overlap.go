package har

import (
	"encoding/json"
	"slices"

	"bgltools/runtime/host/mask"
)

// Overlaps reports whether the recording at path answers the request of any of those entries. Added to it, such an entry would not be the first to answer.
func Overlaps(path string, entries []Entry) (bool, error) {
	index, err := (&Recording{Path: path}).load(&mask.Masker{}, nil)
	if err != nil || len(index.all) == 0 {
		return false, err
	}
	return slices.ContainsFunc(entries, func(e Entry) bool {
		var read recorded
		_ = json.Unmarshal([]byte(e.JSON), &read) // This package wrote it.
		body, _ := read.Request.PostData.body()
		return index.own[index.keyOf(read.Request.Method, read.Request.URL, body)] != nil
	}), nil
}
