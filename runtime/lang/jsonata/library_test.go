package jsonata

import (
	"errors"
	"testing"
)

var libraryExamples = []example{
	{`$string({"n": 1 / 3, "f": $sum})`, `"{\"n\":0.333333333333333,\"f\":\"\"}"`},
	{`$string([1], true)`, `"[\n  1\n]"`},
	{`[1e21, 1e-7, 1234567890123445].$string()`, `["1e+21","1e-7","1234567890123450"]`},
	{`[$length("é😀\ud800"), $substring("a😀bc", 1, 2), $substring("abc", -1.5), $substring("abc", -9, 2)]`, `[3,"😀b","c","ab"]`},
	{`("a=b=c").[$substringBefore("="), $substringAfter("="), $substringAfter("?")]`, `["a","b=c","a=b=c"]`},
	{`[$uppercase("straße"), $lowercase("ΟΔΟΣ"), $trim(" a \n\t b ")]`, `["STRASSE","οδος","a b"]`},
	{`[$pad("😀", 3), $pad("7", -4, "ab"), $pad("long", 2)]`, `["😀  ","aba7","long"]`},
	{`$join(flags.code, "/")`, `"fo/no"`},
	{`[$contains(port, "ó"), $contains(port, /^t/i), $contains(port, /^t/)]`, `[true,true,false]`},
	{`[[$split("a,b,", ",")], [$split("a😀", "")], [$split("a1b22c", /\d+/, 2)]]`, `[["a","b",""],["a","😀"],["a","b"]]`},
	{`$match("😀ab", /(x)?(b)/)`, `{"match":"b","index":2,"groups":[null,"b"]}`},
	{`"<" & $match("b", /(x)?b/).groups[0] & ">"`, `"<>"`},
	{`/o./("oh ok").next().[match, start, end]`, `["ok",3,5]`},
	{`[$replace("a.a.a", ".", "$0", 1), $replace("ab", /(a)(b)/, "$2$1$0$$$3$12")]`, `["a$0a.a","baab$a2"]`},
	{`$replace("3 and 4", /\d/, function($m) { $string($number($m.match) * 2) })`, `"6 and 8"`},
	{`$split("a-b", function($s) { {"match": "-", "start": 1, "end": 2, "groups": [], "next": function() { () }} })`, `["a","b"]`},
	{`[$base64encode("né"), $base64decode("buk=")]`, `["buk=","né"]`},
	{`("a é/?").[$encodeUrl(), $encodeUrlComponent()]`, `["a%20%C3%A9/?","a%20%C3%A9%2F%3F"]`},
	{`("%c3%a9%2F").[$decodeUrl(), $decodeUrlComponent()]`, `["é%2F","é/"]`},

	{`["-1.5e2", "0x1F", "0b11", "007", true].$number()`, `[-150,31,3,7,1]`},
	{`[$abs(-2), $floor(-1.5), $ceil(1.2), $power(2, 10), $sqrt(9)]`, `[2,-2,2,1024,3]`},
	{`[$round(0.5), $round(1.5), $round(2.675, 2), $round(1250, -2)]`, `[0,2,2.68,1200]`},
	{`($r := $random(); $r >= 0 and $r < 1)`, `true`},
	{`[$formatBase(-255, 16), $formatNumber(1234.5, "#.##0,00", {"decimal-separator": ",", "grouping-separator": "."})]`, `["-ff","1.234,50"]`},
	{`[$formatInteger(42, "w;o"), $parseInteger("XLII", "I"), $parseInteger("?", "I")]`, `["forty-second",42]`},
	{`($t := quays.boats.tons; [$sum($t), $max($t), $min($t), $average([1, 2]), $sum([]), $max([])])`, `[77,40,12,1.5,0]`},

	{`[$count(missing), $count("a"), $append(1, [2]), $append(missing, 3)]`, `[0,1,1,2,3]`},
	{`[$sort(["b", "a"]), $reverse([1, 2]), $sort($shuffle([1..3]))]`, `["a","b",2,1,1,2,3]`},
	{`$sort(quays.boats, function($a, $b) { $a.flag > $b.flag }).name`, `["Ada","Cleo","Bris"]`},
	{`$distinct([{"a": 1, "b": 2}, {"b": 2, "a": 1}, 0, -0, "0"])`, `[{"a":1,"b":2},0,"0"]`},
	{`{"matches": $distinct(quays.boats[flag = "fo"].flag), "array": $distinct([1, 1])}`, `{"matches":"fo","array":[1]}`},
	{`$zip([1, 2, 3], ["a", "b"])`, `[[1,"a"],[2,"b"]]`},
	{`[$keys(flags), $lookup(flags, "code")]`, `["code","land","fo","no"]`},
	{"$spread(`odd name`)", `[{"z":1},{"a":2}]`},
	{`$merge([{"z": 1, "a": 2}, {"z": 3}])`, `{"z":3,"a":2}`},
	{"$each(`odd name`, function($v, $k) { $k & $v })", `["z1","a2"]`},
	{"`odd name`.$sift(function($v) { $v > 1 })", `{"a":2}`},
	{`[$map([5, 6], function($v, $i, $all) { $v * $i + $count($all) }), $map([1], $string)]`, `[2,8,"1"]`},
	{`[$filter([0, 1, 2], $boolean), $single([1, 2], function($v) { $v > 1 })]`, `[1,2,2]`},
	{`[$reduce([2, 3], $power), $reduce([], $power, 5)]`, `[8,5]`},

	{`[$boolean([0, [""]]), $not({}), $exists(pilot), $exists(missing), $boolean(missing)]`, `[false,true,true,false]`},
	{`$map([1, "", true, null, [], {}, $sum], $type)`, `["number","string","boolean","null","array","object","function"]`},
	{`$assert(true)`, ``},
	{`($n := 2; [$eval("$n * one[0]"), $eval("a", {"a": 1})])`, `[14,1]`},
	{`$toMillis($now()) = $millis()`, `true`},
	{`[$fromMillis(86400005), $fromMillis(0, "[H]:[m]", "-0330")]`, `["1970-01-02T00:00:00.005Z","20:30"]`},
	{`[$toMillis("1970-01-01T01:00:01+01:00"), $toMillis("2 Jan 1970", "[D] [MNn,*-3] [Y]")]`, `[1000,86400000]`},
}

