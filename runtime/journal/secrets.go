package journal

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/host/mask"
	"bgltools/schema/value"
)

// SecretSource gives a secret that a journal holds by name, and that was not granted at the start.
type SecretSource interface {
	Secret(ctx context.Context, name string) (string, error)
}

// secret is a granted one, or a password, which is named by its number in the run.
type secret struct{ name, text string }

const passwordName = "password "

// vault takes secrets out of what is stored. It never changes.
type vault struct {
	secrets []secret
	set     *mask.Set
}

func (v *vault) with(more ...secret) *vault {
	next := &vault{secrets: slices.Concat(v.secrets, more)}
	var texts []string
	for _, s := range next.secrets {
		texts = append(texts, s.text)
	}
	next.set = mask.SetOf(texts...)
	return next
}

// Hide implements runtime.Journal.
func (p *part) Hide(name, text string) {
	j := p.journal
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if s := (secret{name, text}); !slices.Contains(j.secrets.secrets, s) {
		j.secrets = j.secrets.with(s)
	}
}

func (l *line) hidePasswords(passwords []string) {
	l.journal.mutex.Lock()
	defer l.journal.mutex.Unlock()
	for _, text := range passwords {
		if !slices.ContainsFunc(l.passwords, func(s secret) bool { return s.text == text }) {
			l.passwords = append(l.passwords, secret{fmt.Sprint(passwordName, len(l.passwords)+1), text})
			l.base = nil
		}
	}
}

// vault returns one with the run's secrets and the line's passwords.
func (l *line) vault() *vault {
	j := l.journal
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if len(l.passwords) == 0 {
		return j.secrets
	}
	if l.base != j.secrets {
		l.base, l.secrets = j.secrets, j.secrets.with(l.passwords...)
	}
	return l.secrets
}

func (v *vault) masked(text string) string { return v.set.Text(text) }

// hole is what a sealed text has in place of a secret, as JSON between two marks. Two marks around nothing are the mark itself.
type hole struct {
	Name     string `json:"name"`
	Spelling int    `json:"spelling,omitempty"`
	// Locked is a spelling that is none of those listed, encrypted under the secret.
	// It comes back as long as the secret is not rotated, and as the plain new one after that.
	Locked []byte `json:"locked,omitempty"`
}

// mark is a byte that UTF-8 does not use.
const mark = "\xff"

// spellings lists the common ways to write a secret. Journals hold their indexes, so it may only be added to.
func spellings(text string) []string {
	quoted, query := value.JSON(text), url.QueryEscape(text)
	return []string{text, quoted[1 : len(quoted)-1], strings.ReplaceAll(query, "+", "%20"), query, strings.TrimSpace(text)}
}

// seal returns text with a hole for each secret.
func (v *vault) seal(text string) []byte {
	return []byte(v.set.Replace(strings.ReplaceAll(text, mark, mark+mark), func(found string) string {
		filler, _ := json.Marshal(v.holeFor(found)) // Its fields cannot fail.
		return mark + string(filler) + mark
	}))
}

func (v *vault) holeFor(found string) hole {
	for _, s := range v.secrets {
		if spelling := slices.Index(spellings(s.text), found); spelling >= 0 {
			return hole{Name: s.name, Spelling: spelling}
		}
	}
	owner := v.secrets[max(0, slices.IndexFunc(v.secrets, func(s secret) bool { return mask.SetOf(s.text).Holds(found) }))]
	return hole{Name: owner.name, Locked: lock(owner.text).Seal(nil, nil, []byte(found), nil)}
}

func lock(secret string) cipher.AEAD {
	key := sum("lock", secret)
	block, _ := aes.NewCipher(key[:])                // The key has a valid size.
	locker, _ := cipher.NewGCMWithRandomNonce(block) // It takes any AES block.
	return locker
}

// unseal fills the holes of a text with the secrets that this run has.
func (l *line) unseal(ctx context.Context, source SecretSource, sealed []byte) ([]byte, error) {
	pieces := bytes.Split(sealed, []byte(mark))
	for i := 1; i < len(pieces); i += 2 {
		if len(pieces[i]) == 0 {
			pieces[i] = []byte(mark)
			continue
		}
		var h hole
		if json.Unmarshal(pieces[i], &h) != nil {
			return nil, &component.Fatal{Err: ErrDamaged}
		}
		text, err := l.secretNamed(ctx, source, h.Name)
		if err != nil {
			return nil, &component.Fatal{Err: fmt.Errorf("the journal holds a secret by its name: %w", err)}
		}
		if pieces[i], err = lock(text).Open(nil, nil, h.Locked, nil); err != nil {
			pieces[i] = []byte(spellings(text)[h.Spelling])
		}
	}
	return bytes.Join(pieces, nil), nil
}

func (l *line) secretNamed(ctx context.Context, source SecretSource, name string) (string, error) {
	isNamed := func(s secret) bool { return s.name == name }
	if call, isVisit := source.(component.Call); isVisit && !slices.ContainsFunc(l.vault().secrets, isNamed) {
		// An earlier item may be about to ask for it.
		if err := call.AwaitTurn(ctx); err != nil {
			return "", err
		}
	}
	known := l.vault().secrets
	if i := slices.IndexFunc(known, isNamed); i >= 0 {
		return known[i].text, nil
	}
	if strings.HasPrefix(name, passwordName) {
		return "", errors.New("it is a password that this run has not been given")
	}
	text, err := source.Secret(ctx, name)
	if err == nil {
		l.journal.top.Hide(name, text)
	}
	return text, err
}
