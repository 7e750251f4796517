package testrun

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"bgltools/runtime/lang/script"
	"bgltools/runtime/session"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// verdictOf is JavaScript that gives true, false, or what a value is that would pass whatever the run did.
// It is decided in the sandbox, since NaN and a function would not survive as JSON.
const verdictOf = `((v) => typeof v == "function" ? "a function"
	: v instanceof Promise ? "a promise that is not awaited"
	: !v || typeof v != "object" || v instanceof Date ? !!v
	: v instanceof Set || v instanceof Map ? v.size > 0 || "an empty collection"
	: !Array.isArray(v) ? "an object"
	: v.length == 0 ? "an empty list"
	: !v.every((item) => typeof item == "boolean") || v.every(Boolean) || "a list of verdicts")`

func (c *Case) judgeAssertions(ctx context.Context, v *Verdict, s *session.Session) {
	assertions := c.source.Expect.Assert.Items()
	if len(assertions) == 0 {
		return
	}
	variables := value.ObjectOf("outputs", c.outputs, "inputs", []value.Value{}, "calls", s.MaskValue(c.calls.object()))
	if c.source.Inputs != nil {
		variables.Set("inputs", c.source.Inputs.Value())
	}
	for i := range assertions {
		expression := strings.TrimRight(assertions[i].Str(), "; \t\r\n")
		// The expression comes first, so that an error has its own line numbers.
		verdict, err := script.Evaluate(ctx, "[("+expression+"\n)].map("+verdictOf+")[0]", variables)
		switch {
		case ctx.Err() != nil:
			v.fail(&assertions[i], fmt.Sprintf("The assertion did not end: %s\n  %v", expression, context.Cause(ctx)))
			return
		case err != nil:
			v.fail(&assertions[i], fmt.Sprintf("The assertion threw: %s\n  %v%s", expression, err, valuesIn(ctx, expression, variables)))
		case verdict == false:
			v.fail(&assertions[i], "The assertion is false: "+expression+valuesIn(ctx, expression, variables))
		case verdict != true:
			v.fail(&assertions[i], fmt.Sprintf("The assertion tests nothing: %s\n  It gives %s, which is never false. Write a condition, such as a comparison.", expression, verdict))
		}
	}
}

// step is one member or item that an expression reads, such as .name or [0].
const step = `\??\.at\(-?\d+\)|\??\.[\pL_$][\pL\pN_$]*|(?:\?\.)?\[(?:\d+|"[^"\\]*"|'[^'\\]*')\]`

var (
	// readPattern also matches strings, so that what looks like a read within one is passed over.
	readPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w\.calls\b|\b((?:outputs|inputs|calls)\b(?:` + step + `)*)(\s*\()?`)
	})
	lastStep = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:` + step + `)$`) })
)

// valuesIn gives a line for each part of the variables that an expression reads.
func valuesIn(ctx context.Context, expression string, variables *value.Object) string {
	var lines []string
	for _, match := range readPattern().FindAllStringSubmatch(expression, mostDifferences) {
		read, isMethod := match[1], match[2] != ""
		if isMethod {
			read = lastStep().ReplaceAllString(read, "")
		}
		// If outputs[0].a.b is undefined, outputs[0].a is shown too, and so on up to a part that exists.
		for read != "" {
			boxed, _ := script.Evaluate(ctx, "{it: "+read+"}", variables)
			object, _ := boxed.(*value.Object)
			if v, ok := object.Lookup("it"); ok {
				lines = append(lines, fmt.Sprintf("\n  %s is %s", read, show(v)))
				break
			}
			if object != nil {
				lines = append(lines, fmt.Sprintf("\n  %s is undefined", read))
			}
			if !lastStep().MatchString(read) {
				break
			}
			read = lastStep().ReplaceAllString(read, "")
		}
	}
	return strings.Join(words.Distinct(lines), "")
}
