package picture

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// ISO8601 is the picture of a time when none is given.
const ISO8601 = "[Y0001]-[M01]-[D01]T[H01]:[m01]:[s01].[f001][Z01:01t]"

const maxWidth = 1_000

// Time is a parsed picture of fn:format-dateTime.
type Time struct{ parts []marker }

// marker is a variable marker such as [M01] or, without a component, literal text.
type marker struct {
	text      string
	component byte

	number             *Integer // nil for a name
	letters            letterCase
	traditional        bool // Z stands for a zero offset
	minWidth, maxWidth int  // 0 if not given
}

// ParseTime parses a picture.
func ParseTime(picture string) (*Time, error) {
	f := &Time{}
	literal := func(text string) {
		if text != "" {
			f.parts = append(f.parts, marker{text: strings.ReplaceAll(text, "]]", "]")})
		}
	}
	for {
		before, after, found := strings.Cut(picture, "[")
		literal(before)
		if !found {
			return f, nil
		}
		if rest, doubled := strings.CutPrefix(after, "["); doubled {
			literal("[")
			picture = rest
			continue
		}
		inside, rest, closed := strings.Cut(after, "]")
		if !closed {
			return nil, errors.New(`the picture has a "[" with no closing "]"`)
		}
		m, err := parseMarker(strings.Join(strings.Fields(inside), ""))
		if err != nil {
			return nil, fmt.Errorf("in [%s], %w", inside, err)
		}
		f.parts, picture = append(f.parts, m), rest
	}
}

func defaultPresentation(component byte) string {
	switch component {
	case 'Y', 'M', 'D', 'd', 'W', 'w', 'X', 'x', 'H', 'h', 'f':
		return "1"
	case 'm', 's':
		return "01"
	case 'F', 'P', 'C', 'E':
		return "n"
	case 'Z', 'z':
		return "01:01"
	}
	return ""
}

func parseMarker(text string) (m marker, err error) {
	if text == "" || defaultPresentation(text[0]) == "" {
		return m, errors.New("the first letter names no part of a date or time")
	}
	m.component, text = text[0], text[1:]
	if i := strings.LastIndexByte(text, ','); i >= 0 {
		least, most, _ := strings.Cut(text[i+1:], "-")
		text, m.minWidth, m.maxWidth = text[:i], widthOf(least), widthOf(most)
		if max(m.minWidth, m.maxWidth) > maxWidth {
			return m, fmt.Errorf("the width is over the limit of %d", maxWidth)
		}
	}
	modifier := ""
	if last := len(text) - 1; last > 0 && strings.IndexByte("atco", text[last]) >= 0 {
		text, modifier = text[:last], text[last:]
	}
	m.traditional = modifier == "t"
	text = cmp.Or(text, defaultPresentation(m.component))
	named := strings.EqualFold(text, "n") || text == "Nn"
	switch {
	case named && strings.IndexByte("MxFPCE", m.component) < 0:
		return m, errors.New("that part of a date or time has no name")
	case named:
		m.letters = caseOf(text)
	case strings.IndexByte("PCE", m.component) < 0:
		if m.number, err = ParseInteger(text + ";" + modifier); err == nil {
			m.number.mandatory = max(m.number.mandatory, m.minWidth)
			if m.maxWidth > 0 {
				m.number.mandatory = min(m.number.mandatory, m.maxWidth)
			}
		}
	}
	return m, err
}

func widthOf(text string) int {
	width, _ := strconv.Atoi(text) // "*" is no bound.
	return max(width, 0)
}

// ParseZone reads an offset from UTC, written as ±hhmm or ±hh:mm. None is UTC.
func ParseZone(text string) (*time.Location, error) {
	if text == "" {
		return time.UTC, nil
	}
	offset, err := strconv.Atoi(strings.Replace(text, ":", "", 1))
	if err != nil || offset < -9999 || offset > 9999 {
		return nil, fmt.Errorf("the time zone %q is not an offset such as +0530 or -0800", text)
	}
	return time.FixedZone("", (offset/100*60+offset%100)*60), nil
}

