package host

import (
	"fmt"
	"maps"
	"net/http"
	"slices"

	"bgltools/runtime/host/har"
	"bgltools/runtime/host/mask"
)

// RejectSecret implements component.Host.
func (h *Host) RejectSecret(name string) {
	h.secretsMutex.Lock()
	defer h.secretsMutex.Unlock()
	if h.options.Replay == "" && !slices.Contains(h.rejected, name) {
		h.rejected = append(h.rejected, name)
	}
}

// Rejected returns the names of the secrets that a service has refused.
func (h *Host) Rejected() []string {
	// A run that is left behind may still hold the lock, while it asks for a secret.
	if !h.secretsMutex.TryLock() {
		return nil
	}
	defer h.secretsMutex.Unlock()
	return slices.Clone(h.rejected)
}

// noteRejection takes a 401 or a 403 as the refusal of every secret that the request held.
func (h *Host) noteRejection(x *har.Exchange) {
	if x.Reply.Status != http.StatusUnauthorized && x.Reply.Status != http.StatusForbidden {
		return
	}
	h.secretsMutex.Lock()
	secrets := maps.Clone(h.secrets)
	h.secretsMutex.Unlock()
	sent := fmt.Sprintln(x.URL, x.Header, string(x.Body))
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		if mask.SetOf(secrets[name]).Holds(sent) {
			h.RejectSecret(name)
		}
	}
}
