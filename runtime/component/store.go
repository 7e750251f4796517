package component

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"bgltools/schema/value"
)

// Store is what the boards of one run share: stored data parts, and named values. The zero Store is empty.
type Store struct {
	// Values are what storeData writes and retrieveData reads.
	Values value.Object
	parts  map[string][]byte
}

// Keep stores data, and returns the stored part that stands for it.
func (s *Store) Keep(data []byte, mimeType string) *value.Object {
	// Naming data by its content keeps a loop that stores the same reply in flat memory.
	sum := sha256.Sum256(data)
	handle := fmt.Sprintf("blob:%x", sum[:16])
	if s.parts == nil {
		s.parts = map[string][]byte{}
	}
	s.parts[handle] = data
	return value.ObjectOf("storedData", value.ObjectOf("handle", handle, "mimeType", mimeType))
}

// HasParts reports whether any data was kept.
func (s *Store) HasParts() bool { return len(s.parts) > 0 }

// Data returns the bytes that a stored part's handle stands for.
func (s *Store) Data(handle string) ([]byte, error) {
	data, ok := s.parts[handle]
	if !ok {
		return nil, fmt.Errorf("this run has stored no data with the handle %q", handle)
	}
	return data, nil
}

// Inflate returns v with each stored part replaced by an inline one. Parts kept at an https URL stay.
func (s *Store) Inflate(v value.Value) (value.Value, error) {
	return replaceParts(v, "storedData", func(part *value.Object) (*value.Object, error) {
		handle, ok := part.Get("handle").(string)
		if !ok || strings.HasPrefix(handle, "https://") {
			return nil, nil
		}
		data, err := s.Data(handle)
		inline := value.ObjectOf("data", base64.StdEncoding.EncodeToString(data), "mimeType", part.Text("mimeType"))
		return value.ObjectOf("inlineData", inline), err
	})
}

// Deflate returns v with each inline part replaced by a stored one.
func (s *Store) Deflate(v value.Value) (value.Value, error) {
	return replaceParts(v, "inlineData", func(part *value.Object) (*value.Object, error) {
		text, ok := part.Get("data").(string)
		if !ok {
			return nil, nil
		}
		data, err := DecodeInline(text)
		if err != nil {
			return nil, err
		}
		return s.Keep(data, part.Text("mimeType")), nil
	})
}

// DecodeInline returns the bytes of an inline part's data. As in a browser, white space and padding are optional.
func DecodeInline(text string) ([]byte, error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "="))
	if err != nil {
		return nil, errors.New("the data of an inline part is not valid base64")
	}
	return data, nil
}

// replaceParts replaces each object that has an object under key, unless replace gives nil.
func replaceParts(v value.Value, key string, replace func(*value.Object) (*value.Object, error)) (_ value.Value, err error) {
	object, _ := v.(*value.Object)
	if part := object.Object(key); part != nil {
		if replaced, err := replace(part); err != nil || replaced != nil {
			return replaced, err
		}
	}
	v = value.MapParts(v, func(inner value.Value) value.Value {
		if err == nil {
			inner, err = replaceParts(inner, key, replace)
		}
		return inner
	})
	return v, err
}
