package host

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/textcache"
	"bgltools/runtime/weburl"
)

// endpoint is a host as a URL spells it, in normal form. In a grant, no port means every port.
type endpoint struct{ name, port string }

func endpointOf(u *url.URL) endpoint {
	e := endpoint{strings.TrimSuffix(u.Hostname(), "."), u.Port()}
	if e.port == "" {
		e.port = "80"
		if u.Scheme == "https" {
			e.port = "443"
		}
	}
	return e
}

func (e endpoint) String() string { return net.JoinHostPort(e.name, e.port) }

// parseEndpoint reads a name or an address, with or without a port, or a URL that has nothing more.
func parseEndpoint(text string) (endpoint, bool) {
	if address, err := netip.ParseAddr(text); err == nil && address.Is6() {
		text = "[" + text + "]"
	}
	bare := !strings.Contains(text, "://")
	if bare {
		text = "http://" + text
	}
	u, err := weburl.Target(text, "")
	if err != nil || !isHTTP(u) || u.RequestURI() != "/" || u.User != nil || strings.ContainsAny(u.Host, "*,") {
		return endpoint{}, false
	}
	e := endpointOf(u)
	if bare && u.Port() == "" && !strings.HasSuffix(text, ":80") {
		e.port = ""
	}
	return e, true
}

// grants holds the hosts that the user allowed. A grant is for a name, not for
// what it resolves to: else any public name could be pointed at a granted address.
type grants struct {
	ask func(context.Context, string) (bool, error)

	mutex   sync.Mutex
	answers map[endpoint]bool
}

// parsedGrants is for a server, which gives every run the same grants. Parsing one costs as much as a small run.
var parsedGrants textcache.Cache[endpoint]

func parseGrant(host string) (endpoint, error) {
	e, ok := parseEndpoint(host)
	if !ok {
		return e, fmt.Errorf("a grant names one host, such as localhost or 127.0.0.1:8080, not %q", host)
	}
	return e, nil
}

func newGrants(hosts []string, ask func(context.Context, string) (bool, error)) (*grants, error) {
	g := &grants{ask: ask, answers: map[endpoint]bool{}}
	for _, host := range hosts {
		e, err := parsedGrants.Get(host, parseGrant)
		if err != nil {
			return nil, err
		}
		g.answers[e] = true
	}
	return g, nil
}

// has reports whether e is granted already.
func (g *grants) has(e endpoint) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.covers(e)
}

func (g *grants) covers(e endpoint) bool {
	return g.answers[e] || g.answers[endpoint{name: e.name}]
}

// require returns nil if e is granted, and otherwise an error that ends the run. It asks the user if that is still open.
func (g *grants) require(ctx context.Context, e endpoint, refusal *Refusal) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	everyPort := endpoint{name: e.name}
	if _, answered := g.answers[everyPort]; !answered && g.ask != nil && !g.covers(e) {
		granted, err := g.ask(ctx, e.name)
		if err != nil {
			return &component.Fatal{Err: fmt.Errorf("asking about the host %s: %w", e.name, err)}
		}
		g.answers[everyPort] = granted
	}
	if !g.covers(e) {
		return &component.Fatal{Err: refusal}
	}
	return nil
}

// Grant is a kind of thing that the user can allow.
type Grant uint8

const (
	// ReadSecret lets boards read a secret.
	ReadSecret Grant = iota
	// ReachHost lets boards send requests to a host that is not public.
	ReachHost
	// TrustHost lets a host's boards run in a run that holds a secret.
	TrustHost
)

// Refusal is the error for something that the user has not granted. How to grant it is for each program to say.
type Refusal struct {
	Grant Grant
	// Name is that of the secret, or the host in the form that a grant takes.
	Name   string
	reason string
}

func (r *Refusal) Error() string { return r.reason }
