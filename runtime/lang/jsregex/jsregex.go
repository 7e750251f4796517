// Package jsregex matches JavaScript's regular expressions against code points, within stated limits.
package jsregex

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2"
	"github.com/dlclark/regexp2/syntax"

	"bgltools/schema/value"
)

const (
	maxPatternBytes = 100_000
	maxRepeats      = 1_000_000 // the product of nested minimum counts, each of which takes memory
	maxTextBytes    = 32 << 20
	// Each round of a repeated group leaves about a hundred bytes for backtracking.
	maxGroupTextBytes = 4 << 20
	maxMatchTime      = 10 * time.Second

	// A match cannot be interrupted, so one that takes longer than this starts over where it can be abandoned.
	inlineMatchTime = 100 * time.Millisecond
)

// Regex is a compiled regular expression. It is safe for concurrent use.
type Regex struct {
	textLimit int
	quick     *regexp2.Regexp
	patient   func() *regexp2.Regexp
}

// Compile compiles a pattern, with any of the flags i, m and u.
func Compile(pattern, flags string) (*Regex, error) {
	if len(pattern) > maxPatternBytes {
		return nil, fmt.Errorf("it is longer than the limit of %d bytes", maxPatternBytes)
	}
	t, err := translate(pattern, strings.Contains(flags, "m"))
	if err != nil {
		return nil, err
	}
	translated, textLimit := t.out.String(), maxTextBytes
	if t.repeatsGroup {
		textLimit = maxGroupTextBytes
	}
	options := regexp2.RegexOptions(regexp2.ECMAScript)
	if strings.Contains(flags, "i") {
		options |= regexp2.IgnoreCase
	}
	if strings.Contains(flags, "u") {
		options |= regexp2.Unicode
	}
	quick, err := regexp2.Compile(translated, options)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf(fault.Code.String(), fault.Args...)
	} else if err != nil {
		return nil, err
	}
	quick.MatchTimeout = inlineMatchTime
	return &Regex{textLimit, quick, sync.OnceValue(func() *regexp2.Regexp {
		patient := regexp2.MustCompile(translated, options)
		patient.MatchTimeout = maxMatchTime
		return patient
	})}, nil
}

// Match is one match. Its offsets count bytes.
type Match struct {
	Start, End int
	// Index is Start in code points.
	Index int
	// Groups holds each group's text, or nil for one that took no part.
	Groups []value.Value
}

// Search finds the matches in one text, from left to right.
type Search struct {
	regex *Regex
	text  string
	runes []rune
	// Where the last match ended.
	index, offset int
}

// Search starts a search of text.
func (r *Regex) Search(text string) Search { return Search{regex: r, text: text} }

// Next returns the first match at or after the end of the last one, or nil.
func (s *Search) Next(ctx context.Context) (*Match, error) {
	if len(s.text) > s.regex.textLimit {
		return nil, fmt.Errorf("the text is longer than the limit of %d MB for this regular expression", s.regex.textLimit>>20)
	}
	if s.runes == nil {
		s.runes = value.Runes(s.text)
	}
	found, err := s.regex.find(ctx, s.runes, s.index)
	if found == nil {
		return nil, err
	}
	match := &Match{Start: s.advanceTo(found.Index), Index: found.Index}
	match.End = s.advanceTo(found.Index + found.Length)
	for _, group := range found.Groups()[1:] {
		var text value.Value
		if len(group.Captures) > 0 {
			text = encode(group.Runes())
		}
		match.Groups = append(match.Groups, text)
	}
	return match, nil
}

func (s *Search) advanceTo(index int) (offset int) {
	for ; s.index < index; s.index++ {
		_, size := value.DecodeRune(s.text[s.offset:])
		s.offset += size
	}
	return s.offset
}

func encode(runes []rune) string {
	text := make([]byte, 0, len(runes)+utf8.UTFMax)
	for _, r := range runes {
		text = value.AppendRune(text, r)
	}
	return string(text)
}

func (r *Regex) find(ctx context.Context, runes []rune, start int) (*regexp2.Match, error) {
	if match, err := r.quick.FindRunesMatchStartingAt(runes, start); err == nil {
		return match, nil
	}
	var match *regexp2.Match
	done := make(chan error, 1)
	go func() {
		var err error
		match, err = r.patient().FindRunesMatchStartingAt(runes, start)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-done:
		if err != nil { // The library's only error is its time-out, and that quotes the whole text.
			return nil, fmt.Errorf("a regular expression took longer than the limit of %v to match", maxMatchTime)
		}
		return match, nil
	}
}
