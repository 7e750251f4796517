package value

import (
	"fmt"
	"math"
	"testing"
)

func TestValuesPrintAsInJavaScript(t *testing.T) {
	for want, v := range map[string]Value{
		`[1,1.5,0.000001,1e-7,1e+21,100000000000000000000,0,1.5e-10,null]`: []Value{
			1.0, 1.5, 1e-6, 1e-7, 1e21, 1e20, math.Copysign(0, -1), 1.5e-10, math.NaN(),
		},
		"\"<é&\u2028>\\n\\\"\\\\\\u0001\"":     "<é&\u2028>\n\"\\\x01",
		`"\ud83d"`:                             string(AppendRune(nil, 0xD83D)),
		`{"2":true,"10":null,"b":[],"01":"x"}`: ObjectOf("b", 1.0, "10", nil, "01", "x", "2", true, "b", []Value{}),
	} {
		if got := JSON(v); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	want := "{\n  \"a\": [\n    1\n  ],\n  \"b\": {}\n}"
	if got := IndentedJSON(ObjectOf("a", []Value{1.0}, "b", ObjectOf())); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLargeObjectFindsEveryKey(t *testing.T) {
	o := NewObject(0)
	for i := 50; i > 0; i-- {
		o.Set(fmt.Sprint("k", i), float64(i))
		o.Set(fmt.Sprint(i), float64(-i))
	}
	for i := 1; i <= 50; i++ {
		if o.Get(fmt.Sprint("k", i)) != float64(i) || o.Get(fmt.Sprint(i)) != float64(-i) {
			t.Fatalf("key %d is lost in %s", i, JSON(o))
		}
	}
	if keys := o.Keys(); keys[0] != "1" || keys[50] != "k50" {
		t.Errorf("order is %v", keys)
	}
}

func TestOverlayKeepsPositionsAndTheOriginal(t *testing.T) {
	base := ObjectOf("a", 1.0, "b", 2.0)
	got := base.Overlay(ObjectOf("c", 3.0, "a", 4.0, "0", 5.0))
	if JSON(got) != `{"0":5,"a":4,"b":2,"c":3}` || JSON(base) != `{"a":1,"b":2}` {
		t.Errorf("got %s over %s", JSON(got), JSON(base))
	}
	if !Equal(base, ObjectOf("b", 2.0, "a", 1.0)) || Equal(base, got) {
		t.Error("Equal must compare members, in any order")
	}
}
