package loader

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
)

// IsRemote reports whether a location is an http(s) URL rather than a path.
func IsRemote(location string) bool {
	scheme := schemeOf(location)
	return scheme == "http" || scheme == "https"
}

// IsURLLike reports whether a node's type names a board: it starts with "#" or is an absolute URL.
func IsURLLike(nodeType string) bool {
	return strings.HasPrefix(nodeType, "#") || schemeOf(nodeType) != ""
}

// URL returns a location as a URL.
func URL(location string) string {
	if IsRemote(location) {
		return location
	}
	// A Windows path starts with its drive, and a URL's with a slash.
	path := "/" + strings.TrimPrefix(filepath.ToSlash(location), "/")
	return (&url.URL{Scheme: "file", Path: path}).String()
}

// Locate returns the location of the file that reference names, seen from the
// location base. A fragment plays no part. The error is a *ReferenceError.
func Locate(base, reference string) (string, error) {
	file, _, _ := strings.Cut(reference, "#")
	switch scheme := schemeOf(file); {
	case file == "":
		return base, nil
	case IsRemote(file), scheme == "" && IsRemote(base):
		return locateRemote(base, file)
	case scheme == "":
		return locateLocal(base, file), nil
	case scheme != "file":
		return "", &ReferenceError{ForeignScheme, fmt.Sprintf("%q cannot be loaded: a board is named by a path or an http, https or file URL", file), nil}
	case IsRemote(base):
		return "", &ReferenceError{NoFile, fmt.Sprintf("a remote board cannot name the local file %q", file), nil}
	}
	parsed, err := url.Parse(file)
	if err != nil || parsed.Host != "" && parsed.Host != "localhost" {
		return "", &ReferenceError{ForeignScheme, fmt.Sprintf("%q is not a file on this machine", file), nil}
	}
	return locateLocal(base, parsed.EscapedPath()+parsed.Opaque), nil
}

func locateRemote(base, file string) (string, error) {
	target, err := url.Parse(file)
	if err != nil {
		return "", &ReferenceError{NoFile, fmt.Sprintf("%q is not a valid URL", file), nil}
	}
	if from, err := url.Parse(base); err == nil && !target.IsAbs() {
		target = from.ResolveReference(target)
	}
	return target.String(), nil
}

func locateLocal(base, file string) string {
	file, _, _ = strings.Cut(file, "?")
	path := filepath.FromSlash(Unescape(strings.ReplaceAll(file, `\`, "/")))
	// Leading separators go, so that no board can make Windows open a network share.
	rest := strings.TrimLeft(path, string(filepath.Separator))
	switch {
	case filepath.IsAbs(rest):
		return filepath.Clean(rest)
	case rest != path:
		return filepath.Join(filepath.VolumeName(base)+string(filepath.Separator), rest)
	}
	return filepath.Join(filepath.Dir(base), path)
}

// CutFragment cuts FILE[#fragment] after the longest FILE that exists, since the name of a file or a folder may hold a "#" too.
func CutFragment(written string, exists func(name string) bool) (name, fragment string, found bool) {
	for end := len(written); end > 0; end = strings.LastIndexByte(written[:end], '#') {
		if exists(written[:end]) {
			return written[:end], strings.TrimPrefix(written[end:], "#"), true
		}
	}
	return written, "", false
}

// Unescape decodes a part of a reference. It leaves a "%" that starts no escape, as URLs in a browser do.
func Unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// schemeOf returns a URL's scheme in lower case. A single letter is a Windows drive, and no scheme.
func schemeOf(reference string) string {
	scheme, _, found := strings.Cut(reference, ":")
	if !found || len(scheme) < 2 {
		return ""
	}
	for i, c := range scheme {
		isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !isLetter && (i == 0 || !strings.ContainsRune("0123456789+-.", c)) {
			return ""
		}
	}
	return strings.ToLower(scheme)
}

// Within reports whether an absolute path is a folder, or is in it.
func Within(folder, path string) bool { return Relative(folder, path) != "" }

// Relative returns path relative to folder, or "" if it lies outside.
func Relative(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return ""
}

// PathFrom returns a path as a file in folder would write it: relative if it can be, and with slashes.
func PathFrom(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
