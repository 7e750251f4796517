package jsregex

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"bgltools/schema/jsontree"
)

// translator rewrites what the library reads as .NET does, even in its ECMAScript mode.
type translator struct {
	rest      string
	out       strings.Builder
	inClass   bool
	multiline bool

	// The library numbers named groups after all others, so names are replaced by numbers.
	groups  int
	numbers map[string]int

	// repeats holds, for the pattern and each open group, the largest product of minimum counts so far.
	repeats []int
	atom    int // the same, for what a count here would repeat

	repeatsGroup bool
}

const (
	notLineEnd = `[^\n\r\u2028\u2029]`
	// The library's own word boundary counts letters beyond ASCII.
	boundary = `(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))`
)

func translate(pattern string, multiline bool) (*translator, error) {
	numbers := map[string]int{}
	var t *translator
	for range 2 { // A reference may come before its group.
		t = &translator{rest: pattern, multiline: multiline, numbers: numbers, repeats: []int{1}}
		for t.rest != "" {
			t.step()
			if t.atom > maxRepeats {
				return nil, fmt.Errorf("it repeats more than the limit of %d times", maxRepeats)
			}
		}
	}
	return t, nil
}

// replace consumes length bytes and writes text for them.
func (t *translator) replace(length int, text string) {
	t.out.WriteString(text)
	t.rest = t.rest[length:]
}

func (t *translator) keep(length int) { t.replace(length, t.rest[:length]) }

func (t *translator) step() {
	repeated, innermost := t.atom, len(t.repeats)-1
	t.atom = 1
	switch c := t.rest[0]; {
	case c == '\\' && len(t.rest) > 1:
		t.escape()
		return
	case t.inClass && c == '[': // .NET would subtract a class.
		t.replace(1, `\[`)
		return
	case t.inClass || c == '[':
		t.inClass = c != ']'
	case c == '.':
		t.replace(1, notLineEnd)
		return
	case c == '^' && t.multiline:
		t.replace(1, "(?<!"+notLineEnd+")")
		return
	case c == '$' && t.multiline:
		t.replace(1, "(?!"+notLineEnd+")")
		return
	case c == '(':
		t.repeats = append(t.repeats, 1)
		t.openGroup()
		return
	case c == ')' && innermost > 0:
		t.atom, t.repeats = t.repeats[innermost], t.repeats[:innermost]
		t.repeatsGroup = t.repeatsGroup || len(t.rest) > 1 && strings.IndexByte("*+{", t.rest[1]) >= 0
	case c == '{':
		digits := len(t.rest) - 1 - len(strings.TrimLeft(t.rest[1:], "0123456789"))
		count, _ := strconv.Atoi(t.rest[1 : 1+digits]) // None is 0, and too many the largest int.
		t.atom = repeated * min(max(count, 1), maxRepeats+1)
	}
	outer := &t.repeats[len(t.repeats)-1]
	*outer = max(*outer, t.atom)
	t.keep(1)
}

func (t *translator) openGroup() {
	if name, ok := nameAfter(t.rest, "(?<"); ok {
		t.groups++
		t.numbers[name] = t.groups
		t.replace(len("(?<>")+len(name), "(")
		return
	}
	if !strings.HasPrefix(t.rest, "(?") {
		t.groups++
	}
	t.keep(1)
}

func (t *translator) escape() {
	if name, ok := nameAfter(t.rest, `\k<`); ok && t.numbers[name] > 0 && !t.inClass {
		t.replace(len(`\k<>`)+len(name), fmt.Sprintf(`(?:\%d)`, t.numbers[name]))
	} else if r, size := jsontree.EscapeAt(t.rest); size == len(`\uD83D\uDE00`) {
		t.replace(size, string(r))
	} else if name, ok := propertyAt(t.rest); ok {
		t.replace(len(`\p{}`)+len(name), t.rest[:len(`\p{`)]+shortProperty(name)+"}")
	} else if t.rest[1] == 'b' && !t.inClass {
		t.replace(2, boundary)
	} else if t.rest[1] == 'B' && !t.inClass {
		t.replace(2, "(?!"+boundary+")")
	} else if strings.IndexByte("AGZzae", t.rest[1]) >= 0 { // In JavaScript these stand for themselves.
		t.replace(2, t.rest[1:2])
	} else {
		t.keep(2)
	}
}

// propertyAt returns the name in the \p{...} or \P{...} that starts text.
func propertyAt(text string) (name string, ok bool) {
	if !strings.HasPrefix(text, `\p{`) && !strings.HasPrefix(text, `\P{`) {
		return "", false
	}
	name, _, ok = strings.Cut(text[len(`\p{`):], "}")
	return name, ok
}

// shortProperty returns the library's name for a script or a category, which JavaScript also writes at length.
func shortProperty(name string) string {
	for _, prefix := range []string{"Script=", "sc=", "General_Category=", "gc="} {
		name = strings.TrimPrefix(name, prefix)
	}
	return cmp.Or(unicode.CategoryAliases[name], name)
}

// nameAfter returns the name between a prefix of text and a closing angle bracket.
func nameAfter(text, prefix string) (string, bool) {
	rest, ok := strings.CutPrefix(text, prefix)
	if !ok {
		return "", false
	}
	end := strings.IndexAny(rest, `>=!()[]\`)
	return rest[:max(end, 0)], end > 0 && rest[end] == '>'
}
