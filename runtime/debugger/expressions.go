package debugger

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"bgltools/runtime/lang/script"
	"bgltools/schema/value"
)

// evaluationLimit keeps an endless expression from holding the run.
const evaluationLimit = 10 * time.Second

var errTooSlow = errors.New("the expression took longer than the limit of 10 seconds")

// evaluate masks the ports first, so that no expression can take a secret apart.
func (d *Debugger) evaluate(ctx context.Context, expression string, ports *value.Object) (value.Value, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, evaluationLimit, errTooSlow)
	defer cancel()
	result, err := script.Evaluate(ctx, strings.TrimRight(expression, "; \t\r\n"), d.maskObject(mentioned(ports, expression)))
	if err != nil {
		return nil, errors.New(d.maskText(err.Error()))
	}
	return d.options.Mask(result), nil
}

// mentioned returns the ports that an expression may read. Masking a map's whole list for each item's condition would be slow.
func mentioned(ports *value.Object, expression string) *value.Object {
	if strings.Contains(expression, "arguments") {
		return ports
	}
	return value.FromMembers(slices.DeleteFunc(slices.Clone(ports.Members()), func(port value.Member) bool { return !strings.Contains(expression, port.Key) }))
}

// holds is true of an empty condition.
func (d *Debugger) holds(condition string, ports *value.Object) (bool, error) {
	if condition = strings.TrimRight(condition, "; \t\r\n"); condition == "" {
		return true, nil
	}
	result, err := d.evaluate(d.life, fmt.Sprintf("!!await (%s\n)", condition), ports)
	return result == true, err
}

var shortHitCondition = regexp.MustCompile(`^\s*(=*|[<>]=?|!==?|%)\s*(\d+)\s*$`)

// hitTest writes out the short forms of a hit condition.
func hitTest(condition string) string {
	short := shortHitCondition.FindStringSubmatch(condition)
	switch {
	case short == nil:
		return condition
	case short[1] == "%":
		return "hits % " + short[2] + " === 0"
	case strings.Trim(short[1], "=") == "":
		return "hits === " + short[2]
	}
	return "hits " + condition
}

// interpolate puts the value of each {expression} in its place, or its fault.
func (d *Debugger) interpolate(message string, ports *value.Object) string {
	var out strings.Builder
	depth, done := 0, 0
	for i, c := range message {
		switch {
		case c == '{':
			if depth++; depth == 1 {
				out.WriteString(message[done:i])
				done = i
			}
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				result, err := d.evaluate(d.life, message[done+1:i], ports)
				if err != nil {
					result = fmt.Sprintf("<%v>", err)
				}
				out.WriteString(value.Text(result))
				done = i + 1
			}
		}
	}
	return d.maskText(out.String() + message[done:])
}
