package host

import (
	"fmt"
	"net/netip"
	"sync"
)

// notPublic says that a host has an address which is not public.
type notPublic struct {
	host    string
	address netip.Addr
	kind    string
}

func (r *notPublic) Error() string {
	subject := r.host + " is"
	if _, err := netip.ParseAddr(r.host); err != nil {
		subject = fmt.Sprintf("%s resolves to %s, which is", r.host, r.address)
	}
	return fmt.Sprintf("%s %s address", subject, r.kind)
}

// guard refuses an address of host unless it is public.
func guard(host string, address netip.Addr) error {
	if kind := restriction(address); kind != "" {
		return &notPublic{host, address, kind}
	}
	return nil
}

// restriction names the kind of an address, with its article, or returns "" for a public one.
func restriction(address netip.Addr) string {
	address = embeddedIPv4(address.WithZone("").Unmap())
	switch {
	case address.IsLoopback():
		return "a loopback"
	case address.IsPrivate():
		return "a private"
	case address.IsLinkLocalUnicast():
		return "a link-local"
	case address.IsUnspecified():
		return "an unspecified"
	case address.IsMulticast():
		return "a multicast"
	case !address.IsValid(), address.Is6() && address.As16()[0]>>5 != 1: // Only 2000::/3 is in public use.
		return "a reserved"
	}
	for _, block := range reservedBlocks() {
		if block.Contains(address) {
			return "a reserved"
		}
	}
	return ""
}

// embeddedIPv4 returns the address to which a NAT64 or 6to4 gateway would pass a packet on.
func embeddedIPv4(address netip.Addr) netip.Addr {
	switch bytes := address.As16(); {
	case [12]byte(bytes[:12]) == [12]byte{0, 0x64, 0xff, 0x9b}:
		return netip.AddrFrom4([4]byte(bytes[12:]))
	case bytes[0] == 0x20 && bytes[1] == 0x02:
		return netip.AddrFrom4([4]byte(bytes[2:6]))
	}
	return address
}

// reservedBlocks are the other ranges of IANA's special-purpose registries that do not lead to the public internet.
var reservedBlocks = sync.OnceValue(func() []netip.Prefix {
	return []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),       // this network
		netip.MustParsePrefix("100.64.0.0/10"),   // carrier-grade NAT
		netip.MustParsePrefix("192.0.0.0/24"),    // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),    // documentation
		netip.MustParsePrefix("192.88.99.0/24"),  // 6to4 relays
		netip.MustParsePrefix("198.18.0.0/15"),   // benchmarking
		netip.MustParsePrefix("198.51.100.0/24"), // documentation
		netip.MustParsePrefix("203.0.113.0/24"),  // documentation
		netip.MustParsePrefix("240.0.0.0/4"),     // future use, and broadcast
		netip.MustParsePrefix("2001::/23"),       // protocol assignments, Teredo among them
		netip.MustParsePrefix("2001:db8::/32"),   // documentation
		netip.MustParsePrefix("3fff::/20"),       // documentation
	}
})
