package runs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/runs/history"
	"bgltools/lsp/internal/server"
	"bgltools/schema"
	"bgltools/schema/lists"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// What one reply holds. The sizes are the bytes of one section.
const (
	listedVisits = 200
	sectionSize  = 256 << 10
	tracedVisits = 2_000
	tracedSize   = 2 << 10
)

// findVisit returns no visit if the run does not have it.
func (m *manager) findVisit(v *server.View, params *custom.VisitParams) (*run, *history.Visit, error) {
	r := m.kept.find(params.Run)
	if r == nil {
		return nil, nil, errForgotten
	}
	if params.Node == nil {
		return r, r.history.Visit(params.Visit), nil
	}
	if doc := v.Board(v.Path(params.Node.URI)); doc != nil && doc.FindGraph(params.Node.Graph) != nil {
		return r, r.history.Last(doc.FindGraph(params.Node.Graph).NameOf(params.Node.ID)), nil
	}
	return r, nil, nil
}

func (m *manager) describeVisit(_ context.Context, v *server.View, params *custom.VisitParams) (*custom.VisitDetails, error) {
	r, visit, err := m.findVisit(v, params)
	if err != nil {
		return nil, server.Refusal(err)
	}
	details, viewer := &custom.VisitDetails{Note: r.history.Dropped()}, r.history.Viewer()
	if visit == nil {
		return details, nil
	}
	details.Visit = new(r.describe(viewer, visit, sectionSize))
	if caller := r.history.Visit(visit.Caller); caller != nil {
		details.Caller = new(r.describe(viewer, caller, 0))
	}
	others := r.history.Visits(visit.IsOfSameNode)
	own := slices.IndexFunc(others, func(other *history.Visit) bool { return other.Number == visit.Number })
	others = others[max(0, min(own-listedVisits/2, len(others)-listedVisits)):]
	details.Others = r.describeEach(viewer, others[:min(len(others), listedVisits)], 0)
	within := r.history.Visits(func(other *history.Visit) bool { return other.Caller == visit.Number })
	details.Within = r.describeEach(viewer, within[:min(len(within), listedVisits)], 0)
	if len(within) > listedVisits {
		details.Note = strings.TrimSpace(fmt.Sprintf("Of the %d visits within it, the first %d are listed. %s", len(within), listedVisits, details.Note))
	}
	return details, nil
}

func (m *manager) describeTrace(_ context.Context, _ *server.View, params *custom.TraceParams) (*custom.Trace, error) {
	r := m.kept.find(params.Run)
	if r == nil {
		return nil, server.Refusal(errForgotten)
	}
	trace, visits := &custom.Trace{Note: r.history.Dropped()}, r.history.Visits(func(*history.Visit) bool { return true })
	if len(visits) > tracedVisits {
		visits, trace.Note = visits[len(visits)-tracedVisits:], strings.TrimSpace(fmt.Sprintf("The last %d visits are listed. %s", tracedVisits, trace.Note))
	}
	trace.Visits = r.describeEach(r.history.Viewer(), visits, tracedSize)
	return trace, nil
}

func (r *run) describeEach(viewer *history.Viewer, visits []*history.Visit, size int) []custom.Visit {
	return lists.Map(visits, func(visit *history.Visit) custom.Visit { return r.describe(viewer, visit, size) })
}

// describe abridges each section to a size, and leaves them out for 0.
func (r *run) describe(viewer *history.Viewer, visit *history.Visit, size int) custom.Visit {
	described := custom.Visit{At: viewer.At(visit), Number: visit.Number, Item: visit.Item, Time: timeOf(visit), Failed: visit.Failed}
	if described.Preview = history.Preview(viewer.Section(visit, history.Results)); described.Preview == "" {
		described.Preview = history.Preview(viewer.Section(visit, history.Inputs))
	}
	if size == 0 {
		return described
	}
	for name, values := range viewer.Sections(visit).All() {
		text, isAbridged := history.Text(values, size)
		described.Sections = append(described.Sections, custom.Section{Name: name, JSON: text, Abridged: isAbridged})
	}
	if visit.Repeatable {
		described.Again = new(r.repeatCommand(visit))
	}
	return described
}

func timeOf(visit *history.Visit) string {
	switch ms := visit.Milliseconds; {
	case ms == nil:
		return ""
	case *ms < 10:
		return fmt.Sprintf("%.1f ms", *ms)
	case *ms < 1000:
		return fmt.Sprintf("%.0f ms", *ms)
	default:
		return fmt.Sprintf("%.1f s", *ms/1000)
	}
}

func (r *run) repeatCommand(visit *history.Visit) protocol.Command {
	title := fmt.Sprintf("Run node %q again", printable.Line(visit.Node.ID))
	return server.Command(title, custom.CommandRunNode, custom.Argument{URI: r.argument.URI, Run: r.id, Visit: visit.Number, Detach: true})
}

// visitCommands returns what any client can do with the last visit of the node at an offset.
func (m *manager) visitCommands(graph *schema.Graph, offset int) []protocol.Command {
	node := nodeAt(graph, offset)
	if node == nil {
		return nil
	}
	r, visit := m.kept.lastVisit(graph.NameOf(node.ID))
	if visit == nil {
		return nil
	}
	title := fmt.Sprintf("Show the last values of %q", printable.Line(node.ID))
	commands := []protocol.Command{server.Command(title, custom.CommandOpenVisit, custom.VisitParams{Run: r.id, Visit: visit.Number})}
	if visit.Repeatable {
		commands = append(commands, r.repeatCommand(visit))
	}
	return commands
}

func (m *manager) openVisit(ctx context.Context, v *server.View, params *custom.VisitParams) (any, error) {
	r, visit, err := m.findVisit(v, params)
	if err == nil && visit == nil {
		err = errors.New("the values of that visit are not kept")
	}
	if err != nil {
		return nil, server.Refusal(err)
	}
	document, err := r.visitDocument(visit)
	if err != nil {
		return nil, server.Refusal(fmt.Errorf("the values cannot be written to a file: %w", err))
	}
	if !m.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: document, TakeFocus: new(true)}) {
		m.Show(protocol.MessageTypeInfo, "The values are in "+v.Path(document))
	}
	return nil, nil
}

func (r *run) visitDocument(visit *history.Visit) (uri.URI, error) {
	return r.server.documents.write(r.id, fmt.Sprintf("visit-%d", visit.Number), func() value.Value { return r.history.Viewer().Whole(visit) })
}
