// Package template reads and fills the "{{name}}" placeholders of a prompt.
package template

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"sync"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

const maxBytes = 128 << 20

// Placeholder is a place in a template that the port of its name fills.
type Placeholder struct {
	Name string
	// Span is that of the name, in bytes.
	Span jsontree.Span
	// Optional is set where the text is complete without a value.
	Optional bool
}

// Placeholders yields those of a text, in order. A name is made of ASCII letters, digits, "_" and "-".
func Placeholders(text string) iter.Seq[Placeholder] {
	return func(yield func(Placeholder) bool) {
		for from := 0; ; from++ {
			found := strings.Index(text[from:], "{{")
			if found < 0 {
				return
			}
			from += found
			start := from + len("{{")
			end := len(text) - len(strings.TrimLeftFunc(text[start:], isNamePart))
			if end > start && strings.HasPrefix(text[end:], "}}") && !yield(Placeholder{Name: text[start:end], Span: jsontree.Span{Start: start, End: end}}) {
				return
			}
		}
	}
}

func isNamePart(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}

// Fill replaces each placeholder with its value: a string as it is, and any other value as indented JSON.
func Fill(text string, values *value.Object) (string, error) {
	var out strings.Builder
	done := 0
	for placeholder := range Placeholders(text) {
		v, ok := values.Lookup(placeholder.Name)
		if !ok {
			return "", fmt.Errorf("the placeholder {{%s}} has no value: wire or configure the port %[1]q", placeholder.Name)
		}
		filling, ok := v.(string)
		if !ok {
			filling = value.IndentedJSON(v)
		}
		out.WriteString(text[done : placeholder.Span.Start-len("{{")])
		if out.Len()+len(filling) > maxBytes {
			return "", fmt.Errorf("the text would be longer than the limit of %d MB", maxBytes>>20)
		}
		out.WriteString(filling)
		done = placeholder.Span.End + len("}}")
	}
	out.WriteString(text[done:])
	return out.String(), nil
}

// Lookalike is a placeholder of another template language, such as "{{ name }}" or "{{name.part}}". Here it stays as text.
type Lookalike struct {
	// Name is the first name in it, and Path is what follows that, such as ".part" or "[0]".
	Name, Path string
	// Span includes the braces.
	Span jsontree.Span
}

var lookalike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{[ \t]*([A-Za-z_][\w-]*)((?:\.[\w-]+|\[\d+\])*)[ \t]*\}\}`)
})

// Lookalikes returns those of a text, in order.
func Lookalikes(text string) []Lookalike {
	// Most texts have none, and are spared the search.
	others := strings.Count(text, "{{")
	for range Placeholders(text) {
		others--
	}
	if others <= 0 {
		return nil
	}
	var found []Lookalike
	for _, at := range lookalike().FindAllStringSubmatchIndex(text, -1) {
		if name := text[at[2]:at[3]]; at[1]-at[0] > len("{{"+name+"}}") {
			found = append(found, Lookalike{name, text[at[4]:at[5]], jsontree.Span{Start: at[0], End: at[1]}})
		}
	}
	return found
}

var variable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$?\{\{?\s*([\w-]+)(?:\.[\w-]+|\[\d+\])*\s*(?:\|[^{}]*)?\}\}?|\$(\w+)|/:(\w+)|/<(\w+)>|<%=\s*(\w+)\s*%>|%\((\w+)\)[sd]|\[\[(\w+)]]`)
})

// Variable finds the first place where a text has a name as another language's variable, in a form such as
// "{name}", "${name.part}", "{{name}", "{{name | filter}}", "$name", "<%= name %>", "%(name)s", "[[name]]",
// or a route's ":name" or "<name>". The span includes the marks.
func Variable(text, name string) (jsontree.Span, bool) {
	if !strings.Contains(text, name) {
		return jsontree.Span{}, false
	}
	for _, at := range variable().FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(at); group += 2 {
			if at[group] >= 0 && text[at[group]:at[group+1]] == name {
				return jsontree.Span{Start: at[1] - len(strings.TrimPrefix(text[at[0]:at[1]], "/")), End: at[1]}, true
			}
		}
	}
	return jsontree.Span{}, false
}
