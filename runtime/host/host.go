// Package host is a run's one way to the network and the environment. It decides
// which secrets and hosts a board may use, hides the secrets it gave out, and
// records or replays the traffic.
package host

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"bgltools/runtime/host/har"
	"bgltools/runtime/host/mask"
	"bgltools/schema/value"
)

// Options are what the user granted and asked for.
type Options struct {
	// Secrets names the environment variables that boards may read.
	Secrets []string
	// Hidden are further values to mask as granted secrets are, such as the keys that an editor has stored.
	Hidden []string
	// AllowHosts lists the hosts, each with or without a port, that may be reached though they are not public.
	AllowHosts []string
	// TrustHosts lists the hosts, in the same form, whose boards may run in a run that holds a secret.
	TrustHosts []string
	// Record and Replay are paths of HAR files. At most one may be set.
	Record, Replay string
	// Player, if set, answers requests in place of Record and Replay. As under Replay, any secret that is not granted is a placeholder.
	Player *har.Player
	// Traffic, if set, gets every exchange, however it was answered.
	Traffic *har.Buffer
	// Migrations let the older forms of requests in a recording answer.
	Migrations []har.Migrate
	// Inherited is from an earlier run whose values this one is given.
	Inherited Secrecy
	// Network, if set, is shared with other runs. Otherwise the run has its own.
	Network *Network
	// LookupEnv reads the environment. Nil means os.LookupEnv.
	LookupEnv func(name string) (string, bool)
	// AskSecret asks the user for a secret that was not granted or is not set. It is
	// called once for a name, and never under replay. Nil means refusal.
	AskSecret func(ctx context.Context, name string) (value string, granted bool, err error)
	// AskHost and AskTrust ask the user to grant a host as AllowHosts and TrustHosts do. Each is
	// called once for a name, which has no port, and never under replay. Nil means refusal.
	AskHost, AskTrust func(ctx context.Context, host string) (granted bool, err error)
}

// Host serves one run. It is safe for concurrent use.
type Host struct {
	options Options
	masker  mask.Masker
	hosts   *grants
	trusted *grants
	network *Network
	writer  *har.Writer
	// answeredHidden is set once a test case has given *** as an answer.
	answeredHidden atomic.Bool

	secretsMutex sync.Mutex
	// secrets holds what was granted or answered so far; a refusal is "".
	secrets map[string]string
	// rejected holds the names of those that a service has refused.
	rejected []string
	// standIn names the first secret for which a placeholder was given.
	standIn  string
	exposure exposure
}

// New checks the options, and opens the recording or reads the one to replay. It opens no connection.
func New(options Options) (*Host, error) {
	if options.LookupEnv == nil {
		options.LookupEnv = os.LookupEnv
	}
	if options.Record != "" && options.Replay != "" {
		return nil, errors.New("a run cannot both record and replay")
	}
	if options.Replay != "" {
		options.Player = &har.Player{Recording: &har.Recording{Path: options.Replay}, Repeats: true}
		options.AskSecret, options.AskHost, options.AskTrust = nil, nil, nil
	}
	hosts, err := newGrants(options.AllowHosts, options.AskHost)
	if err != nil {
		return nil, err
	}
	trusted, err := newGrants(options.TrustHosts, options.AskTrust)
	if err != nil {
		return nil, err
	}
	h := &Host{options: options, hosts: hosts, trusted: trusted, network: options.Network, secrets: map[string]string{}}
	if h.network == nil {
		h.network = NewNetwork(options.LookupEnv)
	}
	h.masker.Learn(options.Inherited.Masks)
	h.exposure.secret.Store(options.Inherited.Read)
	h.readGrantedSecrets()
	h.masker.Grant(options.Hidden...)
	if options.Player != nil {
		err = options.Player.Start(&h.masker, options.Migrations)
	} else if options.Record != "" {
		h.writer, err = har.NewWriter(options.Record, &h.masker)
	}
	if err != nil {
		return nil, err
	}
	return h, nil
}

// Getenv returns an environment variable for a component's setting, or "".
func (h *Host) Getenv(name string) string {
	setting, _ := h.options.LookupEnv(name)
	return setting
}

// Masker returns the run's one masker, which knows the granted secrets and the credentials that the run has met.
func (h *Host) Masker() *mask.Masker { return &h.masker }

// MaskValue returns the values of an output with *** for every granted secret.
func (h *Host) MaskValue(v value.Value) value.Value { return h.masker.Granted().Value(v) }

// MaskText returns a message with *** for every credential that the run has met.
func (h *Host) MaskText(text string) string { return h.masker.Text(text) }

// LearnAnswer has the credentials in an answer masked from now on, and in what has been recorded.
func (h *Host) LearnAnswer(answer, wanted *value.Object) {
	h.masker.LearnAnswer(answer, wanted)
	h.hideInRecording()
	if player := h.options.Player; player != nil && player.Records && strings.Contains(value.JSON(answer), `"`+mask.Hidden+`"`) {
		h.answeredHidden.Store(true)
	}
}

func (h *Host) hideInRecording() {
	if h.writer != nil {
		h.writer.HideNew()
	}
}

// SetRecordingAside keeps the recording of an unfinished run from replacing an
// earlier one. It returns the path that Close will give it instead, or "".
func (h *Host) SetRecordingAside() string {
	if h.writer == nil {
		return ""
	}
	return h.writer.SetAside()
}

// Close finishes the recording, and reports if any of it could not be written.
// It may be called more than once, and while the run is still going.
func (h *Host) Close() error {
	if h.options.Network == nil {
		h.network.Close()
	}
	if h.writer == nil {
		return nil
	}
	return h.writer.Close()
}
