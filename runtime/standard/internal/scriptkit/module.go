package scriptkit

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/script"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

func runModule() *component.Definition {
	return &component.Definition{
		Name: "runModule",
		Doc: "Calls the default export of one of the board's `modules`, and gives the properties of its value. " +
			"The module may import other modules, and the capabilities `@fetch`, `@secrets`, `@invoke`, `@output` and `@describe`. " +
			"A promise that is rejected and never handled fails the node, and so does a timer that would have called a capability after the function returned.",
		Ports: component.Ports{
			Inputs: []component.Port{
				{Name: "$module", Type: component.String, Accepts: component.String, Required: true, Holds: component.ModuleID, Doc: "The module's id."},
				schemaPort("$inputSchema", "Declares the inputs that the module takes."),
				schemaPort("$outputSchema", "Declares the outputs."),
			},
			OpenInputs: "form the function's argument",
			// A module's "describe" export may declare other ports, and only running it would tell.
			OtherOutputs: component.AnyOthers,
			Code:         &component.Code{Port: "$module", Withheld: []string{"$module"}, Inflates: true, Spread: true},
		},
		DescribeMain: describeMain,
		Refine: func(site component.Site, ports *component.Ports) {
			declareInputs(ports, component.Declared(component.Fixed(site, "$inputSchema")))
			ports.Outputs = component.Declared(component.Fixed(site, "$outputSchema"))
		},
		Changes: func(graph *schema.Graph, site component.Site) bool {
			// A module reaches the outside only through what it imports.
			module, _ := graph.FindModule(component.Fixed(site, "$module").Str())
			return module == nil || strings.Contains(module.Get("code").Str(), "import")
		},
		Run: func(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
			id, ok := inputs.Get("$module").(string)
			if !ok {
				return nil, errors.New(`it was given no module: wire or configure "$module", as a module's id`)
			}
			returned, err := callModule(ctx, call, id, "default", inputs.Without("$module"))
			if err != nil {
				return nil, failure(err)
			}
			return spread(returned)
		},
	}
}

// callModule calls an export of a module of the call's board.
func callModule(ctx context.Context, call component.Call, id, export string, argument value.Value) (value.Value, error) {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	run := &moduleRun{call: call, end: end, homes: map[string]home{}, prefixes: map[*schema.Document]string{}}
	source, err := run.source(home{graph: call.Graph()}, id)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(source.Code) == "" {
		return nil, fmt.Errorf("the module %q has no code", id)
	}
	run.prefixes[run.homes[id].graph.Doc] = ""
	module := script.Module{Source: source, Import: run.importModule, Capability: run.useCapability, Inflate: call.Store().Inflate, Host: call}
	return module.Call(ctx, export, argument)
}

// moduleRun serves one call of a module.
type moduleRun struct {
	call component.Call
	// end stops the module with an error that its code cannot catch.
	end context.CancelCauseFunc
	// homes has each module that was loaded, by its name in the sandbox.
	homes map[string]home
	// prefixes keeps the first prefix of each file, so that a module has one instance however it is reached.
	prefixes map[*schema.Document]string
}

func (r *moduleRun) endIfFatal(err error) {
	if isFatal(err) {
		r.end(err)
	}
}

func isFatal(err error) bool {
	var fatal *component.Fatal
	return errors.As(err, &fatal)
}

// home is where a module's imports are looked up.
type home struct {
	graph *schema.Graph
	// prefix begins the names of its modules: the aliases that lead to it, each with a slash.
	prefix string
}

func (r *moduleRun) source(in home, id string) (script.Source, error) {
	module, _ := in.graph.FindModule(id)
	if module == nil {
		return script.Source{}, fmt.Errorf("the board has no module %q%s", id, words.Hint(id, in.graph.ModuleNames()))
	}
	r.homes[in.prefix+id] = in
	return script.Source{Name: in.prefix + id, Code: module.Get("code").Str()}, nil
}

func (r *moduleRun) importModule(ctx context.Context, importer, specifier string) (script.Source, error) {
	in := r.homes[importer]
	alias, id := in.graph.ImportTarget(specifier)
	if alias != "" {
		imported, owner := in.graph.FindImport(alias)
		if imported == nil {
			return script.Source{}, fmt.Errorf(`the board's "imports" has no alias %q%s`, alias, words.Hint(alias, in.graph.ImportAliases()))
		}
		var err error
		if in, err = r.loadImport(ctx, owner, imported.Get("url").Str(), in.prefix+alias+"/"); err != nil {
			return script.Source{}, err
		}
		_, id = in.graph.ImportTarget(id)
	}
	return r.source(in, id)
}

func (r *moduleRun) loadImport(ctx context.Context, owner *schema.Graph, url, prefix string) (home, error) {
	board, err := r.call.Within(owner).Load(ctx, url)
	if err != nil {
		r.endIfFatal(err)
		return home{}, err
	}
	file := board.Graph.Doc
	if _, seen := r.prefixes[file]; !seen {
		r.prefixes[file] = prefix
		if loader.IsRemote(file.Location) {
			r.admitRemote(board.Graph)
		}
	}
	return home{graph: board.Graph, prefix: r.prefixes[file]}, nil
}

// admitRemote holds the capabilities to what a remote board may do. Its code
// shares the sandbox, so it can see and forge the calls of every other module.
func (r *moduleRun) admitRemote(board *schema.Graph) {
	own := r.call.Graph()
	r.call = r.call.Within(board)
	if loader.IsRemote(own.Doc.Location) {
		r.call = r.call.Within(own)
	}
}
