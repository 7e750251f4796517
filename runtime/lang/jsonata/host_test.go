package jsonata

import (
	"math/rand/v2"
	"testing"
	"time"
)

type testHost struct{ random *rand.Rand }

func newHost() testHost { return testHost{rand.New(rand.NewPCG(1, 2))} }

func (testHost) Now() time.Time { return time.UnixMilli(1e12) }

func (h testHost) Random() *rand.Rand { return h.random }

func TestTheClockAndRandomNumbersAreTheHosts(t *testing.T) {
	checkExamples(t, `{}`, []example{
		{`[$now(), $millis(), $eval("$millis()")]`, `["2001-09-09T01:46:40.000Z",1000000000000,1000000000000]`},
		{`$random() = $random()`, `false`},
	})
	for _, text := range []string{`$random()`, `$shuffle([1..20])`} {
		first, err := run(t.Context(), text, nil)
		if second, _ := run(t.Context(), text, nil); err != nil || first != second {
			t.Errorf("%s gave %s and then %s, %v", text, first, second, err)
		}
	}
}
