package loader

// CapabilityKey tells whether an object of that "kind" is a board capability, and which of its members then gives the board.
// has reports whether a member is there and is not null. The key is "" for a capability that gives no board.
func CapabilityKey(kind string, has func(key string) bool) (key string, isCapability bool) {
	if kind != "board" {
		return "", false
	}
	for _, key := range [...]string{"board", "url", "path"} {
		if has(key) {
			return key, true
		}
	}
	return "", true
}
