package host

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	connectTimeLimit = 30 * time.Second
	// lookupTimeLimit is for the look-up before a proxied request: behind a proxy, DNS may never answer.
	lookupTimeLimit = 5 * time.Second
	// maxIdleConnections may all lead to one host, since overlapping items and runs mostly call the same service.
	maxIdleConnections = 256
)

// Network opens connections, and keeps the idle ones. Any number of runs may share one,
// whatever their grants: each request is tested before it is given a connection.
type Network struct {
	timeLimit time.Duration
	sizeLimit int
	proxyFor  func(*url.URL) (*url.URL, error)
	lookup    func(ctx context.Context, network, host string) ([]netip.Addr, error)
	// guarded dials only public addresses. trusting dials granted hosts and the user's
	// proxy. They are two so that neither can reuse a connection of the other.
	guarded, trusting *http.Transport
}

// NewNetwork reads the proxy settings from the environment. A nil lookupEnv means os.LookupEnv.
func NewNetwork(lookupEnv func(string) (string, bool)) *Network {
	if lookupEnv == nil {
		lookupEnv = os.LookupEnv
	}
	setting := func(name string) string {
		lower, _ := lookupEnv(name)
		upper, _ := lookupEnv(strings.ToUpper(name))
		return cmp.Or(upper, lower)
	}
	proxies := httpproxy.Config{HTTPProxy: setting("http_proxy"), HTTPSProxy: setting("https_proxy"), NoProxy: setting("no_proxy")}
	n := &Network{
		timeLimit: TimeLimit,
		sizeLimit: SizeLimit,
		proxyFor:  proxies.ProxyFunc(),
		lookup:    net.DefaultResolver.LookupNetIP,
		guarded:   newTransport(dialPublic),
		trusting:  newTransport((&net.Dialer{Timeout: connectTimeLimit}).DialContext),
	}
	n.trusting.Proxy = func(r *http.Request) (*url.URL, error) { return n.proxyFor(r.URL) }
	n.trusting.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request, reply *http.Response) error {
		if reply.StatusCode != http.StatusOK {
			return errors.New("the proxy answered HTTP " + reply.Status)
		}
		return nil
	}
	return n
}

func newTransport(dial func(ctx context.Context, network, address string) (net.Conn, error)) *http.Transport {
	return &http.Transport{
		DialContext:            dial,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		TLSHandshakeTimeout:    connectTimeLimit,
		MaxResponseHeaderBytes: 1 << 20,
		MaxIdleConns:           maxIdleConnections,
		MaxIdleConnsPerHost:    maxIdleConnections,
		IdleConnTimeout:        90 * time.Second,
	}
}

// dialPublic tests each address just before it connects to it, so no answer from DNS can slip past.
func dialPublic(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, _ := net.SplitHostPort(address)
	dialer := net.Dialer{Timeout: connectTimeLimit, Control: func(_, resolved string, _ syscall.RawConn) error {
		target, _ := netip.ParseAddrPort(resolved) // The guard refuses what does not parse.
		return guard(host, target.Addr())
	}}
	return dialer.DialContext(ctx, network, address)
}

// transportFor chooses the way to target.
func (n *Network) transportFor(ctx context.Context, target *url.URL, granted bool) (*http.Transport, error) {
	if granted {
		return n.trusting, nil
	}
	proxy, err := n.proxyFor(target)
	if proxy == nil {
		return n.guarded, err
	}
	for _, address := range n.addressesOf(ctx, target.Hostname()) {
		if err := guard(target.Hostname(), address.Unmap()); err != nil {
			return nil, err
		}
	}
	return n.trusting, nil
}

// addressesOf returns what is known here of the addresses that a proxy would dial for host.
func (n *Network) addressesOf(ctx context.Context, host string) []netip.Addr {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}
	}
	if strings.HasSuffix("."+strings.TrimSuffix(host, "."), ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeLimit)
	defer cancel()
	addresses, _ := n.lookup(ctx, "ip", host) // A name that does not resolve here is left to the proxy.
	return addresses
}

// Close ends the idle connections.
func (n *Network) Close() {
	n.guarded.CloseIdleConnections()
	n.trusting.CloseIdleConnections()
}
