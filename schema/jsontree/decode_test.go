package jsontree

import (
	"reflect"
	"testing"
)

func TestDecodeAgreesWithTheTree(t *testing.T) {
	const whole = `{"b": [[], {}, [1, {"c": null, "2": true, "c": "é"}], -2e3], "1": {"d": [false]}, "a": []}`
	for end := range len(whole) + 1 {
		for start := range end {
			text := whole[start:end]
			root, errs := Parse(text)
			got, err := Decode(text)
			if len(errs) > 0 {
				if want := errs[0].Explain(text); err == nil || err.Error() != want.Error() {
					t.Errorf("%s: got %v, want %v", text, err, want)
				}
			} else if err != nil || !reflect.DeepEqual(got, root.Value()) {
				t.Errorf("%s: got %v, %v", text, got, err)
			}
		}
	}
}
