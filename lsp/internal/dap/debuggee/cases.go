package debuggee

import (
	"cmp"
	"strings"

	"github.com/google/go-dap"

	"bgltools/runtime"
	"bgltools/runtime/session"
	"bgltools/runtime/testrun"
)

// useCase replaces what the options say of the run with a test's case. As in bgltest, it has no grants and asks nothing.
func (d *Debuggee) useCase(options *session.Options) (err error) {
	if d.testCase, err = testrun.Prepare(options.Files, d.setup.Path, d.setup.Case); err != nil {
		return err
	}
	editor, own := *options, d.testCase.Options
	*options = own
	options.Visits, options.Waits, options.Model = editor.Visits, editor.Waits, cmp.Or(d.setup.Model, editor.Model)
	options.Components = editor.Components
	options.Emit = func(e session.Event) {
		own.Emit(e)
		editor.Emit(e)
	}
	return nil
}

// conclude prints the verdict on a test's case, and returns the exit code: bgltest's for a case, and otherwise bglrun's.
func (d *Debuggee) conclude(result session.Result) int {
	if d.testCase == nil || result.Reason == runtime.Cancelled {
		return result.ExitCode()
	}
	verdict := d.testCase.Judge(d.life, d.session, result)
	d.Verdict = verdict
	if verdict.Passed() {
		d.event("output", dap.OutputEventBody{Category: "important", Output: "The case passed.\n"})
		return 0
	}
	d.event("output", dap.OutputEventBody{Category: "important", Output: "The case failed; the debug console says why.\n"})
	d.event("output", dap.OutputEventBody{Category: "stderr", Output: "  " + strings.ReplaceAll(shownText(d.session.MaskText(verdict.Message())), "\n", "\n  ") + "\n"})
	if verdict.Mistaken {
		return 2
	}
	return 1
}
