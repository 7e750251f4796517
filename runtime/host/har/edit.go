package har

import (
	"errors"
	"strings"

	"bgltools/schema/jsontree"
)

// Append returns the text of a recording with more entries, and nothing else changed. An empty text starts one.
func Append(text string, entries []Entry) (string, error) {
	if strings.TrimSpace(text) == "" {
		text = opening + closing
	}
	list, err := entryList(text)
	if err != nil {
		return "", err
	}
	at := list.Span().Start + 1
	if count := len(list.Children); count > 0 {
		at = list.Children[count-1].Span().End
	}
	var added strings.Builder
	for i, e := range entries {
		if i > 0 || len(list.Children) > 0 {
			added.WriteByte(',')
		}
		added.WriteString("\n" + indent + e.JSON)
	}
	if strings.Contains(text, "\r\n") {
		return text[:at] + strings.ReplaceAll(added.String(), "\n", "\r\n") + text[at:], nil
	}
	return text[:at] + added.String() + text[at:], nil
}

// Prune returns the text of a recording with only the entries whose numbers, from 1, are used, and how many it dropped.
func Prune(text string, used map[int]bool) (pruned string, dropped int, err error) {
	if strings.TrimSpace(text) == "" {
		return text, 0, nil
	}
	list, err := entryList(text)
	if err != nil {
		return "", 0, err
	}
	var kept strings.Builder
	inside := list.Span().Start + 1
	end := inside
	for i := range list.Children {
		start := end
		end = list.Children[i].Span().End
		switch withGap := text[start:end]; {
		case !used[i+1]:
			dropped++
		case kept.Len() == 0 && i > 0:
			kept.WriteString(strings.Replace(withGap, ",", "", 1))
		default:
			kept.WriteString(withGap)
		}
	}
	return text[:inside] + kept.String() + text[end:], dropped, nil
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
