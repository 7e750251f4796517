package models

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"bgltools/schema/value"
)

// provider is one protocol. It only translates: a question into its request, and its reply into an answer.
type provider struct {
	// prefix, with a slash, begins the names of its models.
	prefix string
	// keyName is the secret, and addressName the environment variable that replaces address.
	keyName, addressName, address string
	// keyIsOptional is set if a server at another address may need no key.
	keyIsOptional bool
	// settings has its name for each key of "generationConfig" that it takes. It is nil if it takes all as they are.
	settings map[string]string

	// header takes "" for no key.
	header func(key string) http.Header
	// body returns the request as it is when no stream is asked for.
	body func(q *question) (*value.Object, error)
	// route returns the path below the address, and the body as it is sent there.
	route func(to target, body *value.Object, streams bool) (string, *value.Object)
	// read adds a whole reply, or one event of a stream, to an answer.
	read func(a *answer, chunk *value.Object)
}

var providers = []*provider{gemini, openAI, anthropic}

// target is a model at an address.
type target struct {
	*provider
	model string
	// base is "" for the provider's own address.
	base string
}

// url keeps a query of the address, such as Azure's "?api-version=1", after the path.
func (t target) url(path string) string {
	address, query, hasQuery := strings.Cut(cmp.Or(t.base, t.address), "?")
	address = strings.TrimRight(address, "/") + path
	switch {
	case !hasQuery:
		return address
	case strings.Contains(path, "?"):
		return address + "&" + query
	}
	return address + "?" + query
}

// chooseModel returns the model that a node asks, given the one that it names.
func chooseModel(named string, setting func(name string) string) target {
	if override := setting(OverrideSetting); override != "" {
		return parseModel(override)
	}
	chosen := parseModel(named)
	successor := successorOf(chosen.model)
	if chosen.provider != gemini || successor == "" {
		return chosen
	}
	return parseModel(cmp.Or(setting(modelSetting), setting(olderModelSetting), successor))
}

func parseModel(name string) target {
	chosen := target{provider: gemini, model: name}
	for _, p := range providers {
		if model, ok := strings.CutPrefix(name, p.prefix+"/"); ok {
			chosen = target{provider: p, model: model}
		}
	}
	if chosen.provider == gemini {
		chosen.model = strings.TrimPrefix(chosen.model, "models/") // Google's lists write the names so.
	}
	return chosen
}

// successorOf returns the Gemini model of the same kind that stands for a retired one, or for none. It is "" for any other.
// The facts are from https://ai.google.dev/gemini-api/docs/deprecations.
func successorOf(model string) string {
	switch model {
	case "":
		return flashModel
	case "gemini-pro", "gemini-pro-vision", "gemini-ultra", "gemini-3-pro-preview":
		return proModel
	case "gemini-3-pro-image-preview", imageModel + "-preview":
		return strings.TrimSuffix(model, "-preview")
	case "gemini-2.5-flash-lite":
		return ""
	}
	version, rest, _ := strings.Cut(strings.TrimPrefix(model, "gemini-"), "-")
	words := strings.Split(rest, "-")
	is := func(kind string) bool { return slices.Contains(words, kind) }
	switch {
	case !slices.Contains([]string{"1.0", "1.5", "2.0", "2.5"}, version), is("tts"), is("audio"), is("live"):
		return ""
	case is("image"):
		return imageModel
	case is("lite"):
		return liteModel
	case is("flash"):
		return flashModel
	case is("pro"):
		return proModel
	}
	return ""
}

// cannotTake is the error for what has no translation.
func (p *provider) cannotTake(what string) error {
	return fmt.Errorf("a model of %s/ cannot take %s", p.prefix, what)
}
