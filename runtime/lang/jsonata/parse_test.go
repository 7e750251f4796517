package jsonata

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestSyntaxErrors(t *testing.T) {
	for _, e := range []example{
		{`« »`, "the expression is empty"},
		{`é +«» `, "expected a value, but the expression ends"},
		{`a «b»`, `expected an operator or the end of the expression, but found "b"`},
		{`$a := 1«;» $a`, "put ( and ) around them"},
		{`$f«(»1, `, `this "(" has no closing ")"`},
		{`[1, «]»`, `expected a value, but found "]"`},
		{`{"a": 1 «"b"»: 2}`, `expected "," or "}", but found a string`},
		{`{"a" «}»`, `expected ":"`},
		{`a =«=» 1`, "expected a value"},
		{`a & «"open»`, "no closing quote"},
		{"«`open»", "no closing backtick"},
		{`1 «/*» open`, "no closing */"},
		{`"«\d»"`, "a backslash cannot escape 'd'"},
		{`"«\u»12"`, "four hexadecimal digits"},
		{`«1e999»`, "too large"},
		{`«01»`, "leading zero"},
		{`a.«1»`, "cannot be a step of a path"},
		{`«a »:= 1`, "must be a variable"},
		{`function(«x») { 1 }`, "a parameter, whose name starts with $"},
		{`function($x)<«q»> { 1 }`, "expected a type"},
		{`function($x)<n«<»n>> { 1 }`, "only the types a and f"},
		{`function($x)«<»n { 1 }`, `no closing ">"`},
		{`$match(a, «/b)»`, "no closing /"},
		{`$match(a, «/+/»)`, "regular expression is not valid"},
		{`«//»`, "cannot be empty"},
		{`a.%.«%»`, "has no parent"},
		{`$x.«%»`, "has no parent"},
		{`a[0]«@»$x`, "must come before"},
		{`a#«i»`, "a variable"},
		{`a^(«)»`, "something to sort by"},
		{`$x{"a": 1}«[»0]`, "cannot follow a grouping"},
		{`a{"a": 1}«{»"b": 2}`, "cannot follow another"},
	} {
		before, rest, _ := strings.Cut(e.expression, "«")
		marked, after, _ := strings.Cut(rest, "»")
		_, err := Parse(before + marked + after)
		fault, ok := errors.AsType[*SyntaxError](err)
		if !ok || fault.Offset != len(before) || fault.End != len(before+marked) || !strings.Contains(fault.Message, e.want) {
			t.Errorf("%s\n got %#v\nwant %s", e.expression, fault, e.want)
		}
	}
}

func FuzzExpression(f *testing.F) {
	for _, e := range slices.Concat(pathExamples, operatorExamples, libraryExamples) {
		f.Add(e.expression)
	}
	input := decode(f, harbour)
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		_, err := run(ctx, text, input)
		if fault, ok := errors.AsType[*SyntaxError](err); ok && (fault.Offset < 0 || fault.End < fault.Offset || fault.End > len(text)) {
			t.Errorf("%#v is outside the text", fault)
		}
		if failure, ok := errors.AsType[*EvaluationError](err); ok && failure.Offset > len(text) {
			t.Errorf("%#v is outside the text", failure)
		}
	})
}
