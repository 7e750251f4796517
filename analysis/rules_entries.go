package analysis

func entryRules() []*Rule {
	return []*Rule{{Name: "entry-point", Severity: Info, Summary: "A run starts at this node.", checkGraph: func(g *graphPass) {
		for _, label := range g.Entries.Labels {
			for i, index := range g.Entries.For(label) {
				f := g.reportNode(&g.Nodes[index], "entry point for %s", quote(label))
				f.Label, f.Order = label, i+1
			}
		}
	}}}
}
