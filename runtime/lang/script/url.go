package script

import (
	whatwg "github.com/nlnwa/whatwg-url/url"

	"bgltools/schema/value"
)

// parseURL returns the parts of a URL, or nil if it is not valid. The base is a string or nil.
func parseURL(text string, base value.Value) value.Value {
	parse := whatwg.Parse
	if base, ok := base.(string); ok {
		parsed, err := whatwg.Parse(base)
		if err != nil {
			return nil
		}
		parse = parsed.Parse
	}
	u, err := parse(text)
	if err != nil {
		return nil
	}
	return urlParts(u)
}

// changeURL returns the parts of a URL after one of them is assigned to.
func changeURL(href, part, text string) value.Value {
	u, err := whatwg.Parse(href)
	if err != nil {
		return nil
	}
	setters := map[string]func(string){
		"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword, "host": u.SetHost, "hostname": u.SetHostname,
		"port": u.SetPort, "pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
	}
	if set, ok := setters[part]; ok {
		set(text)
	}
	return urlParts(u)
}

func urlParts(u *whatwg.Url) *value.Object {
	return value.ObjectOf("href", u.Href(false), "protocol", u.Protocol(), "username", u.Username(), "password", u.Password(),
		"host", u.Host(), "hostname", u.Hostname(), "port", u.Port(), "pathname", u.Pathname(), "search", u.Search(), "hash", u.Hash())
}
