package javascript

import (
	"flag"
	"os"
	"testing"

	"bgltools/runtime/lang/script"
	jsonvalue "bgltools/schema/value"
)

var update = flag.Bool("update", false, "rewrite members.txt from the sandbox")

// The last line holds the members of objects that no global leads to.
const listMembers = `(() => {
	const own = (object) => Object.getOwnPropertyNames(object);
	const chain = (object) => !object || object === Object.prototype || object === Function.prototype ? [] : [...own(object), ...chain(Object.getPrototypeOf(object))];
	const line = (name, members) => name + ": " + [...new Set(members)].sort().join(" ") + " \n";
	let table = "\n";
	for (const name of names) {
		const global = globalThis[name];
		if (Object(global) !== global || global === globalThis) continue;
		table += line(name, chain(global));
		if (global.prototype) table += line(name + ".prototype", own(global.prototype));
	}
	return table + line("others", [new Uint8Array(), (function* () {})(), (async function* () {})(), "".matchAll(/a/g), /a/d.exec("a")].flatMap(chain));
})()`

func TestMemberTableIsTheSandboxes(t *testing.T) {
	var names []jsonvalue.Value
	for _, name := range script.Globals() {
		names = append(names, name)
	}
	table, err := script.Evaluate(t.Context(), listMembers, jsonvalue.ObjectOf("names", names))
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile("members.txt", []byte(table.(string)), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if table != memberTable {
		t.Error("members.txt is out of date: run this test with -update")
	}
}
