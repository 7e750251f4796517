package runtime

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// standpoint is the board from which a visit names others.
type standpoint struct {
	home *program
	// borrowed is set where that is not the board of the visited node, as for a module that it imports.
	borrowed bool
	// underRemote is set if that board or one of its callers is remote. A remote board steers all that it calls, local kits included.
	underRemote bool
}

// boundPath is what the URL of a bound capability stands for.
type boundPath struct {
	from      *schema.Graph
	reference string
}

// Load implements component.Call.
func (c *call) Load(ctx context.Context, reference value.Value) (component.Board, error) {
	capability, _ := reference.(*value.Object)
	if key, isCapability := capabilityKey(capability); isCapability {
		if key == "" {
			return component.Board{}, errors.New(`the board capability has none of "board", "url" and "path"`)
		}
		reference = capability.Get(key)
	}
	switch reference := reference.(type) {
	case string:
		graph, err := c.resolve(ctx, reference)
		return component.Board{Graph: graph}, err
	case *value.Object:
		return c.run.loadObject(reference, c.home.graph)
	}
	return component.Board{}, fmt.Errorf("a board is given as a string or an object, not as a value of type %s", value.TypeName(reference))
}

func capabilityKey(object *value.Object) (key string, isCapability bool) {
	return loader.CapabilityKey(object.Text("kind"), func(key string) bool { return object.Get(key) != nil })
}

// resolve returns the board that a reference names, seen from this board.
func (c *call) resolve(ctx context.Context, reference string) (*schema.Graph, error) {
	from := c.home
	if bound, ok := c.run.bound[reference]; ok {
		from, reference = c.run.program(bound.from), bound.reference
	} else if !c.mayName(reference) {
		return nil, fmt.Errorf("a remote board cannot name the local file %q", reference)
	}
	if graph := from.resolved[reference]; graph != nil {
		return graph, nil
	}
	open := c.run.Replace.Opener(func(location string) (*schema.Document, error) { return c.open(ctx, location) })
	graph, err := loader.Resolve(open, from.graph, reference)
	if err != nil {
		return nil, err
	}
	from.resolved[reference] = graph
	return graph, nil
}

// mayName reports whether the visit may use a reference. Under a remote board, one to a local
// file must be written in the visited node itself, since that board could have made up any other.
func (c *call) mayName(reference string) bool {
	if !c.underRemote || strings.HasPrefix(reference, "#") {
		return true
	}
	doc := c.home.graph.Doc
	if location, err := loader.Locate(doc.Location, reference); err != nil || loader.IsRemote(location) {
		return true
	}
	names := func(v jsontree.Node) bool {
		return slices.Contains([]string{v.Str(), v.Get("path").Str(), v.Get("url").Str()}, reference)
	}
	holds := func(port jsontree.Node) bool {
		return names(port) || slices.ContainsFunc(port.Items(), names)
	}
	return !c.borrowed && !doc.Derived && !loader.IsRemote(doc.Location) &&
		(c.node.Type == reference || slices.ContainsFunc(c.node.Config.Members(), holds))
}

// open returns the document at a location, which a run loads once.
func (c *call) open(ctx context.Context, location string) (*schema.Document, error) {
	if c.run.documents[location] == nil && loader.IsRemote(location) {
		// An earlier item may load it too, or read a secret that forbids it.
		if err := c.AwaitTurn(ctx); err != nil {
			return nil, err
		}
	}
	if c.run.documents[location] != nil || !loader.IsRemote(location) {
		return c.run.openFile(location)
	}
	doc, err := c.download(ctx, location)
	if err == nil {
		c.run.keep(location, doc)
	}
	return doc, err
}

func (c *call) download(ctx context.Context, location string) (*schema.Document, error) {
	address, err := url.Parse(location)
	if err != nil {
		return nil, err
	}
	if err := c.admit(ctx, address); err != nil {
		return nil, err
	}
	reply, err := component.Download(ctx, c.Fetch, address)
	if err != nil {
		return nil, err
	}
	if reply.URL != nil && loader.IsRemote(reply.URL.String()) {
		if err := c.admit(ctx, reply.URL); err != nil { // A redirect may have led to another host.
			return nil, err
		}
		location = reply.URL.String()
	}
	text, err := loader.Text(reply.Body)
	return schema.Parse(location, text), err
}

func (c *call) admit(ctx context.Context, address *url.URL) error {
	if c.run.Host == nil {
		return errNoHost
	}
	return c.hostError(ctx, c.run.Host.AdmitBoard(ctx, address))
}

// bindPaths returns values with each path capability bound to this board, so that it means the same in any other.
func (c *call) bindPaths(values *value.Object) *value.Object {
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
		bound.Set(member.Key, c.bindPath(capability.Text("path")))
	}
	return bound
}

func (c *call) bindPath(path string) *value.Object {
	graph := c.home.graph
	location, err := loader.Locate(graph.Doc.Location, path)
	if err != nil {
		return value.ObjectOf("kind", "board", "url", path)
	}
	file, fragment, _ := strings.Cut(path, "#")
	if file == "" {
		// The file's URL with "#name" would mean a subgraph of its top board only.
		if target, err := loader.Resolve(nil, graph, path); err == nil && target.Doc.Derived {
			return value.ObjectOf("kind", "board", "board", c.BoardObject(component.Board{Graph: target}))
		} else if err == nil && (target.Outer.Kind != schema.Top || target.Doc != graph.Doc) {
			location, fragment = target.Doc.Location, (&url.URL{Fragment: target.Pointer()}).EscapedFragment()
		}
	}
	address := loader.URL(location)
	if fragment != "" {
		address += "#" + fragment
	}
	if _, known := c.run.bound[address]; !known && c.mayName(path) {
		c.run.bound[address] = boundPath{graph, path}
	}
	return value.ObjectOf("kind", "board", "url", address)
}
