package results

import (
	"fmt"
	"io"
	"time"

	"bgltools/analysis/boardtests/suite"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// jsonPrinter prints one array, with a case on each line.
type jsonPrinter struct {
	Options
	out     io.Writer
	started bool
}

func (p *jsonPrinter) Add(result *suite.Result) {
	row := value.ObjectOf("file", p.Name(result.File.Path), "line", float64(caseLine(result)), "name", result.Case.Name, "status", "pass")
	if !result.Passed() {
		row.Set("status", "fail")
		row.Set("message", result.Message())
	}
	if result.Updated != "" {
		row.Set("updated", true)
	}
	if result.RecordedAnew {
		row.Set("recordedAnew", true)
	}
	before := "["
	if p.started {
		before = ","
	}
	p.started = true
	fmt.Fprintf(p.out, "%s\n%s", before, printable.JSON(value.JSON(row)))
}

func (p *jsonPrinter) End(*suite.Outcome, time.Duration) {
	if p.started {
		fmt.Fprintln(p.out, "\n]")
	} else {
		fmt.Fprintln(p.out, "[]")
	}
}