// Format writes t, in its own zone.
func (f *Time) Format(t time.Time) (string, error) {
	var out strings.Builder
	for _, m := range f.parts {
		switch {
		case m.component == 0:
			out.WriteString(m.text)
		case m.isZone():
			text, err := m.formatZone(t)
			if err != nil {
				return "", err
			}
			out.WriteString(text)
		case m.number == nil:
			out.WriteString(m.name(componentOf(t, m.component)))
		default:
			out.WriteString(m.formatNumber(componentOf(t, m.component)))
		}
	}
	return out.String(), nil
}

func (m marker) isZone() bool { return m.component == 'Z' || m.component == 'z' }

func componentOf(t time.Time, component byte) int {
	weekday := (int(t.Weekday())+6)%7 + 1
	thursday := t.AddDate(0, 0, 4-weekday) // A week belongs to the month and the year of its Thursday.
	switch component {
	case 'Y':
		return t.Year()
	case 'M':
		return int(t.Month())
	case 'D':
		return t.Day()
	case 'd':
		return t.YearDay()
	case 'F':
		return weekday
	case 'X':
		return thursday.Year()
	case 'x':
		return int(thursday.Month())
	case 'W':
		return (thursday.YearDay() + 6) / 7
	case 'w':
		return (thursday.Day() + 6) / 7
	case 'H':
		return t.Hour()
	case 'h':
		return (t.Hour()+11)%12 + 1
	case 'P':
		return t.Hour()/12 + 1
	case 'm':
		return t.Minute()
	case 's':
		return t.Second()
	case 'f':
		return t.Nanosecond() / 1e6
	}
	return 1
}

// name returns the name of the component's nth value, or "" past the last.
func (m marker) name(n int) string {
	var name string
	switch c := m.component; {
	case (c == 'M' || c == 'x') && n <= 12:
		name = time.Month(n).String()
	case c == 'F' && n <= 7:
		name = time.Weekday(n % 7).String()
	case c == 'P' && n <= 2:
		name = [...]string{"Am", "Pm"}[n-1]
	case (c == 'C' || c == 'E') && n == 1:
		return "ISO"
	}
	if m.maxWidth > 0 {
		name = name[:min(len(name), m.maxWidth)]
	}
	return m.letters.apply(name)
}

func (m marker) formatNumber(n int) string {
	digits := m.number.mandatory + m.number.optional
	switch m.component {
	case 'Y':
		// A picture of two or more digits keeps only that many of the year's.
		if kept := cmp.Or(m.maxWidth, digits); m.maxWidth > 0 || kept > 1 {
			return m.number.Format(math.Mod(float64(n), math.Pow10(kept)))
		}
	case 'f':
		if m.number.numbering == decimal {
			return m.formatFraction(n, digits)
		}
	}
	return m.number.Format(float64(n))
}

// formatFraction writes milliseconds as the digits after a decimal point. A picture of one digit shows them all.
func (m marker) formatFraction(millis, digits int) string {
	text := padLeft(strconv.Itoa(millis), 3)
	if kept := cmp.Or(m.maxWidth, digits); m.maxWidth > 0 || kept > 1 {
		text = (text + strings.Repeat("0", kept))[:max(min(kept, len(text)), min(m.number.mandatory, kept))]
	}
	return new(grouping).write(text, m.number.zero)
}

func (m marker) formatZone(t time.Time) (string, error) {
	_, offset := t.Zone()
	if offset == 0 && m.traditional {
		return "Z", nil
	}
	sign := "+"
	if offset < 0 {
		sign, offset = "-", -offset
	}
	if m.component == 'z' {
		sign = "GMT" + sign
	}
	hours, minutes := offset/3600, offset/60%60
	switch digits := m.number.mandatory; {
	case m.number.grouping.regular || digits == 3 || digits == 4:
		return sign + m.number.Format(float64(hours*100+minutes)), nil
	case digits == 0 || digits > 4:
		return "", errors.New("the picture of a time zone must have one to four digits")
	case minutes == 0:
		return sign + m.number.Format(float64(hours)), nil
	}
	return fmt.Sprintf("%s%s:%02d", sign, m.number.Format(float64(hours)), minutes), nil
}
