package debugger

import (
	"cmp"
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

// Result is the value of an expression.
type Result struct {
	Value value.Value
	// NotJSON is set in its place for a value that JSON would make null, such as undefined or NaN.
	NotJSON string
}

// evaluation stands around an expression. The sandbox has a copy of the ports, so a change to them would only seem to work.
const evaluation = `(async (compute, ports) => {
	const before = globalThis.JSON.stringify(ports);
	const it = await compute();
	if (globalThis.JSON.stringify(ports) !== before) return {changed: true};
	const isJSON = typeof it === "number" ? it - it === 0 : ["string", "boolean", "object"].includes(typeof it);
	return isJSON ? {value: it} : {notJSON: globalThis.String(it)};
})(async () => { "use strict"; return (%s
) }, arguments[0])`

var errChanged = errors.New("an expression cannot change the run's values: set an input in the Inputs scope")

// evaluate masks the ports first, so that no expression can take a secret apart.
func (d *Debugger) evaluate(ctx context.Context, expression string, ports *value.Object) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, evaluationLimit, errTooSlow)
	defer cancel()
	source := fmt.Sprintf(evaluation, strings.TrimRight(expression, "; \t\r\n"))
	evaluated, err := script.Evaluate(ctx, source, d.maskObject(mentioned(ports, expression)))
	if err != nil {
		return Result{}, errors.New(d.maskText(err.Error()))
	}
	outcome, _ := evaluated.(*value.Object)
	if outcome.Has("changed") {
		return Result{}, errChanged
	}
	return Result{Value: d.options.Mask(outcome.Get("value")), NotJSON: d.maskText(outcome.Text("notJSON"))}, nil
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
	return result.Value == true, err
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
			depth++
			if depth == 1 {
				out.WriteString(message[done:i])
				done = i
			}
		case c == '}' && depth > 0:
			depth--
			if depth == 0 {
				result, err := d.evaluate(d.life, message[done+1:i], ports)
				if err != nil {
					result.Value = fmt.Sprintf("<%v>", err)
				}
				out.WriteString(cmp.Or(result.NotJSON, value.Text(result.Value)))
				done = i + 1
			}
		}
	}
	return d.maskText(out.String() + message[done:])
}
