package serve

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"bgltools/runtime/serve/store"
)

// A token is a run's id, the number of a question, and a signature of that number with the run's secret.
var tokenForm = regexp.MustCompile(`^([A-Z2-7]{26,64})\.([0-9]{1,9})\.`)

func tokenOf(row *store.Run, question int) string {
	return fmt.Sprintf("%s.%d.%s", row.ID, question, sign(row.Secret, []byte(strconv.Itoa(question))))
}

// parseToken returns no id for a text that is no token.
func parseToken(token string) (id string, question int) {
	parts := tokenForm.FindStringSubmatch(token)
	if parts == nil {
		return "", 0
	}
	question, _ = strconv.Atoi(parts[2])
	return parts[1], question
}

func sign(secret string, content []byte) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(content)
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

// thisProcess has the secrets under which a run that was given a password is stored.
// They are stored nowhere, so the password can be neither read from the store nor guessed with its help.
var thisProcess = newProcessSecrets()

type processSecrets struct {
	id, secret string
	cipher     cipher.AEAD
}

func newProcessSecrets() processSecrets {
	key := sha256.Sum256([]byte(rand.Text()))
	block, _ := aes.NewCipher(key[:]) // Neither fails with a key of this size.
	sealer, _ := cipher.NewGCMWithRandomNonce(block)
	return processSecrets{rand.Text(), rand.Text(), sealer}
}

// fingerprint is the same for two answers that differ only in layout, or in the order of their keys.
func fingerprint(row *store.Run, values string, hasPassword bool) string {
	canonical := jsontext.Value(values)
	_ = canonical.Format(asJavaScript, jsontext.ReorderRawObjects(true)) // It is left as it is if that fails.
	if hasPassword {
		return sign(thisProcess.secret+row.Secret, canonical)
	}
	return sign(row.Secret, canonical)
}

func isSameAnswer(row *store.Run, known, values string) bool {
	return known == fingerprint(row, values, false) || known == fingerprint(row, values, true)
}
