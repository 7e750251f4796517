package suite

import (
	"context"
	"fmt"
	"slices"

	"bgltools/analysis/boardtests/save"
	"bgltools/runtime/host/har"
)

// record runs a task's one case, and adds what it sent to its recording. It returns nil if the case was interrupted.
func (r *run) record(ctx context.Context, t *task) (result *Result) {
	r.mutex.Lock()
	blocked := t.file.Blocked()
	r.mutex.Unlock()
	if blocked { // The replies could not be saved, so no request is sent.
		return nil
	}
	r.runCases(ctx, t, r.Record, func(live *Result) { result = live })
	anew := result != nil && result.NeedsLive
	if anew {
		grants := *r.Record
		grants.Anew, result = true, nil
		r.runCases(ctx, t, &grants, func(live *Result) { result = live })
	}
	if result == nil {
		return nil
	}
	passedLive := result.Passed()
	entries := result.Sent
	if !result.Passed() && !r.isFilledIn(result) {
		// A refused key or an outage is not recorded, or every replay would repeat it.
		entries = slices.DeleteFunc(slices.Clone(entries), func(e har.Entry) bool { return e.Transient })
	}
	if len(entries) < len(result.Sent) { // Outputs that came from such a reply must not replace the expected ones.
		for i := range result.Failures {
			result.Failures[i].Outputs = ""
		}
	}
	if len(entries) > 0 {
		path := result.Case.Replay
		if err := save.AddEntries(path, entries); err != nil {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			t.file.Problems = append(t.file.Problems, fmt.Errorf("cannot write the recording %s: %w", path, err))
			return nil
		}
	}
	// The verdict that counts is the replay's, in which credentials are hidden: that is what later runs will see.
	if result.EndedWell && len(entries) > 0 && len(entries) == len(result.Sent) {
		r.runCases(ctx, t, nil, func(replayed *Result) { result = replayed })
	}
	if ctx.Err() != nil {
		return nil
	}
	if anew && passedLive && !result.Passed() {
		result.Failures[0].Message += "\nIt passed live, and the recording's earlier replies differ from those. Give the case a \"replay\" of its own."
	}
	result.Recorded, result.RecordedAnew, result.Sent = len(entries), anew, nil
	return result
}
