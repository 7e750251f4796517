package jsonata

import (
	"math"
	"strings"
	"sync"

	"bgltools/schema/value"
)

// builtin is a function of the library.
type builtin struct {
	name      string
	signature signature
	// total is set if the body is also given an undefined first argument. Otherwise that gives undefined.
	total bool
	body  func(a arguments) any
}

// arguments is what the body of a builtin works with. They fit its signature.
type arguments struct {
	*evaluator
	invocation
}

func (b *builtin) arity() (count int) {
	for _, p := range b.signature {
		if !p.optional || p.fromContext {
			count++
		}
	}
	return count
}

func (b *builtin) run(e *evaluator, c invocation) any {
	c.arguments = b.signature.fit(e, b.name, c)
	if !b.total && c.argument(0) == undefined {
		return undefined
	}
	return b.body(arguments{e, c})
}

func (a arguments) has(i int) bool { return a.argument(i) != undefined }

func (a arguments) required(i int) any {
	if !a.has(i) {
		a.fail("argument %d of %s has no value", i+1, a.callee.(*builtin).name)
	}
	return a.argument(i)
}

func (a arguments) str(i int) string           { return a.required(i).(string) }
func (a arguments) number(i int) float64       { return a.required(i).(float64) }
func (a arguments) list(i int) []any           { return itemsOf(a.argument(i)) }
func (a arguments) object(i int) *value.Object { return a.required(i).(*value.Object) }

func optional[T any](a arguments, i int, fallback T) T {
	if v, ok := a.argument(i).(T); ok {
		return v
	}
	return fallback
}

// apply calls the function at i with as many of the values as it takes, and always with the first.
func (a arguments) apply(i int, values ...any) any {
	f := a.required(i).(function)
	return a.callBack(a.invocation, f, values[:min(max(f.arity(), 1), len(values))]...)
}

// check fails with err, if there is one.
func (e *evaluator) check(err error) {
	if err != nil {
		e.stop(err)
	}
}

var (
	libraryOnce sync.Once
	builtins    map[string]*builtin
)

// library returns the functions by name. It cannot be a sync.OnceValue, since they refer back to it.
func library() map[string]*builtin {
	libraryOnce.Do(func() {
		builtins = make(map[string]*builtin, 80)
		defineTextFunctions()
		defineNumberFunctions()
		defineCollectionFunctions()
		defineOtherFunctions()
	})
	return builtins
}

// define adds a function, declared by its name and the parameters of its signature.
func define(declaration string, body func(arguments) any) *builtin {
	start := strings.IndexByte(declaration, '<')
	parameters, _ := parseSignature(declaration, start)
	b := &builtin{name: "$" + declaration[:start], signature: parameters, body: body}
	builtins[declaration[:start]] = b
	return b
}

func defineTotal(declaration string, body func(arguments) any) {
	define(declaration, body).total = true
}

func defineTextFunctions() {
	define("string<x-b?>", func(a arguments) any { return a.text(a.argument(0), optional(a, 1, false)) })
	define("length<s->", func(a arguments) any { return float64(length(a.str(0))) })
	define("substring<s-nn?>", substring)
	define("substringBefore<s-s>", substringBefore)
	define("substringAfter<s-s>", substringAfter)
	define("uppercase<s->", uppercase)
	define("lowercase<s->", lowercase)
	define("trim<s->", trim)
	define("pad<s-ns?>", pad)
	define("join<a<s>s?>", join)
	define("contains<s-(sf)>", contains)
	define("split<s-(sf)n?>", split)
	define("match<s-fn?>", matchAll)
	define("replace<s-(sf)(sf)n?>", replace)
	define("base64encode<s->", base64Encode)
	define("base64decode<s->", base64Decode)
	define("encodeUrlComponent<s->", urlEncoder(""))
	define("encodeUrl<s->", urlEncoder(urlDelimiters))
	define("decodeUrlComponent<s->", urlDecoder(""))
	define("decodeUrl<s->", urlDecoder(urlDelimiters))
}

func defineNumberFunctions() {
	define("number<(nsb)->", toNumber)
	define("abs<n->", func(a arguments) any { return math.Abs(a.number(0)) })
	define("floor<n->", func(a arguments) any { return math.Floor(a.number(0)) })
	define("ceil<n->", func(a arguments) any { return math.Ceil(a.number(0)) })
	define("round<n-n?>", round)
	define("power<n-n>", power)
	define("sqrt<n->", squareRoot)
	defineTotal("random<>", func(a arguments) any { return a.host.Random().Float64() })
	define("formatNumber<n-so?>", formatNumber)
	define("formatBase<n-n?>", formatBase)
	define("formatInteger<n-s>", formatInteger)
	define("parseInteger<s-s>", parseInteger)
	define("sum<a<n>>", func(a arguments) any { return sum(a.list(0)) })
	define("max<a<n>>", extreme(math.Max))
	define("min<a<n>>", extreme(math.Min))
	define("average<a<n>>", average)
}

func defineCollectionFunctions() {
	defineTotal("count<a>", func(a arguments) any { return float64(len(a.list(0))) })
	defineTotal("append<xx>", appendArrays)
	define("sort<af?>", sortArray)
	define("reverse<a>", reverse)
	define("shuffle<a>", shuffle)
	define("distinct<x>", distinct)
	defineTotal("zip<a+>", zip)
	define("keys<x->", keys)
	define("lookup<x-s>", lookupKey)
	define("spread<x->", spread)
	define("merge<a<o>>", merge)
	define("clone<(oa)->", func(a arguments) any { return a.argument(0) }) // Values never change.
	define("each<o-f>", each)
	define("sift<o-f?>", sift)
	define("map<af>", mapArray)
	define("filter<af>", filterArray)
	define("single<af?>", single)
	define("reduce<afj?>", reduce)
}

func defineOtherFunctions() {
	define("boolean<x->", func(a arguments) any { return a.truthy(a.argument(0)) })
	define("not<x->", func(a arguments) any { return !a.truthy(a.argument(0)) })
	defineTotal("exists<x>", func(a arguments) any { return a.has(0) })
	define("type<x>", func(a arguments) any { return kindOf(a.argument(0)).names()[0] })
	defineTotal("error<s?>", func(a arguments) any { return raise(a, 0, "$error was called") })
	defineTotal("assert<bs?>", func(a arguments) any {
		if a.argument(0) == true {
			return undefined
		}
		return raise(a, 1, "an $assert failed")
	})
	define("eval<sx?>", eval)
	defineTotal("now<s?s?>", func(a arguments) any { return formatTime(a, a.now(), 0) })
	defineTotal("millis<>", func(a arguments) any { return float64(a.now().UnixMilli()) })
	define("fromMillis<n-s?s?>", fromMillis)
	define("toMillis<s-s?>", toMillis)
}

// RaisedError is the message that an expression gave to $error or $assert.
type RaisedError string

func (e RaisedError) Error() string { return string(e) }

func raise(a arguments, i int, fallback string) any {
	if message := optional(a, i, ""); message != "" {
		a.stop(RaisedError(message))
	}
	a.fail("%s", fallback)
	return undefined
}

func eval(a arguments) any {
	a.spend(len(a.str(0)) * stepCost)
	expression, err := Parse(a.str(0))
	if err != nil {
		a.fail("the expression given to $eval is not valid: %v", err)
	}
	focus := a.focus
	if a.has(1) {
		focus = documentFocus(a.argument(1))
	}
	defer func(outer bool) { a.inEval = outer }(a.inEval)
	a.inEval = true
	return a.evaluate(expression.root, focus, a.scope)
}
