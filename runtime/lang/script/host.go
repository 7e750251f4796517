package script

import (
	"context"
	cryptorand "crypto/rand"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// Host gives a script its log, its clock and its random numbers.
type Host interface {
	// Log takes a message, whose level is "log", "info", "debug", "warn" or "error".
	Log(level, text string)
	Now() time.Time
	// Sleep waits for a timer. Its error ends the call.
	Sleep(ctx context.Context, duration time.Duration) error
	Random() *rand.Rand
}

type systemHost struct{}

func (systemHost) Log(_, _ string) {}

func (systemHost) Now() time.Time { return time.Now() }

func (systemHost) Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

func (systemHost) Random() *rand.Rand {
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // It never fails.
	return rand.New(rand.NewChaCha8(seed))
}

func (s *sandbox) write(level, text string) error {
	if s.logged > MaxLogLines || s.late {
		return nil
	}
	s.logged++
	if s.logged > MaxLogLines {
		level, text = "warn", fmt.Sprintf("the script passed the limit of %d log messages; the rest are dropped", MaxLogLines)
	}
	_, err := onCaller(s, func() (any, error) {
		s.host.Log(level, text)
		return nil, nil
	})
	return err
}

func (s *sandbox) now() (time.Time, error) {
	return onCaller(s, func() (time.Time, error) { return s.host.Now(), nil })
}

// elapsed returns the milliseconds since it was first called.
func (s *sandbox) elapsed() (float64, error) {
	now, err := s.now()
	if s.origin == nil {
		s.origin = &now
	}
	return float64(now.Sub(*s.origin)) / float64(time.Millisecond), err
}

func (s *sandbox) sleep(milliseconds float64) error {
	if s.late {
		return nil
	}
	_, err := onCaller(s, func() (any, error) {
		if err := s.host.Sleep(s.ctx, time.Duration(math.Round(milliseconds*float64(time.Millisecond)))); err != nil {
			s.cancel(err)
		}
		return nil, nil
	})
	return err
}

// random returns the call's own generator, which the host seeds only if the code asks for it.
func (s *sandbox) random() (*rand.ChaCha8, error) {
	if s.generator != nil {
		return s.generator, nil
	}
	var err error
	s.generator, err = onCaller(s, func() (*rand.ChaCha8, error) {
		var seed [32]byte
		for i, source := 0, s.host.Random(); i < len(seed); i += 8 {
			binary.LittleEndian.PutUint64(seed[i:], source.Uint64())
		}
		return rand.NewChaCha8(seed), nil
	})
	return s.generator, err
}
