package picture

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

var timestamp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?)?)?)?(?:Z|([+-]\d\d:?\d\d))?$`)
})

// ReadISO8601 reads a timestamp, which may stop after any part. Without an offset it is in UTC.
func ReadISO8601(text string) (time.Time, bool) {
	parts := timestamp().FindStringSubmatch(text)
	if parts == nil {
		return time.Time{}, false
	}
	part := func(i int, fallback string) int {
		n, _ := strconv.Atoi(cmp.Or(parts[i], fallback))
		return n
	}
	month, day, hour, minute, second := part(2, "1"), part(3, "1"), part(4, "0"), part(5, "0"), part(6, "0")
	zone, err := ParseZone(parts[8])
	if err != nil || month < 1 || month > 12 || day < 1 || day > 31 || hour > 24 || minute > 59 || second > 59 {
		return time.Time{}, false
	}
	return time.Date(part(1, ""), time.Month(month), day, hour, minute, second, millisOf(parts[7])*1e6, zone), true
}

// millisOf reads the digits after a decimal point.
func millisOf(fraction string) int {
	millis, _ := strconv.Atoi((fraction + "000")[:3])
	return millis
}

// longestPart bounds what one marker can match. A year in words is well within it.
const longestPart = 100

// reader matches a text against the parts of a picture, trying the longest reading of each first.
type reader struct {
	parts  []marker
	values map[byte]int
	failed map[[2]int]bool // a part and the length of text left
}

// Read is the inverse of Format. Parts larger than those given are taken from now, and smaller ones are at their start.
func (f *Time) Read(text string, now time.Time) (t time.Time, ok bool, err error) {
	r := reader{f.parts, map[byte]int{}, map[[2]int]bool{}}
	if len(text) > maxWidth {
		return t, false, errors.New("the text of a date is longer than the limit of 1000 bytes")
	}
	if !r.match(0, text) || len(r.values) == 0 {
		return t, false, nil
	}
	t, err = r.assemble(now)
	return t, err == nil, err
}

func (r *reader) match(part int, text string) bool {
	if part == len(r.parts) {
		return text == ""
	}
	m, state := r.parts[part], [2]int{part, len(text)}
	if m.component == 0 {
		return len(text) >= len(m.text) && strings.EqualFold(text[:len(m.text)], m.text) && r.match(part+1, text[len(m.text):])
	}
	if r.failed[state] {
		return false
	}
	width := r.fixedWidth(part)
	for end := min(len(text), longestPart); end > 0; end-- {
		if width > 0 && utf8.RuneCountInString(text[:end]) != width {
			continue
		}
		if n, ok := m.read(text[:end]); ok && r.match(part+1, text[end:]) {
			r.values[m.component] = n
			return true
		}
	}
	r.failed[state] = true
	return false
}

// fixedWidth returns how many digits a number has when another follows it directly, or 0.
func (r *reader) fixedWidth(part int) int {
	isDigits := func(m marker) bool {
		return m.number != nil && m.number.numbering == decimal && !m.number.ordinal && !m.isZone()
	}
	m := r.parts[part]
	if part+1 == len(r.parts) || !isDigits(m) || !isDigits(r.parts[part+1]) {
		return 0
	}
	if m.maxWidth == 0 && m.number.mandatory == 1 && m.component == 'Y' {
		return len("2000")
	}
	return cmp.Or(m.maxWidth, m.number.mandatory)
}

func (m marker) read(text string) (int, bool) {
	switch {
	case m.isZone():
		return m.readZone(text)
	case m.number == nil:
		for n := 1; m.name(n) != ""; n++ {
			if strings.EqualFold(m.name(n), text) {
				return n, true
			}
		}
		return 0, false
	case m.component == 'f':
		return millisOf(text), strings.Trim(text, "0123456789") == ""
	}
	const largest = 1e6
	n, ok := m.number.Read(text)
	return int(n), ok && text[0] != '-' && n < largest
}

// readZone returns an offset in seconds.
func (m marker) readZone(text string) (int, bool) {
	if text == "Z" {
		return 0, true
	}
	if m.component == 'z' {
		text = strings.TrimPrefix(text, "GMT")
	}
	if len(text) < 2 || text[0] != '+' && text[0] != '-' {
		return 0, false
	}
	for _, s := range m.number.grouping.separators {
		text = text[:1] + strings.Replace(text[1:], string(s.symbol), "", 1)
	}
	if len(text) <= len("+00") {
		text += "00"
	}
	zone, err := ParseZone(text)
	if err != nil {
		return 0, false
	}
	_, offset := time.Unix(0, 0).In(zone).Zone()
	return offset, true
}

func (r *reader) assemble(now time.Time) (time.Time, error) {
	v := r.values
	given := func(component byte) bool {
		_, ok := v[component]
		return ok
	}
	if given('h') && !given('H') {
		v['H'] = v['h']
		if given('P') {
			v['H'] = v['h']%12 + (v['P']-1)*12
		}
	}
	order := "YMDHmsf"
	if given('d') && !given('D') {
		order, v['M'] = "YdHmsf", 1
	} else if !given('D') && (given('X') || given('x') || given('W') || given('w')) {
		return time.Time{}, errors.New("a date cannot be read from the number of its week")
	}
	started, ended := false, false
	for _, component := range []byte(order) {
		switch {
		case given(component) && ended:
			return time.Time{}, errors.New("the picture leaves out a part of the date or time between two that it has")
		case given(component):
			started = true
		case !started:
			v[component] = componentOf(now, component)
		case component == 'M' || component == 'D':
			v[component], ended = 1, true
		default:
			ended = true
		}
	}
	zone := time.FixedZone("", cmp.Or(v['Z'], v['z']))
	return time.Date(v['Y'], time.Month(v['M']), cmp.Or(v['D'], v['d']), v['H'], v['m'], v['s'], v['f']*1e6, zone), nil
}
