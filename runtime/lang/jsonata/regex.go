package jsonata

import (
	"context"
	"iter"
	"math"
	"strconv"
	"strings"

	"bgltools/runtime/lang/jsregex"
	"bgltools/schema/value"
)

// regex is a matcher: a function from a string to its first match, whose "next" gives the one after.
type regex struct{ *jsregex.Regex }

func compileRegex(source, flags string, at span) *regex {
	if source == "" {
		reject(at, "a regular expression cannot be empty")
	}
	compiled, err := jsregex.Compile(source, flags)
	if err != nil {
		reject(at, "this regular expression is not valid: %v", err)
	}
	return &regex{compiled}
}

func (*regex) arity() int { return 1 }

func (r *regex) run(e *evaluator, c invocation) any {
	if c.argument(0) == undefined {
		return undefined
	}
	text := e.text(c.argument(0), false)
	e.spend(len(text))
	return (&search{Search: r.Search(text), text: text}).run(e, c)
}

// search is the "next" of a regular expression's match.
type search struct {
	jsregex.Search
	text string
	last *jsregex.Match
}

func (*search) arity() int { return 0 }

func (s *search) run(e *evaluator, _ invocation) any {
	rest := *s
	m := rest.advance(e)
	if m == nil {
		return undefined
	}
	text := s.text[m.Start:m.End]
	return value.ObjectOf("match", text, "start", float64(m.Index), "end", float64(m.Index+length(text)), "groups", m.Groups, "next", &rest)
}

func (s *search) advance(e *evaluator) *jsregex.Match {
	if s.last != nil && s.last.End == len(s.text) {
		return nil
	}
	e.check(context.Cause(e.ctx)) // One match can be long work.
	m, err := s.Next(e.ctx)
	e.check(err)
	if m == nil {
		return nil
	}
	if s.last != nil && m.Start == m.End {
		e.fail("the regular expression matches an empty string, so its search would never end")
	}
	for i, group := range m.Groups {
		if text, ok := group.(string); ok {
			e.spend(stepCost + len(text))
		} else {
			m.Groups[i] = undefined
		}
	}
	s.last = m
	return m
}

// found yields the matches of the pattern in argument 1, a string or a matcher, in argument 0.
func (a arguments) found(limit int) iter.Seq[*jsregex.Match] {
	text := a.str(0)
	var next func() *jsregex.Match
	switch pattern := a.required(1).(type) {
	case *regex:
		s := &search{Search: pattern.Search(text), text: text}
		next = func() *jsregex.Match { return s.advance(a.evaluator) }
	case string:
		end := 0
		next = func() *jsregex.Match {
			i := strings.Index(text[end:], pattern)
			if i < 0 {
				return nil
			}
			end += i + len(pattern)
			return &jsregex.Match{Start: end - len(pattern), End: end}
		}
	default:
		next = a.customMatches(text, pattern)
	}
	return func(yield func(*jsregex.Match) bool) {
		for range limit {
			a.spend(stepCost)
			if m := next(); m == nil || !yield(m) {
				return
			}
		}
	}
}

// customMatches follows a matcher that the expression defines.
func (a arguments) customMatches(text string, matcher any) func() *jsregex.Match {
	given, reached := []any{text}, 0
	return func() *jsregex.Match {
		if !is[function](matcher) {
			return nil
		}
		result := a.callBack(a.invocation, matcher, given...)
		if result == undefined || result == nil || result == false {
			return nil
		}
		object, _ := result.(*value.Object)
		start, hasStart := object.Get("start").(float64)
		end, hasEnd := object.Get("end").(float64)
		if !hasStart || !hasEnd {
			a.fail(`a matcher must return an object with "match", "start", "end", "groups" and "next"`)
		}
		matcher, given = object.Get("next"), nil
		a.spend(len(text))
		m := &jsregex.Match{Start: max(offsetOf(text, toInt(start)), reached), Index: toInt(start)}
		m.End = max(offsetOf(text, toInt(end)), m.Start)
		m.Groups, _ = arrayOf(object.Get("groups"))
		reached = m.End
		return m
	}
}

// limit reads the optional argument that bounds a number of matches.
func (a arguments) limit(i int) int {
	limit := optional(a, i, math.Inf(1))
	if limit < 0 {
		a.fail("the limit of %s cannot be negative", a.callee.(*builtin).name)
	}
	return toInt(limit)
}

func contains(a arguments) any {
	if !a.has(1) {
		return false
	}
	for range a.found(1) {
		return true
	}
	return false
}

func split(a arguments) any {
	text, limit := a.str(0), a.limit(2)
	parts, end := []any{}, 0
	switch a.argument(1) {
	case "":
		for text != "" && len(parts) < limit {
			_, size := value.DecodeRune(text)
			parts, text = a.push(parts, text[:size]), text[size:]
		}
		return parts
	case undefined:
	default:
		for m := range a.found(limit) {
			parts, end = a.push(parts, text[end:m.Start]), m.End
		}
	}
	if len(parts) < limit {
		parts = append(parts, text[end:])
	}
	return parts
}

func matchAll(a arguments) any {
	var all []any
	for m := range a.found(a.limit(2)) {
		all = a.push(all, value.ObjectOf("match", a.str(0)[m.Start:m.End], "index", float64(m.Index), "groups", m.Groups))
	}
	return sequence(all)
}

func replace(a arguments) any {
	if a.argument(1) == "" {
		a.fail("the pattern of $replace cannot be an empty string")
	}
	var out []byte
	text, end := a.str(0), 0
	for m := range a.found(a.limit(3)) {
		out, end = a.write(out, text[end:m.Start]), m.End
		switch template, isText := a.required(2).(string); {
		case !isText:
			out = a.write(out, a.computedReplacement(text[m.Start:m.End], m))
		case is[string](a.argument(1)):
			out = a.write(out, template)
		default:
			out = a.expand(out, template, text[m.Start:m.End], m.Groups)
		}
	}
	return string(a.write(out, text[end:]))
}

func (a arguments) computedReplacement(matched string, m *jsregex.Match) string {
	start := float64(m.Index)
	result := a.apply(2, value.ObjectOf("match", matched, "index", start, "start", start, "end", start+float64(length(matched)), "groups", m.Groups))
	replacement, ok := result.(string)
	if !ok {
		a.fail("the function given to $replace must return a string, not %v", kindOf(result))
	}
	return replacement
}

// expand writes a replacement, in which $0 is the match, $1 and so on are its groups, and $$ is a dollar sign.
func (e *evaluator) expand(out []byte, template, matched string, groups []any) []byte {
	e.spend(len(template))
	widest := len(strconv.Itoa(len(groups)))
	for {
		before, after, found := strings.Cut(template, "$")
		out = e.write(out, before)
		if !found {
			return out
		}
		digits := min(skipDigits(after, 0), widest)
		switch {
		case digits == 0:
			out, template = e.write(out, "$"), strings.TrimPrefix(after, "$")
			continue
		case after[0] == '0':
			out, template = e.write(out, matched), after[1:]
			continue
		}
		number, _ := strconv.Atoi(after[:digits])
		if number > len(groups) && digits > 1 {
			number, digits = number/10, digits-1
		}
		template = after[digits:]
		if number <= len(groups) {
			out = e.write(out, e.text(groups[number-1], false))
		}
	}
}
