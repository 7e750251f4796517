package cli

import (
	"fmt"
	"strings"

	"bgltools/runtime/host"
	"bgltools/runtime/loader"
	"bgltools/runtime/session"
)

// Grants are the flags with which the user allows a run more than the default, and chooses its model.
type Grants struct {
	secrets, hosts, trusted *[]string
	model                   *string
}

// Grants defines --secret, --allow-host, --trust-host and --model.
func (f *Flags) Grants() Grants {
	return Grants{
		secrets: f.StringArray("secret", nil, "let boards read the environment variable `NAME`; repeatable"),
		hosts:   f.StringArray("allow-host", nil, "let boards reach a loopback, private or link-local `HOST`; repeatable"),
		trusted: f.StringArray("trust-host", nil, "let boards from `HOST` run in a run that holds a secret; repeatable"),
		model:   f.String("model", "", "the `MODEL` of every text and agent node, such as openai/llama3.2, anthropic/NAME or a Gemini name"),
	}
}

// Model returns the value of --model.
func (g Grants) Model() string { return *g.model }

// Options returns the grants as a host takes them.
func (g Grants) Options() (host.Options, error) {
	for _, name := range *g.secrets {
		if before, _, found := strings.Cut(name, "="); found {
			return host.Options{}, fmt.Errorf("--secret takes only a name: put the value in the environment, and pass --secret %s", before)
		}
	}
	return host.Options{Secrets: *g.secrets, AllowHosts: *g.hosts, TrustHosts: *g.trusted}, nil
}

// GrantAdvice names the flags of Grants.
var GrantAdvice = session.Advice{
	Secret: "set the environment variable {} and pass --secret {}",
	Reach:  "to let the board reach it, pass --allow-host {}",
	Trust:  "if you trust its boards with your secrets, pass --trust-host {}",
}

// Advise names the flag that would get a run past an error, in a program that has --kit too. It may return "".
func Advise(err error) string {
	advice := GrantAdvice
	advice.Kit = `load that with --kit or "kits" in ` + loader.ConfigName
	return advice.For(err)
}
