package analysis

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/value"
)

// observed is what one run did in its top board.
type observed struct {
	reason  runtime.Reason
	visits  []string
	outputs []string
	// given holds "node.port" for each result that could travel on a wire.
	given map[string]bool
}

func observe(board *schema.Graph, label string, invoke bool, answer *value.Object) observed {
	o, steps := observed{given: map[string]bool{}}, 60
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	runner := runtime.Runner{
		Start: label, MaxSteps: &steps,
		OnInput: func(context.Context, runtime.Place, *value.Object) (*value.Object, error) { return answer, nil },
		OnOutput: func(at runtime.Place, values, _ *value.Object) {
			o.outputs = append(o.outputs, at.ID()+value.JSON(values))
		},
		OnVisit: func(at runtime.Place) {
			if len(at.Path) == 1 {
				o.visits = append(o.visits, at.ID())
			}
		},
		Around: func(_ context.Context, at *runtime.Visit, next func() *value.Object) *value.Object {
			results := next()
			// A loop can double a value in each round.
			if len(value.JSON(results)) > 10_000 {
				cancel()
			}
			for port, v := range results.All() {
				if len(at.Path) == 1 && v != nil {
					o.given[at.ID()+"."+port] = true
				}
			}
			return results
		},
	}
	if invoke {
		o.reason = runner.Invoke(ctx, board, answer).Reason
	} else {
		o.reason = runner.Run(ctx, board).Reason
	}
	return o
}

func (m boardMaker) answer() *value.Object {
	answer := value.NewObject(0)
	for _, port := range append([]string{"text", "raw"}, randomPorts...) {
		if !m.oneIn(4) {
			answer.Set(port, pick[value.Value](m, 1.0, 0.0))
		}
	}
	return answer
}

// TestFindingsAreTrueOfRuns holds what the rules claim against the runtime.
func TestFindingsAreTrueOfRuns(t *testing.T) {
	tested := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		m := boardMaker{t, false}
		m.sloppy = m.oneIn(4)
		doc := parse(m.text(m.board()))
		findings := findingsWith(t, NewChecker(memory{}, Options{}), doc)
		answer := m.answer()
		for _, label := range randomLabels {
			run, invoked := observe(doc.Board, label, false, answer), observe(doc.Board, label, true, answer)
			for _, f := range findings {
				if f.Graph != doc.Board {
					continue
				}
				if tested[f.Rule]++; contradicts(doc, f, run, invoked) {
					t.Fatalf("%s at %s: %s\nbut under %q, given %s: %+v\n%s", f.Rule, f.Pointer, f.Message, label, value.JSON(answer), run, doc.Text)
				}
			}
		}
	})
	for _, rule := range []string{"never-runs", "start-tag-missing", "star-wire", "unknown-port", "endless-loop", "output-shadowed", "needs-constant"} {
		if tested[rule] == 0 && !t.Failed() {
			t.Errorf("no random board had a finding of %s", rule)
		}
	}
}

func contradicts(doc *schema.Document, f Finding, run, invoked observed) bool {
	ran := func(id string) bool { return slices.Contains(run.visits, id) }
	for _, related := range f.Related {
		if strings.Contains(related.Message, "never runs") && ran(doc.Root.Around(related.Span).Text) {
			return true
		}
	}
	switch f.Rule {
	case "never-runs", "start-tag-missing", "star-wire":
		return ran(f.Node)
	case "no-entry-point":
		return len(run.visits) > 0
	case "unknown-port":
		return run.given[f.Node+"."+doc.Root.Find(f.Pointer).Text] || f.Severity == Error && ran(f.OtherNode)
	case "output-shadowed":
		return slices.Contains(invoked.visits, f.Node)
	case "endless-loop":
		// A run has reached the loop once it has been all the way round.
		reached := true
		for _, node := range doc.Board.Nodes {
			reached = reached && (ran(node.ID) || !strings.Contains(f.Message, strconv.Quote(node.ID)))
		}
		return reached && run.reason == runtime.Done
	}
	return false
}
