package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bgltools/schema"
	"bgltools/schema/value"
)

const (
	sessionHeader = "Mcp-Session-Id"
	maxSessions   = 1_000
	sessionIdle   = 30 * time.Minute
	// elicitationID names a result's one question.
	elicitationID = "answer"
	// resultsAsk is the revision from which a call's result holds the question, and the client calls again with the answer.
	resultsAsk = "2026-07-28"
)

// ServeMCP speaks MCP until in ends. If ctx ends first, it lets the running calls end.
func (s *Server) ServeMCP(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	tools := s.newMCPServer()
	tools.AddReceivingMiddleware(s.logMCP)
	session, err := tools.Connect(s.life, &mcp.IOTransport{Reader: in, Writer: out}, nil)
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	select {
	case err := <-ended:
		s.end()
		s.drain()
		if err != nil {
			return fmt.Errorf("the MCP connection broke: %w", err)
		}
	case <-ctx.Done():
		s.drain()
		select {
		case <-ended:
		case <-time.After(lastWrites):
		}
	}
	return nil
}

func (s *Server) logMCP(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		began := time.Now()
		result, err := next(ctx, method, request)
		if called, isCall := result.(*mcp.CallToolResult); isCall && called != nil {
			s.options.Log.Info("call", "tool", request.(*mcp.CallToolRequest).Params.Name, "failed", called.IsError, "took", time.Since(began))
		}
		return result, err
	}
}

func (s *Server) newMCPServer() *mcp.Server {
	// The list of tools never changes, so a client need keep no stream open.
	options := &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}
	tools := mcp.NewServer(&mcp.Implementation{Name: "bglserve", Version: s.options.Version}, options)
	for _, b := range s.boards {
		for _, e := range b.entrances {
			tool := &mcp.Tool{Name: e.toolName, Title: b.title, Description: b.about, InputSchema: e.toolSchema, OutputSchema: withoutConstraints(e.outputSchema)}
			if e.label != schema.DefaultLabel {
				tool.Title += " (" + e.label + ")"
			}
			tools.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return s.callTool(ctx, e, request), nil
			})
		}
	}
	return tools
}

// withoutConstraints keeps the ports' names and prose. No run holds its outputs to their schema, and a client would discard a result that broke it.
func withoutConstraints(outputs *value.Object) *value.Object {
	properties := value.NewObject(0)
	for _, name := range outputs.Object("properties").Keys() {
		properties.Set(name, prose(outputs.Object("properties").Object(name)))
	}
	return value.ObjectOf("type", "object", "properties", properties)
}

func prose(property *value.Object) *value.Object {
	kept := value.NewObject(2)
	for _, key := range [...]string{"title", "description"} {
		if text := property.Text(key); text != "" {
			kept.Set(key, text)
		}
	}
	return kept
}

// callTool asks a client from before resultsAsk itself. The library would do so, but gives up after nine questions.
func (s *Server) callTool(ctx context.Context, e *entrance, request *mcp.CallToolRequest) *mcp.CallToolResult {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if exchange, isStateless := ctx.Value(exchangeKey{}).(context.Context); isStateless {
		defer context.AfterFunc(exchange, cancel)()
	}
	for {
		result := s.takeToolTurn(ctx, e, request)
		form, asks := result.InputRequests[elicitationID].(*mcp.ElicitParams)
		if !asks || request.ProtocolVersion() >= resultsAsk {
			return result
		}
		answer, err := request.Session.Elicit(ctx, form)
		if err != nil {
			return toolFailure("the user could not be asked: " + err.Error())
		}
		request.Params.RequestState = result.RequestState
		request.Params.InputResponses = mcp.InputResponseMap{elicitationID: answer}
	}
}

func (s *Server) takeToolTurn(ctx context.Context, e *entrance, request *mcp.CallToolRequest) *mcp.CallToolResult {
	params := request.Params
	c := &call{mode: calling, scope: e.toolName, entrance: e, token: params.RequestState, values: cmp.Or(string(params.Arguments), "null")}
	if c.token != "" {
		values, err := elicited(params.InputResponses[elicitationID])
		if err != nil {
			return toolFailure(err.Error())
		}
		c.values = values
	}
	if !utf8.ValidString(c.values) {
		return toolFailure("the arguments are not UTF-8")
	}
	c.wants.NoQuestions = !showsForms(request.ClientCapabilities())
	if params.GetProgressToken() != nil {
		notes := newProgress(ctx, request)
		defer notes.stop()
		c.wants.Progress, c.show = true, notes.show
	}
	switch end := s.do(ctx, c); {
	case end.Question != "": // It is a new one, or else the one whose answer was refused.
		asked := decodeObject(end.Question)
		message := asked.Text("message")
		if end.failed() {
			message += "\n\nThe last answer was not taken: " + end.Message
		}
		form := &mcp.ElicitParams{Mode: "form", Message: message, RequestedSchema: asked.Object("schema")}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{elicitationID: form}, RequestState: cmp.Or(end.Token, c.token)}
	case end.failed() && c.token != "": // A model that tries again has no token.
		return toolFailure(end.withoutRetry().Message)
	case end.failed():
		return toolFailure(end.Message)
	default:
		return &mcp.CallToolResult{StructuredContent: json.RawMessage(end.Output), Content: []mcp.Content{&mcp.TextContent{Text: end.Output}}}
	}
}

func toolFailure(message string) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: message}}}
}

func showsForms(client *mcp.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

// elicited returns the user's answer as JSON, which is null if they declined.
func elicited(response mcp.InputResponse) (string, error) {
	result, isForm := response.(*mcp.ElicitResult)
	switch {
	case !isForm || result == nil:
		return "", errors.New("the call has a requestState, but not the answer to its question")
	case result.Action != "accept":
		return "null", nil
	case result.Content == nil:
		return "{}", nil
	}
	values, err := json.Marshal(result.Content)
	return string(values), err
}

// exchangeKey leads to the context of the HTTP request, for a call that has no session to be cancelled in.
type exchangeKey struct{}

// mcpGate serves MCP over HTTP. It keeps no session, so that any server can take any request.
// The exception is a client from before resultsAsk that shows forms, since it can be asked only within a session.
type mcpGate struct {
	tools               *mcp.Server
	stateless, sessions http.Handler
}

func newMCPGate(s *Server) *mcpGate {
	withSessions := s.newMCPServer()
	without := s.newMCPServer()
	// The key keeps out a page that rebinds its name, and a proxy passes on a Host that the library would refuse.
	options := mcp.StreamableHTTPOptions{DisableLocalhostProtection: true, MaxRequestBodyBytes: maxBody, SessionTimeout: sessionIdle}
	g := &mcpGate{tools: withSessions}
	g.sessions = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return withSessions }, new(options))
	options.Stateless = true
	g.stateless = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return without }, &options)
	return g
}

func (g *mcpGate) serve(w http.ResponseWriter, r *http.Request, body []byte) {
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	if r.Header.Get(sessionHeader) != "" || needsSession(body) && len(slices.Collect(g.tools.Sessions())) < maxSessions {
		g.sessions.ServeHTTP(w, r)
		return
	}
	g.stateless.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), exchangeKey{}, r.Context())))
}

func needsSession(body []byte) bool {
	var message struct {
		Method string
		Params struct{ Capabilities *mcp.ClientCapabilities }
	}
	return json.Unmarshal(body, &message) == nil && message.Method == "initialize" && showsForms(message.Params.Capabilities)
}
