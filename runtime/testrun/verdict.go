package testrun

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/runtime"
	"bgltools/runtime/host/apikey"
	"bgltools/runtime/host/har"
	"bgltools/runtime/loader"
	"bgltools/runtime/session"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/testfile"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// Verdict is how a case went. Secrets are masked in it.
type Verdict struct {
	Failures []Failure `json:",omitempty"`
	// EndedWell is set if the run ended as the case expects, whatever it gave.
	EndedWell bool `json:",omitempty"`
	// Stalled is set if a stall kept the run from giving any output.
	Stalled bool `json:",omitempty"`
	// Mistaken is set if the run showed a mistake in the test file or its recording.
	Mistaken bool `json:",omitempty"`
	// NeedsLive is set if a request was not sent, since it needs a credential that the recording hides.
	NeedsLive bool `json:",omitempty"`
	Seconds   float64
	Coverage  []Counts `json:",omitempty"`
	// Used lists the recording's entries that answered, and Sent those that it lacked.
	Used []int       `json:",omitempty"`
	Sent []har.Entry `json:",omitempty"`
}

// Failure is one expectation that was not met.
type Failure struct {
	// Span is its place in the test file.
	Span    jsontree.Span
	Message string
	// Outputs, the JSON of those that the run gave, is set if they are what differs.
	Outputs string `json:",omitempty"`
}

// Passed reports whether every expectation was met.
func (v *Verdict) Passed() bool { return len(v.Failures) == 0 }

// Message gives all the failures, one below the other.
func (v *Verdict) Message() string {
	messages := lists.Map(v.Failures, func(failure Failure) string { return failure.Message })
	return strings.Join(messages, "\n")
}

func (v *Verdict) fail(at *jsontree.Node, message string) *Failure {
	v.Failures = append(v.Failures, Failure{Span: at.Extent(), Message: sendable(message)})
	return &v.Failures[len(v.Failures)-1]
}

// failed returns the verdict on a case that could not be run to its end.
func failed(c *testfile.Case, message string) *Verdict {
	v := &Verdict{}
	v.fail(c.Source.Get("name"), message)
	return v
}

// Judge holds the case's run against what it expects. ctx bounds the assertions.
func (c *Case) Judge(ctx context.Context, s *session.Session, result session.Result) *Verdict {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	v := &Verdict{Coverage: c.coverage.list(), Used: c.player.Used()}
	v.Stalled = result.MissedOutput || len(c.outputs) == 0 && len(result.Explanations) > 0
	if c.player.Records { // A replay will have "***" for the credentials in the replies.
		c.outputs = c.player.AsReplayed(c.outputs).([]value.Value)
	}
	c.judgeNames(v)
	c.judgeEnd(v, result)
	if v.EndedWell {
		c.judgeOutputs(v)
		c.judgeVisits(v)
		c.judgeAssertions(ctx, v, s)
	}
	if !v.Passed() {
		v.Failures[0].Message += sendable(result.Explain(c.fileName).Indented(""))
	}
	return v
}

func (c *Case) judgeNames(v *Verdict) {
	for name, node := range c.nodes {
		if node.sought && !node.found {
			v.Mistaken = true
			v.fail(node.key, fmt.Sprintf("%q names no node of the board that was called", name))
		}
	}
	slices.SortFunc(v.Failures, func(a, b Failure) int { return a.Span.Start - b.Span.Start })
}

func (c *Case) judgeEnd(v *Verdict, result session.Result) {
	expect, at := c.source.Expect, c.source.Source.Get("expect").Get("end")
	summary := strings.ReplaceAll(result.Summary(c.fileName), filepath.Dir(c.file.Doc.Location)+string(filepath.Separator), "")
	switch {
	case c.player.Failed(), expect.End == string(runtime.Done) && result.Reason != runtime.Done:
		v.fail(c.source.Source.Get("name"), summary+c.limit(result.Reason))
	case expect.End != string(result.Reason):
		if at == nil {
			at = expect.Error
		}
		v.fail(at, fmt.Sprintf("The run should end as %q, and ended as %q. %s", expect.End, result.Reason, summary))
	case !strings.Contains(result.Message, expect.Error.Str()):
		v.fail(expect.Error, fmt.Sprintf("The error should hold %q. %s", expect.Error.Str(), summary))
	case result.MissedOutput && expect.Outputs == nil:
		v.fail(c.source.Source.Get("name"), `The board reached no output. If that is meant, expect "outputs": [].`)
	default:
		v.EndedWell = !v.Mistaken
	}
}

// limit names the key of the test file that bears on an end.
func (c *Case) limit(reason runtime.Reason) string {
	switch reason {
	case runtime.StepLimit:
		return fmt.Sprintf(` The case's "maxSteps" is %d.`, c.source.MaxSteps)
	case runtime.TimedOut:
		return fmt.Sprintf(` The case's "timeout" is %s.`, c.source.Timeout)
	case runtime.Waiting:
		return ` Add an answer to "inputs", or expect "end": "waiting".`
	}
	return ""
}

func (c *Case) judgeOutputs(v *Verdict) {
	expected := c.source.Expect.Outputs
	if expected == nil {
		return
	}
	if want := expected.Value(); !value.Equal(want, c.outputs) {
		v.fail(expected, describeDifferences(want, c.outputs)).Outputs = strings.ToValidUTF8(value.JSON(c.outputs), "\uFFFD")
	}
}

func (c *Case) judgeVisits(v *Verdict) {
	for count := range c.source.Expect.Visits.EachMember() {
		id := count.Key
		if want, _ := testfile.Count(count); c.nodes[id].visits != want {
			v.fail(count, fmt.Sprintf("%q had %s, not %d.", id, words.Count(c.nodes[id].visits, "visit"), want))
		}
	}
}

// fileName names a board's file as the test file would.
func (c *Case) fileName(location string) string {
	if loader.IsRemote(location) {
		return location
	}
	return loader.PathFrom(filepath.Dir(c.file.Doc.Location), location)
}

// sendable returns a message with no API key, and in the valid UTF-8 that the protocol between processes needs.
func sendable(message string) string { return strings.ToValidUTF8(apikey.Hide(message), "\uFFFD") }
