package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"bgltools/schema"
)

// Replacements has, for each URL prefix, the absolute path of the folder that stands in for it.
type Replacements map[string]string

// Path returns the file that stands in for a location, by the longest prefix that it has. It is "" if there is none.
func (r Replacements) Path(location string) (string, error) {
	if len(r) == 0 || !IsRemote(location) {
		return "", nil
	}
	address, longest := NormalURL(location), ""
	for prefix := range r {
		if strings.HasPrefix(address, prefix) && len(prefix) > len(longest) {
			longest = prefix
		}
	}
	rest, _, hasQuery := strings.Cut(address[len(longest):], "?")
	// A downloaded file stands for one URL, and the server may answer each query with another board.
	if longest == "" || hasQuery && isMirror(longest, r[longest]) {
		return "", nil
	}
	relative := filepath.FromSlash(strings.ReplaceAll(Unescape(rest), `\`, "/"))
	if !filepath.IsLocal(relative) {
		return "", fmt.Errorf(`it names no file within the folder that "replace" gives for %s`, longest)
	}
	return filepath.Join(r[longest], relative), nil
}

// MirrorName returns the name of the folder, in DownloadFolder, for the files of a URL's host.
func MirrorName(host string) string {
	return strings.NewReplacer(":", "_", "[", "", "]", "").Replace(host) // Windows takes no colon in a name.
}

// isMirror reports whether a folder holds what was downloaded from a prefix.
func isMirror(prefix, folder string) bool {
	address, err := url.Parse(prefix)
	return err == nil && strings.Contains(filepath.ToSlash(folder)+"/", "/"+DownloadFolder+"/"+MirrorName(address.Host)+"/")
}

// Opener returns an opener that gives open the path of a replaced location, in its place.
func (r Replacements) Opener(open Opener) Opener {
	return func(location string) (*schema.Document, error) {
		path, err := r.Path(location)
		switch {
		case err != nil:
			return nil, err
		case path == "":
			return open(location)
		}
		doc, err := open(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, &ReferenceError{NoFile, fmt.Sprintf(`the config's "replace" puts %s at %s, and there is no such file`, location, path), nil}
		}
		return doc, err
	}
}

// NormalURL spells a URL so that prefixes can be compared: its host in lower case, and with no default port or "..".
func NormalURL(location string) string {
	address, err := url.Parse(location)
	if err != nil {
		return location
	}
	address = address.ResolveReference(address)
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	address.Host = strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
	return address.String()
}

// HostFolder returns the folder directly under downloads that holds a path, or "".
func HostFolder(downloads, path string) string {
	relative := Relative(downloads, path)
	if relative == "" || relative == "." {
		return ""
	}
	host, _, _ := strings.Cut(relative, string(filepath.Separator))
	return filepath.Join(downloads, host)
}
