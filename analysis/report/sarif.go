package report

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis"
	"bgltools/analysis/edit"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/words"
)

const (
	// GitHub code scanning rejects a run with more results.
	mostSARIFResults = 25_000
	// GitHub would keep 100, but that many on every result could pass its limit of 10 MB compressed.
	mostSARIFRelated = 20
	// GitHub's limit on the characters of a rule's descriptions.
	longestDescription = 1024

	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	sourceRoot  = "%SRCROOT%"
)

// object is a JSON object. Its keys are printed in alphabetical order.
type object = map[string]any

// sarifFormat prints SARIF 2.1.0. It holds its results to the end, to keep the gravest of too many.
type sarifFormat struct {
	Options
	results []entry
	leftOut int
}

func (s *sarifFormat) add(entries []entry) []byte {
	s.results = append(s.results, entries...)
	if len(s.results) > 2*mostSARIFResults {
		s.trim()
	}
	return nil
}

func (s *sarifFormat) trim() {
	kept, dropped := gravest(s.results, mostSARIFResults, func(e entry) analysis.Severity { return e.severity })
	s.results, s.leftOut = kept, s.leftOut+dropped
}

func (s *sarifFormat) end(totals Totals) (text []byte, notice string) {
	invocation := object{"executionSuccessful": !totals.Incomplete}
	s.trim()
	if s.leftOut > 0 {
		notice = fmt.Sprintf("left out %s, past GitHub's limit of %d for a SARIF run", words.Count(s.leftOut, "finding"), mostSARIFResults)
		invocation["toolExecutionNotifications"] = []object{{"level": "warning", "message": sarifMessage(notice)}}
	}
	root := object{sourceRoot: object{"uri": strings.TrimSuffix(loader.URL(s.Repository.Root), "/") + "/"}}
	driver := object{"name": "bglcheck", "version": s.Version, "rules": sarifRules()}
	text = fmt.Appendf(nil, `{"$schema":%q,"version":"2.1.0","runs":[{
"tool":{"driver":%s},
"columnKind":"unicodeCodePoints","newlineSequences":["\r\n","\n","\r"],
"originalUriBaseIds":%s,
"invocations":[%s],
"results":[`, sarifSchema, inertJSON(driver), inertJSON(root), inertJSON(invocation))
	for i, result := range s.results {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(text, '\n'), result.text...)
	}
	return append(text, "\n]}]}\n"...), notice
}

func sarifRules() (rules []object) {
	for _, rule := range analysis.Rules() {
		description, _, _ := strings.Cut(rule.Explanation, "\n\n")
		description = rule.Summary + " " + strings.ReplaceAll(description, "\n", " ")
		if len(description) > longestDescription {
			description = rule.Summary
		}
		help := Explain(rule)
		rules = append(rules, object{
			"id":                   rule.Name,
			"shortDescription":     object{"text": rule.Summary},
			"fullDescription":      object{"text": description},
			"help":                 object{"text": help, "markdown": help},
			"defaultConfiguration": object{"level": sarifLevel(rule.Severity)},
			"properties":           object{"tags": []string{strings.ToLower(rule.Family)}},
		})
	}
	return rules
}

func sarifLevel(severity analysis.Severity) string {
	if severity == analysis.Info {
		return "note"
	}
	return severity.String()
}

// sarifMessage keeps text from being read as SARIF's placeholders or links.
func sarifMessage(text string) object {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
	return object{"text": strings.ReplaceAll(text, "](", `]\(`)}
}

func (s *sarifFormat) renderer(file *File) func(*analysis.Finding) []byte {
	artifacts := map[*schema.Document]object{}
	artifact := func(doc *schema.Document) object {
		if artifacts[doc] == nil {
			artifacts[doc] = s.artifactLocation(doc.Location)
		}
		return artifacts[doc]
	}
	place := func(doc *schema.Document, span jsontree.Span) object {
		return object{"artifactLocation": artifact(doc), "region": sarifRegion(doc, span)}
	}
	fingerprints := &fingerprints{doc: file.Doc, seen: map[uint64]int{}}
	return func(f *analysis.Finding) []byte {
		result := object{
			"ruleId":              f.Rule,
			"ruleIndex":           slices.IndexFunc(analysis.Rules(), func(rule *analysis.Rule) bool { return rule.Name == f.Rule }),
			"level":               sarifLevel(f.Severity),
			"message":             sarifMessage(f.Message),
			"locations":           []object{{"physicalLocation": place(file.Doc, f.Span)}},
			"partialFingerprints": object{"primaryLocationLineHash": fingerprints.of(file.Doc.Lines().Line(f.Span.Start))},
			"properties":          object{"pointer": f.Pointer},
		}
		var places, fixes []object
		for i, related := range f.Related[:min(len(f.Related), mostSARIFRelated)] {
			places = append(places, object{"id": i + 1, "message": sarifMessage(related.Message), "physicalLocation": place(related.Doc, related.Span)})
		}
		for _, fix := range showableFixes(f) {
			fixes = append(fixes, sarifFix(file.Doc, artifact(file.Doc), fix))
		}
		if places != nil {
			result["relatedLocations"] = places
		}
		if fixes != nil {
			result["fixes"] = fixes
		}
		return inertJSON(result)
	}
}

func (s *sarifFormat) artifactLocation(location string) object {
	path := s.Repository.pathOf(location)
	if path == "" {
		return object{"uri": loader.URL(location)}
	}
	// A colon in the first segment would be read as the end of a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), ":", "%3A")
	return object{"uri": uri, "uriBaseId": sourceRoot}
}

func sarifRegion(doc *schema.Document, span jsontree.Span) object {
	at := regionOf(doc, span)
	return object{"startLine": at.Line, "startColumn": at.Column, "endLine": at.EndLine, "endColumn": at.EndColumn}
}

func sarifFix(doc *schema.Document, artifact object, fix analysis.Fix) object {
	replacements := lists.Map(fix.Edits, func(e edit.Edit) object {
		return object{"deletedRegion": sarifRegion(doc, e.Span), "insertedContent": object{"text": e.Text}}
	})
	return object{
		"description":     sarifMessage(fix.Title),
		"artifactChanges": []object{{"artifactLocation": artifact, "replacements": replacements}},
		"properties":      object{"safe": fix.Safe},
	}
}
