package rules

import (
	"slices"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/shape"
)

func capabilityRules() []*Rule {
	fetching := func(body string) Example {
		return through(`"type": "runModule", "configuration": {"$module": "main"}`, "text", "text",
			`"modules": {"main": {"code": "import fetch from '@fetch'; export default async ({text}) => { `+body+` };"}}`)
	}
	return []*Rule{
		{
			Name: "capability-call", Severity: Warning, checkFile: checkCapabilityCalls,
			Summary: "A module's call of a capability does not fit the component behind it.",
			Explanation: "`@fetch`, `@secrets` and `@invoke` take one object of that component's ports, and answer with an object of its outputs. " +
				"The call is checked as a node would be, and so is a `$board` that is written out.",
			Wrong: fetching("return {text: (await fetch(`https://${text}`)).response};"),
			Right: fetching("return {text: (await fetch({url: `https://${text}`})).response};"),
		},
		{
			Name: "useless-catch", Severity: Warning, checkFile: checkCatches,
			Summary:     "A module waits for a capability to throw, which it never does.",
			Explanation: "A capability that fails answers with an object that has `$error`. This is reported where nothing but the `catch` could notice that.",
			Wrong:       fetching("try { await fetch({url: text}); return {text: 'up'}; } catch { return {text: 'down'}; }"),
			Right:       fetching("return {text: (await fetch({url: text})).$error ? 'down' : 'up'};"),
		},
	}
}

// eachCall visits each place in the file that calls a capability, once.
func (p *fileCheck) eachCall(visit func(passage, reading.Call)) {
	seen := map[codePlace]bool{}
	p.eachReading(func(in passage, found *reading.Reading) {
		for _, call := range found.Calls {
			if at := (codePlace{in.text, call.Span.Start}); !seen[at] {
				seen[at] = true
				visit(in, call)
			}
		}
	})
}

func checkCatches(p *fileCheck) {
	p.eachCall(func(in passage, call reading.Call) {
		if call.Catch.Text != "" {
			f := in.reportWord(call.Catch, `catches nothing when @%s fails, since a capability never throws: test "$error" on its answer`, call.Capability)
			f.relate(p.doc, in.span(call.Word), "a failure of this call goes unnoticed")
			// As both cause and symptom of one effect, the findings of several calls become one.
			habit := misspelt(in.text, call.Catch.Text)
			f.causes(habit).symptomOf(habit)
		}
	})
}

func checkCapabilityCalls(p *fileCheck) {
	p.eachCall(func(in passage, call reading.Call) {
		if use := in.UseOf(call); use != nil && !in.checkArgument(use) {
			in.checkAnswer(use)
		}
	})
}

// checkArgument reports the first mistake in a capability's argument, and whether there is one.
func (p passage) checkArgument(use *sema.CapabilityUse) bool {
	name, own := "@"+use.Capability, &use.Definition.Ports
	if !use.Argument.May(shape.Object) && use.Argument != shape.Never {
		p.reportWord(use.Word, "gives %s %s, but it takes one object of its ports, as in %s({%s: ...})", name, use.Argument.Kinds(), plainly(use.Text), own.Inputs[0].Name)
		return true
	}
	if slices.ContainsFunc(use.Keys, func(key reading.CallKey) bool { return p.checkKey(use, key) }) {
		return true
	}
	for _, port := range use.Ports.Inputs {
		if port.Required && component.Absent(use, port.Name) {
			p.reportWord(use.Word, "calls %s without %s, so the call fails", name, quote(port.Name))
			return true
		}
	}
	if len(own.OneOf) > 0 && !slices.ContainsFunc(own.OneOf, func(port string) bool { return !component.Absent(use, port) }) {
		p.reportWord(use.Word, "calls %s without %s, so the call fails", name, quote(own.OneOf[0]))
		return true
	}
	if use.Definition.Check == nil {
		return false
	}
	mistakes := use.Definition.Check(use)
	if len(mistakes) > 0 {
		p.reportWord(use.Word, "has a call of %s that %s", name, mistakes[0].Message)
	}
	return len(mistakes) > 0
}

// checkKey reports a mistake in one key of a capability's argument, and whether there is one.
func (p passage) checkKey(use *sema.CapabilityUse, key reading.CallKey) bool {
	name, port, given := "@"+use.Capability, use.Ports.Input(key.Text), use.Argument.Member(key.Text)
	switch {
	case port == nil && use.Ports.OpenInputs == "" && key.Text != "$metadata":
		meant, isNear := p.near.Near(key.Text, portNames(use.Ports.Inputs))
		advice, isAdvised := adviceOnPort(&use.Ports, key.Text)
		if isNear {
			p.suggestIn(p.reportWord(key.Word, "gives %s the key %s, which it ignores", name, quote(key.Text)), meant, key.Word)
		} else if isAdvised {
			p.reportWord(key.Word, "gives %s the key %s, which it ignores: %s", name, quote(key.Text), advice)
		}
		return isNear || isAdvised
	case port == nil:
		return false
	case refuses(port, given):
		p.reportWord(key.Word, "gives %s %s as %s, and it fails unless that has the type %s", name, given.Kinds(), quote(key.Text), port.Accepts)
		return true
	case port.Holds == component.BoardReference && port.Schema == nil:
		return p.checkBoardName(key)
	}
	return false
}

func (p passage) checkBoardName(key reading.CallKey) bool {
	target, _ := key.Constant.(string)
	if target == "" || p.node == nil { // A reference is resolved from the board of the node that runs the module.
		return false
	}
	reference := sema.Reference{Target: target}
	_, reference.Err = p.resolver.Resolve(p.Graph.Graph, target)
	if reference.Err == nil || reference.Err.Problem == loader.Remote || isEditorOnly(reference) || p.doc.Root.Broken {
		return false
	}
	f := p.reportWord(key.Written, "has a call that fails, since %s", shorten(reference.Err.Message, longestCause))
	if meant := p.meantReference(reference); meant != "" {
		p.suggestIn(f, meant, key.Written)
	}
	return true
}

// checkAnswer reports the first key that is read from a capability's answer, and that it never has.
func (p passage) checkAnswer(use *sema.CapabilityUse) {
	if use.Ports.OtherOutputs != component.NoOthers {
		return
	}
	given := portNames(use.Ports.Outputs)
	for _, read := range use.Reads {
		// A failed answer has "$error", and may have "status".
		if !read.Certain || read.Text == schema.ErrorPort || read.Text == "status" || slices.Contains(given, read.Text) {
			continue
		}
		// A called board may yet gain an output that the code is ready for.
		meant, isNear := p.near.Near(read.Text, append(given, schema.ErrorPort))
		if read.Guarded && !isNear && len(use.Ports.OneOf) > 0 {
			continue
		}
		f := p.reportWord(read.Word, "reads %s from the answer of @%s, which never has it", quote(read.Text), use.Capability)
		if isNear {
			p.suggestIn(f, meant, read.Word)
		} else {
			f.Message += ": it has " + quoteAll(given, "and") + `, or else "$error"`
		}
		return
	}
}
