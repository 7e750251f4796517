// Package download works out which kits and remote boards a project lacks, and saves them beside
// its config. It opens no connection itself: the program that the user asked to download gives it a way to.
package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"bgltools/analysis/foreign"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// Request is about the boards under one config.
type Request struct {
	Files loader.Files
	// ConfigPath is where the config is, or will be.
	ConfigPath string
	Boards     []*schema.Document
	// Kits are the URLs of kits to add, needed or not.
	Kits []string
	// Update downloads again what was downloaded before.
	Update bool
	// Fetch is that of a host. Without it the plan only lists what is lacking, and not what that would need in turn.
	Fetch func(context.Context, *component.Request) (*component.Response, error)
}

// Plan is what a request comes to. Nothing has been written until Apply.
type Plan struct {
	Files []File
	// Notes name what stays remote, and why.
	Notes []string

	config *loader.Config
	// The config at configPath gets these kits and replacements.
	configPath   string
	kits         []string
	replacements []replacement
}

// File is one download.
type File struct {
	URL, Path string
	content   []byte
}

type replacement struct{ prefix, folder string }

// IsEmpty reports whether Apply would change nothing.
func (p *Plan) IsEmpty() bool { return len(p.Files)+len(p.kits)+len(p.replacements) == 0 }

type planner struct {
	Request
	*Plan
	// resolver has no kits, so that it knows the ports in which the agent kit takes boards.
	resolver *sema.Resolver
	replace  loader.Replacements
	provided loader.Kits

	pending []source
	seen    map[string]bool // by path
	// usesAgentKit is set when a board has one of its types, and nothing else provides it.
	usesAgentKit bool
}

// source is a file whose needs are yet to be looked at.
type source struct {
	doc *schema.Document
	// url is what the file stands for, or "" for a file of the user's own. servedAt is where redirects led from there.
	url, servedAt string
}

// NewPlan finds what the boards lack, and downloads it into memory.
func NewPlan(ctx context.Context, request Request) (*Plan, error) {
	config, err := loader.ReadConfig(request.Files, request.ConfigPath)
	if errors.Is(err, fs.ErrNotExist) {
		config = &loader.Config{}
	} else if err != nil {
		return nil, err
	} else if len(config.Mistakes) > 0 {
		return nil, config.Explain(config.Mistakes)
	}
	p := &planner{
		Request: request, Plan: &Plan{config: config, configPath: request.ConfigPath},
		resolver: sema.NewResolver(request.Files, nil, config.Types), replace: loader.Replacements{}, provided: loader.Kits{}, seen: map[string]bool{},
	}
	maps.Copy(p.replace, config.Replace)
	if err := p.addKits(ctx); err != nil {
		return nil, err
	}
	for _, board := range request.Boards {
		// A copy that is to be updated is reached through the board that names it.
		if !p.Update || !loader.Within(p.downloads(), board.Location) {
			p.visit(source{doc: board})
		}
	}
	if err := p.followReferences(ctx); err != nil {
		return nil, err
	}
	if p.usesAgentKit {
		return p.Plan, p.addKit(ctx, agentKit.url)
	}
	return p.Plan, nil
}

func (p *planner) visit(from source) {
	if !p.seen[from.doc.Location] {
		p.seen[from.doc.Location] = true
		p.pending = append(p.pending, from)
	}
}

func (p *planner) followReferences(ctx context.Context) error {
	for ; len(p.pending) > 0; p.pending = p.pending[1:] {
		from := p.pending[0]
		for _, graph := range from.doc.Graphs {
			p.usesAgentKit = p.usesAgentKit || slices.ContainsFunc(graph.Nodes, func(node schema.Node) bool {
				return slices.Contains(foreign.AgentTypes(), node.Type) && p.provided[node.Type] == nil && !slices.Contains(p.config.Types, node.Type) &&
					loader.ComponentsOf(from.doc)[node.Type] == nil
			})
			if err := refuseResolve(graph); err != nil && from.url != "" {
				return fmt.Errorf("%s cannot be copied: %w", from.url, err)
			}
			for _, reference := range p.references(graph) {
				if err := p.follow(ctx, from, reference); err != nil {
					return fmt.Errorf("%s names %s: %w", cmp.Or(from.url, from.doc.Location), reference, err)
				}
			}
		}
	}
	return nil
}

func (p *planner) follow(ctx context.Context, from source, reference string) error {
	written, _, _ := strings.Cut(reference, "#")
	location, err := loader.Locate(from.doc.Location, written)
	switch {
	case written == "" || err != nil:
		return nil
	case loader.IsRemote(location):
		return p.addRemote(ctx, location)
	case from.url == "":
		if doc, err := p.Request.Files.Open(location); err == nil {
			p.visit(source{doc: doc})
		}
		return nil
	}
	// In the copy, this reference is a path. It must lead to the copy of what it named on the host.
	address, err := loader.Locate(from.url, written)
	if err != nil || strings.HasPrefix(written, "/") || !loader.Within(loader.HostFolder(p.downloads(), from.doc.Location), location) {
		return errors.New("in a local copy, that would name a file outside the downloaded ones")
	}
	if err := p.refuseMoved(ctx, from, written, address); err != nil {
		return err
	}
	return p.addBoard(ctx, address, location)
}

// Warning is what a user must know of a download.
const Warning = "This is now local code, which can read the secrets that you grant: read it before you run it."
