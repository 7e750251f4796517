package testrun

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bgltools/runtime"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

var callsPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bcalls\b(?:\??\.([\pL_$][\pL\pN_$]*)|\[["']([^"'\\]*)["']\])?`)
})

// calls holds what each visit got, by node. It keeps only the nodes that the assertions may read.
type calls struct {
	byNode map[string][]value.Value
	// keepsAll is set if an assertion uses "calls" without naming a node.
	keepsAll bool
}

func callsFor(assertions []jsontree.Node) calls {
	c := calls{byNode: map[string][]value.Value{}}
	for i := range assertions {
		for _, match := range callsPattern().FindAllStringSubmatch(assertions[i].Text(), -1) {
			if node := cmp.Or(match[1], match[2]); node != "" {
				c.byNode[node] = []value.Value{}
			} else {
				c.keepsAll = true
			}
		}
	}
	return c
}

func (c calls) add(visit *runtime.Visit) {
	if len(c.byNode) == 0 && !c.keepsAll {
		return
	}
	node := strings.Join(visit.Path, "/")
	if earlier, isNamed := c.byNode[node]; isNamed || c.keepsAll {
		c.byNode[node] = append(earlier, visit.Configuration.Overlay(visit.Inputs))
	}
}

func (c calls) object() *value.Object {
	object := value.NewObject(len(c.byNode))
	for _, node := range slices.Sorted(maps.Keys(c.byNode)) {
		object.Set(node, c.byNode[node])
	}
	return object
}
