package scriptkit_test

import (
	"context"
	"errors"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/standard"
	"bgltools/schema"
	"bgltools/schema/value"
)

func TestAModuleCannotCatchAFatalError(t *testing.T) {
	refusing := &component.Definition{Name: "fetch", Run: func(context.Context, component.Call, *value.Object) (*value.Object, error) {
		return nil, &component.Fatal{Err: errors.New("refused")}
	}}
	const catching = `try { await use(argument) } catch {} finally { console.log("went on") }`
	for _, call := range []string{
		`import use from "@fetch"; const argument = {};`,
		`import use from "@invoke"; const argument = {$board: "#module:inner"};`,
		`import use from "@describe"; const argument = {url: "#module:inner"};`,
	} {
		board := nodeBoard("runModule", `{"$module": "m"}`, modules(texts{
			"m":     call + "export default async () => {" + catching + "; return {} }",
			"inner": `import fetch from "@fetch"; export default fetch; export const describe = fetch`,
		}))
		runner := runtime.Runner{Components: standard.Registry().With(refusing)}
		runner.OnLog = func(_ runtime.Place, _, text string) { t.Errorf("%s: the module %s", call, text) }
		runner.OnOutput = func(at runtime.Place, _, _ *value.Object) { t.Errorf("%s: %s was reached", call, at.ID()) }
		if end := runner.Invoke(t.Context(), schema.Parse("/board.bgl.json", board).Board, nil); end.Reason != runtime.Failed || !matches(end.Message, "…refused") {
			t.Errorf("%s: got %+v", call, end)
		}
	}
}
