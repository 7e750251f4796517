package hover_test

import (
	"testing"

	"bgltools/analysis/ide/hover"
	"bgltools/runtime/lang/jsonata"
)

func TestEveryJSONataFunctionHasASignature(t *testing.T) {
	for _, name := range jsonata.Functions() {
		if hover.Signature(name) == "" {
			t.Errorf("jsonata.txt lacks %s", name)
		}
	}
}
