package picture

import (
	"strings"
	"testing"
	"time"
)

func TestIntegersAreWrittenAndReadBack(t *testing.T) {
	for _, c := range []struct {
		n             float64
		picture, want string
	}{
		{7, "000", "007"},
		{-7, "00", "-07"},
		{9876543, "#,##0", "9,876,543"},
		{9876543, "#'##,##0", "98'76,543"},
		{305, "०", "३०५"},
		{111, "0;o", "111th"},
		{22, "0;o", "22nd"},
		{2049, "i", "mmxlix"},
		{703, "A", "AAA"},
		{0, "w", "zero"},
		{8, "w;o", "eighth"},
		{60, "W;o", "SIXTIETH"},
		{2_000_015, "Ww", "Two Million and Fifteen"},
		{640_200, "w", "six hundred and forty thousand, two hundred"},
		{3e27, "w", "three thousand trillion trillion"},
	} {
		f, err := ParseInteger(c.picture)
		if err != nil {
			t.Fatal(err)
		}
		if got := f.Format(c.n); got != c.want {
			t.Errorf("%v as %q: got %q, want %q", c.n, c.picture, got, c.want)
		}
		if got, ok := f.Read(c.want); !ok || got != c.n {
			t.Errorf("%q by %q: got %v, %v", c.want, c.picture, got, ok)
		}
	}
}

func TestFormatNumber(t *testing.T) {
	for _, c := range []struct {
		n             float64
		picture, want string
	}{
		{1234567.891, "$#,##0.00 each", "$1,234,567.89 each"},
		{5, "#,##,##0", "5"},
		{1234567, "#,##,##0", "12,34,567"},
		{0.125, "0.00", "0.12"},
		{999.999, "#,##0.##", "1,000"},
		{0.5, "#.#", ".5"},
		{0.07, "0.#%", "7%"},
		{0.0125, "0‰", "12‰"},
		{-3, "0.0", "-3.0"},
		{-3, "0;(0)", "(3)"},
		{0.12345, "0.000,00", "0.123,45"},
		{100, "00.0e0", "10.0e1"},
		{-0.00123, "0.0e00", "-1.2e-03"},
		{0, "0.0e0", "0.0e0"},
		{1, "0.0.0", "more than one decimal separator"},
		{1, "0;0;0", "more than two parts"},
		{1, "none", "no digit"},
		{1, "0 0", "among its digits"},
		{1, "0,.0", "not between digits"},
		{1, "0.#0", "an optional digit"},
		{1, "0e0%", "both an exponent"},
	} {
		got, err := FormatNumber(c.n, c.picture, nil)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && got != c.want {
			t.Errorf("%v as %q: got %q, %v; want %q", c.n, c.picture, got, err, c.want)
		}
	}
}

var newYear = time.Date(2021, 1, 3, 15, 4, 5, 60e6, time.FixedZone("", -(3*60+30)*60))

func TestFormatTime(t *testing.T) {
	for picture, want := range map[string]string{
		ISO8601:                       "2021-01-03T15:04:05.060-03:30",
		"[FNn], [D1o] [MNn] [Y]":      "Sunday, 3rd January 2021",
		"[FN,*-2] [MN,3-3] '[Y01]":    "SU JAN '21",
		"[h]:[m] [P] [z] [Z0000]":     "3:04 pm GMT-03:30 -0330",
		"[X]-W[W]-[F1], [w] of [xNn]": "2020-W53-7, 5 of December",
		"[[[d,3]]] [YI] [Dwo]":        "[003] MMXXI third",
		"[f] [f01] [f00001]":          "060 06 06000",
		"[Q]":                         "names no part",
		"[Hn]":                        "has no name",
		"[Y":                          "no closing",
		"[Y,9999]":                    "over the limit",
		"[Z00000]":                    "one to four digits",
	} {
		var got string
		f, err := ParseTime(picture)
		if err == nil {
			got, err = f.Format(newYear)
		}
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && got != want {
			t.Errorf("%q: got %q, %v; want %q", picture, got, err, want)
		}
	}
}

func TestReadTime(t *testing.T) {
	for _, c := range []struct{ text, picture, want string }{
		{"19990708091011", "[Y0001][M01][D01][H01][m01][s01]", "1999-07-08T09:10:11Z"},
		{"8th JULY 1999", "[D1o] [MNn] [Y]", "1999-07-08T00:00:00Z"},
		{"ninth of May, two thousand and one", "[Dwo] of [MNn], [Yw]", "2001-05-09T00:00:00Z"},
		{"2000/60", "[Y]/[d]", "2000-02-29T00:00:00Z"},
		{"12:30am", "[h]:[m][P]", "2021-01-03T00:30:00Z"},
		{"1:02:03.5 GMT+2", "[H]:[m]:[s].[f] [z]", "2021-01-02T23:02:03.5Z"},
		{"2021-01-03T15:04:05.060Z", ISO8601, "2021-01-03T15:04:05.06Z"},
		{"soon", "[Y]", "no match"},
		{"1999 9", "[Y] [H]", "leaves out a part"},
		{"1999 9", "[X] [W]", "number of its week"},
	} {
		f, err := ParseTime(c.picture)
		if err != nil {
			t.Fatal(err)
		}
		read, ok, err := f.Read(c.text, newYear)
		got := read.UTC().Format(time.RFC3339Nano)
		if err != nil {
			got = err.Error()
		} else if !ok {
			got = "no match"
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q by %q: got %s, want %s", c.text, c.picture, got, c.want)
		}
	}
}

func FuzzPictures(f *testing.F) {
	f.Add("#,##0.00e0;(0%)", "1,200", 1234.5)
	f.Add("Ww;o", "two thousand and first", -1e300)
	f.Add(ISO8601+" [FNn,*-3] [Dwo] [z0]", "2021-01-03T15:04:05.060Z Sun third GMT+1", 0.0)
	f.Fuzz(func(t *testing.T, picture, text string, n float64) {
		if text, err := FormatNumber(n, picture, map[string]string{"zero-digit": text}); err == nil && text == "" {
			t.Error("a number was written as nothing")
		}
		if format, err := ParseInteger(picture); err == nil {
			format.Format(Round(n, 0))
			format.Read(text)
		}
		if format, err := ParseTime(picture); err == nil {
			_, _ = format.Format(newYear)
			_, _, _ = format.Read(text, newYear)
		}
	})
}
