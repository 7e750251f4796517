package results

import (
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"bgltools/analysis/boardtests/suite"
	"bgltools/analysis/report"
	"bgltools/schema"
	"bgltools/schema/printable"
)

// junitPrinter prints a suite for each file. A file whose job could not be done has a case with an error.
type junitPrinter struct {
	Options
	out io.Writer
}

type junitCounts struct {
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	File    string      `xml:"file,attr"`
	Line    int         `xml:"line,attr,omitempty"`
	Time    string      `xml:"time,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (*junitPrinter) Add(*suite.Result) {}

func (p *junitPrinter) End(outcome *suite.Outcome, elapsed time.Duration) {
	all := junitReport{junitCounts: junitCounts{Time: seconds(elapsed.Seconds())}}
	for _, file := range outcome.Files {
		if s := p.suiteOf(file); s.Tests > 0 {
			all.Suites = append(all.Suites, s)
			all.Tests, all.Failures, all.Errors = all.Tests+s.Tests, all.Failures+s.Failures, all.Errors+s.Errors
		}
	}
	text, _ := xml.MarshalIndent(all, "", "  ") // It holds only strings and integers.
	fmt.Fprintf(p.out, "%s%s\n", xml.Header, text)
}

func (p *junitPrinter) suiteOf(file *suite.File) junitSuite {
	s := junitSuite{Name: report.Inert(p.Name(file.Path))}
	var total float64
	for _, result := range file.Results {
		c := junitCase{Name: report.Inert(result.Case.Name), Class: className(s.Name), File: s.Name, Line: caseLine(result), Time: seconds(result.Seconds)}
		if !result.Passed() {
			c.Failure = faultOf(result.Message())
			s.Failures++
		}
		s.Cases, total = append(s.Cases, c), total+result.Seconds
	}
	if file.Blocked() {
		s.Errors++
		s.Cases = append(s.Cases, junitCase{Name: s.Name, Class: className(s.Name), File: s.Name, Time: seconds(0), Error: faultOf(strings.Join(p.Obstacles(file), "\n"))})
	}
	s.Tests, s.Time = len(s.Cases), seconds(total)
	return s
}

// className turns "boards/a.v2.bgltest.json" into "boards.a_v2", since Jenkins takes what follows the last dot for the class.
func className(file string) string {
	return strings.NewReplacer(".", "_", "/", ".").Replace(strings.TrimSuffix(filepath.ToSlash(file), schema.TestSuffix))
}

func faultOf(message string) *junitFault {
	return &junitFault{Message: printable.Cut(report.Inert(strings.Join(strings.Fields(message), " ")), 200), Text: printable.Text(message)}
}

func seconds(count float64) string { return fmt.Sprintf("%.3f", count) }
