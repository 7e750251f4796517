package custom

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the plug-ins' types and the reference in docs/protocol.md")

const (
	banner   = "Generated from lsp/internal/custom: go test ./lsp/internal/custom -update"
	docsPath = "../../../docs/protocol.md"
	// The docs are written by hand above this line.
	docsMarker = "<!-- " + banner + " -->\n"
)

// scalars has the TypeScript and Lua names of the Go types that are not generated.
var scalars = map[string]struct{ ts, lua string }{
	"string": {"string", "string"}, "bool": {"boolean", "boolean"}, "nil": {"null", "nil"},
	"int": {"number", "integer"}, "int32": {"number", "integer"}, "int64": {"number", "integer"}, "uint32": {"number", "integer"},
	"float64": {"number", "number"}, "any": {"unknown", "any"}, "json.RawMessage": {"unknown", "any"},
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	s := readSource(t)
	docs, err := os.ReadFile(docsPath)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(docs), docsMarker)
	for path, want := range map[string]string{
		"../../../editors/vscode/src/protocol.ts":    s.typeScript(),
		"../../../editors/nvim/lua/bgl/protocol.lua": s.lua(),
		docsPath: prose + docsMarker + s.reference(),
	} {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s is stale (%v): run go test ./lsp/internal/custom -update", path, err)
		}
	}
}

func (s *shape) typeScript() string {
	switch s.kind {
	case "list":
		if s.item.kind == "nullable" {
			return s.item.item.typeScript() + "[]"
		}
		return s.item.typeScript() + "[]"
	case "map":
		return "Record<string, " + s.item.typeScript() + ">"
	case "nullable":
		return s.item.typeScript() + " | null"
	case "enum":
		return union(s.values, " | ")
	case "ours", "lsp":
		return s.name
	}
	return scalars[s.kind].ts
}

func (s *shape) lua() string {
	switch s.kind {
	case "list":
		return s.item.lua() + "[]"
	case "map":
		return "table<string, " + s.item.lua() + ">"
	case "nullable":
		return s.item.lua()
	case "enum":
		return union(s.values, "|")
	case "ours":
		return "bgl." + s.name
	case "lsp":
		return "lsp." + s.name
	}
	return scalars[s.kind].lua
}

func union(values []string, separator string) string {
	return `"` + strings.Join(values, `"`+separator+`"`) + `"`
}

// around returns text between two others, or "" if it is empty.
func around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

func (f field) key() string {
	if f.optional {
		return f.name + "?"
	}
	return f.name
}

func (d *declaration) typeScript(prefix string) string {
	text := around("/** ", d.doc, " */\n") + prefix
	if d.values != nil {
		return text + fmt.Sprintf("type %s = %s;\n", d.name, union(d.values, " | "))
	}
	text += "interface " + d.name + around(" extends ", strings.Join(d.embeds, ", "), "") + " {\n"
	for _, f := range d.fields {
		text += fmt.Sprintf("  %s: %s;%s\n", f.key(), f.shape.typeScript(), around(" // ", f.doc, ""))
	}
	return text + "}\n"
}

// group names the TypeScript interface that lists the message.
func (m message) group() string {
	sender := strings.ToUpper(m.sender[:1]) + m.sender[1:]
	switch {
	case m.sender == "command":
		return "Commands"
	case m.result == nil:
		return sender + "Notifications"
	}
	return sender + "Requests"
}

func (s *source) typeScript() string {
	var body strings.Builder
	groups, imports := map[string]string{}, map[string]bool{}
	noteImport := func(used *shape) {
		for ; used != nil; used = used.item {
			if used.kind == "lsp" {
				imports[used.name] = true
			}
		}
	}
	for _, m := range s.messages {
		members := "params: " + m.params.typeScript()
		if m.result != nil {
			members += "; result: " + m.result.typeScript()
		}
		groups[m.group()] += fmt.Sprintf("  %q: { %s };\n", m.method, members)
		noteImport(m.params)
		noteImport(m.result)
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		fmt.Fprintf(&body, "\nexport interface %s {\n%s}\n", name, groups[name])
	}
	for _, d := range s.types {
		body.WriteString("\n" + d.typeScript("export "))
		for _, f := range d.fields {
			noteImport(f.shape)
		}
	}
	return fmt.Sprintf("// %s\nimport type { %s } from \"vscode-languageclient\";\n%s", banner, strings.Join(slices.Sorted(maps.Keys(imports)), ", "), &body)
}

func (s *source) lua() string {
	var out strings.Builder
	out.WriteString("---@meta _\n-- " + banner + "\n")
	for _, d := range s.types {
		out.WriteString("\n" + around("---", d.doc, "\n"))
		if d.values != nil {
			fmt.Fprintf(&out, "---@alias bgl.%s %s\n", d.name, union(d.values, "|"))
			continue
		}
		fmt.Fprintf(&out, "---@class bgl.%s%s\n", d.name, around(": bgl.", strings.Join(d.embeds, ", bgl."), ""))
		for _, f := range d.fields {
			fmt.Fprintf(&out, "---@field %s %s%s\n", f.key(), f.shape.lua(), around(" # ", f.doc, ""))
		}
	}
	return out.String()
}

func (s *source) reference() string {
	var out strings.Builder
	out.WriteString("## Messages\nA message with no result is a notification. A command goes through `workspace/executeCommand`, with one argument.\n\n")
	out.WriteString("| Message | From | Parameters | Result | It |\n|---|---|---|---|---|\n")
	for _, m := range s.messages {
		var result string
		if m.result != nil {
			result = strings.ReplaceAll(m.result.typeScript(), "|", `\|`)
		}
		sender := strings.Replace(m.sender, "command", "client, as a command", 1)
		fmt.Fprintf(&out, "| `%s` | %s | `%s` | %s | %s |\n", m.method, sender, m.params.typeScript(), around("`", result, "`"), m.doc)
	}
	out.WriteString("\n## Types\n```ts")
	for _, d := range s.types {
		out.WriteString("\n" + d.typeScript(""))
	}
	return out.String() + "```\n"
}
