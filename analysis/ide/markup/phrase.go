package markup

import (
	"html"
	"strings"
	"unicode"

	"bgltools/runtime/host/apikey"
	"bgltools/schema/printable"
)

const (
	maxNameBytes = 200
	maxTextBytes = 2_000
)

// Phrase is a part of a paragraph. The zero Phrase is empty.
type Phrase struct{ markdown, plain string }

// Own is Markdown that this program wrote. A board's text must never be part of it.
func Own(markdown string) Phrase { return Phrase{markdown, markdown} }

// Name is a board's name or value, shown as code.
func Name(name string) Phrase {
	if name = Label(name); strings.TrimSpace(name) == "" {
		name = `"` + name + `"`
	}
	return Phrase{codeSpan(name), "`" + name + "`"}
}

// Text is a board's prose, on one line.
func Text(prose string) Phrase {
	words := strings.Fields(shownText(prose, maxTextBytes))
	plain := strings.Join(words, " ")
	for i, word := range words {
		words[i] = escapeWord(word, i == 0)
	}
	return Phrase{strings.Join(words, " "), plain}
}

// Title is a board's prose, in bold.
func Title(prose string) Phrase {
	title := Text(prose)
	if title.plain != "" {
		title.markdown = "**" + title.markdown + "**"
	}
	return title
}

// Link is our own label for a URL that this program made. Plain text gives the URL after it.
func Link(label, url string) Phrase {
	return Phrase{"[" + label + "](" + strings.NewReplacer("(", "%28", ")", "%29").Replace(url) + ")", label + ": " + url}
}

// Join puts our own separator between the phrases that are not empty.
func Join(separator string, phrases ...Phrase) Phrase {
	var markdown, plain []string
	for _, phrase := range phrases {
		if phrase.plain != "" {
			markdown, plain = append(markdown, phrase.markdown), append(plain, phrase.plain)
		}
	}
	return Phrase{strings.Join(markdown, separator), strings.Join(plain, separator)}
}

// Label returns a board's text as one short line, for a place that shows no Markdown.
func Label(text string) string { return printable.Line(shorten(text, maxNameBytes)) }

func shownText(text string, limit int) string { return printable.Text(shorten(text, limit)) }

// shorten masks before it cuts, since half a secret is not known as one.
func shorten(text string, limit int) string { return printable.CutBytes(apikey.Hide(text), limit) }

func escapeWord(word string, startsLine bool) string {
	// Renderers link a bare address, some of them even when it has escapes.
	if lower := strings.ToLower(word); strings.Contains(lower, "://") || strings.Contains(lower, "www.") || strings.Contains(lower, "@") {
		return codeSpan(word)
	}
	var escaped strings.Builder
	runes := []rune(word)
	for i, r := range runes {
		switch {
		case strings.ContainsRune("<>&", r):
			escaped.WriteString(html.EscapeString(string(r)))
		case r == '_' && i > 0 && i+1 < len(runes) && isAlphanumeric(runes[i-1]) && isAlphanumeric(runes[i+1]):
			escaped.WriteRune(r)
		case strings.ContainsRune("\\`*_[]~|$", r), r == '(' && i > 0 && runes[i-1] == ']',
			startsLine && (i == 0 && strings.ContainsRune("#+-=", r) || i > 0 && unicode.IsDigit(runes[0]) && i+1 == len(runes) && (r == '.' || r == ')')):
			escaped.WriteString(`\` + string(r))
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func codeSpan(line string) string {
	ticks := strings.Repeat("`", longestBackticks(line)+1)
	if len(ticks) > 1 {
		line = " " + line + " "
	}
	return ticks + line + ticks
}

func longestBackticks(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}
