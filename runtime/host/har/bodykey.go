package har

import (
	"bytes"
	"errors"
	"io"
	"mime/multipart"
	"slices"
	"strings"

	"bgltools/runtime/host/mask"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/value"
)

// bodyKey returns a text that two request bodies share when they mean the same:
// JSON in any layout and key order, and forms with any boundary, with secrets hidden.
func bodyKey(body []byte, secrets *mask.Set) string {
	if fields, ok := formFields(body); ok {
		for i, field := range fields {
			fields[i] = contentKey(field.(string), secrets)
		}
		return "form " + value.JSON(fields)
	}
	return contentKey(string(body), secrets)
}

func contentKey(content string, secrets *mask.Set) string {
	if parsed, err := jsontree.Decode(content); err == nil {
		return "json " + value.JSON(sorted(secrets.Value(parsed)))
	}
	return "text " + secrets.Data(content)
}

// formFields returns the names and contents of a multipart body, in turn.
func formFields(body []byte) (fields []value.Value, ok bool) {
	line, _, _ := bytes.Cut(body, []byte("\r\n"))
	boundary, ok := bytes.CutPrefix(line, []byte("--"))
	if !ok {
		return nil, false
	}
	form := multipart.NewReader(bytes.NewReader(body), string(boundary))
	for {
		part, err := form.NextRawPart()
		if err != nil {
			return fields, errors.Is(err, io.EOF) && fields != nil
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, false
		}
		fields = append(fields, part.FormName(), string(content))
	}
}

func sorted(v value.Value) value.Value {
	switch v := v.(type) {
	case []value.Value:
		return lists.Map(v, sorted)
	case *value.Object:
		members := slices.Clone(v.Members())
		for i := range members {
			members[i].Value = sorted(members[i].Value)
		}
		slices.SortFunc(members, func(a, b value.Member) int { return strings.Compare(a.Key, b.Key) })
		return value.FromMembers(members)
	}
	return v
}
