package runs

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"bgltools/analysis/report"
	"bgltools/lsp/internal/custom"
)

// grants are secrets and hosts that the user has granted: until the server ends, or to one run and the repeats of its visits.
type grants struct {
	secrets sync.Map // a name to its value
	// rejected holds the names of the secrets whose last value a service refused.
	rejected sync.Map
	hosts    sync.Map // of hostGrant
}

type hostGrant struct {
	host  string
	trust bool
}

// reject forgets secrets that a service has refused, so that the next run asks for them.
func (g *grants) reject(names []string) {
	for _, name := range names {
		g.secrets.Delete(name)
		g.rejected.Store(name, true)
	}
}

// secrets returns those that a run starts with.
func (r *run) secrets() map[string]string {
	secrets := map[string]string{}
	for _, g := range [...]*grants{r.grants, r.server.grants} {
		for name, secret := range g.secrets.Range {
			secrets[name.(string)] = secret.(string)
		}
	}
	return secrets
}

// grantsFor returns where a new grant is kept.
func (r *run) grantsFor(remember bool) *grants {
	if remember {
		return r.server.grants
	}
	return r.grants
}

// grantSecret returns a secret that has been granted meanwhile, or else completes the question and asks.
func (r *run) grantSecret(ctx context.Context, question *custom.SecretRequest, ask func(context.Context, *custom.SecretRequest) (custom.SecretAnswer, error)) (string, error) {
	if secret, granted := r.server.grants.secrets.Load(question.Name); granted {
		return secret.(string), nil
	}
	question.Run, question.InEnvironment = r.id, os.Getenv(question.Name) != ""
	question.Message = fmt.Sprintf("%s asks for the secret %s.", r.fileName(), report.Inert(question.Name))
	if _, question.Rejected = r.server.grants.rejected.LoadAndDelete(question.Name); question.Rejected {
		question.Message += " The service rejected its last value."
	}
	answer, err := ask(ctx, question)
	if answer.FromEnvironment {
		answer.Value = os.Getenv(question.Name)
	}
	secret := strings.TrimSpace(answer.Value)
	if secret != "" {
		r.grantsFor(answer.Remember).secrets.Store(question.Name, secret)
	}
	return secret, err
}

func (r *run) grantHost(ctx context.Context, question *custom.HostRequest, ask func(context.Context, *custom.HostRequest) (custom.HostAnswer, error)) (bool, error) {
	grant := hostGrant{question.Host, question.Trust}
	for _, g := range [...]*grants{r.server.grants, r.grants} {
		if _, granted := g.hosts.Load(grant); granted {
			return true, nil
		}
	}
	format := "%s asks to reach the host %s, which is not public."
	if question.Trust {
		format = "%s uses both a secret and a board from %s. That host's boards could read every secret of the run, so allow this only if you trust it."
	}
	question.Run, question.Message = r.id, fmt.Sprintf(format, r.fileName(), report.Inert(question.Host))
	answer, err := ask(ctx, question)
	if answer.Allow {
		r.grantsFor(answer.Remember).hosts.Store(grant, true)
	}
	return answer.Allow, err
}
