package jsontree

import (
	"reflect"
	"testing"

	"bgltools/schema/value"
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

func TestLongIntegersKeepTheirDigits(t *testing.T) {
	const (
		text = `[8123456789012345679, -9007199254740993, 1000000000000000000000, 9007199254740992, 8123456789012346000, 1e21, 0.12345678901234567891]`
		want = `["8123456789012345679","-9007199254740993","1000000000000000000000",9007199254740992,8123456789012346000,1e+21,0.12345678901234568]`
	)
	decoded, _ := Decode(text)
	root, _ := Parse(text)
	if got := value.JSON(decoded); got != want || value.JSON(root.Value()) != want {
		t.Errorf("got %s and %s", got, value.JSON(root.Value()))
	}
}
