package stringdocs

import (
	"regexp"
	"slices"
	"testing"
	"unicode"

	"bgltools/runtime/lang/script"
)

func TestTypesDeclareTheSandboxsGlobals(t *testing.T) {
	var declared []string
	for _, match := range regexp.MustCompile(`(?m)^declare (?:var|function|class) (\w+)`).FindAllStringSubmatch(sandboxTypes, -1) {
		if declared = append(declared, match[1]); !slices.Contains(script.Globals(), match[1]) {
			t.Errorf("the sandbox has no %s", match[1])
		}
	}
	ofLanguage := regexp.MustCompile(`^((de|en)codeURI.*|(un)?escape|eval|globalThis|is.*|parse.*|undefined)$`)
	for _, name := range script.Globals() {
		if !unicode.IsUpper(rune(name[0])) && !ofLanguage.MatchString(name) && !slices.Contains(declared, name) {
			t.Errorf("%s is not declared", name)
		}
	}
}
