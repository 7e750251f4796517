package debugger

import (
	"fmt"
	"maps"
	"slices"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Breakpoint stops the run before the visits of a node.
type Breakpoint struct {
	ID int
	// Node has a FileKey for its File.
	Node schema.NodeName
	// Condition, if set, must be true for a visit to count as a hit.
	Condition string
	// HitCondition, if set, picks among the hits: "3", ">= 3", "% 3", or any expression on hits.
	HitCondition string
	// LogMessage, if set, is logged in place of a stop, with a value for each {expression}.
	LogMessage string

	hits int
}

// SetBreakpoints replaces those of one file. One that is set again unchanged keeps its count of hits and its ID.
func (d *Debugger) SetBreakpoints(file string, breakpoints []*Breakpoint) {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := maps.Clone(d.breakpoints)
	maps.DeleteFunc(d.breakpoints, func(node schema.NodeName, _ []*Breakpoint) bool { return node.File == file })
	for _, b := range breakpoints {
		for _, old := range before[b.Node] {
			if old.Condition == b.Condition && old.HitCondition == b.HitCondition && old.LogMessage == b.LogMessage && !slices.Contains(d.breakpoints[b.Node], old) {
				b.ID, b = old.ID, old
				break
			}
		}
		d.breakpoints[b.Node] = append(d.breakpoints[b.Node], b)
	}
}

func (d *Debugger) breakpointsAt(visit *runtime.Visit) []*Breakpoint {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.breakpoints) == 0 || !visit.IsWritten() {
		return nil
	}
	name, known := d.graphs[visit.Graph]
	if !known {
		name = schema.NodeName{File: d.options.FileKey(visit.Graph.Doc.Location), Graph: visit.Graph.Route()}
		d.graphs[visit.Graph] = name
	}
	name.ID = visit.ID()
	return d.breakpoints[name]
}

// triggers reports whether a breakpoint stops this visit. A condition that throws stops it too, and its error is returned as fault.
func (d *Debugger) triggers(b *Breakpoint, visit *runtime.Visit) (stops bool, fault string) {
	if b.Condition+b.HitCondition+b.LogMessage == "" {
		return true, ""
	}
	ports := visit.Configuration.Overlay(visit.Supplied()).Overlay(visit.Inputs)
	holds, err := d.holds(b.Condition, ports)
	if holds {
		b.hits++
		holds, err = d.holds(hitTest(b.HitCondition), ports.Overlay(value.ObjectOf("hits", float64(b.hits))))
	}
	switch {
	case err != nil:
		fault = fmt.Sprintf("the breakpoint's condition failed: %v", err)
		d.options.OnLog(visit.Place, fault, true)
		return b.LogMessage == "", fault
	case holds && b.LogMessage != "":
		d.options.OnLog(visit.Place, d.interpolate(b.LogMessage, ports), false)
		return false, ""
	}
	return holds, ""
}
