// Package project knows what surrounds a board: the boards in its folders, its config and its kits.
package project

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// Project finds the Setup of each file, and reads each config and kit once. It is safe for concurrent use. Paths are absolute.
type Project struct {
	Files loader.Files
	// Components are the built-in components. Nil means the standard ones.
	Components *component.Registry
	// Kits are manifests that come before those of the config.
	Kits []string
	// Config, if set, is used in place of the one found above each board.
	Config string
	// RuleNames, if set, are the only rules that a config may name.
	RuleNames []string

	byFolder sync.Map // folder to func() *Setup
	byConfig sync.Map // the config's document to func() *Setup
}

// Setup is the config and the kits that apply to a board.
type Setup struct {
	// Config is never nil.
	Config *loader.Config
	Kits   loader.Kits
	// Mistakes are those in Config.Doc, in order of position.
	Mistakes []loader.Mistake
	// Err gives those mistakes with their places, and any config or kit that could not be read.
	Err error

	project *Project
}

// Resolver returns a new source of facts about boards under this setup.
func (s *Setup) Resolver() *sema.Resolver {
	r := sema.NewResolver(s.project.Files, s.Kits, s.Config.Types)
	r.Replace = s.Config.Replace
	if s.project.Components != nil {
		r.Components = s.project.Components
	}
	return r
}

// Setup returns what applies to the file at location, which may be a config
// itself. Files that share a config share one Setup, which the caller must not change.
func (p *Project) Setup(location string) *Setup {
	folder := filepath.Dir(location)
	return once(&p.byFolder, folder, func() *Setup {
		config, err := p.findConfig(folder)
		if err != nil {
			return once(&p.byConfig, err.Error(), func() *Setup { return p.newSetup(&loader.Config{}, err) })
		}
		return once(&p.byConfig, config.Doc, func() *Setup { return p.newSetup(config, nil) })
	})
}

func once(made *sync.Map, key any, create func() *Setup) *Setup {
	get, _ := made.LoadOrStore(key, sync.OnceValue(create))
	return get.(func() *Setup)()
}

func (p *Project) findConfig(folder string) (*loader.Config, error) {
	switch {
	case p.Config != "":
		return loader.ReadConfig(p.Files, p.Config)
	case filepath.IsAbs(folder):
		return loader.FindConfig(p.Files, folder)
	}
	return &loader.Config{}, nil
}

func (p *Project) newSetup(config *loader.Config, err error) *Setup {
	kits, kitErr := loader.LoadKits(p.Files, p.Kits)
	if kitErr != nil {
		kits = loader.Kits{}
	}
	s := &Setup{Config: config, Kits: kits, Err: errors.Join(err, kitErr), project: p}
	if config.Doc == nil {
		return s
	}
	s.Mistakes = slices.Concat(config.Mistakes, p.unknownRules(config.Doc), config.AddKits(p.Files, s.Kits))
	slices.SortStableFunc(s.Mistakes, func(a, b loader.Mistake) int { return a.Span.Start - b.Span.Start })
	s.Err = errors.Join(s.Err, config.Explain(s.Mistakes))
	return s
}

func (p *Project) unknownRules(config *schema.Document) []loader.Mistake {
	var mistakes []loader.Mistake
	require := func(name string, span jsontree.Span) {
		if p.RuleNames != nil && !slices.Contains(p.RuleNames, name) {
			message := fmt.Sprintf("there is no rule %.80q%s", name, words.Hint(name, p.RuleNames))
			mistakes = append(mistakes, loader.Mistake{Span: span, Message: message})
		}
	}
	for _, rule := range config.Root.Get("rules").Members() {
		require(rule.Key, rule.KeySpan())
	}
	for _, item := range config.Root.Get("ignore").Items() {
		if rule := item.Get("rule"); rule.Is(jsontree.String) {
			require(rule.Text(), rule.Span())
		}
	}
	return mistakes
}

// Ignores is the set of a config's "ignore" items that apply to one file, without their patterns.
type Ignores map[loader.Ignore]bool

// Ignores returns the items that apply to the file at location.
func (s *Setup) Ignores(location string) Ignores {
	ignores := Ignores{}
	for _, ignore := range s.Config.Ignore {
		if ignore.Files == "" || s.Config.Matches(ignore.Files, location) {
			ignores[loader.Ignore{Rule: ignore.Rule, Node: ignore.Node}] = true
		}
	}
	return ignores
}

// Cover reports whether an item applies to a rule, in the whole file or at one of these nodes.
func (i Ignores) Cover(rule string, nodes ...string) bool {
	covers := func(node string) bool {
		return i[loader.Ignore{Node: node}] || i[loader.Ignore{Rule: rule, Node: node}]
	}
	return len(i) > 0 && (covers("") || slices.ContainsFunc(nodes, covers))
}
