package host

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"bgltools/runtime/host/mask"
)

// Secrecy is what must go with a run's real values, wherever they are shown or used again.
type Secrecy struct {
	Masks mask.State
	// Read names a secret that the run has read, if there is one.
	Read *string
}

// Secrecy returns that of the run so far. It does not wait for a question that is open.
func (h *Host) Secrecy() Secrecy { return Secrecy{h.masker.State(), h.exposure.secret.Load()} }

// readGrantedSecrets reads them before the run, so that they are masked from its first event.
func (h *Host) readGrantedSecrets() {
	for _, name := range h.options.Secrets {
		if secret, _ := h.options.LookupEnv(name); secret != "" {
			h.secrets[name] = secret
			h.masker.Grant(secret)
		}
	}
}

// Secret returns a secret that the user granted.
func (h *Host) Secret(ctx context.Context, name string) (string, error) {
	h.secretsMutex.Lock()
	defer h.secretsMutex.Unlock()
	secret, settled := h.secrets[name]
	if !settled && h.options.Player != nil {
		h.standIn = cmp.Or(h.standIn, name)
		return h.placeholder(name), nil
	}
	mayAsk := !settled && h.options.AskSecret != nil
	if secret != "" || mayAsk {
		if err := h.admitSecret(ctx, name); err != nil {
			return "", err
		}
	}
	if mayAsk {
		answer, granted, err := h.options.AskSecret(ctx, name)
		if err != nil {
			return "", fmt.Errorf("asking for the secret %s: %w", name, err)
		}
		if granted {
			secret = strings.TrimSpace(answer) // A pasted key often brings white space along.
			h.masker.Grant(secret)
			h.hideInRecording()
		}
		h.secrets[name] = secret
	}
	if secret == "" {
		return "", h.lackOf(name)
	}
	h.exposure.secret.CompareAndSwap(nil, &name)
	return secret, nil
}

// lackOf says why the run does not have a secret.
func (h *Host) lackOf(name string) error {
	if slices.Contains(h.options.Secrets, name) {
		return fmt.Errorf("the secret %s is granted, but the environment variable %[1]s is empty or not set", name)
	}
	return &Refusal{ReadSecret, name, fmt.Sprintf("the secret %s is not granted", name)}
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
	h.masker.Grant(secret)
	return secret
}
