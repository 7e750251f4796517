package session

import (
	"cmp"
	"errors"
	"strings"

	"bgltools/runtime"
	"bgltools/runtime/host"
	"bgltools/runtime/loader"
)

// Advice says how the user of one program gets a run past an error. In its texts, {} stands for the name of the secret or the host.
type Advice struct {
	// Kit says how a kit is loaded, if the config is not the only way.
	Kit string
	// These say how each thing is granted.
	Secret, Reach, Trust string
}

// For is an Options.Advise.
func (a Advice) For(err error) string {
	if _, unknown := errors.AsType[runtime.UnknownTypeError](err); unknown {
		return "if a kit has it, " + cmp.Or(a.Kit, `add that to "kits" in `+loader.ConfigName)
	}
	refusal, refused := errors.AsType[*host.Refusal](err)
	if !refused {
		return ""
	}
	text := map[host.Grant]string{host.ReadSecret: a.Secret, host.ReachHost: a.Reach, host.TrustHost: a.Trust}[refusal.Grant]
	return strings.ReplaceAll(text, "{}", refusal.Name)
}
