package dap_test

import (
	"strings"
	"testing"

	godap "github.com/google/go-dap"
)

func TestSteps(t *testing.T) {
	for name, steps := range map[string][][2]string{
		"over": {{"next", "step: say"}, {"next", "end"}},
		"in, and over to the next item": {
			{"stepIn", "step: take [item 0] < Each number"}, {"next", "step: twice [item 0] < Each number"}, {"next", "step: give [item 0] < Each number"},
			{"next", "step: take [item 1] < Each number"}, {"stepIn", "step: twice [item 1] < Each number"}, {"next", "step: give [item 1] < Each number"}, {"next", "step: say"},
		},
		"out of all items": {{"stepIn", "step: take [item 0] < Each number"}, {"stepOut", "step: say"}},
		"out of the top":   {{"stepOut", "end"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := launchBoard(t, mapped(double), withList([]any{1, 2}, "stopOnEntry", true))
			want(t, c.where(c.start()), "entry: ask")
			want(t, c.where(c.step("next")), "step: Each number")
			for _, step := range steps {
				want(t, c.where(c.step(step[0])), step[1])
			}
		})
	}
}

func TestABreakpointCutsAStepShort(t *testing.T) {
	c := launchBoard(t, mapped(double), withList([]any{1}))
	c.setBreakpoints(mainFile, c.at("each"), c.at("give"))
	c.start()
	want(t, c.where(c.step("next")), "breakpoint: give [item 0] < Each number")
	want(t, c.where(c.step("continue")), "end")
}

func TestTheStack(t *testing.T) {
	c := launchBoard(t, mapped(double), withList(oneToThree))
	c.setBreakpoints(mainFile, c.at("twice"))
	c.start()
	var threads godap.ThreadsResponseBody
	c.call("threads", nil, &threads)
	want(t, len(threads.Threads), 1)
	for i, frame := range c.frames() {
		want(t, []any{frame.Source.Path, frame.Line}, []any{c.path(mainFile), c.idLine(mainFile, []string{"twice", "each"}[i])})
	}
	var page godap.StackTraceResponseBody
	c.call("stackTrace", object{"startFrame": 1, "levels": 20}, &page)
	want(t, []any{page.TotalFrames, len(page.StackFrames), page.StackFrames[0].Name}, []any{2, 1, "Each number"})
	c.wantRefusal("scopes", object{"frameId": 9}, "no frame 9")
}

func TestPauseStopsAnEndlessLoop(t *testing.T) {
	c := launchBoard(t, `{"nodes": [{"id": "spin", "type": "output", "metadata": {"tags": ["start"]}}], "edges": [{"from": "spin", "to": "spin"}]}`, nil)
	c.call("configurationDone", nil, nil)
	c.await("output")
	c.wantRefusal("next", nil, "has not stopped")
	want(t, c.where(c.step("pause")), "pause: spin")
}

func TestExceptionFilters(t *testing.T) {
	failing := mapped("({item}) => item.a.b")
	caught := strings.Replace(failing, `"out": "list", "to": "say"`, `"out": "$error", "to": "say"`, 1)
	stalling := strings.Replace(mapped(double), `"out": "result"`, `"out": "missing"`, 1)
	misspelt := strings.Replace(mapped(double), `{"id": "ask", "type": "input"}`, `{"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"lists": {}}}}}`, 1)
	misspelt = strings.Replace(misspelt, `"ask", "out": "list"`, `"ask", "out": "lists"`, 1)
	const inner = "exception: twice [item 0] < Each number"
	for name, test := range map[string]struct {
		board         string
		filters       []string
		stop, message string
		code          int
	}{
		"uncaught by default":  {failing, nil, inner, "TypeError", 1},
		"uncaught, off":        {failing, []string{"caught", "stall"}, "", "", 1},
		"caught by a caller":   {caught, []string{"caught"}, inner, "TypeError", 0},
		"caught, off":          {caught, nil, "", "", 0},
		"stall":                {stalling, []string{"stall"}, "exception: give [item 0] < Each number", `"give" waits for "n"`, 0},
		"stall, off":           {stalling, nil, "", "", 0},
		"one that ends it all": {misspelt, nil, "exception: ask", `did you mean "lists"`, 1},
		"a wire to no node":    {strings.Replace(mapped(double), `{"from": "twice",`, `{"from": "twice", "to": "gone"}, {"from": "twice",`, 1), nil, "exception: Each number", `"gone"`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			c := launchBoard(t, test.board, withList([]any{7}))
			if test.filters != nil {
				c.call("setExceptionBreakpoints", object{"filters": test.filters}, nil)
			}
			stop := c.start()
			if test.stop != "" {
				want(t, c.where(stop), test.stop)
				var info godap.ExceptionInfoResponseBody
				c.call("exceptionInfo", nil, &info)
				if !strings.Contains(stop.Text, test.message) || info.Description != stop.Text {
					t.Errorf("got %+v and %+v, want %s", stop, info, test.message)
				}
				if test.stop == inner {
					want(t, listed(c.unfold(c.scope(0, "Inputs"))), []string{"item=7"})
					c.wantRefusal("setVariable", object{"variablesReference": c.scope(0, "Inputs"), "name": "item", "value": "1"}, "about to be made")
				}
				stop = c.step("continue")
			}
			want(t, c.where(stop), "end")
			want(t, c.exitCode(), test.code)
		})
	}
}

func TestAStuckScriptOrEvaluationCanBeStopped(t *testing.T) {
	for _, code := range []string{"for (;;) {}", `new Array(4e9).join("")`} {
		c := launchBoard(t, mapped("() => { console.log('begun'); "+code+" }"), withList([]any{1}))
		c.setBreakpoints(mainFile, c.at("twice"))
		c.start()
		c.send("evaluate", object{"expression": "(() => { " + code + " })()"})
		want(t, c.evaluate("item").Result, "1")
		c.call("continue", nil, nil)
		c.await("output")
		want(t, c.where(c.step("terminate")), "end")
		want(t, c.exitCode(), 130)
		c.wantRefusal("stackTrace", nil, "has ended")
		c.call("disconnect", nil, nil)
		want(t, <-c.served, nil)
	}
}

func TestDisconnectingAtAStopRunsNothingMore(t *testing.T) {
	c := launchBoard(t, echo, object{"inputs": []object{{"a": 1}}})
	c.setBreakpoints(mainFile, c.at("say"))
	c.start()
	c.call("disconnect", nil, nil)
	want(t, c.printed(), "The run was cancelled.")
}

func TestEachFailureInAMapStopsOnce(t *testing.T) {
	c := launchBoard(t, mapped("({item}) => { if (item < 3) throw new Error('no ' + item); return item }"), withList(oneToThree))
	want(t, c.stops(), []string{"exception: twice [item 0] < Each number", "exception: twice [item 1] < Each number"})
}

func TestALaunchErrorHasNoVariables(t *testing.T) {
	c := connect(t, nil)
	var body godap.ErrorResponseBody
	c.decode(c.response(c.send("launch", object{"program": "a.bgl.json", "mode": "100%2"})), &body)
	if !strings.Contains(body.Error.Format, "100%2") || len(body.Error.Variables) > 0 {
		t.Errorf("nvim-dap would fail on %+v", body.Error)
	}
}
