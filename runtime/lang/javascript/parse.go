package javascript

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/parser"
)

// mostParsed bounds the bytes that the parser reads, counting each time that it reads one. It cannot be cancelled.
const mostParsed = 4 * longestCode

// syntaxTree parses code that the engine accepts. It returns nil if that would take too long, or the parser disagrees.
func syntaxTree(code string, isModule bool) *ast.Program {
	if !parsesQuickly(code) {
		return nil
	}
	options := []parser.Option{parser.WithDisableSourceMaps}
	if isModule {
		options = append(options, parser.IsModule)
	}
	tree, err := parser.ParseFile(nil, "", code, parser.IgnoreRegExpErrors, options...)
	if err != nil {
		return nil
	}
	return tree
}

// bracket is an open "(", "{" or "${".
type bracket struct {
	// before is the token before it, and cost counts the bytes that were read by then.
	before     string
	cost       int
	inTemplate bool
}

// parsesQuickly bounds the nesting of arrow functions in each other's parameters. The parser reads parameters twice,
// since only the "=>" after them shows what they are. So in `(a = (b = 1) => b) => a` it reads "b = 1" four times.
func parsesQuickly(code string) bool {
	if hasFewArrows(code) && !strings.Contains(code, "<!--") && !strings.Contains(code, "-->") {
		return true
	}
	var open []bracket
	var closed bracket
	cost, last := 0, ""
	for rest := skipBlank(code); rest != "" && cost <= mostParsed; {
		token := firstToken(rest)
		switch token {
		case "(", "{":
			open = append(open, bracket{before: last, cost: cost})
		case ")", "}":
			if len(open) == 0 {
				return false
			}
			closed, open = open[len(open)-1], open[:len(open)-1]
		case "=>":
			if last == ")" {
				cost += cost - closed.cost
			}
		case "/":
			if slices.Contains([]string{"}", "++", "--", "await", "of", "yield"}, last) {
				return hasFewArrows(code) // Only a parser can tell whether it divides.
			}
			if !endsValue(last, closed) {
				token = literal(rest, '/')
			}
		case `"`, "'":
			token = literal(rest, token[0])
		case "<!--", "-->":
			return false // Only the engine takes these for comments.
		}
		if token == "`" || token == "}" && closed.inTemplate {
			token = literal(rest, '`')
			if strings.HasSuffix(token, "${") {
				open = append(open, bracket{inTemplate: true})
			}
		}
		after := skipBlank(rest[len(token):])
		cost += len(rest) - len(after)
		if last == "." && isWordByte(token[0]) {
			token = "member" // After a dot, no word is a keyword.
		}
		last, rest = token, after
	}
	return cost <= mostParsed
}

// hasFewArrows reports whether the parser is quick however the arrow functions are nested.
func hasFewArrows(code string) bool { return len(code) <= mostParsed>>strings.Count(code, "=>") }

// endsValue reports whether a "/" after a token divides. closed is the last bracket that was closed.
func endsValue(token string, closed bracket) bool {
	switch token {
	case ")":
		return !slices.Contains([]string{"if", "for", "while", "with"}, closed.before)
	case "", "/", "case", "default", "delete", "do", "else", "extends", "in", "instanceof", "new", "return", "throw", "typeof", "void":
		return false
	}
	end := token[len(token)-1]
	return isWordByte(end) || strings.IndexByte("]'\"`/.", end) >= 0 && token != "..."
}

// firstToken returns a word, one of the few longer marks that matter here, or else one byte.
func firstToken(code string) string {
	if after := strings.TrimLeftFunc(code, isWordPart); len(after) < len(code) {
		return code[:len(code)-len(after)]
	}
	for _, mark := range [...]string{"=>", "...", "<!--", "-->", "++", "--"} {
		if code[0] == mark[0] && strings.HasPrefix(code, mark) {
			return mark
		}
	}
	return code[:1]
}

func isWordPart(r rune) bool {
	return r == '#' || !isSpace(r) && (r >= utf8.RuneSelf || isWordByte(byte(r)))
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// literal returns the string, the regular expression or the piece of a template that code begins with.
func literal(code string, end byte) string {
	inClass := false
	for i := 1; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case end == '/' && (c == '[' || c == ']'):
			inClass = c == '['
		case c == end && !inClass:
			return code[:i+1]
		case end == '`' && strings.HasPrefix(code[i:], "${"):
			return code[:i+2]
		}
	}
	return code
}

// skipBlank drops leading white space and comments.
func skipBlank(code string) string {
	for {
		code = strings.TrimLeftFunc(code, isSpace)
		switch {
		case strings.HasPrefix(code, "//"):
			code = strings.TrimLeftFunc(code, func(r rune) bool { return !strings.ContainsRune("\n\r\u2028\u2029", r) })
		case strings.HasPrefix(code, "/*"):
			_, code, _ = strings.Cut(code[2:], "*/")
		default:
			return code
		}
	}
}
