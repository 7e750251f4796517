package host

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

// Nothing in this file dials.

func TestRestriction(t *testing.T) {
	for want, addresses := range map[string]string{
		"":               "1.2.3.4 172.32.0.1 100.128.0.1 2600::1 ::ffff:1.2.3.4 64:ff9b::102:304 2002:102:304::",
		"a loopback":     "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::",
		"a private":      "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 fc00::1 fd12::1 ::ffff:10.0.0.1 64:ff9b::a00:1",
		"a link-local":   "169.254.0.7 fe80::1 fe80::1%eth0",
		"an unspecified": "0.0.0.0 :: ::ffff:0.0.0.0",
		"a multicast":    "224.0.0.1 ff02::1",
		"a reserved":     "0.1.2.3 100.64.0.1 100.127.255.255 192.0.0.1 192.0.2.1 198.19.0.1 240.0.0.1 255.255.255.255 ::7f00:1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 fec0::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := restriction(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s is %q, want %q", address, got, want)
			}
		}
	}
	if restriction(netip.Addr{}) == "" {
		t.Error("an address that did not parse counts as public")
	}
}

func TestGrants(t *testing.T) {
	for _, c := range []struct {
		grant, address string
		want           bool
	}{
		{"LocalHost", "http://localhost.:81/", true},
		{"localhost", "http://127.0.0.1/", false},
		{"127.0.0.1", "http://localhost/", false},
		{"a.test", "http://b.a.test/", false},
		{"a.test:81", "http://a.test:81/", true},
		{"a.test:81", "http://a.test:82/", false},
		{"a.test:80", "http://a.test/", true},
		{"a.test:80", "https://a.test/", false},
		{"a.test:443", "https://a.test/", true},
		{"https://a.test/", "https://a.test/", true},
		{"https://a.test/", "https://a.test:81/", false},
		{"0:0::1", "http://[::1]:81/", true},
		{"[::1]:81", "http://[::1]:81/", true},
		{"bücher.test", "http://xn--bcher-kva.test/", true},
	} {
		g, err := newGrants([]string{c.grant}, nil)
		target, _ := url.Parse(c.address)
		if err != nil || g.has(endpointOf(target)) != c.want {
			t.Errorf("%+v: wrong, with error %v", c, err)
		}
	}
	for _, grant := range []string{"", "*", "a.test,b.test", "10.0.0.0/8", "a.test:x", "me@a.test", "ftp://a.test"} {
		if _, err := newGrants([]string{grant}, nil); err == nil {
			t.Errorf("%q was accepted", grant)
		}
	}
}
