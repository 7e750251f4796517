package script

import (
	"context"
	"errors"
	"strings"
	"testing"

	"bgltools/schema/value"
)

// moduleOf returns the module "main" of these, whose capabilities echo their calls.
func moduleOf(modules map[string]string) Module {
	return Module{
		Source: Source{Name: "main", Code: modules["main"]},
		Import: func(_ context.Context, _, specifier string) (Source, error) {
			if code, ok := modules[specifier]; ok {
				return Source{Name: specifier, Code: code}, nil
			}
			return Source{}, errors.New("absent " + strings.Repeat("x", 300) + "!")
		},
		Capability: func(_ context.Context, name string, argument *value.Object) *value.Object {
			return value.ObjectOf(name, argument)
		},
	}
}

func TestModules(t *testing.T) {
	for _, c := range []struct{ main, want string }{
		{"export default ({n}) => ({n})", `{"n":3}`},
		{"const k = await 2; export default async ({n}) => n * k", "6"},
		{"import {even} from 'even'; export default ({n}) => even(n)", "false"},
		{"export default async () => (await import('even')).even(2)", "true"},
		{"import fetch from '@fetch'; export default () => fetch({a: [1]}).then((got) => got)", `{"fetch":{"a":[1]}}`},
		{"import {secrets} from 'breadboard:capabilities'; import same from '@secrets'; export default async () => [await secrets(), secrets === same]", `[{"secrets":{}},true]`},
		{"import fetch from '@fetch'; export default () => fetch('text')", `{"$error":"the capability @fetch takes one JSON object"}`},
		{"import fetch from '@fetch'; export default () => fetch({big: 1n})", `{"$error":"the capability @fetch takes one JSON object"}`},
		{"export default () => [atob(btoa('a')), typeof fetch, typeof setTimeout]", `["a","undefined","undefined"]`},
	} {
		module := moduleOf(map[string]string{
			"main": c.main,
			"even": "import {odd} from 'odd'; export const even = (n) => n === 0 || odd(n - 1)",
			"odd":  "import {even} from 'even'; export const odd = (n) => n !== 0 && even(n - 1)",
		})
		if got, err := module.Call(t.Context(), "default", value.ObjectOf("n", 3.0)); err != nil || value.JSON(got) != c.want {
			t.Errorf("%s\ngot %s, %v\nwant %s", c.main, value.JSON(got), err, c.want)
		}
	}
}

func TestModuleErrors(t *testing.T) {
	for _, c := range []struct{ main, other, want string }{
		{"\nthrow new Error('early'); export default () => 1", "", `early (line 2 of the module "main")`},
		{"import f from 'other'; export default f", "export default () => {\n\n  throw new Error('late') }", `late (line 3 of the module "other")`},
		{"import 'other'", "\nlet = ;", `(line 2 of the module "other")`},
		{"\n\nexport default (", "", `(line 3 of the module "main")`},
		{"import {absent} from 'other'", "", "'absent' in module 'other'"},
		{"import 'other'", "import 'os'", `the module "other" cannot import "os": absent ` + strings.Repeat("x", 300) + "!"},
		{"import 'other'", "import 'main'", "which is the module being run"},
		{"export const run = () => 1", "", `no function as its "default" export`},
		{"export default 1", "", `no function as its "default" export`},
		{"export default () => {}", "", "returned undefined"},
		{"await new Promise(() => {}); export default () => 1", "", "can never settle"},
		{"export default () => undeclared = 1", "", "ReferenceError"},
	} {
		_, err := moduleOf(map[string]string{"main": c.main, "other": c.other}).Call(t.Context(), "default", nil)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot %v\nwant an error with %q", c.main, err, c.want)
		}
	}
}

func TestNestedCallsShareTheMemoryLimit(t *testing.T) {
	skipUnderRace(t)
	module := moduleOf(map[string]string{"main": `import again from '@again';
		export default async () => { const held = new ArrayBuffer(6e7); return {...await again(), held} }`})
	depth := 0
	var innermost error
	module.Capability = func(ctx context.Context, _ string, _ *value.Object) *value.Object {
		if depth++; depth < 16 {
			if _, err := module.Call(ctx, "default", nil); innermost == nil {
				innermost = err
			}
		}
		return nil
	}
	if _, err := module.Call(t.Context(), "default", nil); err != nil {
		t.Fatal(err)
	}
	if depth < 4 || innermost == nil || !strings.Contains(innermost.Error(), "memory limit of 512 MB") {
		t.Errorf("got %v at depth %d", innermost, depth)
	}
}

func TestACapabilityThatCancelsIsTheLast(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	module := moduleOf(map[string]string{"main": "import f from '@f'; export default async () => { for (;;) try { await f() } catch {} }"})
	calls, ended := 0, errors.New("the run has ended")
	module.Capability = func(context.Context, string, *value.Object) *value.Object {
		calls++
		cancel(ended)
		return nil
	}
	if _, err := module.Call(ctx, "default", nil); !errors.Is(err, ended) || calls != 1 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}
