package jsonata

import (
	"math"
	"time"

	"bgltools/runtime/lang/jsonata/picture"
)

func fromMillis(a arguments) any {
	const furthest = 8.64e15 // as for JavaScript's dates
	if millis := a.number(0); math.IsNaN(millis) || math.Abs(millis) > furthest {
		a.fail("the argument of $fromMillis is out of the range of dates")
	}
	return formatTime(a, time.UnixMilli(int64(a.number(0))), 1)
}

// formatTime takes its optional picture and time zone from the arguments at i and after it.
func formatTime(a arguments, t time.Time, i int) any {
	layout := picture.ISO8601
	if a.has(i) {
		layout = a.picture(i)
	}
	format, err := picture.ParseTime(layout)
	a.check(err)
	zone, err := picture.ParseZone(optional(a, i+1, ""))
	a.check(err)
	text, err := format.Format(t.In(zone))
	a.check(err)
	a.spend(len(text))
	return text
}

func toMillis(a arguments) any {
	if !a.has(1) {
		t, ok := picture.ReadISO8601(a.str(0))
		if !ok {
			a.fail("$toMillis cannot read %q as an ISO 8601 timestamp", a.str(0))
		}
		return float64(t.UnixMilli())
	}
	format, err := picture.ParseTime(a.picture(1))
	a.check(err)
	t, ok, err := format.Read(a.str(0), a.now())
	a.check(err)
	if !ok {
		return undefined
	}
	return float64(t.UnixMilli())
}
