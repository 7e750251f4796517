package job

import (
	"fmt"
	"path/filepath"
	"slices"

	"bgltools/lsp/internal/custom"
	"bgltools/runtime"
	"bgltools/runtime/session"
	"bgltools/schema/lists"
	"bgltools/schema/words"
)

func endOf(end runtime.End) custom.Event { return eventOf(session.Result{End: end}) }

func eventOf(result session.Result) custom.Event {
	return custom.Event{
		Kind: custom.EventEnd, Reason: string(result.Reason), Message: result.Message, Summary: result.Summary(filepath.Base), Rejected: result.RejectedSecrets,
	}
}

// end returns the last event of a run.
func (c *child) end(result session.Result) custom.Event {
	end := eventOf(result)
	if result.Reason == runtime.Failed && len(result.Trace) > 0 {
		end.At = c.at(result.Trace[0])
		// The author starts from their own node, not from a line deep in a kit.
		own := result
		own.Trace = result.Trace[max(0, slices.IndexFunc(result.Trace, func(at runtime.Place) bool { return at.Graph.Doc.Location == c.request.Path })):]
		end.Summary = own.Summary(filepath.Base)
	}
	for _, remark := range slices.Concat(failurePath(result), result.Explain(filepath.Base)) {
		step := custom.Step{Text: remark.Text, Indent: remark.Indent}
		for _, at := range []runtime.Place{remark.Place, remark.Cause} {
			if at.Node != nil {
				step.Links = append(step.Links, custom.Link{At: c.at(at), Text: session.Name(at, filepath.Base)})
			}
		}
		end.Steps = append(end.Steps, step)
	}
	stalls := result.Stuck()
	for _, stall := range stalls[:min(len(stalls), burst)] {
		end.Stalled = append(end.Stalled, custom.Stalled{At: c.at(stall.Place), WaitingFor: stall.WaitingFor})
	}
	return end
}

// Explanation returns the steps of a run's last event, to be shown as text.
func Explanation(end custom.Event) session.Remarks {
	return lists.Map(end.Steps, func(step custom.Step) session.Remark { return session.Remark{Indent: step.Indent, Text: step.Text} })
}

// failurePath returns a line for each node from the top board down to the one that failed, if that is in a called board.
// A node that a recursion repeats has one line.
func failurePath(result session.Result) (path []session.Remark) {
	if result.Reason != runtime.Failed || len(result.Trace) < 2 {
		return nil
	}
	const deepestIndent = 4
	seen := map[nodeKey]bool{}
	for i, at := range slices.Backward(result.Trace) {
		key, ending := nodeKey{at.Node.Source, at.ID()}, " called:"
		if i == 0 {
			ending = " failed."
		} else if seen[key] {
			continue
		}
		if at.Item.Depth > 0 && at.Item.Depth == len(at.Path)-1 {
			ending = fmt.Sprintf(", for item %d,%s", at.Item.Index, ending)
		}
		seen[key] = true
		path = append(path, session.Remark{Place: at, Indent: min(len(path), deepestIndent), Text: session.Name(at, filepath.Base) + ending})
	}
	return path
}

// markFailure marks each node on the way to a failure, and links it to the others.
func (c *child) markFailure(result session.Result) {
	related := c.related(failurePath(result))
	for _, at := range slices.Backward(result.Trace) {
		mark := &c.record(at).mark
		mark.Failure, mark.Related = fmt.Sprintf("in the last run, node %s failed: %s", session.Titled(at), result.Message), related
		if cause := result.Trace[0]; len(cause.Path) != len(at.Path) {
			mark.Failure = fmt.Sprintf("in the last run, node %s failed, since %s failed within it: %s", session.Titled(at), session.Titled(cause), result.Message)
		} else {
			mark.Code = result.Code
		}
	}
}

// markStalls marks each stalled node, and links it to the steps from there back to the cause.
func (c *child) markStalls(result session.Result) {
	for _, stall := range result.Stuck() {
		c.record(stall.Place).mark.Stall = fmt.Sprintf("in the last run, node %s was woken but never ran: it waited for %s", session.Titled(stall.Place), words.QuotedList(stall.WaitingFor))
	}
	for _, waits := range result.Explanations {
		for i, wait := range waits {
			mark := &c.record(wait.Place).mark
			if mark.Stall == "" || len(wait.Path) > 1 {
				continue
			}
			remarks := session.ExplainStall(waits[i:], filepath.Base)
			if cause := remarks[len(remarks)-1].Cause; cause.Node != nil {
				remarks = append(remarks, session.Remark{Place: cause, Text: fmt.Sprintf("The stall begins at %s.", session.Titled(cause))})
			}
			mark.Related = c.related(remarks)
		}
	}
}

func (c *child) related(remarks []session.Remark) (related []Related) {
	const most = 20
	for _, remark := range remarks[:min(len(remarks), most)] {
		if record := c.record(remark.Place); record.location != nil {
			related = append(related, Related{record.doc.Location, record.mark.Pointer, remark.Text})
		}
	}
	return related
}
