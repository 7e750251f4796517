package runtime

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// boundPath is what the URL of a bound capability stands for.
type boundPath struct {
	from      *schema.Graph
	reference string
}

// Load implements component.Call.
func (f *frame) Load(ctx context.Context, reference value.Value) (component.Board, error) {
	capability, _ := reference.(*value.Object)
	if key, isCapability := capabilityKey(capability); isCapability {
		if key == "" {
			return component.Board{}, errors.New(`the board capability has none of "board", "url" and "path"`)
		}
		reference = capability.Get(key)
	}
	switch reference := reference.(type) {
	case string:
		graph, err := f.resolve(ctx, reference)
		return component.Board{Graph: graph}, err
	case *value.Object:
		return f.loadObject(reference)
	}
	return component.Board{}, fmt.Errorf("a board is given as a string or an object, not as a value of type %s", value.TypeName(reference))
}

func capabilityKey(object *value.Object) (key string, isCapability bool) {
	return loader.CapabilityKey(object.Text("kind"), func(key string) bool { return object.Get(key) != nil })
}

// resolve returns the board that a reference names, seen from this board.
func (f *frame) resolve(ctx context.Context, reference string) (*schema.Graph, error) {
	from := f.program
	if bound, ok := f.run.bound[reference]; ok {
		from, reference = f.run.program(bound.from), bound.reference
	} else if f.underRemote() && !f.isWritten(reference) && f.namesLocalFile(reference) {
		return nil, fmt.Errorf("a remote board cannot name the local file %q", reference)
	}
	if graph := from.resolved[reference]; graph != nil {
		return graph, nil
	}
	open := f.run.Replace.Opener(func(location string) (*schema.Document, error) { return f.open(ctx, location) })
	graph, err := loader.Resolve(open, from.graph, reference)
	if err != nil {
		return nil, err
	}
	if from.resolved == nil {
		from.resolved = map[string]*schema.Graph{}
	}
	from.resolved[reference] = graph
	return graph, nil
}

// underRemote reports whether this board or one of its callers is remote. A remote board steers all that it calls, local kits included.
func (f *frame) underRemote() bool {
	for ; f != nil; f = f.caller {
		if loader.IsRemote(f.program.graph.Doc.Location) {
			return true
		}
	}
	return false
}

func (f *frame) namesLocalFile(reference string) bool {
	location, err := loader.Locate(f.program.graph.Doc.Location, reference)
	return err == nil && !strings.HasPrefix(reference, "#") && !loader.IsRemote(location)
}

// isWritten reports whether the visited node itself holds the reference, in a
// local file. Any other could have been made up by a remote board that called this one.
func (f *frame) isWritten(reference string) bool {
	doc := f.program.graph.Doc
	holds := func(port jsontree.Node) bool {
		return slices.Contains([]string{port.Str(), port.Get("path").Str(), port.Get("url").Str()}, reference)
	}
	return !f.borrowed && !doc.Derived && !loader.IsRemote(doc.Location) &&
		(f.node.Type == reference || slices.ContainsFunc(f.node.Config.Members(), holds))
}

// open returns the document at a location, which a run loads once.
func (f *frame) open(ctx context.Context, location string) (doc *schema.Document, err error) {
	if f.run.documents[location] == nil && loader.IsRemote(location) {
		// An earlier item may load it too, or read a secret that forbids it.
		if err := f.AwaitTurn(ctx); err != nil {
			return nil, err
		}
	}
	switch doc = f.run.documents[location]; {
	case doc != nil:
	case loader.IsRemote(location):
		doc, err = f.download(ctx, location)
	case f.run.Files == nil:
		err = errors.New("this run has no access to files")
	default:
		doc, err = f.run.Files.Open(location)
	}
	if err == nil {
		f.run.documents[location], f.run.documents[doc.Location] = doc, doc // A redirect makes them differ.
	}
	return doc, err
}

func (f *frame) download(ctx context.Context, location string) (*schema.Document, error) {
	address, err := url.Parse(location)
	if err != nil {
		return nil, err
	}
	if err := f.admit(ctx, address); err != nil {
		return nil, err
	}
	reply, err := f.Fetch(ctx, &component.Request{Method: http.MethodGet, URL: address, Header: http.Header{}})
	if err != nil {
		return nil, err
	}
	if reply.Status/100 != 2 {
		return nil, fmt.Errorf("the server answered %d %s", reply.Status, reply.StatusText)
	}
	if reply.URL != nil && loader.IsRemote(reply.URL.String()) {
		if err := f.admit(ctx, reply.URL); err != nil { // A redirect may have led to another host.
			return nil, err
		}
		location = reply.URL.String()
	}
	text, err := loader.Text(reply.Body)
	return schema.Parse(location, text), err
}

func (f *frame) admit(ctx context.Context, address *url.URL) error {
	if f.run.Host == nil {
		return errNoHost
	}
	return f.hostError(ctx, f.run.Host.AdmitBoard(ctx, address))
}

// bindPaths returns values with each path capability bound to this board, so that it means the same in any other.
func (f *frame) bindPaths(values *value.Object) *value.Object {
	bound := values
	for _, member := range values.Members() {
		capability, ok := member.Value.(*value.Object)
		if !ok {
			continue
		}
		if key, _ := capabilityKey(capability); key != "path" || capability.Text("path") == "" {
			continue
		}
		if bound == values {
			bound = values.Clone()
		}
		bound.Set(member.Key, f.bindPath(capability.Text("path")))
	}
	return bound
}

func (f *frame) bindPath(path string) *value.Object {
	graph := f.program.graph
	location, err := loader.Locate(graph.Doc.Location, path)
	if err != nil {
		return value.ObjectOf("kind", "board", "url", path)
	}
	file, fragment, _ := strings.Cut(path, "#")
	if file == "" {
		// The file's URL with "#name" would mean a subgraph of its top board only.
		if target, err := loader.Resolve(nil, graph, path); err == nil && target.Doc.Derived {
			return value.ObjectOf("kind", "board", "board", f.BoardObject(component.Board{Graph: target}))
		} else if err == nil && (target.Outer.Kind != schema.Top || target.Doc != graph.Doc) {
			location, fragment = target.Doc.Location, (&url.URL{Fragment: target.Pointer()}).EscapedFragment()
		}
	}
	address := loader.URL(location)
	if fragment != "" {
		address += "#" + fragment
	}
	if _, known := f.run.bound[address]; !known && (!f.underRemote() || f.isWritten(path) || !f.namesLocalFile(path)) {
		f.run.bound[address] = boundPath{graph, path}
	}
	return value.ObjectOf("kind", "board", "url", address)
}
