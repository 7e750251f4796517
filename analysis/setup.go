package analysis

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"bgltools/analysis/sema"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// ConfigRule stands as the rule of a finding in the config. It is not among Rules, and cannot be turned off.
const ConfigRule = "config"

// Setup is the config and the kits that apply to a board.
type Setup struct {
	// Config is never nil.
	Config *loader.Config
	Kits   loader.Kits
	// Findings are the mistakes in Config.Doc, in order of position.
	Findings []Finding
	// Err gives those mistakes with their places, and any config or kit that could not be read.
	Err error

	files loader.Files
}

// Resolver returns a new source of facts about boards under this setup.
func (s *Setup) Resolver() *sema.Resolver { return sema.NewResolver(s.files, s.Kits, s.Config.Types) }

// Setup returns what applies to the file at location, which may be a config
// itself. Files that share a config share one Setup, which the caller must not change.
func (c *Checker) Setup(location string) *Setup {
	folder := filepath.Dir(location)
	return once(&c.byFolder, folder, func() *Setup {
		config, err := c.findConfig(folder)
		if err != nil {
			return once(&c.byConfig, err.Error(), func() *Setup { return c.newSetup(&loader.Config{}, err) })
		}
		return once(&c.byConfig, config.Doc, func() *Setup { return c.newSetup(config, nil) })
	})
}

func once(made *sync.Map, key any, create func() *Setup) *Setup {
	get, _ := made.LoadOrStore(key, sync.OnceValue(create))
	return get.(func() *Setup)()
}

func (c *Checker) findConfig(folder string) (*loader.Config, error) {
	switch {
	case c.options.Config != "":
		return loader.ReadConfig(c.files, c.options.Config)
	case filepath.IsAbs(folder):
		return loader.FindConfig(c.files, folder)
	}
	return &loader.Config{}, nil
}

func (c *Checker) newSetup(config *loader.Config, err error) *Setup {
	kits, kitErr := loader.LoadKits(c.files, c.options.Kits)
	if kitErr != nil {
		kits = loader.Kits{}
	}
	s := &Setup{Config: config, Kits: kits, Err: errors.Join(err, kitErr), files: c.files}
	if config.Doc == nil {
		return s
	}
	mistakes := slices.Concat(config.Mistakes, unknownRules(config.Doc), config.AddKits(c.files, s.Kits))
	slices.SortStableFunc(mistakes, func(a, b loader.Mistake) int { return a.Span.Start - b.Span.Start })
	for _, mistake := range mistakes {
		s.Findings = append(s.Findings, Finding{
			Rule: ConfigRule, Severity: Error, Message: mistake.Message, Span: mistake.Span,
			Pointer: config.Doc.Root.Pointer(valueAround(config.Doc, mistake.Span)),
		})
	}
	s.Err = errors.Join(s.Err, config.Explain(mistakes))
	return s
}

func unknownRules(config *schema.Document) []loader.Mistake {
	var mistakes []loader.Mistake
	require := func(name string, span jsontree.Span) {
		if FindRule(name) == nil {
			message := fmt.Sprintf("there is no rule %s%s", quote(name), words.Hint(name, RuleNames()))
			mistakes = append(mistakes, loader.Mistake{Span: span, Message: message})
		}
	}
	for _, rule := range config.Root.Get("rules").Members() {
		require(rule.Key, rule.KeySpan())
	}
	for _, item := range config.Root.Get("ignore").Items() {
		if rule := item.Get("rule"); rule.Is(jsontree.String) {
			require(rule.Text, rule.Span())
		}
	}
	return mistakes
}

// ignoresFor returns the config's "ignore" items that apply to a file, without their patterns.
func (s *Setup) ignoresFor(location string) map[loader.Ignore]bool {
	ignores := map[loader.Ignore]bool{}
	for _, ignore := range s.Config.Ignore {
		if ignore.Files == "" || s.Config.Matches(ignore.Files, location) {
			ignores[loader.Ignore{Rule: ignore.Rule, Node: ignore.Node}] = true
		}
	}
	return ignores
}

// keeps applies the config to a finding, and reports whether it is still to be shown.
func (s *Setup) keeps(f *Finding, ignores map[loader.Ignore]bool) bool {
	setting := s.Config.Rules[f.Rule]
	if severity, ok := ParseSeverity(setting); ok {
		f.Severity = severity
	}
	for _, node := range [...]string{"", f.Node, f.otherEnd} {
		if ignores[loader.Ignore{Node: node}] || ignores[loader.Ignore{Rule: f.Rule, Node: node}] {
			return false
		}
	}
	return setting != "off"
}
