package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type keyed struct{}

func (keyed) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+testKey)
	r.Host = "boards.test" // As a proxy passes it on.
	return http.DefaultTransport.RoundTrip(r)
}

func (s *server) overMCP() mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: s.url + "/mcp", HTTPClient: &http.Client{Transport: keyed{}}}
}

// user is an MCP client whose user gives those answers in turn. nil declines.
type user struct {
	*mcp.ClientSession
	t       *testing.T
	answers []object
	asked   []string
}

func connect(t *testing.T, transport mcp.Transport) *user {
	u := &user{t: t}
	options := &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, question *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		answer := u.answers[0]
		u.answers, u.asked = u.answers[1:], append(u.asked, question.Params.Message)
		if answer == nil {
			return &mcp.ElicitResult{Action: "decline"}, nil
		}
		return &mcp.ElicitResult{Action: "accept", Content: answer}, nil
	}}
	var err error
	if u.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = u.Close() })
	return u
}

func (u *user) expect(tool string, arguments object, fails bool, part string, answers ...object) {
	u.t.Helper()
	u.answers, u.asked = answers, nil
	result, err := u.CallTool(u.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		u.t.Fatalf("%s: %v", tool, err)
	}
	if text := result.Content[0].(*mcp.TextContent).Text; result.IsError != fails || !strings.Contains(text, part) || len(u.answers) > 0 {
		u.t.Errorf("%s %v: got %s, with the answers %v left", tool, arguments, text, u.answers)
	}
}

func TestTools(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"stdio", "http"} {
		t.Run(way, func(t *testing.T) {
			service := newStandIn(t)
			folder := boards(t, service, "double", "refund")
			asking := func(schema string) string {
				return `{"nodes": [{"id": "go", "type": "passthrough"}, {"id": "ask", "type": "input", "configuration": {"schema": ` + schema + `}}, {"id": "say", "type": "output"}],
					"edges": [{"from": "go", "to": "ask"}, {"from": "ask", "to": "say", "out": "*"}]}`
			}
			write(t, folder, "@shop/typed.bgl.json", asking(`{"properties": {"list": {"type": "array"}, "note": {"type": "string"}, "size": {"type": "integer", "enum": [1, 2]}, "on": {"type": "boolean", "default": "true"}}}`))
			write(t, folder, "password.bgl.json", asking(`{"required": ["password"], "properties": {"password": {"type": "string"}}}`))
			var transport mcp.Transport = &mcp.CommandTransport{Command: program(folder, "--mcp", ".", service.grant())}
			if way == "http" {
				transport = start(t, folder, service.grant()).overMCP()
			}
			u := connect(t, transport)
			u.expect("double", object{"n": 2}, false, `{"result":4}`)
			u.expect("double_undo", object{"doubled": 2}, false, `{"n":1}`)
			u.expect("double", object{"n": -1}, true, "negative")
			u.expect("double", nil, true, `"n"`)
			u.expect("password", nil, true, "password")

			u.expect("refund", object{"id": "1", "approved": true}, true, `"approved"`)
			u.expect("refund", object{"id": "1"}, true, "declined", nil)
			if service.count("/pay/1") > 0 {
				t.Error("it paid without approval")
			}
			u.expect("refund", object{"id": "1"}, false, "/receipt/1", object{"approved": true})

			typed := object{"list": "[1]", "note": "@double.bgl.json", "size": "2"}
			u.expect("shop_typed", nil, false, `{"list":[1],"note":"@double.bgl.json","on":true,"size":2}`, object{"list": "["}, typed)
			if !strings.Contains(u.asked[1], "was not taken") {
				t.Errorf("the user was asked %q", u.asked)
			}
		})
	}
}

func TestAnyServerTakesAToolsAnswer(t *testing.T) {
	onEachStore(t, func(t *testing.T, store string) {
		service := newStandIn(t)
		folder := boards(t, service, "refund")
		params := &mcp.CallToolParams{Name: "refund", Arguments: object{"id": "1"}}
		var result *mcp.CallToolResult
		for range 3 { // The third repeats the second.
			options := &mcp.ClientOptions{
				MultiRoundTrip:     &mcp.MultiRoundTripOptions{Disabled: true},
				ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) { return nil, nil },
			}
			client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), start(t, folder, store, service.grant()).overMCP(), nil)
			if err != nil {
				t.Fatal(err)
			}
			defer client.Close()
			if result, err = client.CallTool(t.Context(), params); err != nil {
				t.Fatal(err)
			}
			if result.NeedsInput() {
				params.RequestState = result.RequestState
				params.InputResponses = mcp.InputResponseMap{"answer": &mcp.ElicitResult{Action: "accept", Content: object{"approved": true}}}
			}
		}
		if fmt.Sprint(result.StructuredContent) != "map[receipt:/receipt/1]" || service.count("/price/1") != 1 || service.count("/pay/1") != 1 {
			t.Errorf("got %+v, after %v", result, service.seen)
		}
	})
}

func TestOtherPeoplesClients(t *testing.T) {
	if os.Getenv("BGL_TEST_CLIENTS") == "" {
		t.Skip("set BGL_TEST_CLIENTS, after npm ci in testdata/clients")
	}
	t.Parallel()
	service := newStandIn(t)
	service.delay = 100 * time.Millisecond // A client may drop a note of progress that comes together with the result.
	folder := boards(t, service, "double", "chat", "refund", "survey")
	overStdio := program(folder, "--mcp", folder, service.grant())
	command, _ := json.Marshal(overStdio.Args)
	node := exec.Command("node", "--test-reporter=spec", "clients.test.js")
	node.Dir = "testdata/clients"
	node.Env = append(overStdio.Env, "SERVER_URL="+start(t, folder, service.grant()).url, "SERVER_KEY="+testKey, "MCP_COMMAND="+string(command))
	report, err := node.CombinedOutput()
	t.Logf("%s", report)
	if err != nil {
		t.Error(err)
	}
}
