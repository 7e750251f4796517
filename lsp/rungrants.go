package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"

	"bgltools/analysis/report"
	"bgltools/lsp/custom"
)

var errRefused = errors.New("it was not granted")

// grants are the secrets and hosts that the user has granted until the server ends.
type grants struct {
	mu      sync.Mutex
	secrets map[string]string
	hosts   sync.Map
}

func (g *grants) allSecrets() map[string]string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return maps.Clone(g.secrets)
}

func (g *grants) keepSecret(name, secret string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	// A run refuses to start with a name that no variable could have.
	if !strings.Contains(name, "=") {
		g.secrets[name] = secret
	}
}

// grantSecret returns a secret that has been granted meanwhile, or else completes the question and asks.
func (r *run) grantSecret(ctx context.Context, question *custom.SecretRequest, ask func(context.Context, *custom.SecretRequest) (custom.SecretAnswer, error)) (string, error) {
	if secret, granted := r.server.grants.allSecrets()[question.Name]; granted {
		return secret, nil
	}
	question.Run, question.InEnvironment = r.id, os.Getenv(question.Name) != ""
	question.Message = fmt.Sprintf("%s asks for the secret %s.", r.fileName(), report.Inert(question.Name))
	answer, err := ask(ctx, question)
	if answer.FromEnvironment {
		answer.Value = os.Getenv(question.Name)
	}
	switch {
	case err != nil:
		return "", err
	case answer.Value == "":
		return "", errRefused
	case answer.Remember:
		r.server.grants.keepSecret(question.Name, answer.Value)
	}
	return answer.Value, nil
}

func (r *run) grantHost(ctx context.Context, question *custom.HostRequest, ask func(context.Context, *custom.HostRequest) (custom.HostAnswer, error)) error {
	if _, granted := r.server.grants.hosts.Load(question.Host); granted {
		return nil
	}
	question.Run = r.id
	question.Message = fmt.Sprintf("%s asks you to trust the host %s. Boards could then reach it though it is not public, and its boards could read secrets that you grant.",
		r.fileName(), report.Inert(question.Host))
	answer, err := ask(ctx, question)
	switch {
	case err != nil:
		return err
	case !answer.Allow:
		return errRefused
	case answer.Remember:
		r.server.grants.hosts.Store(question.Host, true)
	}
	return nil
}
