package dap_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	godap "github.com/google/go-dap"
)

func TestAnyLineOfANodeOrWireStandsForIt(t *testing.T) {
	c := launchBoard(t, mapped(double), withList(oneToThree))
	for text, id := range map[string]string{`"type": "map"`: "each", `"board": "#double"`: "each", `"code"`: "twice", `"from": "each"`: "say", `"in": "n"`: "give", `"edges"`: ""} {
		line := c.lineOf(mainFile, text)
		placed := c.setBreakpoints(mainFile, godap.SourceBreakpoint{Line: line})[0]
		if id != "" {
			line = c.idLine(mainFile, id)
		}
		if placed.Verified != (id != "") || placed.Line != line || placed.Verified == (placed.Message != "") {
			t.Errorf("%s: got %+v, want the line of %q", text, placed, id)
		}
	}
	for _, placed := range c.setBreakpoints(mainFile, godap.SourceBreakpoint{Line: -4}, godap.SourceBreakpoint{Line: 9999, Column: 7}) {
		want(t, placed.Verified, false)
	}
	want(t, c.setBreakpoints("absent.bgl.json", godap.SourceBreakpoint{Line: 1})[0].Verified, false)
}

func TestAColumnPicksANodeOnALongLine(t *testing.T) {
	c := connect(t, nil)
	c.write(mainFile, "\ufeff\r\n"+echo)
	c.call("initialize", object{"linesStartAt1": false, "columnsStartAt1": false}, nil)
	c.launch(object{"inputs": []object{{}}})
	c.setBreakpoints(mainFile, godap.SourceBreakpoint{Line: 1, Column: strings.Index(echo, `"output"`)})
	want(t, c.where(c.start()), "breakpoint: say")
	want(t, [2]int{c.frames()[0].Line, c.frames()[0].Column}, [2]int{1, strings.Index(echo, `"say"`)})
}

func TestBreakpointsHoldInCalledFilesAndKits(t *testing.T) {
	c := launch(t, map[string]string{
		mainFile: `{"nodes": [{"id": "file", "type": "invoke", "configuration": {"$board": "called.bgl.json", "item": 1}},
			{"id": "kit", "type": "doubler", "configuration": {"item": 2}},
			{"id": "inline", "type": "map", "configuration": {"list": [3], "board": ` + doubling(double) + `}},
			{"id": "module", "type": "invoke", "configuration": {"$board": "module.bgl.json"}}], "edges": []}`,
		"called.bgl.json": doubling(double),
		"module.bgl.json": `{"main": "one", "modules": {"one": {"code": "export default () => ({})"}}}`,
		"a.kit.json":      `{"url": "a", "nodes": {"doubler": ` + doubling(double) + `}}`,
	}, object{"kits": []string{"a.kit.json"}})
	// Editors may know a file by another name.
	viaLink := "link.bgl.json"
	if os.Symlink(c.path("called.bgl.json"), c.path(viaLink)) != nil {
		viaLink = "called.bgl.json"
	}
	for _, name := range []string{viaLink, "a.kit.json", mainFile} {
		c.setBreakpoints(name, godap.SourceBreakpoint{Line: c.idLine(name, "twice")})
	}
	c.setBreakpoints("module.bgl.json", godap.SourceBreakpoint{Line: c.lineOf("module.bgl.json", `"code"`)})
	var got []string
	for stop := c.start(); stop != nil; stop = c.step("continue") {
		got = append(got, c.where(stop)+" in "+c.frames()[0].Source.Name)
	}
	want(t, got, []string{
		"breakpoint: twice < file in called.bgl.json", "breakpoint: twice < kit in a.kit.json",
		"breakpoint: twice [item 0] < inline in main.bgl.json", "breakpoint: run-module < module in module.bgl.json",
	})
}

func TestBreakpointsChangeDuringARunAndFollowEdits(t *testing.T) {
	c := launchBoard(t, mapped(double), withList(oneToThree))
	first := c.setBreakpoints(mainFile, c.at("twice"))
	want(t, c.start().HitBreakpointIds, []int{first[0].Id})
	c.write(mainFile, "\n\n\n\n\n"+c.read(mainFile))
	want(t, c.frames()[0].Line, c.idLine(mainFile, "twice"))
	want(t, c.setBreakpoints(mainFile, c.at("give"))[0].Line, c.idLine(mainFile, "give"))
	want(t, c.where(c.step("continue")), "breakpoint: give [item 0] < Each number")
	want(t, c.setBreakpoints(mainFile), []godap.Breakpoint{})
	want(t, c.where(c.step("continue")), "end")
}

