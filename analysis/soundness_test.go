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

// trial is a finding, with what one answer made of its board under one label.
type trial struct {
	Finding
	doc          *schema.Document
	run, invoked observed
}

func (o observed) count(id string) (visits int) {
	for _, visited := range o.visits {
		if visited == id {
			visits++
		}
	}
	return visits
}

func (t trial) ran(id string) bool { return t.run.count(id) > 0 }

// claims hold what each rule says of a run. One applies only where that run could have proved it wrong.
var claims = map[string]func(t trial) (applies, holds bool){
	"never-runs":        neverRuns,
	"start-tag-missing": neverRuns,
	"star-wire":         neverRuns,
	"exclusive-ports":   neverRuns,
	"no-entry-point":    func(t trial) (bool, bool) { return true, len(t.run.visits) == 0 },
	"unknown-port": func(t trial) (bool, bool) {
		wire := t.doc.Root.Find(strings.TrimSuffix(t.Pointer, "/out"))
		return t.ran(t.Node) && wire.Get("out") != nil, !t.run.given[t.Node+"."+wire.Get("out").Str()] && (t.Severity != Error || !t.ran(t.OtherNode))
	},
	"output-shadowed": func(t trial) (bool, bool) { return t.ran(t.Node), t.invoked.count(t.Node) == 0 },
	// The finding does not say under which label the node starves.
	"needs-constant": func(t trial) (bool, bool) {
		return t.ran(t.Node) && len(runtime.EntryPoints(t.doc.Board).Labels) == 1, t.run.count(t.Node) == 1
	},
	"late-wire": func(t trial) (bool, bool) {
		return t.ran(t.Node) && t.ran(t.OtherNode), slices.Index(t.run.visits, t.Node) < slices.Index(t.run.visits, t.OtherNode)
	},
	"competing-wires": func(t trial) (bool, bool) {
		out := t.doc.Root.Find(strings.TrimSuffix(t.Pointer, "/in")).Get("out")
		return t.run.reason == runtime.Done, t.run.given[t.OtherNode+"."+out.Str()]
	},
	// A run has reached the loop once it has been all the way round.
	"endless-loop": func(t trial) (bool, bool) {
		return !slices.ContainsFunc(t.doc.Board.Nodes, func(node schema.Node) bool {
			return !t.ran(node.ID) && strings.Contains(t.Message, strconv.Quote(node.ID))
		}), t.run.reason != runtime.Done
	},
}

func neverRuns(t trial) (applies, holds bool) { return len(t.run.visits) > 0, !t.ran(t.Node) }

// TestFindingsAreTrueOfRuns holds what the rules claim against the runtime.
func TestFindingsAreTrueOfRuns(t *testing.T) {
	tested := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		m := boardMaker{t, false}
		m.sloppy = m.oneIn(4)
		board := m.board()
		if m.oneIn(2) {
			board = m.pipeline()
		}
		doc := parse(m.text(board))
		findings := slices.DeleteFunc(findingsWith(t, NewChecker(memory{}, Options{}), doc), func(f Finding) bool { return f.Graph != doc.Board })
		answer := m.answer()
		for _, label := range randomLabels {
			run, invoked := observe(doc.Board, label, false, answer), observe(doc.Board, label, true, answer)
			for _, f := range findings {
				wrong := slices.ContainsFunc(f.Related, func(related Related) bool {
					return strings.Contains(related.Message, "never runs") && run.count(doc.Root.Around(related.Span).Text()) > 0
				})
				if claim := claims[f.Rule]; claim != nil {
					if applies, holds := claim(trial{f, doc, run, invoked}); applies {
						tested[f.Rule]++
						wrong = wrong || !holds
					}
				}
				if wrong {
					t.Fatalf("%s at %s: %s\nbut under %q, given %s: %+v\n%s", f.Rule, f.Pointer, f.Message, label, value.JSON(answer), run, doc.Text)
				}
			}
		}
	})
	for rule := range claims {
		if tested[rule] == 0 && !t.Failed() && !testing.Short() {
			t.Errorf("no random run could have proved a finding of %s wrong", rule)
		}
	}
	t.Log(tested)
}
