package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// What a slow client is allowed.
const (
	headerLimit = 10 * time.Second
	readLimit   = time.Minute
	// writeLimit is for each write, so a stream may last as long as its run.
	writeLimit = time.Minute
	idleLimit  = 2 * time.Minute
	maxHeaders = 64 << 10
)

// Access says who may call over HTTP.
type Access struct {
	// Keys are never empty.
	Keys []string
	// Origins are the web pages that may read replies, or "*".
	Origins []string
}

// gate is the HTTP front end.
type gate struct {
	*Server
	keys    [][sha256.Size]byte
	origins []string
	mcp     *mcpGate
	// Bodies that come with no key in a header have a budget of their own, so strangers cannot use up that of the others.
	keyedBodies, otherBodies budget
}

// ServeHTTPOn answers on listener until ctx ends, and then lets the running turns end.
func (s *Server) ServeHTTPOn(ctx context.Context, listener net.Listener, access Access) error {
	g := &gate{Server: s, origins: access.Origins, mcp: newMCPGate(s)}
	for _, key := range access.Keys {
		g.keys = append(g.keys, sha256.Sum256([]byte(key)))
	}
	web := &http.Server{
		Handler: g, ErrorLog: slog.NewLogLogger(s.options.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: headerLimit, ReadTimeout: readLimit, IdleTimeout: idleLimit, MaxHeaderBytes: maxHeaders,
	}
	defer web.Close()
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// Shutdown alone would wait for the streams that MCP clients keep open.
	patience, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	go func() {
		s.drain()
		time.AfterFunc(lastWrites, giveUp)
	}()
	if err := web.Shutdown(patience); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (g *gate) ServeHTTP(inner http.ResponseWriter, r *http.Request) {
	w, began := &reply{ResponseWriter: inner, status: http.StatusOK}, time.Now()
	w.Header().Set("X-Content-Type-Options", "nosniff")
	isPreflight := g.shareWithOrigin(w, r)
	switch {
	case isPreflight:
		w.WriteHeader(http.StatusNoContent)
	case r.URL.Path == "/healthz" && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		w.send(http.StatusOK, `{"status":"ok"}`)
	default:
		if refusal := g.admit(w, r); refusal != nil {
			w.fail(refusal)
		}
	}
	w.renewDeadline() // A stream's end is written after this, and may come long after its last event.
	g.options.Log.LogAttrs(r.Context(), slog.LevelInfo, "request",
		slog.String("method", printable.Cut(r.Method, 20)), slog.String("path", printable.Cut(r.URL.Path, 200)),
		slog.Int("status", w.status), slog.Duration("took", time.Since(began)), slog.String("from", r.RemoteAddr))
}

func (g *gate) allowsOrigin(origin string) bool {
	return slices.Contains(g.origins, origin) || slices.Contains(g.origins, "*")
}

// shareWithOrigin adds the CORS headers, if the request is from a page that may read the reply.
func (g *gate) shareWithOrigin(w *reply, r *http.Request) (isPreflight bool) {
	origin, header := r.Header.Get("Origin"), w.Header()
	isPreflight = r.Method == http.MethodOptions && origin != "" && r.Header.Get("Access-Control-Request-Method") != ""
	if len(g.origins) > 0 {
		header.Set("Vary", "Origin")
	}
	if origin == "" || !g.allowsOrigin(origin) {
		return isPreflight
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Retry-After, "+sessionHeader)
	if isPreflight {
		header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
		header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
		header.Set("Access-Control-Max-Age", "600")
	}
	return isPreflight
}

// isKey takes the same time whichever key it is given.
func (g *gate) isKey(key string) bool {
	sum, matches := sha256.Sum256([]byte(key)), 0
	for _, known := range g.keys {
		matches |= subtle.ConstantTimeCompare(sum[:], known[:])
	}
	return matches == 1
}

// admit reads the body, checks the key and answers. It returns a failure that it has not sent.
func (g *gate) admit(w *reply, r *http.Request) *ending {
	scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	hasKey := strings.EqualFold(scheme, "Bearer") && g.isKey(strings.TrimSpace(key))
	bodies := &g.otherBodies
	if hasKey {
		bodies = &g.keyedBodies
	}
	content, taken, refusal := readBody(w.ResponseWriter, r, bodies)
	defer bodies.giveBack(taken)
	if refusal != nil {
		w.failEarly(refusal, r.Body)
		return nil
	}
	body, malformed := openEnvelope(content)
	if !hasKey && !g.isKey(body.key) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		return failure(http.StatusUnauthorized, `a key is needed, as "Authorization: Bearer KEY" or as the body's "$key"`)
	}
	switch r.URL.Path {
	case "/mcp":
		if origin := r.Header.Get("Origin"); origin != "" && !g.allowsOrigin(origin) {
			return failure(http.StatusForbidden, "pages of that origin are not allowed")
		}
		if body.key != "" && malformed == nil { // The library would refuse a message with a "$key".
			content = []byte(body.values)
		}
		g.mcp.serve(w, r, content)
		return nil
	case "/boards":
		return w.sendDocument(r, g.addresses)
	case "/openapi.json":
		return w.sendDocument(r, g.openAPI)
	}
	return g.callBoard(w, r, body, malformed)
}

// reply notes its status for the log, and gives up on a client that does not read.
type reply struct {
	http.ResponseWriter
	status int
}

func (w *reply) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *reply) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *reply) Write(content []byte) (int, error) {
	w.renewDeadline()
	return w.ResponseWriter.Write(content)
}

func (w *reply) renewDeadline() {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(writeLimit))
}

func (w *reply) send(status int, json string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(json)))
	w.WriteHeader(status)
	_, _ = io.WriteString(w, json)
}

func (w *reply) fail(e *ending) {
	if e.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.send(e.Status, value.JSON(value.ObjectOf("$error", e.Message)))
}

// failEarly answers before the body has arrived. It reads on for a moment, since many clients look for a reply only once they have sent all.
func (w *reply) failEarly(e *ending, body io.Reader) {
	controller := http.NewResponseController(w)
	_ = controller.EnableFullDuplex()
	w.Header().Set("Connection", "close")
	w.fail(e)
	_ = controller.Flush()
	_ = controller.SetReadDeadline(time.Now().Add(2 * time.Second))
	_, _ = io.Copy(io.Discard, body)
}

func (w *reply) sendDocument(r *http.Request, document func() string) *ending {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return w.onlyTakes(http.MethodGet)
	}
	w.send(http.StatusOK, document())
	return nil
}

func (w *reply) onlyTakes(method string) *ending {
	w.Header().Set("Allow", method)
	return failure(http.StatusMethodNotAllowed, "this address takes %s", method)
}
