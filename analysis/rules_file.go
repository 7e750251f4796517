package analysis

func fileRules() []*Rule {
	return []*Rule{{Name: "json-syntax", Severity: Error, Summary: "The file is not JSON.", checkFile: func(p *filePass) {
		for _, e := range p.doc.Errors {
			p.report(valueAt(p.doc, e.Span.Start), "%s", e.Message).marking(e.Span)
		}
	}}}
}
