package script

import (
	"fmt"

	"bgltools/schema/value"
)

// maxEagerItems is the length past which a list in the argument is copied only
// if the code reads it. A map gives its whole list to each item, and few look.
const maxEagerItems = 8

// argument is what a function is called with.
type argument struct {
	// json has null in place of each deferred list.
	json     string
	deferred *value.Object
	inflate  func(value.Value) (value.Value, error)
}

func newArgument(v value.Value, inflate func(value.Value) (value.Value, error)) (a argument, err error) {
	a = argument{deferred: value.NewObject(0), inflate: inflate}
	if object, ok := v.(*value.Object); ok {
		eager := object.Clone()
		for key, member := range object.All() {
			if list, ok := member.([]value.Value); ok && len(list) > maxEagerItems {
				a.deferred.Set(key, list)
				eager.Set(key, nil)
			}
		}
		v = eager
	}
	a.json, err = a.encode(v)
	return a, err
}

func (a argument) encode(v value.Value) (json string, err error) {
	if a.inflate != nil {
		if v, err = a.inflate(v); err != nil {
			return "", err
		}
	}
	return value.JSON(v), nil
}

func (a argument) deferredKeys() string {
	keys := []value.Value{}
	for key := range a.deferred.All() {
		keys = append(keys, key)
	}
	return value.JSON(keys)
}

// deferredJSON copies a list that the code reads.
func (s *sandbox) deferredJSON(key string) (string, error) {
	return onCaller(s, func() (string, error) {
		json, err := s.argument.encode(s.argument.deferred.Get(key))
		if err != nil {
			err = fmt.Errorf("cannot read the input %q: %w", key, err)
		}
		return json, err
	})
}