func TestLibrary(t *testing.T) { checkExamples(t, harbour, libraryExamples) }

func TestLibraryFailures(t *testing.T) {
	checkFailures(t, []example{
		{`$number("1.")`, `cannot read "1."`},
		{`$number("")`, `cannot read ""`},
		{`$number("0x1_0")`, `cannot read "0x1_0"`},
		{`$string(1 / 0)`, "out of range"},
		{`$sqrt(-1)`, "no square root"},
		{`$power(10, 999)`, "out of the range"},
		{`$formatBase(1, 40)`, "from 2 to 36"},
		{`$formatNumber(1, missing)`, "argument 2 of $formatNumber has no value"},
		{`$split("a", "b", -1)`, "cannot be negative"},
		{`$replace("a", "", "b")`, "cannot be an empty string"},
		{`$replace("ab", /x*/, "-")`, "matches an empty string"},
		{`$match("a", $uppercase)`, "a matcher must return"},
		{`$base64encode("日")`, "U+65E5"},
		{`$base64decode("!")`, "not Base64"},
		{`$decodeUrl("%E9")`, "not UTF-8"},
		{`$decodeUrl("50%")`, "two hexadecimal digits"},
		{`$encodeUrl("\ud800")`, "surrogate"},
		{`$sort([1, "a"])`, "cannot compare"},
		{`$single([1, 2])`, "found 2"},
		{`$reduce([1], $abs)`, "at least two"},
		{`$eval("1 +")`, "$eval is not valid: expected a value"},
		{`$toMillis("yesterday")`, "ISO 8601"},
		{`$fromMillis(1e17)`, "range of dates"},
		{`$fromMillis(0, "[H]", "CET")`, "not an offset"},
		{`$assert(false)`, "$assert failed"},
		{`$ ~> |quays|1|`, "must be an object"},
		{`$ ~> |quays|{}, 1|`, "named by strings"},
	})
}

func TestRaisedErrorsKeepTheirWords(t *testing.T) {
	for _, text := range []string{`$error("100% wrong")`, `$assert(1 = 2, "100% wrong")`} {
		_, err := run(t.Context(), text, nil)
		if raised, _ := errors.AsType[RaisedError](err); raised != "100% wrong" {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
