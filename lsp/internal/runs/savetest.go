package runs

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"

	"bgltools/analysis/boardtests/save"
	"bgltools/analysis/edit"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/server"
	"bgltools/schema"
	"bgltools/schema/lists"
	"bgltools/schema/testfile"
)

// saveCommands offers to save the last run of a board, if that makes a case.
func (m *manager) saveCommands(path string) []protocol.Command {
	last := lists.Find(m.kept.newestFirst(), func(r *run) bool { return r.path == path && r.saveRefusal() == nil })
	if last == nil {
		return nil
	}
	return []protocol.Command{server.Command("Save the last run as a test", custom.CommandSaveTest, custom.SaveTest{Run: last.id})}
}

func (m *manager) saveTest(ctx context.Context, v *server.View, params *custom.SaveTest) (*custom.TestSelection, error) {
	r := m.kept.find(params.Run)
	if r == nil {
		return nil, server.Refusal(errForgotten)
	}
	if err := r.saveRefusal(); err != nil {
		return nil, server.Refusal(err)
	}
	r.saving.Lock()
	defer r.saving.Unlock()
	if r.savedAs != nil && params.Name == "" { // As after a double click.
		m.Show(protocol.MessageTypeInfo, fmt.Sprintf("That run is saved already, as the case %q.", r.savedAs.Cases[0]))
		return r.savedAs, nil
	}
	plan, err := save.NewPlan(v.Snapshot, r.outcome.Load().Case, params.Name)
	if err == nil {
		err = writeCase(ctx, v, plan)
	}
	if err != nil {
		return nil, server.Refusal(err)
	}
	doc := schema.Parse(plan.Doc.Location, edit.Apply(plan.Doc.Text, plan.Edits))
	cases, saved := testfile.Read(doc).Cases, &custom.TestSelection{URI: v.URI(doc.Location), Cases: []string{plan.Name}}
	r.savedAs = saved
	name := v.Range(doc, cases[len(cases)-1].Source.Get("name").Span())
	m.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: saved.URI, TakeFocus: new(true), Selection: &protocol.Range{Start: name.Start, End: name.Start}})
	_, err = m.tests.Start(ctx, m.View(), saved)
	return saved, err
}

// saveRefusal says why the run makes no case, or is nil.
func (r *run) saveRefusal() error {
	switch outcome := r.outcome.Load(); {
	case outcome == nil:
		return errors.New("the run has not ended: stop it at a prompt, or let it finish")
	case outcome.Case == nil:
		return errors.New("only a whole run of a board, without the debugger or Go on, can be saved as a test")
	case outcome.Case.Refusal != "":
		return errors.New("the run cannot be saved as a test: " + outcome.Case.Refusal)
	case !r.argument.URI.IsFile():
		return errors.New("save the board first, since its tests go beside it")
	}
	return nil
}

// writeCase edits a test file that is open through the editor, which may have unsaved text.
func writeCase(ctx context.Context, v *server.View, plan *save.Plan) error {
	if err := plan.WriteTraffic(); err != nil {
		return err
	}
	if v.Document(plan.Doc.Location) == nil {
		return plan.WriteCase()
	}
	return v.Server.ApplyEdit(ctx, v.WorkspaceEdit(map[*schema.Document][]edit.Edit{plan.Doc: plan.Edits}))
}
