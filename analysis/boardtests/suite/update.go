package suite

import (
	"errors"
	"fmt"
	"slices"

	"bgltools/analysis/edit"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/testrun"
	"bgltools/schema/jsontree"
)

func differsInOutputs(f testrun.Failure) bool { return f.Outputs != "" }

// isFilledIn reports whether a case lists no outputs yet, and passes once Update has written them.
func (r *run) isFilledIn(result *Result) bool {
	return r.Update && len(result.Failures) == 1 && differsInOutputs(result.Failures[0]) && len(result.Case.Expect.Outputs.Items()) == 0
}

// takeUpdate turns a difference in the outputs into a change to the file. Only a run that ended as expected has one.
// A run that stalled with no output is left out: its empty outputs would replace the expected ones, and the case would pass.
func (r *Result) takeUpdate() {
	if i := slices.IndexFunc(r.Failures, differsInOutputs); i >= 0 && !r.Stalled {
		r.Updated = r.Failures[i].Outputs
		r.Failures = slices.Delete(r.Failures, i, i+1)
	}
}

func (f *File) writeUpdates() {
	var edits []edit.Edit
	for _, result := range f.Results {
		if result.Updated == "" {
			continue
		}
		outputs, err := jsontree.Decode(result.Updated)
		if err != nil {
			f.Problems = append(f.Problems, fmt.Errorf("cannot write the outputs of %q: %w", result.Case.Name, err))
			continue
		}
		edits = append(edits, edit.Update(f.Doc.Text, result.Case.Expect.Outputs, outputs)...)
	}
	if len(edits) == 0 {
		return
	}
	updated := edit.Apply(f.Doc.Text, edits)
	err := disk.Rewrite(f.Path, func(text string) (string, error) {
		if text != f.Doc.Text {
			return "", errors.New("it has unsaved changes, or was changed while its cases ran")
		}
		_, err := jsontree.Decode(updated) // An output may pass a limit of the parser.
		return updated, err
	})
	if err != nil {
		f.Problems = append(f.Problems, fmt.Errorf("cannot update %s: %w", f.Path, err))
		return
	}
	f.updated = updated
}
