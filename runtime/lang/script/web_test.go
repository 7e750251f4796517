package script

import "testing"

// The expected values in this file are Node's.

func TestLocalesAreHonoured(t *testing.T) {
	const date = "new Date(Date.UTC(2024, 6, 1, 2, 5))"
	expectResults(t, map[string]string{
		"() => " + date + ".toLocaleDateString('en-US', {month: 'long', day: 'numeric', timeZone: 'UTC'})":   `"July 1"`,
		"() => " + date + ".toLocaleString('default', {weekday: 'long', timeZone: '-05:00'})":                `"Sunday"`,
		"() => " + date + ".toLocaleTimeString([], {timeStyle: 'full', timeZone: 'UTC'})":                    `"2:05:00 AM Coordinated Universal Time"`,
		"() => [1234.5.toLocaleString(), 1234n.toLocaleString('en'), new Date(NaN).toLocaleString()]":        `["1,234.5","1,234","Invalid Date"]`,
		"() => 1234.5.toLocaleString('en-US', {style: 'currency', currency: 'EUR'})":                         `"€1,234.50"`,
		"() => [[1, null], Uint8Array.of(2)].toLocaleString('en', {minimumFractionDigits: 1})":               `"1.0,,2.0"`,
		"() => ['z', 'B', 'ä', 'a', 'A'].sort((a, b) => a.localeCompare(b))":                                 `["a","A","ä","B","z"]`,
		"() => ['x20y', 'x100y', 'x0y', 'x03y'].sort((a, b) => a.localeCompare(b, 'en', {numeric: true}))":   `["x0y","x03y","x20y","x100y"]`,
		"() => ['ä'.localeCompare('z', 'sv'), 'ä'.localeCompare('z', 'de-DE'), 'i'.toLocaleUpperCase('de')]": `[1,-1,"I"]`,
		"() => ['base', 'accent'].map((sensitivity) => 'a'.localeCompare('Á', undefined, {sensitivity}))":    "[0,-1]",
		"const Number = 1, Date = 2, run = () => 1e3.toLocaleString()":                                       `"1,000"`,
	})
}

func TestWhatCannotBeHonouredThrows(t *testing.T) {
	expectErrors(t, map[string]string{
		"() => new Date().toLocaleDateString('de-DE')":                                                         `RangeError: toLocaleDateString: the locale "de-DE" is not supported, only en-US (line 1`,
		"() => new Date().toLocaleDateString('en-US-u-ca-hebrew')":                                             "is not supported",
		"() => new Date().toLocaleDateString('en', {calendar: 'hebrew'})":                                      `the option calendar: "hebrew"`,
		"() => new Date().toLocaleString('en', {timeZoneName: 'long', timeZone: '+01:00'})":                    "the long name of a time zone",
		"() => new Date().toLocaleString('en', {month: 'tall'})":                                               "RangeError",
		"() => [1].toLocaleString(['fr', 'en'])":                                                               `the locale "fr"`,
		"() => 1n.toLocaleString('en', {roundingIncrement: 5})":                                                "roundingIncrement",
		"() => 1..toLocaleString('en', {style: 'currency'})":                                                   "TypeError",
		"() => 1..toLocaleString('en', {style: 'currency', currency: 'GEL', currencyDisplay: 'narrowSymbol'})": "narrow symbol of GEL",
		"() => 'a'.localeCompare('b', 'zh')":                                                                   `the locale "zh"`,
		"() => 'a'.localeCompare('b', 'en', {caseFirst: 'upper'})":                                             "caseFirst",
		"() => 'i'.toLocaleUpperCase('tr')":                                                                    `the locale "tr"`,
	})
}

func TestURLs(t *testing.T) {
	expectResults(t, map[string]string{
		"() => new URL('../b?x=é#h', 'HTTPS://ÉX.example:443/p/q/')":                                           `"https://xn--x-9fa.example/p/b?x=%C3%A9#h"`,
		"() => { const u = new URL('http://a/'); u.port = 81; u.pathname = 'b c'; return [u.origin, `${u}`] }": `["http://a:81","http://a:81/b%20c"]`,
		"() => [URL.canParse('x'), URL.canParse('x', ''), new URL('mailto:a@b').origin]":                       `[false,false,"null"]`,
		"() => [...new URLSearchParams('?a=%C3%A9+x&b&c==d&%zz=%ff')]":                                         "[[\"a\",\"é x\"],[\"b\",\"\"],[\"c\",\"=d\"],[\"%zz\",\"\ufffd\"]]",
		"() => `${new URLSearchParams({q: \"!*'()~ +&\", n: 1})}`":                                             `"q=%21*%27%28%29%7E+%2B%26&n=1"`,
		"() => { const p = new URLSearchParams('z=1&a=2&z=0&a=3'); p.sort(); p.set('a', 4); return `${p}` }":   `"a=4&z=1&z=0"`,
		"const URL = 'mine', run = () => [URL, new URLSearchParams('a=1').get('a')]":                           `["mine","1"]`,
		`() => { const u = new URL('http://a/?x=1#h'), p = u.searchParams; p.append('y', '?'); const before = u.href;
			u.search = 'z=3'; const z = p.get('z'); p.delete('z'); return [before, z, u] }`: `["http://a/?x=1&y=%3F#h","3","http://a/#h"]`,
	})
	expectErrors(t, map[string]string{
		"() => new URL('/path')":           "TypeError: Invalid URL (line 1",
		"() => new URLSearchParams([[1]])": "a name and a value",
	})
}
