package shape

import (
	"testing"

	"bgltools/schema/jsontree"
)

func TestNothingSureComesOfASample(t *testing.T) {
	literal, _ := jsontree.Parse(`{"rows": [{"id": 1, "note": null}], "none": []}`)
	sample := Sample(OfLiteral(literal), "a recording")
	if got, want := sample.String(), "{ rows?: { id?: number; note?: any }[]; none?: any[] }"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for name, derived := range map[string]*Shape{
		"member": sample.Member("rows").Items().Member("id"), "join": Join(OfLiteral(literal), sample).Member("none"),
		"only": Join(sample, Of(String)).Only(String), "cut": sample.Cut(0), "without": sample.Without("none"),
		"overlay": Overlay(Of(Object), sample), "narrow": Narrow(sample, OfLiteral(literal)), "detached": sample.Detached(), "forget": sample.Forget("id"),
	} {
		if derived.Origin() != "a recording" || derived.Sure() != nil {
			t.Errorf("%s: %s is taken to be sure", name, derived)
		}
	}
	sure := ObjectOf(Closed, Field{Name: "count", Shape: Of(Number)}, Field{Name: "reply"})
	both := WithSamples(sure, ObjectOf(Closed, Field{Name: "count", Shape: Of(Number)}, Field{Name: "reply", Shape: OfLiteral(literal)}), "a recording")
	if both.IsSample() || !Equal(both.Member("reply"), sample) || !Equal(both.Sure(), sure) {
		t.Errorf("got %s, of which %s is sure", both, both.Sure())
	}
}
