package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
)

// Format is the version of the entries and their keys. A later release must still read those of this one.
const Format = 1

// ErrDamaged is the error for an entry that is not as it was written.
var ErrDamaged = errors.New("the journal is damaged")

// Entry is one thing that a run was told. It replaces an earlier one of its Line and Key.
type Entry struct {
	// Line counts the lines of a batch from 1. It is 0 for any other run.
	Line int
	Key  string
	Data []byte
}

// record is an entry as the journal reads it. Data is a checksum, these fields as a line of JSON, and the body.
type record struct {
	line int
	key  string
	// body may hold secrets only as a vault has sealed them.
	body []byte

	// Again is set on the answers and failed requests that a run failed with. They are asked for anew.
	Again bool `json:"again,omitempty"`
	// Failed is set on a request that got an error, or a status outside 200 to 299.
	Failed bool `json:"failed,omitempty"`
	// Pending is set on the note of a request that has no reply yet, and Unsent once it is known not to have left.
	Pending bool `json:"pending,omitempty"`
	Unsent  bool `json:"unsent,omitempty"`
	// Change is set on a request that may have changed something.
	Change *change `json:"change,omitempty"`
	// Passwords lists the ports that were left out of an answer.
	Passwords []string `json:"passwords,omitempty"`
	// Replied is set on a shortcut that stands for a request's reply.
	Replied bool `json:"replied,omitempty"`
	// Attempt, on the note of a refusal, is the Journal's.
	Attempt int `json:"attempt,omitempty"`
}

func (r *record) entry() Entry {
	head, _ := json.Marshal(r) // Its fields cannot fail.
	data := make([]byte, crc32.Size, crc32.Size+len(head)+1+len(r.body))
	data = append(append(append(data, head...), '\n'), r.body...)
	binary.BigEndian.PutUint32(data, checksum(r.key, data[crc32.Size:]))
	return Entry{r.line, r.key, data}
}

func readEntry(entry Entry) (*record, error) {
	if len(entry.Data) < crc32.Size || binary.BigEndian.Uint32(entry.Data) != checksum(entry.Key, entry.Data[crc32.Size:]) {
		return nil, ErrDamaged
	}
	head, body, _ := bytes.Cut(entry.Data[crc32.Size:], []byte("\n"))
	r := &record{line: entry.Line, key: entry.Key, body: body}
	if json.Unmarshal(head, r) != nil {
		return nil, ErrDamaged
	}
	return r, nil
}

func checksum(key string, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, data)
}

// sum returns a hash that no other list of texts has.
func sum(texts ...string) [sha256.Size]byte {
	var joined []byte
	for _, text := range texts {
		joined = append(binary.AppendUvarint(joined, uint64(len(text))), text...)
	}
	return sha256.Sum256(joined)
}

// digest is sum as a short text.
func digest(texts ...string) string {
	hash := sum(texts...)
	return base64.RawURLEncoding.EncodeToString(hash[:15])
}
