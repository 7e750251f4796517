package standard

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

var update = flag.Bool("update", false, "rewrite the component reference")

const referencePath = "../../docs/components.md"

const introduction = `<!-- Generated from the definitions: go test ./runtime/standard -update -->
# Components
These node types are built in. Others come from kits, or are boards named as ` + "`#subgraph`" + ` or by an absolute URL ([boards.md](boards.md)).

A node's inputs are its configuration, with the values from its wires laid over it. Types are for the checker: nothing is
converted before a component runs. Every node also has the output ` + "`$error`" + ` ([failures](boards.md#failures)).
`

func TestReferenceIsCurrent(t *testing.T) {
	want := reference()
	if *update {
		if err := os.WriteFile(referencePath, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(referencePath); err != nil || string(got) != want {
		t.Errorf("%s is stale (%v): run go test ./runtime/standard -update", referencePath, err)
	}
}

func TestEveryComponentIsDocumented(t *testing.T) {
	for _, group := range Groups() {
		for _, d := range group.Components {
			if Registry().Lookup(d.Name) != d || d.Doc == "" || d.Run == nil {
				t.Errorf("%s is defined twice, or lacks its documentation or behaviour", d.Name)
			}
			for _, ports := range [][]component.Port{d.Ports.Inputs, d.Ports.Outputs} {
				for _, port := range ports {
					if port.Doc == "" {
						t.Errorf("%s: the port %s has no documentation", d.Name, port.Name)
					}
				}
			}
		}
	}
}

func reference() string {
	var contents, sections strings.Builder
	for _, group := range Groups() {
		var links []string
		fmt.Fprintf(&sections, "\n## %s\n", group.Title)
		for _, d := range group.Components {
			links = append(links, fmt.Sprintf("[%s](#%s)", d.Name, strings.ToLower(d.Name)))
			sections.WriteString(section(d))
		}
		fmt.Fprintf(&contents, "- %s: %s\n", group.Title, strings.Join(links, ", "))
	}
	return introduction + "\n" + contents.String() + sections.String()
}

func section(d *component.Definition) string {
	text := "\n### " + d.Name + "\n"
	if d.Deprecated {
		text += "*Deprecated.* "
	}
	text += d.Doc + "\n"
	if rows := portRows("in", d.Ports.Inputs) + portRows("out", d.Ports.Outputs); rows != "" {
		text += "\n| Port | | Type | Meaning |\n|---|---|---|---|\n" + rows
	}
	if d.Ports.OpenInputs != "" {
		text += "\nOther inputs " + d.Ports.OpenInputs + ".\n"
	}
	return text
}

func portRows(direction string, ports []component.Port) string {
	var rows strings.Builder
	for _, port := range ports {
		meaning := port.Doc
		if port.Required {
			meaning += " Required."
		}
		if port.Default != nil {
			meaning += " Default: `" + value.JSON(port.Default) + "`."
		}
		fmt.Fprintf(&rows, "| `%s` | %s | %s | %s |\n", port.Name, direction, port.Type, strings.ReplaceAll(meaning, "|", `\|`))
	}
	return rows.String()
}