func TestConditionsAndHitCounts(t *testing.T) {
	for _, test := range []struct{ condition, hits, items string }{
		{"item > 4", "", "45"},
		{"item % 2 && code.includes('item');", "", "024"},
		{"", "2", "1"},
		{"", "== 2", "1"},
		{"", ">= 5", "45"},
		{"", "% 3", "25"},
		{"", "hits < 2 || item === 6", "05"},
		{"item > 3", "2", "4"},
	} {
		t.Run(test.condition+test.hits, func(t *testing.T) {
			c := launchBoard(t, mapped(double), withList([]any{1, 2, 3, 4, 5, 6}))
			breakpoint := godap.SourceBreakpoint{Line: c.at("twice").Line, Condition: test.condition, HitCondition: test.hits}
			c.setBreakpoints(mainFile, breakpoint)
			items := ""
			for stop := c.start(); stop != nil; stop = c.step("continue") {
				items += c.evaluate("item - 1").Result
				c.setBreakpoints(mainFile, breakpoint) // Editors set all again when one changes.
			}
			want(t, items, test.items)
		})
	}
}

func TestAFaultyConditionStopsAndSaysWhy(t *testing.T) {
	c := launchBoard(t, mapped(double), withList([]any{1}))
	c.setBreakpoints(mainFile, godap.SourceBreakpoint{Line: c.at("twice").Line, Condition: "itme > 1"})
	want(t, c.stops(), []string{"exception: twice [item 0] < Each number"})
	c.wantPrinted("the breakpoint's condition failed: ReferenceError")
}

func TestLogPointsPrintAndDoNotStop(t *testing.T) {
	c := launchBoard(t, mapped(double), withList(oneToThree))
	c.setBreakpoints(mainFile, godap.SourceBreakpoint{Line: c.at("twice").Line, Condition: "item > 1", LogMessage: `é {item} in {({a: [item]})} {"text"} } {`})
	want(t, c.stops(), nil)
	c.wantPrinted(`é 2 in {"a":[2]} text } { é 3 in {"a":[3]} text } { output`)
	want(t, c.outputs()[0].Line, c.idLine(mainFile, "twice"))
}

func TestARemoteBoardIsASource(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, doubling(double)) }))
	defer service.Close()
	c := launchBoard(t, fmt.Sprintf(`{"nodes": [{"id": "call", "type": "invoke", "configuration": {"$board": "%s/far.bgl.json", "item": 1}}], "edges": []}`, service.URL),
		object{"stopOnEntry": true, "allowHosts": []string{service.Listener.Addr().String()}})
	c.start()
	want(t, c.where(c.step("stepIn")), "step: take < call")
	source := c.frames()[0].Source
	var text godap.SourceResponseBody
	c.call("source", godap.SourceArguments{SourceReference: source.SourceReference}, &text)
	want(t, []string{source.Name, text.Content}, []string{"far.bgl.json", doubling(double)})
	c.call("setBreakpoints", godap.SetBreakpointsArguments{Source: *source, Breakpoints: []godap.SourceBreakpoint{{Line: 3}}}, nil)
	want(t, c.where(c.step("continue")), "breakpoint: give < call")
}

func TestABreakpointInAnInlineBoardOutlastsANodeAddedAbove(t *testing.T) {
	boardWith := func(above string) string {
		return `{"nodes": [` + above + `{"id": "inline", "type": "map", "configuration": {"list": [3], "board": ` + doubling(double) + `}}], "edges": []}`
	}
	c := launchBoard(t, boardWith(""), object{"stopOnEntry": true})
	c.start()
	c.write(mainFile, strings.ReplaceAll(boardWith(`{"id": "new", "type": "output"},`), "}, {", "},\n{"))
	c.setBreakpoints(mainFile, c.at("twice"))
	want(t, c.where(c.step("continue")), "breakpoint: twice [item 0] < inline")
	want(t, c.frames()[0].Line, c.idLine(mainFile, "twice"))
}
