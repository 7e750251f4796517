package runs

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"

	"bgltools/analysis/report"
	"bgltools/lsp/internal/custom"
)

// grants are secrets and hosts that the user has granted: until the server ends, or to one run and the repeats of its visits.
type grants struct {
	mu      sync.Mutex
	secrets map[string]string
	// rejected holds the names of the secrets whose last value a service refused.
	rejected sync.Map
	hosts    sync.Map // of hostGrant
}

type hostGrant struct {
	host  string
	trust bool
}

func newGrants() *grants { return &grants{secrets: map[string]string{}} }

func (g *grants) allSecrets() map[string]string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return maps.Clone(g.secrets)
}

func (g *grants) keepSecret(name, secret string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.secrets[name] = secret
}

// reject forgets secrets that a service has refused, so that the next run asks for them.
func (g *grants) reject(names []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, name := range names {
		delete(g.secrets, name)
		g.rejected.Store(name, true)
	}
}

// secrets returns those that a run starts with.
func (r *run) secrets() map[string]string {
	secrets := r.grants.allSecrets()
	maps.Copy(secrets, r.server.grants.allSecrets())
	return secrets
}

// grantSecret returns a secret that has been granted meanwhile, or else completes the question and asks.
func (r *run) grantSecret(ctx context.Context, question *custom.SecretRequest, ask func(context.Context, *custom.SecretRequest) (custom.SecretAnswer, error)) (string, error) {
	if secret, granted := r.server.grants.allSecrets()[question.Name]; granted {
		return secret, nil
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
	if secret != "" && answer.Remember {
		r.server.grants.keepSecret(question.Name, secret)
	} else if secret != "" {
		r.grants.keepSecret(question.Name, secret)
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
	if answer.Allow && answer.Remember {
		r.server.grants.hosts.Store(grant, true)
	} else if answer.Allow {
		r.grants.hosts.Store(grant, true)
	}
	return answer.Allow, err
}
