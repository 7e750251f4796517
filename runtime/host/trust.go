package host

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"sync/atomic"
)

// exposure is what a run has that must not meet without the user's trust. Values
// do not carry their origin, so a remote board may get at any secret of its run,
// for instance by returning a board that a local one then calls.
type exposure struct {
	// secret names the first real secret that the run has read.
	secret atomic.Pointer[string]
	// boardHosts are where the run has loaded boards from.
	boardHosts []endpoint
}

// AdmitBoard implements component.Host.
func (h *Host) AdmitBoard(ctx context.Context, address *url.URL) error {
	h.secretsMutex.Lock()
	defer h.secretsMutex.Unlock()
	from := endpointOf(address)
	if secret := h.exposure.secret.Load(); secret != nil {
		if err := h.requireTrust(ctx, from, fmt.Sprintf("this run has read the secret %s, so it loads no board from", *secret)); err != nil {
			return err
		}
	}
	if !slices.Contains(h.exposure.boardHosts, from) {
		h.exposure.boardHosts = append(h.exposure.boardHosts, from)
	}
	return nil
}

// admitSecret is the other half of AdmitBoard.
func (h *Host) admitSecret(ctx context.Context, name string) error {
	for _, from := range h.exposure.boardHosts {
		if err := h.requireTrust(ctx, from, fmt.Sprintf("the secret %s is withheld, since this run has loaded a board from", name)); err != nil {
			return err
		}
	}
	return nil
}

func (h *Host) requireTrust(ctx context.Context, from endpoint, consequence string) error {
	return h.trusted.require(ctx, from, &Refusal{TrustHost, from.String(), fmt.Sprintf("%s %s, which is not trusted", consequence, from)})
}
