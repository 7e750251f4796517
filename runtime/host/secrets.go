package host

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// readGrantedSecrets reads them before the run, so that they are masked from its first event.
func (h *Host) readGrantedSecrets() error {
	for _, name := range h.options.Secrets {
		if before, _, found := strings.Cut(name, "="); found {
			return fmt.Errorf("--secret takes only a name: put the value in the environment, and pass --secret %s", before)
		}
		if secret, _ := h.options.LookupEnv(name); secret != "" {
			h.secrets[name] = secret
			h.masker.Add(secret)
		}
	}
	return nil
}

// Secret returns a secret that the user granted. remoteHosts are the hosts of the
// remote boards on the call stack, each of which must be granted too.
func (h *Host) Secret(ctx context.Context, name string, remoteHosts []string) (string, error) {
	h.secretsMutex.Lock()
	defer h.secretsMutex.Unlock()
	secret, settled := h.secrets[name]
	if !settled && h.player != nil {
		return h.placeholder(name), nil
	}
	for _, remote := range remoteHosts {
		from := splitEndpoint(remote)
		granted, err := h.hosts.request(ctx, from)
		if err != nil {
			return "", err
		}
		if !granted {
			return "", fmt.Errorf("a board loaded from %s may not read the secret %s; if you trust that host, pass --allow-host %[1]s", from.name, name)
		}
	}
	if !settled && h.options.AskSecret != nil {
		answer, granted, err := h.options.AskSecret(ctx, name)
		if err != nil {
			return "", fmt.Errorf("asking for the secret %s: %w", name, err)
		}
		if granted {
			secret = answer
			h.masker.Add(secret)
		}
		h.secrets[name] = secret
	}
	switch {
	case secret != "":
		return secret, nil
	case slices.Contains(h.options.Secrets, name):
		return "", fmt.Errorf("the secret %s is granted by --secret, but the environment variable %[1]s is empty or not set", name)
	}
	return "", fmt.Errorf("the secret %s is not granted; set the environment variable %[1]s and pass --secret %[1]s", name)
}

// placeholder stands in for a secret under replay. It fits in any part of a URL,
// or is a URL itself if the secret's name says that it is one.
func (h *Host) placeholder(name string) string {
	digest := sha256.Sum256([]byte(name))
	secret := fmt.Sprintf("x%x-placeholder", digest[:8])
	switch strings.ToUpper(name[strings.LastIndexByte(name, '_')+1:]) {
	case "URL", "URI", "ENDPOINT", "WEBHOOK":
		secret = "https://" + secret
	}
	h.masker.Add(secret)
	return secret
}

// RejectSecret implements component.Host.
func (h *Host) RejectSecret(name string) {
	h.secretsMutex.Lock()
	defer h.secretsMutex.Unlock()
	if h.player == nil && !slices.Contains(h.rejected, name) {
		h.rejected = append(h.rejected, name)
	}
}
