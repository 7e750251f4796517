package host

// Grant is a kind of thing that the user can allow.
type Grant uint8

const (
	// ReadSecret lets boards read a secret.
	ReadSecret Grant = iota
	// ReachHost lets boards send requests to a host that is not public.
	ReachHost
	// TrustHost lets a host's boards run in a run that holds a secret.
	TrustHost
)

// Refusal is the error for something that the user has not granted. How to grant it is for each program to say.
type Refusal struct {
	Grant Grant
	// Name is that of the secret, or the host in the form that a grant takes.
	Name   string
	reason string
}

func (r *Refusal) Error() string { return r.reason }
