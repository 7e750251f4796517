package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// ConfigName is the name of the file that FindConfig looks for.
const ConfigName = "bgl.config.json"

// DownloadFolder is the folder beside the config that holds downloaded kits and boards.
const DownloadFolder = "third_party"

// Config is a bgl.config.json. The zero Config stands for having none.
type Config struct {
	// Doc is the file, or nil.
	Doc *schema.Document
	// Mistakes are what is wrong in the file. The other fields hold what could be read in spite of them.
	Mistakes []Mistake

	// Kits are absolute paths, and KitSources the strings that give them.
	Kits       []string
	KitSources []*jsontree.Node
	Types      []string
	Replace    Replacements
	// Concurrency is 0 if it is not given.
	Concurrency int
	// Rules holds "off", "info", "warning" or "error" by rule name. Only the checker can tell whether a name is known.
	Rules  map[string]string
	Ignore []Ignore

	exclude []string
}

// Ignore silences the findings that match all of its fields that are set.
type Ignore struct{ Files, Rule, Node string }

// Mistake is something wrong at a place in the config.
type Mistake struct {
	Span    jsontree.Span
	Message string
}

// FindConfig returns the nearest config in folder or above it, or the zero Config.
func FindConfig(files Files, folder string) (*Config, error) {
	for {
		config, err := ReadConfig(files, filepath.Join(folder, ConfigName))
		if !errors.Is(err, fs.ErrNotExist) {
			return config, err
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			return &Config{}, nil
		}
		folder = parent
	}
}

// ReadConfig reads the config at an absolute path.
func ReadConfig(files Files, path string) (*Config, error) {
	doc, err := files.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	c := &Config{Doc: doc, Rules: map[string]string{}, Replace: Replacements{}}
	for _, syntax := range doc.Errors {
		c.Mistakes = append(c.Mistakes, Mistake{syntax.Span, syntax.Message})
	}
	for _, fault := range schema.ConfigSchema().Validate(doc.Root) {
		c.Mistakes = append(c.Mistakes, Mistake{fault.Span(), fault.Message})
	}
	if given := doc.Root.Get("concurrency"); given.Is(jsontree.Number) {
		number := given.Float()
		if c.Concurrency = int(number); float64(c.Concurrency) != number || number < 1 {
			c.Mistakes = append(c.Mistakes, Mistake{given.Span(), `"concurrency" must be a whole number from 1`})
		}
	}
	for _, kit := range doc.Root.Get("kits").Items() {
		c.addKit(&kit)
	}
	for _, replacement := range doc.Root.Get("replace").Members() {
		c.addReplacement(&replacement)
	}
	for _, name := range doc.Root.Get("types").Items() {
		c.Types = append(c.Types, name.Str())
	}
	for _, pattern := range doc.Root.Get("exclude").Items() {
		c.exclude = append(c.exclude, c.pattern(&pattern))
	}
	for _, rule := range doc.Root.Get("rules").Members() {
		c.Rules[rule.Key] = rule.Str()
	}
	for _, item := range doc.Root.Get("ignore").Items() {
		c.addIgnore(&item)
	}
	return c, nil
}

func (c *Config) addKit(kit *jsontree.Node) {
	if IsRemote(kit.Str()) {
		c.Mistakes = append(c.Mistakes, Mistake{kit.Span(), "a kit cannot be a URL: download it with bglget --kit, which lists its file here"})
	} else if kit.Str() != "" {
		c.Kits, c.KitSources = append(c.Kits, c.path(kit.Text())), append(c.KitSources, kit)
	}
}

func (c *Config) addReplacement(member *jsontree.Node) {
	switch {
	case !IsRemote(member.Key):
		c.Mistakes = append(c.Mistakes, Mistake{member.KeySpan(), `a key of "replace" is the start of an http or https URL`})
	case strings.HasSuffix(member.Key, ".json"):
		c.Mistakes = append(c.Mistakes, Mistake{member.KeySpan(), `a key of "replace" is the URL of a folder, not of one board`})
	case IsRemote(member.Str()):
		c.Mistakes = append(c.Mistakes, Mistake{member.Span(), "a URL is replaced by a folder, not by another URL"})
	case member.Is(jsontree.String):
		// A prefix ends at a slash, so that ".../lib" does not take ".../library".
		c.Replace[strings.TrimSuffix(NormalURL(member.Key), "/")+"/"] = c.path(member.Text())
	}
}

// path returns the absolute form of a path in the config.
func (c *Config) path(written string) string {
	path := filepath.FromSlash(written)
	if !filepath.IsAbs(path) || filepath.VolumeName(path) != filepath.VolumeName(c.Doc.Location) {
		return filepath.Join(filepath.Dir(c.Doc.Location), path)
	}
	return path
}

func (c *Config) addIgnore(item *jsontree.Node) {
	ignore := Ignore{Files: c.pattern(item.Get("files")), Rule: item.Get("rule").Str(), Node: item.Get("node").Str()}
	if ignore != (Ignore{}) {
		c.Ignore = append(c.Ignore, ignore)
	} else if item.Is(jsontree.Object) && len(item.Children()) == 0 {
		c.Mistakes = append(c.Mistakes, Mistake{item.Span(), `this would ignore every finding: give "files", "rule" or "node"`})
	}
}

func (c *Config) pattern(glob *jsontree.Node) string {
	if glob.Str() == "" {
		return ""
	}
	if !doublestar.ValidatePattern(glob.Text()) {
		c.Mistakes = append(c.Mistakes, Mistake{glob.Span(), fmt.Sprintf("%q is not a valid file pattern", glob.Text())})
	}
	return filepath.ToSlash(filepath.Clean(glob.Text()))
}

// Setting returns the text under a key that a component reads, or "".
func (c *Config) Setting(key string) string {
	if c.Doc == nil {
		return ""
	}
	return c.Doc.Root.Get(key).Str()
}

// Explain returns mistakes as one error, each on a line with its place, or nil for none.
func (c *Config) Explain(mistakes []Mistake) error {
	errs := make([]error, len(mistakes))
	for i, mistake := range mistakes {
		at := c.Doc.Lines().Position(mistake.Span.Start, jsontree.CodePoints)
		errs[i] = fmt.Errorf("%s:%d:%d: %s", c.Doc.Location, at.Line+1, at.Column+1, mistake.Message)
	}
	return errors.Join(errs...)
}

// Excludes reports whether the file or folder at an absolute path is left out of checks.
func (c *Config) Excludes(path string) bool {
	return slices.ContainsFunc(c.exclude, func(pattern string) bool { return c.Matches(pattern, path) }) || c.isDownloaded(path)
}

// isDownloaded reports whether path is under DownloadFolder, and is a kit or in the
// folder of a host that is replaced. The findings there are not the user's to mend.
func (c *Config) isDownloaded(path string) bool {
	if c.Doc == nil || len(c.Kits)+len(c.Replace) == 0 {
		return false
	}
	host := HostFolder(c.path(DownloadFolder), path)
	return host != "" && (slices.Contains(c.Kits, path) ||
		slices.ContainsFunc(slices.Collect(maps.Values(c.Replace)), func(folder string) bool { return Within(host, folder) }))
}

// Matches reports whether a pattern, relative to the config's folder, names an absolute path or a folder above it.
func (c *Config) Matches(pattern, path string) bool {
	relative, err := filepath.Rel(filepath.Dir(c.Doc.Location), path)
	relative = filepath.ToSlash(relative)
	return err == nil && (doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative))
}
