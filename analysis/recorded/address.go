package recorded

import (
	"regexp"
	"strings"
	"sync"
)

var (
	literalURL  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("https?://[^\\s\"'`<>\\\\]+") })
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$?\{+[^{}]*\}*`) })
)

// AddressesIn returns a pattern for each URL that is written in a text, such as a script or a template. A placeholder
// stands for one segment or more. A URL that ends in "/" may have anything appended, unless it is the whole text.
func AddressesIn(text string) (patterns []*regexp.Regexp) {
	const most = 8
	for _, written := range literalURL().FindAllString(text, most) {
		address, _, hasQuery := strings.Cut(strings.Replace(written, "{?", "?", 1), "?")
		if !hasQuery && written != text && strings.HasSuffix(address, "/") {
			address += "{+}"
		}
		var pattern strings.Builder
		done := 0
		for _, at := range placeholder().FindAllStringIndex(address, -1) {
			pattern.WriteString(regexp.QuoteMeta(address[done:at[0]]))
			if strings.ContainsAny(address[at[0]:at[1]], "+/") { // These operators of a URI template leave slashes as they are.
				pattern.WriteString(".*")
			} else {
				pattern.WriteString("[^/]*")
			}
			done = at[1]
		}
		pattern.WriteString(regexp.QuoteMeta(strings.TrimSuffix(address[done:], "/")))
		if compiled, err := regexp.Compile("(?i)^" + pattern.String() + "/?$"); err == nil {
			patterns = append(patterns, compiled)
		}
	}
	return patterns
}
