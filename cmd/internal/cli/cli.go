// Package cli holds what the programs share at the command line.
package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"bgltools/runtime/loader"
	"bgltools/schema/words"
)

// ExitUsage is the exit code of a program that could not do its job.
const ExitUsage = 2

// version is stamped in by the release build.
var version string

// Version returns the release's version, or else the one that the Go tool recorded.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return version
}

// Flags is a program's command line.
type Flags struct {
	*pflag.FlagSet
	usage, examples string
}

// NewFlags returns an empty set. --help prints usage, then the flags, then examples.
func NewFlags(program, usage, examples string) *Flags {
	set := pflag.NewFlagSet(program, pflag.ContinueOnError)
	set.SortFlags = false
	set.SetOutput(io.Discard)
	return &Flags{set, usage, examples}
}

// Choice defines a flag that takes one of choices, the first by default.
func (f *Flags) Choice(name, usage string, choices ...string) *string {
	c := &choice{choices[0], choices}
	f.Var(c, name, usage)
	return &c.chosen
}

// Read parses args. After --help, --version or a mistake, done is set and the program should exit with code.
func (f *Flags) Read(args []string, stdout, stderr io.Writer) (code int, done bool) {
	help := f.BoolP("help", "h", false, "print this help")
	showVersion := f.Bool("version", false, "print the version")
	switch err := f.Parse(args); {
	case err != nil:
		fmt.Fprintf(stderr, "%s: %v%s\nSee %[1]s --help.\n", f.Name(), err, f.hint(err))
		return ExitUsage, true
	case *help:
		const switchValues = "[=true|false]"
		flags := strings.ReplaceAll(f.FlagUsagesWrapped(120), switchValues, strings.Repeat(" ", len(switchValues)))
		fmt.Fprintf(stdout, "%s\n\nFlags:\n%s\nExamples:\n%s\n", f.usage, flags, f.examples)
	case *showVersion:
		fmt.Fprintln(stdout, f.Name(), Version())
	}
	return 0, *help || *showVersion
}

func (f *Flags) hint(err error) string {
	unknown, ok := strings.CutPrefix(err.Error(), "unknown flag: ")
	if !ok {
		return ""
	}
	var names []string
	f.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return words.Hint(unknown, names)
}

type choice struct {
	chosen  string
	choices []string
}

func (c *choice) String() string { return c.chosen }
func (c *choice) Type() string   { return strings.Join(c.choices, "|") }

func (c *choice) Set(text string) error {
	if !slices.Contains(c.choices, text) {
		return fmt.Errorf("it takes one of %s", strings.Join(c.choices, ", "))
	}
	c.chosen = text
	return nil
}

// Absolute returns a path from the command line as a location. A URL stays, for the loader to judge.
func Absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil && !loader.IsRemote(path) {
		return absolute
	}
	return path
}

// IsTerminal reports whether a standard stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// UseColor reports whether what is written to a stream may be coloured.
func UseColor(stream io.Writer) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && IsTerminal(stream)
}

// ShortPath returns a location within the working folder relative to it.
func ShortPath(location string) string {
	folder, _ := os.Getwd()
	return cmp.Or(loader.Relative(folder, location), location)
}
